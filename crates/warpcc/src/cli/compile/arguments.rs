//! The flags that say what `warpcc FILE` is to write, and where.

use crate::console::DiagnosticFormat;
use crate::outputs::{STANDARD_STREAM, named_after};
use std::path::{Path, PathBuf};
use warpcc::flags::{Flags, split_list};
use warpcc::{MacroOption, Options};

/// What the output holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Emit {
    /// The tokens, after preprocessing.
    Tokens,
    /// The typed tree.
    Ast,
    /// The IR after optimisation, as LLVM text.
    Llvm,
    Ptx,
    /// Machine code, from ptxas.
    Cubin,
    #[value(skip)]
    Preprocessed,
    #[value(skip)]
    Dependencies,
}

#[derive(Debug, Default, clap::Args)]
pub struct Arguments {
    /// CUDA files, or IR in .ll files; `-` is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Write here; `-` is standard output [default: STEM.ptx in the current folder]
    #[arg(short, long, value_name = "FILE")]
    pub output_file: Option<PathBuf>,
    /// Write into this folder [-odir]
    #[arg(long, value_name = "DIR")]
    pub output_directory: Option<PathBuf>,
    /// Write PTX, which is the default [-ptx]
    #[arg(long)]
    pub ptx: bool,
    /// Write machine code; it needs ptxas [-cubin]
    #[arg(long)]
    pub cubin: bool,
    /// Preprocess only
    #[arg(short = 'E', long)]
    pub preprocess: bool,
    /// Write this stage. Tokens and the tree go to standard output unless -o is given
    #[arg(long, value_name = "STAGE")]
    pub emit: Option<Emit>,
    /// The language of the inputs, whatever their names
    #[arg(short = 'x', long = "x", value_name = "LANGUAGE", value_parser = ["cu", "ll"])]
    pub language: Option<String>,
    /// Check the PTX with ptxas
    #[arg(long)]
    pub validate: bool,
    /// Try several pipelines on each kernel, and keep the one that ptxas gives fewest registers
    #[arg(long)]
    pub tune: bool,
    /// Options for ptxas, separated by commas [-Xptxas]
    #[arg(long, value_name = "OPTIONS")]
    pub ptxas_options: Vec<String>,
    /// Have ptxas report each kernel's registers and memory [-res-usage]
    #[arg(long)]
    pub resource_usage: bool,
    /// Options for the host compiler. Only -D, -U and -I have any effect [-Xcompiler]
    #[arg(long, value_name = "OPTIONS")]
    pub compiler_options: Vec<String>,
    /// Write only a make rule that lists the headers [-M]
    #[arg(long)]
    pub generate_dependencies: bool,
    /// Write that rule too, to the output's name with .d [-MD]
    #[arg(long)]
    pub generate_dependencies_with_compile: bool,
    /// Write the rule here [-MF]
    #[arg(long, value_name = "FILE")]
    pub dependency_output: Option<PathBuf>,
    /// The rule's target [-MT]
    #[arg(long, value_name = "TARGET")]
    pub dependency_target_name: Option<String>,
    /// Add an empty rule for each header [-MP]
    #[arg(long)]
    pub generate_dependency_targets: bool,
    /// Keep each stage: STEM.ii, STEM.input.ll, STEM.optimized.ll and STEM.ptx
    #[arg(long)]
    pub keep: bool,
    /// Keep them in this folder
    #[arg(long, value_name = "DIR")]
    pub keep_dir: Option<PathBuf>,
    /// Show each phase, with its time
    #[arg(short, long)]
    pub verbose: bool,
    /// Show the phases, and run none
    #[arg(long)]
    pub dryrun: bool,
    /// Fail on a warning [-Werror all-warnings]
    #[arg(long)]
    pub warnings_as_errors: bool,
    /// How to show errors and warnings
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub diagnostic_format: DiagnosticFormat,
    /// List the GPUs, as sm_N
    #[arg(long)]
    pub list_gpu_code: bool,
    /// List the GPUs, as compute_N
    #[arg(long)]
    pub list_gpu_arch: bool,
    /// Print the version
    #[arg(short = 'V', long)]
    pub version: bool,
    #[command(flatten)]
    pub flags: Flags,
}

impl Arguments {
    /// What was asked for by name, if anything. As with nvcc, the earliest stage wins.
    pub fn requested(&self) -> Option<Emit> {
        let flags = [
            (self.generate_dependencies, Emit::Dependencies),
            (self.preprocess, Emit::Preprocessed),
            (self.ptx, Emit::Ptx),
            (self.cubin, Emit::Cubin),
        ];
        self.emit
            .or(flags.into_iter().find(|flag| flag.0).map(|flag| flag.1))
    }

    pub fn product(&self) -> Emit {
        self.requested().unwrap_or(Emit::Ptx)
    }

    pub fn keeps_stages(&self) -> bool {
        self.keep || self.keep_dir.is_some()
    }

    pub fn output_for(&self, input: &Path) -> PathBuf {
        let extension = match self.product() {
            _ if input == Path::new(STANDARD_STREAM) => None,
            Emit::Llvm => Some("ll"),
            Emit::Ptx => Some("ptx"),
            Emit::Cubin => Some("cubin"),
            Emit::Tokens | Emit::Ast | Emit::Preprocessed | Emit::Dependencies => None,
        };
        let rule_file = self
            .dependency_output
            .clone()
            .filter(|_| self.product() == Emit::Dependencies);
        let named = rule_file.or(self.output_file.clone());
        named
            .or(extension
                .map(|extension| named_after(input, self.output_directory.as_deref(), extension)))
            .unwrap_or(STANDARD_STREAM.into())
    }

    /// nvcc preprocesses with the host compiler, so that one's macros and folders reach device code too.
    pub fn options(&self) -> Options {
        let mut options = self.flags.options();
        let mut words = words(&self.compiler_options).into_iter();
        while let Some(word) = words.next() {
            let Some((flag @ ("-D" | "-U" | "-I"), attached)) = word.split_at_checked(2) else {
                continue;
            };
            let value = match attached {
                "" => words.next().unwrap_or_default(),
                _ => attached.to_owned(),
            };
            match flag {
                "-D" => options.macros.push(MacroOption::Define(value)),
                "-U" => options.macros.push(MacroOption::Undefine(value)),
                _ => options.include_dirs.push(value.into()),
            }
        }
        options
    }

    pub fn ptxas_arguments(&self, options: &Options) -> Vec<String> {
        let mut arguments = options.for_ptxas();
        arguments.extend(self.resource_usage.then(|| "--verbose".to_owned()));
        arguments.extend(words(&self.ptxas_options));
        arguments
    }
}

fn words(lists: &[String]) -> Vec<String> {
    let items = lists
        .iter()
        .flat_map(|list| split_list(list.trim_matches('"')));
    items
        .flat_map(|item| {
            item.split_whitespace()
                .map(str::to_owned)
                .collect::<Vec<_>>()
        })
        .collect()
}

//! nvcc's flags, as far as they decide what code is generated. Every subcommand takes them, and
//! so do the NVRTC library and the Python package.

mod spelling;

pub use spelling::{SpellingError, respell};

use crate::{Arch, DataModel, Division, MacroOption, OptLevel, Options, PtxVersion, Standard};
use clap::{ArgAction, Args, Command, FromArgMatches};
use std::ffi::{OsStr, OsString};
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Compilation")]
pub struct Flags {
    /// The GPU to compile for, such as sm_90 [-arch] [default: sm_75]
    #[arg(long, value_name = "ARCH", value_delimiter = ',')]
    pub gpu_architecture: Vec<Arch>,
    /// The GPU to assemble for, if it is a later one [-code]
    #[arg(long, value_name = "ARCH", value_parser = parse_code)]
    pub gpu_code: Option<Arch>,
    /// Both at once, as arch=compute_90,code=sm_90 [-gencode]
    #[arg(long, value_name = "SPEC", value_parser = parse_gencode)]
    pub generate_code: Vec<(Arch, Arch)>,
    /// Optimisation level, 0 to 3 [default: 3]
    #[arg(short = 'O', long, value_name = "LEVEL", value_parser = parse_level)]
    pub optimize: Option<OptLevel>,
    /// Look for headers here
    #[arg(short = 'I', long, value_name = "DIR")]
    pub include_path: Vec<OsString>,
    /// Look for headers here, after the -I folders [-isystem]
    #[arg(long, value_name = "DIR")]
    pub system_include: Vec<OsString>,
    /// Read this header first [-include]
    #[arg(long, value_name = "FILE", value_delimiter = ',')]
    pub pre_include: Vec<String>,
    /// Define a macro; a comma separates two
    #[arg(short = 'D', long, value_name = "NAME[=BODY]")]
    pub define_macro: Vec<String>,
    /// Undefine a macro, whatever -D says
    #[arg(short = 'U', long, value_name = "NAME", value_delimiter = ',')]
    pub undefine_macro: Vec<String>,
    /// c++11, c++14, c++17 or c++20 [-std] [default: c++17]
    #[arg(long, value_parser = parse_standard)]
    pub std: Option<Standard>,
    /// Emit this instance of a kernel template, as in 'scale<float, 256>'
    #[arg(long, value_name = "KERNEL")]
    pub instantiate: Vec<String>,
    /// Fuse multiplications and additions [-fmad] [default: true]
    #[arg(long, value_name = "BOOL")]
    pub fmad: Option<bool>,
    /// Treat denormal floats as zero [-ftz] [default: false]
    #[arg(long, value_name = "BOOL")]
    pub ftz: Option<bool>,
    /// Round float division correctly [-prec-div] [default: true]
    #[arg(long, value_name = "BOOL")]
    pub prec_div: Option<bool>,
    /// Round float square roots correctly [-prec-sqrt] [default: true]
    #[arg(long, value_name = "BOOL")]
    pub prec_sqrt: Option<bool>,
    /// Flush denormals, and approximate division, square roots and math functions
    #[arg(long = "use_fast_math", alias = "use-fast-math")]
    pub use_fast_math: bool,
    /// Say which source line each instruction came from [-lineinfo]
    #[arg(long)]
    pub generate_line_info: bool,
    /// Line information, with no optimisation and no fusing
    #[arg(short = 'G', long)]
    pub device_debug: bool,
    /// Limit the registers of each kernel [-maxrregcount]
    #[arg(long, value_name = "N")]
    pub maxrregcount: Option<u32>,
    /// Take every kernel pointer as __restrict__
    #[arg(long)]
    pub restrict: bool,
    /// Emit PTX that links with other files [-rdc] [default: false]
    #[arg(long, value_name = "BOOL")]
    pub relocatable_device_code: Option<bool>,
    /// Keep device functions that no kernel calls
    #[arg(long)]
    pub keep_device_functions: bool,
    /// Take functions with no qualifier as device functions [-default-device]
    #[arg(long)]
    pub device_as_default_execution_space: bool,
    /// The PTX version to write [default: the lowest that the code allows]
    #[arg(long, value_name = "X.Y")]
    pub ptx_version: Option<PtxVersion>,
    /// The host whose `long` and `char` device code shares [default: this machine]
    #[arg(long, value_name = "TRIPLE", value_parser = parse_host)]
    pub host_triple: Option<DataModel>,
    /// The most threads to use; 0 means one for each processor [default: 0]
    #[arg(short = 't', long, value_name = "N")]
    pub threads: Option<usize>,
    /// Show no warnings
    #[arg(short = 'w', long)]
    pub disable_warnings: bool,
    /// Where `respell` puts the optimiser's controls.
    #[arg(long, hide = true, action = ArgAction::Append)]
    pub pass_control: Vec<String>,
    /// Where `respell` notes the options files that it has read, which no output may replace.
    #[arg(long, hide = true)]
    pub options_read_from: Vec<PathBuf>,
}

impl Flags {
    /// Reads flags that are spelt as nvcc spells them. The error is a message for the user.
    pub fn from_words(
        words: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Flags, String> {
        let command = Command::new("warpcc")
            .no_binary_name(true)
            .args_override_self(true)
            .disable_help_flag(true);
        let command = Flags::augment_args(command);
        let words = respell(words.into_iter().map(Into::into), &command)
            .map_err(|error| error.to_string())?;
        let first_line = |error: clap::Error| {
            error
                .to_string()
                .lines()
                .take(1)
                .map(|line| line.trim_start_matches("error: "))
                .collect()
        };
        command
            .try_get_matches_from(words)
            .and_then(|matches| Flags::from_arg_matches(&matches))
            .map_err(first_line)
    }

    /// Every architecture that was asked for, once each; the default if there was none.
    pub fn architectures(&self) -> Vec<Arch> {
        let mut all = Vec::new();
        for arch in self
            .gpu_architecture
            .iter()
            .copied()
            .chain(self.generate_code.iter().map(|pair| pair.0))
        {
            all.retain(|&known| known != arch);
            all.push(arch);
        }
        if all.is_empty() {
            vec![Arch::default()]
        } else {
            all
        }
    }

    /// Whether an architecture was asked for, so that the default does not apply.
    pub fn names_architecture(&self) -> bool {
        !(self.gpu_architecture.is_empty() && self.generate_code.is_empty())
    }

    /// The architecture that ptxas is to make machine code for.
    pub fn machine(&self) -> Arch {
        let named = self
            .gpu_code
            .or(self.generate_code.last().map(|pair| pair.1));
        named
            .or(self.gpu_architecture.last().copied())
            .unwrap_or_default()
            .assembled_as()
    }

    /// The options for the last architecture named.
    pub fn options(&self) -> Options {
        let mut base = Options {
            level: self.optimize.unwrap_or_default(),
            ..Options::default()
        };
        base = if self.use_fast_math {
            base.use_fast_math()
        } else {
            base
        };
        base = if self.device_debug {
            base.debug()
        } else {
            base
        };
        let defines = self
            .define_macro
            .iter()
            .flat_map(|list| split_list(list))
            .map(MacroOption::Define);
        let folders = self
            .include_path
            .iter()
            .chain(&self.system_include)
            .flat_map(|list| split_folders(list));
        Options {
            arch: self.architectures().pop().unwrap_or_default(),
            standard: self.std.unwrap_or_default(),
            macros: defines
                .chain(
                    self.undefine_macro
                        .iter()
                        .cloned()
                        .map(MacroOption::Undefine),
                )
                .collect(),
            include_dirs: folders.collect(),
            forced_includes: self.pre_include.clone(),
            instantiate: self.instantiate.clone(),
            fmad: self.fmad.unwrap_or(base.fmad),
            flush_denormals: self.ftz.unwrap_or(base.flush_denormals),
            division: match self.prec_div {
                Some(true) => Division::Precise,
                Some(false) => base.division.max(Division::Full),
                None => base.division,
            },
            precise_sqrt: self.prec_sqrt.unwrap_or(base.precise_sqrt),
            line_info: base.line_info || self.generate_line_info,
            max_registers: self.maxrregcount.filter(|&count| count > 0),
            restrict: self.restrict,
            relocatable: self.relocatable_device_code.unwrap_or(false),
            keep_device_functions: self.keep_device_functions,
            default_device: self.device_as_default_execution_space,
            ptx_version: self.ptx_version,
            data_model: self.host_triple.unwrap_or(base.data_model),
            pass_controls: self.pass_control.clone(),
            threads: self.threads.and_then(NonZeroUsize::new),
            ..base
        }
    }
}

/// Splits at the commas that are not escaped, quoted or in parentheses.
pub fn split_list(list: &str) -> Vec<String> {
    let (mut items, mut item) = (Vec::new(), String::new());
    let (mut depth, mut is_quoted) = (0, false);
    let mut characters = list.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' if characters.next_if_eq(&',').is_some() => item.push(','),
            ',' if depth == 0 && !is_quoted => items.push(std::mem::take(&mut item)),
            _ => {
                is_quoted ^= character == '"';
                depth += i32::from(character == '(') - i32::from(character == ')');
                item.push(character);
            }
        }
    }
    items.push(item);
    items.retain(|item| !item.is_empty());
    items
}

/// A folder may have a comma in its name.
fn split_folders(list: &OsStr) -> Vec<PathBuf> {
    match list.to_str() {
        Some(text) if text.contains(',') && !std::path::Path::new(list).is_dir() => {
            text.split(',').map(PathBuf::from).collect()
        }
        _ => vec![list.into()],
    }
}

/// What follows `-O`.
pub fn parse_level(text: &str) -> Result<OptLevel, String> {
    // As with nvcc and gcc, a higher number means the highest level.
    let level = text.parse::<u32>().ok();
    level
        .and_then(|level| OptLevel::from_name(&format!("O{}", level.min(3))))
        .ok_or_else(|| "the levels are 0, 1, 2 and 3".to_owned())
}

/// What follows `-std=`.
pub fn parse_standard(text: &str) -> Result<Standard, String> {
    match text {
        "c++03" | "c++11" => Ok(Standard::Cpp11),
        "c++14" => Ok(Standard::Cpp14),
        "c++17" => Ok(Standard::Cpp17),
        "c++20" => Ok(Standard::Cpp20),
        _ => Err("the standards are c++11, c++14, c++17 and c++20".to_owned()),
    }
}

fn parse_host(text: &str) -> Result<DataModel, String> {
    text.parse()
        .map(|triple| DataModel::of(&triple))
        .map_err(|error| error.to_string())
}

/// Of a list such as `[compute_80,sm_86]`, the real GPU.
fn parse_code(text: &str) -> Result<Arch, String> {
    let names = text.trim_matches(['[', ']', '"', '\\']).split(',');
    let archs: Result<Vec<Arch>, _> = names.map(str::parse).collect();
    Ok(archs
        .map_err(|error| error.to_string())?
        .into_iter()
        .max()
        .unwrap_or_default())
}

fn parse_gencode(text: &str) -> Result<(Arch, Arch), String> {
    let parts = text
        .strip_prefix("arch=")
        .and_then(|rest| rest.split_once(",code="));
    let (arch, code) = parts.ok_or("expected arch=compute_N,code=sm_N")?;
    Ok((parse_code(arch)?, parse_code(code)?))
}

//! Takes one input through the phases. Nothing is shown or written until all have succeeded.

use super::arguments::{Arguments, Emit, named_after};
use super::tune::Tuner;
use crate::console::{self, Console};
use crate::{dependencies, interrupt, outputs};
use anyhow::{Context, ensure};
use std::path::{Path, PathBuf};
use std::time::Instant;
use warpcc::{Diagnostic, Language, Listing, Options, Severity, Source, Unit};
use warpcc_toolkit::Tool;

pub struct Job<'run> {
    arguments: &'run Arguments,
    options: &'run Options,
    ptxas: Option<&'run Tool>,
    input: &'run Path,
    outcome: Outcome,
}

/// What a job has to show and to write.
#[derive(Default)]
pub struct Outcome {
    diagnostics: Vec<Diagnostic>,
    log: String,
    files: Vec<(PathBuf, Vec<u8>)>,
    /// Every file that was read, which no output may replace.
    inputs: Vec<PathBuf>,
    failure: Option<anyhow::Error>,
}

impl Outcome {
    pub fn deliver(self, console: &Console) -> anyhow::Result<()> {
        console.show(&self.diagnostics);
        console::say(&self.log);
        self.failure.map_or(Ok(()), Err)?;
        self.files
            .iter()
            .try_for_each(|file| outputs::protect(&file.0, &self.inputs))?;
        self.files
            .iter()
            .try_for_each(|(path, contents)| outputs::write(path, contents, &[]))
    }
}

impl<'run> Job<'run> {
    pub fn new(
        arguments: &'run Arguments,
        options: &'run Options,
        ptxas: Option<&'run Tool>,
        input: &'run Path,
    ) -> Self {
        Job {
            arguments,
            options,
            ptxas,
            input,
            outcome: Outcome::default(),
        }
    }

    pub fn run(mut self) -> Outcome {
        if self.arguments.dryrun {
            self.outcome.log = self
                .phases()
                .iter()
                .map(|phase| format!("#$ {phase}\n"))
                .collect();
        } else {
            self.outcome.failure = warpcc::on_large_stack(|| self.produce()).err();
        }
        self.outcome
    }

    /// The phases that this request goes through, as `--dryrun` and `-v` describe them.
    fn phases(&self) -> Vec<String> {
        let (input, options) = (self.input.display(), self.options);
        let ptxas = [
            vec![format!("ptxas -arch={}", self.arguments.flags.machine())],
            self.arguments.ptxas_arguments(options),
        ]
        .concat();
        let all = [
            format!("front end: {input}"),
            format!("optimise: -{}", options.level),
            format!("generate PTX: {}", options.arch),
            ptxas.join(" "),
        ];
        let count = match self.arguments.product() {
            Emit::Tokens | Emit::Ast | Emit::Preprocessed | Emit::Dependencies => 1,
            Emit::Llvm => 2,
            Emit::Ptx if !self.arguments.assembles() => 3,
            Emit::Ptx | Emit::Cubin => 4,
        };
        all[..count].to_vec()
    }

    /// Runs the phase with this index in `phases`.
    fn phase<T>(&mut self, index: usize, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        if self.arguments.verbose {
            let milliseconds = started.elapsed().as_secs_f64() * 1e3;
            self.outcome.log += &format!("#$ {} ({milliseconds:.3} ms)\n", self.phases()[index]);
        }
        result
    }

    fn produce(&mut self) -> anyhow::Result<()> {
        let mut source = outputs::open_source(self.input)?;
        match self.arguments.language.as_deref() {
            Some("ll") => source.language = Language::Llvm,
            Some(_) => source.language = Language::Cuda,
            None => ensure!(
                source
                    .path
                    .extension()
                    .is_none_or(|extension| extension != "ptx"),
                "{} is PTX already",
                source.name()
            ),
        }
        let (unit, contents) = match self.arguments.product() {
            Emit::Tokens => self.listing(&source, Listing::Tokens)?,
            Emit::Ast => self.listing(&source, Listing::Ast)?,
            Emit::Preprocessed | Emit::Dependencies => {
                self.listing(&source, Listing::Preprocessed)?
            }
            Emit::Llvm | Emit::Ptx | Emit::Cubin => self.compile(&source)?,
        };
        self.finish(unit, contents)
    }

    fn listing(&mut self, source: &Source, listing: Listing) -> anyhow::Result<(Unit, Vec<u8>)> {
        let options = self.options;
        let (unit, mut text) = self.phase(0, || Unit::list(source, options, listing))?;
        if listing == Listing::Preprocessed
            && self
                .arguments
                .host_options()
                .iter()
                .any(|option| option == "-P")
        {
            let is_line_marker = |line: &&str| line.starts_with("# ") || line.starts_with("#line ");
            text = text
                .split_inclusive('\n')
                .filter(|line| !is_line_marker(line))
                .collect();
        }
        Ok((unit, text.into_bytes()))
    }

    fn compile(&mut self, source: &Source) -> anyhow::Result<(Unit, Vec<u8>)> {
        let options = self.options;
        let mut unit = self.phase(0, || Unit::read(source, options))?;
        if source.language == Language::Cuda {
            self.keep("ii", || {
                Ok(Unit::list(source, options, Listing::Preprocessed)?.1)
            })?;
        }
        self.keep("input.ll", || Ok(unit.llvm_text()))?;
        match self.ptxas.filter(|_| self.arguments.tune) {
            Some(ptxas) => {
                let tuner = Tuner {
                    ptxas,
                    machine: self.arguments.flags.machine(),
                    ptxas_options: self.arguments.ptxas_arguments(options),
                };
                self.phase(1, || interrupt::deferred(|| tuner.optimize(&mut unit)))?;
            }
            None => self.phase(1, || unit.optimize())?,
        }
        self.outcome.log += &unit.pass_log;
        self.keep("optimized.ll", || Ok(unit.llvm_text()))?;
        if self.arguments.product() == Emit::Llvm {
            let text = unit.llvm_text();
            return Ok((unit, text.into_bytes()));
        }
        let ptx = self.phase(2, || unit.ptx_text())?;
        self.keep("ptx", || Ok(ptx.clone()))?;
        let cubin = self
            .ptxas
            .filter(|_| self.arguments.assembles())
            .map(|ptxas| self.assemble(ptxas, &ptx))
            .transpose()?;
        Ok((
            unit,
            cubin
                .filter(|_| self.arguments.product() == Emit::Cubin)
                .unwrap_or(ptx.into_bytes()),
        ))
    }

    fn assemble(&mut self, ptxas: &Tool, ptx: &str) -> anyhow::Result<Vec<u8>> {
        let (machine, flags) = (
            self.arguments.flags.machine(),
            self.arguments.ptxas_arguments(self.options),
        );
        let name = named_after(self.input, None, "ptx")
            .to_string_lossy()
            .into_owned();
        let assembly = self.phase(3, || {
            interrupt::deferred(|| ptxas.assemble(ptx, &name, machine, &flags))
        })?;
        self.outcome.log += &assembly.log;
        Ok(assembly.cubin)
    }

    /// A kept stage is written at once, since it helps most when a later one fails.
    fn keep(
        &self,
        extension: &str,
        text: impl FnOnce() -> anyhow::Result<String>,
    ) -> anyhow::Result<()> {
        if !self.arguments.keep && self.arguments.keep_dir.is_none() {
            return Ok(());
        }
        let path = named_after(self.input, self.arguments.keep_dir.as_deref(), extension);
        outputs::write(&path, text()?.as_bytes(), &self.arguments.files)
            .context("cannot keep a stage")
    }

    fn finish(&mut self, unit: Unit, mut contents: Vec<u8>) -> anyhow::Result<()> {
        let (arguments, output) = (self.arguments, self.arguments.output_for(self.input));
        let has_warning = unit
            .diagnostics
            .iter()
            .any(|diagnostic| diagnostic.severity == Severity::Warning);
        self.outcome.diagnostics = unit.diagnostics;
        ensure!(
            !(has_warning && arguments.warnings_as_errors) || arguments.flags.disable_warnings,
            "-Werror makes these warnings errors"
        );
        let rule = |target: &Path| {
            let target = arguments
                .dependency_target_name
                .clone()
                .unwrap_or_else(|| dependencies::escape(&target.to_string_lossy()));
            dependencies::rule(
                &target,
                self.input,
                &unit.dependencies,
                arguments.generate_dependency_targets,
            )
            .into_bytes()
        };
        if arguments.product() == Emit::Dependencies {
            contents = rule(&named_after(
                self.input,
                arguments.output_directory.as_deref(),
                "ptx",
            ));
        } else if arguments.generate_dependencies_with_compile {
            let beside = if output == Path::new(outputs::STANDARD_STREAM) {
                named_after(self.input, None, "d")
            } else {
                output.with_extension("d")
            };
            let path = arguments.dependency_output.clone().unwrap_or(beside);
            ensure!(
                path != output,
                "the output and its dependency file are both {}",
                path.display()
            );
            self.outcome.files.push((path, rule(&output)));
        }
        self.outcome.files.push((output, contents));
        self.outcome.inputs = unit.dependencies;
        self.outcome.inputs.push(self.input.to_owned());
        Ok(())
    }
}

//! Takes one input through the phases. Nothing is shown, and only kept stages are written, until they end.

use super::arguments::{Arguments, Emit};
use super::phase::Phase;
use super::tune::Tuner;
use crate::console::{self, Console};
use crate::outputs::{self, Inputs, named_after};
use crate::{dependencies, interrupt};
use anyhow::{Context, ensure};
use std::path::{Path, PathBuf};
use std::time::Instant;
use warpcc::{CompileError, Diagnostic, Language, Listing, Options, Severity, Source, Unit};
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
    /// Kept stages that would replace a file, which may yet turn out to be another input's header.
    held_stages: Vec<(PathBuf, String)>,
    pub headers: Vec<PathBuf>,
    failure: Option<anyhow::Error>,
}

impl Outcome {
    pub fn deliver(self, console: &Console, inputs: &Inputs) -> anyhow::Result<()> {
        console.show(&self.diagnostics);
        console::say(&self.log);
        let kept = self
            .held_stages
            .iter()
            .try_for_each(|(path, text)| write_stage(path, text, inputs));
        self.failure.map_or(kept, Err)?;
        self.files
            .iter()
            .try_for_each(|file| outputs::protect(&file.0, inputs))?;
        self.files
            .iter()
            .try_for_each(|(path, contents)| outputs::write(path, contents, &Inputs::default()))
    }
}

fn write_stage(path: &Path, text: &str, inputs: &Inputs) -> anyhow::Result<()> {
    outputs::write(path, text.as_bytes(), inputs).context("cannot keep a stage")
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
            for &phase in Phase::all_of(self.arguments) {
                self.outcome.log += &(self.describe(phase) + "\n");
            }
        } else {
            self.outcome.failure = warpcc::try_on_large_stack(|| self.produce()).err();
        }
        self.outcome
    }

    fn describe(&self, phase: Phase) -> String {
        phase.describe(self.input, self.arguments, self.options)
    }

    fn timed<T>(&mut self, phase: Phase, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        if self.arguments.verbose {
            let milliseconds = started.elapsed().as_secs_f64() * 1e3;
            self.outcome.log += &format!("{} ({milliseconds:.3} ms)\n", self.describe(phase));
        }
        result
    }

    fn source(&self) -> anyhow::Result<Source> {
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
        // It is read twice if its stages are kept, which a pipe does not allow.
        if self.arguments.keeps_stages() {
            source = source.into_memory()?;
        }
        Ok(source)
    }

    fn produce(&mut self) -> anyhow::Result<()> {
        let source = self.source()?;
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
        let listed = self.timed(Phase::FrontEnd, || Unit::list(source, options, listing));
        self.note_headers(listed.as_ref().map(|(unit, _)| unit));
        let (unit, text) = listed?;
        Ok((unit, text.into_bytes()))
    }

    /// No output may replace a header, even that of an input which fails.
    fn note_headers(&mut self, read: Result<&Unit, &CompileError>) {
        let headers = read.map_or_else(|error| &error.dependencies, |unit| &unit.dependencies);
        self.outcome.headers.clone_from(headers);
    }

    fn compile(&mut self, source: &Source) -> anyhow::Result<(Unit, Vec<u8>)> {
        let options = self.options;
        self.keep_preprocessed(source)?;
        let read = self.timed(Phase::FrontEnd, || Unit::read(source, options));
        self.note_headers(read.as_ref());
        let mut unit = read?;
        self.keep("input.ll", || unit.llvm_text())?;
        self.optimize(&mut unit)?;
        self.keep("optimized.ll", || unit.llvm_text())?;
        if self.arguments.product() == Emit::Llvm {
            let text = unit.llvm_text();
            return Ok((unit, text.into_bytes()));
        }
        let ptx = self.timed(Phase::GeneratePtx, || unit.ptx_text())?;
        self.keep("ptx", || ptx.clone())?;
        if let Some(ptxas) = self.ptxas
            && Phase::all_of(self.arguments).contains(&Phase::Assemble)
        {
            let cubin = self.assemble(ptxas, &ptx)?;
            if self.arguments.product() == Emit::Cubin {
                return Ok((unit, cubin));
            }
        }
        Ok((unit, ptx.into_bytes()))
    }

    fn optimize(&mut self, unit: &mut Unit) -> anyhow::Result<()> {
        match self.ptxas.filter(|_| self.arguments.tune) {
            Some(ptxas) => {
                let tuner = Tuner {
                    ptxas,
                    machine: self.arguments.flags.machine(),
                    ptxas_options: self.arguments.ptxas_arguments(self.options),
                };
                self.timed(Phase::Optimize, || {
                    interrupt::deferred(|| tuner.optimize(unit))
                })?;
            }
            None => self.timed(Phase::Optimize, || unit.optimize())?,
        }
        self.outcome.log += &unit.pass_log;
        Ok(())
    }

    fn assemble(&mut self, ptxas: &Tool, ptx: &str) -> anyhow::Result<Vec<u8>> {
        let (machine, flags) = (
            self.arguments.flags.machine(),
            self.arguments.ptxas_arguments(self.options),
        );
        let name = named_after(self.input, None, "ptx")
            .to_string_lossy()
            .into_owned();
        let assembly = self.timed(Phase::Assemble, || {
            interrupt::deferred(|| ptxas.assemble(ptx, &name, machine, &flags))
        })?;
        self.outcome.log += &assembly.log;
        Ok(assembly.cubin)
    }

    /// This stage also tells which headers the later ones must not replace.
    fn keep_preprocessed(&mut self, source: &Source) -> anyhow::Result<()> {
        if !self.arguments.keeps_stages() {
            return Ok(());
        }
        if source.language == Language::Cuda {
            let listed = Unit::list(source, self.options, Listing::Preprocessed);
            self.note_headers(listed.as_ref().map(|(unit, _)| unit));
            let (_, text) = listed?;
            self.keep("ii", || text)?;
        }
        Ok(())
    }

    /// A kept stage is written as soon as that is safe, since it helps most when a later one fails.
    fn keep(&mut self, extension: &str, text: impl FnOnce() -> String) -> anyhow::Result<()> {
        if !self.arguments.keeps_stages() {
            return Ok(());
        }
        let path = named_after(self.input, self.arguments.keep_dir.as_deref(), extension);
        let Arguments { files, flags, .. } = self.arguments;
        if files.len() > 1 && path.exists() {
            self.outcome.held_stages.push((path, text()));
            return Ok(());
        }
        let read = self
            .outcome
            .headers
            .iter()
            .cloned()
            .chain([self.input.to_owned()]);
        write_stage(&path, &text(), &Inputs::new(flags, read))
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
        if arguments.product() == Emit::Dependencies {
            let target = named_after(self.input, arguments.output_directory.as_deref(), "ptx");
            contents = self.rule(&target, &unit.dependencies);
        } else if arguments.generate_dependencies_with_compile {
            let file = (
                self.rule_file(&output)?,
                self.rule(&output, &unit.dependencies),
            );
            self.outcome.files.push(file);
        }
        self.outcome.files.push((output, contents));
        Ok(())
    }

    fn rule(&self, output: &Path, headers: &[PathBuf]) -> Vec<u8> {
        let named = self.arguments.dependency_target_name.clone();
        let target = named.unwrap_or_else(|| dependencies::escape(&output.to_string_lossy()));
        let phony_headers = self.arguments.generate_dependency_targets;
        dependencies::rule(&target, self.input, headers, phony_headers).into_bytes()
    }

    /// Where `-MD` writes.
    fn rule_file(&self, output: &Path) -> anyhow::Result<PathBuf> {
        let path = match &self.arguments.dependency_output {
            Some(named) => named.clone(),
            None if outputs::is_standard_output(output) => named_after(self.input, None, "d"),
            None => output.with_extension("d"),
        };
        ensure!(
            std::path::absolute(&path)? != std::path::absolute(output)?,
            "the output and its dependency file are both {}",
            path.display()
        );
        Ok(path)
    }
}

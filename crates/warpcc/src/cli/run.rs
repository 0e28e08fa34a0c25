//! `warpcc run`: compiles a file, runs its launches in the simulator or on a GPU, and shows the buffers.

use crate::console::{self, Console, Reported};
use crate::{launches, outputs};
use anyhow::{Context, bail};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use warpcc::{Diagnostic, Source, flags::Flags};
use warpcc_launch::{
    Array, Profile, Script, Session, Simulator, SourceLines, Subject, Tolerance, Tracer,
    demangle_quoted, describe_fault,
};
use warpcc_sim::{Bias, FaultKind, Report};
use warpcc_toolkit::Gpu;

/// The compute capability that the simulator stands for, unless `-arch` says otherwise.
const SIMULATED_CAPABILITY: u32 = 90;

const EXAMPLES: &str = "\
Examples:
  warpcc run kernels/reduce.cu
  warpcc run saxpy.cu --launch 'saxpy<<<4, 256>>>(1000, 2.0, f32[1000]=iota, @y.npy)' --save 3=out.npy
  warpcc run kernels/transpose_tiled.cu --profile

An argument is a number, null, a struct in braces, TYPE[N], TYPE[N]=iota|random|VALUE, or @FILE.npy.
`name = ...` names a buffer for later launches, or sets a __device__ or __constant__ variable.
BUFFER is such a name, or a position among the last launch's arguments, counted from 0.";

#[derive(clap::Args)]
#[command(args_override_self = true, after_help = EXAMPLES)]
pub struct Arguments {
    /// A .cu, .ll or .ptx file
    file: PathBuf,
    /// What to run, in order [default: the file's `// run:` comments]
    #[arg(long, value_name = "KERNEL<<<GRID, BLOCK>>>(ARGUMENTS)")]
    launch: Vec<String>,
    /// Write a buffer to a .npy file
    #[arg(long, value_name = "BUFFER=FILE", value_parser = buffer_and_file)]
    save: Vec<(String, PathBuf)>,
    /// Fail unless a buffer agrees with a .npy file
    #[arg(long, value_name = "BUFFER=FILE", value_parser = buffer_and_file)]
    expect: Vec<(String, PathBuf)>,
    /// The relative error that --expect allows a float
    #[arg(long, visible_alias = "rtol", default_value_t = Tolerance::default().relative)]
    tolerance: f64,
    /// The absolute error that it allows besides
    #[arg(long, visible_alias = "atol", default_value_t = Tolerance::default().absolute)]
    absolute_tolerance: f64,
    /// Print this buffer or variable in full, and no others; BUFFER:f32 reads it as that type
    #[arg(long, value_name = "BUFFER")]
    print: Vec<String>,
    /// Print no buffers, only what the kernels print
    #[arg(long)]
    quiet: bool,
    /// Count instructions, divergence, memory sectors and bank conflicts for each line
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "table")]
    profile: Option<ProfileFormat>,
    /// Follow thread=N or warp=N, of block=N, line by line
    #[arg(long, value_name = "WHOM")]
    trace: Option<Subject>,
    /// Stop after warps have run this many instructions with no block coming to an end
    #[arg(long, value_name = "N", default_value_t = warpcc_sim::Options::default().step_limit)]
    step_limit: u64,
    /// Do not look for these faults
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    no_check: Vec<Check>,
    /// Where the result of each .approx instruction lies within the error that PTX allows
    #[arg(long, value_name = "END", default_value = "exact")]
    approx: Approximation,
    /// Run on a real GPU, and time each launch
    #[arg(long, conflicts_with_all = ["profile", "trace", "no_check", "approx", "step_limit"])]
    gpu: bool,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ProfileFormat {
    Table,
    Json,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Check {
    Races,
    Unset,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Approximation {
    Exact,
    Low,
    High,
}

fn buffer_and_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (buffer, file) = text
        .split_once('=')
        .ok_or("it should be like 3=out.npy or result=out.npy")?;
    Ok((buffer.into(), file.into()))
}

pub fn run(arguments: &Arguments, console: &mut Console) -> anyhow::Result<()> {
    console.hides_warnings = arguments.flags.disable_warnings;
    let source = outputs::open_source(&arguments.file)?.into_memory()?;
    let Some(script) = launches::script(&arguments.launch, &source)? else {
        bail!(
            "{} has no `// run:` comment, so say what to run: --launch 'kernel<<<4, 256>>>(f32[1024]=iota)'",
            source.name()
        );
    };
    let gpu = arguments.gpu.then(Gpu::open).transpose()?;
    let mut program = Program {
        ptx: String::new(),
        inputs: vec![arguments.file.clone()],
        source,
        script,
    };
    let capability = gpu
        .as_ref()
        .map_or(SIMULATED_CAPABILITY, |gpu| gpu.capability);
    arguments.compile(&mut program, capability, console)?;
    let results = match &gpu {
        Some(gpu) => arguments.run_on(gpu, &program)?,
        None => arguments.simulate(&program)?,
    };
    console::print(results.text)?;
    console.show(&results.mismatches);
    Reported::unless(results.mismatches.is_empty())
}

/// What is to run.
struct Program {
    source: Source,
    script: Script,
    ptx: String,
    /// The file and its headers, which `--save` may not replace.
    inputs: Vec<PathBuf>,
}

/// What the launches left behind: the text to print, and each expectation that failed.
struct Results {
    text: String,
    mismatches: Vec<Diagnostic>,
}

impl Arguments {
    /// Gives `program` its PTX. Each kernel template that the script names is instantiated.
    fn compile(
        &self,
        program: &mut Program,
        capability: u32,
        console: &Console,
    ) -> anyhow::Result<()> {
        if self.file.extension() == Some("ptx".as_ref()) {
            program.ptx = program.source.text()?;
            return Ok(());
        }
        let mut options = warpcc::Options {
            line_info: true,
            ..self.flags.options()
        };
        if !self.flags.names_architecture() {
            options.arch = format!("sm_{capability}").parse().unwrap_or(options.arch);
        }
        launches::request_instances(&mut program.script, &mut options);
        let compiled = warpcc::compile(program.source.clone(), &options)?;
        console.show(&compiled.diagnostics);
        console::say(&compiled.pass_log);
        launches::name_instances(&mut program.script, compiled.lowered_names);
        program.ptx = compiled.ptx;
        program.inputs.extend(compiled.dependencies);
        Ok(())
    }

    fn run_on(&self, gpu: &Gpu, program: &Program) -> anyhow::Result<Results> {
        let module = warpcc_ptx_parser::parse(&program.ptx)?;
        let mut loaded = gpu.load(&program.ptx)?;
        let mut session = Session::new(&module, &mut loaded);
        session.run(&program.script)?;
        let results = self.results(&mut session, &program.inputs)?;
        for (kernel, time) in &loaded.times {
            let kernel = warpcc::demangle(kernel);
            console::print(format!("{kernel} took {time:.1?} on {}\n", gpu.name))?;
        }
        Ok(results)
    }

    fn simulator_options(&self) -> warpcc_sim::Options {
        warpcc_sim::Options {
            check_races: !self.no_check.contains(&Check::Races),
            check_unset: !self.no_check.contains(&Check::Unset),
            step_limit: self.step_limit,
            approximations: match self.approx {
                Approximation::Exact => Bias::Nearest,
                Approximation::Low => Bias::Lowest,
                Approximation::High => Bias::Highest,
            },
            profile: self.profile.is_some(),
        }
    }

    fn simulate(&self, program: &Program) -> anyhow::Result<Results> {
        let (name, text) = (program.source.name(), program.source.text()?);
        let module = warpcc_ptx_parser::parse(&program.ptx)
            .with_context(|| format!("cannot read the PTX of {name}"))?;
        let mut trace = BufWriter::new(std::io::stdout());
        let mut tracer = self
            .trace
            .map(|subject| Tracer::new(subject, SourceLines::new(&name, &text), &mut trace));
        let mut simulator = Simulator::new(module.clone(), self.simulator_options())?;
        simulator.observer = tracer.as_mut().map(|tracer| tracer as _);
        let mut session = Session::new(&module, &mut simulator);
        let outcome = session.run(&program.script);
        let outcome = outcome.map(|()| self.results(&mut session, &program.inputs));
        let (printed, reports) = (simulator.device.take_output(), simulator.reports);
        let found_no_subject = tracer.is_some_and(|tracer| !tracer.has_shown_anything());
        console::check_printed(trace.flush())?;

        let mut sources = SourceLines::new(&name, &text);
        if self.profile == Some(ProfileFormat::Json) {
            console::say(printed)
        } else {
            console::print(printed)?
        }
        let mut results = match outcome {
            Err(warpcc_launch::Error::Simulator(warpcc_sim::Error::Fault(fault))) => {
                console::say(describe_fault(&fault, &mut sources));
                if matches!(fault.kind, FaultKind::StepLimit(_)) {
                    console::say("note: if the kernel is only slow, raise --step-limit\n");
                }
                return Err(Reported.into());
            }
            Ok(_) if found_no_subject => {
                bail!("no launch has the thread or warp that --trace names")
            }
            outcome => {
                outcome.map_err(|error| anyhow::anyhow!(demangle_quoted(&error.to_string())))??
            }
        };
        self.add_profiles(&reports, &mut sources, &mut results.text);
        Ok(results)
    }

    /// A table follows the buffers; JSON takes their place.
    fn add_profiles(
        &self,
        reports: &[(String, Report)],
        sources: &mut SourceLines,
        text: &mut String,
    ) {
        let profiles: Vec<_> = reports
            .iter()
            .map(|(kernel, report)| Profile::new(kernel, report, sources))
            .collect();
        match self.profile {
            Some(ProfileFormat::Json) => {
                let all: serde_json::Value = profiles.iter().map(Profile::json).collect();
                *text = format!("{all:#}\n");
            }
            Some(ProfileFormat::Table) => {
                text.extend(
                    profiles
                        .iter()
                        .map(|profile| format!("\n{}", profile.table(sources))),
                );
            }
            None => {}
        }
    }

    /// Does what `--print`, `--save` and `--expect` ask.
    fn results(&self, session: &mut Session<'_>, inputs: &[PathBuf]) -> anyhow::Result<Results> {
        let mut results = Results {
            text: String::new(),
            mismatches: Vec::new(),
        };
        if self.print.is_empty() && !self.quiet {
            results.text.extend(
                session
                    .buffers()?
                    .iter()
                    .map(|(name, array)| format!("{name}: {array}\n")),
            );
        }
        for name in &self.print {
            results.text += &format!("{name}: {:#}\n", session.read(name)?);
        }
        let tolerance = Tolerance {
            relative: self.tolerance,
            absolute: self.absolute_tolerance,
        };
        for (name, file) in &self.expect {
            if let Some(mismatch) = session
                .read(name)?
                .difference(&Array::load(file)?, tolerance)
            {
                results.mismatches.push(Diagnostic::error(format!(
                    "buffer {name} does not agree with {}: {mismatch}",
                    file.display()
                )));
            }
        }
        let references = self.expect.iter().map(|(_, file)| file);
        let inputs = outputs::Inputs::new(&self.flags, inputs.iter().chain(references).cloned());
        for (name, file) in &self.save {
            outputs::write(file, &session.read(name)?.to_npy()?, &inputs)?;
        }
        Ok(results)
    }
}

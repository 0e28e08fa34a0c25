//! `warpcc FILE...`: checks the request, compiles the files in parallel, and reports in their order.

mod arguments;
mod job;
mod phase;
mod tune;

pub use arguments::Arguments;

use crate::console::{self, Console, Reported};
use crate::outputs::{self, Inputs};
use crate::{interrupt, stand_in};
use anyhow::{bail, ensure};
use arguments::Emit;
use job::Job;
use phase::Phase;
use std::collections::HashSet;
use std::num::NonZeroUsize;
use warpcc::{Arch, flags::Flags};
use warpcc_target::Variant;
use warpcc_toolkit::Program;

pub fn run(mut arguments: Arguments, console: &mut Console) -> anyhow::Result<()> {
    *console = Console {
        format: arguments.diagnostic_format,
        hides_warnings: arguments.flags.disable_warnings,
    };
    if arguments.version {
        return console::print(stand_in::version());
    }
    if arguments.list_gpu_code || arguments.list_gpu_arch {
        return list_gpus(&arguments);
    }
    if stand_in::is_called_nvcc() {
        // To nvcc, -O concerns host code alone.
        arguments.flags.optimize = None;
    }
    check_request(&arguments)?;
    compile_all(&arguments, console)
}

fn compile_all(arguments: &Arguments, console: &Console) -> anyhow::Result<()> {
    let mut phases = Phase::all_of(arguments).iter();
    let needs_ptxas = !arguments.dryrun && phases.any(|phase| phase.needs_ptxas(arguments));
    let ptxas = needs_ptxas
        .then(|| interrupt::find(Program::Ptxas))
        .transpose()?;
    let mut options = arguments.options();
    let threads = warpcc_threads::count(arguments.files.len(), options.threads);
    if threads > 1 {
        options.threads = Some(NonZeroUsize::MIN);
    }
    let outcomes = warpcc_threads::map(&arguments.files, threads, |input| {
        Job::new(arguments, &options, ptxas.as_ref(), input).run()
    });
    let headers = outcomes.iter().flat_map(|outcome| &outcome.headers);
    let inputs = Inputs::new(
        &arguments.flags,
        arguments.files.iter().chain(headers).cloned(),
    );
    let mut has_succeeded = true;
    for outcome in outcomes {
        if let Err(error) = outcome.deliver(console, &inputs) {
            console.fail(&error);
            has_succeeded = false;
        }
    }
    Reported::unless(has_succeeded)
}

/// nvcc lists the portable ones alone, and build tools read each line as a number.
fn list_gpus(arguments: &Arguments) -> anyhow::Result<()> {
    let is_listed =
        |arch: &Arch| arch.variant() == Variant::Portable || !stand_in::is_called_nvcc();
    let names: String = Arch::all()
        .filter(is_listed)
        .map(|arch| format!("{arch}\n"))
        .collect();
    console::print(if arguments.list_gpu_code {
        names
    } else {
        names.replace("sm_", "compute_")
    })
}

fn check_request(arguments: &Arguments) -> anyhow::Result<()> {
    ensure!(
        !arguments.files.is_empty(),
        "no input file; `warpcc --help` shows how to use it"
    );
    if stand_in::is_called_nvcc() && arguments.requested().is_none() {
        bail!(
            "this nvcc is warpcc, which makes no executable or host object; ask for `-ptx` or `-cubin`"
        );
    }
    if matches!(arguments.product(), Emit::Ptx | Emit::Cubin) {
        check_target(&arguments.flags)?;
    }
    check_outputs(arguments)
}

fn check_target(flags: &Flags) -> anyhow::Result<()> {
    // Of several `-arch` flags the last wins, but each `-gencode` counts.
    let generated = flags.generate_code.iter().map(|pair| pair.0);
    let mut named = generated.chain(flags.gpu_architecture.last().copied());
    let Some(arch) = named.next() else {
        return Ok(());
    };
    ensure!(
        named.all(|other| other == arch),
        "a PTX file or a cubin is for one architecture, but several were named"
    );
    let machine = flags.machine();
    ensure!(
        machine.number() >= arch.number(),
        "code for {machine} cannot be made from PTX for {arch}, which is a later GPU"
    );
    Ok(())
}

fn check_outputs(arguments: &Arguments) -> anyhow::Result<()> {
    let files = &arguments.files;
    ensure!(
        files.len() == 1 || arguments.output_file.is_none(),
        "-o names one output, but there are {} inputs",
        files.len()
    );
    ensure!(
        files.len() == 1 || arguments.dependency_output.is_none(),
        "-MF names one output, but there are {} inputs",
        files.len()
    );
    let named = Inputs::new(&arguments.flags, files.clone());
    let mut taken = HashSet::new();
    for output in files
        .iter()
        .map(|file| arguments.output_for(file))
        .filter(|output| !outputs::is_standard_output(output))
    {
        outputs::protect(&output, &named)?;
        ensure!(
            taken.insert(output.clone()),
            "two inputs would both be written to {}",
            output.display()
        );
    }
    Ok(())
}

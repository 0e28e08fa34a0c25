//! `warpcc FILE...`: checks the request, compiles the files in parallel, and reports in their order.

mod arguments;
mod job;
mod tune;

pub use arguments::{Arguments, named_after};

use crate::console::{self, Console, Reported};
use crate::{interrupt, outputs, stand_in};
use anyhow::{bail, ensure};
use arguments::Emit;
use job::Job;
use rayon::prelude::*;
use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::Path;
use warpcc::{Arch, MacroOption, Options};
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
    let mut options = options(&arguments);
    let needs_ptxas = arguments.assembles() || arguments.tune;
    let ptxas = (needs_ptxas && !arguments.dryrun)
        .then(|| interrupt::find(Program::Ptxas))
        .transpose()?;
    let threads = options.threads;
    if arguments.files.len() > 1 {
        options.threads = Some(NonZeroUsize::MIN);
    }
    let compile = |input: &Path| Job::new(&arguments, &options, ptxas.as_ref(), input).run();
    let outcomes = match &arguments.files[..] {
        [only] => vec![compile(only)],
        files => {
            thread_pool(threads)?.install(|| files.par_iter().map(|file| compile(file)).collect())
        }
    };
    let mut has_failed = false;
    for outcome in outcomes {
        if let Err(error) = outcome.deliver(console) {
            has_failed |= console.fail(&error) != console::SUCCESS;
        }
    }
    if has_failed {
        Err(Reported.into())
    } else {
        Ok(())
    }
}

pub fn thread_pool(threads: Option<NonZeroUsize>) -> anyhow::Result<rayon::ThreadPool> {
    Ok(rayon::ThreadPoolBuilder::new()
        .num_threads(threads.map_or(0, NonZeroUsize::get))
        .build()?)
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
    let files = &arguments.files;
    ensure!(
        !files.is_empty(),
        "no input file; `warpcc --help` shows how to use it"
    );
    if stand_in::is_called_nvcc() && arguments.requested().is_none() {
        bail!(
            "this nvcc is warpcc, which makes no executable or host object; ask for `-ptx` or `-cubin`"
        );
    }
    let virtual_archs: HashSet<Arch> = arguments
        .flags
        .generate_code
        .iter()
        .map(|pair| pair.0)
        .chain(arguments.flags.gpu_architecture.last().copied())
        .collect();
    let is_for_one_gpu = matches!(arguments.product(), Emit::Ptx | Emit::Cubin);
    ensure!(
        virtual_archs.len() <= 1 || !is_for_one_gpu,
        "a PTX file or a cubin is for one architecture, but several were named"
    );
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
    let mut taken = HashSet::new();
    for output in files
        .iter()
        .map(|file| arguments.output_for(file))
        .filter(|output| output != Path::new(outputs::STANDARD_STREAM))
    {
        outputs::protect(&output, files)?;
        ensure!(
            taken.insert(output.clone()),
            "two inputs would both be written to {}",
            output.display()
        );
    }
    Ok(())
}

/// nvcc preprocesses with the host compiler, so macros given to that one reach device code too.
fn options(arguments: &Arguments) -> Options {
    let mut options = arguments.flags.options();
    for word in arguments.host_options() {
        options.macros.extend(
            word.strip_prefix("-D")
                .map(|body| MacroOption::Define(body.to_owned())),
        );
        options.macros.extend(
            word.strip_prefix("-U")
                .map(|name| MacroOption::Undefine(name.to_owned())),
        );
    }
    options
}

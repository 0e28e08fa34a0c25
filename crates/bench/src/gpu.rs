//! `make gpu`: runs each kernel and case three ways, compares the memory, and compares the times.
//!
//! The three are our PTX on the GPU, nvcc's on the GPU, and ours in the simulator. This program
//! holds the compiler, so a copy of it needs only nvcc and a driver.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use warpcc::{Options, Source};
use warpcc_launch::{Buffers, Script, Session, Tolerance, first_difference, simulate};
use warpcc_report::geometric_mean;
use warpcc_toolkit::{Gpu, Program, Tool};

/// The first run warms the GPU up, and the fastest counts.
const REPETITIONS: usize = 10;
/// The GPU's approximate instructions, and its order of atomic additions, are not the simulator's.
const TOLERANCE: Tolerance = Tolerance {
    relative: 1e-3,
    absolute: 1e-3,
};

pub fn report(files: &[PathBuf]) -> anyhow::Result<()> {
    let (gpu, nvcc) = (Gpu::open()?, Program::Nvcc.find()?);
    println!(
        "{} (sm_{}): warpcc's time over nvcc's",
        gpu.name, gpu.capability
    );
    let (mut ratios, mut failures) = (Vec::new(), 0);
    for file in files {
        let Some(script) = Script::of_file(file, &Source::from(file.as_path()).text()?)? else {
            continue;
        };
        match run_three_ways(&gpu, &nvcc, file, &script) {
            Ok(ratio) => {
                println!("{ratio:6.2}  {}", file.display());
                ratios.push(ratio);
            }
            Err(error) => {
                println!("FAILED  {}: {error:#}", file.display());
                failures += 1;
            }
        }
    }
    if let Some(mean) = geometric_mean(ratios.iter().copied()) {
        println!("{mean:6.2}  geometric mean of {} files", ratios.len());
    }
    ensure!(failures == 0, "{failures} files failed");
    Ok(())
}

fn run_three_ways(gpu: &Gpu, nvcc: &Tool, file: &Path, script: &Script) -> anyhow::Result<f64> {
    let arch = format!("sm_{}", gpu.capability);
    let ours = warpcc::compile(
        file,
        &Options {
            arch: arch.parse()?,
            ..Options::default()
        },
    )?
    .ptx;
    let flags = ["-ptx", "-w", "-arch", &arch].map(OsStr::new);
    let theirs = String::from_utf8(
        nvcc.run_for_output(flags.into_iter().chain([file.as_os_str()]))?
            .0,
    )?;
    let simulated = simulate(&ours, script, &Default::default())
        .context("in the simulator")?
        .buffers;
    let (our_buffers, our_time) = run_on_gpu(gpu, &ours, script).context("with warpcc's PTX")?;
    let (their_buffers, their_time) =
        run_on_gpu(gpu, &theirs, script).context("with nvcc's PTX")?;
    for (other, buffers) in [
        ("nvcc's PTX", &their_buffers),
        ("the simulator", &simulated),
    ] {
        if let Some((buffer, mismatch)) = first_difference(&our_buffers, buffers, TOLERANCE) {
            bail!("`{buffer}` is not as {other} leaves it: {mismatch}");
        }
    }
    Ok(our_time.div_duration_f64(their_time))
}

/// The module is loaded afresh for each run, so that its variables start as they should.
fn run_on_gpu(gpu: &Gpu, ptx: &str, script: &Script) -> anyhow::Result<(Buffers, Duration)> {
    let module = warpcc_ptx_parser::parse(ptx)?;
    let (mut buffers, mut fastest) = (Buffers::new(), Duration::MAX);
    for _ in 0..REPETITIONS {
        let mut loaded = gpu.load(ptx)?;
        let mut session = Session::new(&module, &mut loaded);
        session.run(script)?;
        buffers = session.buffers()?;
        fastest = fastest.min(loaded.times.iter().map(|(_, time)| *time).sum());
    }
    Ok((buffers, fastest))
}

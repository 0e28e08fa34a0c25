//! Measures one compiler process, from its start to its exit.

use anyhow::ensure;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// The peak resident set of the process, or of its largest child.
    pub bytes: f64,
}

/// The median of `runs` runs of `program ARGUMENTS FILE -o OUT`.
pub fn compile(
    program: &Path,
    arguments: &[String],
    file: &Path,
    runs: usize,
) -> anyhow::Result<Cost> {
    let scratch = tempfile::tempdir()?;
    let output = scratch.path().join("out.ptx");
    let mut command = Command::new(program);
    command
        .args(arguments)
        .arg(file)
        .arg("-o")
        .arg(&output)
        .stderr(Stdio::null());
    let mut run = || {
        let started = Instant::now();
        let usage = command.spawn()?.wait4()?;
        ensure!(
            usage.status.success(),
            "{} cannot compile {}",
            program.display(),
            file.display()
        );
        let seconds = started.elapsed().as_secs_f64();
        // Replacing a file makes some file systems start writing it to the disk, which is no compiler's work.
        std::fs::remove_file(&output)?;
        Ok(Cost {
            seconds,
            bytes: usage.rusage.maxrss as f64,
        })
    };
    let costs = (0..runs)
        .map(|_| run())
        .collect::<anyhow::Result<Vec<Cost>>>()?;
    Ok(Cost {
        seconds: median(costs.iter().map(|cost| cost.seconds)),
        bytes: median(costs.iter().map(|cost| cost.bytes)),
    })
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

//! Other builds of warpcc, such as installed ones, beside the checkout's.

use crate::process::{self, median};
use std::path::{Path, PathBuf};

/// The two programs take turns, so that a busy moment slows both.
const TURNS: usize = 41;
const RUNS_IN_A_TURN: usize = 5;

pub fn report(warpcc: &Path, kernel: &Path, programs: &[PathBuf]) -> anyhow::Result<()> {
    let time =
        |program| anyhow::Ok(process::compile(program, &[], kernel, RUNS_IN_A_TURN)?.seconds);
    for program in programs {
        let ratios = (0..TURNS).map(|_| Ok(time(program)? / time(warpcc)?));
        let ratio = median(ratios.collect::<anyhow::Result<Vec<f64>>>()?);
        println!(
            "{}: {ratio:.2} times the time of the checkout's build",
            program.display()
        );
    }
    Ok(())
}

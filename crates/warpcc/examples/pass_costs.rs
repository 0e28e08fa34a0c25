//! Prints what switching each pass off costs, as the table at the end of `docs/passes.md`:
//!
//! ```text
//! make pass-costs
//! ```
//!
//! It needs ptxas, which counts the machine instructions and the registers.

use anyhow::{Context, Result, ensure};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};
use warpcc::{
    Options, compile,
    opt::{Pipeline, Registry},
};
use warpcc_toolkit::{KernelResources, Program, Tool};

/// Each file is timed this often, and the quickest run counts.
const TIMING_RUNS: usize = 9;

struct Measurement {
    kernels: Vec<KernelResources>,
    time: Duration,
    /// The standard pipeline is timed in turns with it, so that a busy moment slows both.
    standard_time: Duration,
}

struct Bench {
    files: Vec<PathBuf>,
    ptxas: Tool,
    /// Most passes leave most files as they were, and ptxas is slow.
    assembled: HashMap<String, Vec<KernelResources>>,
}

fn main() -> Result<()> {
    let files: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    ensure!(!files.is_empty(), "name the .cu files to measure");
    let mut bench = Bench {
        files,
        ptxas: Program::Ptxas.find()?,
        assembled: HashMap::new(),
    };
    let registry = Registry::default();
    let pipeline = Pipeline::new(&registry, &Options::default().for_optimizer(&registry)?)?;
    let baseline = bench.measure(None)?;
    println!(
        "| without | instructions | registers | kernels changed, of {} | compile time |",
        baseline.kernels.len()
    );
    println!("|---|--:|--:|--:|--:|");
    for pass in registry.passes() {
        if pass.is_required() || pipeline.passes().iter().all(|used| used.name != pass.name) {
            continue;
        }
        let without = bench.measure(Some(pass.name))?;
        let pairs = || without.kernels.iter().zip(&baseline.kernels);
        let change = |count: fn(&KernelResources) -> u32| {
            let logarithms =
                pairs().map(|(new, old)| (f64::from(count(new)) / f64::from(count(old))).ln());
            percent((logarithms.sum::<f64>() / baseline.kernels.len() as f64).exp())
        };
        println!(
            "| `{}` | {:+.1}% | {:+.1}% | {} | {:+.0}% |",
            pass.name,
            change(|kernel| kernel.instructions),
            change(|kernel| kernel.registers),
            pairs().filter(|(new, old)| new != old).count(),
            percent(without.time.div_duration_f64(without.standard_time)),
        );
    }
    Ok(())
}

fn timed(file: &Path, options: &Options) -> Result<(String, Duration)> {
    let start = Instant::now();
    let compiled = compile(file, options).with_context(|| file.display().to_string())?;
    Ok((compiled.ptx, start.elapsed()))
}

fn percent(ratio: f64) -> f64 {
    (ratio - 1.0) * 100.0
}

impl Bench {
    fn measure(&mut self, disabled: Option<&str>) -> Result<Measurement> {
        let pass_controls = disabled
            .iter()
            .map(|name| format!("-disable-{name}"))
            .collect();
        let options = Options {
            pass_controls,
            ..Options::default()
        };
        let mut measurement = Measurement {
            kernels: Vec::new(),
            time: Duration::ZERO,
            standard_time: Duration::ZERO,
        };
        for file in &self.files {
            let (mut quickest, mut quickest_standard) = (Duration::MAX, Duration::MAX);
            for _ in 0..TIMING_RUNS {
                quickest = quickest.min(timed(file, &options)?.1);
                quickest_standard = quickest_standard.min(timed(file, &Options::default())?.1);
            }
            let ptx = timed(file, &options)?.0;
            if !self.assembled.contains_key(&ptx) {
                let kernels =
                    self.ptxas
                        .measure(&ptx, &file.to_string_lossy(), options.arch, &[])?;
                self.assembled.insert(ptx.clone(), kernels);
            }
            measurement.kernels.extend_from_slice(&self.assembled[&ptx]);
            measurement.time += quickest;
            measurement.standard_time += quickest_standard;
        }
        Ok(measurement)
    }
}

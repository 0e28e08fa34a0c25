//! Prints how well the register pressure analysis predicts the registers that ptxas uses:
//!
//! ```text
//! make pressure-accuracy
//! ```

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use warpcc::{Options, Unit, demangle};
use warpcc_analysis::RegisterPressure;
use warpcc_toolkit::{Program, Tool};

/// The most registers that leave room for all the threads that a multiprocessor can hold.
const FULL_OCCUPANCY: f64 = 32.0;

struct Kernel {
    name: String,
    pressure: f64,
    registers: f64,
}

fn main() -> Result<()> {
    let ptxas = Program::Ptxas.find()?;
    let mut kernels = Vec::new();
    for file in std::env::args_os().skip(1).map(PathBuf::from) {
        let measured = warpcc::on_large_stack(|| measure(&file, &ptxas));
        kernels.extend(measured.with_context(|| file.display().to_string())?);
    }
    ensure!(
        kernels.len() > 1,
        "name .cu files that hold two kernels or more"
    );
    println!("pressure  ptxas  kernel");
    for Kernel {
        name,
        pressure,
        registers,
    } in &kernels
    {
        println!("{pressure:8} {registers:6}  {name}");
    }
    summarize(&kernels);
    Ok(())
}

fn measure(file: &Path, ptxas: &Tool) -> Result<Vec<Kernel>> {
    let options = Options {
        arch: "sm_90".parse()?,
        ..Options::default()
    };
    let mut unit = Unit::read(&file.into(), &options)?;
    unit.optimize()?;
    let assembled = ptxas.measure(
        &unit.ptx_text()?,
        &file.to_string_lossy(),
        options.arch,
        &[],
    )?;
    let symbols = &unit.module.symbols;
    let kernels = unit.module.definitions().filter_map(|func| {
        let kernel = assembled
            .iter()
            .find(|kernel| kernel.name == symbols[func.id()].name)?;
        Some(Kernel {
            name: demangle(&kernel.name),
            pressure: RegisterPressure::new(func, symbols).peak().into(),
            registers: kernel.registers.into(),
        })
    });
    Ok(kernels.collect())
}

/// ptxas keeps a few registers for itself and spends more to overlap loads, so the prediction is the
/// pressure plus the median excess.
fn summarize(kernels: &[Kernel]) {
    let excess = median(
        kernels
            .iter()
            .map(|kernel| kernel.registers - kernel.pressure),
    );
    let error = |kernel: &Kernel| (kernel.pressure + excess - kernel.registers).abs();
    let is_on_right_side = |kernel: &&Kernel| {
        (kernel.pressure + excess > FULL_OCCUPANCY) == (kernel.registers > FULL_OCCUPANCY)
    };
    println!("\nkernels: {}", kernels.len());
    println!("correlation: {:.2}", correlation(kernels));
    println!("median excess of ptxas: {excess}");
    println!(
        "with that added, median error: {}",
        median(kernels.iter().map(error))
    );
    println!(
        "with that added, largest error: {}",
        kernels.iter().map(error).fold(0.0, f64::max)
    );
    println!(
        "with that added, on the right side of {FULL_OCCUPANCY}: {}",
        kernels.iter().filter(is_on_right_side).count()
    );
}

fn median(numbers: impl Iterator<Item = f64>) -> f64 {
    let mut numbers: Vec<f64> = numbers.collect();
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

/// Pearson's coefficient.
fn correlation(kernels: &[Kernel]) -> f64 {
    let mean =
        |of: &dyn Fn(&Kernel) -> f64| kernels.iter().map(of).sum::<f64>() / kernels.len() as f64;
    let (pressure, registers) = (
        mean(&|kernel| kernel.pressure),
        mean(&|kernel| kernel.registers),
    );
    let covariance = mean(&|kernel| (kernel.pressure - pressure) * (kernel.registers - registers));
    let variances = mean(&|kernel| (kernel.pressure - pressure).powi(2))
        * mean(&|kernel| (kernel.registers - registers).powi(2));
    covariance / variances.sqrt()
}

//! `make fuzz`: checks many random kernels, and writes each failure to a small file.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use warpcc_fuzz_kernels::{Checker, Failure, RandomKernel};
use warpcc_toolkit::Program;

/// How many kernels nvcc gets in one file, which spreads the cost of starting it.
const BATCH: u64 = 100;

/// Checks that random kernels give one answer however they are compiled
#[derive(Parser)]
struct Arguments {
    /// The seed of the first kernel
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// How many kernels to check
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// About how many statements each has
    #[arg(long, default_value_t = 24)]
    size: usize,
    /// How many random orders of passes each goes through
    #[arg(long, default_value_t = 2)]
    orders: usize,
    /// Verify the IR after each pass of the -O levels too, as in the random orders
    #[arg(long)]
    verify_levels: bool,
    /// Compare with nvcc's PTX too
    #[arg(long)]
    nvcc: bool,
    /// Stop after this many failures
    #[arg(long, default_value_t = 5)]
    most_failures: usize,
    /// Where to write the failures
    #[arg(long, default_value = "target/fuzz-failures")]
    output: PathBuf,
    /// Print the kernels, and check nothing
    #[arg(long)]
    print: bool,
}

fn main() -> Result<ExitCode, Box<dyn Error + Send + Sync>> {
    let arguments = Arguments::parse();
    let nvcc = arguments.nvcc.then(|| Program::Nvcc.find()).transpose()?;
    let checker = Checker {
        orders: arguments.orders,
        verify_levels: arguments.verify_levels,
        nvcc,
        ..Checker::default()
    };
    // A panic of the compiler is a failure like any other, and is reported with its kernel.
    std::panic::set_hook(Box::new(|_| {}));
    let (end, mut failures) = (arguments.first.saturating_add(arguments.count), 0);
    for start in (arguments.first..end).step_by(BATCH as usize) {
        let seeds = start..end.min(start.saturating_add(BATCH));
        let kernels: Vec<_> = seeds
            .clone()
            .map(|seed| RandomKernel::new(seed, arguments.size))
            .collect();
        if arguments.print {
            kernels.iter().for_each(|kernel| print!("{kernel}"));
            continue;
        }
        for failure in warpcc::on_large_stack(|| checker.check(&kernels)) {
            if failures < arguments.most_failures {
                report(
                    &warpcc::on_large_stack(|| checker.narrow(failure)),
                    &arguments,
                )?;
            }
            failures += 1;
        }
        println!(
            "{} kernels checked, {failures} failed",
            seeds.end - arguments.first
        );
        if failures >= arguments.most_failures {
            break;
        }
    }
    Ok(if failures == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn report(failure: &Failure, arguments: &Arguments) -> std::io::Result<()> {
    let path = arguments
        .output
        .join(failure.kernel.name())
        .with_extension("cu");
    std::fs::create_dir_all(&arguments.output)?;
    std::fs::write(&path, failure.to_string())?;
    println!(
        "{}: {}: {}",
        path.display(),
        failure.variant,
        failure.problem.lines().next().unwrap_or_default()
    );
    failure
        .culprit
        .iter()
        .for_each(|culprit| println!("  {culprit}"));
    Ok(())
}

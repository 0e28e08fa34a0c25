//! The grader of the course in `docs/course`.
//!
//! It compiles each of a lab's kernels twice, with the student's pass and without it, and runs
//! both in the simulator. A wrong result comes first, with the kernel cut down to the lines that
//! matter. Only a pass that is right is asked how much it saved.

mod labs;
mod trial;
mod verdict;

pub use labs::{LABS, Lab};
pub use verdict::{Saving, Verdict};
pub use {warpcc::ir, warpcc::opt, warpcc_analysis as analysis};

use std::process::ExitCode;
use trial::{Failure, Trial};
use warpcc::opt::Pass;

impl Lab {
    pub fn grade(&self, pass: Pass) -> Verdict {
        let trial = Trial { lab: self, pass };
        let mut savings = Vec::new();
        for &(name, source) in self.kernels {
            match trial.run(name, source) {
                Ok(saving) => savings.push(saving),
                Err(Failure::OfThePass(_)) => return trial.shrink(name, source),
                Err(Failure::OfTheKernel(problem)) => {
                    panic!("{name} fails with no pass at all: {problem}")
                }
            }
        }
        Verdict::Right {
            savings,
            measure: self.measure.0,
            goal: self.goal,
        }
    }
}

/// The `main` of a student's crate: grades `pass` on the lab with this number, and prints the verdict.
pub fn grade(number: usize, pass: Pass) -> ExitCode {
    let Some(lab) = number.checked_sub(1).and_then(|index| LABS.get(index)) else {
        eprintln!("the labs are numbered 1 to {}", LABS.len());
        return ExitCode::FAILURE;
    };
    // The verdict reports a panic once; cutting the kernel down would repeat it many times.
    let standard_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !trial::note_panic(panic) {
            standard_hook(panic);
        }
    }));
    let verdict = lab.grade(pass);
    println!("Lab {number}: {}\n\n{verdict}", lab.title);
    if verdict.passes() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

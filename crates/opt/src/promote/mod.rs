//! Passes that move a thread's variables out of local memory.
//!
//! The front end gives each variable an `alloca`. What stays one becomes local memory, which is as
//! far from the thread as global memory is, so these passes matter more than any other.

pub mod mem2reg;
pub mod merge;
mod placement;
pub mod sroa;

use crate::{OptLevel, Pass, Run};

pub(crate) const PASSES: &[Pass] = &[
    Pass::new(
        "mem2reg",
        Run::Function(mem2reg::run),
        "Turns scalar variables into SSA values",
    )
    .idempotent(),
    Pass::new(
        "sroa",
        Run::Function(sroa::run),
        "Splits structs and arrays into scalars, and turns those into SSA values",
    )
    .idempotent(),
    Pass::new(
        "merge-allocas",
        Run::Function(merge::run),
        "Lets local arrays that are never alive together share memory",
    )
    .from_level(OptLevel::O1)
    .idempotent(),
];

//! Passes on loops.
//!
//! Each expects the form that `loop-simplify` and `lcssa` give, which the manager sees to: a
//! preheader, one latch, exits that only the loop leads to, and no value used outside the loop
//! except by a phi of an exit.

mod body;
mod bypass;
pub mod deletion;
pub mod indvars;
pub mod lcssa;
pub mod licm;
mod promotion;
pub mod reduce;
pub mod rotate;
pub mod simplify;
pub mod unroll;
pub mod unswitch;

use crate::{OptLevel, Pass, Run};

pub(crate) const PASSES: &[Pass] = &[
    Pass::new(
        "loop-simplify",
        Run::Function(simplify::run),
        "Gives each loop a preheader, one latch and exits of its own",
    )
    .idempotent(),
    Pass::new(
        "lcssa",
        Run::Function(lcssa::run),
        "Passes each value that leaves a loop through a phi at the exit",
    )
    .idempotent(),
    Pass::new(
        "loop-rotate",
        Run::Loop(rotate::run),
        "Moves a loop's test from its top to its bottom",
    )
    .from_level(OptLevel::O2),
    Pass::new(
        "licm",
        Run::Loop(licm::run),
        "Moves what every iteration repeats out of the loop, and keeps memory in registers",
    )
    .from_level(OptLevel::O2)
    .with_knobs(licm::KNOBS),
    Pass::new(
        "indvars",
        Run::Loop(indvars::run),
        "Merges counters that move together, and computes their final values directly",
    )
    .from_level(OptLevel::O2),
    Pass::new(
        "loop-deletion",
        Run::Loop(deletion::run),
        "Removes loops that end and do nothing",
    )
    .from_level(OptLevel::O2),
    Pass::new(
        "simple-loop-unswitch",
        Run::Loop(unswitch::run),
        "Tests a condition that a loop does not change once, and makes a loop for each answer",
    )
    .from_level(OptLevel::O3)
    .with_knobs(unswitch::KNOBS),
    Pass::new(
        "loop-unroll-full",
        Run::Loop(unroll::full::run),
        "Replaces a loop with a constant trip count by that many copies of its body",
    )
    .with_knobs(unroll::full::KNOBS),
    Pass::new(
        "loop-unroll-and-jam",
        Run::Loop(unroll::jam::run),
        "Runs two iterations of an outer loop through one inner loop, to share its loads",
    )
    .off_by_default(),
    Pass::new(
        "loop-vectorize",
        Run::Loop(unroll::vectorize::run),
        "Makes four iterations of a loop over consecutive elements share each load and store",
    )
    .off_by_default(),
    Pass::new(
        "loop-unroll",
        Run::Loop(unroll::partial::run),
        "Runs several iterations for each test, with a second loop for those left over",
    )
    .with_knobs(unroll::partial::KNOBS),
    Pass::new(
        "loop-reduce",
        Run::Loop(reduce::run),
        "Replaces an address that is multiplied out in each iteration by a pointer that moves",
    )
    .from_level(OptLevel::O2)
    .with_knobs(reduce::KNOBS),
];

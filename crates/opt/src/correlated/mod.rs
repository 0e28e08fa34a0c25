//! Passes that use what one branch says about another. Both ask `warpcc_analysis::LazyValues`.

pub mod jump_threading;
pub mod propagation;

use crate::{OptLevel::O2, Pass, Run};

pub(crate) const PASSES: &[Pass] = &[
    Pass::new(
        "correlated-propagation",
        Run::Function(propagation::run),
        "Simplifies by the ranges that branches and the hardware imply",
    )
    .also_called("cvp"),
    Pass::new(
        "jump-threading",
        Run::Function(jump_threading::run),
        "Sends an edge straight to where the next branch is certain to go",
    )
    .from_level(O2)
    .with_knobs(&[jump_threading::THRESHOLD, jump_threading::MAX_ITERATIONS]),
];

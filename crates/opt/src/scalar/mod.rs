//! Passes on the values of one function.

pub mod adce;
pub mod bdce;
pub mod dce;
pub mod reassociate;
pub mod sccp;
pub mod speculate;
pub mod tail_calls;

use crate::{OptLevel, Pass, Run};

pub(crate) const PASSES: &[Pass] = &[
    Pass::new(
        "dce",
        Run::Function(dce::run),
        "Removes instructions that nothing uses",
    )
    .idempotent(),
    Pass::new(
        "adce",
        Run::Function(adce::run),
        "Removes all that no effect depends on, branches and cycles too",
    )
    .with_quick_look(adce::is_promising)
    .from_level(OptLevel::O2)
    .idempotent(),
    Pass::new(
        "bdce",
        Run::Function(bdce::run),
        "Removes work on bits that nothing looks at",
    )
    .with_quick_look(bdce::is_promising)
    .from_level(OptLevel::O2),
    Pass::new(
        "sccp",
        Run::Function(sccp::run),
        "Propagates constants, following only the branches that can be taken",
    )
    .with_quick_look(sccp::is_promising)
    .from_level(OptLevel::O2)
    .idempotent(),
    Pass::new(
        "reassociate",
        Run::Function(reassociate::run),
        "Regroups integer sums and products so that constants fold and invariants hoist",
    )
    .from_level(OptLevel::O2),
    Pass::new(
        "speculative-execution",
        Run::Function(speculate::run),
        "Hoists cheap arithmetic out of short conditional blocks",
    )
    .off_by_default(),
    Pass::new(
        "tailcallelim",
        Run::Function(tail_calls::run),
        "Turns tail recursion into a loop",
    )
    .from_level(OptLevel::O2)
    .idempotent(),
];

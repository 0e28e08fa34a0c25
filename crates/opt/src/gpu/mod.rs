//! Passes that tell the back end, or the programmer, what the threads of a kernel do together.

pub mod barrier_check;
pub mod read_only_loads;
pub mod uniform_branches;

use crate::{Pass, Run};

pub(crate) const PASSES: &[Pass] = &[
    Pass::new(
        "check-barriers",
        Run::Function(barrier_check::run),
        "Warns of a barrier that only some threads of a block reach",
    ),
    Pass::new(
        "mark-read-only",
        Run::Function(read_only_loads::run),
        "Marks loads of global memory that the kernel never writes",
    )
    .with_quick_look(read_only_loads::is_promising)
    .idempotent(),
    Pass::new(
        "mark-uniform",
        Run::Function(uniform_branches::run),
        "Marks branches that a whole warp takes the same way",
    )
    .idempotent(),
];

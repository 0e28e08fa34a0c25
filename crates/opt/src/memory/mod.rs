//! Passes that remove writes and copies. Loads are removed by value numbering.

pub mod dse;
pub mod memcpyopt;

use crate::{OptLevel::O2, Pass, Run};

pub(crate) const PASSES: &[Pass] = &[
    Pass::new(
        "dse",
        Run::Function(dse::run),
        "Removes stores that nothing can read",
    )
    .with_quick_look(dse::is_promising),
    Pass::new(
        "memcpyopt",
        Run::Function(memcpyopt::run),
        "Makes copies and loads read from where the bytes came from",
    )
    .from_level(O2),
];

//! Passes on the values of one function.

pub mod dce;
pub mod speculate;

use crate::{Pass, Run};

pub(crate) const PASSES: &[Pass] = &[Pass::new(
    "dce",
    Run::Function(dce::run),
    "Removes instructions that nothing uses",
)
.idempotent()];

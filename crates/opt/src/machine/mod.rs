//! Passes that fit the code to the hardware, just before the back end: wider accesses, narrower
//! arithmetic, cheaper division, and shorter lives for values.

pub mod div_rem_pairs;
pub mod divide_by_constant;
pub mod load_store_vectorizer;
pub mod lower_switch;
pub mod narrow;
pub mod postpone;
pub mod prepare;
pub mod rematerialize;
pub mod sink;
pub mod slp_vectorizer;

use crate::{OptLevel, Pass, Run};

pub(crate) const PASSES: &[Pass] = &[
    Pass::new(
        "load-store-vectorizer",
        Run::Function(load_store_vectorizer::run),
        "Joins accesses to neighbouring addresses into one wide access",
    )
    .from_level(OptLevel::O3),
    Pass::new(
        "slp-vectorizer",
        Run::Function(slp_vectorizer::run),
        "Does two 16-bit float operations as one on a pair",
    )
    .from_level(OptLevel::O3),
    Pass::new(
        "divide-by-constant",
        Run::Function(divide_by_constant::run),
        "Divides by a constant with a multiplication and shifts",
    )
    .idempotent(),
    Pass::new(
        "div-rem-pairs",
        Run::Function(div_rem_pairs::run),
        "Computes a remainder from the quotient of the same division",
    )
    .idempotent(),
    Pass::new(
        "narrow",
        Run::Function(narrow::run),
        "Does 64-bit arithmetic in 32 bits where the upper half is unused or known",
    ),
    Pass::new(
        "lower-switch",
        Run::Function(lower_switch::run),
        "Turns each switch into a binary search",
    )
    .idempotent(),
    Pass::new(
        "sink",
        Run::Function(sink::run),
        "Moves computations down towards their uses, to free registers",
    )
    .from_level(OptLevel::O2),
    Pass::new(
        "rematerialize",
        Run::Function(rematerialize::run),
        "Computes cheap values again near their uses, to free registers",
    )
    .also_called("remat")
    .from_level(OptLevel::O2)
    .with_knobs(rematerialize::KNOBS),
    Pass::new(
        "postpone",
        Run::Function(postpone::run),
        "Moves arithmetic down its block, to just before the first access that needs it",
    )
    .off_by_default(),
    Pass::new(
        "codegenprepare",
        Run::Function(prepare::run),
        "Gives 64-bit division a 32-bit short cut",
    )
    .from_level(OptLevel::O2),
];

//! Passes that see more than one function.

pub mod callers;
pub mod globaldce;
pub mod inline;
pub mod reflect;

use crate::{OptLevel, Pass, Run};

pub(crate) const PASSES: &[Pass] = &[
    Pass::new(
        "nvvm-reflect",
        Run::Module(reflect::run),
        "Answers the program's questions about the target",
    )
    .from_level(OptLevel::O0),
    Pass::new(
        "always-inline",
        Run::Module(inline::run_always),
        "Inlines the `__forceinline__` functions alone",
    )
    .from_level(OptLevel::O0),
    Pass::new(
        "inline",
        Run::Component(inline::run),
        "Replaces calls by the bodies of their callees",
    )
    .with_knobs(inline::KNOBS),
    Pass::new(
        "globaldce",
        Run::Module(globaldce::run),
        "Removes the functions and variables that no kernel reaches",
    ),
];

//! Passes that see more than one function.

pub mod attributes;
pub mod callers;
pub mod dead_arguments;
pub mod globaldce;
pub mod globalopt;
pub mod inline;
pub mod ipsccp;
pub mod promote_arguments;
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
        "inline-single-calls",
        Run::Module(inline::single_calls::run),
        "Inlines and removes each function that has only one call",
    ),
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
    Pass::new(
        "function-attrs",
        Run::Component(attributes::run),
        "Works out what each function may read, write and wait for",
    )
    .from_level(OptLevel::O2),
    Pass::new(
        "ipsccp",
        Run::Module(ipsccp::run),
        "Propagates constants through parameters and results",
    )
    .with_knobs(&[ipsccp::MAX_ITERATIONS])
    .from_level(OptLevel::O2),
    Pass::new(
        "globalopt",
        Run::Module(globalopt::run),
        "Finds variables that are never written, or never read",
    )
    .from_level(OptLevel::O2),
    Pass::new(
        "deadargelim",
        Run::Module(dead_arguments::run),
        "Removes unused parameters and results",
    )
    .from_level(OptLevel::O2),
    Pass::new(
        "argpromotion",
        Run::Module(promote_arguments::run),
        "Passes the values behind a pointer in place of the pointer",
    )
    .from_level(OptLevel::O2),
];

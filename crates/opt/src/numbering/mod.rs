//! Value numbering: finding instructions that compute the same, and keeping only one.
//!
//! Read them in this order. [`early_cse`] is the idea in its plainest form. [`gvn`] adds what
//! branches prove, memory, and values that are known on only some paths. [`newgvn`] turns the proof
//! around, assuming values equal until shown otherwise, and so sees through loops. [`hoist`] and
//! [`sink`] merge twins of which neither dominates the other.

pub mod early_cse;
mod expression;
mod forwarding;
pub mod gvn;
pub mod hoist;
pub mod newgvn;
pub mod phi_cse;
mod scoped_table;
pub mod sink;

use crate::{Context, Knob, OptLevel::O2, Pass, Run};
use warpcc_ir::{Block, Function};

/// How far any pass looks up the chain of memory states.
pub(crate) const SCAN_LIMIT: Knob = Knob {
    name: "memdep-block-scan-limit",
    default: 100,
    description: "The most writes that are examined to learn what one load reads",
};

const PRESSURE_LIMIT: Knob = Knob {
    name: "gvn-pressure-limit",
    default: 48,
    description: "No value is moved to where it lives longer, once this many registers are live",
};

/// A function of more instructions than this is taken to be short of registers, without counting them.
const MAX_SIZE_FOR_PRESSURE: usize = 20_000;

/// Whether a block can afford another live value. Moving an instruction earlier saves a little
/// work, but costs a register from there to its use, and registers limit how many threads can run.
fn has_spare_registers(func: &Function, context: &mut Context, block: Block) -> bool {
    if func.instruction_count() > MAX_SIZE_FOR_PRESSURE {
        return false;
    }
    let pressure = context
        .analyses
        .pressure(func, context.symbols)
        .in_block(block);
    u64::from(pressure) < context.options.knob(&PRESSURE_LIMIT)
}

pub(crate) const PASSES: &[Pass] = &[
    Pass::new(
        "early-cse",
        Run::Function(early_cse::run),
        "Removes instructions that repeat one which dominates them",
    ),
    Pass::new(
        "phi-cse",
        Run::Function(phi_cse::run),
        "Merges the phis of a block that have the same inputs",
    )
    .off_by_default()
    .with_knobs(&[phi_cse::SMALL_SIZE, phi_cse::DEBUG_HASH]),
    Pass::new(
        "gvn",
        Run::Function(gvn::run),
        "Removes values and loads that are already known, on all paths or on most",
    )
    .with_quick_look(gvn::is_promising)
    .from_level(O2)
    .with_knobs(&[gvn::MAX_ITERATIONS, gvn::PRE, SCAN_LIMIT, PRESSURE_LIMIT]),
    Pass::new(
        "newgvn",
        Run::Function(newgvn::run),
        "Assumes values equal until shown otherwise, and so merges those of loops",
    )
    .with_quick_look(newgvn::is_promising)
    .from_level(O2)
    .with_knobs(&[
        newgvn::MAX_ITERATIONS,
        newgvn::NUMBERED,
        newgvn::PHIS_OF_OPS,
        newgvn::VERIFY,
    ]),
    Pass::new(
        "gvn-hoist",
        Run::Function(hoist::run),
        "Moves what every arm of a branch computes to before the branch",
    )
    .from_level(O2),
    Pass::new(
        "gvn-sink",
        Run::Function(sink::run),
        "Moves what every arm of a branch ends with to after the join",
    )
    .from_level(O2),
];

//! Turns each `switch` into a binary search among its cases.
//!
//! Threads of a warp that take different cases run one after another, however they got there, so a
//! jump table gains little on a GPU; a tree of comparisons lets ptxas predicate the short cases. The
//! back end lowers any switch that is left. Doing it here lets the later passes see the branches.

use crate::{Changed, Context};
use warpcc_ir::{Function, Op, Value};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let terminators = func.blocks().map(|block| func.terminator(block));
    let switches: Vec<Value> = terminators
        .filter(|&inst| matches!(func.op(inst), Op::Switch))
        .collect();
    for &switch in &switches {
        func.lower_switch(switch);
    }
    context.log.add("switches lowered", switches.len());
    Changed::control_flow_if(!switches.is_empty())
}

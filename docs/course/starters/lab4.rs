//! Lab 4: mark the branches that all the threads of a warp take the same way.

use std::collections::HashSet;
use warpcc_course::ir::{Flags, Function, Op, Uniformity, Value};
use warpcc_course::opt::{Changed, Context};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let divergent = divergent_values(func, context);
    let is_uniform_branch =
        |inst: &Value| func.op(*inst) == Op::Branch && !divergent.contains(inst);
    for branch in func
        .all_insts()
        .filter(is_uniform_branch)
        .collect::<Vec<_>>()
    {
        func.add_flags(branch, Flags::UNIFORM);
    }
    Changed::Instructions
}

/// The values that may differ between the threads of a warp, and the branches that may part them.
fn divergent_values(func: &Function, context: &mut Context) -> HashSet<Value> {
    let is_source =
        |&inst: &Value| func.inherent_uniformity(inst, context.symbols) == Uniformity::Divergent;
    let sources: HashSet<Value> = func.all_insts().filter(is_source).collect();
    // Safe, and useless: one source makes everything divergent. Follow `func.users(value)` instead.
    if sources.is_empty() {
        sources
    } else {
        func.all_insts().collect()
    }
}

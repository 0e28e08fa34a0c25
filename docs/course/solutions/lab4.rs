//! Lab 4: divergence spreads through data, and from a branch to the phis where its threads meet again.

use std::collections::HashSet;
use warpcc_course::ir::{Block, Flags, Function, Op, Uniformity, Value};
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
    let mut worklist: Vec<Value> = func.all_insts().filter(is_source).collect();
    let post_dominators = context.analyses.post_dominators(func);
    let mut divergent = HashSet::new();
    while let Some(value) = worklist.pop() {
        if !divergent.insert(value) {
            continue;
        }
        worklist.extend(func.users(value));
        if func.op(value).is_terminator() {
            let block = func.parent(value);
            let region = blocks_until(func, block, post_dominators.immediate_post_dominator(block));
            worklist.extend(region.into_iter().flat_map(|block| func.phis(block)));
        }
    }
    divergent
}

/// The blocks that threads can reach after `start`, up to and including `end`, where they all meet.
fn blocks_until(func: &Function, start: Block, end: Option<Block>) -> HashSet<Block> {
    let (mut region, mut stack) = (HashSet::new(), func.successors(start).to_vec());
    while let Some(block) = stack.pop() {
        if region.insert(block) && Some(block) != end {
            stack.extend(func.successors(block));
        }
    }
    region
}

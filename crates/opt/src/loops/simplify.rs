//! Brings each loop into the shape that the other loop passes expect.
//!
//! - A *preheader*, the only block that enters the loop: a place to hoist code to.
//! - One *latch*, the only block that jumps back: the threads that `continue` meet there, and go
//!   round together.
//! - *Dedicated exits*, which only the loop leads to: a place to sink code to.
//!
//! All three come from one edit, which gathers some of a block's incoming edges in a new block.
//! LLVM does this in LoopSimplify.

use crate::{Changed, Context};
use smallvec::SmallVec;
use warpcc_analysis::{Loop, Loops};
use warpcc_ir::{Block, Builder, Function, Value};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    if context.analyses.loops(func).is_empty() {
        return Changed::Nothing;
    }
    let has_unreachable =
        context.analyses.dominators(func).preorder().len() < func.blocks().count();
    let mut changed = Changed::control_flow_if(has_unreachable && func.remove_unreachable_blocks());
    context.analyses.invalidate(changed);
    // A new block belongs to no loop until the analysis is redone, so one depth is done at a time.
    let mut loops = context.analyses.loops(func);
    let deepest = loops
        .innermost_first()
        .map(|id| loops.depth(id))
        .max()
        .unwrap_or(0);
    for depth in (1..=deepest).rev() {
        let at_depth = loops
            .innermost_first()
            .filter(|&id| loops.depth(id) == depth);
        if at_depth.fold(false, |any, id| simplify(func, &loops, id) | any) {
            changed = Changed::ControlFlow;
            context.analyses.invalidate(changed);
            loops = context.analyses.loops(func);
        }
    }
    changed
}

fn simplify(func: &mut Function, loops: &Loops, id: Loop) -> bool {
    let (header, blocks_before) = (loops.header(id), func.block_capacity());
    for exit in loops.exit_blocks(func, id) {
        let inside: Vec<Block> = func
            .predecessors(exit)
            .iter()
            .copied()
            .filter(|&from| loops.contains(id, from))
            .collect();
        if inside.len() < func.predecessors(exit).len() {
            gather_edges(func, &inside, exit, "loop.exit");
        }
    }
    let (entering, latches): (Vec<Block>, Vec<Block>) = (
        loops.entering_blocks(func, id).collect(),
        loops.latches(func, id).collect(),
    );
    if loops.preheader(func, id).is_none() {
        gather_edges(func, &entering, header, "preheader");
    }
    if latches.len() > 1 {
        gather_edges(func, &latches, header, "latch");
    }
    func.block_capacity() > blocks_before
}

/// Makes `sources` reach `target` through one new block, with phis where they brought different values.
pub(super) fn gather_edges(
    func: &mut Function,
    sources: &[Block],
    target: Block,
    name: &'static str,
) -> Block {
    let last = *sources.last().expect("there is an edge to gather");
    let gathered = func.insert_block_after(last, name);
    let location = func.location(func.terminator(last));
    for phi in func.phis(target).collect::<SmallVec<[Value; 8]>>() {
        let taken = sources
            .iter()
            .rev()
            .filter_map(|&source| Some((source, func.remove_phi_input(phi, source)?)));
        let inputs: Vec<(Block, Value)> = taken.collect();
        let value = if inputs.iter().all(|input| input.1 == inputs[0].1) {
            inputs[0].1
        } else {
            let ty = func.ty(phi);
            Builder::at_end(func, gathered).phi(gathered, ty, &inputs)
        };
        func.inherit_name(value, phi);
        func.add_phi_input(phi, gathered, value);
    }
    for &source in sources.iter().rev() {
        func.retarget(source, target, gathered);
    }
    Builder {
        location,
        ..Builder::at_end(func, gathered)
    }
    .jump(target);
    gathered
}

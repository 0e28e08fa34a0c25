//! Blocks that need not be blocks: halves of a straight line, and ones that only pass control on.

use super::{Simplifier, copy_phi_inputs, input_from, known_target};
use crate::combine::simplify::sole_phi_input;
use smallvec::SmallVec;
use warpcc_ir::{Block, Function, Op, Value};

/// Each edit of a join's edges or phis searches them all, so a wider one is left as it is.
const JOIN_WIDTH_LIMIT: usize = 512;

/// Merging a chain from its end moves the same instructions again and again, so there a longer block waits.
const SHORT_BLOCK: usize = 32;

/// Appends the block that `block` jumps to, if nothing else leads there.
pub(super) fn absorb_successor(simplifier: &mut Simplifier, block: Block) -> bool {
    let func = &mut *simplifier.func;
    let &[successor] = func.successors(block) else {
        return false;
    };
    // A phi that is its own input shows a cycle that is no longer reachable.
    let is_mergeable = successor != block
        && func.predecessors(successor).len() == 1
        && !(simplifier.is_going_backwards && func.insts(successor).nth(SHORT_BLOCK).is_some())
        && func
            .phis(successor)
            .all(|phi| sole_phi_input(func, phi).is_some());
    if is_mergeable {
        func.merge_into_predecessor(successor);
    }
    is_mergeable
}

/// Sends the predecessors of a block that holds only phis and a jump straight to its target.
pub(super) fn bypass_empty(simplifier: &mut Simplifier, block: Block) -> bool {
    let func = &mut *simplifier.func;
    if block == func.entry() || !matches!(func.op(func.first_non_phi(block)), Op::Jump) {
        return false;
    }
    let target = func.successors(block)[0];
    let predecessors: SmallVec<[Block; 4]> = func.predecessors(block).into();
    let shapes_a_loop = simplifier.is_header[block] || simplifier.is_header[target];
    let is_only_for_target = |phi| {
        func.uses(phi).iter().all(|&usage| {
            func.parent(usage.user) == target
                && matches!(func.op(usage.user), Op::Phi)
                && func.block_of_use(usage) == block
        })
    };
    let can_bypass = !shapes_a_loop
        && func.predecessors(target).len() <= JOIN_WIDTH_LIMIT
        && func.phis(block).all(is_only_for_target)
        && predecessors
            .iter()
            .all(|&predecessor| has_no_conflict(func, predecessor, block, target));
    if !can_bypass {
        return false;
    }
    let phis: SmallVec<[Value; 8]> = func.phis(target).collect();
    for predecessor in predecessors {
        if !has_edge(func, predecessor, target) {
            for &phi in &phis {
                let input = input_through(func, phi, predecessor, block);
                func.add_phi_input(phi, predecessor, input);
            }
        }
        func.retarget(predecessor, block, target);
    }
    func.remove_block(block);
    true
}

/// Searches the shorter list, since one end may be a large switch or its join.
fn has_edge(func: &Function, from: Block, to: Block) -> bool {
    let (successors, predecessors) = (func.successors(from), func.predecessors(to));
    if successors.len() < predecessors.len() {
        successors.contains(&to)
    } else {
        predecessors.contains(&from)
    }
}

/// A phi has one input for each predecessor, so two ways from the same one must agree.
fn has_no_conflict(func: &Function, predecessor: Block, block: Block, target: Block) -> bool {
    let agrees =
        |phi| input_from(func, phi, predecessor) == input_through(func, phi, predecessor, block);
    !has_edge(func, predecessor, target) || func.phis(target).all(agrees)
}

/// What a phi gets when control comes from `predecessor` through the empty `block`.
fn input_through(func: &Function, phi: Value, predecessor: Block, block: Block) -> Value {
    let input = input_from(func, phi, block);
    if func.block_of(input) == Some(block) {
        input_from(func, input, predecessor)
    } else {
        input
    }
}

/// A block that only branches on its one phi, as `a && b` leaves it, is skipped by the predecessors
/// that give the phi a constant.
pub(super) fn thread_constant_phi(simplifier: &mut Simplifier, block: Block) -> bool {
    let func = &mut *simplifier.func;
    let terminator = func.terminator(block);
    let (Op::Branch | Op::Switch, &[phi, ..]) = func.view(terminator) else {
        return false;
    };
    let is_bare = matches!(func.op(phi), Op::Phi)
        && func.insts(block).take(3).eq([phi, terminator])
        && func.has_one_use(phi);
    if !is_bare || simplifier.is_header[block] {
        return false;
    }
    let mut changed = false;
    for (predecessor, input) in func.phi_inputs(phi).collect::<Vec<_>>() {
        let Some(target) = func
            .as_int(input)
            .map(|value| known_target(func, terminator, value))
        else {
            continue;
        };
        let is_new_edge = !has_edge(func, predecessor, target);
        if simplifier.is_header[target]
            || !is_new_edge
                && !func
                    .phis(target)
                    .all(|phi| input_from(func, phi, predecessor) == input_from(func, phi, block))
        {
            continue;
        }
        if is_new_edge {
            copy_phi_inputs(func, target, block, predecessor);
        }
        func.remove_phi_input(phi, predecessor);
        func.retarget(predecessor, block, target);
        changed = true;
    }
    changed
}

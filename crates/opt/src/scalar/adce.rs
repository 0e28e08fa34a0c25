//! Aggressive dead code elimination: everything is dead until it is shown to matter.
//!
//! `dce` removes what nothing uses, so a counter that only feeds itself round a loop survives it.
//! This pass starts from what has an effect, and marks what that needs: its operands, and the branches
//! that decide whether it runs (Cytron et al., 1991, section 7.1). A branch that stays unmarked chooses
//! between paths that do nothing, and becomes a jump.
//!
//! Barriers, shuffles and volatile or atomic accesses all count as effects. So does every back edge,
//! so a loop that may not end is left to `loop-deletion` to judge.

use crate::{Changed, Context};
use cranelift_entity::SecondaryMap;
use warpcc_ir::{Function, Op, Value};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut changed = Changed::Nothing;
    if context.analyses.dominators(func).preorder().len() < func.blocks().count() {
        changed = Changed::control_flow_if(func.remove_unreachable_blocks());
        context.analyses.invalidate(changed);
    }
    let is_live = mark(func, context);
    for inst in func
        .all_insts()
        .filter(|&inst| !is_live[inst] && !matches!(func.op(inst), Op::Jump))
        .collect::<Vec<_>>()
    {
        if func.op(inst).is_terminator() {
            func.set_jump(func.parent(inst), func.targets(inst)[0]);
            context.log.count("branches removed");
            changed |= Changed::ControlFlow;
        } else {
            func.erase(inst);
            context.log.count("instructions removed");
            changed |= Changed::Instructions;
        }
    }
    if changed == Changed::ControlFlow {
        func.remove_unreachable_blocks();
    }
    changed
}

/// Whether something is dead even if every branch matters. That takes no control dependences to see.
pub fn is_promising(func: &Function, context: &mut Context) -> bool {
    let mut is_live: SecondaryMap<Value, bool> = func.value_table();
    let (mut worklist, mut live) = (Vec::new(), 0);
    for inst in func.all_insts() {
        if !func.is_removable(inst, context.symbols) {
            worklist.push(inst);
        }
    }
    while let Some(value) = worklist.pop() {
        if func.is_placed(value) && !std::mem::replace(&mut is_live[value], true) {
            live += 1;
            worklist.extend_from_slice(func.operands(value));
        }
    }
    live < func.instruction_count()
}

fn mark(func: &Function, context: &mut Context) -> SecondaryMap<Value, bool> {
    let (order, post_dominators) = (
        context.analyses.dominators(func),
        context.analyses.post_dominators(func),
    );
    let dependences = post_dominators.control_dependences(func);
    let mut deciders = dependences.search();
    let is_root = |&inst: &Value| {
        let block = func.parent(inst);
        if !func.op(inst).is_terminator() {
            return !func.is_removable(inst, context.symbols);
        }
        let goes_back = func
            .successors(block)
            .iter()
            .any(|&successor| order.rank(successor) <= order.rank(block));
        goes_back || post_dominators.immediate_post_dominator(block).is_none()
    };
    let mut worklist: Vec<Value> = func.all_insts().filter(is_root).collect();
    let (mut is_live, mut block_matters) = (func.value_table::<bool>(), func.block_table());
    while let Some(inst) = worklist.pop() {
        let Some(block) = func.block_of(inst).filter(|_| !is_live[inst]) else {
            continue;
        };
        is_live[inst] = true;
        worklist.extend_from_slice(func.operands(inst));
        if matches!(func.op(inst), Op::Phi) {
            // Its value tells which way control came.
            worklist.extend(
                func.predecessors(block)
                    .iter()
                    .map(|&predecessor| func.terminator(predecessor)),
            );
        }
        if !std::mem::replace(&mut block_matters[block], true) {
            let new = deciders.more_of(block).into_iter();
            worklist.extend(new.map(|decider| func.terminator(decider)));
        }
    }
    is_live
}

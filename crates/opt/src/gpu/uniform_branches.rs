//! Marks the branches that all the active threads of a warp take the same way.
//!
//! They become `bra.uni`, which tells ptxas that the warp cannot split there, so that it need not
//! arrange for the threads to meet again. A wrong mark is undefined behaviour, and a pass that moves
//! code between branches can make a right one wrong, so this runs last and clears stale marks too.

use crate::{Changed, Context};
use warpcc_ir::{Flags, Function, Op, Uniformity, Value};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let terminators = func.blocks().map(|block| func.terminator(block));
    let branches: Vec<Value> = terminators
        .filter(|&inst| matches!(func.op(inst), Op::Branch | Op::Switch))
        .collect();
    let mut changed = Changed::Nothing;
    if branches.is_empty() {
        return changed;
    }
    let divergence = context.analyses.divergence(func, context.symbols);
    for branch in branches {
        let is_uniform = divergence.of(branch) <= Uniformity::Warp;
        context.log.count(if is_uniform {
            "uniform branches"
        } else {
            "divergent branches"
        });
        context.log.found(func, branch, |log| {
            let condition = log.quote(func, func.operand(branch, 0));
            match divergence.of(branch) {
                Uniformity::Block => format!("all threads of a block agree about {condition}"),
                Uniformity::Warp => format!("all threads of a warp agree about {condition}"),
                Uniformity::Divergent => {
                    format!("the threads of a warp may disagree about {condition}")
                }
            }
        });
        let flags = if is_uniform {
            Flags::UNIFORM
        } else {
            Flags::NONE
        };
        changed |= Changed::instructions_if(func.flags(branch) != flags);
        func.set_flags(branch, flags);
    }
    changed
}

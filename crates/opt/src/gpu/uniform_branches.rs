//! Marks the branches that all the active threads of a warp take the same way.
//!
//! They become `bra.uni`, which tells ptxas that the warp cannot split there, so that it need not
//! arrange for the threads to meet again. A wrong mark is undefined behaviour, and a pass that moves
//! code between branches can make a right one wrong, so this runs last and clears stale marks too.

use crate::{Changed, Context};
use warpcc_ir::{Flags, Function, Intrinsic, Op, SpecialRegister, Uniformity, Value};

/// How many operations above a condition `threadIdx` is looked for.
const SEARCH_DEPTH: u32 = 5;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let terminators = func.blocks().map(|block| func.terminator(block));
    let branches: Vec<Value> = terminators
        .filter(|&inst| matches!(func.op(inst), Op::Branch | Op::Switch))
        .collect();
    let mut changed = Changed::Nothing;
    for branch in branches {
        // Many kernels branch only on their thread's position, and need no analysis.
        let uniformity = if is_made_of_thread_index(func, func.operand(branch, 0), SEARCH_DEPTH) {
            Uniformity::Divergent
        } else {
            let divergence = context.analyses.divergence(func, context.symbols);
            divergence.of(branch)
        };
        let is_uniform = uniformity <= Uniformity::Warp;
        context.log.count(if is_uniform {
            "uniform branches"
        } else {
            "divergent branches"
        });
        context.log.found(func, branch, |log| {
            let condition = log.quote(func, func.operand(branch, 0));
            match uniformity {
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

fn is_made_of_thread_index(func: &Function, value: Value, depth: u32) -> bool {
    match func.view(value) {
        (Op::Intrinsic(Intrinsic::ReadRegister(SpecialRegister::ThreadIndex(_))), _) => true,
        (Op::Binary(_) | Op::ICmp(_) | Op::Cast(_) | Op::Select, operands) if depth > 0 => operands
            .iter()
            .any(|&operand| is_made_of_thread_index(func, operand, depth - 1)),
        _ => false,
    }
}

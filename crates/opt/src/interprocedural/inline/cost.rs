//! Estimates what inlining one call adds to its caller.
//!
//! The callee is walked with the call's constant arguments filled in. What folds is free, and so are
//! the blocks that a folded branch cuts off.

use crate::{cfg::known_target, util::pointers};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use warpcc_ir::{Constant, Function, Op, Type, Value, fold};

const INSTRUCTION: i64 = 1;
const MEMORY_ACCESS: i64 = 2;
const CALL: i64 = 5;
const CONSTANT_ARGUMENT_BONUS: i64 = 5;

/// Whether the cost is above `threshold`. The walk stops there, so a huge callee is no slower.
pub(super) fn exceeds(caller: &Function, call: Value, callee: &Function, threshold: i64) -> bool {
    let constant_argument = |(&param, &argument)| Some((param, caller.constant(argument)?));
    let mut known: FxHashMap<Value, Constant> = callee
        .params()
        .iter()
        .zip(caller.operands(call))
        .filter_map(constant_argument)
        .collect();
    let mut cost = -CONSTANT_ARGUMENT_BONUS * known.len() as i64;
    let (mut worklist, mut reached) = (vec![callee.entry()], FxHashSet::default());
    while let Some(block) = worklist.pop() {
        let mut successors = callee.successors(block).to_vec();
        for inst in callee.insts(block) {
            let typed = |&operand: &Value| {
                Some((
                    callee.ty(operand),
                    callee.constant(operand).or(known.get(&operand).copied())?,
                ))
            };
            let operands: Option<SmallVec<[(Type, Constant); 3]>> =
                callee.operands(inst).iter().map(typed).collect();
            let op = callee.op(inst);
            if let (Op::Branch | Op::Switch, Some(&[(_, Constant::Int(value)), ..])) =
                (op, operands.as_deref())
            {
                successors = vec![known_target(callee, inst, value)];
            } else if let Some(constant) = operands.and_then(|operands| {
                fold::fold(op, callee.ty(inst), &operands, callee.flushes_denormals)
            }) {
                known.insert(inst, constant);
            } else {
                cost += price(callee, inst);
            }
            if cost > threshold {
                return true;
            }
        }
        worklist.extend(
            successors
                .into_iter()
                .filter(|&successor| reached.insert(successor)),
        );
    }
    false
}

fn price(func: &Function, inst: Value) -> i64 {
    match func.op(inst) {
        Op::Call(_) | Op::CallIndirect(_) => CALL,
        Op::Load(_)
        | Op::Store(_)
        | Op::MemCopy { .. }
        | Op::MemSet { .. }
        | Op::AtomicRmw(..)
        | Op::CmpXchg(_) => MEMORY_ACCESS,
        Op::Return | Op::Alloca { .. } => 0,
        _ if pointers::is_lifetime_marker(func, inst) => 0,
        _ => INSTRUCTION,
    }
}

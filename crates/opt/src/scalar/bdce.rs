//! Bit-tracking dead code elimination: removes work on bits that nothing looks at.
//!
//! In `out[i] = (unsigned char)((x | 0x100) + y)` only eight bits of the sum are stored, so the `or`
//! does nothing. A backward analysis finds the *demanded* bits of each integer: an `and` demands of
//! its operand only what its mask lets through, a shift moves the demand, and a sum demands every
//! bit up to the highest that is demanded of it.

use crate::{
    Changed, Context,
    combine::patterns::{all_bits, shift_by, with_constant},
    scalar::dce,
};
use cranelift_entity::SecondaryMap;
use warpcc_ir::{Flags, Function, Op, Value};

type Demands = SecondaryMap<Value, u128>;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let dominators = context.analyses.dominators(func);
    let insts: Vec<Value> = dominators
        .reverse_post_order()
        .iter()
        .flat_map(|&block| func.insts(block))
        .collect();
    let demands = find_demands(func, &insts);
    let (mut replaced, mut has_lost_promises) = (Vec::new(), SecondaryMap::new());
    for inst in insts {
        if is_tracked(func, inst)
            && func.is_used(inst)
            && let Some(equivalent) = equivalent_in(func, inst, demands[inst])
        {
            drop_promises_of_users(func, inst, &demands, &mut has_lost_promises);
            func.replace_uses(inst, equivalent);
            replaced.push(inst);
        }
    }
    let changed = Changed::instructions_if(!replaced.is_empty());
    context.log.add("instructions simplified", replaced.len());
    dce::erase_if_dead(func, context.symbols, replaced);
    changed
}

/// Whether there is a mask, or a truncation of a result that might be simpler.
pub fn is_promising(func: &Function, _: &mut Context) -> bool {
    func.all_insts().any(|inst| match func.view(inst) {
        (Op::AND | Op::OR | Op::XOR, &[_, mask]) => func.is_constant(mask),
        (Op::TRUNC, &[wide]) => is_tracked(func, wide),
        _ => false,
    })
}

/// Whether an instruction needs its operands only as far as its own result is needed.
fn is_tracked(func: &Function, inst: Value) -> bool {
    func.ty(inst).is_int()
        && match func.op(inst) {
            Op::Binary(op) => !op.is_division(),
            op => matches!(op, Op::TRUNC | Op::ZEXT | Op::SEXT | Op::Select | Op::Phi),
        }
}

/// Demands only grow. Users come first, so outside loops each instruction is seen once.
fn find_demands(func: &Function, insts: &[Value]) -> Demands {
    let (mut demands, mut is_done) = (func.value_table::<u128>(), func.value_table::<bool>());
    let mut worklist = insts.to_vec();
    while let Some(inst) = worklist.pop() {
        is_done[inst] = true;
        for (index, &operand) in func.operands(inst).iter().enumerate() {
            if !is_tracked(func, operand) {
                continue;
            }
            let wanted = if is_tracked(func, inst) {
                demand_on(func, inst, index, demands[inst])
            } else {
                u128::MAX
            };
            let grown = demands[operand] | wanted & all_bits(func, operand);
            if std::mem::replace(&mut demands[operand], grown) != grown
                && std::mem::take(&mut is_done[operand])
            {
                worklist.push(operand);
            }
        }
    }
    demands
}

/// The bits of one operand that the `wanted` bits of the result depend on.
fn demand_on(func: &Function, inst: Value, index: usize, wanted: u128) -> u128 {
    let op = func.op(inst);
    let operand = func.operand(inst, index);
    let sign_if = |is_copied: bool| u128::from(is_copied) << (func.ty(operand).bits() - 1);
    let mask = || with_constant(func, inst, op).map(|(_, mask)| mask.unsigned());
    match (op, shift_by(func, inst, op)) {
        _ if wanted == 0 => 0,
        (Op::ADD | Op::SUB | Op::MUL, _) => u128::MAX >> wanted.leading_zeros(),
        (Op::AND, _) => wanted & mask().unwrap_or(u128::MAX),
        (Op::OR, _) => wanted & !mask().unwrap_or(0),
        (Op::SHL, Some((_, amount))) => wanted >> amount,
        (Op::LSHR, Some((_, amount))) => wanted << amount,
        (Op::ASHR, Some((_, amount))) => {
            wanted << amount | sign_if(wanted > all_bits(func, inst) >> amount)
        }
        (Op::SEXT, _) => wanted | sign_if(wanted > all_bits(func, operand)),
        (Op::XOR | Op::TRUNC | Op::ZEXT | Op::Phi, _) => wanted,
        (Op::Select, _) if index > 0 => wanted,
        _ => u128::MAX,
    }
}

/// A simpler value that has the same `wanted` bits.
fn equivalent_in(func: &mut Function, inst: Value, wanted: u128) -> Option<Value> {
    if wanted == 0 {
        return Some(func.zero(func.ty(inst)));
    }
    let op = func.op(inst);
    let (operand, constant) = with_constant(func, inst, op)?;
    let affected = match op {
        Op::AND => !constant.unsigned(),
        Op::OR | Op::XOR => constant.unsigned(),
        _ => return None,
    };
    (affected & wanted == 0).then_some(operand)
}

/// The bits that nothing demands are about to change, and an `nsw` further on may have relied on them.
fn drop_promises_of_users(
    func: &mut Function,
    inst: Value,
    demands: &Demands,
    is_done: &mut SecondaryMap<Value, bool>,
) {
    let mut worklist: Vec<Value> = func.users(inst).collect();
    while let Some(user) = worklist.pop() {
        if is_tracked(func, user) && !std::mem::replace(&mut is_done[user], true) {
            func.remove_flags(user, Flags::POISONING);
            if demands[user] != all_bits(func, user) {
                worklist.extend(func.users(user));
            }
        }
    }
}

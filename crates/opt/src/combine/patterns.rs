//! Small questions about the shape of a value, from which the rules are written.
//!
//! Those that compare operations are always inlined: with a known `Op`, that takes two instructions.

use std::mem::discriminant;
use warpcc_ir::{Flags, Function, Int, IntPredicate, Op, Type, Value};

/// `==` is too large to be inlined, and would cost a call in every pattern. It cannot be written by
/// hand, since `Op::ADD` and its kin can stand in a `match` only while it is derived.
#[inline(always)]
fn is_same(found: Op, wanted: Op) -> bool {
    match (found, wanted) {
        (Op::Binary(found), Op::Binary(wanted)) => found == wanted,
        (Op::Cast(found), Op::Cast(wanted)) => found == wanted,
        _ => discriminant(&found) == discriminant(&wanted) && found == wanted,
    }
}

/// The operand of `value`, if it is the one-operand operation `op`.
#[inline(always)]
pub fn unary(func: &Function, value: Value, op: Op) -> Option<Value> {
    match func.view(value) {
        (found, &[operand]) if is_same(found, op) => Some(operand),
        _ => None,
    }
}

/// The operands of `value`, if it is the two-operand operation `op`.
#[inline(always)]
pub fn binary(func: &Function, value: Value, op: Op) -> Option<(Value, Value)> {
    match func.view(value) {
        (found, &[left, right]) if is_same(found, op) => Some((left, right)),
        _ => None,
    }
}

/// `x` and `C` of `x op C`.
#[inline(always)]
pub fn with_constant(func: &Function, value: Value, op: Op) -> Option<(Value, Int)> {
    let (left, right) = binary(func, value, op)?;
    Some((left, func.as_int(right)?))
}

/// `x` and the amount of a shift by a constant that is less than the width.
pub fn shift_by(func: &Function, value: Value, op: Op) -> Option<(Value, u32)> {
    let (shifted, amount) = with_constant(func, value, op)?;
    (amount.unsigned() < amount.width().into()).then_some((shifted, amount.unsigned() as u32))
}

/// `y`, if `value` is `x op y` or `y op x`.
pub fn other_operand(func: &Function, value: Value, op: Op, x: Value) -> Option<Value> {
    let (left, right) = binary(func, value, op)?;
    if left == x {
        Some(right)
    } else {
        (right == x).then_some(left)
    }
}

/// `x` of `~x`.
pub fn complemented(func: &Function, value: Value) -> Option<Value> {
    with_constant(func, value, Op::XOR)
        .filter(|(_, mask)| mask.is_all_ones())
        .map(|(x, _)| x)
}

/// `x` of `0 - x`.
pub fn negated(func: &Function, value: Value) -> Option<Value> {
    binary(func, value, Op::SUB)
        .filter(|&(left, _)| is_zero(func, left))
        .map(|(_, x)| x)
}

/// A mask of all the bits of an integer's type.
pub fn all_bits(func: &Function, value: Value) -> u128 {
    Int::unsigned_max(func.ty(value).bits()).unsigned()
}

pub fn is_zero(func: &Function, value: Value) -> bool {
    func.as_int(value).is_some_and(Int::is_zero)
}

pub fn as_bool(func: &Function, value: Value) -> Option<bool> {
    func.as_int(value)
        .filter(|int| int.ty() == Type::I1)
        .map(Int::is_one)
}

/// Whether `value` is this very float; the two zeros differ.
pub fn is_float(func: &Function, value: Value, expected: f64) -> bool {
    func.as_float(value)
        .is_some_and(|float| float.to_bits() == expected.to_bits())
}

/// Whether `value` is what unset memory holds, `freeze poison`.
pub fn is_unset(func: &Function, value: Value) -> bool {
    unary(func, value, Op::Freeze).is_some_and(|frozen| func.is_poison(frozen))
}

/// An unset value that only one instruction sees, which may therefore take it for any value.
pub fn is_free_choice(func: &Function, value: Value, user: Value) -> bool {
    is_unset(func, value) && func.users(value).all(|other| other == user)
}

pub fn has(func: &Function, value: Value, flags: Flags) -> bool {
    func.flags(value).contains(flags)
}

pub fn comparison(func: &Function, value: Value) -> Option<(IntPredicate, Value, Value)> {
    match func.view(value) {
        (Op::ICmp(predicate), &[left, right]) => Some((predicate, left, right)),
        _ => None,
    }
}

/// `a`, `b` and the operation, `Op::AND` or `Op::OR`, of `a && b` or `a || b`. These are selects
/// when `b` may be poison where `a` decides the result.
pub fn logical(func: &Function, value: Value) -> Option<(Op, Value, Value)> {
    match func.view(value) {
        _ if func.ty(value) != Type::I1 => None,
        (op @ (Op::AND | Op::OR), &[a, b]) => Some((op, a, b)),
        (Op::Select, &[a, b, otherwise]) if as_bool(func, otherwise) == Some(false) => {
            Some((Op::AND, a, b))
        }
        (Op::Select, &[a, then, b]) if as_bool(func, then) == Some(true) => Some((Op::OR, a, b)),
        _ => None,
    }
}

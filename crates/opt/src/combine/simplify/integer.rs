//! Identities of integer arithmetic.

use super::compare;
use crate::combine::patterns::{self, complemented, has, is_zero, other_operand};
use warpcc_ir::{BinaryOp, Flags, Function, Int, Intrinsic, Op, Type, Value};

pub(super) fn binary(
    func: &mut Function,
    op: BinaryOp,
    left: Value,
    right: Value,
) -> Option<Value> {
    let one_way = |func: &mut Function, left, right| {
        with_constant(func, op, left, right).or_else(|| cancellation(func, op, left, right))
    };
    one_way(func, left, right)
        .or_else(|| one_way(func, right, op.is_commutative().then_some(left)?))
}

fn with_constant(func: &mut Function, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    use BinaryOp::*;
    if op.is_shift() && is_zero(func, left) {
        return Some(left);
    }
    let constant = func.as_int(right)?;
    match op {
        Add | Sub | Or | Xor | Shl | LShr | AShr if constant.is_zero() => Some(left),
        Mul | And if constant.is_zero() => Some(right),
        Mul | UDiv | SDiv if constant.is_one() => Some(left),
        URem | SRem if constant.is_one() => Some(func.zero(constant.ty())),
        And if constant.is_all_ones() => Some(left),
        Or if constant.is_all_ones() => Some(right),
        _ => None,
    }
}

/// The cases in which an operand appears twice.
fn cancellation(func: &mut Function, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    use BinaryOp::*;
    let ty = func.ty(x);
    // Only these three look for anything but `y` in the operation that makes `x`.
    if x != y && !matches!(func.op(x), Op::Binary(_)) && !matches!(op, Sub | And | Or) {
        return None;
    }
    // `a`, if `x` is `a inner y` and makes these promises.
    let undoes = |inner, promises| {
        let (a, b) = patterns::binary(func, x, inner).filter(|_| has(func, x, promises))?;
        if b == y {
            Some(a)
        } else {
            (a == y && inner.is_commutative()).then_some(b)
        }
    };
    match op {
        Sub | Xor | URem | SRem if x == y => Some(func.zero(ty)),
        And | Or if x == y => Some(x),
        And if complemented(func, x) == Some(y) => Some(func.zero(ty)),
        Or | Xor | Add if complemented(func, x) == Some(y) => Some(func.int(ty, -1)),
        Add => undoes(Op::SUB, Flags::NONE),
        Sub => undoes(Op::ADD, Flags::NONE).or_else(|| {
            patterns::binary(func, y, Op::SUB)
                .filter(|pair| pair.0 == x)
                .map(|pair| pair.1)
        }),
        Xor => undoes(Op::XOR, Flags::NONE),
        SDiv => undoes(Op::MUL, Flags::NSW),
        UDiv => undoes(Op::MUL, Flags::NUW),
        Mul => undoes(Op::Binary(SDiv), Flags::EXACT)
            .or_else(|| undoes(Op::Binary(UDiv), Flags::EXACT)),
        Shl => undoes(Op::LSHR, Flags::EXACT).or_else(|| undoes(Op::ASHR, Flags::EXACT)),
        LShr => undoes(Op::SHL, Flags::NUW),
        AShr => undoes(Op::SHL, Flags::NSW),
        URem | SRem => undoes(Op::Binary(op), Flags::NONE).map(|_| x),
        And | Or => absorption(func, Op::Binary(op), x, y),
        _ => None,
    }
}

/// `(y & a) & y` is `y & a`, and `(y | a) & y` is `y`; likewise with the two exchanged.
fn absorption(func: &mut Function, op: Op, x: Value, y: Value) -> Option<Value> {
    let dual = if op == Op::AND { Op::OR } else { Op::AND };
    if other_operand(func, x, op, y).is_some() {
        Some(x)
    } else if other_operand(func, x, dual, y).is_some() {
        Some(y)
    } else if func.ty(x) == Type::I1 {
        compare::decided_by_first(func, op, x, y)
    } else {
        None
    }
}

/// A minimum or a maximum.
pub(super) fn extremum(
    func: &Function,
    which: Intrinsic,
    left: Value,
    right: Value,
) -> Option<Value> {
    let width = func.ty(left).bits();
    let (always, never) = match which {
        Intrinsic::SMin => (Int::signed_min(width), Int::signed_max(width)),
        Intrinsic::SMax => (Int::signed_max(width), Int::signed_min(width)),
        Intrinsic::UMin => (Int::new(width, 0), Int::unsigned_max(width)),
        _ => (Int::unsigned_max(width), Int::new(width, 0)),
    };
    let wins = |one, other| {
        one == other
            || func.as_int(one) == Some(always)
            || func.as_int(other) == Some(never)
            || other_operand(func, one, Op::Intrinsic(which), other).is_some()
    };
    if wins(left, right) {
        Some(left)
    } else {
        wins(right, left).then_some(right)
    }
}

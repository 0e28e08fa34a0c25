//! `i128` arithmetic, done on its two 64-bit halves.
//!
//! The halves are reached through a `<2 x i64>`, which the splitting of vectors then dissolves.

use super::build::{IntOperand, Shorthand};
use super::{Expansion, integers};
use warpcc_ir::BinaryOp::{
    self, AShr, Add, And, FMul, FSub, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, Xor,
};
use warpcc_ir::IntPredicate::{Eq, Ne, Sgt, Slt, Uge, Ugt, Ult};
use warpcc_ir::{
    Builder, CastOp, Flags, FloatKind, FloatPredicate, Function, Intrinsic, Lane, Op, Position,
    Type, Value,
};

/// The halves of an `i128`, the low one first.
pub const HALVES: Type = Type::Vector(Lane::Int(64), 2);

pub fn expansion(func: &Function, inst: Value) -> Option<Expansion> {
    use Intrinsic::*;
    Some(match func.op(inst) {
        Op::Binary(op) if op.is_division() => divide,
        Op::Binary(op) if op.is_shift() => shift,
        Op::Binary(_) => arithmetic,
        Op::ICmp(_) => compare,
        Op::TRUNC => truncate,
        Op::ZEXT | Op::SEXT => extend,
        Op::Cast(CastOp::UiToFp | CastOp::SiToFp) => to_float,
        Op::Cast(CastOp::FpToUi | CastOp::FpToSi) => from_float,
        Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr) => integers::pointer_conversion,
        Op::Intrinsic(SMin | SMax | UMin | UMax | Abs) => choose,
        Op::Intrinsic(CountOnes | LeadingZeros) => count_bits,
        Op::Intrinsic(TrailingZeros) => integers::trailing_zeros,
        Op::Intrinsic(BitReverse | ByteSwap) => integers::reverse_by_halves,
        Op::Intrinsic(FunnelShiftLeft | FunnelShiftRight) => integers::funnel_shift,
        _ => return None,
    })
}

fn halves(b: &mut Builder, value: Value) -> [Value; 2] {
    if let Some(int) = b.func.as_int(value) {
        return [0, 64].map(|shift| b.func.int(Type::I64, int.signed() >> shift));
    }
    let pair = b.reinterpret(value, HALVES);
    [0, 1].map(|lane| b.extract_lane(pair, lane))
}

fn operand_halves(b: &mut Builder, inst: Value, index: usize) -> [Value; 2] {
    halves(b, b.func.operand(inst, index))
}

fn join(b: &mut Builder, low: Value, high: Value) -> Option<Value> {
    let pair = b.vector(HALVES, &[low, high]);
    Some(b.reinterpret(pair, Type::I128))
}

fn binary_op(b: &Builder, inst: Value) -> BinaryOp {
    match b.func.op(inst) {
        Op::Binary(op) => op,
        other => unreachable!("{other:?} is not a binary operation"),
    }
}

fn arithmetic(b: &mut Builder, inst: Value) -> Option<Value> {
    let op = binary_op(b, inst);
    let [left_low, left_high] = operand_halves(b, inst, 0);
    let [right_low, right_high] = operand_halves(b, inst, 1);
    let low = b.apply(op, left_low, right_low);
    let high = match op {
        Mul => {
            let carried = b.call(Intrinsic::MulHigh { signed: false }, &[left_low, right_low]);
            [(left_low, right_high), (left_high, right_low)]
                .into_iter()
                .fold(carried, |sum, (left, right)| {
                    let product = b.apply(Mul, left, right);
                    b.apply(Add, sum, product)
                })
        }
        Add | Sub => {
            let wrapped = b.compare(if op == Add { Ult } else { Ugt }, low, left_low);
            let carry = b.resize(wrapped, Type::I64, false);
            let high = b.apply(op, left_high, right_high);
            b.apply(op, high, carry)
        }
        _ => b.apply(op, left_high, right_high),
    };
    join(b, low, high)
}

/// Shifts by the amount modulo 64, and then moves a whole half if the amount is 64 or more.
fn shift(b: &mut Builder, inst: Value) -> Option<Value> {
    let op = binary_op(b, inst);
    let [low, high] = operand_halves(b, inst, 0);
    let [amount, _] = operand_halves(b, inst, 1);
    let (is_far, within) = (b.compare(Uge, amount, 64), b.apply(And, amount, 63));
    let (leading, funnel) = match op {
        Shl => (low, Intrinsic::FunnelShiftLeft),
        _ => (high, Intrinsic::FunnelShiftRight),
    };
    let moved = b.apply(op, leading, within);
    let mixed = b.call(funnel, &[high, low, within]);
    let fill = if op == AShr {
        b.apply(AShr, high, 63)
    } else {
        0.like(b, high)
    };
    let (vacated, filled) = match b.func.as_int(is_far) {
        Some(known) if known.is_zero() => (moved, mixed),
        Some(_) => (fill, moved),
        None => (
            b.select(is_far, fill, moved),
            b.select(is_far, moved, mixed),
        ),
    };
    if op == Shl {
        join(b, vacated, filled)
    } else {
        join(b, filled, vacated)
    }
}

fn divide(b: &mut Builder, inst: Value) -> Option<Value> {
    let op = binary_op(b, inst);
    let (dividend, divisor) = (b.func.operand(inst, 0), b.func.operand(inst, 1));
    if !matches!(op, SDiv | SRem) {
        let (quotient, remainder) = long_division(b, inst, dividend, divisor);
        return Some(if op == UDiv { quotient } else { remainder });
    }
    let signs = [dividend, divisor].map(|value| b.compare(Slt, value, 0));
    let (dividend, divisor) = (
        b.negate_if(signs[0], dividend),
        b.negate_if(signs[1], divisor),
    );
    let (quotient, remainder) = long_division(b, inst, dividend, divisor);
    Some(if op == SDiv {
        let signs_differ = b.apply(Xor, signs[0], signs[1]);
        b.negate_if(signs_differ, quotient)
    } else {
        b.negate_if(signs[0], remainder)
    })
}

/// One bit a turn, as on paper. The dividend is shifted out of a register as the quotient is
/// shifted in.
fn long_division(b: &mut Builder, inst: Value, dividend: Value, divisor: Value) -> (Value, Value) {
    let blocks = b.open_loop(inst);
    b.jump(blocks.body);
    b.position = Position::End(blocks.body);
    let starts = [
        dividend,
        b.func.int(Type::I128, 0),
        b.func.int(Type::I32, 128),
    ];
    let phis = starts.map(|start| b.phi(blocks.body, b.func.ty(start), &[(blocks.before, start)]));
    let [digits, remainder, turns] = phis;

    let (incoming, doubled) = (b.apply(LShr, digits, 127), b.apply(Shl, remainder, 1));
    let partial = b.apply(Or, doubled, incoming);
    let (overflowed, reaches) = (
        b.compare(Slt, remainder, 0),
        b.compare(Uge, partial, divisor),
    );
    let fits = b.apply(Or, overflowed, reaches);
    let reduced = b.apply(Sub, partial, divisor);
    let remainder = b.select(fits, reduced, partial);
    let (shifted, digit) = (b.apply(Shl, digits, 1), b.resize(fits, Type::I128, false));
    let digits = b.apply(Or, shifted, digit);
    let turns = b.apply(Sub, turns, 1);

    for (phi, next) in phis.into_iter().zip([digits, remainder, turns]) {
        b.func.add_phi_input(phi, blocks.body, next);
    }
    let again = b.compare(Ne, turns, 0);
    b.close_loop(blocks, again);
    (digits, remainder)
}

/// The high halves decide, unless they are equal.
fn compare(b: &mut Builder, inst: Value) -> Option<Value> {
    let Op::ICmp(predicate) = b.func.op(inst) else {
        unreachable!("only comparisons come here")
    };
    let [left_low, left_high] = operand_halves(b, inst, 0);
    let [right_low, right_high] = operand_halves(b, inst, 1);
    let by_low = b.icmp(predicate.unsigned(), left_low, right_low);
    let by_high = b.icmp(predicate, left_high, right_high);
    Some(match predicate {
        Eq => b.apply(And, by_low, by_high),
        Ne => b.apply(Or, by_low, by_high),
        _ => {
            let is_tie = b.icmp(Eq, left_high, right_high);
            b.select(is_tie, by_low, by_high)
        }
    })
}

fn truncate(b: &mut Builder, inst: Value) -> Option<Value> {
    let [low, _] = operand_halves(b, inst, 0);
    Some(b.resize(low, b.func.ty(inst), false))
}

fn extend(b: &mut Builder, inst: Value) -> Option<Value> {
    let signed = b.func.op(inst) == Op::SEXT;
    let low = b.resize(b.func.operand(inst, 0), Type::I64, signed);
    let high = if signed {
        b.apply(AShr, low, 63)
    } else {
        0.like(b, low)
    };
    join(b, low, high)
}

/// Converts the top 64 bits and scales the result. A lost bit sets the last one that is kept, so
/// that the conversion still sees that it is not at a tie.
fn to_float(b: &mut Builder, inst: Value) -> Option<Value> {
    let (value, ty) = (b.func.operand(inst, 0), b.func.ty(inst));
    let is_negative = match b.func.op(inst) {
        Op::Cast(CastOp::SiToFp) => b.compare(Slt, value, 0),
        _ => b.func.bool(false),
    };
    let magnitude = b.negate_if(is_negative, value);
    let [_, high] = halves(b, magnitude);
    let (spare, width) = (b.leading_zeros(high), 64.like(b, high));
    let excess = b.apply(Sub, width, spare);
    let amount = b.resize(excess, Type::I128, false);
    let top = b.apply(LShr, magnitude, amount);
    let restored = b.apply(Shl, top, amount);
    let is_inexact = b.compare(Ne, restored, magnitude);
    let (top, sticky) = (
        b.resize(top, Type::I64, false),
        b.resize(is_inexact, Type::I64, false),
    );
    let top = b.apply(Or, top, sticky);

    let biased = b.apply(Add, excess, 1023);
    let scale = b.apply(Shl, biased, 52);
    let scale = b.reinterpret(scale, Type::F64);
    // A half overflows long before any bit is lost, and its range is too small for the scale.
    let rounded = b.cast(
        CastOp::UiToFp,
        top,
        if ty == Type::F16 { Type::F64 } else { ty },
    );
    let rounded = b.cast(CastOp::FpExt, rounded, Type::F64);
    let scaled = b.binary(FMul, rounded, scale, Flags::NONE);
    let negated = b.emit(Op::FNeg, Type::F64, &[scaled], Flags::NONE);
    let result = b.select(is_negative, negated, scaled);
    Some(b.cast(CastOp::FpTrunc, result, ty))
}

/// Divides by 2^64 for the high half, and converts what is left for the low one. Every step is exact.
fn from_float(b: &mut Builder, inst: Value) -> Option<Value> {
    let value = b.cast(CastOp::FpExt, b.func.operand(inst, 0), Type::F64);
    let [zero, up, down] =
        [0.0, 2f64.powi(64), 2f64.powi(-64)].map(|number| b.func.float(FloatKind::Double, number));
    let magnitude = b.call(Intrinsic::FAbs, &[value]);
    let scaled = b.binary(FMul, magnitude, down, Flags::NONE);
    let high = b.cast(CastOp::FpToUi, scaled, Type::I64);
    let taken = b.cast(CastOp::UiToFp, high, Type::F64);
    let taken = b.binary(FMul, taken, up, Flags::NONE);
    let rest = b.binary(FSub, magnitude, taken, Flags::NONE);
    let low = b.cast(CastOp::FpToUi, rest, Type::I64);
    let (result, is_negative) = (
        join(b, low, high)?,
        b.fcmp(FloatPredicate::Olt, value, zero),
    );
    Some(b.negate_if(is_negative, result))
}

fn choose(b: &mut Builder, inst: Value) -> Option<Value> {
    let (left, right) = (b.func.operand(inst, 0), b.func.operand(inst, 1));
    let (predicate, right) = match b.func.op(inst) {
        Op::Intrinsic(Intrinsic::SMin) => (Slt, right),
        Op::Intrinsic(Intrinsic::SMax) => (Sgt, right),
        Op::Intrinsic(Intrinsic::UMin) => (Ult, right),
        Op::Intrinsic(Intrinsic::UMax) => (Ugt, right),
        _ => (Sgt, b.negate(left)),
    };
    let keeps_left = b.icmp(predicate, left, right);
    Some(b.select(keeps_left, left, right))
}

fn count_bits(b: &mut Builder, inst: Value) -> Option<Value> {
    let [low, high] = operand_halves(b, inst, 0);
    let count = if b.func.op(inst) == Op::Intrinsic(Intrinsic::CountOnes) {
        let [in_low, in_high] = [low, high].map(|half| b.call(Intrinsic::CountOnes, &[half]));
        b.apply(Add, in_low, in_high)
    } else {
        let [in_low, in_high] = [low, high].map(|half| b.leading_zeros(half));
        let (in_both, is_small) = (b.apply(Add, in_low, 64), b.compare(Eq, high, 0));
        b.select(is_small, in_both, in_high)
    };
    Some(b.resize(count, Type::I128, false))
}

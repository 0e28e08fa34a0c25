//! Floating-point operations that the target lacks, most of them on `half` and `bfloat`.
//!
//! Such an operation is done in `float` and rounded back. Rounding twice is harmless there, because
//! `float` has more than twice the digits (Figueroa, "When is double rounding innocuous?", 1995).

use super::Expansion;
use super::build::{IntOperand, Shorthand, Values};
use warpcc_ir::BinaryOp::{Add, And, FAdd, FMul, FSub, LShr, Or, Shl, Sub, Xor};
use warpcc_ir::{
    Builder, CastOp, Flags, FloatKind, FloatPredicate, Function, IntPredicate, Intrinsic, Op,
    RoundedOp, Rounding, Type, Value,
};
use warpcc_target::Arch;

pub fn expansion(func: &Function, inst: Value, arch: Arch) -> Option<Expansion> {
    let (op, ty) = (func.op(inst), func.ty(func.operand(inst, 0)));
    if let Op::Cast(cast) = op {
        return conversion(cast, ty, func.ty(inst), arch);
    }
    let kind = match ty.scalar() {
        Type::Float(kind) if kind.bits() == 16 => kind,
        _ if op == Op::Intrinsic(Intrinsic::Round) => return Some(round_away_from_zero),
        _ => return None,
    };
    if first_arch_with(op, kind).is_some_and(|first| arch.number() >= first) {
        return None;
    }
    Some(match op {
        Op::Binary(FAdd | FSub | FMul) if arch.number() >= 80 => as_fma,
        _ if ty.is_vector() => lane_by_lane,
        Op::FNeg | Op::Intrinsic(Intrinsic::FAbs | Intrinsic::CopySign) => change_sign_bit,
        _ => widen,
    })
}

/// The first architecture with an instruction for `op` on 16-bit floats.
fn first_arch_with(op: Op, kind: FloatKind) -> Option<u32> {
    let (half, bfloat) = match op {
        Op::Binary(FAdd | FSub | FMul) | Op::FCmp(_) => (53, 90),
        Op::FNeg | Op::Intrinsic(Intrinsic::Fma) => (53, 80),
        // `abs.f16` is older, but would raise the file's version.
        Op::Intrinsic(Intrinsic::FAbs | Intrinsic::MinNum | Intrinsic::MaxNum) => (80, 80),
        _ => return None,
    };
    Some(if kind == FloatKind::Half {
        half
    } else {
        bfloat
    })
}

fn conversion(op: CastOp, from: Type, to: Type, arch: Arch) -> Option<Expansion> {
    let lacks_bfloat = arch.number() < 90;
    Some(match (op, from, to) {
        (_, Type::I1, _) => from_predicate,
        (_, _, Type::Int(1..32)) => to_narrow_integer,
        (_, Type::BF16, _) if lacks_bfloat => from_bfloat,
        (_, Type::F32, Type::BF16) if arch.number() < 80 => float_to_bfloat,
        (_, Type::F64, Type::BF16) if lacks_bfloat => double_to_bfloat,
        (_, Type::Int(_), Type::BF16) if lacks_bfloat || from == Type::I8 => integer_to_bfloat,
        _ => return None,
    })
}

/// Adds a half towards zero, so that the sum cannot round up to an integer, and truncates.
fn round_away_from_zero(b: &mut Builder, inst: Value) -> Option<Value> {
    let value = b.func.operand(inst, 0);
    let half = float_like(b, value, 0.5);
    let nudge = b.call(Intrinsic::CopySign, &[half, value]);
    let nudged = b.call(
        Intrinsic::Rounded(RoundedOp::Add, Rounding::Zero),
        &[value, nudge],
    );
    Some(b.call(Intrinsic::Trunc, &[nudged]))
}

/// A constant of the type of `model`, in every lane.
fn float_like(b: &mut Builder, model: Value, number: f64) -> Value {
    let ty = b.func.ty(model);
    let Type::Float(kind) = ty.scalar() else {
        unreachable!("{ty} is not a floating-point type")
    };
    let constant = b.func.float(kind, number);
    if ty.is_vector() {
        b.vector(ty, &[constant; 2])
    } else {
        constant
    }
}

/// sm_80 has `fma` for `bfloat`, and nothing simpler.
fn as_fma(b: &mut Builder, inst: Value) -> Option<Value> {
    let (left, right) = (b.func.operand(inst, 0), b.func.operand(inst, 1));
    let operands = match b.func.op(inst) {
        Op::Binary(FMul) => [left, right, float_like(b, left, -0.0)],
        Op::Binary(FSub) => [right, float_like(b, left, -1.0), left],
        _ => [right, float_like(b, left, 1.0), left],
    };
    Some(b.call(Intrinsic::Fma, &operands))
}

fn lane_by_lane(b: &mut Builder, inst: Value) -> Option<Value> {
    let (ty, pairs) = (b.func.ty(inst), b.operands_of(inst));
    let lanes = [0, 1].map(|lane| {
        let operands: Values = pairs
            .iter()
            .map(|&pair| b.extract_lane(pair, lane))
            .collect();
        b.repeat(inst, ty.scalar(), &operands)
    });
    Some(b.vector(ty, &lanes))
}

fn change_sign_bit(b: &mut Builder, inst: Value) -> Option<Value> {
    const SIGN: i128 = 0x8000;
    let bits = b.bits_of(b.func.operand(inst, 0));
    let result = match b.func.op(inst) {
        Op::FNeg => b.apply(Xor, bits, SIGN),
        Op::Intrinsic(Intrinsic::FAbs) => b.apply(And, bits, !SIGN),
        _ => {
            let model = b.bits_of(b.func.operand(inst, 1));
            let (magnitude, sign) = (b.apply(And, bits, !SIGN), b.apply(And, model, SIGN));
            b.apply(Or, magnitude, sign)
        }
    };
    Some(b.reinterpret(result, b.func.ty(inst)))
}

/// A fused multiply-add needs the digits of a `double`.
fn widen(b: &mut Builder, inst: Value) -> Option<Value> {
    let op = b.func.op(inst);
    let ty = if op == Op::Intrinsic(Intrinsic::Fma) {
        Type::F64
    } else {
        Type::F32
    };
    let operands = b.operands_of(inst);
    let operands: Values = operands
        .iter()
        .map(|&operand| b.cast(CastOp::FpExt, operand, ty))
        .collect();
    if let Op::FCmp(predicate) = op {
        return Some(b.fcmp(predicate, operands[0], operands[1]));
    }
    let result = b.emit(op, ty, &operands, Flags::NONE);
    Some(b.cast(CastOp::FpTrunc, result, b.func.ty(inst)))
}

fn from_predicate(b: &mut Builder, inst: Value) -> Option<Value> {
    let one = if b.func.op(inst) == Op::Cast(CastOp::SiToFp) {
        -1.0
    } else {
        1.0
    };
    let (one, zero) = (float_like(b, inst, one), float_like(b, inst, 0.0));
    Some(b.select(b.func.operand(inst, 0), one, zero))
}

fn to_narrow_integer(b: &mut Builder, inst: Value) -> Option<Value> {
    let wide = b.repeat(inst, Type::I32, &[b.func.operand(inst, 0)]);
    Some(b.resize(wide, b.func.ty(inst), false))
}

/// A `bfloat` is the upper half of a `float`.
fn from_bfloat(b: &mut Builder, inst: Value) -> Option<Value> {
    let bits = b.bits_of(b.func.operand(inst, 0));
    let bits = b.resize(bits, Type::I32, false);
    let bits = b.apply(Shl, bits, 16);
    let single = b.reinterpret(bits, Type::F32);
    Some(match b.func.ty(inst) {
        Type::F32 => single,
        ty => b.repeat(inst, ty, &[single]),
    })
}

/// Adding just under half a unit, and one more if the result would be odd, rounds ties to even.
fn float_to_bfloat(b: &mut Builder, inst: Value) -> Option<Value> {
    let value = b.func.operand(inst, 0);
    let bits = b.bits_of(value);
    let upper = b.apply(LShr, bits, 16);
    let odd = b.apply(And, upper, 1);
    let bias = b.apply(Add, odd, 0x7FFF);
    let rounded = b.apply(Add, bits, bias);
    let rounded = b.apply(LShr, rounded, 16);
    let (is_nan, nan) = (
        b.fcmp(FloatPredicate::Uno, value, value),
        0x7FFF.like(b, bits),
    );
    let result = b.select(is_nan, nan, rounded);
    let result = b.resize(result, Type::I16, false);
    Some(b.reinterpret(result, Type::BF16))
}

/// Goes through the odd neighbour in `float`, which never makes a tie out of a near miss.
fn double_to_bfloat(b: &mut Builder, inst: Value) -> Option<Value> {
    let value = b.func.operand(inst, 0);
    let nearest = b.cast(CastOp::FpTrunc, value, Type::F32);
    let restored = b.cast(CastOp::FpExt, nearest, Type::F64);
    let [got, wanted] = [restored, value].map(|number| b.call(Intrinsic::FAbs, &[number]));
    let [overshot, is_inexact] = [FloatPredicate::Ogt, FloatPredicate::One].map(|predicate| {
        let holds = b.fcmp(predicate, got, wanted);
        b.resize(holds, Type::I32, false)
    });
    let bits = b.bits_of(nearest);
    let towards_zero = b.apply(Sub, bits, overshot);
    let odd = b.apply(Or, towards_zero, is_inexact);
    let odd = b.reinterpret(odd, Type::F32);
    Some(b.cast(CastOp::FpTrunc, odd, Type::BF16))
}

/// Goes through `double`. An `i64` too long for it first has its low bits folded into one.
fn integer_to_bfloat(b: &mut Builder, inst: Value) -> Option<Value> {
    const DROPPED: i128 = 0x7FF;
    let mut value = b.func.operand(inst, 0);
    if b.func.ty(value) == Type::I64 {
        let low = b.apply(And, value, DROPPED);
        let carried = b.apply(Add, low, DROPPED);
        let marked = b.apply(Or, value, carried);
        let shortened = b.apply(And, marked, !DROPPED);
        let bias = if b.func.op(inst) == Op::Cast(CastOp::SiToFp) {
            1 << 52
        } else {
            0
        };
        let biased = b.apply(Add, value, bias);
        let fits = b.compare(IntPredicate::Ult, biased, 1 << 53);
        value = b.select(fits, value, shortened);
    }
    let exact = if b.func.ty(value).bits() <= 16 {
        Type::F32
    } else {
        Type::F64
    };
    let converted = b.repeat(inst, exact, &[value]);
    Some(b.cast(CastOp::FpTrunc, converted, Type::BF16))
}

//! Integer operations that PTX has only at other widths.
//!
//! An `i1` lives in a predicate, which can only do logic. An `i8` lives in a 16-bit register whose
//! upper half holds anything, so an operation that would notice that half is done in 32 bits.

use super::Expansion;
use super::build::{IntOperand, Shorthand, Values};
use warpcc_ir::BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, Xor};
use warpcc_ir::{Builder, CastOp, Function, IntPredicate, Intrinsic, Op, Type, Value};

pub fn expansion(func: &Function, inst: Value) -> Option<Expansion> {
    use Intrinsic::*;
    let bits = func.ty(func.operand(inst, 0)).bits();
    Some(match (func.op(inst), bits) {
        (Op::Binary(And | Or | Xor), _) | (Op::Binary(Add | Sub | Mul | Shl), 8) => return None,
        (Op::ICmp(IntPredicate::Eq | IntPredicate::Ne), 1) => compare_predicates,
        (Op::Binary(_) | Op::ICmp(_) | Op::Intrinsic(SMin | SMax | UMin | UMax | Abs), 1 | 8) => {
            widen
        }
        (Op::Intrinsic(CountOnes | LeadingZeros | BitReverse | ByteSwap), 1..32) => {
            widen_bit_operation
        }
        (Op::Intrinsic(TrailingZeros), _) => trailing_zeros,
        (Op::Intrinsic(ByteSwap), _) => byte_swap,
        (Op::Intrinsic(FunnelShiftLeft | FunnelShiftRight), _) if bits != 32 => funnel_shift,
        (Op::Cast(CastOp::PtrToInt), _) if func.ty(inst).bits() < 32 => pointer_conversion,
        (Op::Cast(CastOp::IntToPtr), 1..64) => pointer_conversion,
        _ => return None,
    })
}

fn compare_predicates(b: &mut Builder, inst: Value) -> Option<Value> {
    let differ = b.apply(Xor, b.func.operand(inst, 0), b.func.operand(inst, 1));
    Some(if b.func.op(inst) == Op::ICmp(IntPredicate::Ne) {
        differ
    } else {
        b.not(differ)
    })
}

fn widen(b: &mut Builder, inst: Value) -> Option<Value> {
    let op = b.func.op(inst);
    let signed = match op {
        Op::ICmp(predicate) => predicate.is_signed(),
        Op::Binary(op) => matches!(op, SDiv | SRem | AShr),
        _ => !matches!(op, Op::Intrinsic(Intrinsic::UMin | Intrinsic::UMax)),
    };
    let mut operands = b.operands_of(inst);
    let numbers = if op == Op::Intrinsic(Intrinsic::Abs) {
        1
    } else {
        2
    };
    for operand in &mut operands[..numbers] {
        *operand = b.resize(*operand, Type::I32, signed);
    }
    let ty = if matches!(op, Op::ICmp(_)) {
        Type::I1
    } else {
        Type::I32
    };
    let result = b.repeat(inst, ty, &operands);
    Some(b.resize(result, b.func.ty(inst), false))
}

/// Works on 32 bits, and then discounts the zeros that were added at the top.
fn widen_bit_operation(b: &mut Builder, inst: Value) -> Option<Value> {
    let ty = b.func.ty(inst);
    let added = i128::from(32 - ty.bits());
    let mut operands = b.operands_of(inst);
    operands[0] = b.resize(operands[0], Type::I32, false);
    let wide = b.repeat(inst, Type::I32, &operands);
    let result = match b.func.op(inst) {
        Op::Intrinsic(Intrinsic::CountOnes) => wide,
        Op::Intrinsic(Intrinsic::LeadingZeros) => b.apply(Sub, wide, added),
        _ => b.apply(LShr, wide, added),
    };
    Some(b.resize(result, ty, false))
}

pub fn trailing_zeros(b: &mut Builder, inst: Value) -> Option<Value> {
    let reversed = b.call(Intrinsic::BitReverse, &[b.func.operand(inst, 0)]);
    Some(b.leading_zeros(reversed))
}

fn byte_swap(b: &mut Builder, inst: Value) -> Option<Value> {
    let value = b.func.operand(inst, 0);
    if b.func.ty(inst) != Type::I32 {
        return reverse_by_halves(b, inst);
    }
    let (unused, backwards) = (0.like(b, value), 0x0123.like(b, value));
    Some(b.call(Intrinsic::Permute, &[value, unused, backwards]))
}

/// Reverses the bits or bytes of each half, and exchanges the halves.
pub fn reverse_by_halves(b: &mut Builder, inst: Value) -> Option<Value> {
    let ty = b.func.ty(inst);
    let half = Type::Int(ty.bits() as u8 / 2);
    let pair = half.vector_of(2)?;
    let halves = b.reinterpret(b.func.operand(inst, 0), pair);
    let reversed = [1, 0].map(|lane| {
        let part = b.extract_lane(halves, lane);
        b.repeat(inst, half, &[part])
    });
    let result = b.vector(pair, &reversed);
    Some(b.reinterpret(result, ty))
}

/// The part that is shifted in moves in two steps, because one step could be the full width.
pub fn funnel_shift(b: &mut Builder, inst: Value) -> Option<Value> {
    let operands: Values = b.operands_of(inst);
    let (high, low) = (operands[0], operands[1]);
    let (kept, towards, incoming, away) = match b.func.op(inst) {
        Op::Intrinsic(Intrinsic::FunnelShiftLeft) => (high, Shl, low, LShr),
        _ => (low, LShr, high, Shl),
    };
    let mask = i128::from(b.func.ty(inst).bits() - 1);
    let amount = b.apply(And, operands[2], mask);
    let kept = b.apply(towards, kept, amount);
    let incoming = match b.func.as_int(amount) {
        Some(known) if known.is_zero() => return Some(kept),
        Some(known) => b.apply(away, incoming, mask + 1 - known.signed()),
        None => {
            let rest = b.apply(Xor, amount, mask);
            let nudged = b.apply(away, incoming, 1);
            b.apply(away, nudged, rest)
        }
    };
    Some(b.apply(Or, kept, incoming))
}

/// Converts between a pointer and an integer by way of `i64`.
pub fn pointer_conversion(b: &mut Builder, inst: Value) -> Option<Value> {
    let (value, ty) = (b.func.operand(inst, 0), b.func.ty(inst));
    Some(if ty.is_pointer() {
        let address = b.resize(value, Type::I64, false);
        b.cast(CastOp::IntToPtr, address, ty)
    } else {
        let address = b.cast(CastOp::PtrToInt, value, Type::I64);
        b.resize(address, ty, false)
    })
}

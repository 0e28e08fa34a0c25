//! Constant folding: the result of an operation whose operands are all known.
//!
//! Floats fold in software, so the result does not depend on the machine that compiles. Where the
//! IR leaves a result undefined (division by zero, a shift by the width or more, a float out of
//! an integer's range), nothing is folded, and the program gets what the hardware gives.

mod float;
mod int;

pub use float::{float_from_f64, float_to_f64};
pub use int::{binary as int_binary, compare as int_compare};

use crate::{CastOp, Constant, FloatKind, Function, Int, IntPredicate, Intrinsic, Op, Type, Value};
use smallvec::SmallVec;

/// Folds an operation on values of `func`, if they are all constants.
#[inline]
pub fn fold_values(func: &Function, op: Op, ty: Type, operands: &[Value]) -> Option<Constant> {
    let are_constant = operands.iter().all(|&operand| func.is_constant(operand));
    are_constant.then(|| fold_constants(func, op, ty, operands))?
}

#[inline(never)]
fn fold_constants(func: &Function, op: Op, ty: Type, operands: &[Value]) -> Option<Constant> {
    let typed = |&operand: &Value| Some((func.ty(operand), func.constant(operand)?));
    let operands: SmallVec<[_; 3]> = operands.iter().map(typed).collect::<Option<_>>()?;
    fold(op, ty, &operands, func.flushes_denormals)
}

/// Folds an operation that yields `ty`. With `flushes_denormals`, `float` arithmetic that meets a
/// denormal number is left to the hardware.
pub fn fold(
    op: Op,
    ty: Type,
    operands: &[(Type, Constant)],
    flushes_denormals: bool,
) -> Option<Constant> {
    let result = evaluate(op, ty, operands)?;
    let is_denormal = |&(ty, constant): &(Type, Constant)| match (ty, constant) {
        (Type::F32, Constant::Float(bits)) => f32::from_bits(bits as u32).is_subnormal(),
        _ => false,
    };
    let only_moves_bits = matches!(op, Op::BITCAST | Op::Select | Op::Freeze);
    let meets_denormal = || is_denormal(&(ty, result)) || operands.iter().any(is_denormal);
    (!flushes_denormals || only_moves_bits || !meets_denormal()).then_some(result)
}

fn evaluate(op: Op, ty: Type, operands: &[(Type, Constant)]) -> Option<Constant> {
    use Constant::{Float, Poison};
    let passes_poison_on = matches!(
        op,
        Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::ExtractLane(_)
    );
    if passes_poison_on && operands.iter().any(|operand| operand.1 == Poison) {
        return Some(Poison);
    }
    match (op, operands) {
        (Op::Binary(op), &[(_, Constant::Int(left)), (_, Constant::Int(right))]) => {
            int::binary(op, left, right).map(Constant::Int)
        }
        (Op::Binary(op), &[(Type::Float(kind), Float(left)), (_, Float(right))]) => {
            float::binary(op, kind, left, right).map(Float)
        }
        (Op::FNeg, &[(Type::Float(kind), Float(bits))]) => Some(Float(bits ^ kind.sign_bit())),
        (Op::ICmp(predicate), &[(ty, left), (_, right)]) if !ty.is_vector() => {
            compare(predicate, left, right).map(|holds| Constant::Int(holds.into()))
        }
        (Op::FCmp(predicate), &[(Type::Float(kind), Float(left)), (_, Float(right))]) => {
            let order = float_to_f64(kind, left).partial_cmp(&float_to_f64(kind, right));
            Some(Constant::Int(predicate.holds_for(order).into()))
        }
        (Op::Cast(op), &[(from, value)]) => cast(op, from, value, ty),
        (Op::Select, &[(_, Constant::Int(condition)), (_, if_true), (_, if_false)]) => {
            Some(if condition.is_zero() {
                if_false
            } else {
                if_true
            })
        }
        (Op::Freeze, &[(_, value)]) => (value != Poison).then_some(value),
        (Op::ExtractLane(_), &[(_, Constant::Zero)]) => from_bits(ty, 0),
        (Op::Intrinsic(intrinsic), _) => evaluate_intrinsic(intrinsic, ty, operands),
        _ => None,
    }
}

fn compare(predicate: IntPredicate, left: Constant, right: Constant) -> Option<bool> {
    match (left, right) {
        (Constant::Int(left), Constant::Int(right)) => Some(int::compare(predicate, left, right)),
        _ if left == right => Some(predicate.holds_for(std::cmp::Ordering::Equal)),
        _ => None,
    }
}

fn cast(op: CastOp, from: Type, value: Constant, to: Type) -> Option<Constant> {
    use Constant::Float;
    match (op, from, value, to) {
        (CastOp::Trunc | CastOp::ZExt, _, Constant::Int(int), _) => {
            Some(Constant::Int(int.resize_unsigned(to.bits())))
        }
        (CastOp::SExt, _, Constant::Int(int), _) => {
            Some(Constant::Int(int.resize_signed(to.bits())))
        }
        (CastOp::FpTrunc | CastOp::FpExt, Type::Float(from), Float(bits), Type::Float(to)) => {
            let wide = float_to_f64(from, bits);
            (!wide.is_nan()).then(|| Float(float_from_f64(to, wide)))
        }
        (CastOp::FpToSi | CastOp::FpToUi, Type::Float(kind), Float(bits), _) => {
            float::to_int(kind, bits, to.bits(), op == CastOp::FpToSi).map(Constant::Int)
        }
        (CastOp::SiToFp | CastOp::UiToFp, _, Constant::Int(int), Type::Float(kind)) => {
            Some(Float(float::from_int(kind, int, op == CastOp::SiToFp)))
        }
        (CastOp::Bitcast | CastOp::PtrToInt | CastOp::IntToPtr, ..) => {
            from_bits(to, to_bits(value)?)
        }
        _ => None,
    }
}

/// The bits that a constant has in memory, unless it is poison or an address.
pub fn to_bits(constant: Constant) -> Option<u128> {
    match constant {
        Constant::Int(int) => Some(int.unsigned()),
        Constant::Float(bits) => Some(bits.into()),
        Constant::Zero => Some(0),
        Constant::Poison | Constant::Address(_) => None,
    }
}

/// The constant of type `ty` that has these bits, if there is one.
pub fn from_bits(ty: Type, bits: u128) -> Option<Constant> {
    match ty {
        Type::Int(width) => Some(Constant::Int(Int::new(width.into(), bits as i128))),
        Type::Float(kind) => Some(Constant::Float(
            bits as u64 & (u64::MAX >> (64 - FloatKind::bits(kind))),
        )),
        Type::Ptr(_) | Type::Vector(..) => (bits == 0).then_some(Constant::Zero),
        Type::Void | Type::Tuple => None,
    }
}

fn evaluate_intrinsic(
    intrinsic: Intrinsic,
    ty: Type,
    operands: &[(Type, Constant)],
) -> Option<Constant> {
    let constants = operands.iter().map(|operand| operand.1);
    if let Type::Float(kind) = ty {
        let as_float = |constant| {
            if let Constant::Float(bits) = constant {
                Some(bits)
            } else {
                None
            }
        };
        let floats: SmallVec<[u64; 3]> = constants.map(as_float).collect::<Option<_>>()?;
        return float::intrinsic(intrinsic, kind, &floats).map(Constant::Float);
    }
    let as_int = |constant| {
        if let Constant::Int(int) = constant {
            Some(int)
        } else {
            None
        }
    };
    let ints: SmallVec<[Int; 3]> = constants.map(as_int).collect::<Option<_>>()?;
    int::intrinsic(intrinsic, &ints).map(Constant::Int)
}

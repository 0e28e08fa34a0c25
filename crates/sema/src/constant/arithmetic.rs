//! Operators and conversions on numbers. Floats are computed in software, so that the result is
//! the GPU's whatever machine runs the compiler.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use super::memory::{Pointer, Target, Value};
use super::{Evaluated, Evaluator};
use crate::program::{BinaryOp, Comparison, IntKind, Type, UnaryOp};

/// Evaluates `$body` with `$format` naming the software float type for the C++ type `$ty`.
macro_rules! in_format {
    ($ty:expr, $format:ident => $body:expr) => {
        match $ty.unqualified() {
            Type::BFLOAT => {
                type $format = BFloat;
                $body
            }
            Type::HALF => {
                type $format = Half;
                $body
            }
            Type::FLOAT => {
                type $format = Single;
                $body
            }
            _ => {
                type $format = Double;
                $body
            }
        }
    };
}

impl Evaluator<'_, '_> {
    pub(super) fn unary(&self, op: UnaryOp, operand: Value, ty: Type) -> Evaluated<Value> {
        match (op, operand) {
            (UnaryOp::Negate, Value::Float(bits)) => Ok(Value::Float(
                in_format!(ty, F => (-F::from_bits(bits.into())).to_bits() as u64),
            )),
            (UnaryOp::Negate, operand) => {
                self.binary(BinaryOp::Subtract, Value::Integer(0), operand, ty)
            }
            (UnaryOp::Complement, operand) => {
                self.binary(BinaryOp::BitXor, Value::Integer(-1), operand, ty)
            }
            (UnaryOp::Not, operand) => Ok(Value::Integer((operand == Value::Integer(0)).into())),
        }
    }

    pub(super) fn binary(
        &self,
        op: BinaryOp,
        left: Value,
        right: Value,
        ty: Type,
    ) -> Evaluated<Value> {
        match (left, right, self.program().integer_kind(ty)) {
            (Value::Integer(a), Value::Integer(b), Some(kind)) => {
                self.integer_binary(op, a, b, kind).map(Value::Integer)
            }
            (Value::Float(a), Value::Float(b), _) => Ok(Value::Float(
                in_format!(ty, F => float_binary::<F>(op, a, b)),
            )),
            _ => self.refuse("arithmetic on an address is not constant"),
        }
    }

    fn integer_binary(&self, op: BinaryOp, a: i128, b: i128, kind: IntKind) -> Evaluated<i128> {
        let model = self.program().types.model;
        let is_signed = model.is_signed(kind);
        let (exact, overflowed) = match op {
            BinaryOp::Divide | BinaryOp::Remainder if b == 0 => {
                return self.refuse("this divides by zero");
            }
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight
                if !(0..model.bits(kind).into()).contains(&b) =>
            {
                return self.refuse(format!(
                    "this shifts a {}-bit value by {b}",
                    model.bits(kind)
                ));
            }
            BinaryOp::Add => a.overflowing_add(b),
            BinaryOp::Subtract => a.overflowing_sub(b),
            BinaryOp::Multiply => a.overflowing_mul(b),
            BinaryOp::Divide if is_signed => a.overflowing_div(b),
            BinaryOp::Remainder if is_signed => a.overflowing_rem(b),
            BinaryOp::Divide => ((a as u128 / b as u128) as i128, false),
            BinaryOp::Remainder => ((a as u128 % b as u128) as i128, false),
            BinaryOp::ShiftLeft => (model.wrap(a << b, kind), false),
            BinaryOp::ShiftRight if is_signed => (a >> b, false),
            BinaryOp::ShiftRight => ((a as u128 >> b) as i128, false),
            BinaryOp::BitAnd => (a & b, false),
            BinaryOp::BitOr => (a | b, false),
            BinaryOp::BitXor => (a ^ b, false),
        };
        let result = model.wrap(exact, kind);
        if is_signed && (overflowed || result != exact) && !self.is_lenient() {
            return self.refuse("this overflows its signed type");
        }
        Ok(result)
    }

    /// Compares two values of type `ty`.
    pub(super) fn compare(
        &self,
        comparison: Comparison,
        left: &Value,
        right: &Value,
        ty: Type,
    ) -> Evaluated<bool> {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let is_known = |pointer: &Pointer| !matches!(pointer.target, Target::Unknown);
        let order = match (left, right) {
            (&Value::Integer(a), &Value::Integer(b)) if self.program().is_signed(ty) => {
                Some(a.cmp(&b))
            }
            (&Value::Integer(a), &Value::Integer(b)) => Some((a as u128).cmp(&(b as u128))),
            (&Value::Float(a), &Value::Float(b)) => {
                in_format!(ty, F => F::from_bits(a.into()).partial_cmp(&F::from_bits(b.into())))
            }
            (Value::Pointer(a), Value::Pointer(b)) if a.target == b.target => {
                Some(a.offset.cmp(&b.offset))
            }
            (Value::Pointer(a), Value::Pointer(b)) if is_equality && is_known(a) && is_known(b) => {
                None
            }
            (Value::Method(a, _), Value::Method(..)) => {
                let are_null =
                    matches!(right, Value::Method(b, _) if a == b && *a == Pointer::NULL);
                (are_null || left == right).then_some(Ordering::Equal)
            }
            _ => return self.refuse("comparing these addresses is not constant"),
        };
        Ok(match comparison {
            Comparison::Equal => order.is_some_and(Ordering::is_eq),
            Comparison::NotEqual => !order.is_some_and(Ordering::is_eq),
            Comparison::Less => order.is_some_and(Ordering::is_lt),
            Comparison::LessEqual => order.is_some_and(Ordering::is_le),
            Comparison::Greater => order.is_some_and(Ordering::is_gt),
            Comparison::GreaterEqual => order.is_some_and(Ordering::is_ge),
        })
    }

    pub(super) fn zero_value(&self, ty: Type) -> Value {
        let program = self.program();
        match program.integer_kind(ty) {
            Some(_) => Value::Integer(0),
            None if ty.is_void() => Value::Void,
            None if ty.is_float() => Value::Float(0),
            None if program.is_field_pointer(ty) => Value::Integer(-1),
            None if program.is_method_pointer(ty) => Value::Method(Pointer::NULL, 0),
            None => Value::Pointer(Pointer::NULL),
        }
    }

    pub(super) fn is_nonzero(&self, value: &Value, ty: Type) -> Evaluated<Value> {
        Ok(Value::Integer(
            self.compare(Comparison::NotEqual, value, &self.zero_value(ty), ty)?
                .into(),
        ))
    }

    /// Converts between any two arithmetic types.
    pub(super) fn convert_number(&self, value: Value, from: Type, to: Type) -> Evaluated<Value> {
        let program = self.program();
        let model = program.types.model;
        Ok(match (value, program.integer_kind(to)) {
            (value, Some(IntKind::Bool)) => self.is_nonzero(&value, from)?,
            (Value::Integer(integer), Some(kind)) => Value::Integer(model.wrap(integer, kind)),
            (Value::Integer(integer), None) if program.is_signed(from) => {
                Value::Float(in_format!(to, F => F::from_i128(integer).value.to_bits() as u64))
            }
            (Value::Integer(integer), None) => Value::Float(
                in_format!(to, F => F::from_u128(integer as u128).value.to_bits() as u64),
            ),
            (Value::Float(bits), None) => {
                let wide = widen(bits, from);
                Value::Float(
                    in_format!(to, F => FloatConvert::<F>::convert(wide, &mut false).value.to_bits() as u64),
                )
            }
            (Value::Float(bits), Some(kind)) => {
                let (wide, width) = (widen(bits, from), model.bits(kind) as usize);
                let truncated = if model.is_signed(kind) {
                    wide.to_i128(width)
                } else {
                    wide.to_u128(width).map(|it| it as i128)
                };
                if truncated.status.contains(rustc_apfloat::Status::INVALID_OP)
                    && !self.is_lenient()
                {
                    return self.refuse("this value does not fit in its integer type");
                }
                Value::Integer(truncated.value)
            }
            (other, _) => other,
        })
    }
}

/// Every float is exactly a `double`.
fn widen(bits: u64, ty: Type) -> Double {
    in_format!(ty, F => F::from_bits(bits.into()).convert(&mut false).value)
}

fn float_binary<F: Float>(op: BinaryOp, left: u64, right: u64) -> u64 {
    let (a, b) = (F::from_bits(left.into()), F::from_bits(right.into()));
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        _ => a / b,
    };
    result.value.to_bits() as u64
}

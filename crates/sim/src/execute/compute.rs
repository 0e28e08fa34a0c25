//! Runs a scalar operation in every lane.
//!
//! [`evaluate`] defines them all. The commonest also have a loop of their own here, over all 32
//! lanes whether active or not, which the host's compiler turns into vector instructions.

use warpcc_ptx::{Comparison, Type};
use warpcc_sim_decode::{FloatMode, FloatOp, IntegerOp, Op, Scalar, Slot};

use crate::machine::Machine;
use crate::registers::{Row, lanes_of};
use crate::scalar::evaluate;
use crate::scalar::format::Format;

impl Machine<'_, '_> {
    pub fn compute(&mut self, op: &Op, scalar: &Scalar, lanes: u32) {
        let registers = &mut self.warp.registers;
        let source =
            |index: usize| registers.row(op.sources.get(index).copied().unwrap_or(Slot::SINK));
        let rows = [source(0), source(1), source(2)];
        let mut result = [0; 32];
        if !across_warp(scalar, rows, &mut result) {
            let ([a, b, c], d) = (rows, source(3));
            for lane in lanes_of(lanes) {
                result[lane] = evaluate(
                    scalar,
                    [a[lane], b[lane], c[lane], d[lane]],
                    self.kernel.options.approximations,
                );
            }
        }
        registers.write(op.results[0], lanes, &result);
    }
}

#[inline(always)]
fn each([a, b, c]: [&Row; 3], result: &mut Row, operation: impl Fn(u64, u64, u64) -> u64) {
    for lane in 0..32 {
        result[lane] = operation(a[lane], b[lane], c[lane]);
    }
}

#[inline(always)]
fn each_f32(rows: [&Row; 3], result: &mut Row, operation: impl Fn(f32, f32, f32) -> f32) {
    let float = |bits: u64| f32::from_bits(bits as u32);
    each(rows, result, |a, b, c| {
        match operation(float(a), float(b), float(c)) {
            value if value.is_nan() => Format::F32.nan(),
            value => value.to_bits().into(),
        }
    });
}

#[inline(always)]
fn each_f64(rows: [&Row; 3], result: &mut Row, operation: impl Fn(f64, f64, f64) -> f64) {
    each(rows, result, |a, b, c| {
        match operation(f64::from_bits(a), f64::from_bits(b), f64::from_bits(c)) {
            value if value.is_nan() => Format::F64.nan(),
            value => value.to_bits(),
        }
    });
}

/// Without a host instruction for it, `mul_add` is a call for each lane. A double holds the product
/// exactly, so its sum rounds to the same float, unless it lands on a tie or among the subnormals.
fn fused_f32(rows: [&Row; 3], result: &mut Row) {
    let [a, b, c] = rows.map(|row| row.map(|bits| f64::from(f32::from_bits(bits as u32))));
    let mut is_doubtful = false;
    for lane in 0..32 {
        let sum = a[lane] * b[lane] + c[lane];
        let is_tie = (sum.to_bits() as u32) << 3 == 1 << 31;
        is_doubtful |=
            is_tie | sum.is_nan() | (sum != 0.0) & (sum.abs() < f32::MIN_POSITIVE.into());
        result[lane] = (sum as f32).to_bits().into();
    }
    if is_doubtful {
        each_f32(rows, result, f32::mul_add);
    }
}

/// Computes every lane at once, and returns true, if the operation is a common one.
fn across_warp(scalar: &Scalar, rows: [&Row; 3], result: &mut Row) -> bool {
    use IntegerOp::*;
    match *scalar {
        Scalar::Move => *result = *rows[0],
        Scalar::Select => each(rows, result, |a, b, c| if c & 1 != 0 { a } else { b }),
        Scalar::Integer(_, Type::U16x2 | Type::S16x2) => return false,
        Scalar::Integer(Add, _) => each(rows, result, |a, b, _| a.wrapping_add(b)),
        Scalar::Integer(Sub, _) => each(rows, result, |a, b, _| a.wrapping_sub(b)),
        Scalar::Integer(And, _) => each(rows, result, |a, b, _| a & b),
        Scalar::Integer(Or, _) => each(rows, result, |a, b, _| a | b),
        Scalar::Integer(Xor, _) => each(rows, result, |a, b, _| a ^ b),
        Scalar::Integer(MulLow, _) => {
            each(rows, result, |a, b, c| a.wrapping_mul(b).wrapping_add(c))
        }
        Scalar::Integer(ShiftLeft, _) => each(rows, result, |a, b, _| a.unbounded_shl(b as u32)),
        Scalar::Integer(MulWide, Type::S32) => {
            each(rows, result, |a, b, c| {
                c.wrapping_add_signed(i64::from(a as i32) * i64::from(b as i32))
            });
        }
        Scalar::Compare {
            test,
            ty: ty @ (Type::S32 | Type::U32 | Type::B32),
            ..
        } => {
            // Flipping the top bit turns an unsigned comparison into a signed one.
            let flip = if ty.is_signed() { 0 } else { i32::MIN };
            let [less, equal, greater] = outcomes(test);
            each(rows, result, |a, b, _| {
                let (a, b) = (a as i32 ^ flip, b as i32 ^ flip);
                u64::from((a < b) & less | (a == b) & equal | (a > b) & greater)
            });
        }
        Scalar::Float(op, ty, mode) if mode == FloatMode::default() => match (op, ty) {
            (FloatOp::Add, Type::F32) => each_f32(rows, result, |a, b, _| a + b),
            (FloatOp::Sub, Type::F32) => each_f32(rows, result, |a, b, _| a - b),
            (FloatOp::Mul, Type::F32) => each_f32(rows, result, |a, b, _| a * b),
            (FloatOp::Fma, Type::F32) => fused_f32(rows, result),
            (FloatOp::Add, Type::F64) => each_f64(rows, result, |a, b, _| a + b),
            (FloatOp::Sub, Type::F64) => each_f64(rows, result, |a, b, _| a - b),
            (FloatOp::Mul, Type::F64) => each_f64(rows, result, |a, b, _| a * b),
            (FloatOp::Fma, Type::F64) => each_f64(rows, result, f64::mul_add),
            _ => return false,
        },
        _ => return false,
    }
    true
}

/// Whether a test holds when its first operand is less, equal and greater.
fn outcomes(test: Comparison) -> [bool; 3] {
    use std::cmp::Ordering::*;
    [Less, Equal, Greater].map(|ordering| crate::scalar::holds(test, Some(ordering)))
}

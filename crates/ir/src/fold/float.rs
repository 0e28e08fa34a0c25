//! Folds operations on floats, given as their bits.
//!
//! Arithmetic that yields a NaN is not folded, because the GPU chooses the NaN's bits.

use crate::{BinaryOp, FloatKind, Int, Intrinsic, RoundedOp, Rounding};
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

/// Evaluates `$body` with `$format` standing for the software float type of `$kind`.
macro_rules! with_format {
    ($kind:expr, $format:ident => $body:expr) => {
        match $kind {
            FloatKind::Half => {
                type $format = Half;
                $body
            }
            FloatKind::BFloat => {
                type $format = BFloat;
                $body
            }
            FloatKind::Single => {
                type $format = Single;
                $body
            }
            FloatKind::Double => {
                type $format = Double;
                $body
            }
        }
    };
}

/// The value of a float of any kind. Widening is exact.
pub fn float_to_f64(kind: FloatKind, bits: u64) -> f64 {
    let wide: Double =
        with_format!(kind, Format => Format::from_bits(bits.into()).convert(&mut false).value);
    f64::from_bits(wide.to_bits() as u64)
}

/// The bits of the float of this kind that is nearest to `value`.
pub fn float_from_f64(kind: FloatKind, value: f64) -> u64 {
    let wide = Double::from_bits(value.to_bits().into());
    with_format!(kind, Format => {
        let narrow: Format = wide.convert(&mut false).value;
        narrow.to_bits() as u64
    })
}

pub(super) fn from_int(kind: FloatKind, int: Int, signed: bool) -> u64 {
    with_format!(kind, Format => {
        let converted = if signed {
            Format::from_i128(int.signed())
        } else {
            Format::from_u128(int.unsigned())
        };
        converted.value.to_bits() as u64
    })
}

pub(super) fn to_int(kind: FloatKind, bits: u64, width: u32, signed: bool) -> Option<Int> {
    let value = Double::from_bits(float_to_f64(kind, bits).to_bits().into());
    // The library overflows when asked for a signed integer of one bit.
    let converted = if signed {
        value.to_i128(width.max(2) as usize)
    } else {
        value
            .to_u128(width as usize)
            .map(|unsigned| unsigned as i128)
    };
    let int = Int::new(width, converted.value);
    let fits = !converted.status.contains(Status::INVALID_OP)
        && (!signed || int.signed() == converted.value);
    fits.then_some(int)
}

pub(super) fn binary(op: BinaryOp, kind: FloatKind, left: u64, right: u64) -> Option<u64> {
    let (op, right) = match op {
        BinaryOp::FAdd => (RoundedOp::Add, right),
        BinaryOp::FSub => (RoundedOp::Add, right ^ kind.sign_bit()),
        BinaryOp::FMul => (RoundedOp::Mul, right),
        BinaryOp::FDiv => (RoundedOp::Div, right),
        _ => return None,
    };
    intrinsic(
        Intrinsic::Rounded(op, Rounding::Nearest),
        kind,
        &[left, right],
    )
}

pub(super) fn intrinsic(which: Intrinsic, kind: FloatKind, operands: &[u64]) -> Option<u64> {
    let sign = kind.sign_bit();
    let through_f64 = |function: fn(f64) -> f64| {
        let result = function(float_to_f64(kind, *operands.first()?));
        (!result.is_nan()).then(|| float_from_f64(kind, result))
    };
    match (which, operands) {
        (Intrinsic::FAbs, &[value]) => Some(value & !sign),
        (Intrinsic::CopySign, &[value, source]) => Some(value & !sign | source & sign),
        (Intrinsic::Floor, _) => through_f64(f64::floor),
        (Intrinsic::Ceil, _) => through_f64(f64::ceil),
        (Intrinsic::Trunc, _) => through_f64(f64::trunc),
        (Intrinsic::Rint, _) => through_f64(f64::round_ties_even),
        (Intrinsic::Round, _) => through_f64(f64::round),
        // IEEE fixes a square root's bits, and with over twice the digits, rounding twice is harmless.
        (Intrinsic::Sqrt | Intrinsic::Rounded(RoundedOp::Sqrt, Rounding::Nearest), _) => {
            through_f64(f64::sqrt)
        }
        (Intrinsic::MinNum | Intrinsic::MaxNum, &[left, right]) => {
            let (first, second) = (float_to_f64(kind, left), float_to_f64(kind, right));
            let takes_left = first.total_cmp(&second).is_lt() == (which == Intrinsic::MinNum);
            (!first.is_nan() && !second.is_nan()).then_some(if takes_left { left } else { right })
        }
        (Intrinsic::Fma, _) => intrinsic(
            Intrinsic::Rounded(RoundedOp::Fma, Rounding::Nearest),
            kind,
            operands,
        ),
        (Intrinsic::Rounded(op, rounding), _) => {
            with_format!(kind, Format => rounded::<Format>(op, rounding, operands))
        }
        _ => None,
    }
}

fn rounded<Format: Float>(op: RoundedOp, rounding: Rounding, operands: &[u64]) -> Option<u64> {
    let round = match rounding {
        Rounding::Nearest => Round::NearestTiesToEven,
        Rounding::Zero => Round::TowardZero,
        Rounding::Down => Round::TowardNegative,
        Rounding::Up => Round::TowardPositive,
    };
    let operand = |index: usize| {
        operands
            .get(index)
            .map(|&bits| Format::from_bits(bits.into()))
    };
    let result = match op {
        RoundedOp::Add => operand(0)?.add_r(operand(1)?, round),
        RoundedOp::Mul => operand(0)?.mul_r(operand(1)?, round),
        RoundedOp::Div => operand(0)?.div_r(operand(1)?, round),
        RoundedOp::Fma => operand(0)?.mul_add_r(operand(1)?, operand(2)?, round),
        RoundedOp::Reciprocal => Format::from_u128(1).value.div_r(operand(0)?, round),
        RoundedOp::Sqrt => return None,
    };
    (!result.value.is_nan()).then(|| result.value.to_bits() as u64)
}

//! Floating-point arithmetic and conversions, with PTX's rounding modes and modifiers.

use warpcc_sim_decode::{Extremum, FloatClass, FloatMode, FloatOp, Number, Rounding};

use super::approximate::approximate;
use super::exact::Exact;
use super::format::Format;
use super::integer::{range, value_of};
use crate::Bias;

pub fn evaluate(
    op: FloatOp,
    format: Format,
    mode: FloatMode,
    [a, b, c, _]: [u64; 4],
    bias: Bias,
) -> u64 {
    let [a, b, c] = [a, b, c].map(|bits| format.flushed_if(mode.flush, bits));
    let (x, y, sign) = (format.decode(a), format.decode(b), format.sign_bit());
    let result = match op {
        FloatOp::Abs => return a & !sign,
        FloatOp::Neg => return a ^ sign,
        FloatOp::CopySign => return a & sign | b & !sign,
        FloatOp::Test(classes) => return (classes & classify(format, a) as u8 != 0).into(),
        FloatOp::Min(kind) => format.encode(extremum(kind, false, x, y)),
        FloatOp::Max(kind) => format.encode(extremum(kind, true, x, y)),
        FloatOp::Approximate(kind) => approximate(kind, format, mode.flush, x, y, bias),
        _ => rounded(op, format, mode.rounding, x, y, format.decode(c)),
    };
    finish(format, mode, result)
}

/// The operations that IEEE 754 requires to be correctly rounded.
fn rounded(op: FloatOp, format: Format, rounding: Rounding, x: f64, y: f64, z: f64) -> u64 {
    let (on_host, operands) = match op {
        FloatOp::Add => (x + y, [x, y, 0.0]),
        FloatOp::Sub => (x - y, [x, -y, 0.0]),
        FloatOp::Mul => (x * y, [x, y, 0.0]),
        FloatOp::Div => (x / y, [x, y, 0.0]),
        FloatOp::Sqrt => (x.sqrt(), [x, 0.0, 0.0]),
        _ => (x.mul_add(y, z), [x, y, z]),
    };
    let is_special = on_host.is_nan()
        || operands.iter().any(|operand| !operand.is_finite())
        || op == FloatOp::Div && y == 0.0;
    // A double has over twice the bits of the narrower formats, so rounding to nearest twice
    // does no harm, but for a fused multiply-add (Figueroa, "When is double rounding innocuous?").
    if is_special || rounding == Rounding::NearestEven && op != FloatOp::Fma {
        return format.encode(on_host);
    }
    let [x, y, z] = operands.map(Exact::of);
    let exact = match op {
        FloatOp::Add | FloatOp::Sub => x.plus(y, rounding == Rounding::Down),
        FloatOp::Mul => x.times(y),
        FloatOp::Div => x.over(y),
        FloatOp::Sqrt => x.square_root(),
        _ => x.times(y).plus(z, rounding == Rounding::Down),
    };
    format.round(exact, rounding)
}

/// Applies `.ftz`, `.sat`, `.relu` and `.satfinite` to a result.
fn finish(format: Format, mode: FloatMode, bits: u64) -> u64 {
    let bits = format.flushed_if(mode.flush, bits);
    if !(mode.saturate || mode.relu || mode.finite) {
        return bits;
    }
    match format.decode(bits) {
        value if mode.saturate => format.encode(if value > 0.0 { value.min(1.0) } else { 0.0 }),
        value if value.is_nan() => bits,
        value if mode.relu && value.is_sign_negative() => 0,
        value if mode.finite && value.is_infinite() => bits & format.sign_bit() | format.greatest(),
        _ => bits,
    }
}

fn classify(format: Format, bits: u64) -> FloatClass {
    match format.decode(bits) {
        value if value.is_nan() => FloatClass::Nan,
        value if value.is_infinite() => FloatClass::Infinite,
        _ if format.is_subnormal(bits) => FloatClass::Subnormal,
        _ => FloatClass::Normal,
    }
}

/// `min` or `max`, for which -0 is less than +0.
fn extremum(kind: Extremum, greatest: bool, x: f64, y: f64) -> f64 {
    let signs_differ = x.is_sign_negative() != y.is_sign_negative();
    let (x, y) = if kind.xor_sign {
        (x.abs(), y.abs())
    } else {
        (x, y)
    };
    let chosen = match (x.is_nan(), y.is_nan()) {
        (false, false) if x.total_cmp(&y).is_gt() == greatest => x,
        (false, false) => y,
        _ if kind.keeps_nan => f64::NAN,
        (true, _) => y,
        (false, true) => x,
    };
    if kind.xor_sign && signs_differ {
        -chosen
    } else {
        chosen
    }
}

/// `cvt`. An integer result is extended to 64 bits, as a wider destination register needs.
pub fn convert(to: Number, from: Number, mode: FloatMode, to_integral: bool, operand: u64) -> u64 {
    let (source, target) = (Format::of(from), Format::of(to));
    let result_mode = FloatMode {
        flush: mode.flush && to == Number::F32,
        ..mode
    };
    if let Number::Integer { bits, signed } = from {
        let value = value_of(operand, bits.into(), signed);
        return match to {
            Number::Integer { bits, signed } if mode.saturate => saturated(value, bits, signed),
            Number::Integer { bits, signed } => value_of(value as u64, bits.into(), signed) as u64,
            _ => finish(
                target,
                result_mode,
                target.round(Exact::of_integer(value), mode.rounding),
            ),
        };
    }
    let mut value = source.decode(source.flushed_if(mode.flush && from == Number::F32, operand));
    if to_integral {
        value = match mode.rounding {
            Rounding::NearestEven => value.round_ties_even(),
            Rounding::NearestAway => value.round(),
            Rounding::TowardZero => value.trunc(),
            Rounding::Down => value.floor(),
            Rounding::Up => value.ceil(),
        };
    }
    match to {
        // NaN becomes zero, unless either type has 64 bits.
        Number::Integer { bits, signed }
            if value.is_nan() && (bits == 64 || from == Number::F64) =>
        {
            value_of(1 << (bits - 1), bits.into(), signed) as u64
        }
        Number::Integer { bits, signed } => saturated(value as i128, bits, signed),
        _ => {
            let greatest = if mode.finite {
                target.decode(target.greatest())
            } else {
                f64::INFINITY
            };
            finish(
                target,
                result_mode,
                target.encode_rounding(value.clamp(-greatest, greatest), mode.rounding),
            )
        }
    }
}

fn saturated(value: i128, bits: u8, signed: bool) -> u64 {
    let (least, greatest) = range(bits.into(), signed);
    value.clamp(least, greatest) as u64
}

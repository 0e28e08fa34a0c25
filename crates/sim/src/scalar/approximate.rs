//! The `.approx` instructions, which the PTX manual defines only to within an error.
//!
//! By default they are correctly rounded, which is better than any GPU. A [`Bias`] moves each
//! result to one end of its error, to show that code built on them is accurate on every GPU.

use std::f64::consts::PI;

use warpcc_sim_decode::{Approximation, Rounding};

use super::format::Format;
use crate::Bias;

pub fn approximate(
    kind: Approximation,
    format: Format,
    flush: bool,
    x: f64,
    y: f64,
    bias: Bias,
) -> u64 {
    if format == Format::F64 && flush {
        return on_upper_word(kind, x, bias);
    }
    let exact = exact_value(kind, x, y);
    let nearest = format.encode(exact);
    // The manual's tables fix the results for zeros and infinities, and those that overflow.
    if bias == Bias::Nearest
        || x == 0.0
        || !x.is_finite()
        || exact == 0.0
        || !format.decode(nearest).is_finite()
    {
        return nearest;
    }
    let error = allowed_error(kind, format, x, exact);
    // Rounding inward keeps the result within the bound.
    let (end, inward) = if bias == Bias::Lowest {
        (exact - error, Rounding::Up)
    } else {
        (exact + error, Rounding::Down)
    };
    let end = match kind {
        Approximation::Sin | Approximation::Cos | Approximation::Tanh => end.clamp(-1.0, 1.0),
        Approximation::Log2 => end,
        _ if end.signum() != exact.signum() => 0f64.copysign(exact),
        _ => end,
    };
    format.encode_rounding(end, inward)
}

fn exact_value(kind: Approximation, x: f64, y: f64) -> f64 {
    match kind {
        // It multiplies by a reciprocal, which is flushed to zero for so large a divisor.
        Approximation::Div if y.abs() > 2f64.powi(126) => x * 0f64.copysign(y),
        Approximation::Div | Approximation::FullDiv => x / y,
        Approximation::Reciprocal => x.recip(),
        Approximation::Sqrt => x.sqrt(),
        Approximation::ReciprocalSqrt => x.sqrt().recip(),
        Approximation::Sin => x.sin(),
        Approximation::Cos => x.cos(),
        Approximation::Log2 => x.log2(),
        Approximation::Exp2 => x.exp2(),
        Approximation::Tanh => x.tanh(),
    }
}

/// The greatest absolute error that the manual allows at `x`.
fn allowed_error(kind: Approximation, format: Format, x: f64, exact: f64) -> f64 {
    use Approximation::*;
    let relative = |power: f64| exact.abs() * power.exp2();
    let unit = format.unit_in_last_place(exact);
    match (kind, format) {
        (Exp2, Format::F16) => relative(-9.9).max(unit),
        (Exp2, Format::BF16) => relative(-7.0).max(unit),
        (Tanh, Format::F16) => (-10.987f64).exp2(),
        (Tanh, Format::BF16) => (-8f64).exp2(),
        (Tanh, _) => relative(-11.0).max(unit),
        (Reciprocal, _) | (_, Format::F64) => unit,
        (Div | FullDiv | Exp2, _) => 2.0 * unit,
        (Sqrt, _) => relative(-23.0),
        (ReciprocalSqrt, _) => relative(-22.9),
        (Sin | Cos, _) if x.abs() <= 2.0 * PI => (-20.5f64).exp2(),
        (Sin | Cos, _) => (-14.7f64).exp2(),
        (Log2, _) if 0.5 < x && x < 2.0 => (-22f64).exp2(),
        (Log2, _) => relative(-22.0),
    }
}

/// `rcp.approx.ftz.f64` and `rsqrt.approx.ftz.f64` read and write only the upper 32 bits.
fn on_upper_word(kind: Approximation, x: f64, bias: Bias) -> u64 {
    const UNIT: u64 = 1 << 32;
    let exact = exact_value(kind, f64::from_bits(x.to_bits() & !(UNIT - 1)), 1.0);
    if x.is_nan() || exact.is_nan() {
        return 0x7FFF_FFFF * UNIT;
    }
    let nudge = match bias {
        _ if !exact.is_normal() => 0,
        Bias::Nearest => UNIT / 2,
        _ if (bias == Bias::Highest) == (exact > 0.0) => UNIT,
        _ => u64::MAX,
    };
    exact.to_bits().wrapping_add(nudge) & !(UNIT - 1)
}

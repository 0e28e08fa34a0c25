//! The binary floating-point formats, and rounding into them. An `f64` can hold a value of any.

use warpcc_sim_decode::{Number, Rounding};

use super::exact::Exact;
use crate::registers::ones;

/// A binary floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
    /// The unused bits below the fraction.
    padding_bits: u32,
}

impl Format {
    /// It has no infinities, and uses their exponent for numbers.
    const E4M3: Self = Self::new(4, 3);
    const E5M2: Self = Self::new(5, 2);
    const TF32: Self = Self {
        padding_bits: 13,
        ..Self::new(8, 10)
    };
    pub const F16: Self = Self::new(5, 10);
    pub const BF16: Self = Self::new(8, 7);
    pub const F32: Self = Self::new(8, 23);
    pub const F64: Self = Self::new(11, 52);

    const fn new(exponent_bits: u32, fraction_bits: u32) -> Self {
        Self {
            exponent_bits,
            fraction_bits,
            padding_bits: 0,
        }
    }

    /// The format of a number that is not an integer.
    #[inline]
    pub(crate) fn of(number: Number) -> Self {
        match number {
            Number::E4m3 => Self::E4M3,
            Number::E5m2 => Self::E5M2,
            Number::F16 => Self::F16,
            Number::Bf16 => Self::BF16,
            Number::Tf32 => Self::TF32,
            Number::F32 => Self::F32,
            Number::F64 | Number::Integer { .. } => Self::F64,
        }
    }

    #[inline]
    pub(crate) fn sign_bit(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits + self.padding_bits)
    }

    /// The NaN that a GPU's arithmetic produces.
    #[inline]
    pub(crate) fn nan(self) -> u64 {
        if self == Self::F64 {
            0xFFF8 << 48
        } else {
            (self.sign_bit() - 1) & !ones(self.padding_bits)
        }
    }

    /// The bits of the greatest finite value.
    pub(crate) fn greatest(self) -> u64 {
        if self == Self::E4M3 {
            0x7E
        } else {
            ((ones(self.exponent_bits) << self.fraction_bits) - 1) << self.padding_bits
        }
    }

    /// The exponent of the lowest bit of a subnormal.
    fn least_exponent(self) -> i32 {
        2 - (1 << (self.exponent_bits - 1)) - self.fraction_bits as i32
    }

    pub(crate) fn is_subnormal(self, bits: u64) -> bool {
        (1..1 << (self.fraction_bits + self.padding_bits)).contains(&(bits & (self.sign_bit() - 1)))
    }

    /// With `flush`, turns a subnormal into a zero of the same sign.
    #[inline]
    pub(crate) fn flushed_if(self, flush: bool, bits: u64) -> u64 {
        if flush && self.is_subnormal(bits) {
            bits & self.sign_bit()
        } else {
            bits
        }
    }

    /// The gap between neighbouring values near a finite one.
    pub(crate) fn unit_in_last_place(self, value: f64) -> f64 {
        2f64.powi(self.last_place(Exact::of(value)))
    }

    fn last_place(self, value: Exact) -> i32 {
        let top = value
            .mantissa
            .checked_ilog2()
            .map_or(i32::MIN / 2, |top| value.exponent + top as i32);
        (top - self.fraction_bits as i32).max(self.least_exponent())
    }

    /// The value that the lowest bits stand for.
    #[inline]
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::F64 => f64::from_bits(bits),
            Self::F32 => f32::from_bits(bits as u32).into(),
            _ => self.decode_narrow(bits),
        }
    }

    fn decode_narrow(self, bits: u64) -> f64 {
        let magnitude = (bits & (self.sign_bit() - 1)) >> self.padding_bits;
        let (exponent, fraction) = (
            magnitude >> self.fraction_bits,
            magnitude & ones(self.fraction_bits),
        );
        let value = if magnitude <= self.greatest() >> self.padding_bits {
            let mantissa = fraction | u64::from(exponent != 0) << self.fraction_bits;
            mantissa as f64 * 2f64.powi(self.least_exponent() + exponent.saturating_sub(1) as i32)
        } else if fraction == 0 {
            f64::INFINITY
        } else {
            f64::NAN
        };
        if bits & self.sign_bit() == 0 {
            value
        } else {
            -value
        }
    }

    /// The bits of the nearest value, ties going to even.
    #[inline]
    pub fn encode(self, value: f64) -> u64 {
        self.encode_rounding(value, Rounding::NearestEven)
    }

    #[inline]
    pub(crate) fn encode_rounding(self, value: f64, rounding: Rounding) -> u64 {
        match self {
            _ if value.is_nan() => self.nan(),
            Self::F64 => value.to_bits(),
            Self::F32 if rounding == Rounding::NearestEven => (value as f32).to_bits().into(),
            _ if value.is_infinite() => self.overflow(value < 0.0, true),
            _ => self.round(Exact::of(value), rounding),
        }
    }

    fn overflow(self, negative: bool, to_infinity: bool) -> u64 {
        let sign = if negative { self.sign_bit() } else { 0 };
        sign | (self.greatest() + (u64::from(to_infinity) << self.padding_bits))
    }

    pub(crate) fn round(self, value: Exact, rounding: Rounding) -> u64 {
        let last_place = self.last_place(value);
        // The two bits below the last place: a half, and whether there is anything under it.
        let quarters = value.mantissa_at(last_place - 2);
        let (kept, rest) = ((quarters >> 2) as u64, quarters & 3);
        let is_nearest = matches!(rounding, Rounding::NearestEven | Rounding::NearestAway);
        let goes_outward = rounding
            == if value.negative {
                Rounding::Down
            } else {
                Rounding::Up
            };
        let rounds_up = match rounding {
            Rounding::NearestEven => rest > 2 || rest == 2 && kept & 1 == 1,
            Rounding::NearestAway => rest >= 2,
            _ => goes_outward && rest != 0,
        };
        // The leading bit of a normal number, and any carry out of it, add to the exponent.
        let exponent = ((last_place - self.least_exponent()) as u64).min(1 << self.exponent_bits);
        let magnitude =
            ((exponent << self.fraction_bits) + kept + u64::from(rounds_up)) << self.padding_bits;
        if magnitude > self.greatest() {
            return self.overflow(value.negative, is_nearest || goes_outward);
        }
        magnitude | if value.negative { self.sign_bit() } else { 0 }
    }
}

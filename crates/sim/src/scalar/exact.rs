//! Arithmetic with enough bits to be rounded correctly afterwards, in any mode and format.
//!
//! A result that does not fit keeps a sticky lowest bit, set if anything below it was lost. That
//! bit lies far below the last place of a double, so it decides only what it should.

/// `mantissa * 2^exponent`, with a sign.
#[derive(Clone, Copy, Debug)]
pub struct Exact {
    pub negative: bool,
    pub mantissa: u128,
    pub exponent: i32,
}

impl Exact {
    /// The value of a finite double.
    pub fn of(value: f64) -> Self {
        let (exponent, fraction) = (
            (value.to_bits() >> 52 & 0x7FF) as i32,
            value.to_bits() & ((1 << 52) - 1),
        );
        let mantissa = (fraction | u64::from(exponent != 0) << 52).into();
        Self {
            negative: value.is_sign_negative(),
            mantissa,
            exponent: exponent.max(1) - 1075,
        }
    }

    pub fn of_integer(value: i128) -> Self {
        Self {
            negative: value < 0,
            mantissa: value.unsigned_abs(),
            exponent: 0,
        }
    }

    /// The mantissa that goes with another exponent, with a sticky bit.
    pub fn mantissa_at(self, exponent: i32) -> u128 {
        let distance = exponent.abs_diff(self.exponent);
        if exponent <= self.exponent {
            return self.mantissa.unbounded_shl(distance);
        }
        let kept = self.mantissa.unbounded_shr(distance);
        kept | u128::from(kept.unbounded_shl(distance) != self.mantissa)
    }

    /// The exponent at which the mantissa's highest bit is bit 125.
    fn normal_exponent(self) -> i32 {
        self.mantissa
            .checked_ilog2()
            .map_or(i32::MIN / 2, |top| self.exponent + top as i32 - 125)
    }

    /// The product of two doubles.
    pub fn times(self, other: Self) -> Self {
        Self {
            negative: self.negative != other.negative,
            mantissa: self.mantissa * other.mantissa,
            exponent: self.exponent + other.exponent,
        }
    }

    /// The sum. When opposites cancel, the zero is negative only if `rounding_down`.
    pub fn plus(self, other: Self, rounding_down: bool) -> Self {
        let exponent = self.normal_exponent().max(other.normal_exponent());
        let (a, b) = (self.mantissa_at(exponent), other.mantissa_at(exponent));
        if self.negative == other.negative {
            return Self {
                negative: self.negative,
                mantissa: a + b,
                exponent,
            };
        }
        let negative = if a == b {
            rounding_down
        } else {
            (a > b) == self.negative
        };
        Self {
            negative,
            mantissa: a.abs_diff(b),
            exponent,
        }
    }

    /// The quotient by a double that is not zero.
    pub fn over(self, other: Self) -> Self {
        let exponent = self.normal_exponent();
        let dividend = self.mantissa_at(exponent);
        let mantissa =
            (dividend / other.mantissa) | u128::from(!dividend.is_multiple_of(other.mantissa));
        Self {
            negative: self.negative != other.negative,
            mantissa,
            exponent: exponent - other.exponent,
        }
    }

    pub fn square_root(self) -> Self {
        let exponent = self.normal_exponent() & !1;
        let square = self.mantissa_at(exponent);
        let root = square.isqrt();
        Self {
            negative: self.negative,
            mantissa: root | u128::from(root * root != square),
            exponent: exponent / 2,
        }
    }
}

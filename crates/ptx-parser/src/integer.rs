//! Arithmetic on PTX's integer constants, which have 64 bits and are signed or unsigned.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Integer {
    pub bits: i64,
    pub is_unsigned: bool,
}

impl From<bool> for Integer {
    fn from(truth: bool) -> Integer {
        Integer::signed(truth.into())
    }
}

impl Integer {
    pub fn signed(bits: i64) -> Integer {
        Integer {
            bits,
            is_unsigned: false,
        }
    }

    pub fn unsigned(bits: i64) -> Integer {
        Integer {
            bits,
            is_unsigned: true,
        }
    }

    fn with_bits(self, bits: i64) -> Integer {
        Integer { bits, ..self }
    }

    fn value(self) -> i128 {
        if self.is_unsigned {
            self.bits.cast_unsigned().into()
        } else {
            self.bits.into()
        }
    }

    /// `None` for an operator that PTX does not have.
    pub fn unary(self, operator: &str) -> Option<Integer> {
        Some(match operator {
            "-" => self.with_bits(self.bits.wrapping_neg()),
            "~" => Integer::unsigned(!self.bits),
            "!" => (self.bits == 0).into(),
            "s64" => Integer::signed(self.bits),
            "u64" => Integer::unsigned(self.bits),
            _ => return None,
        })
    }

    /// As in C, but for `%`, which takes its operands as unsigned. `None` for a division by zero.
    pub fn binary(self, operator: &str, other: Integer) -> Option<Integer> {
        let is_unsigned = self.is_unsigned || other.is_unsigned || operator == "%";
        let [left, right] = [self, other].map(|it| Integer { is_unsigned, ..it });
        let (a, b) = (left.value(), right.value());
        let distance = other.bits as u32 % 64;
        let result = match operator {
            "+" => a + b,
            "-" => a - b,
            "*" => a.wrapping_mul(b),
            "/" => a.checked_div(b)?,
            "%" => a.checked_rem(b)?,
            "&" => a & b,
            "^" => a ^ b,
            "|" => a | b,
            "<<" => return Some(self.with_bits(self.bits << distance)),
            ">>" => return Some(self.with_bits((self.value() >> distance) as i64)),
            _ => return Some(decide(a, operator, b).into()),
        };
        Some(left.with_bits(result as i64))
    }
}

fn decide(a: i128, operator: &str, b: i128) -> bool {
    match operator {
        "<" => a < b,
        ">" => a > b,
        "<=" => a <= b,
        ">=" => a >= b,
        "==" => a == b,
        "!=" => a != b,
        "&&" => a != 0 && b != 0,
        _ => a != 0 || b != 0,
    }
}

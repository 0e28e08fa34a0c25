//! Integer and bit operations. They are worked in 128 bits, where nothing overflows.

use warpcc_sim_decode::{IntegerOp, PermuteMode};

use crate::registers::ones;

#[inline]
pub fn sign_extend(value: u64, bits: u32) -> i64 {
    (value << (64 - bits)).cast_signed() >> (64 - bits)
}

/// The number that the lowest `bits` stand for.
#[inline]
pub fn value_of(value: u64, bits: u32, signed: bool) -> i128 {
    if signed {
        sign_extend(value, bits).into()
    } else {
        (value & ones(bits)).into()
    }
}

/// The least and greatest values of a type.
pub fn range(bits: u32, signed: bool) -> (i128, i128) {
    if signed {
        (-1 << (bits - 1), (1 << (bits - 1)) - 1)
    } else {
        (0, (1 << bits) - 1)
    }
}

pub fn evaluate(op: IntegerOp, bits: u32, signed: bool, operands: [u64; 4]) -> u64 {
    use IntegerOp::*;
    let [a, b, c, _] = operands;
    let (x, y, addend) = (
        value_of(a, bits, signed),
        value_of(b, bits, signed),
        i128::from(c),
    );
    let saturated = |value: i128| value.clamp(range(bits, signed).0, range(bits, signed).1);
    let product_24 = || value_of(a, 24, signed) * value_of(b, 24, signed);
    let (unsigned_a, unsigned_b) = (value_of(a, bits, false), value_of(b, bits, false));
    let result = match op {
        Add => x + y,
        Sub => x - y,
        AddSaturating => saturated(x + y),
        SubSaturating => saturated(x - y),
        Carry => (unsigned_a + unsigned_b + (addend & 1)) >> bits,
        MulLow | MulWide => x.wrapping_mul(y).wrapping_add(addend),
        MulHigh => (x.wrapping_mul(y) >> bits) + addend,
        Mul24Low => product_24() + addend,
        Mul24High => (product_24() >> 16) + addend,
        // PTX leaves the result of dividing by zero to the machine.
        Div => x.checked_div(y).unwrap_or(-1),
        Rem => x.checked_rem(y).unwrap_or(-1),
        Abs => x.abs(),
        Min => x.min(y),
        Max => x.max(y),
        AbsoluteDifference => (x - y).abs() + addend,
        ShiftRight => x >> (b as u32).min(64),
        Dot { halves, b_signed } => {
            let (count, width, first) = halves.map_or((4, 8, 0), |first| (2, 16, u32::from(first)));
            let product = |index| {
                value_of(a >> (width * index), width, signed)
                    * value_of(b >> (8 * (first + index)), 8, b_signed)
            };
            (0..count).map(product).sum::<i128>() + addend
        }
        _ => return on_bits(op, bits, signed, operands),
    };
    result as u64
}

fn on_bits(op: IntegerOp, bits: u32, signed: bool, [a, b, c, d]: [u64; 4]) -> u64 {
    use IntegerOp::*;
    let limited = |amount: u64, clamp: bool| {
        if clamp {
            (amount as u32).min(32)
        } else {
            amount as u32 % 32
        }
    };
    let (own, both) = (a & ones(bits), b << 32 | a & ones(32));
    match op {
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Lookup => (0..8)
            .filter(|row| d >> row & 1 != 0)
            .fold(0, |result, row| {
                let matches = |operand: u64, bit: u32| {
                    if row >> bit & 1 != 0 {
                        operand
                    } else {
                        !operand
                    }
                };
                result | matches(a, 2) & matches(b, 1) & matches(c, 0)
            }),
        ShiftLeft => a.unbounded_shl(b as u32),
        Funnel { left: true, clamp } => both << limited(c, clamp) >> 32,
        Funnel { left: false, clamp } => both >> limited(c, clamp),
        CountOnes => own.count_ones().into(),
        LeadingZeros => (own.leading_zeros() - (64 - bits)).into(),
        FindTopBit { as_shift } => {
            let magnitude = if signed && sign_extend(a, bits) < 0 {
                !a & ones(bits)
            } else {
                own
            };
            magnitude
                .checked_ilog2()
                .map_or(u32::MAX, |top| if as_shift { bits - 1 - top } else { top })
                .into()
        }
        FindNthSet => find_nth_set(a as u32, b as u32 % 32, c as i32)
            .unwrap_or(u32::MAX)
            .into(),
        Reverse => own.reverse_bits() >> (64 - bits),
        ExtractField => match ((b & 0xFF) as u32, (c & 0xFF) as u32) {
            (_, 0) => 0,
            (start, length) => value_of(
                (value_of(a, bits, signed) >> start.min(64)) as u64,
                length.min(64),
                signed,
            ) as u64,
        },
        InsertField => {
            let start = (c & 0xFF) as u32;
            let field = ones((d & 0xFF) as u32).unbounded_shl(start);
            b & !field | a.unbounded_shl(start) & field
        }
        Mask { clamp } => ones(limited(b, clamp)) << limited(a, clamp),
        Extend { clamp } => match limited(b, clamp) {
            0 => 0,
            length => value_of(a, length, signed) as u64,
        },
        Permute(mode) => permute(mode, both, c),
        _ => unreachable!("{op:?} is arithmetic"),
    }
}

/// The position of the `offset`th set bit from `base`, counting downward if it is negative.
fn find_nth_set(mask: u32, base: u32, offset: i32) -> Option<u32> {
    let is_set = |position: &u32| mask >> position & 1 != 0;
    let skipped = offset.unsigned_abs().saturating_sub(1) as usize;
    match offset {
        0 => Some(base).filter(is_set),
        1.. => (base..32).filter(is_set).nth(skipped),
        _ => (0..=base).rev().filter(is_set).nth(skipped),
    }
}

fn permute(mode: PermuteMode, bytes: u64, selector: u64) -> u64 {
    let choice = selector & 3;
    (0..4).fold(0, |result, place| {
        let nibble = match mode {
            PermuteMode::Nibbles => selector >> (4 * place) & 0xF,
            PermuteMode::Forward => choice + place,
            PermuteMode::Backward => (choice + 8 - place) % 8,
            PermuteMode::ReplicateByte => choice,
            PermuteMode::ClampLeft => choice.max(place),
            PermuteMode::ClampRight => choice.min(place),
            PermuteMode::ReplicateHalf => (choice & 1) * 2 + (place & 1),
        };
        let byte = bytes >> (8 * (nibble & 7)) & 0xFF;
        let byte = if nibble & 8 == 0 {
            byte
        } else {
            (byte >> 7) * 0xFF
        };
        result | byte << (8 * place)
    })
}

//! Divides by a constant with a multiplication and shifts.
//!
//! `x / 10` is the upper half of `x * 0xCCCCCCCD`, shifted right by 3: the multiplier is 2^35 / 10,
//! rounded up, and its error is too small to change the quotient of any 32-bit `x`. The fewer bits
//! the dividend is known to have, the smaller the multiplier can be. See Granlund and Montgomery,
//! "Division by invariant integers using multiplication" (1994).

use crate::{Changed, Context};
use warpcc_analysis::known_bits;
use warpcc_ir::BinaryOp::{self, AShr, Add, LShr, Mul, SDiv, SRem, Sub, UDiv};
use warpcc_ir::{Builder, Flags, Function, Int, IntPredicate, Intrinsic, Op, Type, Value};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let divisions: Vec<_> = func
        .all_insts()
        .filter_map(|inst| Some((inst, constant_division(func, inst)?)))
        .collect();
    for &(inst, (op, divisor)) in &divisions {
        let (ty, dividend) = (func.ty(inst), func.operand(inst, 0));
        let known = known_bits(func, context.symbols, dividend);
        let signed =
            matches!(op, SDiv | SRem) && (divisor.is_negative() || !known.is_non_negative());
        // There is no `mul.hi` worth having below 32 bits.
        let working = if ty.bits() < 32 { Type::I32 } else { ty };
        let b = &mut Builder::before(func, inst);
        let widened = b.resize(dividend, working, signed);
        let quotient = if signed {
            signed_quotient(b, widened, divisor.signed())
        } else {
            unsigned_quotient(
                b,
                widened,
                divisor.unsigned(),
                ty.bits() - known.leading_zeros(),
            )
        };
        let mut result = b.resize(quotient, ty, false);
        if !matches!(op, SDiv | UDiv) {
            let product = b.binary_int(Mul, result, divisor.signed().wrapping_neg(), Flags::NONE);
            result = b.binary(Add, product, dividend, Flags::NONE);
        }
        func.replace(inst, result);
    }
    context.log.add("divisions replaced", divisions.len());
    Changed::instructions_if(!divisions.is_empty())
}

fn constant_division(func: &Function, inst: Value) -> Option<(BinaryOp, Int)> {
    let (Op::Binary(op), &[_, divisor]) = func.view(inst) else {
        return None;
    };
    let divisor = func.as_int(divisor).filter(|_| op.is_division())?;
    ((8..=64).contains(&divisor.width()) && !divisor.is_zero()).then_some((op, divisor))
}

/// `x / divisor` is `x * multiplier >> (width + shift)`.
#[derive(Clone, Copy, Debug)]
struct Reciprocal {
    /// It may need one bit more than the width.
    multiplier: u128,
    shift: u32,
}

impl Reciprocal {
    /// The smallest that is right for every `x` up to 2^`bits`, for a divisor below 2^(`width` - 1)
    /// that is no power of two. The error in `x * multiplier` has to stay below one step of the quotient.
    fn new(divisor: u128, width: u32, bits: u32) -> Reciprocal {
        let is_accurate = |&shift: &u32| {
            let error = divisor - (1 << (width + shift)) % divisor;
            error << bits <= 1 << (width + shift)
        };
        let shift = (0..width)
            .find(is_accurate)
            .expect("a shift of the divisor's length is accurate");
        Reciprocal {
            multiplier: (1 << (width + shift)) / divisor + 1,
            shift,
        }
    }
}

fn shift(b: &mut Builder, op: BinaryOp, value: Value, amount: u32) -> Value {
    if amount == 0 {
        value
    } else {
        b.binary_int(op, value, amount.into(), Flags::NONE)
    }
}

fn multiply_high(b: &mut Builder, value: Value, multiplier: u128, signed: bool) -> Value {
    let ty = b.func.ty(value);
    let multiplier = b.func.int(ty, multiplier as i128);
    b.intrinsic(Intrinsic::MulHigh { signed }, ty, &[value, multiplier])
}

/// The dividend has `bits` significant bits.
fn unsigned_quotient(b: &mut Builder, dividend: Value, divisor: u128, bits: u32) -> Value {
    let ty = b.func.ty(dividend);
    let width = ty.bits();
    if divisor.is_power_of_two() {
        return shift(b, LShr, dividend, divisor.ilog2());
    }
    if divisor >> (width - 1) != 0 {
        let divisor = b.func.int(ty, divisor as i128);
        let reaches = b.icmp(IntPredicate::Uge, dividend, divisor);
        return b.resize(reaches, ty, false);
    }
    let reciprocal = Reciprocal::new(divisor, width, bits);
    if reciprocal.multiplier >> width == 0 {
        let high = multiply_high(b, dividend, reciprocal.multiplier, false);
        return shift(b, LShr, high, reciprocal.shift);
    }
    let twos = divisor.trailing_zeros();
    if twos > 0 {
        let halved = shift(b, LShr, dividend, twos);
        return unsigned_quotient(b, halved, divisor >> twos, bits - twos);
    }
    // The multiplier's top bit adds the dividend itself. Averaging keeps the sum from overflowing.
    let high = multiply_high(b, dividend, reciprocal.multiplier, false);
    let gap = b.binary(Sub, dividend, high, Flags::NONE);
    let half_gap = shift(b, LShr, gap, 1);
    let average = b.binary(Add, half_gap, high, Flags::NONE);
    shift(b, LShr, average, reciprocal.shift - 1)
}

/// A shift rounds down and a division towards zero, so a negative dividend needs a correction.
fn signed_quotient(b: &mut Builder, dividend: Value, divisor: i128) -> Value {
    let ty = b.func.ty(dividend);
    let (width, magnitude) = (ty.bits(), divisor.unsigned_abs());
    let quotient = if magnitude == 1 {
        dividend
    } else if magnitude.is_power_of_two() {
        let amount = magnitude.ilog2();
        let sign = shift(b, AShr, dividend, if amount == 1 { 0 } else { width - 1 });
        let bias = shift(b, LShr, sign, width - amount);
        let biased = b.binary(Add, dividend, bias, Flags::NONE);
        shift(b, AShr, biased, amount)
    } else {
        let reciprocal = Reciprocal::new(magnitude, width, width - 1);
        let mut high = multiply_high(b, dividend, reciprocal.multiplier, true);
        if reciprocal.multiplier >> (width - 1) != 0 {
            high = b.binary(Add, high, dividend, Flags::NONE);
        }
        let rounded_down = shift(b, AShr, high, reciprocal.shift);
        let is_negative = shift(b, LShr, high, width - 1);
        b.binary(Add, rounded_down, is_negative, Flags::NONE)
    };
    if divisor > 0 {
        return quotient;
    }
    let zero = b.func.zero(ty);
    b.binary(Sub, zero, quotient, Flags::NONE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use cranelift_entity::EntityRef;
    use warpcc_ir::{FuncId, Signature};

    /// The builder folds constants, so the sequence evaluates itself.
    #[test]
    fn quotients_agree_with_division_at_every_boundary() {
        let mut func = Function::new(FuncId::new(0), &Signature::default());
        let entry = func.entry();
        let b = &mut Builder::at_end(&mut func, entry);
        for width in [32, 64] {
            let near_powers =
                (1..=width).flat_map(|bit| [-1, 0, 1].map(|step| (1i128 << bit) + step));
            let divisors = (-30..=130)
                .chain(near_powers)
                .map(|number| Int::new(width, number));
            for divisor in divisors.filter(|divisor| !divisor.is_zero()) {
                let limits = [0, 1 << (width - 1), 1 << width];
                let multiples = limits.map(|limit| limit / divisor.signed() * divisor.signed());
                for base in limits
                    .into_iter()
                    .chain(multiples)
                    .chain(multiples.map(|multiple| -multiple))
                {
                    for dividend in (-1..=1).map(|step| Int::new(width, base + step)) {
                        let value = b.func.make_int(dividend);
                        let unsigned = unsigned_quotient(b, value, divisor.unsigned(), width);
                        let expected = (dividend.unsigned() / divisor.unsigned()) as i128;
                        assert_eq!(
                            b.func.as_int(unsigned),
                            Some(dividend.with_value(expected)),
                            "{dividend:?} / {divisor:?}"
                        );
                        let signed = signed_quotient(b, value, divisor.signed());
                        let expected = dividend.signed() / divisor.signed();
                        assert_eq!(
                            b.func.as_int(signed),
                            Some(dividend.with_value(expected)),
                            "{dividend:?} / {divisor:?}"
                        );
                    }
                }
            }
        }
    }
}

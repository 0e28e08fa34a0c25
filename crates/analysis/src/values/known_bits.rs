//! Known bits: the bits of an integer or a pointer that are the same whenever it is computed.
//!
//! `threadIdx.x * 4` has its two lowest and twenty highest bits clear. That is enough to tell that
//! an address is aligned, that a mask does nothing, or that an `add` cannot carry. The question is
//! answered afresh each time, by looking a few instructions back, so no edit can make it stale.

use super::{Range, register_range};
use crate::gpu_rules::shape_of_object;
use crate::{Analyses, Analysis, Changed, Listing};
use std::fmt;
use warpcc_ir::{
    Align, BinaryOp, CastOp, Constant, Flags, Function, Int, Intrinsic, Op, Symbols, Value,
};

/// How many instructions one question may look at.
const KNOWN_BITS_BUDGET: u32 = 24;
/// How far back it may look along any one chain of operands.
const KNOWN_BITS_DEPTH: u32 = 6;
/// A phi with more inputs than this is not looked through.
const MAX_PHI_INPUTS: usize = 4;

/// The known bits of a scalar integer or a pointer. Of any other value, none are known.
pub fn known_bits(func: &Function, symbols: &Symbols, value: Value) -> KnownBits {
    Query {
        func,
        symbols,
        budget: KNOWN_BITS_BUDGET,
    }
    .bits(value, KNOWN_BITS_DEPTH)
}

/// Two disjoint masks, within the low `width` bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownBits {
    pub zeros: u128,
    pub ones: u128,
    pub width: u32,
}

/// The lowest `count` bits.
fn low_bits(count: u32) -> u128 {
    !u128::MAX.unbounded_shl(count)
}

impl KnownBits {
    pub fn unknown(width: u32) -> KnownBits {
        KnownBits {
            zeros: 0,
            ones: 0,
            width,
        }
    }

    pub fn constant(value: Int) -> KnownBits {
        KnownBits::new(value.width(), !value.unsigned(), value.unsigned())
    }

    fn new(width: u32, zeros: u128, ones: u128) -> KnownBits {
        KnownBits {
            zeros: zeros & low_bits(width),
            ones: ones & low_bits(width),
            width,
        }
    }

    fn at_most(width: u32, greatest: u128) -> KnownBits {
        KnownBits::new(width, !low_bits(u128::BITS - greatest.leading_zeros()), 0)
    }

    /// The leading bits that the least and the greatest member share.
    pub fn of_range(range: Range) -> KnownBits {
        let (least, greatest) = range.unsigned_bounds();
        let shared = !low_bits(u128::BITS - (least ^ greatest).leading_zeros());
        KnownBits::new(
            range.width(),
            shared & !least as u128,
            shared & least as u128,
        )
    }

    /// For a width that a [`Range`] can have.
    pub fn range(self) -> Range {
        Range::between(self.width, self.ones as i128, self.unsigned_max() as i128)
    }

    pub fn as_constant(self) -> Option<Int> {
        let is_complete = self.width > 0 && self.zeros | self.ones == low_bits(self.width);
        is_complete.then(|| Int::new(self.width, self.ones as i128))
    }

    /// The bits that may be set, which is also the greatest possible value.
    pub fn unsigned_max(self) -> u128 {
        !self.zeros & low_bits(self.width)
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    pub fn leading_zeros(self) -> u32 {
        self.zeros
            .unbounded_shl(u128::BITS - self.width)
            .leading_ones()
    }

    pub fn is_non_negative(self) -> bool {
        self.leading_zeros() > 0
    }

    pub fn is_negative(self) -> bool {
        self.not().is_non_negative()
    }

    /// Whether no bit can be set in both, so that adding them is the same as `or`.
    pub fn is_disjoint_from(self, other: KnownBits) -> bool {
        self.unsigned_max() & other.unsigned_max() == 0
    }

    pub fn alignment(self) -> Align {
        Align::of_bytes(!self.zeros as u64)
    }

    /// What is known of a value that is one or the other.
    pub fn either(self, other: KnownBits) -> KnownBits {
        KnownBits::new(self.width, self.zeros & other.zeros, self.ones & other.ones)
    }

    fn not(self) -> KnownBits {
        KnownBits::new(self.width, self.ones, self.zeros)
    }

    fn with_zeros(self, zeros: u128) -> KnownBits {
        KnownBits::new(self.width, self.zeros | zeros & !self.ones, self.ones)
    }

    /// The known bits of `self op other`, wherever that is defined and keeps the promises in `flags`.
    pub fn binary(self, op: BinaryOp, other: KnownBits, flags: Flags) -> KnownBits {
        let width = self.width;
        let are_non_negative = self.is_non_negative() && other.is_non_negative();
        let result = match op {
            BinaryOp::And => {
                KnownBits::new(width, self.zeros | other.zeros, self.ones & other.ones)
            }
            BinaryOp::Or => KnownBits::new(width, self.zeros & other.zeros, self.ones | other.ones),
            BinaryOp::Xor => {
                let equal = self.zeros & other.zeros | self.ones & other.ones;
                KnownBits::new(
                    width,
                    equal,
                    self.zeros & other.ones | self.ones & other.zeros,
                )
            }
            BinaryOp::Add => self.add(other, 0),
            BinaryOp::Sub => self.add(other.not(), 1),
            BinaryOp::Mul => self.multiply(other),
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => self.shift(op, other),
            BinaryOp::UDiv => KnownBits::at_most(width, self.unsigned_max() / other.ones.max(1)),
            BinaryOp::URem => KnownBits::at_most(
                width,
                self.unsigned_max()
                    .min(other.unsigned_max().wrapping_sub(1)),
            ),
            BinaryOp::SDiv if are_non_negative => self.binary(BinaryOp::UDiv, other, flags),
            BinaryOp::SRem if are_non_negative => self.binary(BinaryOp::URem, other, flags),
            _ => KnownBits::unknown(width),
        };
        let keeps_sign = match op {
            BinaryOp::Add | BinaryOp::Mul => are_non_negative,
            BinaryOp::Shl => self.is_non_negative(),
            _ => false,
        };
        if keeps_sign && flags.contains(Flags::NSW) {
            result.with_zeros(1 << (width - 1))
        } else {
            result
        }
    }

    /// Carries only grow with the operands. So where the least and the greatest possible sums have
    /// the same carry into a column, every sum has, and the column is known if its two bits are.
    fn add(self, other: KnownBits, carry_in: u128) -> KnownBits {
        let sum = |left: u128, right: u128| left.wrapping_add(right).wrapping_add(carry_in);
        let carries = |left, right| sum(left, right) ^ left ^ right;
        let same_carry = !(carries(self.ones, other.ones) ^ carries(!self.zeros, !other.zeros));
        let known = same_carry & (self.zeros | self.ones) & (other.zeros | other.ones);
        let least = sum(self.ones, other.ones);
        KnownBits::new(self.width, known & !least, known & least)
    }

    fn multiply(self, other: KnownBits) -> KnownBits {
        let greatest = self.unsigned_max().saturating_mul(other.unsigned_max());
        KnownBits::at_most(self.width, greatest)
            .with_zeros(low_bits(self.trailing_zeros() + other.trailing_zeros()))
    }

    fn shift(self, op: BinaryOp, amount: KnownBits) -> KnownBits {
        let width = self.width;
        let Some(least) = u32::try_from(amount.ones)
            .ok()
            .filter(|&least| least < width)
        else {
            return KnownBits::unknown(width);
        };
        // Of a variable amount, all that is known is that the zeros at one end grow.
        let value = match op {
            _ if amount.as_constant().is_some() => self,
            BinaryOp::Shl => KnownBits::new(width, low_bits(self.trailing_zeros()), 0),
            _ => KnownBits::at_most(width, self.unsigned_max()),
        };
        let with_sign = |mask: u128| (Int::new(width, mask as i128).signed() >> least) as u128;
        match op {
            BinaryOp::Shl => KnownBits::new(
                width,
                value.zeros << least | low_bits(least),
                value.ones << least,
            ),
            BinaryOp::LShr => {
                KnownBits::new(width, !(value.unsigned_max() >> least), value.ones >> least)
            }
            _ => KnownBits::new(width, with_sign(value.zeros), with_sign(value.ones)),
        }
    }

    /// The known bits after a truncation or an extension to `width` bits.
    pub fn cast(self, op: CastOp, width: u32) -> KnownBits {
        let with_sign = |mask: u128| Int::new(self.width, mask as i128).signed() as u128;
        match op {
            CastOp::SExt => KnownBits::new(width, with_sign(self.zeros), with_sign(self.ones)),
            CastOp::Trunc | CastOp::ZExt | CastOp::PtrToInt | CastOp::IntToPtr => {
                KnownBits::new(width, !self.unsigned_max(), self.ones)
            }
            // Each space's window in the generic space is aligned to more than any object is.
            CastOp::AddrSpace => KnownBits::new(width, low_bits(self.trailing_zeros().min(8)), 0),
            _ => KnownBits::unknown(width),
        }
    }
}

impl fmt::Display for KnownBits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.width).rev().try_for_each(|bit| {
            match (self.zeros >> bit & 1, self.ones >> bit & 1) {
                (1, _) => out.write_str("0"),
                (_, 1) => out.write_str("1"),
                _ => out.write_str("?"),
            }
        })
    }
}

struct Query<'ir> {
    func: &'ir Function,
    symbols: &'ir Symbols,
    budget: u32,
}

impl Query<'_> {
    fn bits(&mut self, value: Value, depth: u32) -> KnownBits {
        let (func, ty) = (self.func, self.func.ty(value));
        let width = ty.bits().min(u128::BITS);
        match func.constant(value) {
            Some(Constant::Int(int)) => return KnownBits::constant(int),
            Some(Constant::Zero) if ty.is_pointer() => return KnownBits::new(width, u128::MAX, 0),
            _ if depth == 0 || self.budget == 0 || !(ty.is_int() || ty.is_pointer()) => {
                return KnownBits::unknown(width);
            }
            _ => self.budget -= 1,
        }
        let mut bits = |operand| self.bits(operand, depth - 1);
        match func.view(value) {
            (Op::Binary(op), &[left, right]) => {
                bits(left).binary(op, bits(right), func.flags(value))
            }
            (Op::PtrAdd, &[base, offset]) => bits(base).add(bits(offset), 0),
            (Op::Cast(op), &[source]) => bits(source).cast(op, width),
            (Op::Select, &[_, if_true, if_false]) => bits(if_true).either(bits(if_false)),
            (Op::Intrinsic(intrinsic), operands) => {
                self.of_intrinsic(intrinsic, operands, width, depth - 1)
            }
            (Op::Phi, inputs) if inputs.len() <= MAX_PHI_INPUTS => {
                self.of_phi(value, depth.min(4) - 1)
            }
            _ => match shape_of_object(func, self.symbols, value) {
                Some(shape) => KnownBits::new(width, u128::from(shape.align.bytes()) - 1, 0),
                None => KnownBits::unknown(width),
            },
        }
    }

    fn of_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        operands: &[Value],
        width: u32,
        depth: u32,
    ) -> KnownBits {
        use Intrinsic::*;
        match (intrinsic, operands) {
            (ReadRegister(register), _) => {
                KnownBits::of_range(register_range(register, &self.symbols[self.func.id()]))
            }
            (CountOnes | LeadingZeros | TrailingZeros, _) => {
                KnownBits::at_most(width, width.into())
            }
            (SMin | SMax | UMin | UMax, &[left, right]) => {
                let (left, right) = (self.bits(left, depth), self.bits(right, depth));
                let greatest = match intrinsic {
                    UMin => left.unsigned_max().min(right.unsigned_max()),
                    SMax if left.is_non_negative() || right.is_non_negative() => {
                        low_bits(width - 1)
                    }
                    _ => u128::MAX,
                };
                left.either(right)
                    .with_zeros(KnownBits::at_most(width, greatest).zeros)
            }
            _ => KnownBits::unknown(width),
        }
    }

    fn of_phi(&mut self, phi: Value, depth: u32) -> KnownBits {
        let func = self.func;
        let width = func.ty(phi).bits();
        let of_input = |&input: &Value| match func.view(input) {
            // A counter keeps the low zeros that its start and its step share, and its sign if it cannot wrap.
            (Op::ADD | Op::PtrAdd, &[counter, step]) if counter == phi => {
                let step = self.bits(step, depth);
                let keeps_sign = step.is_non_negative() && func.flags(input).contains(Flags::NSW);
                KnownBits::new(
                    width,
                    low_bits(step.trailing_zeros()) | u128::from(keeps_sign) << (width - 1),
                    0,
                )
            }
            _ => self.bits(input, depth),
        };
        let merged = func
            .operands(phi)
            .iter()
            .map(of_input)
            .reduce(KnownBits::either);
        merged.unwrap_or(KnownBits::unknown(width))
    }
}

/// Stands for [`known_bits`] among the analyses that can be printed.
pub(crate) struct KnownBitsReport;

impl Analysis for KnownBitsReport {
    const NAME: &'static str = "known-bits";
    const SPOILT_BY: Changed = Changed::Instructions;

    fn compute(_: &Function, _: &Symbols, _: &mut Analyses) -> Self {
        KnownBitsReport
    }

    fn print(&self, listing: &mut Listing) {
        listing.annotate(|listing, inst| {
            let bits = known_bits(listing.func, listing.symbols, inst);
            (bits.zeros | bits.ones != 0).then(|| bits.to_string())
        });
    }
}

//! What each integer operation does to ranges.
//!
//! Most operations are monotonic in each operand once the bits are read as signed, or as unsigned,
//! numbers, so their extremes lie at the corners. Where both readings give a bound, both are used.

use super::{KnownBits, Range};
use warpcc_ir::{BinaryOp, CastOp, Flags, Intrinsic};

impl Range {
    /// A range for `self op other`, wherever that is defined and keeps the promises in `flags`.
    pub fn binary(self, op: BinaryOp, other: Range, flags: Flags) -> Range {
        let width = self.width();
        if self.is_empty() || other.is_empty() {
            return Range::empty(width);
        }
        let result = match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl => {
                self.wrapping(op, other, flags)
            }
            BinaryOp::UDiv => self.divide(other, false),
            BinaryOp::SDiv => self.divide(other, true),
            BinaryOp::URem => self.remainder(other, false),
            BinaryOp::SRem => self.remainder(other, true),
            BinaryOp::LShr => self.shift_right(other, false),
            BinaryOp::AShr => self.shift_right(other, true),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => self.bitwise(op, other),
            BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv => Range::full(width),
        };
        // An operation that is never defined still gives some number on the hardware.
        if result.is_empty() {
            Range::full(width)
        } else {
            result
        }
    }

    fn wrapping(self, op: BinaryOp, other: Range, flags: Flags) -> Range {
        let width = self.width();
        // Any number plus or minus another is any number, unless a promise cuts off an end.
        let is_sum = matches!(op, BinaryOp::Add | BinaryOp::Sub);
        if is_sum && (self.is_full() || other.is_full()) && !flags.intersects(Flags::NO_WRAP) {
            return Range::full(width);
        }
        let count = self.count() + other.count() - 1;
        let mut result = match op {
            BinaryOp::Add => Range::arc(width, self.start() + other.start(), count),
            BinaryOp::Sub => Range::arc(
                width,
                self.start().wrapping_sub(other.start() + other.count() - 1),
                count,
            ),
            _ => Range::full(width),
        };
        for (signed, promise) in [(false, Flags::NUW), (true, Flags::NSW)] {
            let (least, greatest) = self.exact_bounds(op, other, signed);
            let (floor, ceiling) = Range::full(width).bounds(signed);
            if flags.contains(promise) {
                result = result.intersection(Range::between(
                    width,
                    least.max(floor),
                    greatest.min(ceiling),
                ));
            } else if greatest < i128::MAX {
                result = result.intersection(Range::between(width, least, greatest));
            }
        }
        result
    }

    /// The extremes of an addition, subtraction, multiplication or left shift, before any wrapping.
    /// The greatest is `i128::MAX` if it is too great to tell.
    fn exact_bounds(self, op: BinaryOp, other: Range, signed: bool) -> (i128, i128) {
        let (left, right) = (self.bounds(signed), other.bounds(signed));
        match op {
            BinaryOp::Add => (left.0 + right.0, left.1 + right.1),
            BinaryOp::Sub => (left.0 - right.1, left.1 - right.0),
            // A bound has 64 bits and an amount is under 64, so the result fits.
            BinaryOp::Shl => corners(left, other.shift_amounts(), |value, amount| value << amount),
            _ if signed || self.width() < 64 => corners(left, right, i128::wrapping_mul),
            _ => corners(left, right, i128::saturating_mul),
        }
    }

    /// Whether an addition, subtraction, multiplication or left shift is certain not to wrap.
    pub fn never_wraps(self, op: BinaryOp, other: Range, signed: bool) -> bool {
        let (least, greatest) = self.exact_bounds(op, other, signed);
        let (floor, ceiling) = Range::full(self.width()).bounds(signed);
        floor <= least && greatest <= ceiling
    }

    fn shift_amounts(self) -> (i128, i128) {
        let (least, greatest) = self.unsigned_bounds();
        let limit = i128::from(self.width() - 1);
        (least.clamp(0, limit), greatest.clamp(0, limit))
    }

    fn shift_right(self, amount: Range, signed: bool) -> Range {
        let (least, greatest) = corners(
            self.bounds(signed),
            amount.shift_amounts(),
            |value, amount| value >> amount,
        );
        Range::between(self.width(), least, greatest)
    }

    /// Division is monotonic on each side of a zero divisor.
    fn divide(self, divisor: Range, signed: bool) -> Range {
        let (low, high) = divisor.bounds(signed);
        let sides = [(low, high.min(-1)), (low.max(1), high)];
        let quotients = sides
            .into_iter()
            .filter(|side| side.0 <= side.1)
            .map(|side| {
                let (least, greatest) = corners(self.bounds(signed), side, |dividend, divisor| {
                    dividend / divisor
                });
                Range::between(self.width(), least, greatest)
            });
        quotients.fold(Range::empty(self.width()), Range::union)
    }

    /// A remainder has the dividend's sign, and is nearer to zero than the divisor.
    fn remainder(self, divisor: Range, signed: bool) -> Range {
        let ((least, greatest), (low, high)) = (self.bounds(signed), divisor.bounds(signed));
        if least >= 0 && greatest < low {
            return self;
        }
        let limit = low.abs().max(high.abs()) - 1;
        Range::between(
            self.width(),
            least.min(0).max(-limit),
            greatest.max(0).min(limit),
        )
    }

    fn bitwise(self, op: BinaryOp, other: Range) -> Range {
        let by_bits = KnownBits::of_range(self)
            .binary(op, KnownBits::of_range(other), Flags::NONE)
            .range();
        let (left, right) = (self.unsigned_bounds(), other.unsigned_bounds());
        let ceiling = Range::full(self.width()).unsigned_bounds().1;
        let (least, greatest) = match op {
            BinaryOp::And => (0, left.1.min(right.1)),
            BinaryOp::Or => (left.0.max(right.0), ceiling.min(left.1 + right.1)),
            _ => (0, ceiling.min(left.1 + right.1)),
        };
        by_bits.intersection(Range::between(self.width(), least, greatest))
    }

    /// A range for a truncation or an extension to `width` bits.
    pub fn cast(self, op: CastOp, width: u32) -> Range {
        let (least, greatest) = match op {
            _ if self.is_empty() => return Range::empty(width),
            CastOp::Trunc => return Range::arc(width, self.start(), self.count()),
            CastOp::ZExt => self.unsigned_bounds(),
            CastOp::SExt => self.signed_bounds(),
            _ => return Range::full(width),
        };
        Range::between(width, least, greatest)
    }

    /// A range for an intrinsic with these first two operands, if anything is known of it. One that
    /// takes a single operand ignores `second`.
    pub fn intrinsic(self, intrinsic: Intrinsic, second: Range) -> Option<Range> {
        let width = self.width();
        let extreme =
            |signed, pick: fn(_, _) -> _| corners(self.bounds(signed), second.bounds(signed), pick);
        let (least, greatest) = match intrinsic {
            Intrinsic::SMin | Intrinsic::UMin => extreme(intrinsic == Intrinsic::SMin, i128::min),
            Intrinsic::SMax | Intrinsic::UMax => extreme(intrinsic == Intrinsic::SMax, i128::max),
            Intrinsic::Abs => {
                let (least, greatest) = self.signed_bounds();
                (least.max(-greatest).max(0), greatest.max(-least))
            }
            Intrinsic::MulHigh { signed: false } if width <= 32 => {
                extreme(false, i128::saturating_mul)
            }
            Intrinsic::CountOnes | Intrinsic::LeadingZeros | Intrinsic::TrailingZeros => {
                (0, width.into())
            }
            _ => return None,
        };
        let shift = if matches!(intrinsic, Intrinsic::MulHigh { .. }) {
            width
        } else {
            0
        };
        Some(Range::between(width, least >> shift, greatest >> shift))
    }
}

/// The least and the greatest result at the four corners of two intervals.
fn corners(
    left: (i128, i128),
    right: (i128, i128),
    op: impl Fn(i128, i128) -> i128,
) -> (i128, i128) {
    let results = [
        op(left.0, right.0),
        op(left.0, right.1),
        op(left.1, right.0),
        op(left.1, right.1),
    ];
    results
        .into_iter()
        .fold((i128::MAX, i128::MIN), |(least, greatest), result| {
            (least.min(result), greatest.max(result))
        })
}

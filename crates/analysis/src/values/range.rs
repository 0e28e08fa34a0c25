//! A range of integers that may wrap around.
//!
//! Picture the integers of one width on a circle, with the greatest next to zero. A range is an arc
//! of it. One arc serves both readings of the bits: `[-3, 4]` is a plain interval of signed numbers,
//! and as unsigned numbers it is the two ends of the scale. Where an exact result would be two arcs,
//! the shortest single arc that covers them is used.

use std::fmt;
use warpcc_ir::{Int, IntPredicate};

/// `count` consecutive integers of `width` bits, from `start` on. The width is at most 64, so that
/// all arithmetic on the bounds is exact in 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    start: u64,
    width: u32,
    count: u128,
}

impl Range {
    pub const MAX_WIDTH: u32 = 64;

    pub fn full(width: u32) -> Range {
        Range {
            start: 0,
            width,
            count: 1 << width,
        }
    }

    /// The range of a value in code that never runs.
    pub fn empty(width: u32) -> Range {
        Range {
            start: 0,
            width,
            count: 0,
        }
    }

    pub fn only(value: Int) -> Range {
        Range {
            start: value.unsigned() as u64,
            width: value.width(),
            count: 1,
        }
    }

    /// The integers from `least` to `greatest`, both included, each wrapped to the width.
    pub fn between(width: u32, least: i128, greatest: i128) -> Range {
        if greatest < least {
            return Range::empty(width);
        }
        Range::arc(
            width,
            least as u128,
            greatest.abs_diff(least).saturating_add(1),
        )
    }

    pub(super) fn arc(width: u32, start: u128, count: u128) -> Range {
        match count {
            0 => Range::empty(width),
            _ if count >= 1 << width => Range::full(width),
            _ => Range {
                start: (start & ((1 << width) - 1)) as u64,
                width,
                count,
            },
        }
    }

    pub fn width(self) -> u32 {
        self.width
    }

    pub(super) fn start(self) -> u128 {
        self.start.into()
    }

    /// How many integers it holds.
    pub fn count(self) -> u128 {
        self.count
    }

    fn modulus(self) -> u128 {
        1 << self.width
    }

    pub fn is_empty(self) -> bool {
        self.count == 0
    }

    pub fn is_full(self) -> bool {
        self.count == self.modulus()
    }

    pub fn as_constant(self) -> Option<Int> {
        (self.count == 1).then(|| Int::new(self.width, self.start.into()))
    }

    /// How far round the circle `point` lies from the start.
    fn distance_to(self, point: u128) -> u128 {
        point.wrapping_sub(self.start()) & (self.modulus() - 1)
    }

    pub fn contains(self, value: Int) -> bool {
        self.distance_to(value.unsigned()) < self.count
    }

    pub fn contains_range(self, inner: Range) -> bool {
        self.is_full()
            || inner.is_empty()
            || self.distance_to(inner.start()) + inner.count <= self.count
    }

    /// The least and the greatest member, read as unsigned numbers. An empty range has them crossed.
    pub fn unsigned_bounds(self) -> (i128, i128) {
        let end = self.start() + self.count;
        if end > self.modulus() {
            (0, self.modulus() as i128 - 1)
        } else {
            (self.start.into(), end as i128 - 1)
        }
    }

    /// The least and the greatest member, read as signed numbers.
    pub fn signed_bounds(self) -> (i128, i128) {
        let half = self.modulus() / 2;
        let (least, greatest) =
            Range::arc(self.width, self.start() + half, self.count).unsigned_bounds();
        (least - half as i128, greatest - half as i128)
    }

    pub fn bounds(self, signed: bool) -> (i128, i128) {
        if signed {
            self.signed_bounds()
        } else {
            self.unsigned_bounds()
        }
    }

    pub fn is_non_negative(self) -> bool {
        self.unsigned_bounds().1 < self.modulus() as i128 / 2
    }

    /// Whether every member survives being cut to `width` bits and extended again.
    pub fn fits(self, width: u32, signed: bool) -> bool {
        let (least, greatest) = self.bounds(signed);
        let (floor, ceiling) = Range::full(width).bounds(signed);
        self.is_empty() || floor <= least && greatest <= ceiling
    }

    /// All the other integers of this width.
    pub fn complement(self) -> Range {
        Range::arc(
            self.width,
            self.start() + self.count,
            self.modulus() - self.count,
        )
    }

    /// The shortest range that holds both. It starts where one of them starts.
    pub fn union(self, other: Range) -> Range {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        let extended = |first: Range, second: Range| {
            let reach = first.distance_to(second.start()) + second.count;
            Range::arc(first.width, first.start(), first.count.max(reach))
        };
        extended(self, other).shorter(extended(other, self))
    }

    /// A range that holds all that is in both.
    pub fn intersection(self, other: Range) -> Range {
        if self.is_full() || other.is_full() {
            return self.shorter(other);
        }
        // What they share from the start of `second` on.
        let shared = |first: Range, second: Range| {
            let remaining = first
                .count
                .saturating_sub(first.distance_to(second.start()));
            Range::arc(first.width, second.start(), remaining.min(second.count))
        };
        shared(self, other).union(shared(other, self))
    }

    fn shorter(self, other: Range) -> Range {
        if other.count < self.count {
            other
        } else {
            self
        }
    }

    /// The integers `x` for which `x predicate y` holds for at least one `y` of this range.
    pub fn allowed_by(self, predicate: IntPredicate) -> Range {
        use IntPredicate::*;
        if self.is_empty() {
            return self;
        }
        let (least, greatest) = self.bounds(predicate.is_signed());
        let (floor, ceiling) = Range::full(self.width).bounds(predicate.is_signed());
        match predicate {
            Eq => self,
            Ne if self.count == 1 => self.complement(),
            Ne => Range::full(self.width),
            Ult | Slt => Range::between(self.width, floor, greatest - 1),
            Ule | Sle => Range::between(self.width, floor, greatest),
            Ugt | Sgt => Range::between(self.width, least + 1, ceiling),
            Uge | Sge => Range::between(self.width, least, ceiling),
        }
    }

    /// The result of `x predicate y`, if it is the same for every `x` here and every `y` in `other`.
    pub fn compare(self, predicate: IntPredicate, other: Range) -> Option<bool> {
        let can_hold = |predicate| !self.intersection(other.allowed_by(predicate)).is_empty();
        match (can_hold(predicate), can_hold(predicate.inverse())) {
            (true, true) => None,
            (holds, _) => Some(holds),
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = [false, true].map(|signed| self.bounds(signed));
        match plain
            .into_iter()
            .find(|(least, greatest)| (greatest - least + 1) as u128 == self.count)
        {
            _ if self.is_empty() => out.write_str("nothing"),
            _ if self.is_full() => out.write_str("anything"),
            Some((least, greatest)) => write!(out, "[{least}, {greatest}]"),
            None => write!(out, "not {}", self.complement()),
        }
    }
}

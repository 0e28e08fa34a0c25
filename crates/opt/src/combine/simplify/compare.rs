//! Comparisons whose answer is known, and conditions that one another decide.

use crate::{
    combine::patterns::{as_bool, comparison, complemented, has, logical, other_operand},
    util::pointers,
};
use std::cmp::Ordering;
use warpcc_analysis::conditions::implied_comparison;
use warpcc_ir::{
    BinaryOp, Constant, Flags, FloatPredicate, Function, Int, IntPredicate, Intrinsic, Op, Type,
    Value,
};

/// How deep an implication is followed through `&&`, `||` and `!`.
const IMPLICATION_DEPTH: u32 = 3;

pub(super) fn integers(
    func: &mut Function,
    predicate: IntPredicate,
    left: Value,
    right: Value,
) -> Option<Value> {
    if let Some(constant) = as_bool(func, right)
        && predicate.is_equality()
        && constant == (predicate == IntPredicate::Eq)
    {
        return Some(left);
    }
    let answer = decide(func, predicate, left, right)
        .or_else(|| decide(func, predicate.swapped(), right, left))?;
    Some(func.bool(answer))
}

fn decide(func: &Function, predicate: IntPredicate, left: Value, right: Value) -> Option<bool> {
    if left == right {
        return Some(predicate.holds_for(Ordering::Equal));
    }
    if func.ty(left).is_pointer() {
        return pointer_equality(func, left, right)
            .filter(|_| predicate.is_equality())
            .map(|equal| equal == (predicate == IntPredicate::Eq));
    }
    match func.as_int(right) {
        Some(constant) => against_extreme(predicate, constant),
        None => implied_comparison(
            known_relation(func, left, right, predicate.is_signed())?,
            predicate,
        ),
    }
}

/// The answer of `x predicate bound` for every `x`, as nothing is below the least number or above the greatest.
fn against_extreme(predicate: IntPredicate, bound: Int) -> Option<bool> {
    use IntPredicate::*;
    let is_extreme = match predicate {
        Eq | Ne => false,
        Ult | Uge => bound.is_zero(),
        Ugt | Ule => bound.is_all_ones(),
        Slt | Sge => bound == Int::signed_min(bound.width()),
        Sgt | Sle => bound == Int::signed_max(bound.width()),
    };
    is_extreme.then(|| predicate.holds_for(Ordering::Equal))
}

/// What the definition of `left` says of how it stands to `right`.
fn known_relation(
    func: &Function,
    left: Value,
    right: Value,
    signed: bool,
) -> Option<IntPredicate> {
    use IntPredicate::*;
    let op = func.op(left);
    let other = other_operand(func, left, op, right)?;
    match op {
        Op::ADD => match func.as_int(other).filter(|step| !step.is_zero())? {
            step if signed && has(func, left, Flags::NSW) => {
                Some(if step.is_negative() { Slt } else { Sgt })
            }
            _ => Some(if has(func, left, Flags::NUW) { Ugt } else { Ne }),
        },
        Op::Binary(BinaryOp::URem) if func.operand(left, 1) == right => Some(Ult),
        Op::AND | Op::Intrinsic(Intrinsic::UMin) => Some(Ule),
        Op::OR | Op::Intrinsic(Intrinsic::UMax) => Some(Uge),
        Op::Intrinsic(Intrinsic::SMin) => Some(Sle),
        Op::Intrinsic(Intrinsic::SMax) => Some(Sge),
        _ => None,
    }
}

/// A variable's generic address is never null, though its address in shared or local memory can be
/// zero. Nothing is known of a parameter: optional arguments are null all the time.
fn pointer_equality(func: &Function, left: Value, right: Value) -> Option<bool> {
    let (base, offset) = pointers::base_and_offset(func, left);
    if func.constant(right) == Some(Constant::Zero) {
        let is_variable = pointers::is_alloca(func, base)
            || matches!(func.constant(base), Some(Constant::Address(_)));
        return (is_variable && offset >= 0 && func.ty(left) == Type::PTR).then_some(false);
    }
    let (other_base, other_offset) = pointers::base_and_offset(func, right);
    (base == other_base).then_some(offset == other_offset)
}

pub(super) fn floats(
    func: &mut Function,
    predicate: FloatPredicate,
    left: Value,
    right: Value,
) -> Option<Value> {
    let is_nan = |value| func.as_float(value).is_some_and(f64::is_nan);
    let outcomes: &[Option<Ordering>] = if is_nan(left) || is_nan(right) {
        &[None]
    } else if left == right {
        &[None, Some(Ordering::Equal)]
    } else {
        &[
            None,
            Some(Ordering::Less),
            Some(Ordering::Equal),
            Some(Ordering::Greater),
        ]
    };
    let answer = unanimous(outcomes.iter().map(|&outcome| predicate.holds_for(outcome)))?;
    Some(func.bool(answer))
}

fn unanimous(mut answers: impl Iterator<Item = bool>) -> Option<bool> {
    let first = answers.next()?;
    answers.all(|answer| answer == first).then_some(first)
}

/// `first && second` or `first || second`, if `second` is known wherever it matters.
pub(super) fn decided_by_first(
    func: &mut Function,
    op: Op,
    first: Value,
    second: Value,
) -> Option<Value> {
    let goes_on = op == Op::AND;
    let answer = implied_by(func, first, goes_on, second)?;
    Some(if answer == goes_on {
        first
    } else {
        func.bool(answer)
    })
}

/// The value of the condition `question` wherever the condition `fact` has the value `truth`.
pub fn implied_by(func: &Function, fact: Value, truth: bool, question: Value) -> Option<bool> {
    implied_within(func, fact, truth, question, IMPLICATION_DEPTH)
}

fn implied_within(
    func: &Function,
    fact: Value,
    truth: bool,
    question: Value,
    depth: u32,
) -> Option<bool> {
    if fact == question {
        return Some(truth);
    }
    let deeper =
        |fact, truth, question| implied_within(func, fact, truth, question, depth.checked_sub(1)?);
    if let Some(opposite) = complemented(func, fact) {
        return deeper(opposite, !truth, question);
    }
    if let Some(opposite) = complemented(func, question) {
        return deeper(fact, truth, opposite).map(|answer| !answer);
    }
    if let Some((op, a, b)) = logical(func, fact)
        && truth == (op == Op::AND)
    {
        return deeper(a, truth, question).or_else(|| deeper(b, truth, question));
    }
    let ((known, x, y), (asked, a, b)) = (comparison(func, fact)?, comparison(func, question)?);
    let known = if truth { known } else { known.inverse() };
    match (func.as_int(y), func.as_int(b)) {
        (Some(y), Some(b)) if x == a => Region::of(known, y).decides(Region::of(asked, b)),
        _ if (x, y) == (a, b) => implied_comparison(known, asked),
        _ if (x, y) == (b, a) => implied_comparison(known, asked.swapped()),
        _ => None,
    }
}

/// The integers that satisfy a comparison with a constant. They are consecutive on the circle of
/// wrapping numbers, whether the comparison is signed or not.
#[derive(Clone, Copy)]
enum Region {
    Empty,
    /// From the first up to and including the second.
    Arc(Int, Int),
}

impl Region {
    fn of(predicate: IntPredicate, bound: Int) -> Region {
        use IntPredicate::*;
        let least = if predicate.is_signed() {
            Int::signed_min(bound.width())
        } else {
            bound.with_value(0)
        };
        match predicate {
            Eq => Region::Arc(bound, bound),
            Ule | Sle => Region::Arc(least, bound),
            Uge | Sge => Region::Arc(bound, least.wrapping_sub(bound.with_value(1))),
            Ne | Ult | Slt | Ugt | Sgt => Region::of(predicate.inverse(), bound).complement(bound),
        }
    }

    fn complement(self, like: Int) -> Region {
        let one = like.with_value(1);
        match self {
            Region::Empty => Region::Arc(one, like.with_value(0)),
            Region::Arc(first, last) if last.wrapping_add(one) == first => Region::Empty,
            Region::Arc(first, last) => {
                Region::Arc(last.wrapping_add(one), first.wrapping_sub(one))
            }
        }
    }

    /// Whether all of this region is in `other`, or none of it is.
    fn decides(self, other: Region) -> Option<bool> {
        let Region::Arc(like, _) = self else {
            return None;
        };
        if !self.meets(other) {
            return Some(false);
        }
        (!self.meets(other.complement(like))).then_some(true)
    }

    /// Two arcs meet when one holds the start of the other.
    fn meets(self, other: Region) -> bool {
        let (Region::Arc(first, last), Region::Arc(other_first, other_last)) = (self, other) else {
            return false;
        };
        let holds = |first: Int, last: Int, point: Int| {
            point.wrapping_sub(first).unsigned() <= last.wrapping_sub(first).unsigned()
        };
        holds(first, last, other_first) || holds(other_first, other_last, first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use warpcc_ir::fold::int_compare;

    #[test]
    fn extremes_agree_with_brute_force() {
        for width in 1..4 {
            let ints = || (0..1 << width).map(|value| Int::new(width, value));
            for &predicate in IntPredicate::ALL {
                for bound in ints() {
                    let answers = ints().map(|x| int_compare(predicate, x, bound));
                    assert_eq!(against_extreme(predicate, bound), unanimous(answers));
                }
            }
        }
    }

    #[test]
    fn regions_agree_with_brute_force() {
        let ints = || (0..8).map(|value| Int::new(3, value));
        let tests = || {
            IntPredicate::ALL
                .iter()
                .flat_map(move |&predicate| ints().map(move |bound| (predicate, bound)))
        };
        for ((known, y), (asked, b)) in
            tests().flat_map(|fact| tests().map(move |question| (fact, question)))
        {
            let answers = ints()
                .filter(|&x| int_compare(known, x, y))
                .map(|x| int_compare(asked, x, b));
            assert_eq!(
                Region::of(known, y).decides(Region::of(asked, b)),
                unanimous(answers),
                "x {known} {y:?} against x {asked} {b:?}"
            );
        }
    }
}

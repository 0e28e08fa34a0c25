//! Lab 3: ranges flow from the hardware and from constants through arithmetic, unless it may wrap.

use std::cmp::Ordering;
use warpcc_course::ir::{BinaryOp, Function, IntPredicate, Intrinsic, Op, SpecialRegister, Value};
use warpcc_course::opt::{Changed, Context};

/// The least and the greatest that a value can be, as an unsigned number.
type Range = (u128, u128);

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let threads = context.symbols[func.id()]
        .launch_bounds
        .max_threads
        .unwrap_or(1024)
        .into();
    let mut changed = Changed::Nothing;
    for inst in func.all_insts().collect::<Vec<_>>() {
        if let (Op::ICmp(predicate), &[left, right]) = func.view(inst)
            && !predicate.is_signed()
            && let Some(answer) = decide(
                predicate,
                range(func, left, threads),
                range(func, right, threads),
            )
        {
            let answer = func.bool(answer);
            func.replace(inst, answer);
            changed = Changed::Instructions;
        }
    }
    changed
}

/// The answer of a comparison, if it is the same for all the values in the two ranges.
fn decide(predicate: IntPredicate, left: Range, right: Range) -> Option<bool> {
    let (least, greatest) = (left.0.cmp(&right.1), left.1.cmp(&right.0));
    let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
    let mut answers = orders
        .filter(|order| (least..=greatest).contains(order))
        .map(|order| predicate.holds_for(order));
    let first = answers.next()?;
    answers.all(|answer| answer == first).then_some(first)
}

/// `threads` is the most that a block of this kernel can have.
fn range(func: &Function, value: Value, threads: u128) -> Range {
    let anything = (0, u128::MAX >> (128 - func.ty(value).bits()));
    if let Some(constant) = func.as_int(value) {
        return (constant.unsigned(), constant.unsigned());
    }
    let exact = match func.view(value) {
        (Op::Intrinsic(Intrinsic::ReadRegister(SpecialRegister::BlockSize(_))), _) => {
            Some((1, threads))
        }
        (Op::Intrinsic(Intrinsic::ReadRegister(SpecialRegister::ThreadIndex(_))), _) => {
            Some((0, threads - 1))
        }
        (Op::Binary(op), &[left, right]) => {
            combine(op, range(func, left, threads), range(func, right, threads))
        }
        _ => None,
    };
    // A result that does not fit wraps round, and could then be anything.
    exact
        .filter(|exact| exact.1 <= anything.1)
        .unwrap_or(anything)
}

/// The range of the result, with no limit on its width.
fn combine(op: BinaryOp, left: Range, right: Range) -> Option<Range> {
    Some(match op {
        BinaryOp::Add => (left.0.checked_add(right.0)?, left.1.checked_add(right.1)?),
        BinaryOp::Mul => (left.0.checked_mul(right.0)?, left.1.checked_mul(right.1)?),
        BinaryOp::UDiv => (left.0.checked_div(right.1)?, left.1.checked_div(right.0)?),
        BinaryOp::URem => (0, right.1.checked_sub(1)?),
        BinaryOp::And => (0, left.1.min(right.1)),
        BinaryOp::LShr if right.1 < 128 => (left.0 >> right.1, left.1 >> right.0),
        _ => return None,
    })
}

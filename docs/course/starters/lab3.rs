//! Lab 3: fold the comparisons whose answers the ranges of their operands decide.

use std::cmp::Ordering;
use warpcc_course::ir::{Function, IntPredicate, Intrinsic, Op, SpecialRegister, Value};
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
    // Teach this about `threadIdx`, and about arithmetic.
    match func.view(value) {
        (Op::Intrinsic(Intrinsic::ReadRegister(SpecialRegister::BlockSize(_))), _) => (1, threads),
        _ => anything,
    }
}

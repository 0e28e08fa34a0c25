//! What follows from a condition being true or false, and what is known along an edge.

use smallvec::SmallVec;
use warpcc_ir::{Block, DominatorTree, Function, IntPredicate, Op, Value};

/// How many parts of one condition are looked at.
const MAX_IMPLICATIONS: usize = 12;

/// The `i1` values that are settled once `condition` is `truth`, itself first. If `a && b` is true
/// both are; if `a || b` is false both are; and `!a` is the opposite of `a`.
pub fn implications(
    func: &Function,
    condition: Value,
    truth: bool,
) -> SmallVec<[(Value, bool); 4]> {
    let is = |value, expected: bool| func.as_int(value) == Some(expected.into());
    let mut settled: SmallVec<[(Value, bool); 4]> = SmallVec::from_slice(&[(condition, truth)]);
    let mut next = 0;
    while let Some(&(value, truth)) = settled
        .get(next)
        .filter(|_| settled.len() < MAX_IMPLICATIONS)
    {
        next += 1;
        match (func.view(value), truth) {
            ((Op::AND, &[left, right]), true) | ((Op::OR, &[left, right]), false) => {
                settled.extend([(left, truth), (right, truth)]);
            }
            ((Op::XOR, &[operand, one]), _) if is(one, true) => settled.push((operand, !truth)),
            // One arm is the opposite of the result, so the other was chosen.
            ((Op::Select, &[choice, arm, other]), _) if is(other, !truth) => {
                settled.extend([(choice, true), (arm, truth)])
            }
            ((Op::Select, &[choice, other, arm]), _) if is(other, !truth) => {
                settled.extend([(choice, false), (arm, truth)])
            }
            _ => {}
        }
    }
    settled
}

/// The condition of the branch that ends `from`, and its value when control goes on to `to`.
pub fn branch_condition(func: &Function, from: Block, to: Block) -> Option<(Value, bool)> {
    let terminator = func.terminator(from);
    match (func.view(terminator), func.targets(terminator)) {
        ((Op::Branch, &[condition]), &[if_true, if_false]) if if_true != if_false => {
            Some((condition, to == if_true))
        }
        _ => None,
    }
}

/// The targets of a switch that a single case leads to, each with that case's constant.
pub fn single_cases(func: &Function, switch: Value) -> Vec<(Block, Value)> {
    let targets = func.targets(switch).iter().copied();
    let mut cases: Vec<(Block, Value)> =
        targets.zip(func.operands(switch).iter().copied()).collect();
    let default = cases[0].0;
    cases.sort_by_key(|case| case.0);
    let alone = cases
        .chunk_by(|one, other| one.0 == other.0)
        .filter(|run| run.len() == 1 && run[0].0 != default);
    alone.map(|run| run[0]).collect()
}

/// Whether every path to `to` has taken the edge from `from`, so that what is known along the edge
/// is known in all that `to` dominates.
pub fn edge_dominates_target(
    func: &Function,
    dominators: &DominatorTree,
    from: Block,
    to: Block,
) -> bool {
    func.predecessors(to)
        .iter()
        .all(|&other| other == from || dominators.dominates(to, other))
}

/// What `x known y` says about `x asked y`.
pub fn implied_comparison(known: IntPredicate, asked: IntPredicate) -> Option<bool> {
    use std::cmp::Ordering::{Equal, Greater, Less};
    if !known.is_equality() && !asked.is_equality() && known.is_signed() != asked.is_signed() {
        return None;
    }
    let mut answers = [Less, Equal, Greater]
        .into_iter()
        .filter(|&order| known.holds_for(order))
        .map(|order| asked.holds_for(order));
    let first = answers.next()?;
    answers.all(|answer| answer == first).then_some(first)
}

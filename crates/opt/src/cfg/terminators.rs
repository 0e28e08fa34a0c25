//! Branches and switches whose outcome is known, or that can be said more simply.

use super::{Simplifier, input_from};
use crate::{
    combine::simplify::{implied_by, simplify},
    scalar::dce,
};
use warpcc_ir::{BinaryOp, Block, Builder, Flags, Function, Int, IntPredicate, Op, Value};

/// How many blocks back an earlier branch is looked for.
const EARLIER_BRANCH_LIMIT: usize = 4;

/// A switch becomes selects if that takes no more of them than this.
const SWITCH_SELECT_LIMIT: usize = 4;

/// Where a branch or a switch goes when its operand is `value`.
pub fn known_target(func: &Function, terminator: Value, value: Int) -> Block {
    let index = match func.view(terminator) {
        (Op::Switch, [_, cases @ ..]) => cases
            .iter()
            .position(|&case| func.as_int(case) == Some(value))
            .map_or(0, |case| case + 1),
        _ => usize::from(value.is_zero()),
    };
    func.targets(terminator)[index]
}

pub(super) fn fold_known_target(simplifier: &mut Simplifier, block: Block) -> bool {
    let func = &mut *simplifier.func;
    let terminator = func.terminator(block);
    let (Op::Branch | Op::Switch, &[condition, ..]) = func.view(terminator) else {
        return false;
    };
    let simpler = simplify(func, condition).unwrap_or(condition);
    let known = func
        .as_int(simpler)
        .or_else(|| decided_earlier(func, block, condition).map(Int::from));
    let target = match (known, func.successors(block)) {
        (Some(value), _) => known_target(func, terminator, value),
        (None, &[only]) => only,
        _ => return false,
    };
    jump_instead(simplifier, block, target);
    true
}

fn jump_instead(simplifier: &mut Simplifier, block: Block, target: Block) {
    let condition = simplifier
        .func
        .operand(simplifier.func.terminator(block), 0);
    simplifier.func.set_jump(block, target);
    dce::erase_if_dead(simplifier.func, simplifier.symbols, [condition]);
}

/// The value of a condition in a block that is reached only through a branch that decides it.
fn decided_earlier(func: &Function, mut block: Block, condition: Value) -> Option<bool> {
    for _ in 0..EARLIER_BRANCH_LIMIT {
        let &[predecessor] = func.predecessors(block) else {
            break;
        };
        let branch = func.terminator(predecessor);
        if let (Op::Branch, &[fact]) = func.view(branch)
            && func.successors(predecessor).len() == 2
            && let Some(answer) =
                implied_by(func, fact, func.targets(branch)[0] == block, condition)
        {
            return Some(answer);
        }
        block = predecessor;
    }
    None
}

/// A block that starts with `unreachable` is never entered. One that traps first is.
fn is_never_entered(func: &Function, block: Block) -> bool {
    matches!(func.op(func.first_non_phi(block)), Op::Unreachable)
}

pub(super) fn avoid_unreachable(simplifier: &mut Simplifier, block: Block) -> bool {
    let func = &*simplifier.func;
    let terminator = func.terminator(block);
    let (Op::Branch, &[one, other]) = (func.op(terminator), func.targets(terminator)) else {
        return false;
    };
    match (is_never_entered(func, one), is_never_entered(func, other)) {
        (true, _) => jump_instead(simplifier, block, other),
        (_, true) => jump_instead(simplifier, block, one),
        _ => return false,
    }
    true
}

struct Switch {
    block: Block,
    value: Value,
    default: Block,
    cases: Vec<(Value, Block)>,
}

pub(super) fn simplify_switch(simplifier: &mut Simplifier, block: Block) -> bool {
    let func = &mut *simplifier.func;
    let terminator = func.terminator(block);
    let ((Op::Switch, &[value, ref constants @ ..]), &[default, ref targets @ ..]) =
        (func.view(terminator), func.targets(terminator))
    else {
        return false;
    };
    let cases = constants
        .iter()
        .copied()
        .zip(targets.iter().copied())
        .collect();
    let mut switch = Switch {
        block,
        value,
        default,
        cases,
    };
    switch.drop_needless_cases(func) || switch.to_range_test(func) || switch.to_selects(func)
}

impl Switch {
    /// Those that go where the default does, or nowhere. A default that is never taken gives way to
    /// the last case.
    fn drop_needless_cases(&mut self, func: &mut Function) -> bool {
        let count = self.cases.len();
        self.cases
            .retain(|&(_, target)| !is_never_entered(func, target));
        if is_never_entered(func, self.default)
            && let Some(&(_, last)) = self.cases.last()
        {
            self.default = last;
        }
        self.cases.retain(|&(_, target)| target != self.default);
        if self.cases.len() < count {
            let (operands, targets): (Vec<Value>, Vec<Block>) = [(self.value, self.default)]
                .iter()
                .chain(&self.cases)
                .copied()
                .unzip();
            func.set_terminator(self.block, Op::Switch, &operands, &targets);
        }
        self.cases.len() < count
    }

    /// Consecutive cases with one target are `value - first < count`.
    fn to_range_test(&self, func: &mut Function) -> bool {
        let &[_, target] = func.successors(self.block) else {
            return false;
        };
        let target = if target == self.default {
            self.cases[0].1
        } else {
            target
        };
        let numbers = || {
            self.cases
                .iter()
                .filter_map(|&(case, _)| func.as_int(case))
                .map(Int::signed)
        };
        let (Some(first), Some(last)) = (numbers().min(), numbers().max()) else {
            return false;
        };
        if last.abs_diff(first) != self.cases.len() as u128 - 1 {
            return false;
        }
        let ty = func.ty(self.value);
        let mut builder = Builder::before_terminator(func, self.block);
        let condition = if first == last {
            builder.icmp(IntPredicate::Eq, self.value, self.cases[0].0)
        } else {
            let distance = builder.binary_int(BinaryOp::Sub, self.value, first, Flags::NONE);
            let greatest = builder.func.int(ty, self.cases.len() as i128 - 1);
            builder.icmp(IntPredicate::Ule, distance, greatest)
        };
        func.set_terminator(
            self.block,
            Op::Branch,
            &[condition],
            &[target, self.default],
        );
        true
    }

    /// A small switch that does nothing but choose the inputs of some phis.
    fn to_selects(&self, func: &mut Function) -> bool {
        // The block that an edge leads to in the end, and the predecessor that it arrives from.
        let arrival = |func: &Function, target: Block| {
            let is_detour = func
                .first_inst(target)
                .is_some_and(|first| matches!(func.op(first), Op::Jump))
                && func.predecessors(target).len() == 1;
            if is_detour {
                (func.successors(target)[0], target)
            } else {
                (target, self.block)
            }
        };
        let (join, default_source) = arrival(func, self.default);
        let phis: Vec<Value> = func.phis(join).collect();
        if self.cases.len() * phis.len() > SWITCH_SELECT_LIMIT
            || self
                .cases
                .iter()
                .any(|&(_, target)| arrival(func, target).0 != join)
        {
            return false;
        }
        for phi in phis {
            let mut chosen = input_from(func, phi, default_source);
            for &(case, target) in &self.cases {
                let input = input_from(func, phi, arrival(func, target).1);
                let mut builder = Builder::before_terminator(func, self.block);
                let is_case = builder.icmp(IntPredicate::Eq, self.value, case);
                chosen = builder.select(is_case, input, chosen);
            }
            func.remove_phi_input(phi, self.block);
            func.add_phi_input(phi, self.block, chosen);
        }
        func.set_jump(self.block, join);
        true
    }
}

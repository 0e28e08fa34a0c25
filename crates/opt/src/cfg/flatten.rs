//! Turns short conditional code into straight-line code.
//!
//! ```text
//!       head                              head
//!      /    \      to_selects:           /    \      join_conditions:
//!   then    else   both sides run,      |    second  one branch, on `a && b`
//!      \    /      and selects pick      \   /    \
//!       join                            common   other
//! ```

use super::{Simplifier, copy_phi_inputs, input_from};
use crate::scalar::speculate;
use warpcc_ir::{Block, Builder, Function, Op, Position, Value};

/// The most that may run needlessly, with each select counted, to save a branch.
const FLATTENING_BUDGET: u32 = 6;

/// The same for the code that computes a second condition.
const CONDITION_BUDGET: u32 = 3;

/// The condition and the two different targets of a block that ends in a branch.
fn branch_of(func: &Function, block: Block) -> Option<(Value, [Block; 2])> {
    let terminator = func.terminator(block);
    match (func.view(terminator), func.targets(terminator)) {
        ((Op::Branch, &[condition]), &[if_true, if_false]) if if_true != if_false => {
            Some((condition, [if_true, if_false]))
        }
        _ => None,
    }
}

impl Simplifier<'_> {
    /// What it costs to run the code of `block` in its only predecessor, if that is within `budget`.
    fn hoisting_cost(&self, block: Block, budget: u32) -> Option<u32> {
        let func = &*self.func;
        let mut body = func
            .insts(block)
            .filter(|&inst| !func.op(inst).is_terminator());
        let add = |total, inst| {
            Some(total + speculate::cost(func, self.symbols, inst)?)
                .filter(|&total| total <= budget)
        };
        body.try_fold(0, add)
            .filter(|_| func.predecessors(block).len() == 1)
    }

    fn hoist_body(&mut self, block: Block, head: Block) {
        let position = Position::Before(self.func.terminator(head));
        while let Some(inst) = self
            .func
            .first_inst(block)
            .filter(|&inst| !self.func.op(inst).is_terminator())
        {
            self.func.place(inst, position);
        }
    }

    fn differing_phis(&self, join: Block, [one, other]: [Block; 2]) -> u32 {
        let differs =
            |&phi: &Value| input_from(self.func, phi, one) != input_from(self.func, phi, other);
        self.func.phis(join).filter(differs).count() as u32
    }

    /// Gives each phi of `join` one input from `head` that chooses between those from `sources`.
    fn select_inputs(&mut self, head: Block, condition: Value, join: Block, sources: [Block; 2]) {
        for phi in self.func.phis(join).collect::<Vec<_>>() {
            let [if_true, if_false] = sources.map(|source| input_from(self.func, phi, source));
            let mut chosen = if_true;
            if if_true != if_false {
                chosen = Builder::before_terminator(self.func, head)
                    .select(condition, if_true, if_false);
                self.func.inherit_name(chosen, phi);
            }
            self.func.remove_phi_input(phi, head);
            self.func.add_phi_input(phi, head, chosen);
        }
    }
}

/// Either side may be missing, so that `head` leads to the join directly.
pub(super) fn to_selects(simplifier: &mut Simplifier, head: Block) -> bool {
    let func = &*simplifier.func;
    let Some((condition, targets)) = branch_of(func, head) else {
        return false;
    };
    let passes_to = |side: Block| match (func.predecessors(side), func.op(func.terminator(side))) {
        ([_], Op::Jump) => Some(func.successors(side)[0]),
        _ => None,
    };
    let (join, sources) = match targets.map(passes_to) {
        [Some(one), Some(other)] if one == other => (one, targets),
        [Some(join), _] if join == targets[1] => (join, [targets[0], head]),
        [_, Some(join)] if join == targets[0] => (join, [head, targets[1]]),
        _ => return false,
    };
    let sides = || sources.into_iter().filter(|&source| source != head);
    let cost: Option<u32> = sides()
        .map(|side| simplifier.hoisting_cost(side, FLATTENING_BUDGET))
        .sum();
    if cost.is_none_or(|cost| cost + simplifier.differing_phis(join, sources) > FLATTENING_BUDGET) {
        return false;
    }
    sides().for_each(|side| simplifier.hoist_body(side, head));
    simplifier.select_inputs(head, condition, join, sources);
    simplifier.func.set_jump(head, join);
    sides().for_each(|side| simplifier.func.remove_block(side));
    true
}

/// The joined condition is a select and not an `and`, since the second may be poison where the
/// first decides.
pub(super) fn join_conditions(simplifier: &mut Simplifier, head: Block) -> bool {
    let Some((_, targets)) = branch_of(simplifier.func, head) else {
        return false;
    };
    (0..2).any(|side| join_with(simplifier, head, targets[side], targets[1 - side]).is_some())
}

fn join_with(simplifier: &mut Simplifier, head: Block, second: Block, common: Block) -> Option<()> {
    let (first_test, head_targets) = branch_of(simplifier.func, head)?;
    let (second_test, mut targets) = branch_of(simplifier.func, second)?;
    let common_side = targets.iter().position(|&target| target == common)?;
    let other = targets[1 - common_side];
    let sources = head_targets.map(|target| if target == common { head } else { second });
    let cost = simplifier.hoisting_cost(second, CONDITION_BUDGET)?
        + simplifier.differing_phis(common, sources);
    // Folding a loop's own test into the one before it would hide how often the loop runs.
    let decides_a_loop =
        simplifier.is_header[head] || simplifier.is_header[other] || simplifier.is_header[common];
    if cost > CONDITION_BUDGET || second == head || decides_a_loop {
        return None;
    }
    simplifier.hoist_body(second, head);
    simplifier.select_inputs(head, first_test, common, sources);
    let func = &mut *simplifier.func;
    let mut builder = Builder::before_terminator(func, head);
    let first_is_or = head_targets[0] == common;
    let second_test = if first_is_or == (common_side == 0) {
        second_test
    } else {
        builder.not(second_test)
    };
    let decided = builder.func.bool(first_is_or);
    let joined = if first_is_or {
        builder.select(first_test, decided, second_test)
    } else {
        builder.select(first_test, second_test, decided)
    };
    targets = head_targets.map(|target| if target == common { common } else { other });
    copy_phi_inputs(func, other, second, head);
    func.set_terminator(head, Op::Branch, &[joined], &targets);
    func.remove_block(second);
    Some(())
}

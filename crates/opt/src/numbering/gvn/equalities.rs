//! What a branch proves in the blocks that only one of its edges leads to.
//!
//! After `br (i == n)`, on the true edge, the condition is true, `i != n` is false, and `i` can be
//! written `n`. The facts go into scoped tables, and operands are replaced as the walk reaches them.
//!
//! Equal does not always mean interchangeable. `0.0 == -0.0`, yet `1 / x` tells them apart; and two
//! equal pointers may belong to different objects, which alias analysis relies on.

use super::{Expression, Walk};
use smallvec::SmallVec;
use warpcc_analysis::conditions::{
    branch_condition, edge_dominates_target, implications, single_cases,
};
use warpcc_ir::{Block, FloatPredicate, Function, IntPredicate, Op, Type, Value};

impl Walk<'_, '_> {
    pub(super) fn learn_from_terminator(&mut self, func: &mut Function, block: Block) {
        let terminator = func.terminator(block);
        if let (Op::Switch, &[value, ..]) = func.view(terminator) {
            for (target, case) in single_cases(func, terminator) {
                if edge_dominates_target(func, self.dominators, block, target) {
                    self.learn_equal(func, target, value, case);
                }
            }
            return;
        }
        for target in SmallVec::<[Block; 2]>::from_slice(func.successors(block)) {
            if let Some((condition, truth)) = branch_condition(func, block, target)
                && edge_dominates_target(func, self.dominators, block, target)
            {
                for (part, truth) in implications(func, condition, truth) {
                    self.learn_condition(func, target, part, truth);
                }
            }
        }
    }

    fn learn_condition(
        &mut self,
        func: &mut Function,
        scope: Block,
        condition: Value,
        truth: bool,
    ) {
        let (same, opposite) = (func.bool(truth), func.bool(!truth));
        self.learn_equal(func, scope, condition, same);
        let (op, &[left, right]) = func.view(condition) else {
            return;
        };
        // The inverse of a float comparison accepts NaN where the comparison does not.
        let inverse = match op {
            Op::ICmp(predicate) => Op::ICmp(predicate.inverse()),
            Op::FCmp(predicate) => Op::FCmp(predicate.inverse()),
            _ => return,
        };
        for (op, result) in [(op, same), (inverse, opposite)] {
            self.leaders.insert(
                Expression::new(op, Type::I1, SmallVec::from_slice(&[left, right])),
                scope,
                result,
            );
        }
        let are_interchangeable = match if truth { op } else { inverse } {
            Op::ICmp(IntPredicate::Eq) => func.ty(left).is_int() || func.is_constant(right),
            // A denormal number may be flushed, and then equals zero.
            Op::FCmp(FloatPredicate::Oeq) => func
                .as_float(right)
                .is_some_and(|number| number.abs() >= f32::MIN_POSITIVE.into()),
            _ => false,
        };
        if are_interchangeable {
            self.learn_equal(func, scope, left, right);
        }
    }

    /// A constant stands in for anything, and otherwise the value that was computed first.
    fn learn_equal(&mut self, func: &Function, scope: Block, one: Value, other: Value) {
        let age = |value| {
            (
                !func.is_constant(value),
                func.block_of(value)
                    .map(|block| self.dominators.rank(block)),
                value,
            )
        };
        let (kept, dropped) = if age(one) < age(other) {
            (one, other)
        } else {
            (other, one)
        };
        let is_address =
            func.ty(kept).is_pointer() && func.constant(kept) != Some(warpcc_ir::Constant::Zero);
        if kept != dropped && !func.is_constant(dropped) && !is_address {
            self.has_equal.insert(dropped);
            self.equal_values.insert(dropped, scope, kept);
        }
    }

    /// A phi's operands are left alone: they are used in other blocks, and a constant in place of a
    /// variable only costs a move there.
    pub(super) fn substitute_equal_operands(&mut self, func: &mut Function, inst: Value) {
        if matches!(func.op(inst), Op::Phi) {
            return;
        }
        for index in 0..func.operands(inst).len() {
            while self.has_equal.contains(func.operand(inst, index))
                && let Some(equal) = self
                    .equal_values
                    .find(&func.operand(inst, index), func.parent(inst))
            {
                self.release(&[func.operand(inst, index)]);
                func.set_operand(inst, index, equal);
                self.context.log.count("operands known from a branch");
            }
        }
    }
}

//! Partial redundancy elimination, for arithmetic.
//!
//! ```text
//!   %a = mul %x, %y     (nothing)            %a = mul %x, %y    %b = mul %x, %y
//!              \         /            =>                \         /
//!            %c = mul %x, %y                        %c = phi [%a], [%b]
//! ```
//!
//! The instruction at the join is *translated* to each predecessor, by replacing the block's phis
//! among its operands with their inputs, and looked up there. If at most one predecessor lacks it,
//! that one gets a copy: no path then does more work than before, and the code does not grow.
//!
//! No edge is split for this. That would give an `if` an `else`, and a warp whose threads disagree
//! runs both.

use super::{Expression, PRE, Walk};
use crate::numbering::has_spare_registers;
use smallvec::SmallVec;
use warpcc_analysis::{is_defined_above, starts_cycle};
use warpcc_ir::{BinaryOp, Block, Builder, Function, Op, Value};

/// A join with more predecessors than this is left alone.
pub(super) const MAX_PREDECESSORS: usize = 8;

impl Walk<'_, '_> {
    /// Whether `inst` stands at a join, and has a counterpart in each predecessor to look for.
    pub(super) fn may_merge_from_predecessors(&self, func: &Function, inst: Value) -> bool {
        let join = func.parent(inst);
        (2..=MAX_PREDECESSORS).contains(&func.predecessors(join).len())
            && is_worth_a_phi(func, inst)
            && func
                .operands(inst)
                .iter()
                .all(|&operand| self.can_translate(func, operand, join))
            && !starts_cycle(func, self.dominators, join)
    }

    /// Builds a phi that can take the place of such an instruction, if enough predecessors have its value.
    pub(super) fn merge_from_predecessors(
        &mut self,
        func: &mut Function,
        inst: Value,
    ) -> Option<Value> {
        let join = func.parent(inst);
        let mut inputs: SmallVec<[(Block, Value); 4]> = SmallVec::new();
        let mut lacking = None;
        for &from in func.predecessors(join) {
            let operands = func
                .operands(inst)
                .iter()
                .map(|&operand| translate(func, operand, from, join));
            let expression = Expression::new(func.op(inst), func.ty(inst), operands.collect());
            match self.leaders.find(&expression, from) {
                Some(leader) => inputs.push((from, leader)),
                None if lacking.is_none() => lacking = Some((from, expression)),
                None => return None,
            }
        }
        let may_copy_to =
            |from| func.successors(from).len() == 1 && self.rules.may_speculate(func, inst);
        if !lacking
            .as_ref()
            .is_none_or(|lacking| may_copy_to(lacking.0))
            || !self.may_lengthen_lives(func, inst)
        {
            return None;
        }
        let (flags, location) = (func.flags(inst), func.location(inst));
        for &(_, leader) in &inputs {
            func.remove_flags(leader, !flags);
        }
        if let Some((from, Expression { op, ty, operands })) = lacking {
            let builder = Builder::before_terminator(func, from);
            inputs.push((
                from,
                Builder {
                    location,
                    ..builder
                }
                .emit(op, ty, &operands, flags),
            ));
        }
        let ty = func.ty(inst);
        Some(Builder::before(func, inst).phi(join, ty, &inputs))
    }

    /// Whether a value that is used in `join` has a counterpart at the end of each predecessor.
    pub(super) fn can_translate(&self, func: &Function, value: Value, join: Block) -> bool {
        is_phi_of(func, value, join) || is_defined_above(func, self.dominators, value, join)
    }

    /// Whether the value of `inst` may be carried into its block by a phi.
    pub(super) fn may_lengthen_lives(&mut self, func: &Function, inst: Value) -> bool {
        if !self.context.options.is_on(&PRE) {
            return false;
        }
        let has_room = has_spare_registers(func, self.context, func.parent(inst));
        if !has_room {
            self.context.log.missed(func, inst, |log| {
                format!(
                    "{} is computed again, because too many registers are in use to keep it",
                    log.quote(func, inst)
                )
            });
        }
        has_room
    }
}

fn is_phi_of(func: &Function, value: Value, block: Block) -> bool {
    matches!(func.op(value), Op::Phi) && func.block_of(value) == Some(block)
}

/// What `value` is when `join` is entered from `from`.
pub(super) fn translate(func: &Function, value: Value, from: Block, join: Block) -> Value {
    if is_phi_of(func, value, join) {
        func.phi_input(value, from).unwrap_or(value)
    } else {
        value
    }
}

/// Some instructions cost nothing while they stand beside their user, and a phi would part them: an
/// offset folds into an address, an extension into `mul.wide`, a product into `fma`.
fn is_worth_a_phi(func: &Function, inst: Value) -> bool {
    match func.view(inst) {
        (Op::ADD | Op::SHL | Op::OR, &[_, right]) => !func.is_constant(right),
        (Op::Binary(op), _) => op != BinaryOp::FMul,
        (Op::Intrinsic(_), operands) => !operands.is_empty(),
        _ => false,
    }
}

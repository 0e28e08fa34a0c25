//! The range that a value has by its definition: an operation, a register, a phi or a counter.

use super::{CONTEXT_BUDGET, CONTEXT_DEPTH, LazyValues, Point, limit_of, non_null, range_width};
use crate::gpu_rules::shape_of_object;
use crate::values::{Range, register_range};
use smallvec::SmallVec;
use warpcc_ir::{
    BinaryOp, Block, CastOp, Constant, Flags, Function, IntPredicate, Intrinsic, Op, Space,
    SpecialRegister, Type, Value,
};

/// Past this many nested definitions a query answers "anything", which is always safe.
const DEFINITION_DEPTH: u32 = 24;

/// What is known of a value wherever it is used.
#[derive(Clone, Copy)]
pub(super) struct Definition {
    pub range: Range,
    /// Some fact is about this value.
    pub is_mentioned: bool,
    /// Some fact is about a value that this one is computed from.
    pub has_mentioned_inputs: bool,
    /// False while the range is still being worked out.
    pub is_final: bool,
}

impl Definition {
    fn plain(range: Range) -> Definition {
        Definition {
            range,
            is_mentioned: false,
            has_mentioned_inputs: false,
            is_final: false,
        }
    }

    pub fn depends_on_point(self) -> bool {
        self.is_mentioned || self.has_mentioned_inputs
    }
}

impl LazyValues<'_> {
    pub(super) fn definition(&mut self, func: &Function, value: Value) -> Definition {
        match self.definitions.get(value) {
            Some(&known) => known,
            None => self.define(func, value),
        }
    }

    #[inline(never)]
    fn define(&mut self, func: &Function, value: Value) -> Definition {
        let width = func.ty(value).bits();
        if let Some(constant) = func.constant(value) {
            let definition = Definition::plain(match constant {
                Constant::Int(int) => Range::only(int),
                Constant::Zero => Range::between(width, 0, 0),
                _ => Range::full(width),
            });
            self.definitions.insert(value, definition);
            return definition;
        }
        let is_mentioned = self.facts.mention(self.facts.canonical(func, value));
        let mut definition = Definition {
            is_mentioned,
            ..Definition::plain(Range::full(width))
        };
        if self.nesting == DEFINITION_DEPTH {
            return definition;
        }
        // Stored first, so that a cycle of definitions finds a safe answer and ends.
        self.definitions.insert(value, definition);
        self.nesting += 1;
        let outer_budget = std::mem::replace(&mut self.budget, CONTEXT_BUDGET);
        definition.range = match func.op(value) {
            _ if !func.is_placed(value) => self.of_source(func, value),
            Op::Phi => self.of_phi(func, value),
            _ => self.evaluate(func, value, Point::before(value), CONTEXT_DEPTH),
        };
        (self.nesting, self.budget) = (self.nesting - 1, outer_budget);
        definition.has_mentioned_inputs = self.inputs_depend_on_point(func, value);
        definition.is_final = true;
        self.definitions.insert(value, definition);
        definition
    }

    fn inputs_depend_on_point(&self, func: &Function, value: Value) -> bool {
        let depends = |input: &Value| {
            self.definitions
                .get(*input)
                .is_some_and(|input| input.depends_on_point())
        };
        match func.view(value) {
            (Op::Phi | Op::Load(_), _) => false,
            (Op::Intrinsic(Intrinsic::ReadRegister(register)), _) => self
                .read_of_limit(register)
                .is_some_and(|limit| self.facts.mention(limit)),
            (_, operands) => operands.iter().any(depends),
        }
    }

    /// Puts the ranges that the operands have at `point` through the operation.
    pub(super) fn evaluate(
        &mut self,
        func: &Function,
        value: Value,
        point: Point,
        depth: u32,
    ) -> Range {
        let (ty, operands) = (func.ty(value), func.operands(value));
        let anything = Range::full(ty.bits());
        if operands
            .iter()
            .any(|&operand| range_width(func.ty(operand)).is_none())
        {
            return anything;
        }
        let mut range = |operand| self.range_in_context(func, operand, point, depth);
        match (func.op(value), operands) {
            (Op::Binary(op), &[left, right]) => {
                range(left).binary(op, range(right), func.flags(value))
            }
            (Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)), &[source]) => {
                range(source).cast(op, ty.bits())
            }
            (Op::ICmp(predicate), &[left, right]) => {
                let ranges = [range(left), range(right)];
                let result = self.compare_ranged(func, predicate, [left, right], ranges, point);
                result.map_or(anything, |result| Range::only(result.into()))
            }
            (Op::Select, &[condition, if_true, if_false]) => match range(condition).as_constant() {
                Some(choice) => range(if choice.is_one() { if_true } else { if_false }),
                None => range(if_true).union(range(if_false)),
            },
            (Op::PtrAdd, &[base, _])
                if ty == Type::PTR && func.flags(value).contains(Flags::INBOUNDS) =>
            {
                if non_null().contains_range(range(base)) {
                    non_null()
                } else {
                    anything
                }
            }
            (Op::Intrinsic(Intrinsic::ReadRegister(register)), _) => {
                self.of_register(func, register, point, depth)
            }
            // What other lanes bring to a shuffle or a vote is not bound by this lane's branches.
            (Op::Intrinsic(intrinsic), &[first, ref rest @ ..])
                if !intrinsic.effects().is_convergent() =>
            {
                let (first, second) = (range(first), range(*rest.first().unwrap_or(&first)));
                first.intrinsic(intrinsic, second).unwrap_or(anything)
            }
            _ => self.of_source(func, value),
        }
    }

    /// The generic address of an object is not null. In shared and local memory an object may well
    /// be at address 0, and a kernel's pointer parameter is null whenever the host says so.
    fn of_source(&self, func: &Function, value: Value) -> Range {
        let object = match func.view(value) {
            (Op::SPACE_CAST, &[source]) => source,
            _ => value,
        };
        let has_null = matches!(func.ty(value).space(), Some(Space::Generic | Space::Global));
        if has_null && shape_of_object(func, self.symbols, object).is_some() {
            non_null()
        } else {
            Range::full(func.ty(value).bits())
        }
    }

    fn of_register(
        &mut self,
        func: &Function,
        register: SpecialRegister,
        point: Point,
        depth: u32,
    ) -> Range {
        let possible = register_range(register, &self.symbols[func.id()]);
        match self.read_of_limit(register) {
            Some(limit) => possible.intersection(
                self.range_in_context(func, limit, point, depth)
                    .allowed_by(IntPredicate::Ult),
            ),
            None => possible,
        }
    }

    fn read_of_limit(&self, register: SpecialRegister) -> Option<Value> {
        self.facts.read_of(limit_of(register)?)
    }

    fn of_phi(&mut self, func: &Function, phi: Value) -> Range {
        let bound = self
            .of_counter(func, phi)
            .unwrap_or(Range::full(func.ty(phi).bits()));
        // The inputs that come round the loop are computed from the phi, and may rely on the bound.
        if let Some(definition) = self.definitions.get_mut(phi) {
            definition.range = bound;
        }
        let mut union = Range::empty(bound.width());
        for (from, input) in func.phi_inputs(phi) {
            if self.dominators.is_reachable(from) && !union.is_full() {
                let on_edge = self.range(func, input, Point::on_edge(func, from, func.parent(phi)));
                union = on_edge.map_or(union, |range| union.union(range));
            }
        }
        bound.intersection(union)
    }

    /// A counter that cannot wrap stays on one side of its start; one that is halved moves to zero.
    fn of_counter(&mut self, func: &Function, phi: Value) -> Option<Range> {
        let inputs: SmallVec<[(Block, Value); 3]> = func.phi_inputs(phi).take(3).collect();
        let is_step =
            |input| matches!(func.op(input), Op::Binary(_)) && func.operand(input, 0) == phi;
        let (next, (entering, start)) = match inputs[..] {
            [(_, next), other] | [other, (_, next)] if is_step(next) => (next, other),
            _ => return None,
        };
        let start = self.range(
            func,
            start,
            Point::on_edge(func, entering, func.parent(phi)),
        )?;
        let step = self
            .range(func, func.operand(next, 1), Point::before(next))?
            .signed_bounds();
        let width = start.width();
        let ((least, greatest), (floor, ceiling)) =
            (start.signed_bounds(), Range::full(width).signed_bounds());
        let cannot_wrap = func.flags(next).contains(Flags::NSW);
        let (least, greatest) = match func.op(next) {
            Op::ADD if cannot_wrap && step.0 >= 0 => (least, ceiling),
            Op::ADD if cannot_wrap && step.1 <= 0 => (floor, greatest),
            Op::SUB if cannot_wrap && step.0 >= 0 => (floor, greatest),
            Op::MUL if cannot_wrap && least >= 0 && step.0 >= 1 => (least, ceiling),
            Op::SHL if cannot_wrap && least >= 0 => (least, ceiling),
            Op::LSHR | Op::Binary(BinaryOp::UDiv) => (0, start.unsigned_bounds().1),
            Op::ASHR | Op::Binary(BinaryOp::SDiv) if least >= 0 && step.0 >= 0 => (0, greatest),
            _ => return None,
        };
        Some(Range::between(width, least, greatest))
    }
}

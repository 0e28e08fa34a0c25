//! Lazy value information: the range of an integer, or whether a pointer is null, at a given point.
//!
//! Nothing is worked out until it is asked for. A value's range has two sources:
//!
//! - **Its definition.** The ranges of the operands go through the operation; a phi takes the union
//!   over its edges; a special register has the hardware's limits. This part is cached.
//! - **The way here.** Each branch that must have been taken, and each `assume` that must have been
//!   passed, narrows the range of what it compared.
//!
//! The two interleave. Under `blockDim.x == 256` the range of `threadIdx.x / 32` is worked out again
//! from its operands, and `threadIdx.x`, which is always below `blockDim.x`, brings in the branch.
//!
//! A pointer is treated as a 64-bit integer, so "not null" is the range that lacks only zero.

use super::conditions::implied_comparison;
use super::facts::{Bound, Fact, Facts};
use super::{Range, register_range};
use crate::gpu_rules::shape_of_object;
use crate::{Analyses, Analysis, Changed, Listing, sparse_table::SparseTable};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use warpcc_ir::{
    BinaryOp, Block, CastOp, Constant, DominatorTree, Flags, Function, IntPredicate, Intrinsic, Op,
    Space, SpecialRegister, Symbols, Type, Value,
};

/// Past this many nested definitions a query answers "anything", which is always safe.
const DEFINITION_DEPTH: u32 = 24;
/// How many levels of operands are worked out again under the facts of the point in question.
const CONTEXT_DEPTH: u32 = 3;
/// How many values one query may look at again.
const CONTEXT_BUDGET: u32 = 32;

/// What is known of a value wherever it is used.
#[derive(Clone, Copy)]
struct Definition {
    range: Range,
    /// Some fact is about this value.
    is_mentioned: bool,
    /// Some fact is about a value that this one is computed from.
    has_mentioned_inputs: bool,
    /// False while the range is still being worked out.
    is_final: bool,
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

    fn depends_on_point(self) -> bool {
        self.is_mentioned || self.has_mentioned_inputs
    }
}

/// Where a question is asked: before an instruction and, for a terminator, perhaps along one edge.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    inst: Value,
    towards: Option<Block>,
}

impl Point {
    pub fn before(inst: Value) -> Point {
        Point {
            inst,
            towards: None,
        }
    }

    pub fn on_edge(func: &Function, from: Block, to: Block) -> Point {
        Point {
            inst: func.terminator(from),
            towards: Some(to),
        }
    }
}

/// Answers questions about ranges. It survives edits to instructions that keep their meaning, but no
/// change to the graph.
pub struct LazyValues<'module> {
    symbols: &'module Symbols,
    dominators: Arc<DominatorTree>,
    facts: Facts,
    definitions: SparseTable<Definition>,
    /// Ranges under the facts of a region, with the depth that each was worked out to.
    in_regions: FxHashMap<(Value, Block), (Range, u32)>,
    nesting: u32,
    budget: u32,
}

impl Analyses {
    pub fn lazy_values<'module>(
        &mut self,
        func: &Function,
        symbols: &'module Symbols,
    ) -> LazyValues<'module> {
        let dominators = self.dominators(func);
        let facts = Facts::new(func, &dominators);
        LazyValues {
            symbols,
            dominators,
            facts,
            definitions: SparseTable::for_function(func),
            in_regions: FxHashMap::default(),
            nesting: 0,
            budget: 0,
        }
    }
}

/// The width of the ranges of a type, if it has them.
fn range_width(ty: Type) -> Option<u32> {
    ((ty.is_int() || ty.is_pointer()) && ty.bits() <= Range::MAX_WIDTH).then(|| ty.bits())
}

impl LazyValues<'_> {
    /// The range of a pointer, or of an integer of up to 64 bits. Other types have none.
    pub fn range(&mut self, func: &Function, value: Value, point: Point) -> Option<Range> {
        range_width(func.ty(value))?;
        let outer_budget = std::mem::replace(&mut self.budget, CONTEXT_BUDGET);
        let range = self.range_in_context(func, value, point, CONTEXT_DEPTH);
        self.budget = outer_budget;
        Some(range)
    }

    /// The range of an instruction's result, where it is computed.
    pub fn range_of_result(&mut self, func: &Function, inst: Value) -> Option<Range> {
        range_width(func.ty(inst))?;
        Some(self.definition(func, inst).range)
    }

    /// The result of `left predicate right`, if it is certain.
    pub fn compare(
        &mut self,
        func: &Function,
        predicate: IntPredicate,
        [left, right]: [Value; 2],
        point: Point,
    ) -> Option<bool> {
        let ranges = [
            self.range(func, left, point)?,
            self.range(func, right, point)?,
        ];
        self.compare_ranged(func, predicate, [left, right], ranges, point)
    }

    fn compare_ranged(
        &self,
        func: &Function,
        predicate: IntPredicate,
        operands: [Value; 2],
        [left, right]: [Range; 2],
        point: Point,
    ) -> Option<bool> {
        left.compare(predicate, right).or_else(|| {
            // Between numbers that are not negative, signed and unsigned order agree.
            let signless = left.is_non_negative() && right.is_non_negative();
            let plain = |predicate: IntPredicate| {
                if signless {
                    predicate.unsigned()
                } else {
                    predicate
                }
            };
            let mut relations = self.relations(func, operands, point);
            relations.find_map(|known| implied_comparison(plain(known), plain(predicate)))
        })
    }

    /// The comparisons that are known to hold between two values, whatever their ranges.
    fn relations(
        &self,
        func: &Function,
        operands: [Value; 2],
        point: Point,
    ) -> impl Iterator<Item = IntPredicate> + use<> {
        let [left, right] = operands.map(|value| self.facts.canonical(func, value));
        let mut facts = self.facts_about(func, left, point);
        facts.retain(|fact| match (fact.offset, fact.bound) {
            (None, Bound::Value(bound)) => self.facts.canonical(func, bound) == right,
            _ => false,
        });
        let tested = facts.into_iter().map(|fact| fact.predicate);
        let below = is_always_below(func, left, right).then_some(IntPredicate::Ult);
        let above = is_always_below(func, right, left).then_some(IntPredicate::Ugt);
        tested.chain(below).chain(above)
    }

    fn facts_about(
        &self,
        func: &Function,
        subject: Value,
        point: Point,
    ) -> smallvec::SmallVec<[Fact; 4]> {
        let mut facts = self
            .facts
            .holding_at(func, &self.dominators, subject, point.inst);
        if let Some(to) = point.towards {
            let on_edge = self.facts.on_edge(func, func.parent(point.inst), to);
            facts.extend(on_edge.into_iter().filter(|fact| fact.subject == subject));
        }
        facts
    }

    fn range_in_context(
        &mut self,
        func: &Function,
        value: Value,
        point: Point,
        depth: u32,
    ) -> Range {
        let definition = self.definition(func, value);
        let may_learn_more = definition.depends_on_point() || point.towards.is_some();
        if !may_learn_more || definition.range.count() <= 1 || self.budget == 0 {
            return definition.range;
        }
        let region = self
            .facts
            .region(func.parent(point.inst))
            .filter(|_| point.towards.is_none());
        if let Some(&(range, known_depth)) =
            region.and_then(|region| self.in_regions.get(&(value, region)))
            && known_depth >= depth
        {
            return range;
        }
        self.budget -= 1;
        let mut range = definition.range;
        for fact in self.facts_about(func, self.facts.canonical(func, value), point) {
            range = range.intersection(self.allowed_by(func, fact, point, depth));
        }
        // In an instruction's own region, its operands are as they were when its range was found.
        let is_home = region.is_some()
            && region
                == func
                    .block_of(value)
                    .and_then(|block| self.facts.region(block));
        let operands_may_differ =
            definition.has_mentioned_inputs && !is_home || point.towards.is_some();
        if depth > 0 && operands_may_differ && func.op(value) != Op::Phi {
            range = range.intersection(self.evaluate(func, value, point, depth - 1));
        }
        if let Some(region) = region.filter(|_| definition.is_final) {
            self.in_regions.insert((value, region), (range, depth));
        }
        range
    }

    fn allowed_by(&mut self, func: &Function, fact: Fact, point: Point, depth: u32) -> Range {
        let bound = match fact.bound {
            Bound::Truth(truth) => Range::only(truth.into()),
            Bound::Value(bound) if depth == 0 || fact.predicate == IntPredicate::Ne => {
                self.definition(func, bound).range
            }
            Bound::Value(bound) => self.range_in_context(func, bound, point, depth.min(2) - 1),
        };
        let allowed = bound.allowed_by(fact.predicate);
        fact.offset.map_or(allowed, |offset| {
            allowed.binary(BinaryOp::Sub, Range::only(offset), Flags::NONE)
        })
    }

    fn definition(&mut self, func: &Function, value: Value) -> Definition {
        let width = func.ty(value).bits();

        match func.constant(value) {
            Some(Constant::Int(int)) => return Definition::plain(Range::only(int)),
            Some(Constant::Zero) => return Definition::plain(Range::between(width, 0, 0)),
            Some(_) => return Definition::plain(Range::full(width)),
            None => {}
        }
        if let Some(&known) = self.definitions.get(value) {
            return known;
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
    fn evaluate(&mut self, func: &Function, value: Value, point: Point, depth: u32) -> Range {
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
        let inputs: [(Block, Value); 2] = func
            .phi_inputs(phi)
            .take(3)
            .collect::<smallvec::SmallVec<[_; 2]>>()
            .into_inner()
            .ok()?;
        let is_step = |input: Value| matches!(func.view(input), (Op::Binary(_), &[counter, _]) if counter == phi);
        let position = inputs.iter().position(|input| is_step(input.1))?;
        let (next, (entering, start)) = (inputs[position].1, inputs[1 - position]);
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

fn non_null() -> Range {
    Range::between(64, 0, 0).complement()
}

/// The register that an index register is always below.
fn limit_of(register: SpecialRegister) -> Option<SpecialRegister> {
    match register {
        SpecialRegister::ThreadIndex(axis) => Some(SpecialRegister::BlockSize(axis)),
        SpecialRegister::BlockIndex(axis) => Some(SpecialRegister::GridSize(axis)),
        _ => None,
    }
}

/// Whether `low` is below `high`, as unsigned numbers, by their very definitions.
fn is_always_below(func: &Function, low: Value, high: Value) -> bool {
    match (func.view(low), func.view(high)) {
        (
            (Op::Intrinsic(Intrinsic::ReadRegister(index)), _),
            (Op::Intrinsic(Intrinsic::ReadRegister(size)), _),
        ) => limit_of(index) == Some(size),
        ((Op::Binary(BinaryOp::URem), &[_, divisor]), _) => divisor == high,
        ((op @ (Op::ZEXT | Op::SEXT), &[low]), (other, &[high])) if op == other => {
            is_always_below(func, low, high)
        }
        _ => false,
    }
}

/// Stands for [`LazyValues`] among the analyses that can be printed.
pub(crate) struct RangesReport;

impl Analysis for RangesReport {
    const NAME: &'static str = "ranges";
    const SPOILT_BY: Changed = Changed::Instructions;

    fn compute(_: &Function, _: &Symbols, _: &mut Analyses) -> Self {
        RangesReport
    }

    fn print(&self, listing: &mut Listing) {
        let func = listing.func;
        let mut values = Analyses::default().lazy_values(func, listing.symbols);
        listing.annotate(|_, inst| match values.range_of_result(func, inst)? {
            range if range.is_full() => None,
            range if func.ty(inst).is_pointer() && range == non_null() => {
                Some("not null".to_owned())
            }
            range => Some(range.to_string()),
        });
    }
}

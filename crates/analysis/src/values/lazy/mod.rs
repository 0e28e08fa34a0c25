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

mod definition;

use super::Range;
use super::conditions::implied_comparison;
use super::facts::{Bound, Fact, Facts};
use crate::{Analyses, Analysis, Changed, Listing, sparse_table::SparseTable};
use definition::Definition;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use warpcc_ir::{
    BinaryOp, Block, DominatorTree, Flags, Function, IntPredicate, Intrinsic, Op, SpecialRegister,
    Symbols, Type, Value,
};

/// How many levels of operands are worked out again under the facts of the point in question.
const CONTEXT_DEPTH: u32 = 3;
/// How many values one query may look at again.
const CONTEXT_BUDGET: u32 = 32;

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
            definitions: SparseTable::for_function(func, func.instruction_count()),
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
        if definition.is_mentioned || point.towards.is_some() {
            for fact in self.facts_about(func, self.facts.canonical(func, value), point) {
                range = range.intersection(self.allowed_by(func, fact, point, depth));
            }
        }
        // In an instruction's own region, its operands are as they were when its range was found.
        let is_home = region.is_some()
            && region
                == func
                    .block_of(value)
                    .and_then(|block| self.facts.region(block));
        let operands_may_differ =
            definition.has_mentioned_inputs && !is_home || point.towards.is_some();
        if depth > 0 && operands_may_differ && !matches!(func.op(value), Op::Phi) {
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
        let offset = fact.offset.and_then(|offset| func.as_int(offset));
        offset.map_or(allowed, |offset| {
            allowed.binary(BinaryOp::Sub, Range::only(offset), Flags::NONE)
        })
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

//! An index of what the branches, switches and assumptions of a function say about each value.

use super::conditions::{branch_condition, edge_dominates_target, implications, single_cases};
use crate::sparse_table::SparseTable;
use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};
use warpcc_ir::{
    Block, DominatorTree, Function, IntPredicate, Intrinsic, Op, SpecialRegister, Value,
};

/// Of the facts about one value, only so many before a point are considered.
const FACT_BUDGET: usize = 16;

/// The other side of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// As it was compared, and not made canonical: another read of the same register may stand under
    /// other tests, and have a range that does not hold here.
    Value(Value),
    Truth(bool),
}

/// `subject + offset predicate bound`
#[derive(Clone, Copy, Debug)]
pub(super) struct Fact {
    pub subject: Value,
    /// A constant.
    pub offset: Option<Value>,
    pub predicate: IntPredicate,
    pub bound: Bound,
}

/// A fact that holds in all that `block` dominates, or in all that comes `after` an assumption in it.
#[derive(Clone, Copy, Debug)]
struct ScopedFact {
    fact: Fact,
    block: Block,
    after: Option<Value>,
}

pub(super) struct Facts {
    /// Each list is in reverse post-order of the blocks.
    about: SparseTable<SmallVec<[ScopedFact; 2]>>,
    /// One read of each special register, which stands for all.
    reads: Vec<(SpecialRegister, Value)>,
    /// For each block, the nearest dominator where some fact starts to hold.
    regions: SecondaryMap<Block, Option<Block>>,
    has_assumptions: bool,
}

impl Facts {
    pub fn new(func: &Function, dominators: &DominatorTree) -> Facts {
        let mut facts = Facts {
            about: SparseTable::for_function(func, 0),
            reads: Vec::new(),
            regions: func.block_table(),
            has_assumptions: false,
        };
        for &block in dominators.reverse_post_order() {
            for inst in func.insts(block) {
                facts.learn_from(func, dominators, block, inst);
            }
        }
        for &block in dominators.reverse_post_order() {
            let inherited = dominators
                .immediate_dominator(block)
                .and_then(|above| facts.regions[above]);
            facts.regions[block] = facts.regions[block].or(inherited).or(Some(block));
        }
        for list in facts.about.entries_mut() {
            list.sort_by_key(|scoped| dominators.rank(scoped.block));
        }
        facts
    }

    fn learn_from(
        &mut self,
        func: &Function,
        dominators: &DominatorTree,
        block: Block,
        inst: Value,
    ) {
        let is_sole_way = |to| edge_dominates_target(func, dominators, block, to);
        match func.view(inst) {
            (Op::Intrinsic(read @ Intrinsic::ReadRegister(register)), _)
                if !read.effects().observable && self.read_of(register).is_none() =>
            {
                self.reads.push((register, inst));
            }
            (Op::Intrinsic(Intrinsic::Assume), &[condition]) => {
                self.has_assumptions = true;
                self.record(self.of_condition(func, condition, true), block, Some(inst));
            }
            (Op::Branch, _) => {
                for &to in func.successors(block).iter().filter(|&&to| is_sole_way(to)) {
                    self.record(self.on_edge(func, block, to), to, None);
                }
            }
            (Op::Switch, &[value, ..]) => {
                for (to, case) in single_cases(func, inst)
                    .into_iter()
                    .filter(|case| is_sole_way(case.0))
                {
                    self.record(
                        [self.compares(func, value, IntPredicate::Eq, case)],
                        to,
                        None,
                    );
                }
            }
            _ => {}
        }
    }

    fn record(
        &mut self,
        facts: impl IntoIterator<Item = Fact>,
        block: Block,
        after: Option<Value>,
    ) {
        self.regions[block] = Some(block);
        for fact in facts {
            let scoped = ScopedFact { fact, block, after };
            match self.about.get_mut(fact.subject) {
                Some(list) => list.push(scoped),
                None => self.about.insert(fact.subject, smallvec![scoped]),
            }
        }
    }

    /// What the branch at the end of `from` says when it goes to `to`.
    pub fn on_edge(&self, func: &Function, from: Block, to: Block) -> SmallVec<[Fact; 4]> {
        let condition = branch_condition(func, from, to);
        condition
            .map(|(condition, truth)| self.of_condition(func, condition, truth))
            .unwrap_or_default()
    }

    fn of_condition(&self, func: &Function, condition: Value, truth: bool) -> SmallVec<[Fact; 4]> {
        let mut facts = SmallVec::new();
        for (subject, truth) in implications(func, condition, truth) {
            facts.push(Fact {
                subject,
                offset: None,
                predicate: IntPredicate::Eq,
                bound: Bound::Truth(truth),
            });
            let (Op::ICmp(predicate), &[left, right]) = func.view(subject) else {
                continue;
            };
            let predicate = if truth {
                predicate
            } else {
                predicate.inverse()
            };
            let fact = self.compares(func, left, predicate, right);
            facts.extend([fact, self.compares(func, right, predicate.swapped(), left)]);
            // `low <= x && x < high` is often written `x - low < high - low`.
            if let (Op::ADD, &[summand, constant]) = func.view(left)
                && func.as_int(constant).is_some()
            {
                facts.push(Fact {
                    subject: self.canonical(func, summand),
                    offset: Some(constant),
                    ..fact
                });
            }
        }
        facts.retain(|fact: &mut Fact| !func.is_constant(fact.subject));
        facts
    }

    fn compares(
        &self,
        func: &Function,
        subject: Value,
        predicate: IntPredicate,
        bound: Value,
    ) -> Fact {
        Fact {
            subject: self.canonical(func, subject),
            offset: None,
            predicate,
            bound: Bound::Value(bound),
        }
    }

    /// The value under which facts about `value` are filed.
    pub fn canonical(&self, func: &Function, value: Value) -> Value {
        match func.op(value) {
            Op::Intrinsic(Intrinsic::ReadRegister(register)) => {
                self.read_of(register).unwrap_or(value)
            }
            _ => value,
        }
    }

    pub fn read_of(&self, register: SpecialRegister) -> Option<Value> {
        let read = self.reads.iter().find(|read| read.0 == register)?;
        Some(read.1)
    }

    /// A name that is shared by blocks throughout which the same facts hold. An assumption holds in
    /// only a part of its block, so with one there are no such names.
    pub fn region(&self, block: Block) -> Option<Block> {
        self.regions[block].filter(|_| !self.has_assumptions)
    }

    pub fn mention(&self, subject: Value) -> bool {
        self.about.get(subject).is_some()
    }

    /// The facts about a canonical value that hold when `point` is reached.
    pub fn holding_at(
        &self,
        func: &Function,
        dominators: &DominatorTree,
        subject: Value,
        point: Value,
    ) -> SmallVec<[Fact; 4]> {
        let Some(list) = self.about.get(subject) else {
            return SmallVec::new();
        };
        let here = func.parent(point);
        let earlier = &list[..list
            .partition_point(|scoped| dominators.rank(scoped.block) <= dominators.rank(here))];
        let holds = |scoped: &&ScopedFact| match scoped.after {
            Some(assumption) if scoped.block == here => {
                func.is_placed(assumption) && func.comes_before(assumption, point)
            }
            _ => dominators.dominates(scoped.block, here),
        };
        // The first facts tend to be a function's guards, and the last the nearest tests.
        let (first, rest) = earlier.split_at(earlier.len().min(FACT_BUDGET / 4));
        let candidates = first.iter().chain(rest.iter().rev()).take(FACT_BUDGET);
        candidates.filter(holds).map(|scoped| scoped.fact).collect()
    }
}

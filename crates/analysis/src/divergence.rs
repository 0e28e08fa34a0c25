//! Divergence: which values are the same in all threads of a block, which in all threads of a warp,
//! and which may differ from thread to thread.
//!
//! Everything starts as uniform, and divergence spreads from its sources, such as `threadIdx`, in
//! three ways:
//!
//! 1. **Through data.** What is computed from a divergent value is divergent.
//! 2. **Through joins.** Threads that parted at a divergent branch arrive at a later block by
//!    different edges, so a phi there differs among them though each of its inputs is uniform.
//! 3. **Through time.** Threads leave a loop in different iterations. Inside, its counter is the
//!    same for all that are still running; after it, each remembers its own.
//!
//! ```text
//!       br %divergent           loop:  %i = phi [0], [%i + 1]     uniform
//!        /        \                    br (%i < tid), loop, done
//!      left      right          done:  use of %i                  divergent
//!        \        /
//!   %x = phi [1], [2]   divergent
//! ```
//!
//! See Rosemann, Moll and Hack, "An Abstract Interpretation for SPMD Divergence on Reducible
//! Control Flow Graphs" (2021).

use crate::{
    Analyses, Analysis, Changed, DominanceFrontiers, Listing, Loop, Loops, PostDominatorTree,
};
use cranelift_entity::SecondaryMap;
use std::collections::BTreeMap;
use std::sync::Arc;
use warpcc_ir::{
    Block, DominatorTree, Function, Intrinsic, Op, ShuffleMode, Symbols, Uniformity, Value,
};

/// The searches for joins may take this many steps for each block of the function, in all.
const JOIN_BUDGET_PER_BLOCK: usize = 64;

/// Why a value is not the same in the whole block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It is so by nature, like `threadIdx.x`.
    Source,
    /// It is computed from this value.
    Operand(Value),
    /// Threads that parted at this terminator meet here.
    Join(Value),
    /// It uses a value from a loop that this terminator makes threads leave at different times.
    LoopExit(Value),
}

/// The uniformity of each value and branch. Values that are newer than the analysis are divergent.
#[derive(Clone, Debug)]
pub struct Divergence {
    values: Vec<(Uniformity, Cause)>,
    /// For each loop, among which threads it ends in the same iteration.
    loop_exits: SecondaryMap<Loop, Uniformity>,
    /// For each block, the least uniform branch that it is a join of.
    joins: SecondaryMap<Block, Uniformity>,
    /// The least uniform branch whose joins are not known, and so may be anywhere.
    tangled: Uniformity,
    loops: Arc<Loops>,
}

impl Analyses {
    pub fn divergence(&mut self, func: &Function, symbols: &Symbols) -> Arc<Divergence> {
        self.get(func, symbols)
    }
}

impl Divergence {
    /// Spreads divergence from the sources that `inherent` names. To get the answer that passes can
    /// rely on, ask `Analyses::divergence`.
    pub fn from_sources(
        func: &Function,
        analyses: &mut Analyses,
        inherent: impl Fn(Value) -> Uniformity,
    ) -> Divergence {
        let mut solver = Solver {
            func,
            dominators: analyses.dominators(func),
            post_dominators: analyses.post_dominators(func),
            frontiers: analyses.frontiers(func),
            result: Divergence {
                values: vec![(Uniformity::Block, Cause::Source); func.value_capacity()],
                loop_exits: SecondaryMap::new(),
                loops: analyses.loops(func),
                joins: SecondaryMap::new(),
                tangled: Uniformity::Block,
            },
            worklist: Vec::new(),
            budget: JOIN_BUDGET_PER_BLOCK * func.block_capacity(),
        };
        for value in func.params().iter().copied().chain(func.all_insts()) {
            solver.raise(value, inherent(value), Cause::Source);
        }
        while let Some(value) = solver.worklist.pop() {
            solver.spread_from(value);
        }
        solver.result
    }

    /// Among which threads a value is the same where it is defined. For a terminator, among which
    /// it goes the same way.
    pub fn of(&self, value: Value) -> Uniformity {
        self.values
            .get(value.as_u32() as usize)
            .map_or(Uniformity::Divergent, |entry| entry.0)
    }

    pub fn of_branch(&self, func: &Function, block: Block) -> Uniformity {
        self.of(func.terminator(block))
    }

    /// Among which threads a value is the same in `block`, which may lie beyond a loop that defines it.
    pub fn of_value_in(&self, func: &Function, value: Value, block: Block) -> Uniformity {
        let Some(home) = func.block_of(value) else {
            return if func.is_constant(value) {
                Uniformity::Block
            } else {
                self.of(value)
            };
        };
        let left_behind = self
            .loops
            .around(home)
            .take_while(|&id| !self.loops.contains(id, block));
        left_behind
            .map(|id| self.of_loop_exit(id))
            .fold(self.of(value), Uniformity::max)
    }

    /// Among which threads control enters `block` by the same edge.
    pub fn of_entry(&self, block: Block) -> Uniformity {
        self.joins[block].max(self.tangled)
    }

    /// Among which threads a loop ends in the same iteration.
    pub fn of_loop_exit(&self, id: Loop) -> Uniformity {
        self.loop_exits[id].max(self.tangled)
    }

    /// False if the joins of some branch are not known, so that values are divergent only by assumption.
    pub fn knows_all_joins(&self) -> bool {
        self.tangled == Uniformity::Block
    }

    /// `None` for a value that is the same in the whole block.
    pub fn cause(&self, value: Value) -> Option<Cause> {
        let &(uniformity, cause) = self.values.get(value.as_u32() as usize)?;
        (uniformity != Uniformity::Block).then_some(cause)
    }

    /// `value`, the value or branch that makes it differ, and so on back to a source.
    pub fn trace(&self, value: Value) -> impl Iterator<Item = Value> + '_ {
        std::iter::successors(Some(value), |&value| match self.cause(value)? {
            Cause::Source => None,
            Cause::Operand(earlier) | Cause::Join(earlier) | Cause::LoopExit(earlier) => {
                Some(earlier)
            }
        })
    }
}

struct Solver<'func> {
    func: &'func Function,
    dominators: Arc<DominatorTree>,
    post_dominators: Arc<PostDominatorTree>,
    frontiers: Arc<DominanceFrontiers>,
    result: Divergence,
    /// Values that have just become less uniform. Each gets here at most twice.
    worklist: Vec<Value>,
    /// How many more steps the searches for joins may take.
    budget: usize,
}

/// A group of threads that has kept together since a branch, named by the edge that it took, or by
/// the join where it formed.
type Group = (Option<Block>, Block);

impl Solver<'_> {
    fn raise(&mut self, value: Value, uniformity: Uniformity, cause: Cause) {
        let entry = &mut self.result.values[value.as_u32() as usize];
        if uniformity > entry.0 {
            *entry = (uniformity, cause);
            self.worklist.push(value);
        }
    }

    fn spread_from(&mut self, value: Value) {
        let func = self.func;
        let uniformity = self.result.of(value);
        for usage in func.uses(value) {
            let passed_on = uniformity.min(worst_through(func, usage.user, usage.index));
            self.raise(usage.user, passed_on, Cause::Operand(value));
        }
        if func.op(value).is_terminator() && func.successors(func.parent(value)).len() > 1 {
            if self.result.loops.is_reducible() && self.budget > 0 {
                self.spread_from_branch(value);
            } else {
                self.spread_everywhere(value);
            }
        }
    }

    fn spread_from_branch(&mut self, branch: Value) {
        let (func, loops) = (self.func, self.result.loops.clone());
        let block = func.parent(branch);
        let edges = func.successors(block).iter().map(|&target| (block, target));
        let mut repeated = self.find_joins(branch, edges);
        let meeting = self.post_dominators.immediate_post_dominator(block);
        for id in loops.around(block) {
            let header = loops.header(id);
            let meets_in_this_iteration = meeting.is_some_and(|meeting| {
                meeting == header || loops.contains(id, meeting) && !repeated.contains(&header)
            });
            if meets_in_this_iteration {
                break;
            }
            if self.result.loop_exits[id] < self.result.of(branch) {
                self.mark_loop_exit(id, branch);
                repeated.extend(self.find_joins(branch, loops.exit_edges(func, id)));
            }
        }
    }

    /// Follows the groups of threads that start along `edges` until only one is left, and marks each
    /// block where two meet. Returns the headers of the loops that some group goes round first.
    ///
    /// Nothing can join a group inside the region that its block dominates, so the group steps
    /// straight to the dominance frontier.
    fn find_joins(
        &mut self,
        branch: Value,
        edges: impl Iterator<Item = (Block, Block)>,
    ) -> Vec<Block> {
        let (dominators, frontiers) = (self.dominators.clone(), self.frontiers.clone());
        // Ordered so that a block comes after all that leads to it: forward edges by rank, then back edges.
        let mut arrivals: BTreeMap<(bool, Option<usize>), (Block, Group)> = BTreeMap::new();
        let mut repeated = Vec::new();
        let mut steps: Vec<(Block, Block, Group)> = edges
            .map(|(from, to)| (from, to, (Some(from), to)))
            .collect();
        loop {
            self.budget = self.budget.saturating_sub(steps.len());
            for (from, to, group) in steps.drain(..) {
                let key = (dominators.dominates(to, from), dominators.rank(to));
                let arrival = arrivals.entry(key).or_insert((to, group));
                if arrival.1 != group {
                    arrival.1 = (None, to);
                    self.mark_join(to, branch);
                }
            }
            match arrivals.pop_first() {
                Some(((true, _), (header, _))) => repeated.push(header),
                Some((_, (block, group))) if !arrivals.is_empty() => {
                    let beyond = frontiers.of(block).filter(|&to| to != block);
                    steps.extend(beyond.map(|to| (block, to, group)));
                }
                _ => return repeated,
            }
        }
    }

    fn mark_join(&mut self, block: Block, branch: Value) {
        let (func, uniformity) = (self.func, self.result.of(branch));
        if self.result.joins[block] >= uniformity {
            return;
        }
        self.result.joins[block] = uniformity;
        for phi in func.phis(block) {
            if func.operands(phi).windows(2).any(|pair| pair[0] != pair[1]) {
                self.raise(phi, uniformity, Cause::Join(branch));
            }
        }
    }

    fn mark_loop_exit(&mut self, id: Loop, branch: Value) {
        let (func, loops, uniformity) =
            (self.func, self.result.loops.clone(), self.result.of(branch));
        self.result.loop_exits[id] = uniformity;
        let defined_inside = loops.blocks(id).iter().flat_map(|&block| func.insts(block));
        for user in defined_inside.flat_map(|inst| func.users(inst)) {
            if !loops.is_invariant(func, id, user) {
                continue;
            }
            self.raise(user, uniformity, Cause::LoopExit(branch));
        }
    }

    /// Where a cycle has several entries, "the same iteration" has no meaning. Then, and when the
    /// budget is spent, only what is a plain function of its operands stays uniform.
    fn spread_everywhere(&mut self, branch: Value) {
        let (func, uniformity) = (self.func, self.result.of(branch));
        if self.result.tangled >= uniformity {
            return;
        }
        self.result.tangled = uniformity;
        for inst in func.all_insts() {
            let depends_on_when = match func.op(inst) {
                Op::Phi | Op::Load(_) => true,
                Op::Intrinsic(intrinsic) => intrinsic.effects().is_convergent(),
                _ => false,
            };
            if depends_on_when {
                self.raise(inst, uniformity, Cause::Join(branch));
            }
        }
    }
}

/// The least uniform that one operand can make a result. Threads that vote get one answer, whatever
/// each of them said.
fn worst_through(func: &Function, user: Value, operand: u32) -> Uniformity {
    match (func.op(user), operand) {
        (Op::Intrinsic(Intrinsic::BarrierReduce(_)), 1) => Uniformity::Block,
        (Op::Intrinsic(Intrinsic::Vote(_)), 1) => Uniformity::Warp,
        (_, 1) if is_broadcast(func, user) => Uniformity::Warp,
        _ => Uniformity::Divergent,
    }
}

/// Whether `inst` is a shuffle in which lanes name their source in the whole warp, so that they get
/// the same value if they name the same lane.
fn is_broadcast(func: &Function, inst: Value) -> bool {
    const WHOLE_WARP: u128 = 31;
    matches!(
        func.op(inst),
        Op::Intrinsic(Intrinsic::Shuffle(ShuffleMode::Index))
    ) && func
        .as_int(func.operand(inst, 3))
        .is_some_and(|segment| segment.unsigned() == WHOLE_WARP)
}

impl Analysis for Divergence {
    const NAME: &'static str = "divergence";
    const SPOILT_BY: Changed = Changed::Instructions;

    fn compute(func: &Function, symbols: &Symbols, analyses: &mut Analyses) -> Self {
        Divergence::from_sources(func, analyses, |value| {
            if is_broadcast(func, value) {
                Uniformity::Warp
            } else {
                func.inherent_uniformity(value, symbols)
            }
        })
    }

    fn print(&self, listing: &mut Listing) {
        let func = listing.func;
        listing.annotate(|listing, inst| {
            let is_choice = matches!(func.op(inst), Op::Branch | Op::Switch);
            if func.ty(inst) == warpcc_ir::Type::Void && !is_choice {
                return None;
            }
            let level = match self.of(inst) {
                Uniformity::Block => "block-uniform",
                Uniformity::Warp => "warp-uniform",
                Uniformity::Divergent => "divergent",
            };
            let place = |branch| listing.block(func.parent(branch));
            Some(match self.cause(inst) {
                None | Some(Cause::Source) => level.to_owned(),
                Some(Cause::Operand(operand)) => {
                    format!("{level}, from {}", listing.value(operand))
                }
                Some(Cause::Join(branch)) => {
                    format!("{level}, joins the branch in {}", place(branch))
                }
                Some(Cause::LoopExit(branch)) => {
                    format!("{level}, after the loop left in {}", place(branch))
                }
            })
        });
    }
}

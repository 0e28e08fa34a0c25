//! Warns of a `__syncthreads()` that only some of a block's threads reach.
//!
//! ```text
//! if (threadIdx.x < 16) { ...; __syncthreads(); }
//! out[threadIdx.x] = tile[0];
//! ```
//!
//! The threads that skip the barrier run ahead, or meet the others at a different barrier, and the
//! kernel races or hangs. In the graph, the barrier is *control dependent* on a divergent branch.
//!
//! A warning that cries wolf is worse than none, so two things are given the benefit of the doubt:
//!
//! - A barrier does not wait for threads that have returned, and `if (i >= n) return;` is everywhere.
//!   So the edges along which threads just leave are cut out of a copy of the function first.
//! - Only divergence that is certain counts: from `threadIdx`, the lane number or an atomic's result.
//!   What comes from a parameter, a call or an `asm` statement may well be uniform, and so may
//!   a quotient by `blockDim`, which is how a global index gives the block's index back.

use crate::{Changed, Context, Message};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;
use std::sync::Arc;
use warpcc_analysis::{Analyses, Cause, Divergence, PostDominatorTree};
use warpcc_ir::{
    BinaryOp, Block, Function, Intrinsic, Op, SpecialRegister, Symbols, Uniformity, Value,
};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let symbols = context.symbols;
    if !func
        .all_insts()
        .any(|inst| func.is_known_barrier(inst, symbols))
    {
        return Changed::Nothing;
    }
    let divergence = certain_divergence(func, context.analyses);
    if find_suspects(func, symbols, context.analyses, &divergence).is_empty() {
        return Changed::Nothing;
    }
    let remaining = without_leaving_threads(func, symbols, context.analyses, &divergence);
    let mut analyses = Analyses::default();
    let divergence = certain_divergence(&remaining, &mut analyses);
    let mut reported = FxHashSet::default();
    for (barrier, branch) in find_suspects(&remaining, symbols, &mut analyses, &divergence) {
        let place = Message::at(func, barrier, String::new());
        if place.positions.is_empty() || reported.insert(place.positions) {
            warn(&remaining, context, &divergence, barrier, branch);
        }
    }
    Changed::Nothing
}

fn certain_divergence(func: &Function, analyses: &mut Analyses) -> Divergence {
    use SpecialRegister::{LaneIndex, ThreadIndex};
    Divergence::from_sources(func, analyses, |value| match func.op(value) {
        Op::Intrinsic(Intrinsic::ReadRegister(ThreadIndex(_) | LaneIndex)) | Op::AtomicRmw(..) => {
            Uniformity::Divergent
        }
        _ => Uniformity::Block,
    })
}

/// Each barrier that a divergent branch decides on, however indirectly, with that branch.
fn find_suspects(
    func: &Function,
    symbols: &Symbols,
    analyses: &mut Analyses,
    divergence: &Divergence,
) -> Vec<(Value, Value)> {
    let mut blame = Blame {
        post_dominators: analyses.post_dominators(func),
        culprits: SecondaryMap::new(),
        beyond: SecondaryMap::new(),
    };
    // Inner branches first, so that the nearest gets the blame.
    for &block in analyses.dominators(func).reverse_post_order().iter().rev() {
        if divergence.of_branch(func, block) != Uniformity::Block {
            blame.spread_from(func, block);
        }
    }
    let barriers = func
        .all_insts()
        .filter(|&inst| func.is_known_barrier(inst, symbols));
    barriers
        .filter_map(|barrier| Some((barrier, blame.culprits[func.parent(barrier)]?)))
        .collect()
}

/// Which divergent branch decides on each block.
struct Blame {
    post_dominators: Arc<PostDominatorTree>,
    culprits: SecondaryMap<Block, Option<Value>>,
    /// For a block with a culprit, a post-dominator up to which all have one. The chains from many
    /// branches overlap, and this spares walking them again.
    beyond: SecondaryMap<Block, Option<Block>>,
}

impl Blame {
    /// A branch decides on the post-dominators of its successors, short of where its paths meet.
    fn spread_from(&mut self, func: &Function, culprit: Block) {
        let tree = self.post_dominators.clone();
        let mut deciders = vec![culprit];
        while let Some(decider) = deciders.pop() {
            let meeting = tree.immediate_post_dominator(decider);
            for &successor in func.successors(decider) {
                while let Some(block) = self.first_without_culprit(successor)
                    && !meeting.is_some_and(|meeting| tree.post_dominates(block, meeting))
                {
                    self.culprits[block] = Some(func.terminator(culprit));
                    self.beyond[block] = tree.immediate_post_dominator(block);
                    deciders.push(block);
                }
            }
        }
    }

    /// Among a block and its post-dominators. Each step also halves the way for the next search.
    fn first_without_culprit(&mut self, mut block: Block) -> Option<Block> {
        while self.culprits[block].is_some() {
            let next = self.beyond[block]?;
            if self.culprits[next].is_some() {
                self.beyond[block] = self.beyond[next];
            }
            block = self.beyond[block]?;
        }
        Some(block)
    }
}

/// A copy of the function without the divergent edges after which threads meet no barrier, and do
/// nothing more together with the threads that stayed.
fn without_leaving_threads(
    func: &Function,
    symbols: &Symbols,
    analyses: &mut Analyses,
    divergence: &Divergence,
) -> Function {
    let does_work = |inst| {
        let is_marker = matches!(
            func.op(inst),
            Op::Intrinsic(Intrinsic::LifetimeEnd | Intrinsic::Trap)
        );
        !is_marker && func.effects(inst, symbols).has_side_effects()
    };
    let before_work = blocks_leading_to(func, does_work);
    let before_barrier = blocks_leading_to(func, |inst| func.is_known_barrier(inst, symbols));
    let (frontiers, dominators) = (analyses.frontiers(func), analyses.dominators(func));
    let leaves = |from: Block, to: Block| {
        let is_own_work =
            warpcc_analysis::conditions::edge_dominates_target(func, &dominators, from, to)
                && frontiers
                    .of(to)
                    .all(|beyond| beyond == to || !before_work.contains(beyond));
        !before_barrier.contains(to) && (!before_work.contains(to) || is_own_work)
    };
    let mut copy = func.clone();
    for block in func
        .blocks()
        .filter(|&block| divergence.of_branch(func, block) != Uniformity::Block)
    {
        let mut staying = func
            .successors(block)
            .iter()
            .filter(|&&to| !leaves(block, to));
        if let (Some(&only), None) = (staying.next(), staying.next()) {
            copy.set_jump(block, only);
        }
    }
    copy.remove_unreachable_blocks();
    copy
}

/// The blocks that hold, or can reach, an instruction of some kind.
fn blocks_leading_to(func: &Function, is_wanted: impl Fn(Value) -> bool) -> EntitySet<Block> {
    let mut stack: Vec<Block> = func
        .blocks()
        .filter(|&block| func.insts(block).any(&is_wanted))
        .collect();
    let mut found = EntitySet::new();
    while let Some(block) = stack.pop() {
        if found.insert(block) {
            stack.extend(func.predecessors(block));
        }
    }
    found
}

fn divides_by_block_size(func: &Function, value: Value) -> bool {
    let (Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv), &[_, divisor]) = func.view(value) else {
        return false;
    };
    let narrow = match func.view(divisor) {
        (Op::Cast(_), &[source]) => source,
        _ => divisor,
    };
    matches!(
        func.op(narrow),
        Op::Intrinsic(Intrinsic::ReadRegister(SpecialRegister::BlockSize(_)))
    )
}

fn warn(
    func: &Function,
    context: &mut Context,
    divergence: &Divergence,
    barrier: Value,
    branch: Value,
) {
    let condition = func.operand(branch, 0);
    let trace: Vec<Value> = divergence.trace(branch).collect();
    let is_through_data = |&value: &Value| {
        matches!(
            divergence.cause(value),
            Some(Cause::Operand(_) | Cause::Source)
        )
    };
    let is_certain = (divergence.knows_all_joins() || trace.iter().all(is_through_data))
        && !trace.iter().any(|&step| divides_by_block_size(func, step));
    let (&[.., user, source], true) = (&trace[..], is_certain) else {
        return;
    };
    // All reads of `threadIdx` have been merged into the first, which may be in another statement.
    let is_merged = matches!(func.op(source), Op::Intrinsic(_)) && !func.has_one_use(source);
    let shown = if is_merged && func.location(user).is_some() {
        user
    } else {
        source
    };
    let origin = match func.op(source) {
        Op::Intrinsic(Intrinsic::ReadRegister(SpecialRegister::ThreadIndex(axis))) => {
            format!("`threadIdx.{axis}`")
        }
        Op::Intrinsic(_) => "the lane number".to_owned(),
        _ => "the result of this atomic operation".to_owned(),
    };
    let test = if func.location(condition).is_some() {
        condition
    } else {
        branch
    };
    let notes = vec![
        Message::at(
            func,
            test,
            "this condition decides which threads get there, and it differs among them".to_owned(),
        ),
        Message::at(func, shown, format!("it depends on {origin}")),
    ];
    let place = match func.op(barrier) {
        Op::Call(_) => "this call, which leads to a barrier",
        _ => "this barrier",
    };
    let message = format!("only some threads of a block may reach {place}");
    context.log.warn(func, barrier, message, notes);
}

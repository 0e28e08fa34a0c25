//! Moves computations down to where they are used, so that their results hold registers for less
//! time, and so that paths which do not need them do not run them.
//!
//! Moving an instruction shortens the life of its result but may lengthen those of its operands. Into
//! an arm of its own block's branch that is only a step, so it always moves; further, only if that
//! frees at least as many registers as it takes. It never moves into a loop. A load goes no further
//! than the arm, and only if nothing on the way may write its bytes.

use crate::{Changed, Context};
use warpcc_analysis::{Analyses, DominatorTree, Liveness, Loops, registers_of};
use warpcc_ir::{Block, Function, Op, Position, Symbols, Value};

/// A value with more uses than this is needed all over, and is not examined.
const MOST_USES: usize = 32;
/// A load further than this from the end of its block stays.
const FARTHEST_LOAD: usize = 64;
/// No more values than this are known to be live into a block. The rest count as costing a register.
pub(super) const MOST_LIVE: usize = 512;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    if func.next_block(func.entry()).is_none() {
        return Changed::Nothing;
    }
    let (dominators, loops) = (
        context.analyses.dominators(func),
        context.analyses.loops(func),
    );
    let mut sinker = Sinker {
        symbols: context.symbols,
        analyses: context.analyses,
        dominators: &dominators,
        loops: &loops,
        liveness: None,
    };
    let mut sunk = 0;
    for &block in dominators.reverse_post_order().iter().rev() {
        let mut previous = func.last_inst(block);
        while let Some(inst) = previous {
            previous = func.previous_inst(inst);
            if let Some(target) = sinker.destination(func, inst) {
                let is_arm = func.predecessors(target) == [block];
                let next = if is_arm {
                    func.first_non_phi(target)
                } else {
                    first_among(func, func.users(inst), target)
                };
                func.place(inst, Position::Before(next));
                sunk += 1;
            }
        }
    }
    context.log.add("instructions sunk", sunk);
    Changed::instructions_if(sunk > 0)
}

struct Sinker<'a> {
    symbols: &'a Symbols,
    analyses: &'a mut Analyses,
    dominators: &'a DominatorTree,
    loops: &'a Loops,
    /// As it was when it was first needed.
    liveness: Option<Liveness>,
}

impl Sinker<'_> {
    /// The lowest block that dominates every use and runs no more often.
    fn destination(&mut self, func: &Function, inst: Value) -> Option<Block> {
        let is_load = matches!(func.op(inst), Op::Load(access) if access.is_plain());
        let is_movable =
            is_load || func.is_pure(inst, self.symbols) && !matches!(func.op(inst), Op::Extract(_));
        if func.uses(inst).len() > MOST_USES || !is_movable {
            return None;
        }
        let home = func.parent(inst);
        let blocks = func
            .uses(inst)
            .iter()
            .map(|&usage| func.block_of_use(usage));
        if blocks.clone().any(|block| block == home) {
            return None;
        }
        let reachable = blocks.filter(|&block| self.dominators.is_reachable(block));
        let common = reachable.reduce(|one, other| self.dominators.common_dominator(one, other))?;
        let target = outside_loops(self.dominators, self.loops, common, home)?;
        if target == home || !self.loops.is_reducible() {
            return None;
        }
        let leads_there = |&arm: &Block| {
            func.predecessors(arm) == [home] && self.dominators.dominates(arm, target)
        };
        let arm = func
            .successors(home)
            .iter()
            .copied()
            .take(2)
            .find(leads_there);
        if is_load {
            return arm.filter(|_| self.stays_unwritten(func, inst));
        }
        if arm == Some(target) || self.frees_registers(func, inst, target) {
            Some(target)
        } else {
            arm
        }
    }

    /// Whether a load would read the same at the end of its block.
    fn stays_unwritten(&mut self, func: &Function, load: Value) -> bool {
        let rules = self.analyses.memory_rules(func, self.symbols);
        let footprint = rules.footprint(func, load);
        let mut later = std::iter::successors(func.next_inst(load), |&inst| func.next_inst(inst))
            .take(FARTHEST_LOAD);
        let stop = later
            .find(|&inst| func.op(inst).is_terminator() || rules.may_write(func, inst, &footprint));
        stop == Some(func.terminator(func.parent(load)))
    }

    fn frees_registers(&mut self, func: &Function, inst: Value, target: Block) -> bool {
        let registers = |&value: &Value| registers_of(func, self.symbols, value);
        let freed = registers(&inst).max(1);
        let operands = func.operands(inst).iter();
        let variables = operands.filter(|&&operand| !func.is_constant(operand));
        variables.clone().map(registers).sum::<u32>() <= freed || {
            let liveness = self
                .liveness
                .get_or_insert_with(|| Liveness::at_most(func, MOST_LIVE));
            let revived = variables.filter(|&&operand| !liveness.is_live_in(operand, target));
            revived.map(registers).sum::<u32>() <= freed
        }
    }
}

/// The nearest dominator of `block` that is in no loop but those around `home`.
pub(super) fn outside_loops(
    dominators: &DominatorTree,
    loops: &Loops,
    mut block: Block,
    home: Block,
) -> Option<Block> {
    while let Some(inner) = loops
        .innermost(block)
        .filter(|&inner| !loops.contains(inner, home))
    {
        block = dominators.immediate_dominator(loops.header(inner))?;
    }
    Some(block)
}

/// The first of `users` in `block` that is no phi, or else its terminator.
pub(super) fn first_among(
    func: &Function,
    users: impl Iterator<Item = Value>,
    block: Block,
) -> Value {
    let users =
        users.filter(|&user| func.parent(user) == block && !matches!(func.op(user), Op::Phi));
    users.fold(func.terminator(block), |first, user| {
        if func.comes_before(user, first) {
            user
        } else {
            first
        }
    })
}

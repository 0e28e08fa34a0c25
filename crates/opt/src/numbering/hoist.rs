//! Hoisting: what every arm of a branch computes is computed once, before the branch.
//!
//! ```text
//!            br %c                          %x = load %p
//!           /      \              =>        br %c
//!  %a = load %p   %b = load %p
//! ```
//!
//! On a CPU this only saves space. A warp whose threads disagree runs both arms, one after the other,
//! so here it saves time too, and the one load serves all lanes together.
//!
//! Twins move to the end of their nearest common dominator, if
//! - every path from there reaches one of them, so that no path does more than before, and none gets
//!   a load or a division that may fault;
//! - their operands are available there, and for a load nothing between may write its bytes;
//! - that block is in the same loop, and has a register to spare.
//!
//! Stores, volatile and atomic accesses stay. So do shuffles, votes and barriers: above the branch
//! they would be joined by the threads of the other arm. LLVM's pass is GVNHoist.

use super::{SCAN_LIMIT, expression::Expression, has_spare_registers};
use crate::{Changed, Context};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::collections::VecDeque;
use warpcc_analysis::gpu_rules::{self, Rule};
use warpcc_ir::{Block, DominatorTree, Function, Op, Position, Symbols, Value};

/// Of more twins than this, only the first are considered.
const MAX_TWINS: usize = 16;
/// The most blocks that may lie between a branch and the twins.
const REGION_BUDGET: usize = 16;
/// The most instructions that an operation which may fault is moved past.
const DISTANCE_BUDGET: usize = 200;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let dominators = context.analyses.dominators(func);
    let mut groups = Groups::default();
    // A twin has a block that does not dominate its own, so it stands at or below a fork.
    let forks = dominators
        .preorder()
        .iter()
        .position(|&block| func.successors(block).len() > 1);
    let candidates = forks.map_or(&[][..], |first| &dominators.preorder()[first + 1..]);
    if !have_work_side_by_side(func, &dominators, candidates) {
        return Changed::Nothing;
    }
    for &block in candidates {
        func.insts(block)
            .for_each(|inst| groups.add(func, context.symbols, inst));
    }
    let mut changed = Changed::Nothing;
    while let Some(twins) = groups.next(func) {
        let Some((target, movers)) = choose(func, context, &dominators, &twins) else {
            continue;
        };
        let survivor = movers[0];
        context.log.done(func, survivor, |log| {
            format!(
                "{} is computed once, before the branch{}",
                log.quote(func, survivor),
                log.at_line(func, func.terminator(target))
            )
        });
        context.log.add("instructions hoisted", movers.len());
        func.place(survivor, Position::Before(func.terminator(target)));
        func.set_alias_scopes(survivor, None);
        for &twin in &movers[1..] {
            func.merge_into(twin, survivor);
        }
        // The users now share an operand, and may be twins in their turn. The survivor may go higher.
        for inst in func.users(survivor).chain([survivor]) {
            groups.add(func, context.symbols, inst);
        }
        changed = Changed::Instructions;
    }
    changed
}

/// Whether two of `blocks`, which are in preorder, compute something and neither dominates the other.
fn have_work_side_by_side(func: &Function, dominators: &DominatorTree, blocks: &[Block]) -> bool {
    let has_work = |&block: &Block| func.first_non_phi(block) != func.terminator(block);
    let working = blocks.iter().copied().filter(has_work);
    !working.is_sorted_by(|&above, &below| dominators.dominates(above, below))
}

type Twins = SmallVec<[Value; 2]>;

/// Instructions by their expression, and the expressions that have several and are still to be tried.
#[derive(Default)]
struct Groups {
    groups: FxHashMap<Expression, (Twins, bool)>,
    queue: VecDeque<Expression>,
}

impl Groups {
    fn add(&mut self, func: &Function, symbols: &Symbols, inst: Value) {
        let is_candidate = match func.op(inst) {
            Op::Load(access) => access.is_plain(),
            // These never move, but a remark says so.
            Op::Intrinsic(intrinsic) if intrinsic.effects().is_convergent() => true,
            _ => func.is_pure(inst, symbols),
        };
        // Twins share their operands.
        let is_alone = |&operand: &Value| func.has_one_use(operand);
        if !is_candidate || func.operands(inst).iter().any(is_alone) {
            return;
        }
        let (twins, is_queued) = self.groups.entry(Expression::of(func, inst)).or_default();
        if twins.len() < MAX_TWINS && !twins.contains(&inst) {
            twins.push(inst);
        }
        if twins.len() > 1 && !std::mem::replace(is_queued, true) {
            self.queue.push_back(Expression::of(func, inst));
        }
    }

    fn next(&mut self, func: &Function) -> Option<Twins> {
        let expression = self.queue.pop_front()?;
        let (twins, is_queued) = self.groups.get_mut(&expression)?;
        *is_queued = false;
        twins.retain(|twin| func.is_placed(*twin) && Expression::of(func, *twin) == expression);
        Some(twins.clone())
    }
}

/// A block that some of the twins can move to, and which those are.
fn choose(
    func: &Function,
    context: &mut Context,
    dominators: &DominatorTree,
    twins: &[Value],
) -> Option<(Block, Twins)> {
    let mut blocks: SmallVec<[Block; 4]> = twins
        .iter()
        .map(|&twin| func.parent(twin))
        .filter(|&block| dominators.is_reachable(block))
        .collect();
    blocks.sort_by_key(|&block| dominators.rank(block));
    let mut targets: SmallVec<[Block; 4]> = blocks
        .windows(2)
        .map(|pair| dominators.common_dominator(pair[0], pair[1]))
        .collect();
    targets.retain(|target| !blocks.contains(target));
    targets.dedup();
    targets
        .into_iter()
        .find_map(|target| Some((target, movers_to(func, context, dominators, twins, target)?)))
}

fn movers_to(
    func: &Function,
    context: &mut Context,
    dominators: &DominatorTree,
    twins: &[Value],
    target: Block,
) -> Option<Twins> {
    let branch = func.terminator(target);
    if !func
        .operands(twins[0])
        .iter()
        .all(|&operand| dominators.is_available_at(func, operand, branch))
    {
        return None;
    }
    let loops = context.analyses.loops(func);
    let movers = first_on_every_path(func, context.symbols, dominators, twins, target)?;
    if movers.len() < 2
        || movers
            .iter()
            .any(|&twin| loops.innermost(func.parent(twin)) != loops.innermost(target))
    {
        return None;
    }
    let Some((twin, obstacle, reason, rule)) = movers
        .iter()
        .find_map(|&twin| find_obstacle(func, context, twin, target))
    else {
        return has_spare_registers(func, context, target).then_some(movers);
    };
    context.log.blocked(func, twin, (obstacle, rule), |log| {
        format!(
            "{} stays in each arm of the branch{}, because {reason}",
            log.quote(func, twin),
            log.at_line(func, branch)
        )
    });
    None
}

/// The twin that each path from `target` meets first, if every path meets one, and is certain to
/// get that far, without leaving the blocks that `target` dominates or going round a cycle.
fn first_on_every_path(
    func: &Function,
    symbols: &Symbols,
    dominators: &DominatorTree,
    twins: &[Value],
    target: Block,
) -> Option<Twins> {
    let may_fault = !func.is_speculatable(twins[0], symbols);
    let mut region: SmallVec<[Block; 8]> = smallvec![target];
    let mut stack = region.clone();
    let mut movers = Twins::new();
    let mut distance = 0..DISTANCE_BUDGET;
    while let Some(from) = stack.pop() {
        func.successors(from).first()?;
        for &block in func.successors(from) {
            if dominators.rank(block) <= dominators.rank(from)
                || !dominators.dominates(target, block)
                || region.len() > REGION_BUDGET
            {
                return None;
            }
            if region.contains(&block) {
                continue;
            }
            region.push(block);
            let in_block = twins
                .iter()
                .copied()
                .filter(|&twin| func.parent(twin) == block);
            let first = in_block.reduce(|one, other| {
                if func.comes_before(one, other) {
                    one
                } else {
                    other
                }
            });
            let mut passed = func
                .insts(block)
                .take_while(|&inst| may_fault && Some(inst) != first);
            if passed
                .any(|inst| distance.next().is_none() || func.effects(inst, symbols).may_not_return)
            {
                return None;
            }
            match first {
                Some(twin) => movers.push(twin),
                None => stack.push(block),
            }
        }
    }
    Some(movers)
}

/// The twin, the instruction that keeps it from moving, the reason in words, and the rule.
type Obstacle = (Value, Value, String, Rule);

fn find_obstacle(
    func: &Function,
    context: &mut Context,
    twin: Value,
    target: Block,
) -> Option<Obstacle> {
    if !gpu_rules::may_change_block(func, context.symbols, twin) {
        return Some((
            twin,
            twin,
            "other threads would take part in it".to_owned(),
            Rule::Convergence,
        ));
    }
    if !matches!(func.op(twin), Op::Load(_)) {
        return None;
    }
    let (rules, memory) = (
        context.analyses.memory_rules(func, context.symbols),
        context.analyses.memory_ssa(func, context.symbols),
    );
    let (footprint, states) = (
        rules.footprint(func, twin),
        [memory.state_at_end(target), memory.state_before(twin)],
    );
    match memory
        .check_unchanged(
            func,
            &rules,
            states,
            &footprint,
            context.options.knob(&SCAN_LIMIT) as usize,
        )
        .err()?
    {
        Some(write) => {
            let (noun, rule) = rules.describe(func, write, &footprint);
            Some((
                twin,
                write,
                format!("of the {noun}{}", context.log.at_line(func, write)),
                rule,
            ))
        }
        None => Some((
            twin,
            twin,
            "too many stores come before it to tell".to_owned(),
            Rule::AddressSpaces,
        )),
    }
}

//! Jump threading: sends an edge straight to where the next branch is certain to go.
//!
//! ```text
//!   found      missing                      found      missing
//!       \       /                             |           |
//!    %ok = phi [true], [false]       =>      use         skip
//!    br %ok, use, skip
//! ```
//!
//! Inlined functions that return a flag, and `&&` and `||`, leave many such joins. The branch's
//! condition is worked out along each incoming edge, from the inputs of the phis and from the ranges
//! on that edge. The edges that agree get a copy of the block that ends in a jump.
//!
//! The copy is the danger on a GPU. If the block holds a barrier or a shuffle, the threads that came
//! by different edges would wait at different copies of it, so it is copied only where all come by the
//! same edge (rule 3). Nothing is threaded into or through a loop's header, which would give the loop a
//! second entry. LLVM's pass is JumpThreading.

use crate::cfg::known_target;
use crate::scalar::dce::erase_if_dead;
use crate::util::SsaUpdater;
use crate::{Changed, Context, Knob};
use cranelift_entity::EntitySet;
use smallvec::SmallVec;
use warpcc_analysis::gpu_rules::{self, Rule};
use warpcc_analysis::{LazyValues, Point, Range, starts_cycle};
use warpcc_ir::{Block, Copier, Function, Op, Uniformity, Use, Value};

pub(super) const THRESHOLD: Knob = Knob {
    name: "jump-threading-threshold",
    default: 6,
    description: "The most instructions in a block that is copied, phis and the branch aside",
};

pub(super) const MAX_ITERATIONS: Knob = Knob {
    name: "jump-threading-max-iterations",
    default: 4,
    description: "The most branches in a row that an edge is sent past",
};

/// A join with more predecessors than this is left alone.
const MAX_PREDECESSORS: usize = 32;
/// How many instructions deep a condition is worked out along an edge.
const CONDITION_DEPTH: u32 = 4;
/// Mending SSA form walks from each use of a copied value back to the copy, which may be across the
/// whole function. Threading stops once it has walked this many blocks for each that there is.
const WALK_BUDGET_PER_BLOCK: usize = 32;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut changed = Changed::Nothing;
    let mut budget = WALK_BUDGET_PER_BLOCK * func.block_capacity();
    for _ in 0..context.options.knob(&MAX_ITERATIONS) {
        let threads = find_threads(func, context);
        if threads.is_empty() {
            break;
        }
        for thread in threads {
            let branch = func.terminator(thread.block);
            context.log.done(func, branch, |log| {
                format!(
                    "some paths skip the test{}, whose outcome they know",
                    log.at_line(func, branch)
                )
            });
            context.log.add("edges threaded", thread.sources.len());
            budget = budget.saturating_sub(thread.apply(func, context));
            if budget == 0 {
                break;
            }
        }
        func.remove_unreachable_blocks();
        changed = Changed::ControlFlow;
        context.analyses.invalidate(changed);
        if budget == 0 {
            break;
        }
    }
    changed
}

/// Coming from any of `sources`, `block` goes on to `target`.
struct Thread {
    sources: SmallVec<[Block; 2]>,
    block: Block,
    target: Block,
}

/// All are found before any is applied, while the analyses still describe the graph.
fn find_threads(func: &Function, context: &mut Context) -> Vec<Thread> {
    let dominators = context.analyses.dominators(func);
    let threshold = context.options.knob(&THRESHOLD) as usize;
    let mut values = None;
    let mut threads: Vec<Thread> = Vec::new();
    let mut disturbed = EntitySet::new();
    for &block in dominators.reverse_post_order() {
        let is_candidate = (2..=MAX_PREDECESSORS).contains(&func.predecessors(block).len())
            && func.successors(block).len() > 1
            && func
                .insts(block)
                .filter(|&inst| !matches!(func.op(inst), Op::Phi))
                .nth(threshold + 1)
                .is_none()
            && !starts_cycle(func, &dominators, block)
            && !disturbed.contains(block);
        if !is_candidate {
            continue;
        }
        let values =
            values.get_or_insert_with(|| context.analyses.lazy_values(func, context.symbols));
        let first_new = threads.len();
        for &from in func
            .predecessors(block)
            .iter()
            .filter(|&&from| dominators.is_reachable(from))
        {
            let Some(target) = (Edge {
                func,
                values,
                from,
                to: block,
            })
            .next_block() else {
                continue;
            };
            match threads[first_new..]
                .iter_mut()
                .find(|thread| thread.target == target)
            {
                Some(thread) => thread.sources.push(from),
                None if starts_cycle(func, &dominators, target) => {}
                None => threads.push(Thread {
                    sources: SmallVec::from_slice(&[from]),
                    block,
                    target,
                }),
            }
        }
        if threads.len() > first_new && !may_copy(func, context, block) {
            threads.truncate(first_new);
        }
        disturbed.extend(threads[first_new..].iter().map(|thread| thread.target));
    }
    threads
}

/// Rule 3: the edge that a thread comes by picks its copy of the block.
fn may_copy(func: &Function, context: &mut Context, block: Block) -> bool {
    let symbols = context.symbols;
    if gpu_rules::uniformity_to_copy_blocks(func, symbols, &[block]) == Uniformity::Divergent {
        return true;
    }
    let choice = context.analyses.divergence(func, symbols).of_entry(block);
    let Some(obstacle) = func
        .insts(block)
        .find(|&inst| !gpu_rules::may_copy(func, symbols, inst, choice))
    else {
        return true;
    };
    let branch = func.terminator(block);
    context
        .log
        .blocked(func, branch, (obstacle, Rule::Divergence), |log| {
            format!(
                "the test{} is repeated, because threads that disagree have to meet{}",
                log.at_line(func, branch),
                log.at_line(func, obstacle)
            )
        });
    false
}

/// Works out what the instructions of a block give when it is entered along one edge.
struct Edge<'edge, 'module> {
    func: &'edge Function,
    values: &'edge mut LazyValues<'module>,
    from: Block,
    to: Block,
}

impl Edge<'_, '_> {
    fn next_block(&mut self) -> Option<Block> {
        let terminator = self.func.terminator(self.to);
        let condition = self.func.operand(terminator, 0);
        let known = self.range(condition, CONDITION_DEPTH)?.as_constant()?;
        Some(known_target(self.func, terminator, known))
    }

    /// The value that stands for `value` before the edge, unless it is computed after it.
    fn translate(&self, value: Value) -> Option<Value> {
        match self.func.op(value) {
            _ if self.func.block_of(value) != Some(self.to) => Some(value),
            Op::Phi => self.func.phi_input(value, self.from),
            _ => None,
        }
    }

    fn range(&mut self, value: Value, depth: u32) -> Option<Range> {
        let (func, point) = (self.func, Point::on_edge(self.func, self.from, self.to));
        if let Some(earlier) = self.translate(value) {
            return self.values.range(func, earlier, point);
        }
        let anywhere = self.values.range_of_result(func, value)?;
        let Some(depth) = depth.checked_sub(1) else {
            return Some(anywhere);
        };
        let here = match func.view(value) {
            (Op::ICmp(predicate), &[left, right]) => {
                let result = match self.translate(left).zip(self.translate(right)) {
                    Some(operands) => self.values.compare(func, predicate, operands.into(), point),
                    None => self
                        .range(left, depth)?
                        .compare(predicate, self.range(right, depth)?),
                };
                result.map(|result| Range::only(result.into()))
            }
            (Op::Binary(op), &[left, right]) => Some(self.range(left, depth)?.binary(
                op,
                self.range(right, depth)?,
                func.flags(value),
            )),
            (Op::Cast(op), &[source]) if func.ty(source).is_int() => {
                Some(self.range(source, depth)?.cast(op, anywhere.width()))
            }
            (Op::Select, &[condition, if_true, if_false]) => match self
                .range(condition, depth)?
                .as_constant()
            {
                Some(choice) => self.range(if choice.is_one() { if_true } else { if_false }, depth),
                None => Some(
                    self.range(if_true, depth)?
                        .union(self.range(if_false, depth)?),
                ),
            },
            _ => None,
        };
        Some(here.unwrap_or(anywhere))
    }
}

impl Thread {
    /// Returns how many blocks were walked to mend SSA form.
    fn apply(self, func: &mut Function, context: &Context) -> usize {
        let Thread {
            sources,
            block,
            target,
        } = self;
        let mut copier = Copier::default();
        copier.copy_blocks(func, &[block], sources[0]);
        let copy = copier.block(block);
        let condition = func.operand(func.terminator(copy), 0);
        func.set_jump(copy, target);
        for phi in func.phis(target).collect::<SmallVec<[Value; 8]>>() {
            if let Some(input) = func.phi_input(phi, block) {
                func.add_phi_input(phi, copy, copier.value(input));
            }
        }
        for from in SmallVec::<[Block; 4]>::from_slice(func.predecessors(block)) {
            if sources.contains(&from) {
                func.retarget(from, block, copy);
                func.remove_phi_inputs(block, from);
            } else {
                func.remove_phi_inputs(copy, from);
            }
        }
        let mut walked = 0;
        // What the block computes now has two definitions, which meet in phis further on.
        for inst in func.insts(block).collect::<SmallVec<[Value; 8]>>() {
            let elsewhere = func
                .uses(inst)
                .iter()
                .copied()
                .filter(|&usage| func.block_of_use(usage) != block);
            let mut updater = SsaUpdater::like(func, inst);
            updater.define(block, inst);
            updater.define(copy, copier.value(inst));
            for usage in elsewhere.collect::<SmallVec<[Use; 8]>>() {
                updater.rewrite_use(func, usage);
            }
            walked += updater.blocks_visited();
        }
        erase_if_dead(func, context.symbols, [condition]);
        walked
    }
}

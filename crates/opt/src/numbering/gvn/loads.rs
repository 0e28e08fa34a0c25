//! Removes loads whose result is known.
//!
//! A load is redundant if an earlier load of its address dominates it, or if the last write that may
//! touch its bytes is a store that covers them. MemorySSA says what lies between. A barrier counts as
//! a write of all shared and global memory, so `tile[i]` is loaded again after `__syncthreads()`.
//!
//! When the last write differs from path to path, the same question is asked at the end of each
//! predecessor of the join, and the answers make a phi. One predecessor may lack an answer; the load
//! moves there. At a loop's header, that turns a value which is stored and reloaded in each iteration
//! into a register:
//!
//! ```text
//! loop:  %old = load %sum               before:  %first = load %sum
//!        %new = fadd %old, %x     =>    loop:    %old = phi [%first], [%new]
//!        store %new, %sum                        %new = fadd %old, %x
//!                                                store %new, %sum
//! ```
//!
//! A load is only ever moved to where it was certain to follow, so none is added that may fault.

use super::Walk;
use super::partial::{MAX_PREDECESSORS, translate};
use crate::RemarkKind;
use crate::numbering::forwarding::Contents;
use warpcc_analysis::{Address, Footprint, MemoryState, starts_cycle};
use warpcc_ir::{Block, Builder, Function, Type, Value};

/// The most phis that are made to replace one load.
const MAX_JOINS: usize = 6;

/// What an address held in some state of memory.
#[derive(Clone, Copy)]
pub(super) struct Loaded {
    value: Value,
    state: MemoryState,
}

/// Where a phi gets its input from one predecessor.
#[derive(Clone, Copy)]
enum Source {
    Known(Contents),
    /// The phi of another join of the plan, by its index.
    Join(usize),
    /// A new load.
    Load,
}

/// A phi that is planned: the contents of `address` on entry to `block`.
struct Join {
    block: Block,
    address: Address,
    sources: Vec<(Block, Source)>,
}

impl Walk<'_, '_> {
    pub(super) fn visit_load(&mut self, func: &mut Function, load: Value) {
        let (block, ty) = (func.parent(load), func.ty(load));
        let (footprint, state) = (
            self.rules.footprint(func, load),
            self.memory.state_before(load),
        );
        let known = match self.contents_at(func, block, state, &footprint, ty) {
            Ok(contents) => Some(contents.build(&mut Builder::before(func, load), ty)),
            Err(clobber) => self.merge_at_join(func, load, &footprint, clobber),
        };
        match known {
            Some(value) => {
                self.context.log.done(func, load, |log| {
                    format!(
                        "{} is not loaded, because its value is known",
                        log.quote(func, load)
                    )
                });
                self.replace(func, load, value, "loads removed");
            }
            None => self.explain_reload(func, load, &footprint),
        }
        self.loaded.insert(
            footprint.address,
            block,
            Loaded {
                value: known.unwrap_or(load),
                state,
            },
        );
    }

    /// What the footprint holds in a state that is current in `block`; or else its clobber.
    fn contents_at(
        &self,
        func: &Function,
        block: Block,
        state: MemoryState,
        footprint: &Footprint,
        ty: Type,
    ) -> Result<Contents, MemoryState> {
        if let Some(earlier) = self.loaded.find(&footprint.address, block)
            && let Some(contents) = Contents::part_of(func, earlier.value, 0, ty)
            && self
                .memory
                .check_unchanged(
                    func,
                    &self.rules,
                    [earlier.state, state],
                    footprint,
                    self.scan_limit,
                )
                .is_ok()
        {
            return Ok(contents);
        }
        match self
            .memory
            .clobber(func, &self.rules, state, footprint, self.scan_limit)
        {
            clobber @ MemoryState::After(write) => {
                Contents::written_by(func, &self.rules, write, footprint, ty).ok_or(clobber)
            }
            clobber => Err(clobber),
        }
    }

    /// Tries the top of the load's own block, and then the memory phi that the walk stopped at.
    fn merge_at_join(
        &mut self,
        func: &mut Function,
        load: Value,
        footprint: &Footprint,
        clobber: MemoryState,
    ) -> Option<Value> {
        let (home, ty) = (func.parent(load), func.ty(load));
        let mut plan = Vec::new();
        let is_planned = match clobber {
            MemoryState::After(write) if func.block_of(write) == Some(home) => false,
            _ if self
                .plan_join(func, &mut plan, home, footprint, ty, true)
                .is_some() =>
            {
                true
            }
            MemoryState::Phi(join) if join != home => self
                .plan_join(func, &mut plan, join, footprint, ty, false)
                .is_some(),
            _ => false,
        };
        let lacking = plan
            .first()
            .filter(|_| is_planned)?
            .sources
            .iter()
            .find(|source| matches!(source.1, Source::Load));
        if let Some(&(from, _)) = lacking {
            if !self.may_load_at_end_of(func, load, from) {
                return None;
            }
            if func.successors(from).len() > 1 {
                self.edges_to_split.push((from, home));
                return None;
            }
        }
        Some(build_phis(func, load, &plan))
    }

    /// Adds a phi for the footprint at the top of `block` to the plan, with those that it needs, and
    /// returns its index. On failure the plan is as it was.
    fn plan_join(
        &self,
        func: &Function,
        plan: &mut Vec<Join>,
        block: Block,
        footprint: &Footprint,
        ty: Type,
        mut may_load: bool,
    ) -> Option<usize> {
        if let Some(index) = plan.iter().position(|join| join.block == block) {
            return (plan[index].address == footprint.address).then_some(index);
        }
        let is_candidate = plan.len() < MAX_JOINS
            && (2..=MAX_PREDECESSORS).contains(&func.predecessors(block).len())
            && footprint
                .address
                .variables()
                .all(|value| self.can_translate(func, value, block));
        if !is_candidate {
            return None;
        }
        let index = plan.len();
        plan.push(Join {
            block,
            address: footprint.address.clone(),
            sources: Vec::new(),
        });
        for &from in func.predecessors(block) {
            let is_forward = self.dominators.is_reachable(from)
                && self.dominators.rank(from) < self.dominators.rank(block);
            let mut there = if is_forward {
                footprint.clone()
            } else {
                footprint.in_other_iterations(|_| false)
            };
            there.address = footprint
                .address
                .substitute(func, |value| translate(func, value, from, block));
            let source =
                match self.contents_at(func, from, self.memory.state_at_end(from), &there, ty) {
                    Ok(contents) => Some(Source::Known(contents)),
                    Err(MemoryState::Phi(join)) => self
                        .plan_join(func, plan, join, &there, ty, false)
                        .map(Source::Join),
                    Err(_) => None,
                };
            match source
                .or_else(|| (is_forward && std::mem::take(&mut may_load)).then_some(Source::Load))
            {
                Some(source) => plan[index].sources.push((from, source)),
                None => {
                    plan.truncate(index);
                    return None;
                }
            }
        }
        Some(index)
    }

    /// Only the way into a loop is worth a block of its own.
    fn may_load_at_end_of(&mut self, func: &Function, load: Value, from: Block) -> bool {
        let home = func.parent(load);
        let goes_on = |inst: &Value| {
            *inst != load && !func.effects(*inst, self.context.symbols).may_not_return
        };
        let is_certain = func
            .insts(home)
            .take(self.scan_limit)
            .find(|inst| !goes_on(inst))
            == Some(load);
        is_certain
            && (func.successors(from).len() == 1 || starts_cycle(func, self.dominators, home))
            && self.can_translate(func, func.operand(load, 0), home)
            && self.may_lengthen_lives(func, load)
    }

    /// Says what keeps a load from reusing an earlier load of its address, or an earlier store.
    fn explain_reload(&mut self, func: &Function, load: Value, footprint: &Footprint) {
        if !self.context.log.wants(RemarkKind::Missed) {
            return;
        }
        let Some(obstacle) = self.find_obstacle(func, load, footprint) else {
            return;
        };
        let (noun, rule) = self.rules.describe(func, obstacle, footprint);
        self.context
            .log
            .blocked(func, load, (obstacle, rule), |log| {
                format!(
                    "{} is loaded again, because of the {noun}{}",
                    log.quote(func, load),
                    log.at_line(func, obstacle)
                )
            });
    }

    fn find_obstacle(&self, func: &Function, load: Value, footprint: &Footprint) -> Option<Value> {
        let state = self.memory.state_before(load);
        if let Some(earlier) = self.loaded.find(&footprint.address, func.parent(load)) {
            return self
                .memory
                .check_unchanged(
                    func,
                    &self.rules,
                    [earlier.state, state],
                    footprint,
                    self.scan_limit,
                )
                .err()?;
        }
        let last_write =
            |state| match self
                .memory
                .clobber(func, &self.rules, state, footprint, self.scan_limit)
            {
                MemoryState::After(write) => Some(write),
                _ => None,
            };
        let obstacle = last_write(state)?;
        let store = last_write(self.memory.state_before(obstacle))?;
        Contents::written_by(func, &self.rules, store, footprint, func.ty(load)).map(|_| obstacle)
    }
}

/// Carries out a plan, and returns its first phi.
fn build_phis(func: &mut Function, load: Value, plan: &[Join]) -> Value {
    let (op, ty, flags, location) = (
        func.op(load),
        func.ty(load),
        func.flags(load),
        func.location(load),
    );
    let phis: Vec<Value> = plan
        .iter()
        .map(|join| Builder::before(func, load).phi(join.block, ty, &[]))
        .collect();
    for (join, &phi) in plan.iter().zip(&phis) {
        for &(from, source) in &join.sources {
            let address = translate(func, func.operand(load, 0), from, join.block);
            let mut builder = Builder {
                location,
                ..Builder::before_terminator(func, from)
            };
            let input = match source {
                Source::Known(contents) => contents.build(&mut builder, ty),
                Source::Join(index) => phis[index],
                Source::Load => builder.emit(op, ty, &[address], flags),
            };
            func.add_phi_input(phi, from, input);
        }
    }
    phis[0]
}

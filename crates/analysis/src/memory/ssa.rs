//! MemorySSA: all of memory as one variable in SSA form.
//!
//! Each instruction that may write makes a new *state* of memory from the one before, and where
//! different states meet there is a memory phi. A load then has a state as an operand like any
//! other, and two loads of one address in one state are the same value.
//!
//! Most states differ only in bytes that a given load does not read. [`MemorySsa::clobber`] walks up
//! the chain to the first one that matters to it. A barrier is a write like any other here, which is
//! how every pass built on this obeys GPU rule 1. See Novillo, "Memory SSA: A Unified Approach for
//! Sparsely Representing Memory Operations" (2007).

use super::Footprint;
use crate::gpu_rules::MemoryRules;
use crate::{Analyses, Analysis, Changed, Listing, is_defined_above, starts_cycle};
use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;
use warpcc_ir::{Block, DominatorTree, Function, Symbols, Value};

/// The contents of memory at some point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MemoryState {
    /// As the function found it.
    #[default]
    Entry,
    /// As this instruction left it.
    After(Value),
    /// As the predecessor of this block that control came from left it.
    Phi(Block),
}

/// The state of memory at each instruction. It stays valid while instructions are erased, and
/// while those that write nothing are added or moved, though it knows no state for the added ones.
#[derive(Clone, Debug)]
pub struct MemorySsa {
    before: SecondaryMap<Value, MemoryState>,
    at_end: SecondaryMap<Block, MemoryState>,
    phis: EntitySet<Block>,
    dominators: Arc<DominatorTree>,
}

impl Analyses {
    pub fn memory_ssa(&mut self, func: &Function, symbols: &Symbols) -> Arc<MemorySsa> {
        self.get(func, symbols)
    }
}

impl MemorySsa {
    pub fn state_before(&self, inst: Value) -> MemoryState {
        self.before[inst]
    }

    /// Also the input that a memory phi in a successor takes from `block`.
    pub fn state_at_end(&self, block: Block) -> MemoryState {
        self.at_end[block]
    }

    pub fn has_phi(&self, block: Block) -> bool {
        self.phis.contains(block)
    }

    /// The earliest state, from `state` up, in which the footprint is known to hold what it does in
    /// `state`. The walk looks at no more than `budget` states.
    pub fn clobber(
        &self,
        func: &Function,
        rules: &MemoryRules,
        mut state: MemoryState,
        footprint: &Footprint,
        mut budget: usize,
    ) -> MemoryState {
        if rules.is_read_only(footprint) {
            return MemoryState::Entry;
        }
        while budget > 0 {
            budget -= 1;
            state = match state {
                MemoryState::After(inst) if !writes(func, rules, inst, footprint) => {
                    self.before[inst]
                }
                // A phi can be stepped over if nothing between its block and that block's dominator writes.
                MemoryState::Phi(block) => {
                    let above = self
                        .dominators
                        .immediate_dominator(block)
                        .map_or(MemoryState::Entry, |above| self.at_end[above]);
                    if self
                        .search(func, rules, [above, state], footprint, &mut budget)
                        .is_err()
                    {
                        break;
                    }
                    above
                }
                _ => break,
            };
        }
        state
    }

    /// Checks that the footprint is the same in two states, of which the `earlier` is that of a point
    /// which dominates the other's. The error is an instruction that may write it in between, or
    /// `None` if the budget ran out.
    pub fn check_unchanged(
        &self,
        func: &Function,
        rules: &MemoryRules,
        [earlier, later]: [MemoryState; 2],
        footprint: &Footprint,
        mut budget: usize,
    ) -> Result<(), Option<Value>> {
        if rules.is_read_only(footprint) {
            return Ok(());
        }
        self.search(func, rules, [earlier, later], footprint, &mut budget)
    }

    fn search(
        &self,
        func: &Function,
        rules: &MemoryRules,
        [earlier, later]: [MemoryState; 2],
        footprint: &Footprint,
        budget: &mut usize,
    ) -> Result<(), Option<Value>> {
        let mut stack: SmallVec<[MemoryState; 8]> = smallvec![later];
        let mut seen: SmallVec<[MemoryState; 16]> = SmallVec::new();
        let mut loop_headers: SmallVec<[Block; 4]> = SmallVec::new();
        while let Some(state) = stack.pop() {
            if state == earlier || seen.contains(&state) {
                continue;
            }
            seen.push(state);
            *budget = budget.checked_sub(1).ok_or(None)?;
            match state {
                MemoryState::Entry => return Err(None),
                MemoryState::After(inst) if writes(func, rules, inst, footprint) => {
                    return Err(Some(inst));
                }
                MemoryState::After(inst) => stack.push(self.before[inst]),
                MemoryState::Phi(block) => {
                    let predecessors = func.predecessors(block);
                    *budget = budget.checked_sub(predecessors.len() / 4).ok_or(None)?;
                    let reachable = predecessors
                        .iter()
                        .filter(|&&from| self.dominators.is_reachable(from));
                    stack.extend(reachable.map(|&from| self.at_end[from]));
                    loop_headers
                        .extend(starts_cycle(func, &self.dominators, block).then_some(block));
                }
            }
        }
        if loop_headers.is_empty() {
            return Ok(());
        }
        // The walk went round a loop, so some of those writes belong to earlier iterations.
        let varies = |value| {
            !loop_headers
                .iter()
                .all(|&header| is_defined_above(func, &self.dominators, value, header))
        };
        let blurred = footprint.in_other_iterations(varies);
        seen.into_iter().try_for_each(|state| match state {
            MemoryState::After(inst) if writes(func, rules, inst, &blurred) => Err(Some(inst)),
            _ => Ok(()),
        })
    }
}

fn writes(func: &Function, rules: &MemoryRules, inst: Value, footprint: &Footprint) -> bool {
    func.is_placed(inst) && rules.may_write(func, inst, footprint)
}

/// Whether memory may change between two visits of `block`. Only innermost loops are looked into.
fn may_write_in_cycle(
    func: &Function,
    symbols: &Symbols,
    analyses: &mut Analyses,
    block: Block,
) -> bool {
    let loops = analyses.loops(func);
    let innermost = loops
        .headed_by(block)
        .filter(|&id| loops.is_reducible() && loops.children(id).is_empty());
    innermost.is_none_or(|id| {
        let mut insts = loops.blocks(id).iter().flat_map(|&block| func.insts(block));
        insts.any(|inst| !func.effects(inst, symbols).writes.is_empty())
    })
}

impl Analysis for MemorySsa {
    const NAME: &'static str = "memory-ssa";
    const SPOILT_BY: Changed = Changed::Instructions;

    /// One walk in reverse post-order. A block gets a phi if its predecessors end in different states,
    /// or if it starts a cycle that a write may lead round, since its last state is not known yet.
    fn compute(func: &Function, symbols: &Symbols, analyses: &mut Analyses) -> Self {
        let dominators = analyses.dominators(func);
        let mut ssa = MemorySsa {
            before: func.value_table(),
            at_end: func.block_table(),
            phis: EntitySet::new(),
            dominators: dominators.clone(),
        };
        for &block in dominators.reverse_post_order() {
            let earlier = func.predecessors(block).iter().filter(|&&from| {
                dominators.is_reachable(from) && dominators.rank(from) < dominators.rank(block)
            });
            let mut incoming = earlier.map(|&from| ssa.at_end[from]);
            let mut state = incoming.next().unwrap_or(MemoryState::Entry);
            if incoming.any(|other| other != state)
                || starts_cycle(func, &dominators, block)
                    && may_write_in_cycle(func, symbols, analyses, block)
            {
                ssa.phis.insert(block);
                state = MemoryState::Phi(block);
            }
            for inst in func.insts(block) {
                ssa.before[inst] = state;
                if !func.effects(inst, symbols).writes.is_empty() {
                    state = MemoryState::After(inst);
                }
            }
            ssa.at_end[block] = state;
        }
        ssa
    }

    fn print(&self, listing: &mut Listing) {
        const WALK_BUDGET: usize = 100;
        let (func, symbols) = (listing.func, listing.symbols);
        let rules = Analyses::default().memory_rules(func, symbols);
        let mut numbers: SecondaryMap<Value, usize> = SecondaryMap::new();
        for (number, inst) in (1..).zip(
            func.all_insts()
                .filter(|&inst| !func.effects(inst, symbols).writes.is_empty()),
        ) {
            numbers[inst] = number;
        }
        let name = |listing: &Listing, state| match state {
            MemoryState::Entry => "m0".to_owned(),
            MemoryState::After(inst) => format!("m{}", numbers[inst]),
            MemoryState::Phi(block) => format!("m{}", listing.block(block).replace('%', ".")),
        };
        listing.annotate(|listing, inst| {
            let before = self.before[inst];
            if numbers[inst] != 0 {
                return Some(format!(
                    "m{} = write({})",
                    numbers[inst],
                    name(listing, before)
                ));
            }
            let clobber = self.clobber(
                func,
                &rules,
                before,
                &rules.aliases.read_footprint(func, inst)?,
                WALK_BUDGET,
            );
            Some(format!(
                "read({}), unchanged since {}",
                name(listing, before),
                name(listing, clobber)
            ))
        });
        for block in func.blocks().filter(|&block| self.has_phi(block)) {
            let inputs: Vec<String> = func
                .predecessors(block)
                .iter()
                .map(|&from| name(listing, self.at_end[from]))
                .collect();
            listing.line(format!(
                "{} = phi({})",
                name(listing, MemoryState::Phi(block)),
                inputs.join(", ")
            ));
        }
    }
}

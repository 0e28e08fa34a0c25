//! Gives the two sides of a move the same register, wherever they are never live together.
//!
//! Registers are merged into classes, the moves of the deepest loops first. ptxas would remove
//! these moves too; doing it here keeps the PTX short, and a loop's counter in one register, as a
//! reader expects. The work has a budget, past which the moves simply stay.

use super::live_ranges::{LiveRange, Liveness};
use crate::machine::{Exit, Item, MachineFunction, Move};
use rustc_hash::{FxHashMap, FxHashSet};
use warpcc_ptx::Register;

/// How many blocks may be visited, and runs compared, for each point of the function.
const WORK_PER_POINT: usize = 64;

pub struct Classes {
    /// The register that stands for each register's class, by index.
    leaders: Vec<u32>,
    /// By leader. A class with no entry is taken to be live everywhere.
    ranges: FxHashMap<usize, LiveRange>,
    liveness: Liveness,
}

impl Classes {
    pub fn new(machine: &MachineFunction) -> Classes {
        let moves = moves_deepest_first(machine);
        let registers = || {
            moves
                .iter()
                .flat_map(|step| step.source().into_iter().chain([step.to]))
        };
        let mut classes = Classes {
            leaders: (0..machine.register_types.len() as u32).collect(),
            ranges: FxHashMap::default(),
            liveness: Liveness::new(machine, registers()),
        };
        let mut budget = WORK_PER_POINT * classes.liveness.point_count();
        for register in registers() {
            if !classes.ranges.contains_key(&(register.index as usize)) {
                let Some(range) = classes.liveness.range_of(register, &mut budget) else {
                    break;
                };
                classes.ranges.insert(register.index as usize, range);
            }
        }
        let mut budget = WORK_PER_POINT * classes.liveness.point_count();
        for step in &moves {
            if let Some(source) = step.source() {
                classes.try_to_merge(classes.of(step.to), classes.of(source), &mut budget);
            }
        }
        classes
    }

    /// The smaller class joins the larger, which keeps this path short.
    pub fn of(&self, register: Register) -> usize {
        let mut index = register.index as usize;
        while self.leaders[index] as usize != index {
            index = self.leaders[index] as usize;
        }
        index
    }

    fn try_to_merge(&mut self, first: usize, second: usize, budget: &mut usize) -> Option<()> {
        let mut pair = [
            (first, self.ranges.get(&first)?),
            (second, self.ranges.get(&second)?),
        ];
        pair.sort_by_key(|(_, range)| range.run_count());
        let [(smaller, smaller_range), (larger, larger_range)] = pair;
        *budget = budget.checked_sub(if first == second {
            0
        } else {
            smaller_range.run_count()
        })?;
        if first != second && !larger_range.overlaps(smaller_range) {
            let range = self.ranges.remove(&smaller)?;
            self.ranges.get_mut(&larger)?.absorb(range);
            self.leaders[smaller] = larger as u32;
        }
        Some(())
    }

    /// Drops the moves of `block`'s edges that have vanished. An edge whose destinations are all
    /// dead at the branch then gives its moves to the block, and becomes a plain jump.
    pub fn settle_moves(&self, block: usize, exit: &mut Exit) {
        for edge in exit.edges_mut() {
            edge.moves.retain(|step| {
                step.source()
                    .is_none_or(|source| self.of(source) != self.of(step.to))
            });
        }
        let Exit::Branch {
            early_moves, edges, ..
        } = exit
        else {
            return;
        };
        let point = self.liveness.exit_point(block);
        let mut written = FxHashSet::default();
        for edge in edges.iter_mut().filter(|edge| edge.target != block + 1) {
            let mut is_free = |class| {
                self.ranges
                    .get(&class)
                    .is_some_and(|range| !range.covers(point))
                    && written.insert(class)
            };
            if edge.moves.iter().all(|step| is_free(self.of(step.to))) {
                early_moves.append(&mut edge.moves);
            }
        }
    }
}

fn moves_deepest_first(machine: &MachineFunction) -> Vec<&Move> {
    let mut moves = Vec::new();
    for block in &machine.blocks {
        for item in &block.code {
            if let Item::Asm(statement) = item {
                moves.extend(statement.ties.iter().map(|step| (block.loop_depth, step)));
            }
        }
        for edge in block.exit.edges() {
            let depth = block.loop_depth.min(machine.blocks[edge.target].loop_depth);
            moves.extend(edge.moves.iter().map(|step| (depth, step)));
        }
    }
    moves.sort_by_key(|&(depth, _)| std::cmp::Reverse(depth));
    moves.into_iter().map(|(_, step)| step).collect()
}

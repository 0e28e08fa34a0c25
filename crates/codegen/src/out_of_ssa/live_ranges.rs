//! Where the registers that take part in a move are live.
//!
//! The points of a function are numbered in layout order, two to an instruction: it reads at the
//! first and writes at the second. A register is live from its definition to each use, which is
//! found by walking back from the use through predecessors until the definition is met.

use crate::machine::{Exit, Item, MachineFunction, Move, for_each_register};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use warpcc_ptx::{Operand, Register};

/// A set of points, as the start and the end, which is not in it, of each run.
#[derive(Clone, Debug, Default)]
pub struct LiveRange(BTreeMap<u32, u32>);

impl LiveRange {
    pub fn run_count(&self) -> usize {
        self.0.len()
    }

    pub fn covers(&self, point: u32) -> bool {
        self.touches(point, point + 1)
    }

    /// The time grows with the size of `other`.
    pub fn overlaps(&self, other: &LiveRange) -> bool {
        other
            .0
            .iter()
            .any(|(&start, &end)| self.touches(start, end))
    }

    fn touches(&self, start: u32, end: u32) -> bool {
        self.0
            .range(..end)
            .next_back()
            .is_some_and(|(_, &last_end)| last_end > start)
    }

    pub fn absorb(&mut self, other: LiveRange) {
        self.0.extend(other.0);
    }

    fn from_runs(runs: &mut Vec<(u32, u32)>) -> LiveRange {
        runs.sort_unstable();
        runs.dedup_by(|next, run| {
            let joins = next.0 <= run.1;
            if joins {
                run.1 = run.1.max(next.1);
            }
            joins
        });
        LiveRange(runs.drain(..).collect())
    }
}

/// A walk mostly goes from a block to its neighbour, so joining the latest runs leaves few to sort.
fn add_run(runs: &mut Vec<(u32, u32)>, mut start: u32, mut end: u32) {
    while let Some(last) = runs.pop_if(|last| last.0 <= end && start <= last.1) {
        (start, end) = (start.min(last.0), end.max(last.1));
    }
    runs.push((start, end));
}

/// A point, and the block that it is in.
#[derive(Clone, Copy, Default)]
struct Point {
    block: u32,
    number: u32,
}

#[derive(Clone, Default)]
struct Occurrences {
    definition: Point,
    uses: SmallVec<[Point; 4]>,
}

/// Where each register of interest is written and read.
pub struct Liveness {
    /// The first point of each block, and one more at the end.
    block_starts: Vec<u32>,
    predecessors: Vec<SmallVec<[u32; 2]>>,
    /// An index into `occurrences`, for the registers of interest.
    slots: Vec<Option<u32>>,
    occurrences: Vec<Occurrences>,
    /// The last register that was found to be live at the end of each block.
    live_out: Vec<Option<Register>>,
}

impl Liveness {
    pub fn new(machine: &MachineFunction, registers: impl Iterator<Item = Register>) -> Liveness {
        let mut liveness = Liveness {
            block_starts: vec![0],
            predecessors: vec![SmallVec::new(); machine.blocks.len()],
            slots: vec![None; machine.register_types.len()],
            occurrences: Vec::new(),
            live_out: vec![None; machine.blocks.len()],
        };
        for register in registers {
            liveness.slots[register.index as usize].get_or_insert_with(|| {
                liveness.occurrences.push(Occurrences::default());
                liveness.occurrences.len() as u32 - 1
            });
        }
        let mut end = 0;
        for block in &machine.blocks {
            end += 2 * block.code.len() as u32 + 2;
            liveness.block_starts.push(end);
        }
        if !liveness.occurrences.is_empty() {
            for (index, block) in (0..).zip(&machine.blocks) {
                let first = liveness.block_starts[index as usize] + 1;
                for (number, item) in (first..).step_by(2).zip(&block.code) {
                    liveness.record_item(
                        item,
                        Point {
                            block: index,
                            number,
                        },
                    );
                }
                liveness.record_exit(&block.exit, index);
            }
        }
        liveness
    }

    /// The point at which a block branches, and reads the sources of its edges' moves.
    pub fn exit_point(&self, block: usize) -> u32 {
        self.block_starts[block + 1] - 1
    }

    pub fn point_count(&self) -> usize {
        self.block_starts[self.block_starts.len() - 1] as usize
    }

    fn record_item(&mut self, item: &Item, reading: Point) {
        let writing = Point {
            number: reading.number + 1,
            ..reading
        };
        match item {
            Item::Definition(instruction) => {
                self.record_writes(&instruction.operands[..1], writing);
                self.record_reads(&instruction.operands[1..], reading);
            }
            Item::Effect(instruction) => self.record_reads(&instruction.operands, reading),
            // The text may write a result before it has read every input, so the two must not share
            // a register. The source of a tie is dead once it has been moved.
            Item::Asm(statement) => {
                let (results, inputs) = statement.operands.split_at(statement.result_count);
                self.record_writes(results, reading);
                self.record_reads(results, writing);
                self.record_reads(inputs, writing);
                for tie in &statement.ties {
                    self.record_move(tie, reading, writing);
                }
            }
            Item::Directive(_) => {}
        }
    }

    fn record_exit(&mut self, exit: &Exit, block: u32) {
        let leaving = Point {
            block,
            number: self.exit_point(block as usize),
        };
        if let Exit::Branch { guard, .. } = exit {
            self.record_reads(&[guard.predicate.into()], leaving);
        }
        for edge in exit.edges() {
            self.predecessors[edge.target].push(block);
            let arriving = Point {
                block: edge.target as u32,
                number: self.block_starts[edge.target],
            };
            for step in &edge.moves {
                self.record_move(step, leaving, arriving);
            }
        }
    }

    fn record_move(&mut self, step: &Move, reading: Point, writing: Point) {
        self.record_reads(std::slice::from_ref(&step.from), reading);
        self.record_writes(&[step.to.into()], writing);
    }

    fn record_reads(&mut self, operands: &[Operand], point: Point) {
        for_each_register(operands, &mut |register| {
            if let Some(slot) = self.slots[register.index as usize] {
                self.occurrences[slot as usize].uses.push(point);
            }
        });
    }

    fn record_writes(&mut self, operands: &[Operand], point: Point) {
        for_each_register(operands, &mut |register| {
            if let Some(slot) = self.slots[register.index as usize] {
                self.occurrences[slot as usize].definition = point;
            }
        });
    }

    /// Each block visited takes one from `budget`, and with none left there is no answer.
    pub fn range_of(&mut self, register: Register, budget: &mut usize) -> Option<LiveRange> {
        let Occurrences { definition, uses } =
            std::mem::take(&mut self.occurrences[self.slots[register.index as usize]? as usize]);
        let mut runs = vec![(definition.number, definition.number + 1)];
        let mut pending = uses;
        while let Some(Point { block, number }) = pending.pop() {
            *budget = budget.checked_sub(1)?;
            if block == definition.block {
                add_run(&mut runs, definition.number, number + 1);
                continue;
            }
            add_run(&mut runs, self.block_starts[block as usize], number + 1);
            for &block in &self.predecessors[block as usize] {
                if self.live_out[block as usize].replace(register) != Some(register) {
                    pending.push(Point {
                        block,
                        number: self.exit_point(block as usize),
                    });
                }
            }
        }
        Some(LiveRange::from_runs(&mut runs))
    }
}

//! The order of blocks in a function, and of instructions in a block: two levels of linked lists.
//!
//! Each instruction also has a sequence number that grows along its block, so that asking which
//! of two comes first takes constant time.

use super::{Block, Function, Value, compact::NewIds};
use crate::{Op, Position};
use cranelift_entity::{PrimaryMap, packed_option::PackedOption};
use smallvec::SmallVec;
use std::iter::successors;

/// The gap between the sequence numbers of instructions added at either end of a block.
const STRIDE: u64 = 1 << 32;
/// The first instruction of a block starts in the middle, to leave room on both sides.
const FIRST_SEQUENCE_NUMBER: u64 = 1 << 63;

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub(super) blocks: PrimaryMap<Block, BlockLinks>,
    pub(super) insts: PrimaryMap<Value, InstLinks>,
    first_block: PackedOption<Block>,
    last_block: PackedOption<Block>,
    instruction_count: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct BlockLinks {
    is_placed: bool,
    previous: PackedOption<Block>,
    next: PackedOption<Block>,
    first: PackedOption<Value>,
    last: PackedOption<Value>,
    /// Lets a search skip the phis. It is in the block, but a pass may have made it something else.
    last_phi: PackedOption<Value>,
    pub(super) predecessors: SmallVec<[Block; 4]>,
    pub(super) successors: SmallVec<[Block; 4]>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct InstLinks {
    block: PackedOption<Block>,
    previous: PackedOption<Value>,
    next: PackedOption<Value>,
    sequence: u64,
}

impl Function {
    /// The first block. Nothing jumps to it.
    #[inline]
    pub fn entry(&self) -> Block {
        self.layout
            .first_block
            .expect("a function has an entry block")
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> + '_ {
        successors(self.layout.first_block.expand(), |&block| {
            self.next_block(block)
        })
    }

    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.layout.blocks[block].next.expand()
    }

    /// False once the block has been removed.
    #[inline]
    pub fn has_block(&self, block: Block) -> bool {
        self.layout.blocks[block].is_placed
    }

    /// One more than the greatest block id, for sizing side tables.
    pub fn block_capacity(&self) -> usize {
        self.layout.blocks.len()
    }

    pub fn instruction_count(&self) -> usize {
        self.layout.instruction_count
    }

    /// The instructions of a block, phis and terminator included.
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Value> + '_ {
        successors(self.first_inst(block), |&inst| self.next_inst(inst))
    }

    pub fn insts_reversed(&self, block: Block) -> impl Iterator<Item = Value> + '_ {
        successors(self.last_inst(block), |&inst| self.previous_inst(inst))
    }

    /// Every instruction, block by block. Collect it to edit along the way.
    pub fn all_insts(&self) -> impl Iterator<Item = Value> + '_ {
        let first = self.first_inst_from(self.layout.first_block.expand());
        successors(first, |&inst| {
            self.next_inst(inst).or_else(|| self.first_beyond(inst))
        })
    }

    /// The instruction after the last of a block. Out of line, it keeps each walk's own code small.
    #[inline(never)]
    fn first_beyond(&self, last: Value) -> Option<Value> {
        self.first_inst_from(self.next_block(self.parent(last)))
    }

    #[inline(never)]
    fn first_inst_from(&self, block: Option<Block>) -> Option<Value> {
        successors(block, |&block| self.next_block(block)).find_map(|block| self.first_inst(block))
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Value> + '_ {
        self.insts(block)
            .take_while(|&inst| matches!(self.op(inst), Op::Phi))
    }

    #[inline]
    pub fn first_inst(&self, block: Block) -> Option<Value> {
        self.layout.blocks[block].first.expand()
    }

    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Value> {
        self.layout.blocks[block].last.expand()
    }

    #[inline]
    pub fn next_inst(&self, inst: Value) -> Option<Value> {
        self.layout.insts[inst].next.expand()
    }

    #[inline]
    pub fn previous_inst(&self, inst: Value) -> Option<Value> {
        self.layout.insts[inst].previous.expand()
    }

    pub fn is_terminated(&self, block: Block) -> bool {
        self.last_inst(block)
            .is_some_and(|last| self.op(last).is_terminator())
    }

    /// The last instruction of a finished block.
    #[inline]
    pub fn terminator(&self, block: Block) -> Value {
        self.last_inst(block)
            .expect("a finished block has a terminator")
    }

    /// The first instruction of a finished block that is not a phi.
    pub fn first_non_phi(&self, block: Block) -> Value {
        let is_phi = |&inst: &Value| matches!(self.op(inst), Op::Phi);
        let BlockLinks {
            first, last_phi, ..
        } = self.layout.blocks[block];
        let start = last_phi.expand().filter(is_phi).or(first.expand());
        successors(start, |&inst| self.next_inst(inst))
            .find(|inst| !is_phi(inst))
            .expect("a finished block has a terminator")
    }

    /// `None` for parameters, constants and erased instructions.
    #[inline]
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self.layout.insts[value].block.expand()
    }

    /// The block of a value that is known to stand in one.
    #[inline]
    pub fn parent(&self, inst: Value) -> Block {
        self.block_of(inst)
            .expect("the instruction stands in a block")
    }

    #[inline]
    pub fn is_placed(&self, value: Value) -> bool {
        self.block_of(value).is_some()
    }

    /// For two instructions of one block.
    #[inline]
    pub fn comes_before(&self, first: Value, second: Value) -> bool {
        self.layout.insts[first].sequence < self.layout.insts[second].sequence
    }

    /// Adds an empty block at the end.
    pub fn append_block(&mut self, name: &'static str) -> Block {
        self.add_block(self.layout.last_block.expand(), name)
    }

    /// Adds an empty block after another.
    pub fn insert_block_after(&mut self, previous: Block, name: &'static str) -> Block {
        self.add_block(Some(previous), name)
    }

    fn add_block(&mut self, previous: Option<Block>, name: &'static str) -> Block {
        let block = self.layout.blocks.push(BlockLinks::default());
        self.layout.link_block(block, previous);
        self.set_block_name(block, name);
        block
    }

    pub fn move_block_after(&mut self, block: Block, previous: Block) {
        if block != previous {
            self.layout.unlink_block(block);
            self.layout.link_block(block, Some(previous));
        }
    }

    /// Puts an instruction at `position`, taking it from where it stood, if anywhere.
    pub fn place(&mut self, inst: Value, position: Position) {
        if position == Position::Before(inst) {
            return;
        }
        if self.is_placed(inst) {
            self.detach(inst);
        }
        let (block, next) = match position {
            Position::Before(next) => (self.parent(next), Some(next)),
            Position::Start(block) => (block, self.first_inst(block)),
            Position::End(block) => (block, None),
        };
        self.layout.link_inst(inst, block, next);
        match self.op(inst) {
            Op::Phi => self.layout.note_phi(inst, block),
            op if op.is_terminator() => self.connect(block, inst),
            _ => {}
        }
    }

    /// Takes an instruction out of its block. It keeps its operands and its uses.
    pub fn detach(&mut self, inst: Value) {
        if self.op(inst).is_terminator() {
            self.disconnect(self.parent(inst));
        }
        self.layout.unlink_inst(inst);
    }
}

impl Layout {
    pub(super) fn renumber(&mut self, ids: &NewIds) {
        ids.retain(&mut self.insts);
        for links in self.insts.values_mut() {
            ids.update_link(&mut links.previous);
            ids.update_link(&mut links.next);
        }
        for links in self.blocks.values_mut() {
            ids.update_link(&mut links.first);
            ids.update_link(&mut links.last);
            ids.update_link(&mut links.last_phi);
        }
    }

    fn link_block(&mut self, block: Block, previous: Option<Block>) {
        let before = previous.map_or(&mut self.first_block, |id| &mut self.blocks[id].next);
        let next = std::mem::replace(before, block.into());
        *next
            .expand()
            .map_or(&mut self.last_block, |id| &mut self.blocks[id].previous) = block.into();
        let links = &mut self.blocks[block];
        (links.is_placed, links.previous, links.next) = (true, previous.into(), next);
    }

    pub(super) fn unlink_block(&mut self, block: Block) {
        let BlockLinks { previous, next, .. } = self.blocks[block];
        *previous
            .expand()
            .map_or(&mut self.first_block, |id| &mut self.blocks[id].next) = next;
        *next
            .expand()
            .map_or(&mut self.last_block, |id| &mut self.blocks[id].previous) = previous;
        self.blocks[block].is_placed = false;
    }

    fn link_inst(&mut self, inst: Value, block: Block, next: Option<Value>) {
        let ends = &mut self.blocks[block];
        let after = next.map_or(&mut ends.last, |id| &mut self.insts[id].previous);
        let previous = std::mem::replace(after, inst.into());
        *previous
            .expand()
            .map_or(&mut ends.first, |id| &mut self.insts[id].next) = inst.into();
        self.insts[inst] = InstLinks {
            block: block.into(),
            previous,
            next: next.into(),
            sequence: 0,
        };
        self.instruction_count += 1;
        self.number(inst);
    }

    fn note_phi(&mut self, phi: Value, block: Block) {
        let last_phi = &mut self.blocks[block].last_phi;
        let sequence = |inst: Value| self.insts[inst].sequence;
        if last_phi.map(sequence) < Some(sequence(phi)) {
            *last_phi = phi.into();
        }
    }

    fn unlink_inst(&mut self, inst: Value) {
        let InstLinks {
            block,
            previous,
            next,
            ..
        } = std::mem::take(&mut self.insts[inst]);
        let ends = &mut self.blocks[block.expect("the instruction stands in a block")];
        *previous
            .expand()
            .map_or(&mut ends.first, |id| &mut self.insts[id].next) = next;
        *next
            .expand()
            .map_or(&mut ends.last, |id| &mut self.insts[id].previous) = previous;
        if ends.last_phi == inst.into() {
            ends.last_phi = previous;
        }
        self.instruction_count -= 1;
    }

    /// Gives a new instruction a number between those of its neighbours. Where they leave no
    /// room, it spreads out the shortest run of n followers that has more than n² to spare, which
    /// takes amortised logarithmic time (Dietz and Sleator, 1987).
    fn number(&mut self, inst: Value) {
        let InstLinks { previous, next, .. } = self.insts[inst];
        let Some(previous) = previous.expand() else {
            let below_next = next.map(|next| self.insts[next].sequence - STRIDE);
            self.insts[inst].sequence = below_next.unwrap_or(FIRST_SEQUENCE_NUMBER);
            return;
        };
        let low = self.insts[previous].sequence;
        if next.is_none() {
            self.insts[inst].sequence = low + STRIDE;
            return;
        }
        let (mut count, mut beyond) = (1, next.expand());
        let step = loop {
            let Some(limit) = beyond else { break STRIDE };
            let room = self.insts[limit].sequence - low;
            if room > (count + 1) * (count + 1) {
                break room / (count + 1);
            }
            (count, beyond) = (count + 1, self.insts[limit].next.expand());
        };
        let mut current = inst;
        for position in 1..=count {
            self.insts[current].sequence = low + position * step;
            current = self.insts[current].next.expand().unwrap_or(current);
        }
    }
}

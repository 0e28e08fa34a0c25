//! The control-flow graph: its edges, and the edits to it that many passes need.

use super::{Block, Function, Value};
use crate::{Graph, Op, Position};
use smallvec::SmallVec;

impl Function {
    /// Each block that can jump here, once.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.layout.blocks[block].predecessors
    }

    /// Each block that this one can jump to, once.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        &self.layout.blocks[block].successors
    }

    /// The reachable blocks, each after all its predecessors but those on back edges.
    pub fn reverse_post_order(&self) -> Vec<Block> {
        Graph::reverse_post_order(self)
    }

    /// Replaces a block's terminator. Blocks that are no longer successors lose their phi inputs
    /// from it; the inputs of *new* successors are the caller's to add.
    pub fn set_terminator(
        &mut self,
        block: Block,
        op: Op,
        operands: &[Value],
        targets: &[Block],
    ) -> Value {
        let former = self.layout.blocks[block].successors.clone();
        let new = self.create_terminator(op, operands, targets);
        if self.is_terminated(block) {
            let old = self.terminator(block);
            self.set_location(new, self.location(old));
            self.erase(old);
        }
        self.place(new, Position::End(block));
        let mut kept: SmallVec<[Block; 4]> = targets.into();
        kept.sort_unstable();
        for lost in former
            .into_iter()
            .filter(|successor| kept.binary_search(successor).is_err())
        {
            self.remove_phi_inputs(lost, block);
        }
        new
    }

    /// Ends a block with a jump, as `set_terminator` does.
    pub fn set_jump(&mut self, block: Block, target: Block) {
        self.set_terminator(block, Op::Jump, &[], &[target]);
    }

    /// Makes every edge from `block` to `old` lead to `new`. No phi is changed.
    pub fn retarget(&mut self, block: Block, old: Block, new: Block) {
        let terminator = self.terminator(block);
        for target in &mut self.details[terminator].blocks {
            if *target == old {
                *target = new;
            }
        }
        let successors = &mut self.layout.blocks[block].successors;
        let Some(index) = successors.iter().position(|&successor| successor == old) else {
            return;
        };
        if old != new && successors.contains(&new) {
            successors.remove(index);
        } else {
            successors[index] = new;
            self.layout.blocks[new].predecessors.push(block);
        }
        self.forget_predecessor(old, block);
    }

    /// Exchanges the two targets of a branch, as when its condition is inverted.
    pub fn swap_branch_targets(&mut self, block: Block) {
        let branch = self.terminator(block);
        self.details[branch].blocks.swap(0, 1);
        self.layout.blocks[block].successors.reverse();
    }

    /// Removes the input from `predecessor` of each phi in `block`.
    pub fn remove_phi_inputs(&mut self, block: Block, predecessor: Block) {
        for phi in self.phis(block).collect::<SmallVec<[Value; 8]>>() {
            self.remove_phi_input(phi, predecessor);
        }
    }

    /// Makes the phis of `block` take from `new` what they took from `old`.
    pub fn rename_phi_predecessor(&mut self, block: Block, old: Block, new: Block) {
        for phi in self.phis(block).collect::<SmallVec<[Value; 8]>>() {
            if let Some(entry) = self.details[phi]
                .blocks
                .iter_mut()
                .find(|entry| **entry == old)
            {
                *entry = new;
            }
        }
    }

    /// Puts a new block on the edge from `from` to `to`.
    pub fn split_edge(&mut self, from: Block, to: Block) -> Block {
        let middle = self.insert_block_after(from, "edge");
        self.retarget(from, to, middle);
        let jump = self.set_terminator(middle, Op::Jump, &[], &[to]);
        self.set_location(jump, self.location(self.terminator(from)));
        self.rename_phi_predecessor(to, from, middle);
        middle
    }

    /// Moves `inst` and all after it to a new block, which the old one then jumps to. The time
    /// grows with what is moved, so split a long block from its end.
    pub fn split_block_before(&mut self, inst: Value, name: &'static str) -> Block {
        let head = self.parent(inst);
        let tail = self.insert_block_after(head, name);
        self.move_tail(inst, tail);
        let jump = self.set_terminator(head, Op::Jump, &[], &[tail]);
        self.set_location(jump, self.location(inst));
        tail
    }

    /// Joins `block` onto its only predecessor, which must have no other successor.
    pub fn merge_into_predecessor(&mut self, block: Block) {
        let predecessor = self.predecessors(block)[0];
        for phi in self.phis(block).collect::<SmallVec<[Value; 8]>>() {
            self.replace(phi, self.operand(phi, 0));
        }
        self.erase(self.terminator(predecessor));
        self.move_tail(self.first_non_phi(block), predecessor);
        self.layout.unlink_block(block);
    }

    /// Moves `first` and all after it to the end of an unfinished block.
    fn move_tail(&mut self, first: Value, destination: Block) {
        let source = self.parent(first);
        let mut next = Some(first);
        while let Some(inst) = next {
            next = self.next_inst(inst);
            self.place(inst, Position::End(destination));
        }
        for successor in self.layout.blocks[destination].successors.clone() {
            self.rename_phi_predecessor(successor, source, destination);
        }
    }

    /// Deletes a block that live code does not jump to, with its inputs to the phis of its successors.
    pub fn remove_block(&mut self, block: Block) {
        for successor in self.layout.blocks[block].successors.clone() {
            self.remove_phi_inputs(successor, block);
        }
        while let Some(inst) = self.last_inst(block) {
            self.erase(inst);
        }
        self.layout.unlink_block(block);
    }

    /// Deletes the blocks that the entry does not lead to, and says whether there were any.
    pub fn remove_unreachable_blocks(&mut self) -> bool {
        let mut reachable = vec![false; self.block_capacity()];
        for block in self.reverse_post_order() {
            reachable[block.as_u32() as usize] = true;
        }
        let dead: Vec<Block> = self
            .blocks()
            .filter(|block| !reachable[block.as_u32() as usize])
            .collect();
        for &block in dead.iter().rev() {
            self.remove_block(block);
        }
        !dead.is_empty()
    }

    /// Records the edges of a terminator that has just been placed.
    pub(super) fn connect(&mut self, block: Block, terminator: Value) {
        for &target in &self.details[terminator].blocks {
            let predecessors = &mut self.layout.blocks[target].predecessors;
            let is_repeat = predecessors.last() == Some(&block);
            if !is_repeat {
                predecessors.push(block);
                self.layout.blocks[block].successors.push(target);
            }
        }
    }

    /// Forgets the edges out of a block that is losing its terminator.
    pub(super) fn disconnect(&mut self, block: Block) {
        for successor in std::mem::take(&mut self.layout.blocks[block].successors) {
            self.forget_predecessor(successor, block);
        }
    }

    fn forget_predecessor(&mut self, block: Block, predecessor: Block) {
        let predecessors = &mut self.layout.blocks[block].predecessors;
        if let Some(index) = predecessors.iter().rposition(|&other| other == predecessor) {
            predecessors.remove(index);
        }
    }
}

impl Graph for Function {
    fn root(&self) -> Block {
        self.entry()
    }

    fn capacity(&self) -> usize {
        self.block_capacity()
    }

    #[inline]
    fn edges_from(&self, block: Block) -> &[Block] {
        self.successors(block)
    }

    #[inline]
    fn edges_to(&self, block: Block) -> &[Block] {
        self.predecessors(block)
    }
}

//! Natural loops and how they nest.
//!
//! An edge to a block that dominates its source is a *back edge*, from a *latch* to a *header*.
//! The loop is the header and all that reaches a latch without passing through it. Two such loops
//! are nested or apart, so they form a forest. A cycle that can be entered at two places has no
//! header and is no loop here; [`Loops::is_reducible`] says whether there is one.

use crate::{Analyses, Analysis, Changed, Listing};
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl, packed_option::PackedOption};
use rustc_hash::FxHashSet;
use std::ops::Range;
use warpcc_ir::{Block, DominatorTree, Function, Symbols, Value};

/// A natural loop. The id means nothing once the analysis is computed again; the header lasts.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

#[derive(Clone, Debug)]
struct LoopData {
    header: Block,
    parent: Option<Loop>,
    children: Vec<Loop>,
    blocks: Vec<Block>,
    depth: u32,
    /// The loop's run in a preorder walk of the forest, which makes nesting a range check.
    subtree: Range<u32>,
}

/// The loops of a function. Blocks that are newer than the analysis are in no loop.
#[derive(Clone, Debug, Default)]
pub struct Loops {
    /// Inner loops come before those around them.
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, PackedOption<Loop>>,
    is_reducible: bool,
}

impl Loops {
    pub fn new(func: &Function, dominators: &DominatorTree) -> Loops {
        let mut loops = Loops {
            is_reducible: true,
            ..Loops::default()
        };
        for &header in dominators.reverse_post_order().iter().rev() {
            let mut latches = Vec::new();
            for &from in func.predecessors(header) {
                if dominators.dominates(header, from) {
                    latches.push(from);
                } else if dominators.rank(from) > dominators.rank(header) {
                    loops.is_reducible = false;
                }
            }
            if !latches.is_empty() {
                loops.discover(func, dominators, header, latches);
            }
        }
        loops.number_forest();
        for &block in dominators.reverse_post_order() {
            let mut around = loops.innermost(block);
            while let Some(id) = around {
                loops.loops[id].blocks.push(block);
                around = loops.parent(id);
            }
        }
        loops
    }

    /// Walks back from the latches. Inner loops are known already, and are crossed in one step.
    fn discover(
        &mut self,
        func: &Function,
        dominators: &DominatorTree,
        header: Block,
        mut stack: Vec<Block>,
    ) {
        let id = self.loops.push(LoopData {
            header,
            parent: None,
            children: Vec::new(),
            blocks: Vec::new(),
            depth: 1,
            subtree: 0..1,
        });
        self.innermost[header] = id.into();
        while let Some(block) = stack.pop() {
            match self.around(block).last() {
                Some(outermost) if outermost == id => {}
                Some(inner) => {
                    self.loops[inner].parent = Some(id);
                    self.loops[id].subtree.end += self.loops[inner].subtree.end;
                    stack.extend(func.predecessors(self.header(inner)));
                }
                None if dominators.is_reachable(block) => {
                    self.innermost[block] = id.into();
                    stack.extend(func.predecessors(block));
                }
                None => {}
            }
        }
    }

    /// Until now each `subtree` has held only its size.
    fn number_forest(&mut self) {
        let mut next_top_level = 0;
        for id in self.loops.keys().rev() {
            let size = self.loops[id].subtree.end;
            let start = match self.parent(id) {
                Some(parent) => {
                    self.loops[id].depth = self.depth(parent) + 1;
                    self.loops[parent].children.push(id);
                    self.loops[parent].subtree.end += size;
                    self.loops[parent].subtree.end - size
                }
                None => {
                    next_top_level += size;
                    next_top_level - size
                }
            };
            self.loops[id].subtree = start..start + 1;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// Whether every cycle of the graph is a natural loop.
    pub fn is_reducible(&self) -> bool {
        self.is_reducible
    }

    /// Every loop, before those around it. Reversed, the headers are in reverse post-order.
    pub fn innermost_first(&self) -> impl DoubleEndedIterator<Item = Loop> + use<> {
        self.loops.keys()
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block].expand()
    }

    /// The loops that hold `block`, from the inside out.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Loop> + '_ {
        std::iter::successors(self.innermost(block), |&id| self.parent(id))
    }

    /// The loop that `block` is the header of.
    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost(block).filter(|&id| self.header(id) == block)
    }

    /// How many loops hold `block`.
    pub fn block_depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |id| self.depth(id))
    }

    /// 1 for an outermost loop.
    pub fn depth(&self, id: Loop) -> u32 {
        self.loops[id].depth
    }

    pub fn header(&self, id: Loop) -> Block {
        self.loops[id].header
    }

    pub fn parent(&self, id: Loop) -> Option<Loop> {
        self.loops[id].parent
    }

    pub fn children(&self, id: Loop) -> &[Loop] {
        &self.loops[id].children
    }

    /// In reverse post-order, so the header first; those of inner loops included.
    pub fn blocks(&self, id: Loop) -> &[Block] {
        &self.loops[id].blocks
    }

    /// A loop encloses itself.
    pub fn encloses(&self, outer: Loop, inner: Loop) -> bool {
        self.loops[outer]
            .subtree
            .contains(&self.loops[inner].subtree.start)
    }

    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.innermost(block)
            .is_some_and(|inner| self.encloses(id, inner))
    }

    /// Whether `value` is defined outside the loop.
    pub fn is_invariant(&self, func: &Function, id: Loop, value: Value) -> bool {
        func.block_of(value)
            .is_none_or(|block| !self.contains(id, block))
    }

    /// The blocks that jump back to the header.
    pub fn latches(&self, func: &Function, id: Loop) -> impl Iterator<Item = Block> {
        let predecessors = func.predecessors(self.header(id)).iter().copied();
        predecessors.filter(move |&block| self.contains(id, block))
    }

    /// The latch, if there is only one.
    pub fn latch(&self, func: &Function, id: Loop) -> Option<Block> {
        only(self.latches(func, id))
    }

    /// The blocks outside that jump to the header.
    pub fn entering_blocks(&self, func: &Function, id: Loop) -> impl Iterator<Item = Block> {
        let predecessors = func.predecessors(self.header(id)).iter().copied();
        predecessors.filter(move |&block| !self.contains(id, block))
    }

    /// The only block that enters the loop, if it leads nowhere else.
    pub fn preheader(&self, func: &Function, id: Loop) -> Option<Block> {
        only(self.entering_blocks(func, id)).filter(|&block| func.successors(block).len() == 1)
    }

    /// The edges that leave the loop, as (inside, outside).
    pub fn exit_edges(&self, func: &Function, id: Loop) -> impl Iterator<Item = (Block, Block)> {
        let edges_from = |&from: &Block| func.successors(from).iter().map(move |&to| (from, to));
        let edges = self.blocks(id).iter().flat_map(edges_from);
        edges.filter(move |&(_, to)| !self.contains(id, to))
    }

    /// The blocks inside that can leave the loop, each once.
    pub fn exiting_blocks(&self, func: &Function, id: Loop) -> Vec<Block> {
        let mut blocks: Vec<Block> = self.exit_edges(func, id).map(|edge| edge.0).collect();
        blocks.dedup();
        blocks
    }

    /// The blocks outside that the loop can leave to, each once.
    pub fn exit_blocks(&self, func: &Function, id: Loop) -> Vec<Block> {
        let mut blocks: Vec<Block> = self.exit_edges(func, id).map(|edge| edge.1).collect();
        if blocks.len() > 1 {
            let mut seen = FxHashSet::default();
            blocks.retain(|&block| seen.insert(block));
        }
        blocks
    }
}

fn only(mut blocks: impl Iterator<Item = Block>) -> Option<Block> {
    blocks.next().filter(|_| blocks.next().is_none())
}

impl Analysis for Loops {
    const NAME: &'static str = "loops";
    const SPOILT_BY: Changed = Changed::ControlFlow;

    fn compute(func: &Function, _: &Symbols, analyses: &mut Analyses) -> Self {
        Loops::new(func, &analyses.dominators(func))
    }

    fn print(&self, listing: &mut Listing) {
        for id in self.innermost_first().rev() {
            listing.line(format!(
                "  loop {} at depth {}: blocks {}, latches {}, exits {}",
                listing.block(self.header(id)),
                self.depth(id),
                listing.blocks(self.blocks(id).iter().copied()),
                listing.blocks(self.latches(listing.func, id)),
                listing.blocks(self.exit_blocks(listing.func, id)),
            ));
        }
        if !self.is_reducible {
            listing.line("  and a cycle with more than one entry");
        }
    }
}

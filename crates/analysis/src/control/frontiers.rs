//! Dominance frontiers: the blocks just beyond what a block dominates.
//!
//! A definition in block A meets other definitions of the same variable first in A's frontier, so
//! that is where phis go (Cytron et al., 1991). A join is in the frontier of every block from one
//! of its predecessors up to, but not including, its own immediate dominator.
//!
//! Written out, the frontiers of a ladder of branches take quadratic space. So only the edges into
//! joins are kept, each with how far up the dominator tree it counts. In preorder of their sources,
//! the edges out of one subtree lie together, and a tree of minima finds those that count far enough
//! up. A query costs a logarithm for each block that it finds.

use crate::{Analyses, Analysis, Changed, Listing};
use cranelift_entity::{SecondaryMap, packed_option::PackedOption};
use smallvec::SmallVec;
use warpcc_ir::{Block, DominatorTree, Function, Symbols};

/// The frontier of each reachable block.
#[derive(Clone, Debug)]
pub struct DominanceFrontiers {
    regions: SecondaryMap<Block, Region>,
    /// The target of each edge.
    joins: Vec<Block>,
    /// For each edge, the least depth of a block in whose frontier it puts its target.
    tops: Minima,
}

/// A block's depth in the dominator tree, and the edges whose sources it dominates.
#[derive(Clone, Debug, Default)]
struct Region {
    depth: u32,
    edges: std::ops::Range<u32>,
}

impl DominanceFrontiers {
    pub fn new(func: &Function, dominators: &DominatorTree) -> DominanceFrontiers {
        DominanceFrontiers::of_graph(dominators, |block| func.successors(block))
    }

    pub(super) fn of_graph<'graph>(
        dominators: &DominatorTree,
        edges_from: impl Fn(Block) -> &'graph [Block],
    ) -> DominanceFrontiers {
        let mut regions: SecondaryMap<Block, Region> = SecondaryMap::new();
        regions.resize(dominators.capacity());
        for &block in dominators.preorder() {
            let parent = dominators.immediate_dominator(block);
            regions[block].depth = parent.map_or(0, |parent| regions[parent].depth + 1);
        }
        let (mut joins, mut tops) = (Vec::new(), Vec::new());
        let mut latest_source: SecondaryMap<Block, PackedOption<Block>> = SecondaryMap::new();
        latest_source.resize(dominators.capacity());
        for &source in dominators.preorder() {
            let first = joins.len() as u32;
            for &join in edges_from(source) {
                // Above where it meets an earlier edge to the same join, that one counts instead.
                let top = match std::mem::replace(&mut latest_source[join], source.into()).expand()
                {
                    Some(other) => regions[dominators.common_dominator(other, source)].depth + 1,
                    None => 0,
                };
                let top = top.max(regions[join].depth);
                if top <= regions[source].depth {
                    joins.push(join);
                    tops.push(top);
                }
            }
            regions[source].edges = first..joins.len() as u32;
        }
        for &block in dominators.preorder() {
            let last = *dominators.subtree(block).last().unwrap_or(&block);
            regions[block].edges.end = regions[last].edges.end;
        }
        DominanceFrontiers {
            regions,
            joins,
            tops: Minima::new(&tops),
        }
    }

    /// Each block once, in no particular order.
    pub fn of(&self, block: Block) -> impl Iterator<Item = Block> {
        let edges = self.tops.at_most(&self.regions[block]);
        edges.into_iter().map(|edge| self.joins[edge])
    }

    pub fn search(&self) -> FrontierSearch<'_> {
        FrontierSearch {
            frontiers: self,
            tops: self.tops.clone(),
            followed: Vec::new(),
            is_found: SecondaryMap::new(),
        }
    }
}

/// The union of many frontiers, found in time that does not grow with how much they overlap.
pub struct FrontierSearch<'frontiers> {
    frontiers: &'frontiers DominanceFrontiers,
    /// With the edges that have been `followed` taken out.
    tops: Minima,
    followed: Vec<usize>,
    is_found: SecondaryMap<Block, bool>,
}

impl FrontierSearch<'_> {
    /// The part of a block's frontier that this search has not found before.
    pub fn more_of(&mut self, block: Block) -> SmallVec<[Block; 4]> {
        let mut found = SmallVec::new();
        for edge in self.tops.at_most(&self.frontiers.regions[block]) {
            self.tops.set(edge, u32::MAX);
            self.followed.push(edge);
            let join = self.frontiers.joins[edge];
            if !std::mem::replace(&mut self.is_found[join], true) {
                found.push(join);
            }
        }
        found
    }

    /// The blocks that need a phi for a variable defined in `definitions`. A phi is itself a
    /// definition, so this is the frontier, the frontier of that, and so on. It starts a new search,
    /// which leaves out and does not follow the blocks that are not `wanted`.
    pub fn iterated(
        &mut self,
        definitions: impl IntoIterator<Item = Block>,
        mut wanted: impl FnMut(Block) -> bool,
    ) -> Vec<Block> {
        for edge in self.followed.drain(..) {
            self.tops.set(edge, self.frontiers.tops.get(edge));
            self.is_found[self.frontiers.joins[edge]] = false;
        }
        let mut joins = Vec::new();
        for block in definitions {
            joins.extend(self.more_of(block).into_iter().filter(|&join| wanted(join)));
        }
        let mut next = 0;
        while let Some(&join) = joins.get(next) {
            joins.extend(self.more_of(join).into_iter().filter(|&join| wanted(join)));
            next += 1;
        }
        joins
    }
}

/// A binary tree in a vector. Its second half is a list of numbers, and each node before that holds
/// the lesser of the two at twice its index.
#[derive(Clone, Debug)]
struct Minima(Vec<u32>);

impl Minima {
    fn new(numbers: &[u32]) -> Minima {
        let mut nodes = [numbers, numbers].concat();
        for node in (1..numbers.len()).rev() {
            nodes[node] = nodes[2 * node].min(nodes[2 * node + 1]);
        }
        Minima(nodes)
    }

    fn first_leaf(&self) -> usize {
        self.0.len() / 2
    }

    fn get(&self, index: usize) -> u32 {
        self.0[self.first_leaf() + index]
    }

    fn set(&mut self, index: usize, mut number: u32) {
        let mut node = self.first_leaf() + index;
        while std::mem::replace(&mut self.0[node], number) != number && node > 1 {
            number = number.min(self.0[node ^ 1]);
            node /= 2;
        }
    }

    /// The indices among a region's edges whose numbers are no more than its depth.
    fn at_most(&self, region: &Region) -> SmallVec<[usize; 4]> {
        let mut start = self.first_leaf() + region.edges.start as usize;
        let mut end = self.first_leaf() + region.edges.end as usize;
        let mut nodes: SmallVec<[usize; 16]> = SmallVec::new();
        while start < end {
            nodes.extend((start % 2 == 1).then_some(start));
            nodes.extend((end % 2 == 1).then_some(end - 1));
            (start, end) = (start.div_ceil(2), end / 2);
        }
        let mut found = SmallVec::new();
        while let Some(node) = nodes.pop() {
            if self.0[node] <= region.depth {
                match node.checked_sub(self.first_leaf()) {
                    Some(index) => found.push(index),
                    None => nodes.extend([2 * node, 2 * node + 1]),
                }
            }
        }
        found
    }
}

impl Analysis for DominanceFrontiers {
    const NAME: &'static str = "frontiers";
    const SPOILT_BY: Changed = Changed::ControlFlow;

    fn compute(func: &Function, _: &Symbols, analyses: &mut Analyses) -> Self {
        DominanceFrontiers::new(func, &analyses.dominators(func))
    }

    fn print(&self, listing: &mut Listing) {
        let dominators = DominatorTree::new(listing.func);
        for block in listing.func.blocks() {
            let mut frontier: Vec<Block> = self.of(block).collect();
            frontier.sort_by_key(|&join| dominators.rank(join));
            let frontier = listing.blocks(frontier);
            listing.line(format!("  {}: {frontier}", listing.block(block)));
        }
    }
}

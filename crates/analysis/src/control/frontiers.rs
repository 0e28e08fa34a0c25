//! Dominance frontiers: the blocks just beyond what a block dominates.
//!
//! A definition in block A meets other definitions of the same variable first in A's frontier, so
//! that is where phis go (Cytron et al., 1991). A join is in the frontier of every block from one
//! of its predecessors up to, but not including, its own immediate dominator.

use crate::{Analyses, Analysis, Changed, Listing};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use warpcc_ir::{Block, DominatorTree, Function, Symbols};

/// The frontier of each reachable block.
#[derive(Clone, Debug)]
pub struct DominanceFrontiers {
    frontiers: SecondaryMap<Block, SmallVec<[Block; 4]>>,
}

impl DominanceFrontiers {
    pub fn new(func: &Function, dominators: &DominatorTree) -> DominanceFrontiers {
        let mut frontiers: SecondaryMap<Block, SmallVec<[Block; 4]>> = SecondaryMap::new();
        for &join in dominators.reverse_post_order() {
            let limit = dominators.immediate_dominator(join);
            for &predecessor in func.predecessors(join) {
                let mut runner = dominators.is_reachable(predecessor).then_some(predecessor);
                while let Some(block) = runner
                    && runner != limit
                    && frontiers[block].last() != Some(&join)
                {
                    frontiers[block].push(join);
                    runner = dominators.immediate_dominator(block);
                }
            }
        }
        DominanceFrontiers { frontiers }
    }

    /// In reverse post-order.
    pub fn of(&self, block: Block) -> &[Block] {
        &self.frontiers[block]
    }

    /// The blocks that need a phi for a variable defined in `definitions`. A phi is itself a
    /// definition, so this is the frontier, the frontier of that, and so on.
    pub fn iterated(&self, definitions: impl IntoIterator<Item = Block>) -> Vec<Block> {
        let mut worklist: Vec<Block> = definitions.into_iter().collect();
        let mut seen = FxHashSet::default();
        let mut joins = Vec::new();
        while let Some(block) = worklist.pop() {
            for &join in self.of(block) {
                if seen.insert(join) {
                    joins.push(join);
                    worklist.push(join);
                }
            }
        }
        joins
    }
}

impl Analysis for DominanceFrontiers {
    const NAME: &'static str = "frontiers";
    const SPOILT_BY: Changed = Changed::ControlFlow;

    fn compute(func: &Function, _: &Symbols, analyses: &mut Analyses) -> Self {
        DominanceFrontiers::new(func, &analyses.dominators(func))
    }

    fn print(&self, listing: &mut Listing) {
        for block in listing.func.blocks() {
            let frontier = listing.blocks(self.of(block).iter().copied());
            listing.line(format!("  {}: {frontier}", listing.block(block)));
        }
    }
}

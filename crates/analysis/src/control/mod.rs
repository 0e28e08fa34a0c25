//! The shape of the control-flow graph. Only a change to blocks or edges spoils these analyses.
//!
//! The dominator tree itself is in `warpcc_ir`, whose verifier needs it.

mod frequency;
mod frontiers;
mod loops;
mod post_dominators;

pub use frequency::BlockFrequencies;
pub use frontiers::{DominanceFrontiers, FrontierSearch};
pub use loops::{Loop, Loops};
pub use post_dominators::PostDominatorTree;

use crate::{Analyses, Analysis, Changed, Listing};
use std::sync::Arc;
use warpcc_ir::{Block, DominatorTree, Function, Symbols, Value};

/// Whether an edge comes back to `block` from no earlier in reverse post-order. Every cycle has such
/// a block: the header of a loop, or one of the entries of an irreducible cycle.
pub fn starts_cycle(func: &Function, dominators: &DominatorTree, block: Block) -> bool {
    func.predecessors(block)
        .iter()
        .any(|&from| dominators.rank(from) >= dominators.rank(block))
}

/// Whether `value` is computed before control enters `block`, and so is the same along each edge into it.
pub fn is_defined_above(
    func: &Function,
    dominators: &DominatorTree,
    value: Value,
    block: Block,
) -> bool {
    match func.block_of(value) {
        Some(home) => home != block && dominators.dominates(home, block),
        None => !func.op(value).is_instruction(),
    }
}

impl Analyses {
    pub fn dominators(&mut self, func: &Function) -> Arc<DominatorTree> {
        self.get_or_compute(|_| DominatorTree::new(func))
    }

    pub fn post_dominators(&mut self, func: &Function) -> Arc<PostDominatorTree> {
        self.get_or_compute(|_| PostDominatorTree::new(func))
    }

    pub fn frontiers(&mut self, func: &Function) -> Arc<DominanceFrontiers> {
        self.get_or_compute(|analyses| DominanceFrontiers::new(func, &analyses.dominators(func)))
    }

    pub fn loops(&mut self, func: &Function) -> Arc<Loops> {
        self.get_or_compute(|analyses| Loops::new(func, &analyses.dominators(func)))
    }
}

impl Analysis for DominatorTree {
    const NAME: &'static str = "dominators";
    const SPOILT_BY: Changed = Changed::ControlFlow;

    fn compute(func: &Function, _: &Symbols, _: &mut Analyses) -> Self {
        DominatorTree::new(func)
    }

    fn print(&self, listing: &mut Listing) {
        for &block in self.preorder() {
            let children = listing.blocks(self.children(block));
            listing.line(format!(
                "  {} immediately dominates {children}",
                listing.block(block)
            ));
        }
    }
}

//! Post-dominators: B post-dominates A when every path from A out of the function passes through B.
//!
//! They are the dominators of the reversed graph, whose root is an imaginary exit block that
//! follows every `ret` and `unreachable`. A loop that nothing leaves has no path out, so one of its
//! blocks gets an imaginary edge to the exit as well.

use crate::{Analyses, Analysis, Changed, DominanceFrontiers, Listing};
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use warpcc_ir::{Block, DominatorTree, Function, Graph, Symbols};

/// The tree in which each block's parent is its immediate post-dominator.
#[derive(Clone, Debug)]
pub struct PostDominatorTree {
    tree: DominatorTree,
    exit: Block,
}

impl PostDominatorTree {
    pub fn new(func: &Function) -> PostDominatorTree {
        let graph = ReversedGraph::new(func);
        PostDominatorTree {
            tree: DominatorTree::new(&graph),
            exit: graph.exit,
        }
    }

    /// A block post-dominates itself.
    pub fn post_dominates(&self, later: Block, earlier: Block) -> bool {
        self.tree.dominates(later, earlier)
    }

    /// Where all paths from `block` first meet again; `None` if they leave the function apart.
    pub fn immediate_post_dominator(&self, block: Block) -> Option<Block> {
        self.tree
            .immediate_dominator(block)
            .filter(|&parent| parent != self.exit)
    }

    /// For each block, the branches that decide whether it runs: those with one edge that must
    /// lead to it and another that need not (Ferrante, Ottenstein and Warren, 1987). They are its
    /// dominance frontier in the reversed graph.
    pub fn control_dependences(&self, func: &Function) -> DominanceFrontiers {
        DominanceFrontiers::of_graph(&self.tree, |block| match block == self.exit {
            true => &[],
            false => func.predecessors(block),
        })
    }
}

struct ReversedGraph<'func> {
    func: &'func Function,
    exit: Block,
    /// The blocks that have an imaginary edge to the exit.
    last_blocks: Vec<Block>,
    /// For those blocks, their real successors and the exit.
    extended_successors: SecondaryMap<Block, Vec<Block>>,
}

impl<'func> ReversedGraph<'func> {
    fn new(func: &'func Function) -> Self {
        let mut graph = ReversedGraph {
            func,
            exit: Block::new(func.block_capacity()),
            last_blocks: Vec::new(),
            extended_successors: SecondaryMap::new(),
        };
        let real_ends = func
            .blocks()
            .filter(|&block| func.successors(block).is_empty());
        let mut leads_out = EntitySet::with_capacity(func.block_capacity());
        for block in real_ends.chain(func.reverse_post_order().into_iter().rev()) {
            if !leads_out.contains(block) {
                graph.connect_to_exit(block, &mut leads_out);
            }
        }
        graph
    }

    fn connect_to_exit(&mut self, block: Block, leads_out: &mut EntitySet<Block>) {
        self.last_blocks.push(block);
        self.extended_successors[block] = [self.func.successors(block), &[self.exit]].concat();
        let mut stack = vec![block];
        while let Some(block) = stack.pop() {
            if leads_out.insert(block) {
                stack.extend(self.func.predecessors(block));
            }
        }
    }
}

impl Graph for ReversedGraph<'_> {
    fn root(&self) -> Block {
        self.exit
    }

    fn capacity(&self) -> usize {
        self.exit.index() + 1
    }

    fn edges_from(&self, block: Block) -> &[Block] {
        if block == self.exit {
            &self.last_blocks
        } else {
            self.func.predecessors(block)
        }
    }

    fn edges_to(&self, block: Block) -> &[Block] {
        match &self.extended_successors[block][..] {
            [] if block != self.exit => self.func.successors(block),
            extended => extended,
        }
    }
}

impl Analysis for PostDominatorTree {
    const NAME: &'static str = "post-dominators";
    const SPOILT_BY: Changed = Changed::ControlFlow;

    fn compute(func: &Function, _: &Symbols, _: &mut Analyses) -> Self {
        PostDominatorTree::new(func)
    }

    fn print(&self, listing: &mut Listing) {
        for block in listing.func.blocks() {
            let parent = self.immediate_post_dominator(block);
            let parent = parent.map_or("the exit", |parent| listing.block(parent));
            listing.line(format!("  {} must lead to {parent}", listing.block(block)));
        }
    }
}

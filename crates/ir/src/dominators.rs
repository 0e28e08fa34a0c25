//! Dominators: block A dominates block B when every path from the entry to B passes through A.
//!
//! SSA form is defined in these terms, so the tree lives here, where the verifier can use it.
//! The algorithm is that of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm":
//! a block's immediate dominator is the nearest common dominator of its predecessors, and
//! applying that rule in reverse post-order settles in a sweep or two.

use crate::{Block, Function, Use, Value};
use cranelift_entity::EntityRef;

/// A graph of blocks with one root. Post-dominators come from a reversed one.
pub trait Graph {
    fn root(&self) -> Block;
    /// One more than the greatest block id.
    fn capacity(&self) -> usize;
    fn edges_from(&self, block: Block) -> &[Block];
    fn edges_to(&self, block: Block) -> &[Block];

    /// The blocks that the root leads to. Where there is a choice, a first target comes first.
    fn reverse_post_order(&self) -> Vec<Block> {
        let mut order = Vec::with_capacity(self.capacity());
        let mut seen = vec![false; self.capacity()];
        let mut stack = vec![(self.root(), self.edges_from(self.root()).iter())];
        seen[self.root().index()] = true;
        while let Some((block, edges)) = stack.last_mut() {
            match edges.next_back() {
                Some(&next) if seen[next.index()] => {}
                Some(&next) => {
                    seen[next.index()] = true;
                    stack.push((next, self.edges_from(next).iter()));
                }
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        order
    }
}

/// The rank of a block that the root does not lead to.
const UNREACHABLE: u32 = u32::MAX;

/// The tree in which each block's parent is its immediate dominator.
///
/// Inside, a block is known by its rank: its index in reverse post-order.
#[derive(Clone, Debug)]
pub struct DominatorTree {
    order: Vec<Block>,
    ranks: Vec<u32>,
    parents: Vec<u32>,
    /// Each subtree is a contiguous run of this list, which makes dominance a range check.
    preorder: Vec<Block>,
    subtrees: Vec<std::ops::Range<u32>>,
}

impl DominatorTree {
    pub fn new(graph: &impl Graph) -> DominatorTree {
        let order = graph.reverse_post_order();
        let mut ranks = vec![UNREACHABLE; graph.capacity()];
        for (rank, block) in (0..).zip(&order) {
            ranks[block.index()] = rank;
        }
        let parents = find_parents(graph, &order, &ranks);
        let subtrees = number_subtrees(&parents);
        let mut preorder = order.clone();
        for (&block, subtree) in order.iter().zip(&subtrees) {
            preorder[subtree.start as usize] = block;
        }
        DominatorTree {
            order,
            ranks,
            parents,
            preorder,
            subtrees,
        }
    }

    pub fn reverse_post_order(&self) -> &[Block] {
        &self.order
    }

    /// A depth-first walk of the tree. Like reverse post-order, it puts dominators first.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// A block's index in reverse post-order; `None` if it is unreachable, or newer than the tree.
    #[inline]
    pub fn rank(&self, block: Block) -> Option<usize> {
        self.ranks
            .get(block.index())
            .filter(|&&rank| rank != UNREACHABLE)
            .map(|&rank| rank as usize)
    }

    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.rank(block).is_some()
    }

    #[inline]
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        let rank = self.rank(block).filter(|&rank| rank != 0)?;
        Some(self.order[self.parents[rank] as usize])
    }

    /// The blocks that `block` dominates, itself first, in preorder.
    #[inline]
    pub fn subtree(&self, block: Block) -> &[Block] {
        let range = self
            .rank(block)
            .map_or(0..0, |rank| self.subtrees[rank].clone());
        &self.preorder[range.start as usize..range.end as usize]
    }

    /// The blocks whose immediate dominator is `block`, in reverse post-order.
    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        let mut rest = self.subtree(block).get(1..).unwrap_or_default();
        std::iter::from_fn(move || {
            let child = *rest.first()?;
            rest = &rest[self.subtree(child).len()..];
            Some(child)
        })
    }

    /// A reachable block dominates itself. An unreachable one neither dominates nor is dominated.
    #[inline]
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        match (self.rank(above), self.rank(below)) {
            (Some(above), Some(below)) => {
                self.subtrees[above].contains(&self.subtrees[below].start)
            }
            _ => false,
        }
    }

    /// The nearest block that dominates two reachable blocks.
    pub fn common_dominator(&self, first: Block, second: Block) -> Block {
        let (first, second) = (self.ranks[first.index()], self.ranks[second.index()]);
        self.order[intersect(&self.parents, first, second) as usize]
    }

    /// Whether `value` has been computed whenever `inst` is reached.
    pub fn is_available_at(&self, func: &Function, value: Value, inst: Value) -> bool {
        match func.block_of(value) {
            None => !func.op(value).is_instruction(),
            Some(block) if block == func.parent(inst) => func.comes_before(value, inst),
            Some(block) => self.dominates(block, func.parent(inst)),
        }
    }

    /// Whether `value` could be this operand. A phi reads its operands at the ends of its predecessors.
    pub fn is_available_for(&self, func: &Function, value: Value, usage: Use) -> bool {
        let point = match func.op(usage.user) {
            crate::Op::Phi => func.terminator(func.block_of_use(usage)),
            _ => usage.user,
        };
        self.is_available_at(func, value, point)
    }
}

fn find_parents(graph: &impl Graph, order: &[Block], ranks: &[u32]) -> Vec<u32> {
    let mut parents = vec![UNREACHABLE; order.len()];
    parents[0] = 0;
    let mut incoming: Vec<u32> = Vec::new();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (rank, &block) in order.iter().enumerate().skip(1) {
            incoming.clear();
            incoming.extend(graph.edges_to(block).iter().map(|from| ranks[from.index()]));
            incoming.retain(|&from| from != UNREACHABLE && parents[from as usize] != UNREACHABLE);
            // Deepest first, so that a ladder of branches to one block is climbed only once.
            incoming.sort_unstable_by(|first, second| second.cmp(first));
            let parent = incoming
                .iter()
                .copied()
                .reduce(|first, second| intersect(&parents, first, second));
            let parent = parent.expect("a predecessor comes earlier in reverse post-order");
            changed |= std::mem::replace(&mut parents[rank], parent) != parent;
        }
    }
    parents
}

/// Climbs from two blocks until the paths meet. A parent always has the lower rank.
fn intersect(parents: &[u32], mut first: u32, mut second: u32) -> u32 {
    while first != second {
        if first > second {
            first = parents[first as usize];
        } else {
            second = parents[second as usize];
        }
    }
    first
}

/// The run of preorder numbers that each block's subtree takes up.
fn number_subtrees(parents: &[u32]) -> Vec<std::ops::Range<u32>> {
    let mut sizes = vec![1; parents.len()];
    for rank in (1..parents.len()).rev() {
        sizes[parents[rank] as usize] += sizes[rank];
    }
    // Each range starts as the block alone, and grows as its children are laid out behind it.
    let mut subtrees = vec![0..1; parents.len()];
    for rank in 1..parents.len() {
        let parent = &mut subtrees[parents[rank] as usize];
        let start = parent.end;
        parent.end += sizes[rank];
        subtrees[rank] = start..start + 1;
    }
    subtrees
}

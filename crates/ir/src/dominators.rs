//! Dominators: block A dominates block B when every path from the entry to B passes through A.
//!
//! SSA form is defined in these terms, so the tree lives here, where the verifier can use it.
//! The algorithm is that of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm":
//! a block's immediate dominator is the nearest common dominator of its predecessors, and
//! applying that rule in reverse post-order settles in a sweep or two. Each block also has a
//! short cut up the tree, so that a ladder of branches is not climbed one rung at a time.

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
        let mut stack = Vec::with_capacity(self.capacity());
        stack.push((self.root(), self.edges_from(self.root()).iter()));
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
    links: Vec<Link>,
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
        let links = find_parents(graph, &order, &ranks);
        let subtrees = number_subtrees(&links);
        let mut preorder = order.clone();
        for (&block, subtree) in order.iter().zip(&subtrees) {
            preorder[subtree.start as usize] = block;
        }
        DominatorTree {
            order,
            ranks,
            links,
            preorder,
            subtrees,
        }
    }

    /// One more than the greatest block id of the graph, for sizing side tables.
    pub fn capacity(&self) -> usize {
        self.ranks.len()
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
        Some(self.order[self.links[rank].parent as usize])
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
        self.order[intersect(&self.links, first, second) as usize]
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

/// The ways up from a block. The short cuts are those of Myers, "An Applicative Random-Access Stack",
/// 1983, by which any ancestor is a logarithmic number of steps away.
#[derive(Clone, Copy, Debug, Default)]
struct Link {
    parent: u32,
    short_cut: u32,
    /// How many levels the short cut climbs.
    length: u32,
}

impl Link {
    fn below(links: &[Link], parent: u32) -> Link {
        let first = links[parent as usize];
        let second = links[first.short_cut as usize];
        let (short_cut, length) = match first.length == second.length {
            true => (second.short_cut, 2 * first.length + 1),
            false => (parent, 1),
        };
        Link {
            parent,
            short_cut,
            length,
        }
    }

    /// The furthest step that does not pass `rank`, or else the parent.
    fn towards(self, rank: u32) -> u32 {
        if self.short_cut >= rank {
            self.short_cut
        } else {
            self.parent
        }
    }
}

fn find_parents(graph: &impl Graph, order: &[Block], ranks: &[u32]) -> Vec<Link> {
    let mut links = vec![Link::default(); order.len()];
    // The first sweep leaves out the edges that go back, so with none of those it is also the last.
    let (mut is_first, mut sweeps_again) = (true, true);
    while std::mem::take(&mut sweeps_again) {
        for (rank, &block) in (0..).zip(order).skip(1) {
            let mut parent = None;
            for from in graph.edges_to(block) {
                let mut from = ranks[from.index()];
                if from == UNREACHABLE || (is_first && from >= rank) {
                    sweeps_again |= from != UNREACHABLE;
                    continue;
                }
                // These links are from the last sweep, and their short cuts hold only this far.
                while from >= rank {
                    from = links[from as usize].towards(rank);
                }
                parent = Some(parent.map_or(from, |other| intersect(&links, other, from)));
            }
            let parent = parent.expect("a predecessor comes earlier in reverse post-order");
            sweeps_again |= !is_first && links[rank as usize].parent != parent;
            links[rank as usize] = Link::below(&links, parent);
        }
        is_first = false;
    }
    links
}

/// Climbs from two blocks until the paths meet. A parent always has the lower rank.
fn intersect(links: &[Link], mut first: u32, mut second: u32) -> u32 {
    while first != second {
        if first > second {
            first = links[first as usize].towards(second);
        } else {
            second = links[second as usize].towards(first);
        }
    }
    first
}

/// The run of preorder numbers that each block's subtree takes up.
fn number_subtrees(links: &[Link]) -> Vec<std::ops::Range<u32>> {
    let mut sizes = vec![1; links.len()];
    for rank in (1..links.len()).rev() {
        sizes[links[rank].parent as usize] += sizes[rank];
    }
    // Each range starts as the block alone, and grows as its children are laid out behind it.
    let mut subtrees = vec![0..1; links.len()];
    for rank in 1..links.len() {
        let parent = &mut subtrees[links[rank].parent as usize];
        let start = parent.end;
        parent.end += sizes[rank];
        subtrees[rank] = start..start + 1;
    }
    subtrees
}

//! Liveness: a value is *live* at a point if some path from there reaches a use of it.
//!
//! In SSA form that needs no iteration: from each use, walk backwards until the one definition is
//! met. A phi uses its inputs at the ends of its predecessors.
//!
//! Most values never leave their block, and need no walk. The others are taken in *groups* of 64,
//! each with a bit of one word, so that a block is visited once for a group and not once for a value.

use crate::{Analyses, Analysis, Changed, Listing};
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use std::collections::BinaryHeap;
use std::sync::Arc;
use warpcc_ir::{Block, Function, Op, Symbols, Use, Value};

const GROUP_SIZE: usize = u64::BITS as usize;

/// The values that are live on entry to, and on exit from, each block. Constants are left out.
#[derive(Clone, Debug, Default)]
pub struct Liveness {
    /// Those that leave their block, sorted by id. A `Set` holds indices into this.
    values: Vec<Value>,
    live_in: SecondaryMap<Block, Set>,
    live_out: SecondaryMap<Block, Set>,
}

impl Analyses {
    pub fn liveness(&mut self, func: &Function) -> Arc<Liveness> {
        self.get_or_compute(|_| Liveness::new(func))
    }
}

impl Liveness {
    pub fn new(func: &Function) -> Liveness {
        Liveness::of_some(func, |_| true, usize::MAX)
    }

    /// Follows no further group into a block that has `limit` live values.
    pub fn at_most(func: &Function, limit: usize) -> Liveness {
        Liveness::of_some(func, |_| true, limit)
    }

    /// The same, for the values that are `wanted` alone.
    pub(crate) fn of_some(
        func: &Function,
        wanted: impl Fn(Value) -> bool,
        limit: usize,
    ) -> Liveness {
        let values: Vec<Value> = (0..func.value_capacity() as u32)
            .map(Value::from_u32)
            .filter(|&value| {
                wanted(value)
                    && !func.is_constant(value)
                    && distant_uses(func, value).next().is_some()
            })
            .collect();
        let mut walk = Walk::new(func, limit);
        for (group, members) in values.chunks(GROUP_SIZE).enumerate() {
            walk.follow(group, members);
        }
        Liveness {
            values,
            live_in: walk.live_in,
            live_out: walk.live_out,
        }
    }

    /// Sorted by id. The block's own phis are not among them.
    pub fn live_in(&self, block: Block) -> impl Iterator<Item = Value> + '_ {
        self.live_in[block].iter().map(|index| self.values[index])
    }

    /// Sorted by id.
    pub fn live_out(&self, block: Block) -> impl Iterator<Item = Value> + '_ {
        self.live_out[block].iter().map(|index| self.values[index])
    }

    /// The values that are live out of some of `blocks`, sorted by id.
    pub fn live_out_of_any(&self, blocks: impl Iterator<Item = Block>) -> Vec<Value> {
        let mut union = vec![0; self.values.len().div_ceil(GROUP_SIZE)];
        for &(group, word) in blocks.flat_map(|block| &self.live_out[block].words) {
            union[group] |= word;
        }
        let indices = union.into_iter().enumerate().flat_map(indices_in);
        indices.map(|index| self.values[index]).collect()
    }

    pub fn is_live_in(&self, value: Value, block: Block) -> bool {
        let index = self.values.binary_search(&value);
        index.is_ok_and(|index| self.live_in[block].contains(index))
    }

    /// The values that are live just after `inst`, sorted by id.
    pub fn live_after(&self, func: &Function, inst: Value) -> Vec<Value> {
        let block = func.parent(inst);
        let mut live: std::collections::BTreeSet<Value> = self.live_out(block).collect();
        for later in func
            .insts_reversed(block)
            .take_while(|&later| later != inst && !matches!(func.op(later), Op::Phi))
        {
            live.remove(&later);
            live.extend(
                func.operands(later)
                    .iter()
                    .filter(|&&operand| !func.is_constant(operand)),
            );
        }
        live.into_iter().collect()
    }
}

/// The uses that are reached from the definition by way of an edge.
fn distant_uses(func: &Function, value: Value) -> impl Iterator<Item = Use> {
    let home = func.block_of(value);
    func.uses(value).iter().copied().filter(move |usage| {
        let block = func.block_of(usage.user);
        block.is_some() && (block != home || matches!(func.op(usage.user), Op::Phi))
    })
}

/// A set of indices, as a word for each group that has members, in order.
#[derive(Clone, Debug, Default)]
struct Set {
    words: SmallVec<[(usize, u64); 1]>,
    len: usize,
}

impl Set {
    /// Adds members of a group that is no earlier than any here, and returns those that are new.
    fn add(&mut self, group: usize, mut members: u64) -> u64 {
        match self.words.last_mut() {
            Some((last, word)) if *last == group => {
                members &= !*word;
                *word |= members;
            }
            _ => self.words.push((group, members)),
        }
        self.len += members.count_ones() as usize;
        members
    }

    fn contains(&self, index: usize) -> bool {
        let position = (self.words).binary_search_by_key(&(index / GROUP_SIZE), |word| word.0);
        position.is_ok_and(|position| self.words[position].1 >> (index % GROUP_SIZE) & 1 == 1)
    }

    fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.words.iter().copied().flat_map(indices_in)
    }
}

fn indices_in((group, mut word): (usize, u64)) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = word.trailing_zeros() as usize;
        word &= word.checked_sub(1)?;
        Some(group * GROUP_SIZE + lowest)
    })
}

/// The walk from the uses of a group back to its definitions.
struct Walk<'func> {
    func: &'func Function,
    limit: usize,
    live_in: SecondaryMap<Block, Set>,
    live_out: SecondaryMap<Block, Set>,
    /// The members of the group that each block defines.
    defined: SecondaryMap<Block, u64>,
    /// The members that have been found live into a block since it was last visited.
    arrived: SecondaryMap<Block, u64>,
    /// The blocks with such members. The latest in reverse post-order goes first, so that the walks
    /// from different uses catch up with each other.
    queue: BinaryHeap<(u32, Block)>,
    ranks: SecondaryMap<Block, u32>,
}

impl<'func> Walk<'func> {
    fn new(func: &'func Function, limit: usize) -> Self {
        let mut ranks = func.block_table();
        for (rank, block) in (0..).zip(func.reverse_post_order()) {
            ranks[block] = rank;
        }
        Walk {
            func,
            limit,
            live_in: func.block_table(),
            live_out: func.block_table(),
            defined: func.block_table(),
            arrived: func.block_table(),
            queue: BinaryHeap::new(),
            ranks,
        }
    }

    fn follow(&mut self, group: usize, members: &[Value]) {
        let func = self.func;
        for (index, &value) in members.iter().enumerate() {
            if let Some(home) = func.block_of(value) {
                self.defined[home] |= 1 << index;
            }
            for usage in distant_uses(func, value) {
                let block = func.block_of_use(usage);
                if matches!(func.op(usage.user), Op::Phi) {
                    self.live_out[block].add(group, 1 << index);
                }
                self.reach(block, 1 << index);
            }
        }
        while let Some((_, block)) = self.queue.pop() {
            self.visit(group, block);
        }
        for home in members.iter().filter_map(|&value| func.block_of(value)) {
            self.defined[home] = 0;
        }
    }

    /// Notes that some members are needed in `block`.
    fn reach(&mut self, block: Block, members: u64) {
        let from_above = members & !self.defined[block];
        if from_above != 0 && self.arrived[block] == 0 {
            self.queue.push((self.ranks[block], block));
        }
        self.arrived[block] |= from_above;
    }

    fn visit(&mut self, group: usize, block: Block) {
        let arrived = std::mem::take(&mut self.arrived[block]);
        if self.live_in[block].len >= self.limit {
            return;
        }
        let new = self.live_in[block].add(group, arrived);
        if new != 0 {
            for &predecessor in self.func.predecessors(block) {
                self.live_out[predecessor].add(group, new);
                self.reach(predecessor, new);
            }
        }
    }
}

impl Analysis for Liveness {
    const NAME: &'static str = "liveness";
    const SPOILT_BY: Changed = Changed::Instructions;

    fn compute(func: &Function, _: &Symbols, _: &mut Analyses) -> Self {
        Liveness::new(func)
    }

    fn print(&self, listing: &mut Listing) {
        for block in listing.func.blocks() {
            let [on_entry, on_exit] = [
                listing.values(self.live_in(block)),
                listing.values(self.live_out(block)),
            ];
            listing.line(format!(
                "  {}: in {on_entry}, out {on_exit}",
                listing.block(block)
            ));
        }
    }
}

//! The order in which blocks are printed.
//!
//! It is a reverse post-order, so only loops jump backwards and each definition comes before its
//! uses. A loop's blocks stay together, and otherwise the order of the source is kept.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use warpcc_analysis::Loops;
use warpcc_ir::{Block, DominatorTree, Function};

pub struct Layout {
    /// The reachable blocks.
    pub order: Vec<Block>,
    positions: SecondaryMap<Block, u32>,
    loops: Loops,
}

impl Layout {
    pub fn new(func: &Function) -> Layout {
        let mut positions = number(func, func.blocks());
        let jumps_back = |block| {
            func.successors(block)
                .iter()
                .any(|&next| positions[next] <= positions[block])
        };
        let loops = if func.blocks().any(jumps_back) {
            Loops::new(func, &DominatorTree::new(func))
        } else {
            Loops::default()
        };

        // What the walk enters first is finished first, and so is printed last: a loop's exits,
        // and then the successors that stand later in the source.
        let to_visit = |block| {
            let mut next: SmallVec<[Block; 4]> = func.successors(block).into();
            next.sort_by_key(|&block| positions[block]);
            if let Some(id) = loops.headed_by(block) {
                let mut exits = loops.exit_blocks(func, id);
                exits.sort_by_key(|&block| positions[block]);
                next.extend(exits);
            }
            (block, next)
        };
        let mut is_visited: SecondaryMap<Block, bool> = func.block_table();
        let (mut order, mut path) = (Vec::new(), vec![to_visit(func.entry())]);
        while let Some((block, next)) = path.last_mut() {
            match next.pop() {
                Some(next) if std::mem::replace(&mut is_visited[next], true) => {}
                Some(next) => path.push(to_visit(next)),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        positions = number(func, order.iter().copied());
        Layout {
            order,
            positions,
            loops,
        }
    }

    pub fn position(&self, block: Block) -> usize {
        self.positions[block] as usize
    }

    pub fn repeats_or_leaves_loop(&self, from: Block, to: Block) -> bool {
        self.position(to) <= self.position(from) || self.loop_depth(to) < self.loop_depth(from)
    }

    pub fn loop_depth(&self, block: Block) -> u32 {
        self.loops.block_depth(block)
    }
}

fn number(func: &Function, blocks: impl Iterator<Item = Block>) -> SecondaryMap<Block, u32> {
    let mut positions = func.block_table();
    for (position, block) in (0..).zip(blocks) {
        positions[block] = position;
    }
    positions
}

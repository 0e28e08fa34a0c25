//! Orders a function's blocks so that a simple scheduler reconverges warps.
//!
//! The simulator always runs the threads that are earliest in the program, and joins threads that
//! meet. That gives the most convergence possible if every edge goes forward, but for one back
//! edge at the very end of each loop: threads then finish an iteration together, and those that
//! left the loop wait after it. The order is Bourdoncle's weak topological order ("Efficient
//! chaotic iteration strategies with widenings", 1993), which also suits irreducible graphs.

use crate::{Kind, Op};

/// Operations that run in a row. Only the last may jump, and its targets are block numbers.
#[derive(Default)]
pub struct Block {
    pub ops: Vec<Op>,
    pub falls_to: Option<usize>,
}

impl Block {
    fn successors(&self) -> Vec<usize> {
        let targets = match self.ops.last().map(|op| &op.kind) {
            Some(Kind::Jump { target, .. }) => std::slice::from_ref(target),
            Some(Kind::JumpTable { targets, .. }) => targets,
            _ => &[],
        };
        targets
            .iter()
            .map(|&target| target as usize)
            .chain(self.falls_to)
            .collect()
    }
}

#[derive(Clone, Copy)]
enum Place {
    Block(usize),
    /// The one jump back to the header of a loop.
    Latch(usize),
}

/// Appends the blocks that block 0 reaches to `ops`, and turns their targets into its indices.
pub fn lay_out(mut blocks: Vec<Block>, ops: &mut Vec<Op>) {
    let order = weak_topological_order(&blocks);
    let first = ops.len();
    let mut starts = vec![0; blocks.len()];
    let mut latches = vec![0; blocks.len()];
    for (index, &place) in order.iter().enumerate() {
        let block = match place {
            Place::Block(block) => block,
            Place::Latch(header) => {
                latches[header] = ops.len() as u32;
                ops.push(jump(header, ops));
                continue;
            }
        };
        starts[block] = ops.len() as u32;
        ops.append(&mut blocks[block].ops);
        if let Some(next) = blocks[block].falls_to
            && !matches!(order.get(index + 1), Some(&Place::Block(following)) if following == next)
        {
            ops.push(jump(next, ops));
        }
    }
    for (index, op) in ops.iter_mut().enumerate().skip(first) {
        let targets = match &mut op.kind {
            Kind::Jump { target, .. } => std::slice::from_mut(target),
            Kind::JumpTable { targets, .. } => targets,
            _ => continue,
        };
        for target in targets {
            let (start, latch) = (starts[*target as usize], latches[*target as usize]);
            *target = if (start..latch).contains(&(index as u32)) {
                latch
            } else {
                start
            };
        }
    }
}

fn jump(block: usize, before: &[Op]) -> Op {
    Op {
        kind: Kind::Jump {
            target: block as u32,
            uniform: false,
        },
        guard: None,
        results: Box::default(),
        sources: Box::default(),
        site: before.last().map_or(0, |op| op.site),
        counted: false,
    }
}

enum Task {
    Emit(Place),
    /// A strongly connected component, its header first.
    Component(Vec<usize>),
}

fn weak_topological_order(blocks: &[Block]) -> Vec<Place> {
    let successors: Vec<_> = blocks.iter().map(Block::successors).collect();
    let mut search = Search {
        successors: &successors,
        number: vec![UNSEEN; blocks.len()],
    };
    let mut order = Vec::new();
    let mut tasks: Vec<_> = search
        .components(&[0])
        .into_iter()
        .map(Task::Component)
        .collect();
    while let Some(task) = tasks.pop() {
        let component = match task {
            Task::Component(component) => component,
            Task::Emit(place) => {
                order.push(place);
                continue;
            }
        };
        let header = component[0];
        order.push(Place::Block(header));
        if component.len() > 1 || successors[header].contains(&header) {
            tasks.push(Task::Emit(Place::Latch(header)));
            for &block in &component[1..] {
                search.number[block] = UNSEEN;
            }
            tasks.extend(
                search
                    .components(&successors[header])
                    .into_iter()
                    .map(Task::Component),
            );
        }
    }
    order
}

const UNSEEN: usize = 0;
const FINISHED: usize = usize::MAX;

/// Gabow's path-based search for strongly connected components, over the unseen blocks.
struct Search<'a> {
    successors: &'a [Vec<usize>],
    /// A block's height on the stack, counted from 1, while it is there.
    number: Vec<usize>,
}

impl Search<'_> {
    /// The components that the roots reach, each after all those that it leads to.
    fn components(&mut self, roots: &[usize]) -> Vec<Vec<usize>> {
        let mut components = Vec::new();
        let (mut stack, mut boundaries) = (Vec::new(), Vec::new());
        let mut path = vec![(None, roots.iter())];
        while let Some((block, successors)) = path.last_mut() {
            match successors.next() {
                Some(&next) if self.number[next] == UNSEEN => {
                    stack.push(next);
                    self.number[next] = stack.len();
                    boundaries.push(stack.len());
                    path.push((Some(next), self.successors[next].iter()));
                }
                Some(&next) => while boundaries.pop_if(|top| *top > self.number[next]).is_some() {},
                None => {
                    let height = block.map(|block| self.number[block]);
                    if let Some(height) = boundaries.pop_if(|top| Some(*top) == height) {
                        let component = stack.split_off(height - 1);
                        component
                            .iter()
                            .for_each(|&block| self.number[block] = FINISHED);
                        components.push(component);
                    }
                    path.pop();
                }
            }
        }
        components
    }
}

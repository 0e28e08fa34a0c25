//! Turns a `switch` into a balanced tree of comparisons.

use super::{Block, Function, Value};
use crate::{BinaryOp, Builder, Flags, IntPredicate, Location, Op};
use rustc_hash::FxHashMap;

/// Up to this many ranges are tested one after another; more are halved first.
const LONGEST_CHAIN: usize = 3;

/// Consecutive case values that lead to one block.
#[derive(Clone, Copy)]
struct CaseRange {
    low: i128,
    high: i128,
    target: Block,
}

impl Function {
    /// Replaces `switch` by branches that find its case by binary search.
    pub fn lower_switch(&mut self, switch: Value) {
        let (block, ranges) = (self.parent(switch), self.case_ranges(switch));
        let successors = self.successors(block).to_vec();
        let mut tree = SearchTree {
            subject: self.operand(switch, 0),
            default: self.targets(switch)[0],
            flags: self.flags(switch),
            location: self.location(switch),
            sources: FxHashMap::default(),
            last: block,
        };
        self.erase(switch);
        tree.search(self, block, &ranges);
        for successor in successors {
            for phi in self.phis(successor).collect::<Vec<_>>() {
                let input = self.remove_phi_input(phi, block);
                let input = input.expect("a phi has an input from each predecessor");
                for &source in &tree.sources[&successor] {
                    self.add_phi_input(phi, source, input);
                }
            }
        }
    }

    /// The cases that do not lead to the default, in signed order.
    fn case_ranges(&self, switch: Value) -> Vec<CaseRange> {
        let targets = self.targets(switch);
        let cases = self.operands(switch).iter().zip(targets).skip(1);
        let mut ranges: Vec<CaseRange> = cases
            .filter(|&(_, &target)| target != targets[0])
            .filter_map(|(&case, &target)| {
                let value = self.as_int(case)?.signed();
                Some(CaseRange {
                    low: value,
                    high: value,
                    target,
                })
            })
            .collect();
        ranges.sort_by_key(|range| range.low);
        ranges.dedup_by(|next, range| {
            let continues = next.target == range.target && next.low - 1 == range.high;
            if continues {
                range.high = next.high;
            }
            continues
        });
        ranges
    }
}

struct SearchTree {
    subject: Value,
    default: Block,
    flags: Flags,
    location: Option<Location>,
    /// The blocks of the tree that jump to each block.
    sources: FxHashMap<Block, Vec<Block>>,
    /// The newest block of the tree.
    last: Block,
}

impl SearchTree {
    /// Ends `block` with a search among `ranges`.
    fn search(&mut self, func: &mut Function, block: Block, ranges: &[CaseRange]) {
        match ranges {
            [] => self.terminate(func, block, &[], &[self.default]),
            [first, rest @ ..] if ranges.len() <= LONGEST_CHAIN => {
                let matches = self.test(func, block, *first);
                let next = if rest.is_empty() {
                    self.default
                } else {
                    self.new_block(func)
                };
                self.terminate(func, block, &[matches], &[first.target, next]);
                if !rest.is_empty() {
                    self.search(func, next, rest);
                }
            }
            _ => {
                let (lower, upper) = ranges.split_at(ranges.len() / 2);
                let pivot = func.int(func.ty(self.subject), upper[0].low);
                let is_lower =
                    self.builder(func, block)
                        .icmp(IntPredicate::Slt, self.subject, pivot);
                let halves = [self.new_block(func), self.new_block(func)];
                self.terminate(func, block, &[is_lower], &halves);
                self.search(func, halves[0], lower);
                self.search(func, halves[1], upper);
            }
        }
    }

    fn test(&self, func: &mut Function, block: Block, range: CaseRange) -> Value {
        let ty = func.ty(self.subject);
        let low = func.int(ty, range.low);
        let span = func.int(ty, range.high.wrapping_sub(range.low));
        let mut builder = self.builder(func, block);
        if range.low == range.high {
            return builder.icmp(IntPredicate::Eq, self.subject, low);
        }
        let offset = builder.binary(BinaryOp::Sub, self.subject, low, Flags::NONE);
        builder.icmp(IntPredicate::Ule, offset, span)
    }

    fn terminate(
        &mut self,
        func: &mut Function,
        block: Block,
        condition: &[Value],
        targets: &[Block],
    ) {
        let (op, flags) = match condition {
            [] => (Op::Jump, Flags::NONE),
            _ => (Op::Branch, self.flags),
        };
        let terminator = self.builder(func, block).terminate(op, condition, targets);
        func.set_flags(terminator, flags);
        for &target in targets {
            self.sources.entry(target).or_default().push(block);
        }
    }

    fn new_block(&mut self, func: &mut Function) -> Block {
        self.last = func.insert_block_after(self.last, "switch.test");
        self.last
    }

    fn builder<'func>(&self, func: &'func mut Function, block: Block) -> Builder<'func> {
        Builder {
            location: self.location,
            ..Builder::at_end(func, block)
        }
    }
}

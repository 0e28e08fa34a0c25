//! Branch probability and block frequency: how often each block is likely to run.
//!
//! With no profile, these are guesses in the manner of Ball and Larus, "Branch Prediction for
//! Free": a loop goes round again, a trap is not reached, and any other branch goes both ways
//! alike. Frequencies flow down the graph in reverse post-order, and a loop's header multiplies
//! its share by the trip count.

use crate::{Analyses, Analysis, Changed, Evolution, Listing, Loops};
use cranelift_entity::SecondaryMap;
use std::sync::Arc;
use warpcc_ir::{Block, Function, Op, Symbols, Unroll};

/// How often a loop is taken to go round when its trip count is unknown.
const ASSUMED_ITERATIONS: f64 = 32.0;
/// The same for what unrolling left over.
const REMAINDER_ITERATIONS: f64 = 2.0;

pub struct BlockFrequencies {
    loops: Arc<Loops>,
    /// For a loop's header, how often it runs each time that the loop is entered.
    iterations: SecondaryMap<Block, f64>,
    frequencies: SecondaryMap<Block, f64>,
}

impl BlockFrequencies {
    /// How often the block runs for each run of the function.
    pub fn of(&self, block: Block) -> f64 {
        self.frequencies[block]
    }

    /// The chance that `from` goes on to `to`.
    pub fn probability(&self, func: &Function, from: Block, to: Block) -> f64 {
        let weight = |&target: &Block| match self.loops.innermost(from) {
            _ if func.op(func.terminator(target)) == Op::Unreachable => 1e-6,
            Some(id) if self.loops.contains(id, target) => {
                (self.iterations[self.loops.header(id)] - 1.0).max(1e-3)
            }
            _ => 1.0,
        };
        weight(&to) / func.successors(from).iter().map(weight).sum::<f64>()
    }

    /// The number of instructions that one thread is likely to run.
    pub fn expected_instructions(&self, func: &Function) -> f64 {
        let size = |block| {
            func.insts(block)
                .filter(|&inst| func.op(inst) != Op::Phi)
                .count() as f64
        };
        func.blocks()
            .map(|block| self.of(block) * size(block))
            .sum()
    }
}

impl Analysis for BlockFrequencies {
    const NAME: &'static str = "block-frequency";
    const SPOILT_BY: Changed = Changed::Instructions;

    fn compute(func: &Function, _: &Symbols, analyses: &mut Analyses) -> Self {
        let (loops, dominators) = (analyses.loops(func), analyses.dominators(func));
        let mut result = BlockFrequencies {
            loops: loops.clone(),
            iterations: SecondaryMap::with_default(1.0),
            frequencies: SecondaryMap::new(),
        };
        for header in loops.innermost_first().map(|id| loops.header(id)) {
            let counted = Evolution::of(func, loops.clone(), header)
                .and_then(|evolution| evolution.trip_count(func, &dominators));
            let assumed = match func.unroll_hint(header) {
                Some(Unroll::Remainder) => REMAINDER_ITERATIONS,
                Some(Unroll::Done) => ASSUMED_ITERATIONS / 4.0,
                _ => ASSUMED_ITERATIONS,
            };
            result.iterations[header] = counted.map_or(assumed, |count| count.iterations as f64);
        }
        result.frequencies[func.entry()] = 1.0;
        for &block in dominators.reverse_post_order() {
            result.frequencies[block] *= result.iterations[block];
            for &next in func
                .successors(block)
                .iter()
                .filter(|&&next| dominators.rank(next) > dominators.rank(block))
            {
                result.frequencies[next] +=
                    result.of(block) * result.probability(func, block, next);
            }
        }
        result
    }

    fn print(&self, listing: &mut Listing) {
        let func = listing.func;
        for block in func.blocks() {
            let edge = |&next: &Block| {
                format!(
                    ", {:.0}% to {}",
                    100.0 * self.probability(func, block, next),
                    listing.block(next)
                )
            };
            let edges: String = func.successors(block).iter().map(edge).collect();
            listing.line(format!(
                "  {} runs {:.2} times{edges}",
                listing.block(block),
                self.of(block)
            ));
        }
    }
}

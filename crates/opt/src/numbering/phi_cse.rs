//! Merges the phis of a block that take the same value along each edge.
//!
//! Promoting two variables that always hold the same leaves such twins. The edges matter, and so does
//! the block: `phi [1, %a], [2, %b]` is not `phi [2, %a], [1, %b]`, and phis of different blocks make
//! different choices. A few phis are compared pairwise, which needs no table; many are hashed, which
//! keeps the time linear. `gvn` does this at each block that it visits.

use crate::{Changed, Context, Knob};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::hash::BuildHasher;
use warpcc_ir::{Block, Function, Value};

pub(super) const SMALL_SIZE: Knob = Knob {
    name: "phicse-num-phi-smallsize",
    default: 32,
    description: "Up to this many phis in a block are compared pairwise, and more are hashed",
};

pub(super) const DEBUG_HASH: Knob = Knob {
    name: "phicse-debug-hash",
    default: 0,
    description: "Checks that phis which are equal have equal hashes",
};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let blocks: Vec<Block> = func.blocks().collect();
    let merged: usize = blocks
        .into_iter()
        .map(|block| merge_phis(func, context, block))
        .sum();
    Changed::instructions_if(merged > 0)
}

/// Returns how many phis were removed.
pub(super) fn merge_phis(func: &mut Function, context: &mut Context, block: Block) -> usize {
    if func.phis(block).nth(1).is_none() {
        return 0;
    }
    let phis: Vec<(Value, Inputs)> = func
        .phis(block)
        .map(|phi| (phi, inputs_by_edge(func, phi)))
        .collect();
    if context.options.is_on(&DEBUG_HASH) {
        check_hashes(func, &phis);
    }
    let is_small = phis.len() as u64 <= context.options.knob(&SMALL_SIZE);
    let twins = if is_small {
        twins_by_comparing(&phis)
    } else {
        twins_by_hashing(&phis)
    };
    for &(duplicate, first) in &twins {
        func.replace(duplicate, first);
    }
    context.log.add("phis merged", twins.len());
    twins.len()
}

/// Sorted by predecessor, since the order in which a phi lists its inputs means nothing.
type Inputs = SmallVec<[(Block, Value); 2]>;

fn inputs_by_edge(func: &Function, phi: Value) -> Inputs {
    let mut inputs: Inputs = func.phi_inputs(phi).collect();
    inputs.sort_unstable();
    inputs
}

fn twins_by_comparing(phis: &[(Value, Inputs)]) -> Vec<(Value, Value)> {
    let twin = |(position, (phi, inputs)): (usize, &(Value, Inputs))| {
        let first = phis[..position]
            .iter()
            .find(|earlier| earlier.1 == *inputs && !inputs.is_empty())?;
        Some((*phi, first.0))
    };
    phis.iter().enumerate().filter_map(twin).collect()
}

fn twins_by_hashing(phis: &[(Value, Inputs)]) -> Vec<(Value, Value)> {
    let mut firsts: FxHashMap<&Inputs, Value> = FxHashMap::default();
    let pairs = phis
        .iter()
        .filter(|phi| !phi.1.is_empty())
        .map(|(phi, inputs)| (*phi, *firsts.entry(inputs).or_insert(*phi)));
    pairs.filter(|(phi, first)| phi != first).collect()
}

/// Compares every pair by the definition of equality, which knows nothing of the sorting.
fn check_hashes(func: &Function, phis: &[(Value, Inputs)]) {
    for (position, (phi, inputs)) in phis.iter().enumerate() {
        for (other, other_inputs) in &phis[..position] {
            let are_equal = func
                .phi_inputs(*phi)
                .all(|(from, input)| func.phi_input(*other, from) == Some(input));
            let hashes_agree =
                FxBuildHasher.hash_one(inputs) == FxBuildHasher.hash_one(other_inputs);
            assert!(
                !are_equal || hashes_agree,
                "phi-cse: {phi} and {other} are equal, but their hashes differ"
            );
        }
    }
}

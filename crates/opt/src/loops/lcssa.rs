//! Loop-closed SSA form: a value that is computed in a loop is used outside it only by a phi in
//! one of the loop's exits.
//!
//! A pass that copies a loop's body then has only those phis to mend. On a GPU the phis also mean
//! something: threads leave a loop at different times, so a value that was the same for all of
//! them inside may differ outside. LLVM does this in LCSSA.

use crate::util::SsaUpdater;
use crate::{Changed, Context};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use warpcc_analysis::{DominatorTree, Loop, Loops};
use warpcc_ir::{Block, Builder, Function, Type, Use, Value};

/// How many blocks back from a use its exit is looked for.
const LONGEST_CHAIN: usize = 8;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let loops = context.analyses.loops(func);
    let mut changed = Changed::Nothing;
    for id in loops.innermost_first() {
        let leaves = |func: &Function, value| {
            func.uses(value)
                .iter()
                .any(|&usage| is_outside(func, &loops, id, usage))
        };
        // The values of inner loops are closed already, by phis in this loop's own blocks or beyond it.
        let own_blocks = loops
            .blocks(id)
            .iter()
            .filter(|&&block| loops.innermost(block) == Some(id));
        let insts = own_blocks.flat_map(|&block| func.insts(block));
        let leaving: Vec<Value> = insts.filter(|&inst| leaves(func, inst)).collect();
        if leaving.is_empty() {
            continue;
        }
        let (exits, dominators) = (
            loops.exit_blocks(func, id),
            context.analyses.dominators(func),
        );
        for value in leaving {
            for part in scalar_parts(func, value) {
                let phis = close(func, (&loops, id), &dominators, &exits, part);
                close_strays(func, (&loops, id), &dominators, phis);
            }
        }
        changed = Changed::Instructions;
    }
    changed
}

/// Closing a value can put a phi in an unrelated loop, when an irreducible cycle there keeps the
/// phi from being seen as trivial. That loop may have had its turn, so the phi is closed now.
fn close_strays(
    func: &mut Function,
    (loops, origin): (&Loops, Loop),
    dominators: &DominatorTree,
    mut phis: Vec<Value>,
) {
    while let Some(phi) = phis.pop() {
        if let Some(id) = loops.innermost(func.parent(phi))
            && !loops.contains(id, loops.blocks(origin)[0])
            && func
                .uses(phi)
                .iter()
                .any(|&usage| is_outside(func, loops, id, usage))
        {
            let exits = loops.exit_blocks(func, id);
            phis.extend(close(func, (loops, id), dominators, &exits, phi));
        }
    }
}

fn is_outside(func: &Function, loops: &Loops, id: Loop, usage: Use) -> bool {
    !loops.contains(id, func.block_of_use(usage))
}

/// The exit from which a short chain of blocks, with no other way in, leads to `block`.
fn exit_just_before(func: &Function, (loops, id): (&Loops, Loop), block: Block) -> Option<Block> {
    let chain = std::iter::successors(Some(block), |&block| match *func.predecessors(block) {
        [only] => Some(only),
        _ => None,
    });
    chain.take(LONGEST_CHAIN).find(|&block| {
        let first = func.predecessors(block).first();
        first.is_some_and(|&from| loops.contains(id, from))
    })
}

/// A tuple cannot pass through a phi, so its parts are taken out beside it and pass instead.
pub(super) fn scalar_parts(func: &mut Function, value: Value) -> SmallVec<[Value; 2]> {
    if func.ty(value) != Type::Tuple {
        return [value].into_iter().collect();
    }
    let parts: SmallVec<[Value; 2]> = func.users(value).collect();
    for &part in &parts {
        let position = Builder::after(func, value).position;
        func.place(part, position);
    }
    parts
}

/// Returns the phis that it had to add beyond the exits.
fn close(
    func: &mut Function,
    (loops, id): (&Loops, Loop),
    dominators: &DominatorTree,
    exits: &[Block],
    value: Value,
) -> Vec<Value> {
    let outside: Vec<Use> = func
        .uses(value)
        .iter()
        .copied()
        .filter(|&usage| is_outside(func, loops, id, usage))
        .collect();
    let (home, ty) = (func.parent(value), func.ty(value));
    // With an exit for each `break`, a phi in all of them for every value would be quadratic.
    let nearest: Option<IndexSet<Block, FxBuildHasher>> = outside
        .iter()
        .map(|&usage| exit_just_before(func, (loops, id), func.block_of_use(usage)))
        .collect();
    let nearest = nearest.map(Vec::from_iter);
    let exits = nearest.as_deref().unwrap_or(exits);
    let mut updater = SsaUpdater::like(func, value);
    let mut phis: SmallVec<[Value; 2]> = SmallVec::new();
    for &exit in exits
        .iter()
        .filter(|&&exit| dominators.dominates(home, exit))
    {
        let inputs: Vec<(Block, Value)> = func
            .predecessors(exit)
            .iter()
            .map(|&from| (from, value))
            .collect();
        let location = func.location(value);
        let phi = Builder {
            location,
            ..Builder::at_end(func, exit)
        }
        .phi(exit, ty, &inputs);
        func.inherit_name(phi, value);
        updater.define(exit, phi);
        phis.push(phi);
    }
    for usage in outside {
        match phis[..] {
            [only] if dominators.dominates(func.parent(only), func.block_of_use(usage)) => {
                func.set_use(usage, only)
            }
            _ => updater.rewrite_use(func, usage),
        }
    }
    for phi in phis {
        if !func.is_used(phi) {
            func.erase(phi);
        }
    }
    updater.phis().to_vec()
}

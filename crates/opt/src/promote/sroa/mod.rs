//! Scalar replacement of aggregates: splits a struct or an array into one variable for each field.
//!
//! Memory has no types, so the fields are found from how an alloca is used. If every access is at
//! a constant offset and the address goes nowhere else, the bytes are cut into *pieces*, each
//! access is rewritten in terms of them, and `mem2reg` turns the pieces into SSA values. So
//! `float sum[8]`, once its loops are unrolled, becomes eight registers.
//!
//! - `accesses` lists what touches an alloca, or says why it cannot be split.
//! - `pieces` chooses where to cut.
//! - `rewrite` replaces the accesses, whatever types they pun, and keeps a `float4` copy wide.
//! - `speculate` and `forward` remove two common obstacles.
//!
//! No other thread can see local memory, so barriers do not matter here.

mod accesses;
mod forward;
mod pieces;
mod rewrite;
mod speculate;

use super::mem2reg;
use crate::{Changed, Context, util::pointers};
use accesses::{Aggregate, Obstacle};
use warpcc_ir::{Function, Value};

pub use accesses::explain_why_kept;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut changed = Changed::Nothing;
    // A promoted variable may have held the address of another, which is then free in its turn.
    loop {
        let mut allocas = pointers::allocas(func);
        let mut ready: Vec<Value> = allocas
            .extract_if(.., |alloca| mem2reg::is_promotable(func, *alloca))
            .collect();
        let unblocked = !allocas.is_empty() && split(func, context, &allocas, &mut ready);
        match mem2reg::promote(func, context, &ready) {
            Changed::Nothing if !unblocked => return changed,
            promoted => changed |= promoted | Changed::Instructions,
        }
    }
}

/// Splits what it can, adding the pieces to `ready`. Says whether it changed anything.
fn split(
    func: &mut Function,
    context: &mut Context,
    allocas: &[Value],
    ready: &mut Vec<Value>,
) -> bool {
    if forward::forward_constant_copies(func, context, allocas) {
        return true;
    }
    let (mut aggregates, mut merges) = (Vec::new(), Vec::new());
    for &alloca in allocas {
        match Aggregate::find(func, alloca) {
            Ok(aggregate) => aggregates.push(aggregate),
            Err(Obstacle::Merged(through)) => merges.extend(through),
            Err(_) => {}
        }
    }
    let plan = pieces::plan(func, aggregates);
    let did_split = !plan.is_empty();
    context.log.add("aggregates split", plan.len());
    ready.extend(rewrite::apply(func, plan));
    let removed = merges
        .into_iter()
        .filter(|&merge| speculate::remove_merge(func, context.symbols, merge))
        .count();
    context.log.add("choices of address removed", removed);
    did_split || removed > 0
}

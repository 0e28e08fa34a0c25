//! Simplifies induction variables.
//!
//! - Two counters that start and step alike are one counter, and one register.
//! - A counter's value after a loop with a known trip count is `start + trips·step`, which needs no
//!   loop at all. If that was the loop's only result, `loop-deletion` can then remove it.
//!
//! LLVM's IndVarSimplify also widens counters to 64 bits, to save extensions. On a GPU that takes
//! a second register and a second addition, so it is not done here.

use super::body::loop_at;
use crate::addresses::materialize;
use crate::{Changed, Context};
use rustc_hash::FxHashMap;
use warpcc_analysis::{Evolution, Polynomial, Widening};
use warpcc_ir::{Block, Builder, Function, Value};

pub fn run(func: &mut Function, header: Block, context: &mut Context) -> Changed {
    let Some(the_loop) = loop_at(func, header, context) else {
        return Changed::Nothing;
    };
    merge_twins(func, &the_loop, context) | compute_exit_values(func, &the_loop, context)
}

fn merge_twins(func: &mut Function, the_loop: &Evolution, context: &mut Context) -> Changed {
    let mut changed = Changed::Nothing;
    let mut seen: FxHashMap<_, Value> = FxHashMap::default();
    for phi in func.phis(the_loop.header).collect::<Vec<_>>() {
        let next = the_loop.next(func, phi);
        let (op, &[counter, step]) = func.view(next) else {
            continue;
        };
        if counter != phi
            || !the_loop.is_invariant(func, step)
            || !func.is_speculatable(next, context.symbols)
        {
            continue;
        }
        let twin = *seen
            .entry((the_loop.initial(func, phi), op, step))
            .or_insert(phi);
        if twin != phi {
            // The survivor must not turn to poison where the other would only have wrapped.
            let twin_next = the_loop.next(func, twin);
            func.set_flags(twin_next, func.flags(twin_next) & func.flags(next));
            func.replace(phi, twin);
            context.log.count("counters merged");
            changed = Changed::Instructions;
        }
    }
    changed
}

fn compute_exit_values(
    func: &mut Function,
    the_loop: &Evolution,
    context: &mut Context,
) -> Changed {
    let edges: Vec<(Block, Block)> = the_loop.loops.exit_edges(func, the_loop.id).collect();
    let [(exiting, exit)] = edges[..] else {
        return Changed::Nothing;
    };
    let is_candidate = |&phi: &Value| {
        func.ty(phi).is_int()
            && func.operands(phi).len() == 1
            && !the_loop.is_invariant(func, func.operand(phi, 0))
    };
    let phis: Vec<Value> = func.phis(exit).filter(is_candidate).collect();
    let dominators = context.analyses.dominators(func);
    let count = (!phis.is_empty())
        .then(|| the_loop.trip_count(func, &dominators))
        .flatten();
    let Some(count) = count.filter(|count| count.exiting == exiting) else {
        return Changed::Nothing;
    };
    let mut changed = Changed::Nothing;
    for phi in phis {
        let Some(recurrence) =
            the_loop.recurrence(func, func.operand(phi, 0), Widening::None, false)
        else {
            continue;
        };
        let last: Polynomial = recurrence
            .start
            .plus((count.iterations - 1) as i64, &recurrence.step);
        let ty = func.ty(phi);
        let value = materialize(
            &mut Builder::before_terminator(func, the_loop.preheader),
            &last,
            ty,
        );
        func.set_operand(phi, 0, value);
        context.log.count("final values computed");
        changed = Changed::Instructions;
    }
    changed
}

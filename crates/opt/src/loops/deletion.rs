//! Removes a loop that has no effect, yields nothing, and is certain to end.
//!
//! C++ lets a compiler assume that any loop without effects ends. Kernels wait for one another in
//! such loops, so we remove only those that are counted. LLVM does this in LoopDeletion.

use super::body::{loop_at, remove_loop};
use crate::{Changed, Context};
use warpcc_analysis::Evolution;
use warpcc_ir::{Block, Flags, Function, IntPredicate, Value};

pub fn run(func: &mut Function, header: Block, context: &mut Context) -> Changed {
    let Some(the_loop) = loop_at(func, header, context) else {
        return Changed::Nothing;
    };
    let has_effect = |inst| func.effects(inst, context.symbols).has_side_effects();
    if !the_loop.is_innermost()
        || !the_loop.loops.is_reducible()
        || the_loop.insts(func).any(has_effect)
    {
        return Changed::Nothing;
    }
    let [exit] = the_loop.loops.exit_blocks(func, the_loop.id)[..] else {
        return Changed::Nothing;
    };
    let results: Option<Vec<(Value, Value)>> = func
        .phis(exit)
        .map(|phi| Some((phi, invariant_result(func, &the_loop, phi)?)))
        .collect();
    let Some(results) = results.filter(|_| ends(func, &the_loop, context)) else {
        return Changed::Nothing;
    };
    context
        .log
        .done(func, func.terminator(the_loop.latch), |_| {
            "the loop does nothing, and is removed".to_owned()
        });
    context.log.count("loops deleted");
    func.retarget(the_loop.preheader, header, exit);
    for (phi, result) in results {
        func.add_phi_input(phi, the_loop.preheader, result);
    }
    remove_loop(func, &the_loop);
    Changed::ControlFlow
}

/// What a phi of the exit receives from the loop, if that is the same whenever it is left.
fn invariant_result(func: &Function, the_loop: &Evolution, phi: Value) -> Option<Value> {
    let mut inputs = func
        .phi_inputs(phi)
        .filter(|input| the_loop.contains(input.0))
        .map(|input| input.1);
    let first = inputs.next()?;
    (the_loop.is_invariant(func, first) && inputs.all(|input| input == first)).then_some(first)
}

/// A counter that moves by one meets every limit; one that cannot overflow passes it.
pub(super) fn ends(func: &Function, the_loop: &Evolution, context: &mut Context) -> bool {
    use IntPredicate::{Ne, Ugt, Ult};
    let dominators = context.analyses.dominators(func);
    let mut tests = [the_loop.header, the_loop.latch]
        .into_iter()
        .filter_map(|block| the_loop.exit_test(func, block));
    the_loop.trip_count(func, &dominators).is_some()
        || tests.any(|test| {
            let step = func.as_int(test.step).map_or(0, |step| step.signed());
            let cannot_wrap = func
                .flags(the_loop.next(func, test.counter))
                .intersects(Flags::NO_WRAP);
            step != 0 && cannot_wrap
                || step.abs() == 1 && matches!(test.predicate.unsigned(), Ne | Ult | Ugt)
        })
}

//! Finds the calls that are better off sharing one body of a library function.
//!
//! A model with fifty calls of `pow` would be mostly copies of it, which overflow the instruction
//! cache and hold registers while ptxas interleaves them. Such a function is nothing but arithmetic
//! on its arguments, so a call of it costs no memory and hides no address space.

use super::cost;
use crate::{Knob, Options};
use rustc_hash::{FxHashMap, FxHashSet};
use warpcc_ir::{Effects, FuncId, Function, Inlining, Module, Op, Value};

pub(super) const REPEAT_BUDGET: Knob = Knob {
    name: "inline-repeat-budget",
    default: 2_000,
    description: "How many instructions a function takes in as copies of one large library function",
};

/// A function of no more instructions than this is never shared.
const SMALL_CALLEE: usize = 100;

/// Nor is a call that its constant arguments bring down to this cost, such as `pow(x, 2)`.
const SMALL_COST: i64 = 32;

/// Those of `sites` that are to stay calls.
pub(super) fn shared_calls(
    module: &Module,
    func: &Function,
    sites: &[Value],
    options: &Options,
) -> FxHashSet<Value> {
    let mut by_callee: FxHashMap<FuncId, (&Function, Vec<Value>)> = FxHashMap::default();
    for &call in sites {
        if let Op::Call(id) = func.op(call)
            && let Some(callee) = module.body(id)
            && module.symbols[id].inlining == Inlining::Library
            && callee.instruction_count() > SMALL_CALLEE
        {
            let (_, calls) = by_callee.entry(id).or_insert((callee, Vec::new()));
            calls.push(call);
        }
    }
    let mut shared = FxHashSet::default();
    for (callee, mut calls) in by_callee.into_values() {
        let budget = options.knob(&REPEAT_BUDGET) as usize;
        let most_copies = budget / callee.instruction_count();
        if calls.len() > most_copies && is_arithmetic(module, callee) {
            calls.retain(|&call| cost::exceeds(func, call, callee, SMALL_COST));
            if calls.len() > most_copies {
                shared.extend(calls);
            }
        }
    }
    shared
}

fn is_arithmetic(module: &Module, func: &Function) -> bool {
    let has_no_effect = |inst| func.effects(inst, &module.symbols) == Effects::NONE;
    func.all_insts().all(has_no_effect)
}

//! Regroups a sum or a product so that it reuses a part that has been computed already.
//!
//! ```text
//! x = a + c              x = a + c
//! y = (a + b) + c        y = x + b
//! ```
//!
//! `reassociate` puts every expression in one fixed order, and so misses this. Here the order is
//! chosen by what is at hand, and only when `a + b` has no other use, so that an instruction is
//! saved. LLVM does this in NaryReassociate.

use crate::{Changed, Context};
use rustc_hash::FxHashMap;
use warpcc_ir::{Flags, Function, Op, Value};

type Key = (Op, Value, Value);

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let dominators = context.analyses.dominators(func);
    let mut computed: FxHashMap<Key, Value> = FxHashMap::default();
    let mut changed = Changed::Nothing;
    for &block in dominators.preorder() {
        for inst in func
            .insts(block)
            .filter(|&inst| matches!(func.op(inst), Op::ADD | Op::MUL))
            .collect::<Vec<_>>()
        {
            let at_hand = |key| {
                computed
                    .get(&key)
                    .copied()
                    .filter(|&known| dominators.is_available_at(func, known, inst))
            };
            if let Some((inner, part, rest)) = regrouping(func, inst, at_hand) {
                // The part may overflow where the whole, grouped the old way, does not.
                func.remove_flags(part, Flags::POISONING);
                func.rewrite(inst, func.op(inst), &[part, rest]);
                func.erase(inner);
                context.log.count("expressions regrouped");
                changed = Changed::Instructions;
            }
            computed.insert(
                key(func.op(inst), func.operand(inst, 0), func.operand(inst, 1)),
                inst,
            );
        }
    }
    changed
}

fn key(op: Op, first: Value, second: Value) -> Key {
    (op, first.min(second), first.max(second))
}

/// For `(a ∘ b) ∘ c`: the inner operation, the available `a ∘ c`, and `b`.
fn regrouping(
    func: &Function,
    inst: Value,
    at_hand: impl Fn(Key) -> Option<Value>,
) -> Option<(Value, Value, Value)> {
    let (op, &[left, right]) = func.view(inst) else {
        return None;
    };
    let nestings = [(left, right), (right, left)]
        .into_iter()
        .filter(|&(inner, _)| func.op(inner) == op && func.has_one_use(inner));
    let mut choices = nestings.flat_map(|(inner, outer)| {
        [0, 1].map(|index| {
            (
                inner,
                func.operand(inner, index),
                outer,
                func.operand(inner, 1 - index),
            )
        })
    });
    choices.find_map(|(inner, paired, outer, rest)| {
        let part = at_hand(key(op, paired, outer))
            .filter(|&part| part != inner && !func.is_constant(outer))?;
        Some((inner, part, rest))
    })
}

//! Unroll-and-jam: two iterations of an outer loop go through one inner loop together.
//!
//! ```text
//! for i:                        for i, two at a time:
//!     before(i)                     before(i); before(i + 1)
//!     for k: body(i, k)             for k: body(i, k); body(i + 1, k)
//!     after(i)                      after(i); after(i + 1)
//! ```
//!
//! What the two bodies both load, such as `x[k]` in a matrix-vector product, is then loaded once.
//! The second iteration now starts before the first has ended, so it may need nothing that the
//! first computes in its inner loop, nor touch its memory. The pass is off by default, because it
//! doubles what is live in the inner loop. LLVM's is LoopUnrollAndJam.

use super::partial::{Plan, remainder_test, unroll};
use super::plain_accesses;
use crate::loops::body::{Iteration, loop_at};
use crate::{Changed, Context};
use warpcc_analysis::{Dependence, Evolution};
use warpcc_ir::{Block, Function, Op, Position, Value};

/// The three blocks of a nest of two loops.
#[derive(Clone, Copy)]
struct Nest {
    before: Block,
    body: Block,
    after: Block,
}

pub fn run(func: &mut Function, header: Block, context: &mut Context) -> Changed {
    let Some(outer) = loop_at(func, header, context).filter(|_| func.unroll_hint(header).is_none())
    else {
        return Changed::Nothing;
    };
    let Some(nest) = nest_of(func, &outer, context) else {
        return Changed::Nothing;
    };
    let Some(steps) = steps_of_counters(func, &outer, nest, context) else {
        return Changed::Nothing;
    };
    let test = remainder_test(func, &outer, 2, false, context);
    let Some(test) = test.filter(|_| iterations_are_independent(func, &outer, nest, context))
    else {
        return Changed::Nothing;
    };
    context.log.done(func, func.terminator(nest.after), |_| {
        "two iterations of the loop share one inner loop".to_owned()
    });
    context.log.count("loops jammed");
    for step in steps {
        func.place(step, Position::Before(func.terminator(nest.before)));
    }
    let iterations = unroll(func, &outer, Plan::WithRemainder(test), 2);
    let copy = |iteration: &Iteration| Nest {
        before: iteration.header,
        body: iteration.copies.block(nest.body),
        after: iteration.latch,
    };
    jam(func, copy(&iterations[0]), copy(&iterations[1]));
    Changed::ControlFlow
}

/// The inner loop has to go round equally often in every iteration of the outer one.
fn nest_of(func: &Function, outer: &Evolution, context: &mut Context) -> Option<Nest> {
    let &[before, body, after] = outer.blocks() else {
        return None;
    };
    let inner = loop_at(func, body, context)
        .filter(|inner| inner.preheader == before && inner.latch == body)?;
    let test = inner.exit_test(func, body)?;
    let is_steady = [inner.initial(func, test.counter), test.step, test.limit]
        .iter()
        .all(|&value| outer.is_invariant(func, value));
    (is_steady && func.successors(body).contains(&after)).then_some(Nest {
        before,
        body,
        after,
    })
}

/// The instructions that advance the outer loop's phis, if each can do so ahead of the inner loop.
fn steps_of_counters(
    func: &Function,
    outer: &Evolution,
    nest: Nest,
    context: &Context,
) -> Option<Vec<Value>> {
    let is_early = |value| outer.is_invariant(func, value) || func.parent(value) == nest.before;
    let late = func
        .phis(nest.before)
        .map(|phi| outer.next(func, phi))
        .filter(|&next| !is_early(next));
    let can_move = |&step: &Value| {
        func.is_speculatable(step, context.symbols)
            && func.operands(step).iter().all(|&operand| is_early(operand))
    };
    late.map(|step| Some(step).filter(can_move)).collect()
}

fn iterations_are_independent(
    func: &Function,
    outer: &Evolution,
    nest: Nest,
    context: &mut Context,
) -> bool {
    let Some(accesses) = plain_accesses(func, outer, context.symbols) else {
        return false;
    };
    let rules = context.analyses.memory_rules(func, context.symbols);
    let may_reorder = |first, second| {
        let keep_their_order =
            func.parent(first) == func.parent(second) && func.parent(first) != nest.body;
        keep_their_order
            || matches!(
                outer.dependence(func, &rules, first, second),
                Dependence::Never | Dependence::Distance(0)
            )
    };
    accesses
        .iter()
        .all(|&first| accesses.iter().all(|&second| may_reorder(first, second)))
}

/// Moves the second iteration's first two blocks into the first's.
fn jam(func: &mut Function, first: Nest, second: Nest) {
    func.rename_phi_predecessor(second.body, second.before, first.before);
    func.rename_phi_predecessor(second.body, second.body, first.body);
    for (from, to) in [(second.before, first.before), (second.body, first.body)] {
        for inst in func
            .insts(from)
            .filter(|&inst| !func.op(inst).is_terminator())
            .collect::<Vec<_>>()
        {
            let position = if func.op(inst) == Op::Phi {
                Position::Start(to)
            } else {
                Position::Before(func.terminator(to))
            };
            func.place(inst, position);
        }
    }
    func.retarget(first.after, second.before, second.after);
    func.rename_phi_predecessor(second.after, second.body, first.after);
    func.remove_block(second.before);
    func.remove_block(second.body);
}

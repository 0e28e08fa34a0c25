//! Takes a test whose answer a loop never changes out of it, and makes one loop for each answer.
//!
//! On a GPU the condition has to be the same for a whole warp. Otherwise the warp would run both
//! loops, one after the other, where it used to run one. If the loop holds a barrier, the
//! condition has to be the same for the whole block, or its threads would wait at different copies
//! (GPU rule 3). LLVM does this in SimpleLoopUnswitch.
//!
//! Where one answer leaves the loop nothing to do, `bypass` does the job without a copy.

use super::body::{LoopCopier, decide_branch, loop_at, may_copy_under, size_of_loop};
use crate::{Changed, Context, Knob};
use warpcc_analysis::Evolution;
use warpcc_analysis::gpu_rules::Rule;
use warpcc_ir::{Block, Builder, Function, Op, Uniformity, Value};

const THRESHOLD: Knob = Knob {
    name: "unswitch-threshold",
    default: 40,
    description: "The size of the largest loop that is copied to unswitch it",
};
pub(super) const KNOBS: &[Knob] = &[THRESHOLD];

pub fn run(func: &mut Function, header: Block, context: &mut Context) -> Changed {
    let Some(the_loop) = loop_at(func, header, context) else {
        return Changed::Nothing;
    };
    if super::bypass::run(func, &the_loop, context) {
        return Changed::ControlFlow;
    }
    if !the_loop.is_innermost() {
        return Changed::Nothing;
    }
    let tests_invariant = |&branch: &Value| match func.view(branch) {
        (Op::Branch, &[condition]) => {
            !func.is_constant(condition) && the_loop.is_invariant(func, condition)
        }
        _ => false,
    };
    let Some(branch) = the_loop
        .blocks()
        .iter()
        .map(|&block| func.terminator(block))
        .find(tests_invariant)
    else {
        return Changed::Nothing;
    };
    if size_of_loop(func, &the_loop) > context.options.knob(&THRESHOLD) {
        return Changed::Nothing;
    }
    let condition = func.operand(branch, 0);
    let uniformity = context
        .analyses
        .divergence(func, context.symbols)
        .of_value_in(func, condition, the_loop.preheader);
    if uniformity == Uniformity::Divergent
        || !may_copy_under(func, &the_loop, &[condition], context)
    {
        context.log.missed(func, branch, |log| {
            format!(
                "{} is tested in every iteration, because threads disagree about it ({})",
                log.quote(func, condition),
                Rule::Divergence
            )
        });
        return Changed::Nothing;
    }
    context.log.done(func, branch, |log| {
        format!(
            "{} is tested once, before the loop",
            log.quote(func, condition)
        )
    });
    context.log.count("loops unswitched");
    unswitch(func, &the_loop, func.parent(branch), condition);
    Changed::ControlFlow
}

fn unswitch(func: &mut Function, the_loop: &Evolution, block: Block, condition: Value) {
    let copies = LoopCopier::new(func, the_loop).copy_loop(func);
    // The loop may never have reached its test, so the condition may be poison here.
    let chosen = Builder::before_terminator(func, the_loop.preheader).freeze(condition);
    func.set_terminator(
        the_loop.preheader,
        Op::Branch,
        &[chosen],
        &[copies.block(the_loop.header), the_loop.header],
    );
    decide_branch(func, copies.block(block), true);
    decide_branch(func, block, false);
}

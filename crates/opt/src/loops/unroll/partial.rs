//! Runs several iterations of a loop for each test.
//!
//! ```text
//! do { body; i += 1; } while (i < n);
//!
//! if (n - i > 3) do { body ×4; i += 4; } while (i < n - 3);    // the main loop
//! if (i < n)     do { body;    i += 1; } while (i < n);        // the remainder
//! ```
//!
//! The main loop runs only while four whole iterations are left, so it can drop three tests. The
//! original loop stays, for those left over. A constant trip count needs no remainder: it ends in a
//! known copy, which alone keeps its test. A loop that is not counted can still be unrolled for a
//! pragma, by keeping every test.
//!
//! With a remainder, which copy of a barrier a thread reaches depends on its trip count, so that
//! has to be the same for all threads (GPU rule 3).

use super::full::{FUNCTION_LIMIT, PRAGMA_LIMIT};
use crate::loops::body::{
    Iteration, LoopCopier, State, decide_branch, initial_state, loop_at, may_copy_under,
    remove_loop, size_of_loop,
};
use crate::{Changed, Context, Knob, OptLevel};
use warpcc_analysis::{Evolution, ExitTest, TripCount};
use warpcc_ir::{
    BinaryOp, Block, Builder, Flags, Function, IntPredicate, Op, Space, Type, Unroll, Value,
};

const THRESHOLD: Knob = Knob {
    name: "unroll-partial-threshold",
    default: 120,
    description: "The most instructions that a partly unrolled loop may have",
};
const FACTOR: Knob = Knob {
    name: "unroll-runtime-count",
    default: 4,
    description: "The most copies when the trip count is not a constant",
};
const CONSTANT_FACTOR: Knob = Knob {
    name: "unroll-max-count",
    default: 16,
    description: "The most copies when it is",
};
const ANY_STEP: Knob = Knob {
    name: "unroll-variable-step",
    default: 0,
    description: "Unroll grid-stride loops and their like even if their loads cannot overlap",
};
pub(in crate::loops) const KNOBS: &[Knob] = &[THRESHOLD, FACTOR, CONSTANT_FACTOR, ANY_STEP];

/// Which tests the main loop keeps.
#[derive(Clone, Copy)]
pub(super) enum Plan {
    /// The trip count is a constant, so only one copy's test can fail: the last, if the factor divides it.
    Counted(TripCount),
    WithRemainder(ExitTest),
    KeepTests,
}

impl Plan {
    /// The block whose test only one copy needs, and the index of that copy.
    fn kept_test(self, factor: u64) -> Option<(Block, u64)> {
        match self {
            Plan::Counted(count) => Some((count.exiting, (count.iterations - 1) % factor)),
            Plan::WithRemainder(test) => Some((test.exiting, factor - 1)),
            Plan::KeepTests => None,
        }
    }
}

pub fn run(func: &mut Function, header: Block, context: &mut Context) -> Changed {
    let Some(the_loop) = loop_at(func, header, context) else {
        return Changed::Nothing;
    };
    let Some((plan, factor)) = choose(func, &the_loop, context) else {
        return Changed::Nothing;
    };
    context
        .log
        .done(func, func.terminator(the_loop.latch), |_| {
            format!("the loop is unrolled {factor} times")
        });
    context.log.count("loops partly unrolled");
    unroll(func, &the_loop, plan, factor);
    Changed::ControlFlow
}

/// Returns the iterations of the main loop, in order.
pub(super) fn unroll(
    func: &mut Function,
    the_loop: &Evolution,
    plan: Plan,
    factor: u64,
) -> Vec<Iteration> {
    let main = MainLoop::build(func, the_loop, plan, factor);
    match plan {
        Plan::WithRemainder(test) => add_remainder(func, the_loop, &main, test, factor),
        Plan::Counted(_) | Plan::KeepTests => {
            main.last.continue_at(func, main.header);
            func.retarget(the_loop.preheader, the_loop.header, main.header);
            remove_loop(func, the_loop);
        }
    }
    main.earlier.into_iter().chain([main.last]).collect()
}

fn choose(func: &Function, the_loop: &Evolution, context: &mut Context) -> Option<(Plan, u64)> {
    let hint = func.unroll_hint(the_loop.header);
    // Atomic updates queue up in the memory system, however many are issued at once.
    let is_atomic = |inst| matches!(func.op(inst), Op::AtomicRmw(..) | Op::CmpXchg(_));
    let is_automatic = context.options.level == OptLevel::O3
        && the_loop.is_innermost()
        && !the_loop.insts(func).any(is_atomic);
    if hint.is_some_and(Unroll::forbids) || hint.is_none() && !is_automatic {
        return None;
    }
    let count = the_loop.trip_count(func, &context.analyses.dominators(func));
    let factor = match hint {
        Some(Unroll::Count(factor)) => factor.into(),
        _ => {
            let most = context.options.knob(if count.is_some() {
                &CONSTANT_FACTOR
            } else {
                &FACTOR
            });
            // Without a remainder to pay for, a loop may grow more.
            let threshold =
                context.options.knob(&THRESHOLD) * if count.is_some() { 5 } else { 3 } / 3;
            let fitting = threshold / size_of_loop(func, the_loop).max(1);
            1 << most.min(fitting).max(1).ilog2()
        }
    };
    let copied = factor * the_loop.insts(func).count() as u64;
    let is_too_large =
        copied > PRAGMA_LIMIT || copied + func.instruction_count() as u64 > FUNCTION_LIMIT;
    if let Some(problem) = unmet_pragma(hint, count.is_some(), is_too_large) {
        let test = func.terminator(count.map_or(the_loop.latch, |count| count.exiting));
        context.log.warn(
            func,
            test,
            format!("`#pragma unroll` is not honoured: {problem}"),
            Vec::new(),
        );
    }
    if factor < 2 || is_too_large {
        return None;
    }
    let plan = match count {
        Some(count) => Plan::Counted(count),
        None if let Some(test) =
            remainder_test(func, the_loop, factor, hint.is_some(), context) =>
        {
            Plan::WithRemainder(test)
        }
        None if matches!(hint, Some(Unroll::Count(_))) => Plan::KeepTests,
        None => return None,
    };
    Some((plan, factor))
}

/// Whether the loop has a load of global memory that need not wait for the iteration before.
fn has_free_load(func: &Function, the_loop: &Evolution, context: &mut Context) -> bool {
    let rules = context.analyses.memory_rules(func, context.symbols);
    let is_global_load = |&inst: &Value| matches!(func.view(inst), (Op::Load(access), &[address]) if access.is_plain() && func.ty(address) == Type::Ptr(Space::Global));
    the_loop.insts(func).filter(is_global_load).any(|load| {
        let footprint = rules
            .footprint(func, load)
            .in_other_iterations(|value| !the_loop.is_invariant(func, value));
        !the_loop
            .insts(func)
            .any(|inst| rules.may_write(func, inst, &footprint))
    })
}

/// A plain `#pragma unroll` that is still here is one that `loop-unroll-full` had to pass over.
fn unmet_pragma(
    hint: Option<Unroll>,
    is_counted: bool,
    is_too_large: bool,
) -> Option<&'static str> {
    match hint {
        Some(Unroll::Full) if !is_counted => {
            Some("the loop's trip count is not a constant, so it cannot be unrolled fully")
        }
        Some(Unroll::Full) => Some("the unrolled loop would be past the limit on size"),
        Some(Unroll::Count(_)) if is_too_large => {
            Some("the unrolled loop would be past the limit on size")
        }
        _ => None,
    }
}

/// The test at the bottom of the loop, if a main loop and a remainder can be built from it.
pub(super) fn remainder_test(
    func: &Function,
    the_loop: &Evolution,
    factor: u64,
    has_pragma: bool,
    context: &mut Context,
) -> Option<ExitTest> {
    use IntPredicate::{Ne, Uge, Ugt, Ule, Ult};
    let test = the_loop.exit_test(func, the_loop.latch)?;
    let cannot_wrap = func
        .flags(the_loop.next(func, test.counter))
        .contains(Flags::NSW);
    let largest_step = (1 << (func.ty(test.counter).bits() - 1)) / i128::from(factor);
    let heads_for_limit = match func.as_int(test.step).map(|step| step.signed()) {
        Some(step) if step.abs() >= largest_step => false,
        // An unsigned counter with long strides is a block sharing out an array, in a few trips.
        Some(step)
            if step.abs() > 1
                && !has_pragma
                && test.predicate != Ne
                && !test.predicate.is_signed()
                && !cannot_wrap =>
        {
            false
        }
        Some(step) => matches!(
            (test.predicate.unsigned(), step.signum()),
            (Ult | Ule | Ne, 1) | (Ugt | Uge | Ne, -1)
        ),
        // A grid-stride loop makes few trips, and gains only if the loads of several can overlap.
        None => {
            matches!(test.predicate.unsigned(), Ult | Ule)
                && (has_pragma
                    || context.options.is_on(&ANY_STEP)
                    || cannot_wrap && has_free_load(func, the_loop, context))
        }
    };
    let has_one_exit = the_loop.loops.exit_edges(func, the_loop.id).count() == 1;
    let deciders = [the_loop.initial(func, test.counter), test.step, test.limit];
    (heads_for_limit
        && (has_one_exit || has_pragma)
        && may_copy_under(func, the_loop, &deciders, context))
    .then_some(test)
}

/// A new header and a chain of copies. Nothing enters it yet, and its last latch is not closed.
struct MainLoop {
    header: Block,
    earlier: Vec<Iteration>,
    last: Iteration,
}

impl MainLoop {
    fn build(func: &mut Function, the_loop: &Evolution, plan: Plan, factor: u64) -> MainLoop {
        let header = func.insert_block_after(the_loop.preheader, "unrolled");
        func.set_unroll_hint(header, Some(Unroll::Done));
        let originals: State = func.phis(the_loop.header).collect();
        let phis: State = originals
            .iter()
            .zip(initial_state(func, the_loop))
            .map(|(&original, initial)| {
                let (ty, location) = (func.ty(original), func.location(original));
                let phi = Builder {
                    location,
                    ..Builder::at_end(func, header)
                }
                .phi(header, ty, &[(the_loop.preheader, initial)]);
                func.inherit_name(phi, original);
                phi
            })
            .collect();
        let mut copier = LoopCopier::new(func, the_loop);
        copier.after = header;
        let mut last = copier.copy_iteration(func, &phis);
        func.set_jump(header, last.header);
        let mut earlier = Vec::new();
        for _ in 1..factor {
            let iteration = copier.copy_iteration(func, &last.next);
            last.continue_at(func, iteration.header);
            earlier.push(std::mem::replace(&mut last, iteration));
        }
        if let Some((exiting, kept)) = plan.kept_test(factor)
            && let Some((_, stays_when)) = the_loop.exit_condition(func, exiting)
        {
            // From the last, whose edge the exit finds at once among those of all the copies.
            for index in (0..factor).rev().filter(|&index| index != kept) {
                let copy = earlier.get(index as usize).unwrap_or(&last);
                decide_branch(func, copy.copies.block(exiting), stays_when);
            }
        }
        phis.iter()
            .zip(&last.next)
            .for_each(|(&phi, &next)| func.add_phi_input(phi, last.latch, next));
        MainLoop {
            header,
            earlier,
            last,
        }
    }
}

/// Guards and closes the main loop, and makes the original loop run what it leaves.
fn add_remainder(
    func: &mut Function,
    the_loop: &Evolution,
    main: &MainLoop,
    test: ExitTest,
    factor: u64,
) {
    let (start, latch) = (the_loop.initial(func, test.counter), main.last.latch);
    // The last copy's own test now comes after the main loop, and asks whether anything is left.
    let tail = func.split_block_before(func.terminator(latch), "unrolled.exit");
    let counter_after = main.last.copies.value(the_loop.next(func, test.counter));
    let mut builder = Builder::before_terminator(func, the_loop.preheader);
    let reach = builder.binary_int(
        BinaryOp::Mul,
        test.step,
        i128::from(factor) - 1,
        Flags::NONE,
    );
    let enters = has_room_from_start(&mut builder, test, start, reach, factor);
    let end = exact_end(&mut builder, test, start, factor);
    let bound =
        end.unwrap_or_else(|| builder.binary(BinaryOp::Sub, test.limit, reach, Flags::NONE));
    func.set_terminator(
        the_loop.preheader,
        Op::Branch,
        &[enters],
        &[main.header, the_loop.header],
    );

    let mut builder = Builder::before_terminator(func, latch);
    let goes_on = match test.predicate {
        _ if end.is_some() => builder.icmp(IntPredicate::Ne, counter_after, bound),
        IntPredicate::Ne => is_far_from_limit(&mut builder, test, counter_after, reach),
        ordering => builder.icmp(ordering, counter_after, bound),
    };
    func.set_terminator(latch, Op::Branch, &[goes_on], &[main.header, tail]);

    func.retarget(tail, main.last.header, the_loop.header);
    for (phi, &next) in func
        .phis(the_loop.header)
        .collect::<State>()
        .into_iter()
        .zip(&main.last.next)
    {
        func.add_phi_input(
            phi,
            tail,
            end.filter(|_| phi == test.counter).unwrap_or(next),
        );
    }
    if let Some(end) = end {
        let branch = func.terminator(tail);
        let stays = func.targets(branch)[0] == the_loop.header;
        let predicate = if stays {
            test.predicate
        } else {
            test.predicate.inverse()
        };
        let is_left = Builder::before(func, branch).icmp(predicate, end, test.limit);
        func.set_operand(branch, 0, is_left);
    }
    func.set_unroll_hint(the_loop.header, Some(Unroll::Remainder));
    func.set_block_name(the_loop.header, "remainder");
}

/// Where a counter that moves by one stands after the main loop. When that is known beforehand, the
/// remainder does not need the main loop's counter, which is then free to count down.
fn exact_end(builder: &mut Builder, test: ExitTest, start: Value, factor: u64) -> Option<Value> {
    let step = builder.func.as_int(test.step)?.signed();
    let includes_limit = test.predicate.holds_for(std::cmp::Ordering::Equal);
    if step.abs() != 1 || includes_limit || !test.tests_next || !factor.is_power_of_two() {
        return None;
    }
    let (far, near, towards) = if step > 0 {
        (test.limit, start, BinaryOp::Add)
    } else {
        (start, test.limit, BinaryOp::Sub)
    };
    let trips = builder.binary(BinaryOp::Sub, far, near, Flags::NONE);
    let in_groups = builder.binary_int(BinaryOp::And, trips, -i128::from(factor), Flags::NONE);
    Some(builder.binary(towards, start, in_groups, Flags::NONE))
}

/// Whether the counter can move by `reach` and still pass the test. Since `start` lies before the
/// limit, the distance between them does not wrap, and nor does `limit - reach` afterwards.
fn has_room_from_start(
    builder: &mut Builder,
    test: ExitTest,
    start: Value,
    reach: Value,
    factor: u64,
) -> Value {
    let mut conditions = vec![is_far_from_limit(builder, test, start, reach)];
    if test.predicate != IntPredicate::Ne {
        conditions.push(builder.icmp(test.predicate, start, test.limit));
    }
    if !builder.func.is_constant(test.step) {
        let ty = builder.func.ty(test.step);
        let largest_step = builder
            .func
            .int(ty, (1 << (ty.bits() - 1)) / i128::from(factor));
        conditions.push(builder.icmp(IntPredicate::Ult, test.step, largest_step));
    }
    conditions
        .into_iter()
        .reduce(|all, next| builder.binary(BinaryOp::And, all, next, Flags::NONE))
        .expect("there is a condition")
}

fn is_far_from_limit(builder: &mut Builder, test: ExitTest, counter: Value, reach: Value) -> Value {
    let (distance, reach) = match builder
        .func
        .as_int(reach)
        .filter(|reach| reach.is_negative())
    {
        Some(downwards) => (
            builder.binary(BinaryOp::Sub, counter, test.limit, Flags::NONE),
            builder.func.make_int(downwards.wrapping_neg()),
        ),
        None => (
            builder.binary(BinaryOp::Sub, test.limit, counter, Flags::NONE),
            reach,
        ),
    };
    let includes_limit = test.predicate.holds_for(std::cmp::Ordering::Equal);
    builder.icmp(
        if includes_limit {
            IntPredicate::Uge
        } else {
            IntPredicate::Ugt
        },
        distance,
        reach,
    )
}

//! Replaces a loop whose trip count is a constant by that many copies of its body.
//!
//! The counter is a constant in each copy, so indexing folds away, and `sroa` can then turn the
//! arrays that it indexed into registers. That is worth far more code than saving the test is.
//!
//! Every thread that entered the loop runs the same copy in the same iteration, so barriers and
//! shuffles keep their company, and GPU rule 3 has nothing to forbid.

use crate::loops::body::{
    Iteration, LoopCopier, decide_branch, initial_state, loop_at, remove_loop, size_of,
};
use crate::scalar::dce::erase_if_dead;
use crate::util::pointers;
use crate::{Changed, Context, Knob};
use rustc_hash::FxHashSet;
use warpcc_analysis::{Evolution, TripCount};
use warpcc_ir::{Block, Function, Op, Unroll, Value};

const THRESHOLD: Knob = Knob {
    name: "unroll-threshold",
    default: 300,
    description: "The most instructions that a loop may become when fully unrolled",
};
const ARRAY_THRESHOLD: Knob = Knob {
    name: "unroll-array-threshold",
    default: 3000,
    description: "The same, when that would put a local array in registers",
};
pub(in crate::loops) const KNOBS: &[Knob] = &[THRESHOLD, ARRAY_THRESHOLD];

/// How many operations lie between an index and its counters, at most.
const INDEX_DEPTH: u32 = 12;
/// No pragma makes more copies of instructions than this, for one loop.
pub(super) const PRAGMA_LIMIT: u64 = 1 << 20;
/// Unrolling stops once a function is this large, so that nested pragmas cannot multiply without end.
pub(super) const FUNCTION_LIMIT: u64 = 1 << 21;

/// Copying a body this large saves nothing worth having, and past this many instructions in all it
/// would not fit the instruction cache. Such a pragma is honoured only to free a local array.
const LARGE_BODY: u64 = 256;
const LARGE_LOOP: u64 = 1 << 15;

pub fn run(func: &mut Function, header: Block, context: &mut Context) -> Changed {
    let hint = func.unroll_hint(header);
    let the_loop = loop_at(func, header, context).filter(|_| !hint.is_some_and(Unroll::forbids));
    let Some(the_loop) = the_loop else {
        return Changed::Nothing;
    };
    let Some(count) = the_loop.trip_count(func, &context.analyses.dominators(func)) else {
        return Changed::Nothing;
    };
    let copied = count
        .iterations
        .saturating_mul(the_loop.insts(func).count() as u64);
    // A loop that tests at its top starts one more iteration than it finishes.
    let trips = count.iterations - u64::from(count.exiting != the_loop.latch);
    let is_wanted = match hint {
        _ if copied > PRAGMA_LIMIT || copied + func.instruction_count() as u64 > FUNCTION_LIMIT => {
            false
        }
        Some(Unroll::Count(factor)) => trips <= factor.into(),
        Some(_) if copied > LARGE_LOOP && copied / count.iterations > LARGE_BODY => {
            estimate_copy(func, &the_loop, context).indexes_local_array
        }
        Some(_) => true,
        None => count.iterations == 1 || is_profitable(func, &the_loop, count.iterations, context),
    };
    if !is_wanted {
        return Changed::Nothing;
    }
    context.log.done(func, func.terminator(count.exiting), |_| {
        format!("the loop is unrolled into {trips} copies")
    });
    context.log.count("loops fully unrolled");
    func.reserve(copied as usize);
    let last = unroll(func, &the_loop, count);
    tidy(func, the_loop.preheader, last, context);
    Changed::ControlFlow
}

fn is_profitable(
    func: &Function,
    the_loop: &Evolution,
    iterations: u64,
    context: &Context,
) -> bool {
    let Estimate {
        size,
        indexes_local_array,
    } = estimate_copy(func, the_loop, context);
    let threshold = context.options.knob(if indexes_local_array {
        &ARRAY_THRESHOLD
    } else {
        &THRESHOLD
    });
    (indexes_local_array || the_loop.is_innermost())
        && size.max(1).saturating_mul(iterations) <= threshold
}

struct Estimate {
    size: u64,
    indexes_local_array: bool,
}

/// Sizes one copy, leaving out what will fold once the counter is a constant.
fn estimate_copy(func: &Function, the_loop: &Evolution, context: &Context) -> Estimate {
    let mut constants: FxHashSet<Value> = constant_counters(func, the_loop).collect();
    let mut varying = constants.clone();
    let (mut size, mut indexes_local_array) = (0, false);
    for inst in the_loop
        .insts(func)
        .filter(|&inst| !matches!(func.op(inst), Op::Phi))
    {
        if func
            .operands(inst)
            .iter()
            .any(|operand| varying.contains(operand))
        {
            varying.insert(inst);
        }
        let is_known = |operand: &Value| func.is_constant(*operand) || constants.contains(operand);
        match func.view(inst) {
            (Op::PtrAdd, &[base, offset])
                if varying.contains(&offset) && is_made_of_counters(func, offset, INDEX_DEPTH) =>
            {
                let origins = pointers::origins(func, base);
                indexes_local_array |= origins.is_some_and(|origins| {
                    origins
                        .iter()
                        .all(|&origin| pointers::is_alloca(func, origin))
                });
            }
            (op, operands)
                if !operands.is_empty()
                    && operands.iter().all(is_known)
                    && (op.is_terminator() || func.is_pure(inst, context.symbols)) =>
            {
                constants.insert(inst);
            }
            _ => size += size_of(func, inst),
        }
    }
    Estimate {
        size,
        indexes_local_array,
    }
}

/// Whether an index would be a constant if this loop, and those around and inside it, were all
/// unrolled. Each of them then has the array to gain.
fn is_made_of_counters(func: &Function, index: Value, depth: u32) -> bool {
    let is_part = |&operand: &Value| depth > 0 && is_made_of_counters(func, operand, depth - 1);
    let counts = |start, next| match func.view(next) {
        (Op::Binary(_), &[phi, step]) => {
            func.is_constant(start) && phi == index && func.is_constant(step)
        }
        _ => false,
    };
    match func.view(index) {
        (Op::Constant(_), _) => true,
        (Op::Phi, &[first, second]) => counts(first, second) || counts(second, first),
        (Op::Binary(_) | Op::Cast(_), operands) => operands.iter().all(is_part),
        _ => false,
    }
}

/// The header phis that start as a constant and are only ever combined with constants.
fn constant_counters<'a>(
    func: &'a Function,
    the_loop: &'a Evolution,
) -> impl Iterator<Item = Value> + 'a {
    func.phis(the_loop.header).filter(|&phi| {
        let (op, operands) = func.view(the_loop.next(func, phi));
        let steps_by_constant = matches!(op, Op::Binary(_))
            && operands
                .iter()
                .all(|&operand| operand == phi || func.is_constant(operand));
        steps_by_constant && func.is_constant(the_loop.initial(func, phi))
    })
}

/// Lays the copies out after the preheader, and returns the last of their blocks.
fn unroll(func: &mut Function, the_loop: &Evolution, count: TripCount) -> Block {
    let (_, stays_when) = the_loop
        .exit_condition(func, count.exiting)
        .expect("a counted exit is a branch");
    let mut copier = LoopCopier::new(func, the_loop);
    let mut state = initial_state(func, the_loop);
    let mut previous: Option<Iteration> = None;
    for number in 1..=count.iterations {
        let iteration = copier.copy_iteration(func, &state);
        match previous {
            Some(previous) => previous.continue_at(func, iteration.header),
            None => func.retarget(the_loop.preheader, the_loop.header, iteration.header),
        }
        decide_branch(
            func,
            iteration.copies.block(count.exiting),
            stays_when == (number < count.iterations),
        );
        state.clone_from(&iteration.next);
        previous = Some(iteration);
    }
    // What follows the test in the last copy is never reached, and `simplifycfg` removes it.
    remove_loop(func, the_loop);
    copier.after
}

/// Joins the copies' blocks and drops their dead tests now, or a loop around this one would copy them all again.
fn tidy(func: &mut Function, preheader: Block, last: Block, context: &Context) {
    let blocks = std::iter::successors(func.next_block(preheader), |&block| {
        func.next_block(block).filter(|_| block != last)
    });
    let blocks: Vec<Block> = blocks.collect();
    let unused: Vec<Value> = blocks
        .iter()
        .flat_map(|&block| func.insts(block))
        .filter(|&inst| !func.is_used(inst))
        .collect();
    erase_if_dead(func, context.symbols, unused);
    for block in blocks {
        if let &[only] = func.predecessors(block)
            && only != block
            && func.successors(only).len() == 1
        {
            func.merge_into_predecessor(block);
        }
    }
}

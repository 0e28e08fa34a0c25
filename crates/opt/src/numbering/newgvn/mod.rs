//! Optimistic value numbering: values are equal until they are shown to differ.
//!
//! ```text
//! loop:  %i = phi [0, %entry], [%i.next, %loop]        %i.next = add %i, 1
//!        %j = phi [0, %entry], [%j.next, %loop]        %j.next = add %j, 1
//! ```
//!
//! `%i` equals `%j` if `%i.next` equals `%j.next`, and the other way round, so a pessimistic pass such
//! as `gvn` never gets started. This one starts by assuming that no edge is ever taken and that every
//! value equals every other, and withdraws those assumptions as it finds them contradicted. What is
//! left when nothing changes any more is consistent, and so true by induction over the execution.
//! Before that it is simply wrong: if the sweeps run out, nothing is changed.
//!
//! `solver` finds the *congruence classes*. This file then replaces each value by a member of its
//! class that dominates it, which need not be the class's leader: the leader may stand in the other
//! arm of a branch. `phi_of_ops` comes last.
//!
//! See Simpson, "Value-Driven Redundancy Elimination" (1996), for the sweeps, and Gargi, "A Sparse
//! Algorithm for Predicated Global Value Numbering" (2002). LLVM's pass is NewGVN.

mod algebra;
mod classes;
mod phi_of_ops;
mod quick_look;
mod solver;

pub use classes::CongruenceClasses;
pub use quick_look::is_promising;

use super::{SCAN_LIMIT, scoped_table::ScopedTable};
use crate::scalar::dce::erase_if_dead;
use crate::{Changed, Context, Knob};
use classes::Number;
use solver::Limits;
use warpcc_ir::{Block, Function, Op, Type, Value};

pub(super) const MAX_ITERATIONS: Knob = Knob {
    name: "newgvn-max-iterations",
    default: 10,
    description: "The most sweeps, with two more for each level of nested loops; past them nothing is changed",
};

pub(super) const NUMBERED: Knob = Knob {
    name: "newgvn-vn",
    default: u32::MAX as u64,
    description: "Only this many of a function's first instructions are numbered",
};

pub(super) const PHIS_OF_OPS: Knob = Knob {
    name: "newgvn-phi",
    default: u32::MAX as u64,
    description: "Only this many operations on phis become phis, in each function",
};

pub(super) const VERIFY: Knob = Knob {
    name: "newgvn-verify",
    default: 0,
    description: "Checks that numbering everything once more changes nothing",
};

/// The members of each class that are still in the function.
type Members<'tree> = ScopedTable<'tree, Number, Value>;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let limits = Limits {
        sweeps: context.options.knob(&MAX_ITERATIONS),
        numbered: context.options.knob(&NUMBERED) as usize,
        scan: context.options.knob(&SCAN_LIMIT) as usize,
        verify: context.options.is_on(&VERIFY),
    };
    let Some(mut classes) = solver::solve(func, context.symbols, context.analyses, limits) else {
        context.log.count("functions given up");
        return Changed::Nothing;
    };
    let dominators = context.analyses.dominators(func);
    let blocks: Vec<Block> = dominators
        .preorder()
        .iter()
        .copied()
        .filter(|&block| classes.is_executable(block))
        .collect();
    let mut members = Members::new(&dominators, func.instruction_count());
    let mut released = Vec::new();
    let replaced = eliminate(
        func,
        context,
        &classes,
        &blocks,
        &mut members,
        &mut released,
    ) + phi_of_ops::run(
        func,
        context,
        &mut classes,
        &blocks,
        &mut members,
        &mut released,
    );
    if replaced > 0 {
        classes.keep_common_flags(func);
        erase_if_dead(func, context.symbols, released);
    }
    Changed::instructions_if(replaced > 0)
}

/// Replaces each value that has a constant or a dominating member in its class. Returns how many went.
fn eliminate(
    func: &mut Function,
    context: &mut Context,
    classes: &CongruenceClasses,
    blocks: &[Block],
    members: &mut Members,
    released: &mut Vec<Value>,
) -> usize {
    let size_before = func.instruction_count();
    for &block in blocks {
        let mut next = func.first_inst(block);
        while let Some(inst) = next {
            next = func.next_inst(inst);
            let number = classes.number(inst);
            if matches!(func.op(inst), Op::Store(_)) && number != Number::Value(inst) {
                context.log.done(func, inst, |log| {
                    format!(
                        "{} is not stored, because memory holds that already",
                        log.quote(func, inst)
                    )
                });
                context.log.count("stores removed");
                released.extend_from_slice(func.operands(inst));
                func.erase(inst);
            } else if func.ty(inst) != Type::Void
                && let Some(member) = classes
                    .ready_value(func, number)
                    .or_else(|| members.find_or_insert(number, block, inst))
            {
                context.log.done(func, inst, |log| {
                    format!(
                        "{} always equals a value that is known already",
                        log.quote(func, inst)
                    )
                });
                context.log.count("values replaced");
                released.extend_from_slice(func.operands(inst));
                func.replace(inst, member);
            }
        }
    }
    size_before - func.instruction_count()
}

//! Lets local arrays that are never alive together share their memory.
//!
//! Each inlined call and each unrolled iteration may bring its own copy of an array that `sroa` could
//! not split, and a stack frame is paid for once by every thread of the launch. A forward analysis of
//! the lifetime markers finds which variables may be alive at each point; those that never meet are
//! packed into one alloca, largest first. LLVM does this in StackColoring.

use super::sroa::explain_why_kept;
use crate::{Changed, Context, RemarkKind, util::pointers};
use cranelift_entity::SecondaryMap;
use std::cmp::Reverse;
use warpcc_ir::{Align, Block, Function, Intrinsic, Op, Position, Value};

/// A set of variables, one to a bit. Only so many, the largest, take part.
type Set = u128;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut variables = pointers::allocas(func);
    if context.log.wants(RemarkKind::Missed) {
        variables
            .iter()
            .for_each(|&alloca| explain_why_kept(func, alloca, &mut context.log));
    }
    variables.retain(|&alloca| {
        func.users(alloca)
            .any(|user| func.op(user) == Op::Intrinsic(Intrinsic::LifetimeStart))
    });
    if variables.len() < 2 {
        return Changed::Nothing;
    }
    variables.sort_by_key(|&alloca| Reverse(shape(func, alloca).0));
    variables.truncate(Set::BITS as usize);
    let conflicts = find_conflicts(func, &variables);
    // Each slot is its alloca, the variables in it, and those that any of them conflicts with.
    let mut slots: Vec<(Value, Set, Set)> = Vec::new();
    for (index, &alloca) in variables.iter().enumerate() {
        let fits = |(slot, members, excluded): &&mut (Value, Set, Set)| {
            *members & conflicts[index] == 0
                && *excluded >> index & 1 == 0
                && func.ty(*slot) == func.ty(alloca)
        };
        match slots.iter_mut().find(fits) {
            Some((slot, members, excluded)) => {
                (*members, *excluded) = (*members | 1 << index, *excluded | conflicts[index]);
                share(func, *slot, alloca);
                context.log.count("allocas merged");
            }
            None => slots.push((alloca, 1 << index, conflicts[index])),
        }
    }
    Changed::instructions_if(slots.len() < variables.len())
}

fn shape(func: &Function, alloca: Value) -> (u32, Align) {
    match func.op(alloca) {
        Op::Alloca { size, align } => (size, align),
        _ => unreachable!("every variable is an alloca"),
    }
}

fn share(func: &mut Function, slot: Value, guest: Value) {
    let (size, align) = shape(func, slot);
    func.set_op(
        slot,
        Op::Alloca {
            size,
            align: align.max(shape(func, guest).1),
        },
    );
    func.place(slot, Position::Start(func.entry()));
    func.replace(guest, slot);
}

/// For each variable, those that may be alive when it is touched. Any use makes a variable alive,
/// since a `goto` can jump over the start of a lifetime.
fn find_conflicts(func: &Function, variables: &[Value]) -> Vec<Set> {
    let mut touched_by: SecondaryMap<Value, Set> = SecondaryMap::new();
    for (index, &alloca) in variables.iter().enumerate() {
        pointers::final_uses(func, alloca).for_each(|usage| touched_by[usage.user] |= 1 << index);
    }
    let mut conflicts = vec![0; variables.len()];
    let mut alive_into: SecondaryMap<Block, Set> = SecondaryMap::new();
    let order = func.reverse_post_order();
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for &block in &order {
            let mut alive = alive_into[block];
            for inst in func.insts(block).filter(|&inst| touched_by[inst] != 0) {
                let touched = touched_by[inst];
                alive |= touched;
                for (_, set) in conflicts
                    .iter_mut()
                    .enumerate()
                    .filter(|(index, _)| touched >> index & 1 == 1)
                {
                    *set |= alive;
                }
                if func.op(inst) == Op::Intrinsic(Intrinsic::LifetimeEnd) {
                    alive &= !touched;
                }
            }
            for &successor in func.successors(block) {
                has_grown |= alive & !alive_into[successor] != 0;
                alive_into[successor] |= alive;
            }
        }
    }
    conflicts
}

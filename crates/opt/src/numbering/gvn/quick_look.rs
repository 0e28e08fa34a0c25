//! Guesses whether a function holds anything for `gvn` that `early-cse` would not find as well.
//!
//! The plainest kernels do not: they test one bound, and read each array once before writing it.

use crate::Context;
use crate::util::pointers;
use smallvec::SmallVec;
use warpcc_ir::{FloatPredicate, Function, Op, Value};

/// No function of more instructions than this is taken to be that plain.
const PLAIN_SIZE: usize = 64;

pub fn is_promising(func: &Function, _: &mut Context) -> bool {
    let mut accessed: SmallVec<[Value; 8]> = SmallVec::new();
    let mut branches = 0;
    let is_work = |inst| match func.view(inst) {
        (op @ (Op::Load(_) | Op::Store(_) | Op::MemSet { .. }), &[pointer, ..]) => {
            let array = array_of(func, pointer);
            let is_reread = matches!(op, Op::Load(_)) && accessed.contains(&array);
            accessed.push(array);
            is_reread
        }
        (Op::Branch, _) => {
            branches += 1;
            branches > 1
        }
        (Op::ICmp(predicate), _) => predicate.is_equality(),
        (Op::FCmp(predicate), _) => matches!(predicate, FloatPredicate::Oeq | FloatPredicate::Une),
        (op, _) => matches!(op, Op::Phi | Op::Switch | Op::Alloca { .. }),
    };
    func.instruction_count() > PLAIN_SIZE || func.all_insts().any(is_work)
}

/// The pointer that an address is made from.
fn array_of(func: &Function, pointer: Value) -> Value {
    let origins = pointers::origins(func, pointer).unwrap_or_default();
    origins.first().copied().unwrap_or(pointer)
}

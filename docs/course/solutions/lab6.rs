//! Lab 6: a pure value with one use is computed just before that use, unless that is in a loop.

use warpcc_course::ir::{Function, Op, Position, Value};
use warpcc_course::opt::{Changed, Context};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut changed = Changed::Nothing;
    // Backwards, so that an instruction's operands follow it down.
    for inst in func.all_insts().collect::<Vec<_>>().into_iter().rev() {
        if let Some(user) = place_to_move_to(func, inst, context) {
            func.place(inst, Position::Before(user));
            changed = Changed::Instructions;
        }
    }
    changed
}

/// The instruction that `inst` is to move down to, if it should move.
fn place_to_move_to(func: &Function, inst: Value, context: &mut Context) -> Option<Value> {
    let user = func
        .users(inst)
        .next()
        .filter(|&user| func.has_one_use(inst) && func.op(user) != Op::Phi)?;
    let loops = context.analyses.loops(func);
    let stays_in_its_loop =
        loops.innermost(func.parent(user)) == loops.innermost(func.parent(inst));
    // Moving a sum of two values down would keep both alive in its place.
    let variable_operands = func
        .operands(inst)
        .iter()
        .filter(|&&operand| !func.is_constant(operand))
        .count();
    (func.is_pure(inst, context.symbols) && stays_in_its_loop && variable_operands <= 1)
        .then_some(user)
}

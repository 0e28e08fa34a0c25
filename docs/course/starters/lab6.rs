//! Lab 6: shorten the lives of values, so that fewer registers are needed at once.

use warpcc_course::ir::{Function, Op, Position, Value};
use warpcc_course::opt::{Changed, Context};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut changed = Changed::Nothing;
    for inst in func.all_insts().collect::<Vec<_>>() {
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
    // This never leaves the block.
    (func.is_pure(inst, context.symbols) && func.parent(user) == func.parent(inst)).then_some(user)
}

//! Lab 1: remove the instructions that the kernel's result does not depend on.

use warpcc_course::ir::{Function, Value};
use warpcc_course::opt::{Changed, Context};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    // This removes the end of each dead chain, and nothing that led to it.
    // Make it remove all that is dead. `func.operands(inst)` lists what an instruction needs.
    let is_dead = |&inst: &Value| !func.is_used(inst) && func.is_removable(inst, context.symbols);
    let dead: Vec<Value> = func.all_insts().filter(is_dead).collect();
    for &inst in &dead {
        func.erase(inst);
    }
    Changed::instructions_if(!dead.is_empty())
}

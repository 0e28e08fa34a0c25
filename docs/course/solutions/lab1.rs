//! Lab 1: an instruction is dead unless something with an effect needs it.

use std::collections::HashSet;
use warpcc_course::ir::{Function, Value};
use warpcc_course::opt::{Changed, Context};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut worklist: Vec<Value> = func
        .all_insts()
        .filter(|&inst| !func.is_removable(inst, context.symbols))
        .collect();
    let mut live = HashSet::new();
    while let Some(value) = worklist.pop() {
        if live.insert(value) {
            worklist.extend(func.operands(value));
        }
    }
    let dead: Vec<Value> = func
        .all_insts()
        .filter(|inst| !live.contains(inst))
        .collect();
    for &inst in &dead {
        func.erase(inst);
    }
    Changed::instructions_if(!dead.is_empty())
}

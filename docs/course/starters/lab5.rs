//! Lab 5: do not load what has been loaded already.

use warpcc_course::ir::{Function, Op, Value};
use warpcc_course::opt::{Changed, Context};

pub fn run(func: &mut Function, _: &mut Context) -> Changed {
    let mut changed = Changed::Nothing;
    for block in func.blocks().collect::<Vec<_>>() {
        // The earlier loads of this block whose values are still in memory.
        let mut available: Vec<Value> = Vec::new();
        for inst in func.insts(block).collect::<Vec<_>>() {
            available.retain(|&load| !may_change(func, inst, load));
            if !matches!(func.op(inst), Op::Load(access) if access.is_plain()) {
                continue;
            }
            match available.iter().find(|&&load| {
                func.operands(load) == func.operands(inst) && func.ty(load) == func.ty(inst)
            }) {
                Some(&earlier) => {
                    func.replace(inst, earlier);
                    changed = Changed::Instructions;
                }
                None => available.push(inst),
            }
        }
    }
    changed
}

/// Whether the memory that `load` read may hold something else after `inst`.
fn may_change(_func: &Function, _inst: Value, _load: Value) -> bool {
    // Safe, and useless.
    true
}

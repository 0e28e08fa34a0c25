//! Lab 5: a load stays available until a store may overwrite it, or a barrier lets another thread do so.

use warpcc_course::analysis::Address;
use warpcc_course::ir::{Function, Op, Spaces, Value};
use warpcc_course::opt::{Changed, Context};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    eliminate_loads(func, |func, inst, load| {
        let (effects, read) = (
            func.effects(inst, context.symbols),
            func.effects(load, context.symbols).reads,
        );
        let lets_others_write = effects.synchronizes && read.intersects(Spaces::COMMON);
        lets_others_write || effects.writes.intersects(read) && !is_store_beside(func, inst, load)
    })
}

/// The lab's first step, which is right for one thread and wrong for many.
pub fn run_as_on_a_cpu(func: &mut Function, _: &mut Context) -> Changed {
    eliminate_loads(func, |func, inst, load| {
        matches!(func.op(inst), Op::Store(_) | Op::Call(_)) && !is_store_beside(func, inst, load)
    })
}

/// Whether `inst` stores at a known distance from what `load` read, and clear of it.
fn is_store_beside(func: &Function, inst: Value, load: Value) -> bool {
    let (Op::Store(_), &[address, value]) = func.view(inst) else {
        return false;
    };
    let distance =
        Address::of(func, address).distance_from(&Address::of(func, func.operand(load, 0)));
    distance.is_some_and(|bytes| {
        bytes >= func.ty(load).bytes() as i64 || -bytes >= func.ty(value).bytes() as i64
    })
}

fn eliminate_loads(
    func: &mut Function,
    may_change: impl Fn(&Function, Value, Value) -> bool,
) -> Changed {
    let mut changed = Changed::Nothing;
    for block in func.blocks().collect::<Vec<_>>() {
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

//! Dead code elimination: removes instructions that nothing uses and that do nothing else.
//!
//! Removing one may leave its operands unused, so they are looked at next. A store, a volatile
//! load, an atomic, a barrier or a shuffle always stays: other threads see it or wait for it.
//! Values that only keep each other alive, around a loop, are left to `adce`.

use crate::{Changed, Context};
use smallvec::SmallVec;
use warpcc_ir::{Function, Symbols, Value};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let unused: Vec<Value> = func
        .all_insts()
        .filter(|&inst| !func.is_used(inst))
        .collect();
    let removed = erase_if_dead(func, context.symbols, unused);
    context.log.add("instructions removed", removed);
    Changed::instructions_if(removed > 0)
}

/// Whether a value is an instruction that can simply go.
pub fn is_dead(func: &Function, symbols: &Symbols, value: Value) -> bool {
    !func.is_used(value) && func.is_placed(value) && func.is_removable(value, symbols)
}

/// Erases those of `candidates` that are dead, and whatever dies with them. Returns how many went.
pub fn erase_if_dead(
    func: &mut Function,
    symbols: &Symbols,
    candidates: impl IntoIterator<Item = Value>,
) -> usize {
    let mut worklist: SmallVec<[Value; 16]> = candidates.into_iter().collect();
    let mut removed = 0;
    while let Some(value) = worklist.pop() {
        if is_dead(func, symbols, value) {
            worklist.extend_from_slice(func.operands(value));
            func.erase(value);
            removed += 1;
        }
    }
    removed
}

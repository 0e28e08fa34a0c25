//! Shows that every pointer which a kernel finds in memory is global.
//!
//! An address in shared or local memory means something only during one launch. So a kernel can load
//! one only if it has stored one itself. If no such address gets away from it, the rows of a
//! `float** rows` are global, like `rows`.

use crate::util::pointers;
use warpcc_ir::{Function, Op, Space, Symbols, Type, Value};

/// Whether the pointers that `func` loads, or makes from integers, can only be global.
pub(super) fn finds_only_global_pointers(func: &Function, symbols: &Symbols) -> bool {
    let declaration = &symbols[func.id()];
    let mut structs = func
        .params()
        .iter()
        .zip(&declaration.signature.params)
        .filter(|(_, declared)| declared.by_value.is_some());
    // The address of a `__constant__` variable outlives a launch, so another kernel may have stored it.
    declaration.is_kernel
        && func.all_insts().all(|inst| is_harmless(func, inst))
        && structs.all(|(&param, _)| stays_here(func, param))
        && symbols
            .globals()
            .all(|(_, global)| global.space != Space::Constant)
}

fn is_harmless(func: &Function, inst: Value) -> bool {
    match func.view(inst) {
        (Op::Call(_) | Op::CallIndirect(_), _) => false,
        (Op::Asm(id), _) => !func.asm(id).text.contains("cvta"),
        _ if func.ty(inst) != Type::PTR => true,
        (Op::Alloca { .. }, _) => stays_here(func, inst),
        (Op::SPACE_CAST, &[source]) => {
            func.ty(source) == Type::Ptr(Space::Global) || stays_here(func, inst)
        }
        _ => true,
    }
}

fn stays_here(func: &Function, pointer: Value) -> bool {
    pointers::final_uses(func, pointer).all(|usage| {
        pointers::is_address(func, usage)
            || pointers::is_lifetime_marker(func, usage.user)
            || matches!(func.op(usage.user), Op::ICmp(_))
    })
}

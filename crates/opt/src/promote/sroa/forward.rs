//! Reads the original in place of a private copy of memory that never changes.
//!
//! `const float weights[] = {...}` in a kernel is an alloca that is filled from a constant, and a
//! kernel's struct argument is copied again for each function that takes it by value. With a
//! variable index such a copy cannot be split, but if nothing else writes it, it need not exist.

use crate::{Context, util::pointers};
use warpcc_ir::{Builder, Constant, Function, Op, Shape, Space, Symbol, Symbols, Type, Value};

pub(super) fn forward_constant_copies(
    func: &mut Function,
    context: &mut Context,
    allocas: &[Value],
) -> bool {
    let forwarded = allocas
        .iter()
        .filter(|&&alloca| forward(func, context.symbols, alloca).is_some())
        .count();
    context
        .log
        .add("copies of constant memory removed", forwarded);
    forwarded > 0
}

fn forward(func: &mut Function, symbols: &Symbols, alloca: Value) -> Option<()> {
    let Op::Alloca { size, align } = func.op(alloca) else {
        return None;
    };
    let fills =
        |&user: &Value| matches!(func.view(user), (Op::MemCopy { .. }, &[to, ..]) if to == alloca);
    let copy = func.users(alloca).find(fills)?;
    let source = func.operand(copy, 1);
    let (base, offset) = pointers::base_and_offset(func, source);
    let is_harmless = |usage: warpcc_ir::Use| {
        usage.user == copy
            || pointers::is_plain_read(func, usage)
            || pointers::is_lifetime_marker(func, usage.user)
    };
    let can_forward = func.ty(alloca) == Type::PTR
        && pointers::is_dereferenceable(
            func,
            symbols,
            source,
            0,
            Shape {
                size: size.into(),
                align,
            },
        )
        && never_changes(func, symbols, base)
        && pointers::final_uses(func, alloca).all(is_harmless);
    if !can_forward {
        return None;
    }
    let markers: Vec<Value> = func
        .users(alloca)
        .filter(|&user| pointers::is_lifetime_marker(func, user))
        .collect();
    markers
        .into_iter()
        .chain([copy])
        .for_each(|inst| func.erase(inst));
    let mut builder = Builder::before(func, alloca);
    let generic = builder.to_space(base, Space::Generic);
    let original = builder.field(generic, offset);
    func.replace(alloca, original);
    Some(())
}

fn never_changes(func: &Function, symbols: &Symbols, base: Value) -> bool {
    match (func.op(base), func.constant(base)) {
        (_, Some(Constant::Address(Symbol::Global(id)))) => {
            symbols[id].is_immutable || symbols[id].space == Space::Constant
        }
        (Op::Param(_), _) => {
            pointers::final_uses(func, base).all(|usage| pointers::is_plain_read(func, usage))
        }
        _ => false,
    }
}

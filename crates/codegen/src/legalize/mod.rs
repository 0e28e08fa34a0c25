//! Rewrites the IR that PTX has no instruction for into IR that it has.
//!
//! A legal function has no `switch`, `memcpy` or `i128`, and no access that is wider than its
//! alignment. Its only vector arithmetic is on pairs of 16-bit floats, which fit one register;
//! other vectors only carry lanes to and from memory and calls. Optimised code is mostly legal as
//! it stands, and is then not even copied.

mod atomics;
mod build;
mod by_value;
mod floats;
mod int128;
mod integers;
mod memory;
mod vectors;

pub use vectors::is_spread;

use std::borrow::Cow;
use warpcc_ir::{Builder, Function, Op, Symbols, Type, Value};
use warpcc_target::Arch;

/// Builds the replacement of an instruction ahead of it, and returns the new result, if any.
/// What it builds need only be simpler, not legal.
type Expansion = fn(&mut Builder, Value) -> Option<Value>;

pub fn legalize<'ir>(func: &'ir Function, symbols: &Symbols, arch: Arch) -> Cow<'ir, Function> {
    let is_legal = |inst| {
        !matches!(func.op(inst), Op::Switch)
            && expansion(func, inst, arch).is_none()
            && !vectors::needs_splitting(func, inst)
    };
    let declaration = &symbols[func.id()];
    let has_structs = declaration
        .signature
        .params
        .iter()
        .any(|param| param.by_value.is_some());
    if !has_structs && func.all_insts().all(is_legal) {
        return Cow::Borrowed(func);
    }
    let mut func = func.clone();
    func.remove_unreachable_blocks();
    by_value::place_parameters(&mut func, symbols, arch);
    expand_all(&mut func, arch);
    if func
        .all_insts()
        .any(|inst| vectors::needs_splitting(&func, inst))
    {
        vectors::split(&mut func);
        expand_all(&mut func, arch);
    }
    Cow::Owned(func)
}

/// The first instruction that has or uses a type that the back end does not take, such as `i24`.
pub fn find_unsupported_type(func: &Function) -> Option<(Value, Type)> {
    func.all_insts().find_map(|inst| {
        Some((
            inst,
            involved_types(func, inst).find(|&ty| !is_supported(ty))?,
        ))
    })
}

fn involved_types(func: &Function, inst: Value) -> impl Iterator<Item = Type> {
    func.operands(inst)
        .iter()
        .map(|&operand| func.ty(operand))
        .chain([func.ty(inst)])
}

fn is_supported(ty: Type) -> bool {
    match (ty, ty.scalar()) {
        (Type::Vector(..), Type::Int(bits)) => matches!(bits, 8 | 16 | 32 | 64),
        (Type::Int(bits), _) => matches!(bits, 1 | 8 | 16 | 32 | 64 | 128),
        _ => true,
    }
}

/// Works from the end of the function, because an expansion may split its block, and that takes
/// time in proportion to what follows.
fn expand_all(func: &mut Function, arch: Arch) {
    let mut pending: Vec<Value> = func.all_insts().collect();
    while let Some(inst) = pending.pop() {
        if !func.is_placed(inst) {
            continue;
        }
        let first_new = func.value_capacity() as u32;
        if matches!(func.op(inst), Op::Switch) {
            func.lower_switch(inst);
        } else if let Some(expand) = expansion(func, inst, arch) {
            match expand(&mut Builder::before(func, inst), inst) {
                Some(result) => func.replace(inst, result),
                None => func.erase(inst),
            }
        }
        pending.extend((first_new..func.value_capacity() as u32).map(Value::from_u32));
    }
}

fn expansion(func: &Function, inst: Value, arch: Arch) -> Option<Expansion> {
    match func.op(inst) {
        Op::Load(_) | Op::Store(_) | Op::MemCopy { .. } | Op::MemSet { .. } => {
            memory::expansion(func, inst)
        }
        Op::AtomicRmw(..) | Op::CmpXchg(_) => atomics::expansion(func, inst, arch),
        Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Intrinsic(_) => {
            let (result, operand) = (func.ty(inst), func.ty(*func.operands(inst).first()?));
            if matches!(func.op(inst), Op::BITCAST) || is_spread(result) {
                None
            } else if result == Type::I128 || operand == Type::I128 {
                int128::expansion(func, inst)
            } else if result.scalar().is_float() || operand.is_float() {
                floats::expansion(func, inst, arch)
            } else {
                integers::expansion(func, inst)
            }
        }
        _ => None,
    }
}

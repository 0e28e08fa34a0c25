//! Decides where a struct that is passed by value lives.
//!
//! The IR gives the function a generic pointer to its own copy. PTX gives it bytes in the
//! parameter space, which it can only read. If reading is all that the function does, the pointer
//! simply changes space. Otherwise the struct is first copied to local memory.

use warpcc_ir::{Builder, Flags, Function, Op, Signature, Space, Symbols, Type, Use, Value};
use warpcc_target::Arch;

const PARAM_POINTER: Type = Type::Ptr(Space::Param);

pub fn place_parameters(func: &mut Function, symbols: &Symbols, arch: Arch) {
    let declaration = &symbols[func.id()];
    for (index, param) in declaration.signature.params.iter().enumerate() {
        let Some(shape) = param.by_value else {
            continue;
        };
        let pointer = func.params()[index];
        if let Some(derived) = pointers_if_only_read(func, symbols, pointer) {
            for derived in derived {
                func.set_type(derived, PARAM_POINTER);
            }
            continue;
        }
        let uses = func.uses(pointer).to_vec();
        func.set_type(pointer, PARAM_POINTER);
        let mut b = Builder::after(func, pointer);
        // A `__grid_constant__` parameter has an address of its own, which tensor maps rely on.
        let home = if declaration.is_kernel && param.read_only && arch.number() >= 70 {
            b.to_space(pointer, Space::Generic)
        } else {
            let copy = b.alloca(shape.size as u32, shape.align);
            let length = b.func.int(Type::I64, shape.size.into());
            let op = Op::MemCopy {
                align: shape.align,
                may_overlap: false,
            };
            b.emit(op, Type::Void, &[copy, pointer, length], Flags::NONE);
            copy
        };
        for usage in uses {
            let reads_original =
                func.op(usage.user) == Op::SPACE_CAST && func.ty(usage.user) == PARAM_POINTER;
            if !reads_original {
                func.set_use(usage, home);
            }
        }
    }
}

/// The parameter and the addresses computed from it, if all that happens to them is to be read.
/// Only a kernel can read its parameters at an offset that varies.
fn pointers_if_only_read(func: &Function, symbols: &Symbols, param: Value) -> Option<Vec<Value>> {
    let is_kernel = symbols[func.id()].is_kernel;
    let mut pointers = vec![param];
    let mut next = 0;
    while let Some(&pointer) = pointers.get(next) {
        next += 1;
        for &usage in func.uses(pointer) {
            match func.view(usage.user) {
                (Op::PtrAdd, &[_, offset]) if is_kernel || func.is_constant(offset) => {
                    pointers.push(usage.user)
                }
                (Op::SPACE_CAST, _) if is_kernel && func.ty(usage.user) == PARAM_POINTER => {}
                (Op::SPACE_CAST, _) if func.ty(usage.user) == PARAM_POINTER => {
                    pointers.push(usage.user)
                }
                _ if only_reads(func, symbols, usage) => {}
                _ => return None,
            }
        }
    }
    Some(pointers)
}

fn only_reads(func: &Function, symbols: &Symbols, usage: Use) -> bool {
    let is_copied =
        |signature: &Signature, index: u32| signature.params[index as usize].by_value.is_some();
    match func.view(usage.user) {
        (Op::Load(_), _) => true,
        (Op::MemCopy { .. }, &[_, _, length]) => usage.index == 1 && func.is_constant(length),
        (Op::Call(callee), _) => is_copied(&symbols[callee].signature, usage.index),
        (Op::CallIndirect(id), _) => {
            usage.index > 0 && is_copied(func.signature(id), usage.index - 1)
        }
        _ => false,
    }
}

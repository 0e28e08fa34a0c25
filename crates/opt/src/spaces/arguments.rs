//! A struct that a kernel takes by value arrives in parameter space, which is fast but read-only.
//!
//! One that is only read is read there. One that is written, or whose address is handed on, is copied
//! to an alloca, which `sroa` can often split in its turn.

use crate::{Context, util::pointers};
use warpcc_ir::{Builder, Flags, Function, Op, Space, Symbols, Type, Value};

/// Afterwards every such parameter is only read. A `__grid_constant__` one keeps its own address.
pub(super) fn copy_written_structs(func: &mut Function, context: &mut Context) -> bool {
    let declaration = &context.symbols[func.id()];
    if !declaration.is_kernel {
        return false;
    }
    let mut changed = false;
    for (index, declared) in declaration.signature.params.iter().enumerate() {
        let param = func.params()[index];
        let Some(shape) = declared
            .by_value
            .filter(|_| !declared.read_only && !can_stay(func, param))
        else {
            continue;
        };
        let mut builder = Builder::after(func, param);
        let copy = builder.alloca(shape.size as u32, shape.align);
        builder.func.inherit_name(copy, param);
        let casts: Vec<Value> = builder
            .func
            .users(param)
            .filter(|&user| builder.func.op(user) == Op::SPACE_CAST)
            .collect();
        builder.func.replace_uses(param, copy);
        casts
            .into_iter()
            .for_each(|cast| builder.func.set_operand(cast, 0, param));
        let (source, length) = (
            builder.to_space(param, Space::Param),
            builder.func.int(Type::I64, shape.size.into()),
        );
        builder.emit(
            Op::MemCopy {
                align: shape.align,
                may_overlap: false,
            },
            Type::Void,
            &[copy, source, length],
            Flags::NONE,
        );
        context.log.count("struct arguments copied");
        changed = true;
    }
    changed
}

/// Whether `copy_written_structs` has yet to copy a struct, so that not all of it is the host's.
pub(super) fn has_written_struct(func: &Function, symbols: &Symbols) -> bool {
    let declaration = &symbols[func.id()];
    let mut params = declaration.signature.params.iter().zip(func.params());
    declaration.is_kernel
        && params.any(|(declared, &param)| {
            declared.by_value.is_some() && !declared.read_only && !can_stay(func, param)
        })
}

/// Every use must be a read, through a pointer that can lead nowhere but to this struct.
pub(super) fn can_stay(func: &Function, param: Value) -> bool {
    pointers::final_uses(func, param).all(|usage| {
        let origins = || pointers::origins(func, func.operand(usage.user, usage.index as usize));
        let is_specific =
            func.ty(func.operand(usage.user, usage.index as usize)) == Type::Ptr(Space::Param);
        pointers::is_plain_read(func, usage)
            && (is_specific || origins().is_some_and(|origins| origins[..] == [param]))
    })
}

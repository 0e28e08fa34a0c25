//! How the IR's types and address spaces are spelt in PTX.

use warpcc_ir::{FloatKind, Space, Type};
use warpcc_ptx as ptx;

/// The register that holds a legal value. Shared memory is small, so its addresses take 32 bits.
/// Floats get registers of their own type, without which ptxas has been seen to keep local memory.
pub fn register_type(ty: Type) -> ptx::Type {
    match ty {
        Type::I1 => ptx::Type::Pred,
        Type::F32 => ptx::Type::F32,
        Type::F64 => ptx::Type::F64,
        _ => untyped(register_bits(ty)),
    }
}

pub fn register_bits(ty: Type) -> u32 {
    if ty == Type::Ptr(Space::Shared) {
        32
    } else {
        ty.bits().max(16)
    }
}

/// The type that a load or a store names.
pub fn memory_type(ty: Type) -> ptx::Type {
    match ty {
        Type::F32 | Type::F64 => register_type(ty),
        Type::Int(_) | Type::Ptr(_) => integer(ty.bits().max(8), false),
        _ => untyped(ty.bits()),
    }
}

pub fn untyped(bits: u32) -> ptx::Type {
    match bits {
        8 => ptx::Type::B8,
        16 => ptx::Type::B16,
        32 => ptx::Type::B32,
        64 => ptx::Type::B64,
        _ => ptx::Type::B128,
    }
}

pub fn integer(bits: u32, signed: bool) -> ptx::Type {
    use ptx::Type::{S8, S16, S32, S64, U8, U16, U32, U64};
    let by_width = if signed {
        [S8, S16, S32, S64]
    } else {
        [U8, U16, U32, U64]
    };
    by_width[(bits / 8).ilog2() as usize]
}

/// The type that arithmetic on a float, or on a pair of them, names.
pub fn float(ty: Type) -> ptx::Type {
    match (ty.scalar(), ty.is_vector()) {
        (Type::Float(FloatKind::Half), false) => ptx::Type::F16,
        (Type::Float(FloatKind::Half), true) => ptx::Type::F16x2,
        (Type::Float(FloatKind::BFloat), false) => ptx::Type::Bf16,
        (Type::Float(FloatKind::BFloat), true) => ptx::Type::Bf16x2,
        _ => register_type(ty),
    }
}

/// `None` for the generic space, which PTX leaves unsaid.
pub fn state_space(space: Space) -> Option<ptx::Space> {
    match space {
        Space::Generic => None,
        Space::Global => Some(ptx::Space::Global),
        Space::Shared => Some(ptx::Space::Shared),
        Space::Constant => Some(ptx::Space::Const),
        Space::Local => Some(ptx::Space::Local),
        Space::Param => Some(ptx::Space::Param),
    }
}

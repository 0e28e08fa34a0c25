//! Makes a load's result from a value that is known to be in memory, whatever its type.
//!
//! Kernels store a `float4` and read one `float` of it, or store a `float` and read its bits. Memory
//! is little-endian, so the bytes from offset `n` on are the value shifted right by `8n`.

use warpcc_analysis::{Footprint, gpu_rules::MemoryRules};
use warpcc_ir::{BinaryOp, Builder, Constant, Flags, Function, Op, Type, Value, fold};

/// Where the bytes that a load wants can be found without it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Contents {
    /// They start at byte `start` of this value.
    Part {
        whole: Value,
        start: u32,
    },
    Constant(Constant),
}

impl Contents {
    /// The bytes of `whole` from `start` on, if they can be had as a `ty` in a few instructions.
    pub fn part_of(func: &Function, whole: Value, start: u64, ty: Type) -> Option<Contents> {
        let from = func.ty(whole);
        // A pointer that is rebuilt from bits would hide its object and its address space.
        let is_plain_bits = |ty: Type| {
            !ty.is_pointer() && ty.bits().is_multiple_of(8) && ty.bits().is_power_of_two()
        };
        let is_lane = from.is_vector()
            && from.scalar().bits() == ty.bits()
            && start.is_multiple_of(ty.bytes());
        let is_cheap =
            from.bits() == ty.bits() || is_lane || from.bits() <= 64 && !from.is_vector();
        let is_inside = start + ty.bytes() <= from.bytes();
        let converts = from == ty || is_plain_bits(from) && is_plain_bits(ty) && is_cheap;
        (is_inside && converts).then_some(Contents::Part {
            whole,
            start: start as u32,
        })
    }

    /// What a store or a fill leaves in a footprint, if it writes all of it.
    pub fn written_by(
        func: &Function,
        rules: &MemoryRules,
        write: Value,
        footprint: &Footprint,
        ty: Type,
    ) -> Option<Contents> {
        let start = rules
            .aliases
            .written_footprint(func, write)?
            .position_of(footprint)?;
        match func.view(write) {
            (Op::Store(access), &[_, value]) if access.is_plain() => {
                Contents::part_of(func, value, start, ty)
            }
            (Op::MemSet { .. }, &[_, byte, _]) => {
                let repeated = func.as_int(byte)?.unsigned() * (u128::MAX / 0xff);
                fold::from_bits(ty, repeated).map(Contents::Constant)
            }
            _ => None,
        }
    }

    pub fn build(self, builder: &mut Builder, ty: Type) -> Value {
        let (whole, start) = match self {
            Contents::Constant(constant) => return builder.func.make_constant(ty, constant),
            Contents::Part { whole, start } => (whole, start),
        };
        let from = builder.func.ty(whole);
        let bits = if from.bits() == ty.bits() {
            whole
        } else if from.is_vector() {
            builder.extract_lane(whole, (start / ty.bytes() as u32) as u8)
        } else {
            let mut bits = builder.reinterpret(whole, Type::Int(from.bits() as u8));
            if start > 0 {
                bits = builder.binary_int(BinaryOp::LShr, bits, (8 * start).into(), Flags::NONE);
            }
            builder.resize(bits, Type::Int(ty.bits() as u8), false)
        };
        builder.reinterpret(bits, ty)
    }
}

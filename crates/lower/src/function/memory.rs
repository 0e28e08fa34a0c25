//! Addresses, and the loads, stores and copies that go through them.

use warpcc_ir::{
    self as ir, Access, Align, BinaryOp, CastOp, Flags, IntPredicate, Op, Space, Symbol, Value,
};
use warpcc_sema::program::Type;
use warpcc_source::Diagnostic;

use super::Lowering;
use crate::abi::{self, Pieces};

/// The most local memory that one variable may take; a GPU thread has no more.
const MAX_LOCAL_BYTES: u64 = 512 * 1024;

/// A pointer with what is known of its alignment.
///
/// The pointer stays in its variable's own address space for as long as it can, so `tile[y][x]`
/// is a shared-memory access from the start. As a C++ value, a pointer is always generic.
#[derive(Clone, Copy, PartialEq)]
pub struct Address {
    pub pointer: Value,
    pub align: Align,
}

impl Lowering<'_> {
    /// The address of an object of type `ty` about which nothing else is known.
    pub(super) fn address_from(&self, pointer: Value, ty: Type) -> Address {
        Address {
            pointer,
            align: abi::alignment(self.program, ty),
        }
    }

    pub(super) fn global_address(&mut self, global: ir::GlobalId) -> Address {
        let symbols = &self.module.module.symbols;
        Address {
            pointer: self
                .builder
                .func
                .address_of(Symbol::Global(global), symbols),
            align: symbols[global].shape.align,
        }
    }

    pub(super) fn function_address(&mut self, function: ir::FuncId) -> Value {
        self.builder
            .func
            .address_of(Symbol::Function(function), &self.module.module.symbols)
    }

    pub(super) fn generic(&mut self, address: Address) -> Value {
        if self.type_of(address.pointer) == ir::Type::PTR {
            return address.pointer;
        }
        self.build().to_space(address.pointer, Space::Generic)
    }

    pub(super) fn allocate(&mut self, ty: Type) -> Address {
        self.allocate_bytes(self.program.size_of(ty), abi::alignment(self.program, ty))
    }

    pub(super) fn allocate_bytes(&mut self, size: u64, align: Align) -> Address {
        if size > MAX_LOCAL_BYTES {
            self.error(format!("this object takes {size} bytes, over the limit of {MAX_LOCAL_BYTES} for local memory"));
        }
        Address {
            pointer: self
                .build()
                .alloca(size.clamp(1, MAX_LOCAL_BYTES) as u32, align),
            align,
        }
    }

    pub(super) fn offset(&mut self, address: Address, bytes: i64) -> Address {
        if bytes == 0 {
            return address;
        }
        Address {
            pointer: self.build().field(address.pointer, bytes),
            align: address.align.at_offset(bytes),
        }
    }

    /// The address `index` elements on, where `index` is an `i64`.
    pub(super) fn element(&mut self, start: Address, index: Value, stride: u64) -> Address {
        if let Some(known) = self.builder.func.as_int(index) {
            return self.offset(start, (known.signed() as i64).wrapping_mul(stride as i64));
        }
        let bytes = match stride {
            1 => index,
            _ if stride.is_power_of_two() => {
                self.build()
                    .binary_int(BinaryOp::Shl, index, stride.ilog2().into(), Flags::NSW)
            }
            _ => self
                .build()
                .binary_int(BinaryOp::Mul, index, stride.into(), Flags::NSW),
        };
        let pointer = self.build().ptr_add(start.pointer, bytes, Flags::INBOUNDS);
        Address {
            pointer,
            align: start.align.at_offset(stride as i64),
        }
    }

    /// Loads a scalar of C++ type `ty`, which says whether the access is volatile.
    pub(super) fn load(&mut self, address: Address, ty: Type) -> Value {
        let scalar = self.ir_type(ty);
        let access = Access {
            volatile: ty.is_volatile(),
            ..Access::plain(address.align)
        };
        let stored = self
            .build()
            .load(abi::stored_type(scalar), address.pointer, access);
        if scalar != ir::Type::I1 {
            return stored;
        }
        let zero = self.int(ir::Type::I8, 0);
        self.build().icmp(IntPredicate::Ne, stored, zero)
    }

    pub(super) fn store(&mut self, address: Address, value: Value, ty: Type) {
        if self.traps_on_write(address) {
            return;
        }
        let stored_type = abi::stored_type(self.type_of(value));
        let stored = self.build().cast(CastOp::ZExt, value, stored_type);
        self.build().store(
            address.pointer,
            stored,
            Access {
                volatile: ty.is_volatile(),
                ..Access::plain(address.align)
            },
        );
    }

    /// PTX has no store to constant memory. Like nvcc, we warn and put a trap in its place.
    fn traps_on_write(&mut self, address: Address) -> bool {
        let is_constant = self.type_of(address.pointer) == ir::Type::Ptr(Space::Constant);
        if is_constant {
            let message =
                "device code cannot write to a `__constant__` variable; the kernel traps here";
            self.module
                .diagnostics
                .push(Diagnostic::warning(self.span, message));
            self.build()
                .intrinsic(ir::Intrinsic::Trap, ir::Type::Void, &[]);
        }
        is_constant
    }

    pub(super) fn load_pieces(&mut self, object: Address, pieces: &Pieces) -> Vec<Value> {
        let mut load = |&(offset, ty): &(u32, ir::Type)| {
            let piece = self.offset(object, offset.into());
            self.build()
                .load(ty, piece.pointer, Access::plain(piece.align))
        };
        pieces.iter().map(&mut load).collect()
    }

    pub(super) fn store_pieces(&mut self, object: Address, pieces: &Pieces, values: &[Value]) {
        for (&(offset, _), &value) in pieces.iter().zip(values) {
            let piece = self.offset(object, offset.into());
            self.store(piece, value, Type::VOID);
        }
    }

    /// Copies the bytes of an object of type `ty`, or those of them that `source_type` has.
    pub(super) fn copy_object(&mut self, to: Address, from: Address, ty: Type, source_type: Type) {
        let size = self
            .program
            .data_size_of(ty)
            .min(self.program.size_of(source_type));
        // A struct such as `__half` is one scalar, and a typed copy spares `sroa` the guessing.
        let is_volatile = ty.is_volatile() || source_type.is_volatile();
        match (size <= 8 || is_volatile)
            .then(|| abi::pieces(self.program, ty, 16))
            .flatten()
        {
            Some(pieces)
                if is_volatile || matches!(pieces[..], [(0, only)] if only.bytes() == size) =>
            {
                for (offset, piece) in pieces {
                    let (to, from) = (
                        self.offset(to, offset.into()),
                        self.offset(from, offset.into()),
                    );
                    let access = Access {
                        volatile: source_type.is_volatile(),
                        ..Access::plain(from.align)
                    };
                    let value = self.build().load(piece, from.pointer, access);
                    self.store(to, value, ty);
                }
            }
            _ if size == 0 => {}
            _ => {
                let length = self.int(ir::Type::I64, size);
                self.copy_bytes(to, from, length, false);
            }
        }
    }

    pub(super) fn copy_bytes(
        &mut self,
        to: Address,
        from: Address,
        length: Value,
        may_overlap: bool,
    ) {
        if self.traps_on_write(to) {
            return;
        }
        let op = Op::MemCopy {
            align: to.align.min(from.align),
            may_overlap,
        };
        self.build().emit(
            op,
            ir::Type::Void,
            &[to.pointer, from.pointer, length],
            Flags::NONE,
        );
    }

    pub(super) fn fill_bytes(&mut self, to: Address, byte: Value, length: Value) {
        if self.traps_on_write(to) {
            return;
        }
        self.build().emit(
            Op::MemSet { align: to.align },
            ir::Type::Void,
            &[to.pointer, byte, length],
            Flags::NONE,
        );
    }

    pub(super) fn zero_bytes(&mut self, to: Address, size: u64) {
        if size > 0 {
            let (zero, length) = (self.int(ir::Type::I8, 0), self.int(ir::Type::I64, size));
            self.fill_bytes(to, zero, length);
        }
    }

    pub(super) fn zero_object(&mut self, object: Address, ty: Type) {
        self.zero_bytes(object, self.program.data_size_of(ty));
        for offset in self.program.field_pointer_offsets(ty) {
            let (member, null) = (
                self.offset(object, offset as i64),
                self.int(ir::Type::I64, -1),
            );
            self.store(member, null, Type::VOID);
        }
    }
}

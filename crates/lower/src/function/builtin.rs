//! The functions that the compiler itself supplies: `printf`, `memcpy`, atomics and the like.

use warpcc_ir::{
    self as ir, Access, Align, Atomic, Flags, Intrinsic, Op, Ordering, Scope, Space, Value,
};
use warpcc_sema::program::{AtomicOp, AtomicScope, Builtin, Expr, ExprKind, Type};

use super::Lowering;
use super::memory::Address;
use crate::abi;

/// The most scalars that a struct read through the read-only cache is split into.
const MAX_READ_ONLY_PIECES: usize = 64;
/// The widest load that the hardware has.
const MAX_VECTOR_BYTES: u64 = 16;

impl Lowering<'_> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        result_type: Type,
    ) -> Option<Value> {
        match (builtin, arguments) {
            (Builtin::Printf, [format, values @ ..]) => return Some(self.printf(format, values)),
            (Builtin::Memcpy | Builtin::Memmove, [to, from, length]) => {
                let (to, from, length) = (
                    self.pointee_address(to),
                    self.pointee_address(from),
                    self.value(length),
                );
                self.copy_bytes(to, from, length, builtin == Builtin::Memmove);
                return Some(self.generic(to));
            }
            (Builtin::Memset, [to, byte, length]) => {
                let (to, byte, length) = (
                    self.pointee_address(to),
                    self.value(byte),
                    self.value(length),
                );
                let byte = self.build().resize(byte, ir::Type::I8, false);
                self.fill_bytes(to, byte, length);
                return Some(self.generic(to));
            }
            (Builtin::Alloca, [size]) => return Some(self.stack_allocation(size)),
            (Builtin::Assume, [condition]) => {
                let condition = self.value(condition);
                self.build()
                    .intrinsic(Intrinsic::Assume, ir::Type::Void, &[condition]);
            }
            (Builtin::AssumeAligned, [pointer, ..]) => return Some(self.value(pointer)),
            (Builtin::VariableArguments, _) if self.abi.is_variadic => {
                return self.builder.func.params().last().copied();
            }
            (Builtin::VariableArguments, _) => {
                self.error("`va_start` needs a function whose parameters end in `...`")
            }
            (Builtin::Unreachable, _) => self.enter_dead_code(),
            (Builtin::Trap, _) => {
                self.build().intrinsic(Intrinsic::Trap, ir::Type::Void, &[]);
                self.enter_dead_code();
            }
            (Builtin::IsConstantEvaluated, _) => return Some(self.builder.func.bool(false)),
            (Builtin::LoadReadOnly, [pointer]) => {
                let (source, scalar) = (self.read_only_source(pointer), self.ir_type(result_type));
                let stored = self.load_read_only(source, abi::stored_type(scalar));
                return Some(if scalar == ir::Type::I1 {
                    self.is_nonzero(stored, Type::CHAR)
                } else {
                    stored
                });
            }
            (Builtin::SharedAddress, [pointer]) => {
                let address = self.pointee_address(pointer);
                let generic = self.generic(address);
                let shared = self.build().to_space(generic, Space::Shared);
                let offset = self
                    .build()
                    .cast(ir::CastOp::PtrToInt, shared, ir::Type::I32);
                return Some(self.build().cast(ir::CastOp::ZExt, offset, ir::Type::I64));
            }
            (Builtin::Atomic(op, scope), [address, operand]) => {
                let op = Op::AtomicRmw(self.atomic_op(op, result_type), relaxed(scope));
                let (address, operand) = (self.value(address), self.value(operand));
                let ty = self.ir_type(result_type);
                return Some(atomic(self.build(), op, address, operand, ty));
            }
            (Builtin::CompareExchange(scope), [address, expected, desired]) => {
                return Some(self.compare_exchange(scope, address, expected, desired));
            }
            _ => _ = self.unsupported("this use of a built-in function", ir::Type::I32),
        }
        None
    }

    fn printf(&mut self, format: &Expr, arguments: &[Expr]) -> Value {
        let (format, buffer) = (self.value(format), self.pack_arguments(arguments));
        let signature = ir::Signature::new(&[ir::Type::PTR, ir::Type::PTR], &[ir::Type::I32]);
        let vprintf = self.module.external_function("vprintf", signature);
        self.build().emit(
            Op::Call(vprintf),
            ir::Type::I32,
            &[format, buffer],
            Flags::NONE,
        )
    }

    fn stack_allocation(&mut self, size: &Expr) -> Value {
        match *size.kind {
            ExprKind::Integer(size) if !self.jumps.is_in_loop() => {
                self.allocate_bytes(size as u64, Align::of_bytes(16))
                    .pointer
            }
            _ => self.unsupported(
                "`alloca` in a loop, or with a size that is not constant",
                ir::Type::PTR,
            ),
        }
    }

    fn read_only_source(&mut self, pointer: &Expr) -> Address {
        let source = self.pointee_address(pointer);
        let generic = self.generic(source);
        Address {
            pointer: self.build().to_space(generic, Space::Global),
            ..source
        }
    }

    fn load_read_only(&mut self, source: Address, ty: ir::Type) -> Value {
        self.build().emit(
            Op::Load(Access::plain(source.align)),
            ty,
            &[source.pointer],
            Flags::INVARIANT,
        )
    }

    /// `__ldg` of a struct. One such as `float4` is read as a single vector.
    pub(super) fn load_read_only_object(&mut self, pointer: &Expr, ty: Type, object: Address) {
        let Some(pieces) =
            abi::pieces(self.program, ty, MAX_READ_ONLY_PIECES).filter(|pieces| !pieces.is_empty())
        else {
            let source = self.pointee_address(pointer);
            return self.copy_object(object, source, ty, ty);
        };
        let (source, lane) = (self.read_only_source(pointer), pieces[0].1);
        let is_whole = |vector: &ir::Type| {
            vector.bytes() == self.program.size_of(ty)
                && vector.bytes() <= source.align.bytes().min(MAX_VECTOR_BYTES)
        };
        let is_uniform =
            matches!(pieces.len(), 2 | 4) && pieces.iter().all(|&(_, piece)| piece == lane);
        let values: Vec<Value> = match lane
            .vector_of(pieces.len() as u8)
            .filter(|vector| is_uniform && is_whole(vector))
        {
            Some(vector_type) => {
                let vector = self.load_read_only(source, vector_type);
                (0..vector_type.lanes())
                    .map(|index| self.build().extract_lane(vector, index))
                    .collect()
            }
            None => {
                let mut load = |&(offset, piece): &(u32, ir::Type)| {
                    let address = self.offset(source, offset.into());
                    self.load_read_only(address, piece)
                };
                pieces.iter().map(&mut load).collect()
            }
        };
        self.store_pieces(object, &pieces, &values);
    }

    fn atomic_op(&self, op: AtomicOp, ty: Type) -> ir::AtomicOp {
        let is_signed = self.program.is_signed(ty);
        match op {
            AtomicOp::Add if ty.is_float() => ir::AtomicOp::FAdd,
            AtomicOp::Add => ir::AtomicOp::Add,
            AtomicOp::Subtract => ir::AtomicOp::Sub,
            AtomicOp::And => ir::AtomicOp::And,
            AtomicOp::Or => ir::AtomicOp::Or,
            AtomicOp::Xor => ir::AtomicOp::Xor,
            AtomicOp::Min if is_signed => ir::AtomicOp::SMin,
            AtomicOp::Min => ir::AtomicOp::UMin,
            AtomicOp::Max if is_signed => ir::AtomicOp::SMax,
            AtomicOp::Max => ir::AtomicOp::UMax,
            AtomicOp::Exchange => ir::AtomicOp::Exchange,
            AtomicOp::WrappingIncrement => ir::AtomicOp::Increment,
            AtomicOp::WrappingDecrement => ir::AtomicOp::Decrement,
        }
    }

    fn compare_exchange(
        &mut self,
        scope: AtomicScope,
        address: &Expr,
        expected: &Expr,
        desired: &Expr,
    ) -> Value {
        let (address, expected_at, new) = (
            self.value(address),
            self.pointee_address(expected),
            self.value(desired),
        );
        let ty = self.type_of(new);
        let operands = [address, self.load(expected_at, desired.ty), new];
        let outcome = self.build().emit(
            Op::CmpXchg(relaxed(scope)),
            ir::Type::Tuple,
            &operands,
            Flags::NONE,
        );
        let old = self.build().extract(outcome, 0, ty);
        self.store(expected_at, old, desired.ty);
        self.build().extract(outcome, 1, ir::Type::I1)
    }
}

/// A pointer takes part as the integer of its address, as with nvcc.
fn atomic(
    builder: &mut ir::Builder,
    op: Op,
    address: Value,
    operand: Value,
    ty: ir::Type,
) -> Value {
    let bits_type = if ty == ir::Type::PTR {
        ir::Type::I64
    } else {
        ty
    };
    let bits = builder.reinterpret(operand, bits_type);
    let old = builder.emit(op, bits_type, &[address, bits], Flags::NONE);
    builder.reinterpret(old, ty)
}

fn relaxed(scope: AtomicScope) -> Atomic {
    let scope = match scope {
        AtomicScope::System => Scope::System,
        AtomicScope::Device => Scope::Device,
        AtomicScope::Block => Scope::Block,
    };
    Atomic {
        ordering: Ordering::Relaxed,
        scope,
    }
}

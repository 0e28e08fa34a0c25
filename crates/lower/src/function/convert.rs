//! Conversions whose result is a scalar.

use warpcc_ir::{self as ir, BinaryOp, CastOp, Flags, IntPredicate, Value};
use warpcc_sema::program::{ClassId, Comparison, Conversion, Expr, ExprKind, Type};

use super::Lowering;

impl Lowering<'_> {
    pub(super) fn convert(&mut self, conversion: Conversion, operand: &Expr, to: Type) -> Value {
        let scalar = self.ir_type(to);
        match conversion {
            Conversion::BitCast => return self.bit_cast(operand, to),
            Conversion::ToBool if self.program.is_method_pointer(operand.ty) => {
                let (function, _) = self.method_pointer_parts(operand);
                return self.is_nonzero(function, Type::NULLPTR);
            }
            _ => {}
        }
        let value = self.value(operand);
        match conversion {
            Conversion::ToBool => self.is_nonzero(value, operand.ty),
            Conversion::Arithmetic => self.convert_number(value, operand.ty, to),
            Conversion::PointerToInteger => {
                let bits = self.build().cast(CastOp::PtrToInt, value, ir::Type::I64);
                self.build().resize(bits, scalar, false)
            }
            Conversion::IntegerToPointer => {
                let is_signed = self.program.is_signed(operand.ty);
                let bits = self.build().resize(value, ir::Type::I64, is_signed);
                self.build().cast(CastOp::IntToPtr, bits, scalar)
            }
            Conversion::ToBase { derived, base } => {
                self.move_pointer(value, operand, derived, base, 1)
            }
            Conversion::ToDerived { derived, base } => {
                self.move_pointer(value, operand, derived, base, -1)
            }
            _ => value,
        }
    }

    pub(super) fn is_nonzero(&mut self, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ir::Type::I1 {
            return value;
        }
        let zero = self.zero_value(ty);
        self.compare_values(Comparison::NotEqual, value, zero, ty)
    }

    /// Converts between any two arithmetic types.
    pub(super) fn convert_number(&mut self, value: Value, from: Type, to: Type) -> Value {
        let (source, target) = (self.type_of(value), self.ir_type(to));
        let (is_signed, becomes_signed) =
            (self.program.is_signed(from), self.program.is_signed(to));
        let op = match (source, target) {
            _ if source == target => return value,
            (_, ir::Type::I1) => return self.is_nonzero(value, from),
            (ir::Type::Int(_), ir::Type::Int(_)) => {
                return self.build().resize(value, target, is_signed);
            }
            (ir::Type::Int(_), _) => {
                if is_signed {
                    CastOp::SiToFp
                } else {
                    CastOp::UiToFp
                }
            }
            (_, ir::Type::Int(_)) => {
                if becomes_signed {
                    CastOp::FpToSi
                } else {
                    CastOp::FpToUi
                }
            }
            _ if source.bits() < target.bits() => CastOp::FpExt,
            _ if source.bits() > target.bits() => CastOp::FpTrunc,
            _ => {
                let wide = self.build().cast(CastOp::FpExt, value, ir::Type::F32);
                return self.build().cast(CastOp::FpTrunc, wide, target);
            }
        };
        self.build().cast(op, value, target)
    }

    fn bit_cast(&mut self, source: &Expr, to: Type) -> Value {
        let (from, target) = (self.ir_type(source.ty), self.ir_type(to));
        if from.bits() == target.bits() {
            let value = self.value_of_glvalue(source);
            return self.build().reinterpret(value, target);
        }
        let address = self.address(source);
        self.load(address, to)
    }

    /// Moves a pointer or a pointer to data member to a base (`direction` 1) or back (-1).
    fn move_pointer(
        &mut self,
        value: Value,
        operand: &Expr,
        derived: ClassId,
        base: ClassId,
        direction: i64,
    ) -> Value {
        let Some(offset) = self.program.base_offset(derived, base) else {
            return self.virtual_base_pointer(value, derived, base);
        };
        if offset == 0 {
            return value;
        }
        let distance = self.int(ir::Type::I64, offset as i64 * direction);
        let moved = match *operand.kind {
            ExprKind::This | ExprKind::AddressOf(_) => {
                return self.build().ptr_add(value, distance, Flags::INBOUNDS);
            }
            _ if self.program.is_field_pointer(operand.ty) => {
                self.build()
                    .binary(BinaryOp::Sub, value, distance, Flags::NONE)
            }
            _ => self.build().ptr_add(value, distance, Flags::NONE),
        };
        let null = self.zero_value(operand.ty);
        let is_null = self.build().icmp(IntPredicate::Eq, value, null);
        self.build().select(is_null, null, moved)
    }

    fn virtual_base_pointer(&mut self, pointer: Value, derived: ClassId, base: ClassId) -> Value {
        let exists = self.is_nonzero(pointer, Type::NULLPTR);
        let result = self.allocate(Type::NULLPTR);
        self.store(result, pointer, Type::NULLPTR);
        self.when(exists, |this| {
            let object = this.address_from(pointer, this.program[derived].ty);
            let moved = this.base_address(object, derived, base);
            this.store(result, moved.pointer, Type::NULLPTR);
        });
        self.load(result, Type::NULLPTR)
    }
}

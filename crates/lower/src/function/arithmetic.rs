//! Operators on numbers and pointers, with the promises that C++ lets the optimiser rely on.

use warpcc_ir::{
    self as ir, BinaryOp as Ir, CastOp, Flags, FloatPredicate, IntPredicate, Op, Value,
};
use warpcc_sema::layout::POINTER_SIZE;
use warpcc_sema::program::{BinaryOp, Comparison, Expr, ExprKind, Type, UnaryOp};

use super::Lowering;
use super::memory::Address;
use super::place::Place;

/// The outcome of `target op= value`.
pub struct Updated {
    pub place: Place,
    pub old: Value,
    pub new: Value,
}

impl Lowering<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: Value, ty: Type) -> Value {
        match op {
            UnaryOp::Negate if ty.is_float() => {
                let scalar = self.type_of(operand);
                self.build().emit(Op::FNeg, scalar, &[operand], Flags::NONE)
            }
            UnaryOp::Negate => {
                let zero = self.zero_value(ty);
                self.binary(BinaryOp::Subtract, zero, operand, ty)
            }
            UnaryOp::Complement | UnaryOp::Not => self.build().not(operand),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: Value, ty: Type) -> Value {
        if ty.is_float() {
            return self.float_binary(op, left, right);
        }
        let is_signed = self.program.is_signed(ty);
        // Signed overflow is undefined, which is what lets `i + 1 > i` fold and `int` indices widen.
        let no_overflow = if is_signed { Flags::NSW } else { Flags::NONE };
        let (op, flags) = match op {
            BinaryOp::Add => (Ir::Add, no_overflow),
            BinaryOp::Subtract => (Ir::Sub, no_overflow),
            BinaryOp::Multiply => (Ir::Mul, no_overflow),
            BinaryOp::Divide => (if is_signed { Ir::SDiv } else { Ir::UDiv }, Flags::NONE),
            BinaryOp::Remainder => (if is_signed { Ir::SRem } else { Ir::URem }, Flags::NONE),
            BinaryOp::ShiftLeft => (Ir::Shl, Flags::NONE),
            BinaryOp::ShiftRight => (if is_signed { Ir::AShr } else { Ir::LShr }, Flags::NONE),
            BinaryOp::BitAnd => (Ir::And, Flags::NONE),
            BinaryOp::BitOr => (Ir::Or, Flags::NONE),
            BinaryOp::BitXor => (Ir::Xor, Flags::NONE),
        };
        let scalar = self.type_of(left);
        let right = self.build().resize(right, scalar, false);
        self.build().binary(op, left, right, flags)
    }

    fn float_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let options = self.input.options;
        let contraction = if options.contract {
            Flags::CONTRACT
        } else {
            Flags::NONE
        };
        let (op, flags) = match op {
            BinaryOp::Add => (Ir::FAdd, contraction),
            BinaryOp::Subtract => (Ir::FSub, contraction),
            BinaryOp::Multiply => (Ir::FMul, contraction),
            _ if options.precise_division || self.type_of(left) != ir::Type::F32 => {
                (Ir::FDiv, Flags::NONE)
            }
            _ if options.fast_math => (Ir::FDiv, Flags::ARCP | Flags::AFN),
            _ => (Ir::FDiv, Flags::ARCP),
        };
        self.build().binary(op, left, right, flags)
    }

    pub(super) fn compare(&mut self, comparison: Comparison, left: &Expr, right: &Expr) -> Value {
        if self.program.is_method_pointer(left.ty) {
            let are_equal = self.method_pointers_are_equal(left, right);
            return if comparison == Comparison::Equal {
                are_equal
            } else {
                self.build().not(are_equal)
            };
        }
        let operands = (self.value(left), self.value(right));
        self.compare_values(comparison, operands.0, operands.1, left.ty)
    }

    pub(super) fn compare_values(
        &mut self,
        comparison: Comparison,
        left: Value,
        right: Value,
        ty: Type,
    ) -> Value {
        let (integer, float) = match comparison {
            Comparison::Equal => (IntPredicate::Eq, FloatPredicate::Oeq),
            Comparison::NotEqual => (IntPredicate::Ne, FloatPredicate::Une),
            Comparison::Less => (IntPredicate::Ult, FloatPredicate::Olt),
            Comparison::LessEqual => (IntPredicate::Ule, FloatPredicate::Ole),
            Comparison::Greater => (IntPredicate::Ugt, FloatPredicate::Ogt),
            Comparison::GreaterEqual => (IntPredicate::Uge, FloatPredicate::Oge),
        };
        if ty.is_float() {
            return self.build().fcmp(float, left, right);
        }
        let predicate = if self.program.is_signed(ty) {
            integer.signed()
        } else {
            integer
        };
        self.build().icmp(predicate, left, right)
    }

    /// The function and the adjustment of `this` that a pointer to member function holds.
    pub(super) fn method_pointer_parts(&mut self, pointer: &Expr) -> (Value, Value) {
        let (object, _) = self.source_of(pointer);
        let second = self.offset(object, POINTER_SIZE as i64);
        (
            self.load(object, Type::NULLPTR),
            self.load(second, Type::LONG_LONG),
        )
    }

    /// Two null pointers are equal whatever their adjustments.
    fn method_pointers_are_equal(&mut self, left: &Expr, right: &Expr) -> Value {
        let (left, right) = (
            self.method_pointer_parts(left),
            self.method_pointer_parts(right),
        );
        let null = self.zero_value(Type::NULLPTR);
        let builder = self.build();
        let same_function = builder.icmp(IntPredicate::Eq, left.0, right.0);
        let (is_null, same_adjustment) = (
            builder.icmp(IntPredicate::Eq, left.0, null),
            builder.icmp(IntPredicate::Eq, left.1, right.1),
        );
        let adjustments_agree = builder.binary(Ir::Or, is_null, same_adjustment, Flags::NONE);
        builder.binary(Ir::And, same_function, adjustments_agree, Flags::NONE)
    }

    /// `start + index` or `start - index`, in elements of type `element`.
    pub(super) fn advance(
        &mut self,
        start: Address,
        index: Value,
        index_type: Type,
        element: Type,
        subtract: bool,
    ) -> Address {
        let is_signed = self.program.is_signed(index_type);
        let mut index = self.build().resize(index, ir::Type::I64, is_signed);
        if subtract {
            index = self.unary(UnaryOp::Negate, index, Type::UNSIGNED_LONG_LONG);
        }
        self.element(start, index, self.program.size_of(element))
    }

    pub(super) fn pointer_difference(&mut self, left: &Expr, right: &Expr) -> Value {
        let stride = self
            .program
            .types
            .pointee(left.ty)
            .map_or(1, |element| self.program.size_of(element));
        let pointers = [self.value(left), self.value(right)];
        let builder = self.build();
        let [end, start] =
            pointers.map(|pointer| builder.cast(CastOp::PtrToInt, pointer, ir::Type::I64));
        let bytes = builder.binary(Ir::Sub, end, start, Flags::NONE);
        if stride <= 1 {
            bytes
        } else {
            builder.binary_int(Ir::SDiv, bytes, stride.into(), Flags::EXACT)
        }
    }

    pub(super) fn update(&mut self, expr: &Expr) -> Updated {
        let &ExprKind::Update {
            ref target,
            op,
            ref value,
            computation,
            ..
        } = &*expr.kind
        else {
            unreachable!("`update` is given only `Update` expressions");
        };
        let (operand, place) = (self.value(value), self.place(target));
        let old = self.at(target.span, |this| this.read(place, target.ty));
        let new = if let Some(element) = self.program.types.pointee(computation) {
            let start = self.address_from(old, element);
            self.advance(start, operand, value.ty, element, op == BinaryOp::Subtract)
                .pointer
        } else {
            let widened = self.convert_number(old, target.ty, computation);
            let result = self.binary(op, widened, operand, computation);
            self.convert_number(result, computation, target.ty)
        };
        self.at(target.span, |this| this.write(place, new, target.ty));
        Updated { place, old, new }
    }
}

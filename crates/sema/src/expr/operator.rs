//! The built-in operators on numbers and pointers.

use ast::{BinaryOp as Op, UnaryOp as Prefix};

use crate::host::Operation;
use crate::prelude::*;

/// The operation of an arithmetic, shift or bitwise operator.
pub(super) fn arithmetic_op(op: Op) -> Option<BinaryOp> {
    Some(match op {
        Op::Add => BinaryOp::Add,
        Op::Subtract => BinaryOp::Subtract,
        Op::Multiply => BinaryOp::Multiply,
        Op::Divide => BinaryOp::Divide,
        Op::Remainder => BinaryOp::Remainder,
        Op::ShiftLeft => BinaryOp::ShiftLeft,
        Op::ShiftRight => BinaryOp::ShiftRight,
        Op::BitAnd => BinaryOp::BitAnd,
        Op::BitOr => BinaryOp::BitOr,
        Op::BitXor => BinaryOp::BitXor,
        _ => return None,
    })
}

pub(super) fn comparison_op(op: Op) -> Option<Comparison> {
    Some(match op {
        Op::Equal => Comparison::Equal,
        Op::NotEqual => Comparison::NotEqual,
        Op::Less => Comparison::Less,
        Op::LessEqual => Comparison::LessEqual,
        Op::Greater => Comparison::Greater,
        Op::GreaterEqual => Comparison::GreaterEqual,
        _ => return None,
    })
}

impl Sema<'_> {
    pub(super) fn check_unary(
        &mut self,
        op: Prefix,
        operand: &ast::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let operand = self.check_expr(operand)?;
        self.note_operator(Operation::Unary(op), &[&operand], span);
        self.unary(op, operand, span)
    }

    pub(super) fn check_binary(
        &mut self,
        op: Op,
        left: &ast::Expr,
        right: &ast::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let (left, right) = (self.check_expr(left)?, self.check_expr(right)?);
        self.note_operator(Operation::Binary(op), &[&left, &right], span);
        self.binary(op, left, right, span)
    }

    pub(super) fn check_subscript(
        &mut self,
        array: &ast::Expr,
        index: &ast::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let (array, index) = (self.check_expr(array)?, self.check_operand(index)?);
        if array.ty == Type::UNKNOWN {
            // A map makes the element that it lacks.
            self.note_operation(Operation::Construction, &[], span);
            self.note_operation(
                Operation::Subscript,
                &[array.clone().into(), index.clone()],
                span,
            );
        }
        self.subscript(array, index, span)
    }

    pub(super) fn builtin_unary(&mut self, op: Prefix, operand: Expr, span: Span) -> Checked<Expr> {
        let promoted = self.promoted_type_of(&operand);
        let (operation, ty) = match op {
            Prefix::Dereference => return self.dereference(operand, span),
            Prefix::AddressOf if !operand.is_lvalue() => {
                fail!(span, "only an lvalue has an address")
            }
            Prefix::AddressOf if self.bit_field_width(&operand).is_some() => {
                fail!(span, "a bit-field has no address")
            }
            Prefix::AddressOf => {
                return Ok(Expr {
                    span,
                    ..self.address_of(operand)
                });
            }
            Prefix::PreIncrement | Prefix::PostIncrement => {
                return self.step(BinaryOp::Add, operand, op == Prefix::PostIncrement, span);
            }
            Prefix::PreDecrement | Prefix::PostDecrement => {
                return self.step(
                    BinaryOp::Subtract,
                    operand,
                    op == Prefix::PostDecrement,
                    span,
                );
            }
            Prefix::Not => {
                return Ok(Expr::prvalue(
                    ExprKind::Unary(UnaryOp::Not, self.convert_to_condition(operand)?),
                    Type::BOOL,
                    span,
                ));
            }
            Prefix::Plus if promoted.is_arithmetic() => {
                return self.convert_scalar(operand, promoted);
            }
            Prefix::Plus if self.decays_to_pointer(&operand) => return self.rvalue(operand),
            Prefix::Minus if promoted.is_arithmetic() => (UnaryOp::Negate, promoted),
            Prefix::Complement if promoted.is_integer() => (UnaryOp::Complement, promoted),
            _ => fail!(
                span,
                "`{}` cannot be applied to `{}`",
                op.operator().spelling(),
                self.show(operand.ty)
            ),
        };
        Ok(Expr::prvalue(
            ExprKind::Unary(operation, self.convert_scalar(operand, ty)?),
            ty,
            span,
        ))
    }

    pub(super) fn decays_to_pointer(&self, expr: &Expr) -> bool {
        matches!(
            self.types().kind(expr.ty),
            TypeKind::Pointer(_) | TypeKind::Array { .. } | TypeKind::Function(_)
        )
    }

    pub(super) fn dereference(&mut self, pointer: Expr, span: Span) -> Checked<Expr> {
        let pointer = self.rvalue(pointer)?;
        match self.types().pointee(pointer.ty) {
            Some(pointee) if !pointee.is_void() => {
                Ok(Expr::lvalue(ExprKind::Deref(pointer), pointee, span))
            }
            Some(_) => fail!(span, "a pointer to `void` cannot be dereferenced"),
            None => fail!(span, "`{}` is not a pointer", self.show(pointer.ty)),
        }
    }

    pub(super) fn builtin_binary(
        &mut self,
        op: Op,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Checked<Expr> {
        let (left_type, right_type) = (left.ty, right.ty);
        let result = match (op, arithmetic_op(op), comparison_op(op)) {
            (_, Some(operation), _) => self.arithmetic(operation, left, right, span)?,
            (_, _, Some(comparison)) => self.compare(comparison, left, right, span)?,
            (Op::LogicalAnd, ..) => Some(Expr::prvalue(
                ExprKind::And(
                    self.convert_to_condition(left)?,
                    self.convert_to_condition(right)?,
                ),
                Type::BOOL,
                span,
            )),
            (Op::LogicalOr, ..) => Some(Expr::prvalue(
                ExprKind::Or(
                    self.convert_to_condition(left)?,
                    self.convert_to_condition(right)?,
                ),
                Type::BOOL,
                span,
            )),
            (Op::Comma, ..) => Some(self.comma(left, right)?),
            (Op::DotStar, ..) => Some(self.member_at(left, right, span)?),
            (Op::ArrowStar, ..) => Some(
                self.dereference(left, span)
                    .and_then(|object| self.member_at(object, right, span))?,
            ),
            _ => return unsupported(span, "the operator `<=>`"),
        };
        result.ok_or_else(|| self.invalid_operands(op.spelling(), left_type, right_type, span))
    }

    pub(super) fn invalid_operands(
        &self,
        spelling: &str,
        left: Type,
        right: Type,
        span: Span,
    ) -> Box<Diagnostic> {
        error!(
            span,
            "`{spelling}` cannot be applied to `{}` and `{}`",
            self.show(left),
            self.show(right)
        )
    }

    pub(crate) fn comma(&mut self, first: Expr, second: Expr) -> Checked<Expr> {
        let (ty, category, span) = (second.ty, second.category, first.span.to(second.span));
        Ok(Expr::new(
            ExprKind::Comma(self.discard(first)?, second),
            ty,
            category,
            span,
        ))
    }

    /// The types to which the operands of `op` convert, if they are numbers that it takes.
    pub(super) fn operand_types(
        &self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
    ) -> Option<(Type, Type)> {
        let (left, right) = (self.promoted_type_of(left), self.promoted_type_of(right));
        let takes_floats = matches!(
            op,
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide
        );
        let is_taken = |ty: Type| ty.is_integer() || (takes_floats && ty.is_float());
        if !is_taken(left) || !is_taken(right) {
            return None;
        }
        let common = self.common_arithmetic_type(left, right);
        Some(
            if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) {
                (left, right)
            } else {
                (common, common)
            },
        )
    }

    fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Checked<Option<Expr>> {
        if let Some((ty, right_type)) = self.operand_types(op, &left, &right) {
            let (left, right) = (
                self.convert_scalar(left, ty)?,
                self.convert_scalar(right, right_type)?,
            );
            return Ok(Some(Expr::prvalue(
                ExprKind::Binary(op, left, right),
                ty,
                span,
            )));
        }
        match (
            op,
            self.decays_to_pointer(&left),
            self.decays_to_pointer(&right),
        ) {
            (BinaryOp::Add | BinaryOp::Subtract, true, false) => {
                self.pointer_add(left, right, op == BinaryOp::Subtract, span)
            }
            (BinaryOp::Add, false, true) => self.pointer_add(right, left, false, span),
            (BinaryOp::Subtract, true, true) => {
                let (left, right) = (self.steppable(left)?, self.steppable(right)?);
                let element =
                    |pointer: &Expr| self.types().pointee(pointer.ty).map(Type::unqualified);
                let difference_type = self.types().model.difference_type();
                Ok((element(&left) == element(&right)).then(|| {
                    Expr::prvalue(
                        ExprKind::PointerDifference(left, right),
                        difference_type,
                        span,
                    )
                }))
            }
            _ => Ok(None),
        }
    }

    /// The value of a pointer whose elements have a size.
    fn steppable(&mut self, pointer: Expr) -> Checked<Expr> {
        let pointer = self.rvalue(pointer)?;
        self.require_steppable(pointer.ty, pointer.span)?;
        Ok(pointer)
    }

    pub(super) fn require_steppable(&mut self, pointer: Type, span: Span) -> Checked<()> {
        match self.types().pointee(pointer) {
            Some(element) if element.is_arithmetic() => Ok(()),
            Some(element) if !element.is_void() && !self.types().is_function(element) => {
                self.require_complete(element, span)
            }
            _ => fail!(
                span,
                "there is no arithmetic on `{}`, since what it points to has no size",
                self.show(pointer)
            ),
        }
    }

    fn pointer_add(
        &mut self,
        pointer: Expr,
        index: Expr,
        subtract: bool,
        span: Span,
    ) -> Checked<Option<Expr>> {
        let index_type = self.promoted_type_of(&index);
        if !index_type.is_integer() {
            return Ok(None);
        }
        // As in GNU C, a pointer to `void` steps by bytes.
        let is_void =
            self.types().pointee(pointer.ty).is_some_and(Type::is_void) && !self.cx.is_unevaluated;
        let (ty, bytes) = (
            self.types_mut().decayed(pointer.ty),
            self.types_mut().pointer_to(Type::CHAR),
        );
        let pointer = if is_void {
            self.convert_scalar(pointer, bytes)?
        } else {
            self.steppable(pointer)?
        };
        let (stepped_type, index) = (pointer.ty, self.convert_scalar(index, index_type)?);
        Ok(Some(self.retyped(
            Expr::prvalue(
                ExprKind::PointerAdd {
                    pointer,
                    index,
                    subtract,
                },
                stepped_type,
                span,
            ),
            ty,
        )))
    }

    pub(super) fn builtin_subscript(
        &mut self,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Checked<Expr> {
        let (left_type, right_type) = (left.ty, right.ty);
        let is_temporary_array = self.types().is_array(left.ty) && !left.is_lvalue();
        let has_pointer = self.decays_to_pointer(&left) || self.decays_to_pointer(&right);
        let Some(address) = self
            .arithmetic(BinaryOp::Add, left, right, span)?
            .filter(|_| has_pointer)
        else {
            fail!(
                span,
                "`{}` cannot be indexed by `{}`",
                self.show(left_type),
                self.show(right_type)
            );
        };
        let element = self.dereference(address, span)?;
        Ok(if is_temporary_array {
            self.as_xvalue(element)
        } else {
            element
        })
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Checked<Option<Expr>> {
        let common = match self.operand_types(BinaryOp::Add, &left, &right) {
            Some((common, _)) => Some(common),
            None if left.ty.unqualified() == right.ty.unqualified()
                && self.types().enumeration(left.ty).is_some() =>
            {
                Some(left.ty)
            }
            None => self.composite_pointer_type(&left, &right),
        };
        let Some(common) = common else {
            return Ok(None);
        };
        let (left, right) = (
            self.convert_scalar(left, common)?,
            self.convert_scalar(right, common)?,
        );
        Ok(Some(Expr::prvalue(
            ExprKind::Compare(comparison, left, right),
            Type::BOOL,
            span,
        )))
    }

    /// `kept` with the qualifiers that `other` has at each level of pointer. Where that changes a
    /// level, those outside it become `const`, or the result could smuggle a constant out.
    fn with_qualifiers_of_both(&mut self, kept: Type, other: Type) -> Type {
        let qualifiers = kept.qualifiers().union(other.qualifiers());
        let (Some(a), Some(b)) = (self.types().pointee(kept), self.types().pointee(other)) else {
            return kept.with(qualifiers);
        };
        let pointee = self.with_qualifiers_of_both(a, b);
        let pointer = self.types_mut().pointer_to(pointee).with(qualifiers);
        if pointee == a && pointee == b {
            pointer
        } else {
            pointer.with(Qualifiers::CONST)
        }
    }

    /// The pointer type to which both operands convert, if they are pointers or null.
    pub(super) fn composite_pointer_type(&mut self, left: &Expr, right: &Expr) -> Option<Type> {
        let (left_type, right_type) = (
            self.types_mut().decayed(left.ty),
            self.types_mut().decayed(right.ty),
        );
        let mut choices = vec![left_type, right_type];
        if let (Some(a), Some(b)) = (
            self.types().pointee(left_type),
            self.types().pointee(right_type),
        ) {
            choices = [(a, b), (b, a)]
                .map(|(kept, other)| {
                    let pointee = self.with_qualifiers_of_both(kept, other);
                    self.types_mut().pointer_to(pointee)
                })
                .into();
        }
        choices.into_iter().find(|&ty| {
            let is_pointer = matches!(
                self.types().kind(ty),
                TypeKind::Pointer(_) | TypeKind::MemberPointer { .. } | TypeKind::NullPtr
            );
            is_pointer
                && self.standard_conversion(left, ty).is_some()
                && self.standard_conversion(right, ty).is_some()
        })
    }
}

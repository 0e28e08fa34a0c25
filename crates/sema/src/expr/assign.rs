//! The built-in assignments, and `++` and `--`.

use super::operator::arithmetic_op;
use crate::host::Operation;
use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn check_assignment(
        &mut self,
        op: Option<ast::BinaryOp>,
        target: &ast::Expr,
        value: &ast::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let (target, value) = (self.check_expr(target)?, self.check_operand(value)?);
        match &value {
            Operand::Value(value) => {
                self.note_operator(Operation::Assignment(op), &[&target, value], span)
            }
            _ if target.ty == Type::UNKNOWN => {
                self.note_construction(std::slice::from_ref(&value), span)
            }
            _ => {}
        }
        self.assignment(op, target, value, span)
    }

    pub(crate) fn require_modifiable(&self, target: &Expr) -> Checked<()> {
        let span = target.span;
        if !target.is_lvalue() {
            fail!(span, "this is not an lvalue, so it cannot be assigned to");
        }
        if target.ty.is_const() {
            fail!(
                span,
                "this has type `{}`, so it cannot be assigned to",
                self.show(target.ty)
            );
        }
        if self.types().is_array(target.ty) || self.types().is_function(target.ty) {
            fail!(
                span,
                "there is no assignment of a whole `{}`",
                self.show(target.ty)
            );
        }
        Ok(())
    }

    /// `target = value` for a scalar.
    pub(super) fn builtin_assignment(
        &mut self,
        target: Expr,
        value: &Operand,
        span: Span,
    ) -> Checked<Expr> {
        self.require_modifiable(&target)?;
        let (ty, value) = (
            target.ty,
            self.copy_initialize(target.ty.unqualified(), value)?,
        );
        Ok(Expr::lvalue(ExprKind::Assign { target, value }, ty, span))
    }

    /// An assignment that copies the bytes of a class.
    pub(super) fn trivial_assignment(
        &mut self,
        target: Expr,
        source: Expr,
        span: Span,
    ) -> Checked<Expr> {
        let (target, source) = (self.materialize(target)?, self.materialize(source)?);
        let (ty, source_span) = (target.ty, source.span);
        let value = Expr::prvalue(ExprKind::Load(source), ty.unqualified(), source_span);
        Ok(Expr::lvalue(ExprKind::Assign { target, value }, ty, span))
    }

    pub(super) fn builtin_compound_assignment(
        &mut self,
        op: ast::BinaryOp,
        target: Expr,
        value: Expr,
        span: Span,
    ) -> Checked<Expr> {
        let error = |sema: &Self| {
            sema.invalid_operands(op.assignment_spelling(), target.ty, value.ty, span)
        };
        let operation = arithmetic_op(op).ok_or_else(|| error(self))?;
        self.update(operation, target.clone(), value.clone(), false, span)?
            .ok_or_else(|| error(self))
    }

    /// `++` or `--`.
    pub(super) fn step(
        &mut self,
        op: BinaryOp,
        target: Expr,
        is_postfix: bool,
        span: Span,
    ) -> Checked<Expr> {
        let ty = target.ty;
        let stepped = self.update(
            op,
            target,
            Expr::integer(1, Type::INT, span),
            is_postfix,
            span,
        )?;
        stepped
            .filter(|_| !ty.is_bool() || op == BinaryOp::Add)
            .ok_or_else(|| {
                error!(
                    span,
                    "`{}` cannot be incremented or decremented",
                    self.show(ty)
                )
            })
    }

    fn update(
        &mut self,
        op: BinaryOp,
        target: Expr,
        value: Expr,
        is_postfix: bool,
        span: Span,
    ) -> Checked<Option<Expr>> {
        let index_type = self.promoted_type_of(&value);
        let (computation, value_type) = match self.operand_types(op, &target, &value) {
            Some(types) if target.ty.is_arithmetic() => types,
            None if self.types().is_pointer(target.ty)
                && index_type.is_integer()
                && matches!(op, BinaryOp::Add | BinaryOp::Subtract) =>
            {
                self.require_steppable(target.ty, span)?;
                (target.ty.unqualified(), index_type)
            }
            _ => return Ok(None),
        };
        self.require_modifiable(&target)?;
        let (ty, category) = if is_postfix {
            (target.ty.unqualified(), Category::Prvalue)
        } else {
            (target.ty, Category::Lvalue)
        };
        let value = self.convert_scalar(value, value_type)?;
        Ok(Some(Expr::new(
            ExprKind::Update {
                target,
                op,
                value,
                computation,
                is_postfix,
            },
            ty,
            category,
            span,
        )))
    }
}

//! `condition ? then : otherwise`, and the type on which its two arms meet.

use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn check_conditional(
        &mut self,
        condition: &ast::Expr,
        then: Option<&ast::Expr>,
        otherwise: &ast::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let condition = self.check_expr(condition)?;
        let then = then.map(|then| self.check_expr(then)).transpose()?;
        let otherwise = self.check_expr(otherwise)?;
        let Some(then) = then else {
            // GNU's `a ?: b` evaluates `a` once.
            let mut statements = Vec::new();
            let value = self.hidden_variable(Type::AUTO, condition.into(), &mut statements)?;
            let choice = self.conditional(value.clone(), value, otherwise, span)?;
            let (ty, result) = (
                choice.ty.unqualified(),
                Some(self.copy_initialize(choice.ty.unqualified(), &choice.into())?),
            );
            return Ok(Expr::prvalue(
                ExprKind::Block { statements, result },
                ty,
                span,
            ));
        };
        self.conditional(condition, then, otherwise, span)
    }

    fn conditional(
        &mut self,
        condition: Expr,
        then: Expr,
        otherwise: Expr,
        span: Span,
    ) -> Checked<Expr> {
        let condition = self.convert_to_condition(condition)?;
        let (then, otherwise) = self.reconcile_classes(then, otherwise)?;
        let is_same_type = then.ty.unqualified() == otherwise.ty.unqualified();
        let is_const_class = is_same_type
            && self.types().is_class(then.ty)
            && (then.ty.is_const() || otherwise.ty.is_const());
        let has_bit_field = self
            .bit_field_width(&then)
            .or(self.bit_field_width(&otherwise))
            .is_some();
        let (then, otherwise) = if is_same_type
            && then.is_glvalue()
            && then.category == otherwise.category
            && !has_bit_field
        {
            let ty = then.ty.with(otherwise.ty.qualifiers());
            (self.retyped(then, ty), self.retyped(otherwise, ty))
        } else if then.ty.is_void() && otherwise.ty.is_void() {
            (then, otherwise)
        } else {
            let Some(ty) = self.common_type(&then, &otherwise) else {
                fail!(
                    span,
                    "the arms of `?:` have types `{}` and `{}`, which have nothing in common",
                    self.show(then.ty),
                    self.show(otherwise.ty)
                );
            };
            (
                self.copy_initialize(ty, &then.into())?,
                self.copy_initialize(ty, &otherwise.into())?,
            )
        };
        let ty = if is_const_class {
            then.ty.with(Qualifiers::CONST)
        } else {
            then.ty
        };
        let category = then.category;
        Ok(Expr::new(
            ExprKind::Conditional {
                condition,
                then,
                otherwise,
            },
            ty,
            category,
            span,
        ))
    }

    /// If the arms differ and one is a class, converts whichever converts to the other.
    fn reconcile_classes(&mut self, then: Expr, otherwise: Expr) -> Checked<(Expr, Expr)> {
        if then.ty.unqualified() == otherwise.ty.unqualified()
            || !(self.types().is_class(then.ty) || self.types().is_class(otherwise.ty))
        {
            return Ok((then, otherwise));
        }
        match (
            self.target_to_match(&then, &otherwise),
            self.target_to_match(&otherwise, &then),
        ) {
            (Some(target), None) => Ok((self.copy_initialize(target, &then.into())?, otherwise)),
            (None, Some(target)) => Ok((then, self.copy_initialize(target, &otherwise.into())?)),
            (Some(_), Some(_)) => fail!(
                then.span,
                "the arms of `?:` are ambiguous: `{}` and `{}` each convert to the other",
                self.show(then.ty),
                self.show(otherwise.ty)
            ),
            (None, None) => Ok((then, otherwise)),
        }
    }

    /// The type to convert `arm` to so that it is like `other`, if it can be.
    fn target_to_match(&mut self, arm: &Expr, other: &Expr) -> Option<Type> {
        if arm.is_lvalue() && other.is_lvalue() && self.is_derived_from(arm.ty, other.ty) {
            return Some(
                self.types_mut()
                    .lvalue_reference_to(other.ty.with(arm.ty.qualifiers())),
            );
        }
        if other.is_lvalue() && self.converts_to_lvalue(arm, other.ty) {
            return Some(self.types_mut().lvalue_reference_to(other.ty));
        }
        let target = self.types_mut().decayed(other.ty);
        self.implicit_conversion(&arm.clone().into(), target, true)
            .map(|_| target)
    }

    fn common_type(&mut self, left: &Expr, right: &Expr) -> Option<Type> {
        let (left_type, right_type) = (
            self.types_mut().decayed(left.ty),
            self.types_mut().decayed(right.ty),
        );
        if left_type == right_type {
            return Some(left_type);
        }
        if self.types().is_class(left_type) && self.types().is_class(right_type) {
            let (&[left], &[right]) = (
                &self.conversion_targets(left)[..],
                &self.conversion_targets(right)[..],
            ) else {
                return None;
            };
            return self.common_type(
                &self.imaginary(left, Span::NONE),
                &self.imaginary(right, Span::NONE),
            );
        }
        self.operand_types(BinaryOp::Add, left, right)
            .map(|(common, _)| common)
            .or_else(|| self.composite_pointer_type(left, right))
    }
}

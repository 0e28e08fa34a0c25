//! Casts of every spelling, and `T(arguments)`.

use ast::CastKind;

use super::List;
use crate::convert::Initializer;
use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn check_cast(
        &mut self,
        kind: CastKind,
        ty: &ast::TypeName,
        operand: &ast::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let operand = self.check_operand(operand)?;
        let ty = self.resolve_type(ty)?;
        self.cast(kind, ty, &operand, span)
    }

    pub(super) fn check_construction(
        &mut self,
        ty: &ast::TypeName,
        arguments: &[ast::Expr],
        is_braced: bool,
        span: Span,
    ) -> Checked<Expr> {
        let elements = self.check_operands(arguments)?;
        let ty = self.resolve_type(ty)?;
        self.construct(
            ty,
            if is_braced {
                Initializer::DirectList(Rc::new(List { elements, span }))
            } else {
                Initializer::Direct(elements)
            },
            span,
        )
    }

    pub(super) fn construct(
        &mut self,
        ty: Type,
        initializer: Initializer,
        span: Span,
    ) -> Checked<Expr> {
        let ty = self.deduce_placeholder(ty, &initializer, span)?;
        match (&initializer, initializer.operands()) {
            (Initializer::Direct(_), [only @ (Operand::Value(_) | Operand::Overloads(_))]) => {
                self.cast(CastKind::CStyle, ty, only, span)
            }
            (_, []) if ty.is_void() => self.discard(Expr::integer(0, Type::INT, span)),
            _ => match self.initialize(ty, initializer, span) {
                Err(_) if self.cx.is_host => Ok(self.imaginary(ty, span)),
                value => value.map(|value| self.as_result(value, ty, span)),
            },
        }
    }

    /// `value`, which was initialised as a `ty`, with the type and category of a cast to it.
    fn as_result(&self, value: Expr, ty: Type, span: Span) -> Expr {
        let (ty, category) = self.split_reference(ty);
        if self.types().is_array(ty) && category == Category::Prvalue {
            return value;
        }
        Expr {
            category,
            span,
            ..self.retyped(value, ty)
        }
    }

    fn cast(&mut self, kind: CastKind, ty: Type, operand: &Operand, span: Span) -> Checked<Expr> {
        let value = match operand {
            Operand::Overloads(overloads) => self.resolve_for_type(overloads, ty)?,
            _ => self.value_of(operand)?,
        };
        // Whatever it was, host code now knows its type.
        if self.cx.is_host && (self.types().is_unknown(value.ty) || self.types().is_unknown(ty)) {
            if !self.types().is_pointer(ty) {
                _ = self.initialize(ty, Initializer::Direct(vec![value.into()]), span);
            }
            let (ty, category) = self.split_reference(ty);
            return Ok(Expr::new(ExprKind::Unknown, ty, category, span));
        }
        let from = value.ty;
        let result = match kind {
            CastKind::Static => self.static_cast(ty, value, false, span)?,
            CastKind::Reinterpret if self.casts_away_const(&value, ty) => fail!(
                span,
                "`reinterpret_cast` cannot remove the qualifiers of `{}`",
                self.show(from)
            ),
            CastKind::Reinterpret => self.reinterpret_cast(ty, value)?,
            CastKind::Const if self.differs_only_in_qualifiers(&value, ty) => {
                self.reinterpret_cast(ty, value)?
            }
            CastKind::Const => None,
            CastKind::CStyle if self.is_only_reinterpretable(&value, ty) => {
                self.reinterpret_cast(ty, value)?
            }
            CastKind::CStyle => match self.static_cast(ty, value.clone(), true, span) {
                Err(error) => Some(self.reinterpret_cast(ty, value)?.ok_or(error)?),
                result => result?,
            },
            CastKind::Bit => Some(self.bit_cast(ty, value, span)?),
            CastKind::Dynamic => fail!(span, "device code cannot use `dynamic_cast`"),
        };
        match result {
            Some(value) => Ok(self.as_result(value, ty, span)),
            None => fail!(
                span,
                "cannot cast `{}` to `{}`",
                self.show(from),
                self.show(ty)
            ),
        }
    }

    /// What a cast of `value` to a pointer or reference type views, before and after.
    fn viewed_types(&mut self, value: &Expr, ty: Type) -> Option<(Type, Type)> {
        match self.types().referent(ty) {
            Some(referent) => Some((value.ty, referent)),
            None => {
                let pointer = self.types_mut().decayed(value.ty);
                self.types().pointee(pointer).zip(self.types().pointee(ty))
            }
        }
    }

    fn casts_away_const(&mut self, value: &Expr, ty: Type) -> bool {
        self.viewed_types(value, ty).is_some_and(|(from, to)| {
            !to.qualifiers().contains(from.qualifiers().cv()) && !self.types().is_function(to)
        })
    }

    fn differs_only_in_qualifiers(&mut self, value: &Expr, ty: Type) -> bool {
        let Some((mut from, mut to)) = self.viewed_types(value, ty) else {
            return false;
        };
        while let (Some(inner_from), Some(inner_to)) =
            (self.types().pointee(from), self.types().pointee(to))
        {
            (from, to) = (inner_from, inner_to);
        }
        from.unqualified() == to.unqualified()
    }

    /// Spots the commonest C-style casts without trying a `static_cast` first.
    fn is_only_reinterpretable(&mut self, value: &Expr, ty: Type) -> bool {
        let is_between_pointers = self.types().is_pointer(ty) && self.decays_to_pointer(value);
        is_between_pointers
            && self.viewed_types(value, ty).is_some_and(|(from, to)| {
                !self.types().is_class(from) || !self.types().is_class(to)
            })
    }

    fn static_cast(
        &mut self,
        ty: Type,
        value: Expr,
        may_remove_const: bool,
        span: Span,
    ) -> Checked<Option<Expr>> {
        if ty.is_void() {
            return self.discard(value).map(Some);
        }
        let is_number = |ty| self.program.integer_kind(ty).is_some() || ty.is_float();
        if is_number(ty) && is_number(value.ty) {
            return self.convert_scalar(value, ty).map(Some);
        }
        if let Some((from, to)) = self
            .viewed_types(&value, ty)
            .filter(|_| may_remove_const || !self.casts_away_const(&value, ty))
        {
            let (is_upward, is_downward) = (
                from.unqualified() == to.unqualified() || self.is_derived_from(from, to),
                self.is_derived_from(to, from),
            );
            // A cast in the style of C may reach a private base.
            if let Some(base) = self
                .types()
                .class(to)
                .filter(|_| may_remove_const && is_upward)
                && !self.types().is_reference(ty)
            {
                let pointer = self.rvalue(value)?;
                return self.convert_to_base(pointer, base).map(Some);
            }
            if !self.types().is_reference(ty) && (is_upward || is_downward || from.is_void()) {
                return self.convert_scalar(value, ty).map(Some);
            }
            if self.types().is_reference(ty)
                && (is_upward || is_downward)
                && value.is_glvalue()
                && self.bit_field_width(&value).is_none()
            {
                return Ok(Some(match self.types().class(to) {
                    Some(class) if is_downward => self.convert_to_derived(value, class)?,
                    Some(class) => self.convert_to_base(value, class)?,
                    None => value,
                }));
            }
        }
        if self.types().is_member_pointer(ty) && self.types().is_member_pointer(value.ty) {
            return self.convert_scalar(value, ty).map(Some);
        }
        self.initialize(ty, Initializer::Direct(vec![value.into()]), span)
            .map(Some)
    }

    fn reinterpret_cast(&mut self, ty: Type, value: Expr) -> Checked<Option<Expr>> {
        if self.types().is_reference(ty) {
            let is_viewable = value.is_glvalue() && self.bit_field_width(&value).is_none();
            return Ok(is_viewable.then_some(value));
        }
        let value = self.rvalue(value)?;
        let (is_pointer, span) = (
            self.types().is_pointer(value.ty) || value.ty == Type::NULLPTR,
            value.span,
        );
        let conversion = match self.types().kind(ty) {
            _ if value.ty == ty.unqualified() && self.types().is_scalar(ty) => {
                return Ok(Some(value));
            }
            TypeKind::Pointer(_) if is_pointer => Conversion::Identity,
            TypeKind::MemberPointer { .. } if self.types().is_member_pointer(value.ty) => {
                Conversion::Identity
            }
            TypeKind::Pointer(_) if self.program.integer_kind(value.ty).is_some() => {
                Conversion::IntegerToPointer
            }
            TypeKind::Int(_) if is_pointer && !ty.is_bool() => Conversion::PointerToInteger,
            _ => return Ok(None),
        };
        Ok(Some(Expr::prvalue(
            ExprKind::Convert(conversion, value),
            ty.unqualified(),
            span,
        )))
    }

    fn bit_cast(&mut self, ty: Type, value: Expr, span: Span) -> Checked<Expr> {
        let (from_size, to_size) = (
            self.checked_size_of(value.ty, span)?,
            self.checked_size_of(ty, span)?,
        );
        if from_size != to_size {
            fail!(
                span,
                "`{}` has {from_size} bytes, but `{}` has {to_size}",
                self.show(value.ty),
                self.show(ty)
            );
        }
        Ok(Expr::prvalue(
            ExprKind::Convert(Conversion::BitCast, self.materialize(value)?),
            ty.unqualified(),
            span,
        ))
    }
}

//! Conversions, overload resolution and initialisation, which are defined in terms of each other.
//!
//! Each conversion has two halves. One *ranks* it without building anything, for overload
//! resolution ([`sequence`]). The other *performs* it once a function is chosen ([`initialize`]).
//! This file holds the small steps that everything else is built from.

mod aggregate;
mod initialize;
mod overload;
mod sequence;
mod standard;
mod strict;
mod user;

pub(crate) use aggregate::Omissions;
pub(crate) use initialize::Initializer;
pub(crate) use overload::{Candidate, Request};

use crate::prelude::*;

impl Sema<'_> {
    /// The value of `expr`: an array or function decays to a pointer, and a scalar is loaded.
    /// A class is left as it is, since copying one is an initialisation.
    pub(crate) fn rvalue(&mut self, expr: Expr) -> Checked<Expr> {
        let span = expr.span;
        Ok(match self.types().kind(expr.ty) {
            TypeKind::Array { .. } => {
                let pointer = self.types_mut().decayed(expr.ty);
                Expr::prvalue(
                    ExprKind::Convert(Conversion::ArrayToPointer, self.materialize(expr)?),
                    pointer,
                    span,
                )
            }
            TypeKind::Function(_) => self.address_of(expr),
            TypeKind::Class(_) | TypeKind::Unknown => expr,
            _ => self.load(expr),
        })
    }

    /// Reads a scalar. Reading a constant gives its literal, so the constant needs no storage.
    fn load(&mut self, expr: Expr) -> Expr {
        let (ty, span) = (expr.ty.unqualified(), expr.span);
        let kind = match &*expr.kind {
            _ if !expr.is_glvalue() => return Expr { ty, ..expr },
            ExprKind::Variable(variable) if let Some(literal) = self.literal_value(*variable) => {
                return self.literal_as_value(literal, ty, span);
            }
            ExprKind::Conditional {
                condition,
                then,
                otherwise,
            } => ExprKind::Conditional {
                condition: condition.clone(),
                then: self.load(then.clone()),
                otherwise: self.load(otherwise.clone()),
            },
            ExprKind::Comma(first, second) => {
                ExprKind::Comma(first.clone(), self.load(second.clone()))
            }
            _ => ExprKind::Load(expr),
        };
        Expr::prvalue(kind, ty, span)
    }

    /// A computed zero must not pass for a literal `0`, which converts to any pointer.
    fn literal_as_value(&self, literal: Expr, ty: Type, span: Span) -> Expr {
        match *literal.kind {
            ExprKind::Integer(0) => Expr::prvalue(ExprKind::Zero, ty, span),
            _ => Expr {
                ty,
                span,
                ..literal
            },
        }
    }

    pub(crate) fn address_of(&mut self, object: Expr) -> Expr {
        let (pointer, span) = (self.types_mut().pointer_to(object.ty), object.span);
        Expr::prvalue(ExprKind::AddressOf(object), pointer, span)
    }

    /// A glvalue for `expr`: a prvalue gets a temporary object.
    pub(crate) fn materialize(&mut self, expr: Expr) -> Checked<Expr> {
        if expr.is_glvalue() {
            return Ok(expr);
        }
        let (ty, span) = (expr.ty, expr.span);
        self.require_complete(ty, span)?;
        let destructor = self.destructor_of(ty, span)?;
        Ok(Expr::new(
            ExprKind::Temporary {
                value: expr,
                destructor,
                is_extended: false,
            },
            ty,
            Category::Xvalue,
            span,
        ))
    }

    /// `expr`, evaluated for its effects alone.
    pub(crate) fn discard(&mut self, expr: Expr) -> Checked<Expr> {
        let span = expr.span;
        let is_access = matches!(
            *expr.kind,
            ExprKind::Variable(_) | ExprKind::Deref(_) | ExprKind::Field { .. }
        );
        let operand = match self.types().kind(expr.ty) {
            TypeKind::Void => return Ok(expr),
            TypeKind::Class(_) | TypeKind::Array { .. } => self.materialize(expr)?,
            _ if expr.ty.is_volatile() && is_access => self.rvalue(expr)?,
            _ => expr,
        };
        Ok(Expr::prvalue(
            ExprKind::Convert(Conversion::Discard, operand),
            Type::VOID,
            span,
        ))
    }

    /// The same address or pointer value with another type.
    pub(crate) fn retyped(&self, expr: Expr, ty: Type) -> Expr {
        let (category, span) = (expr.category, expr.span);
        if expr.ty.unqualified() == ty.unqualified()
            && (ty.is_volatile() == expr.ty.is_volatile() || !expr.is_glvalue())
        {
            Expr { ty, ..expr }
        } else {
            Expr::new(
                ExprKind::Convert(Conversion::Identity, expr),
                ty,
                category,
                span,
            )
        }
    }

    pub(crate) fn as_xvalue(&self, expr: Expr) -> Expr {
        Expr {
            category: Category::Xvalue,
            ..expr
        }
    }

    /// An expression of type `ty`, which may be a reference, that is never evaluated.
    pub(crate) fn imaginary(&self, ty: Type, span: Span) -> Expr {
        let (ty, category) = self.split_reference(ty);
        Expr::new(ExprKind::Uninitialized, ty, category, span)
    }

    /// The type and category of a call or cast that is declared to give a `ty`.
    pub(crate) fn split_reference(&self, ty: Type) -> (Type, Category) {
        match *self.types().kind(ty) {
            TypeKind::RvalueReference(referent) if !self.types().is_function(referent) => {
                (referent, Category::Xvalue)
            }
            TypeKind::LvalueReference(referent) | TypeKind::RvalueReference(referent) => {
                (referent, Category::Lvalue)
            }
            TypeKind::Class(_) | TypeKind::Array { .. } => (ty, Category::Prvalue),
            _ => (ty.unqualified(), Category::Prvalue),
        }
    }

    /// The class of a glvalue, or that which a pointer points to.
    fn class_behind(&self, expr: &Expr) -> Option<ClassId> {
        self.types()
            .class(self.types().pointee(expr.ty).unwrap_or(expr.ty))
    }

    /// One step up or down a hierarchy, for a glvalue or a pointer.
    fn step_to(&mut self, expr: Expr, conversion: Conversion, class: ClassId) -> Expr {
        let (category, span, target) = (expr.category, expr.span, self.program[class].ty);
        let ty = match self.types().pointee(expr.ty) {
            Some(pointee) => self
                .types_mut()
                .pointer_to(target.with(pointee.qualifiers())),
            None => target.with(expr.ty.qualifiers()),
        };
        Expr::new(ExprKind::Convert(conversion, expr), ty, category, span)
    }

    pub(crate) fn convert_to_direct_base(&mut self, expr: Expr, base: ClassId) -> Expr {
        let derived = self.class_behind(&expr).expect("only classes have bases");
        self.step_to(expr, Conversion::ToBase { derived, base }, base)
    }

    /// The one way from `derived` to `base`.
    pub(crate) fn unique_base_path(
        &mut self,
        derived: ClassId,
        base: ClassId,
        span: Span,
    ) -> Checked<Vec<ClassId>> {
        if derived != base {
            self.require_complete(self.program[derived].ty, span)?;
        }
        match self.base_path(derived, base) {
            Some(path) if self.count_subobjects(derived, base) == 1 => Ok(path),
            Some(_) => fail!(
                span,
                "`{}` has more than one base of type `{}`",
                self.show(derived),
                self.show(base)
            ),
            None => fail!(
                span,
                "`{}` is not a base of `{}`",
                self.show(base),
                self.show(derived)
            ),
        }
    }

    /// Converts a glvalue or a pointer to `base`, which may be its own class.
    pub(crate) fn convert_to_base(&mut self, expr: Expr, base: ClassId) -> Checked<Expr> {
        match self.class_behind(&expr) {
            Some(derived) if derived != base => {
                let path = self.unique_base_path(derived, base, expr.span)?;
                Ok(path
                    .into_iter()
                    .fold(expr, |expr, next| self.convert_to_direct_base(expr, next)))
            }
            _ => Ok(expr),
        }
    }

    /// Converts a glvalue or a pointer to a class that derives from its own.
    pub(crate) fn convert_to_derived(&mut self, mut expr: Expr, target: ClassId) -> Checked<Expr> {
        let Some(own) = self.class_behind(&expr) else {
            return Ok(expr);
        };
        let chain = [vec![target], self.unique_base_path(target, own, expr.span)?].concat();
        for step in chain.windows(2).rev() {
            let (derived, base) = (step[0], step[1]);
            if self.program[derived]
                .bases
                .iter()
                .any(|it| it.class == base && it.is_virtual)
            {
                fail!(
                    expr.span,
                    "there is no static cast from virtual base `{}`",
                    self.show(base)
                );
            }
            expr = self.step_to(expr, Conversion::ToDerived { derived, base }, derived);
        }
        Ok(expr)
    }

    /// `expr` as the condition of an `if`, or an operand of `&&`.
    pub(crate) fn convert_to_condition(&mut self, expr: Expr) -> Checked<Expr> {
        let span = expr.span;
        self.initialize(Type::BOOL, Initializer::Direct(vec![expr.into()]), span)
    }

    /// The value of an expression where any integer or enumeration will do.
    pub(crate) fn convert_to_integral(&mut self, expr: Expr) -> Checked<Expr> {
        let targets = self.conversion_targets(&expr);
        match targets
            .into_iter()
            .find(|&target| self.program.integer_kind(target).is_some())
        {
            Some(target) => self.copy_initialize(target, &expr.into()),
            None => fail!(
                expr.span,
                "expected an integer, but this has type `{}`",
                self.show(expr.ty)
            ),
        }
    }

    /// Evaluates a constant expression.
    pub(crate) fn evaluate(&mut self, expr: Expr) -> Checked<Expr> {
        match *expr.kind {
            ExprKind::Integer(_) | ExprKind::Zero => Ok(expr),
            _ => self.fold(&expr).map_err(Box::new),
        }
    }

    pub(crate) fn integer_value(&mut self, expr: Expr) -> Checked<i128> {
        let integral = self.convert_to_integral(expr)?;
        let value = self.evaluate(integral)?;
        match *value.kind {
            ExprKind::Integer(value) => Ok(value),
            ExprKind::Zero => Ok(0),
            _ => fail!(value.span, "this is not an integer constant"),
        }
    }

    pub(crate) fn constant_integer(&mut self, written: &ast::Expr) -> Checked<i128> {
        self.unevaluated(|sema| {
            let value = sema.check_expr(written)?;
            sema.integer_value(value)
        })
    }

    pub(crate) fn constant_condition(&mut self, written: &ast::Expr) -> Checked<bool> {
        self.unevaluated(|sema| {
            let value = sema.check_expr(written)?;
            let condition = sema.convert_to_condition(value)?;
            Ok(sema.integer_value(condition)? != 0)
        })
    }

    /// `value` as an integer or enumeration of type `ty` holds it.
    pub(crate) fn wrap(&self, value: i128, ty: Type) -> i128 {
        self.program
            .integer_kind(ty)
            .map_or(value, |kind| self.types().model.wrap(value, kind))
    }

    /// Makes the temporaries that the initialiser of a variable binds live as long as the variable.
    pub(crate) fn extend_temporaries(&self, expr: &Expr, is_bound: bool) -> Expr {
        let bound = |inner: &Expr| self.extend_temporaries(inner, true);
        let kind = match &*expr.kind {
            ExprKind::Temporary {
                value, destructor, ..
            } if is_bound => ExprKind::Temporary {
                value: self.extend_temporaries(value, false),
                destructor: *destructor,
                is_extended: true,
            },
            ExprKind::Field { object, field }
                if is_bound && !self.types().is_reference(self.program[*field].ty) =>
            {
                ExprKind::Field {
                    object: bound(object),
                    field: *field,
                }
            }
            ExprKind::Convert(conversion, inner) if is_bound && inner.is_glvalue() => {
                ExprKind::Convert(*conversion, bound(inner))
            }
            ExprKind::MemberAt { object, pointer } if is_bound => ExprKind::MemberAt {
                object: bound(object),
                pointer: pointer.clone(),
            },
            // Only an element of a temporary array is an xvalue.
            ExprKind::Deref(address)
                if is_bound
                    && !expr.is_lvalue()
                    && let ExprKind::PointerAdd {
                        pointer,
                        index,
                        subtract,
                    } = &*address.kind
                    && let ExprKind::Convert(Conversion::ArrayToPointer, _) = *pointer.kind =>
            {
                let kind = ExprKind::PointerAdd {
                    pointer: bound(pointer),
                    index: index.clone(),
                    subtract: *subtract,
                };
                ExprKind::Deref(Expr::prvalue(kind, address.ty, address.span))
            }
            ExprKind::Conditional {
                condition,
                then,
                otherwise,
            } if is_bound => ExprKind::Conditional {
                condition: condition.clone(),
                then: bound(then),
                otherwise: bound(otherwise),
            },
            ExprKind::Comma(first, second) if is_bound => {
                ExprKind::Comma(first.clone(), bound(second))
            }
            ExprKind::Aggregate(parts) => {
                let holds_array = self.initializer_list_element(expr.ty).is_some();
                let extend = |(part, value): &(Subobject, Expr)| {
                    (
                        *part,
                        self.extend_temporaries(value, holds_array || value.is_glvalue()),
                    )
                };
                ExprKind::Aggregate(parts.iter().map(extend).collect())
            }
            ExprKind::Array { elements, filler }
                if !self
                    .types()
                    .is_scalar(self.types().innermost_element(expr.ty)) =>
            {
                ExprKind::Array {
                    elements: elements
                        .iter()
                        .map(|it| self.extend_temporaries(it, false))
                        .collect(),
                    filler: filler.clone(),
                }
            }
            _ => return expr.clone(),
        };
        Expr::new(kind, expr.ty, expr.category, expr.span)
    }
}

//! Using a function: whether that is allowed, and which overload a name means where it is not called.

use super::Overloads;
use crate::context::Instantiated;
use crate::prelude::*;

impl Sema<'_> {
    pub(crate) fn function_expr(&mut self, function: FunctionId, span: Span) -> Expr {
        let ty = self.type_as_value(function);
        Expr::lvalue(ExprKind::Function(function), ty, span)
    }

    /// Checks that `function` may be used, and notes that it is.
    pub(crate) fn use_function(&mut self, function: FunctionId, span: Span) -> Checked<()> {
        let deleted = |sema: &Self| error!(span, "`{}` is deleted", sema.show_signature(function));
        if self.program[function].is_deleted {
            return Err(noted(
                deleted(self),
                self.users_span(self.program[function].span),
                "it is declared here",
            ));
        }
        if let (Some(reason), false) = (&self.functions[function].unavailable, self.cx.is_host) {
            fail!(span, "`{}` {reason}", self.show(function));
        }
        if !self.cx.is_host && self.may_be_deleted(function) {
            self.function_body(function);
            if let Some(reason) = self.functions[function].errors.first() {
                return Err(noted(
                    deleted(self),
                    reason.span,
                    format!("it cannot be written: {}", reason.message),
                ));
            }
        }
        self.note_use(function, span)
    }

    /// Records what led to the first use of an instance, and what host code uses.
    pub(crate) fn note_use(&mut self, function: FunctionId, span: Span) -> Checked<()> {
        let info = &self.functions[function];
        if info.chain.is_none()
            && info
                .declarations
                .first()
                .is_some_and(|source| source.place.is_instance)
            && !info.is_specialized
        {
            self.functions[function].chain =
                Some(self.extend_chain(Instantiated::Function(function), span)?);
        }
        if self.cx.is_host && !self.cx.is_unevaluated {
            self.note_host_use(function, span);
        }
        Ok(())
    }

    /// The result type of `function`. If that is `auto`, its body is checked now.
    pub(crate) fn result_type(&mut self, function: FunctionId, span: Span) -> Checked<Type> {
        if self
            .types()
            .is_dependent(self.program.signature(function).result)
        {
            self.unevaluated(|sema| sema.note_use(function, span))?;
            self.function_body(function);
        }
        let result = self.program.signature(function).result;
        match self.functions[function].errors.first() {
            _ if !self.types().is_dependent(result) => Ok(result),
            Some(error) => Err(Box::new(error.clone())),
            None => fail!(
                span,
                "`{}` is used before its result type is deduced",
                self.show(function)
            ),
        }
    }

    /// The function that `overloads` names, where nothing but the name can tell.
    pub(crate) fn resolve_alone(&mut self, overloads: &Overloads) -> Checked<Expr> {
        let mut matches = self.functions_of_type(overloads, None);
        matches.dedup_by(|later, earlier| {
            self.program[*later].ty == self.program[*earlier].ty
                && self.program[*earlier].is_library
        });
        match matches[..] {
            [function] => self.function_value(overloads, function),
            _ => {
                let error = error!(
                    overloads.span,
                    "nothing here tells which `{}` is meant",
                    self.show(overloads.name)
                );
                self.note_unresolved(overloads, &error);
                Err(error)
            }
        }
    }

    /// The function in `overloads` that can initialise a `target`.
    pub(crate) fn resolve_for_type(
        &mut self,
        overloads: &Overloads,
        target: Type,
    ) -> Checked<Expr> {
        let target = self.types().without_reference(target);
        let wanted = match *self.types().kind(target) {
            TypeKind::Pointer(inner) | TypeKind::MemberPointer { member: inner, .. } => inner,
            _ => target,
        };
        if !self.types().is_function(wanted) || self.types().is_unknown(wanted) {
            return self.resolve_alone(overloads);
        }
        let declared = self.types_mut().with_noexcept(wanted, false);
        let matches = self.functions_of_type(overloads, Some(declared));
        match self.most_specialized(&matches) {
            Some(function) => self.function_value(overloads, function),
            None if overloads.functions.len() == 1 => self.resolve_alone(overloads),
            None => fail!(
                overloads.span,
                "no one `{}` has type `{}`",
                self.show(overloads.name),
                self.show(wanted)
            ),
        }
    }

    fn functions_of_type(
        &mut self,
        overloads: &Overloads,
        wanted: Option<Type>,
    ) -> Vec<FunctionId> {
        let (explicit, span) = (overloads.template_arguments.as_deref(), overloads.span);
        let choose = |entity: &Entity| {
            let function = match *entity {
                Entity::Function(function) if explicit.is_none() => function,
                Entity::Template(template) if explicit.is_some() || wanted.is_some() => self
                    .deduce_from_type(template, explicit, wanted, span)
                    .ok()?,
                _ => return None,
            };
            self.result_type(function, span).ok()?;
            wanted
                .is_none_or(|ty| self.program[function].ty == ty)
                .then_some(function)
        };
        overloads.functions.iter().filter_map(choose).collect()
    }

    fn function_value(&mut self, overloads: &Overloads, function: FunctionId) -> Checked<Expr> {
        let span = overloads.span;
        self.host_log.note_settled(overloads);
        self.use_function(function, span)?;
        match self.program[function] {
            Function {
                has_this: true,
                parent: Parent::Class(class),
                ..
            } if overloads.is_address && overloads.object.is_none() => {
                let (class, member) = (self.program[class].ty, self.type_as_value(function));
                Ok(Expr::prvalue(
                    ExprKind::MethodPointer(function),
                    self.types_mut()
                        .intern(TypeKind::MemberPointer { class, member }),
                    span,
                ))
            }
            Function { has_this: true, .. } => fail!(
                span,
                "member function `{}` must be called",
                self.show(function)
            ),
            _ => {
                let named = self.function_expr(function, span);
                Ok(if overloads.is_address {
                    self.address_of(named)
                } else {
                    named
                })
            }
        }
    }
}

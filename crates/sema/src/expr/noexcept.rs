//! The `noexcept` operator. A function's own condition is evaluated only when this asks for it.

use crate::class::Synthesized;
use crate::declare::FunctionSource;
use crate::device::{Use, uses_in_body, uses_in_expr};
use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn check_noexcept(&mut self, operand: &ast::Expr, span: Span) -> Checked<Expr> {
        let value = self.unevaluated(|sema| sema.check_expr(operand))?;
        Ok(Expr::integer(
            self.is_noexcept(&value)?.into(),
            Type::BOOL,
            span,
        ))
    }

    pub(super) fn is_noexcept(&mut self, expr: &Expr) -> Checked<bool> {
        self.are_noexcept(uses_in_expr(&self.program, expr))
    }

    fn are_noexcept(&mut self, uses: Vec<(Use, Span)>) -> Checked<bool> {
        for (used, span) in uses {
            if let Use::Function(function) | Use::Virtual(function) = used
                && !self.nested(span, |sema| sema.never_throws(function))?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn never_throws(&mut self, function: FunctionId) -> Checked<bool> {
        if let Some(FunctionSource { syntax, place }) =
            self.functions[function].declarations.first().cloned()
            && let Some(signature) = syntax.init.declarator.function()
            && let ast::Noexcept::If(condition) = &signature.noexcept
        {
            return self.at(place, |sema| {
                if let Function {
                    has_this: true,
                    parent: Parent::Class(class),
                    ..
                } = sema.program[function]
                {
                    let qualifiers = sema.program.signature(function).this_qualifiers;
                    sema.cx.this_type = Some(sema.program[class].ty.with(qualifiers));
                }
                sema.cx.place.scope = sema.new_scope(ScopeKind::Block, place.scope);
                sema.declare_parameters(&signature.parameters)?;
                sema.constant_condition(condition)
            });
        }
        let info = &self.functions[function];
        match info.synthesized {
            _ if info.is_noexcept => Ok(true),
            // What the compiler writes throws only if something that it calls does.
            Some(Synthesized::Special(_)) => match self.function_body(function) {
                Some(body) => self.are_noexcept(uses_in_body(&self.program, &body)),
                None => Ok(true),
            },
            Some(_) => Ok(true),
            None => Ok(self.program[function].name == Name::Destructor),
        }
    }
}

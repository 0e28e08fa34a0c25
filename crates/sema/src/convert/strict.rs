//! Two rules against conversions that would work: narrowing in braces, and reaching a private base.
//!
//! As in nvcc, narrowing is accepted where it runs. In `decltype`, a `requires` or a type trait,
//! accepting it would change an answer.

use crate::prelude::*;

impl Sema<'_> {
    fn is_testing_validity(&self) -> bool {
        self.cx.is_unevaluated && self.cx.place.is_instance
    }

    /// Refuses an element of a braced list that a `target` may not be able to hold.
    pub(super) fn refuse_narrowing(&mut self, target: Type, element: &Operand) -> Checked<()> {
        let target = self.types().without_reference(target).unqualified();
        match element.as_value() {
            Some(value) if self.is_testing_validity() && self.narrows(value, target) => fail!(
                value.span,
                "braces cannot narrow `{}` to `{}`",
                self.show(value.ty),
                self.show(target)
            ),
            _ => Ok(()),
        }
    }

    fn narrows(&mut self, value: &Expr, target: Type) -> bool {
        let source = value.ty.unqualified();
        if !source.is_arithmetic() || !target.is_arithmetic() {
            return target.is_bool() && self.types().is_pointer(source);
        }
        let model = self.types().model;
        match (
            self.program.integer_kind(source),
            self.program.integer_kind(target),
        ) {
            (None, Some(_)) => true,
            (None, None) if self.program.size_of(source) <= self.program.size_of(target) => false,
            (_, None) => self
                .rvalue(value.clone())
                .and_then(|it| self.evaluate(it))
                .is_err(),
            (Some(from), Some(to)) => {
                let magnitude = |kind| model.bits(kind) - u32::from(model.is_signed(kind));
                let holds_all = source.is_bool()
                    || !target.is_bool()
                        && magnitude(from) <= magnitude(to)
                        && (model.is_signed(to) || !model.is_signed(from));
                !holds_all
                    && !self
                        .integer_value(value.clone())
                        .is_ok_and(|it| model.wrap(it, to) == it)
            }
        }
    }

    /// Refuses a conversion from `derived` to a base that the current code may not see.
    pub(crate) fn refuse_hidden_base(
        &self,
        derived: Type,
        base: ClassId,
        span: Span,
    ) -> Checked<()> {
        let is_checked =
            self.is_testing_validity() || !(self.cx.is_host || self.cx.place.is_library);
        match self.types().class(derived) {
            Some(derived) if is_checked && !self.can_reach_base(derived, base) => {
                fail!(
                    span,
                    "`{}` is not a public base of `{}`",
                    self.show(base),
                    self.show(derived)
                )
            }
            _ => Ok(()),
        }
    }

    fn can_reach_base(&self, derived: ClassId, base: ClassId) -> bool {
        derived == base
            || self.program[derived].bases.iter().any(|direct| {
                self.has_access(derived, direct.access) && self.can_reach_base(direct.class, base)
            })
    }
}

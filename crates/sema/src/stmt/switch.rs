//! `switch`, and its labels.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::prelude::*;

/// How many values GNU's `case first ... last:` may cover, since each becomes a label.
const MAX_CASE_RANGE: i128 = 4096;
/// How many labels all the ranges of a file may add.
const MAX_RANGE_LABELS: i128 = 1 << 18;

/// A `switch` whose body is being checked.
pub(super) struct OpenSwitch {
    ty: Type,
    /// The type of the condition, if that is an `enum class`.
    scoped: Option<Type>,
    cases: IndexMap<i128, Span, FxBuildHasher>,
    has_default: bool,
}

impl Sema<'_> {
    pub(super) fn check_switch(
        &mut self,
        written: &ast::Switch,
        before: &mut Vec<Stmt>,
    ) -> Checked<StmtKind> {
        let mut scoped = None;
        let value = self
            .condition_value(&written.condition, before)
            .and_then(|value| {
                let value = self.convert_to_integral(value)?;
                scoped = self.scoped_enumeration(value.ty);
                let ty = self
                    .types()
                    .enumeration(value.ty)
                    .map_or(self.promoted_type(value.ty), |id| self.program[id].promoted);
                self.convert_scalar(value, ty)
            });
        let value = self.or_unknown(value);
        self.body.switches.push(OpenSwitch {
            ty: value.ty,
            scoped,
            cases: IndexMap::default(),
            has_default: false,
        });
        let body = Box::new(self.check_block(&written.body));
        let OpenSwitch {
            cases, has_default, ..
        } = self.body.switches.pop().expect("it was pushed above");
        Ok(StmtKind::Switch {
            value,
            cases: cases.into_keys().collect(),
            has_default,
            body,
        })
    }

    fn scoped_enumeration(&self, ty: Type) -> Option<Type> {
        let id = self.types().enumeration(ty)?;
        self.program[id].is_scoped.then_some(ty.unqualified())
    }

    pub(super) fn check_case(
        &mut self,
        first: &ast::Expr,
        last: Option<&ast::Expr>,
    ) -> Checked<Vec<StmtKind>> {
        let span = first.span;
        let Some(&OpenSwitch { ty, scoped, .. }) = self.body.switches.last() else {
            fail!(span, "`case` is outside any `switch`");
        };
        let label = self.unevaluated(|sema| sema.check_expr(first))?;
        let is_comparable = ty != Type::UNKNOWN && !self.types().is_class(label.ty);
        if is_comparable && self.scoped_enumeration(label.ty) != scoped {
            return Err(self.no_conversion(&label, scoped.unwrap_or(ty)));
        }
        let first = self.unevaluated(|sema| sema.integer_value(label))?;
        let last = last.map_or(Ok(first), |last| self.constant_integer(last))?;
        if last.saturating_sub(first) >= MAX_CASE_RANGE {
            return unsupported(
                span,
                &format!("a `case` range of more than {MAX_CASE_RANGE} values"),
            );
        }
        self.range_labels += last.saturating_sub(first).max(0);
        if self.range_labels > MAX_RANGE_LABELS {
            return Err(self.give_up_here(error!(
                span,
                "`case` ranges cover more values than the limit of {MAX_RANGE_LABELS}"
            )));
        }
        let add_label = |value| {
            let value = self.wrap(value, ty);
            match self
                .body
                .switches
                .last_mut()
                .expect("it was found above")
                .cases
                .insert_full(value, span)
            {
                (index, None) => Ok(StmtKind::Case(index)),
                (_, Some(previous)) => Err(noted(
                    error!(span, "this `switch` already has a `case` for {value}"),
                    previous,
                    "it is here",
                )),
            }
        };
        (first..=last).map(add_label).collect()
    }

    pub(super) fn check_default(&mut self, span: Span) -> Checked<StmtKind> {
        match self
            .body
            .switches
            .last_mut()
            .map(|switch| std::mem::replace(&mut switch.has_default, true))
        {
            None => fail!(span, "`default` is outside any `switch`"),
            Some(true) => fail!(span, "this `switch` already has a `default`"),
            Some(false) => Ok(StmtKind::Default),
        }
    }
}

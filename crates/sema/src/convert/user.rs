//! Conversions that a class defines: converting constructors and conversion functions.

use smallvec::smallvec;

use super::sequence::{Form, Rank, Sequence};
use super::{Candidate, Request};
use crate::prelude::*;

/// What a conversion is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Implicit,
    /// Direct initialisation of a scalar, where `explicit` conversion functions count too.
    Explicit,
    /// An lvalue for a reference to bind to.
    Lvalue,
}

impl Sema<'_> {
    /// The best way from `value` to `target` through one function. If two are equally good, the
    /// sequence names neither.
    pub(super) fn find_user_conversion(
        &mut self,
        value: &Expr,
        target: Type,
        goal: Goal,
    ) -> Option<Sequence> {
        let (source_class, target_class) =
            (self.types().class(value.ty), self.types().class(target));
        let mut candidates = Vec::new();
        if let Some(class) = target_class.filter(|_| goal != Goal::Lvalue) {
            let arguments = [Operand::Value(value.clone())];
            let request = Request {
                allows_user_conversions: false,
                allows_explicit: false,
                ..Request::new(Name::Constructor, &arguments, value.span)
            };
            let result = Some(Sequence::standard(
                Rank::Identity,
                target.unqualified(),
                target.unqualified(),
            ));
            let constructors = self.constructors(class, value.span).unwrap_or_default();
            for constructor in self.affordable(&constructors, value.span) {
                candidates.extend(self.consider(constructor, &request).map(|candidate| {
                    Candidate {
                        result,
                        ..candidate
                    }
                }));
            }
        }
        if let Some(class) = source_class {
            self.complete_class(class, value.span);
            self.add_generic_pointer_conversion(class, target, value.span);
            for function in self.conversion_functions(class) {
                candidates.extend(self.consider_conversion(&function, value, target, goal));
            }
        }
        let (chosen, is_ambiguous) = self.best_candidate(&candidates)?;
        let mut sequence = chosen.result?;
        sequence.form = Form::User(chosen.function.filter(|_| !is_ambiguous));
        Some(sequence)
    }

    /// Whether a conversion function of `value` yields an lvalue that a `referent&` can refer to.
    pub(crate) fn converts_to_lvalue(&mut self, value: &Expr, referent: Type) -> bool {
        self.find_user_conversion(value, referent, Goal::Lvalue)
            .is_some()
    }

    fn consider_conversion(
        &mut self,
        entity: &Entity,
        value: &Expr,
        target: Type,
        goal: Goal,
    ) -> Option<Candidate> {
        let function = match *entity {
            Entity::Function(function) => function,
            Entity::Template(template) => {
                self.deduce_conversion(template, target, value.span).ok()?
            }
            _ => return None,
        };
        let object = self.object_conversion(value, function)?;
        let result_type = self.result_type(function, value.span).ok()?;
        let result = self.imaginary(result_type, value.span);
        let then = if goal == Goal::Lvalue {
            let reference = self.types_mut().lvalue_reference_to(target);
            let binds = result.is_lvalue() && self.is_reference_related(result.ty, target);
            self.implicit_conversion(&result.into(), reference, false)
                .filter(|_| binds)?
        } else {
            self.standard_conversion(&result, target)?
        };
        let is_allowed = !self.program[function].is_explicit
            || (goal == Goal::Explicit && then.rank <= Rank::Qualification);
        is_allowed.then(|| Candidate {
            result: Some(then),
            ..Candidate::new(Some(function), smallvec![object])
        })
    }

    /// Calls the function that converts `value` towards `target`, if there is one. A standard
    /// conversion may remain to be done.
    pub(super) fn apply_user_conversion(
        &mut self,
        value: &Expr,
        target: Type,
        goal: Goal,
    ) -> Option<Checked<Expr>> {
        let span = value.span;
        Some(
            match (
                self.find_user_conversion(value, target, goal)?.form,
                self.types().class(target),
            ) {
                (Form::User(Some(function)), Some(class))
                    if self.program[function].name == Name::Constructor =>
                {
                    self.construct_with(class, function, &[value.clone().into()], false, span)
                }
                (Form::User(Some(function)), _) => {
                    self.call_function(function, Some(value.clone()), &[], true, span)
                }
                _ => Err(error!(
                    span,
                    "more than one conversion leads from `{}` to `{}`",
                    self.show(value.ty),
                    self.show(target)
                )),
            },
        )
    }

    /// The scalar types that `value` has or converts to implicitly, templates aside.
    pub(crate) fn conversion_targets(&mut self, value: &Expr) -> Vec<Type> {
        let Some(class) = self.types().class(value.ty) else {
            return vec![self.types_mut().decayed(value.ty)];
        };
        self.complete_class(class, value.span);
        let mut targets = Vec::new();
        for entity in self.conversion_functions(class) {
            if let Entity::Function(function) = entity
                && !self.program[function].is_explicit
                && let Ok(result) = self.result_type(function, value.span)
            {
                let referent = self.types().without_reference(result);
                let target = self.types_mut().decayed(referent);
                if self.types().is_scalar(target) && !targets.contains(&target) {
                    targets.push(target);
                }
            }
        }
        targets
    }

    /// Every constructor of `class`, with those that it inherits.
    pub(crate) fn constructors(&mut self, class: ClassId, span: Span) -> Checked<Vec<Entity>> {
        let found = self.lookup_member(class, Name::Constructor, Want::Anything, span)?;
        if let Some(Entity::Failed(failure)) = found.first() {
            return Err(failure.error.clone());
        }
        let mut all = found.entities.to_vec();
        for base in self.classes[class].inherits_constructors_of.clone() {
            let inherited = self.constructors(base, span)?.into_iter();
            let is_copy_or_move = |function| {
                self.special_member(function).is_some()
                    && !self.program.signature(function).parameters.is_empty()
            };
            all.extend(inherited.filter(|entity| !matches!(*entity, Entity::Function(function) if is_copy_or_move(function))));
        }
        Ok(all)
    }
}

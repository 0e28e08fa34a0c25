//! Choices that hang on an unknown type: of an overload, of a specialisation, of a branch.
//!
//! To pick one in silence could lose a kernel. Every overload that may be meant counts as used.
//! The branches of an `if constexpr` are read *in doubt*: a kernel that nothing else instantiates
//! is then an error.

use super::marking::Marks;
use crate::convert::{Candidate, Request};
use crate::prelude::*;

#[derive(Default)]
pub(crate) struct Doubts {
    /// Why the code being read may not be part of the program.
    reason: Option<Rc<Diagnostic>>,
    /// The functions used in doubt, which wait until all that is certain has been read.
    postponed: Vec<(FunctionId, Span, Rc<Diagnostic>)>,
    /// Set while one of those is followed.
    followed: Option<Rc<Diagnostic>>,
    /// The templates whose specialisation or signature could not be chosen, and why.
    undecided: Vec<(TemplateId, Box<Diagnostic>)>,
    /// Whether the overloads that the latest call may mean differ in their results.
    pub result_is_unknown: bool,
}

impl Sema<'_> {
    /// Runs `check` on code that, for `reason`, may not be part of the program.
    pub(crate) fn in_doubt<T>(
        &mut self,
        reason: Box<Diagnostic>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let reason = Rc::from(self.with_chain(reason));
        let outer = self.doubts.reason.replace(reason);
        let result = check(self);
        self.doubts.reason = outer;
        result
    }

    /// Deals with a use of `function` if it is in doubt, and tells whether it did.
    pub(crate) fn doubt_use(&mut self, function: FunctionId, span: Span) -> bool {
        if let Some(reason) = self.doubts.reason.clone() {
            self.doubts.postponed.push((function, span, reason));
            return true;
        }
        let Function { name, space, .. } = self.program[function];
        let is_instance = self.functions[function].chain.is_some();
        let is_lost = space == ExecutionSpace::Kernel && is_instance;
        let reason = self.doubts.followed.clone().filter(|_| is_lost);
        reason.is_some_and(|reason| {
            self.report_missed(name, span, &reason, true);
            true
        })
    }

    /// Follows one of the uses that were in doubt. Tells whether there was one.
    pub(super) fn follow_doubt(&mut self) -> bool {
        let Some((function, span, reason)) = self.doubts.postponed.pop() else {
            return false;
        };
        self.doubts.followed = Some(reason);
        self.note_host_use(function, span);
        true
    }

    /// The error for something that an unknown argument of `template` keeps us from deciding.
    pub(crate) fn undecided(&mut self, template: TemplateId, span: Span) -> Box<Diagnostic> {
        let error = error!(
            span,
            "the meaning of `{}` here depends on a header that is not read",
            self.show(self.program[template].name)
        );
        self.note_unknown_answer();
        if self.doubts.reason.is_none() {
            self.doubts.undecided.push((template, error.clone()));
        }
        error
    }

    /// Notes that a question about a type has no answer, because the type is unknown.
    pub(crate) fn note_unknown_answer(&mut self) {
        self.uses.unknown += 1;
        self.uses.undecided += 1;
    }

    /// Reports what was left undecided, if it leads to a kernel.
    pub(super) fn settle_doubts(&mut self, marks: &Marks) {
        for (template, reason) in std::mem::take(&mut self.doubts.undecided) {
            if marks.templates.contains(&template) {
                self.report_missed(self.program[template].name, reason.span, &reason, true);
            }
        }
    }

    /// If arguments of unknown type keep several `candidates` in the running, uses all of those, and
    /// leaves one to stand for them.
    pub(crate) fn use_every_contender(
        &mut self,
        candidates: &mut Vec<Candidate>,
        request: &Request<'_>,
    ) {
        let is_unknown = |it: &Operand| {
            it.as_value()
                .is_some_and(|it| self.types().is_unknown(it.ty))
        };
        if candidates.len() < 2 || !request.arguments.iter().any(is_unknown) {
            return;
        }
        let unknown: Vec<bool> = request.arguments.iter().map(is_unknown).collect();
        let mut contenders: Vec<(usize, Vec<Type>)> = (candidates.iter().enumerate())
            .filter_map(|(index, it)| {
                Some((index, self.types_taken(it.function?, request, &unknown)))
            })
            .collect();
        let mut plausible = contenders.clone();
        let is_constructor = request.name == Name::Constructor;
        plausible.retain(|(_, taken)| {
            // `Array<T>(unknown)` is far more often given a size than an `Array<U>`.
            let converts = taken.iter().any(|&ty| self.is_class_of_unknown(ty));
            !(is_constructor && converts) && taken.iter().all(|&ty| self.may_be_unknown(ty))
        });
        if !plausible.is_empty() {
            contenders = plausible;
        }
        // Two that take the unknown arguments alike are told apart by the others.
        for (index, taken) in contenders.clone() {
            contenders.retain(|(other, alike)| {
                *alike != taken || !self.is_better(&candidates[index], &candidates[*other])
            });
        }
        let functions = contenders.iter().filter_map(|it| candidates[it.0].function);
        let mut results = Vec::new();
        for function in functions {
            results.push(self.program.signature(function).result);
            _ = self.note_use(function, request.span);
        }
        if let Some(&(first, _)) = contenders.first() {
            self.doubts.result_is_unknown = results.iter().any(|&it| it != results[0]);
            *candidates = vec![candidates.swap_remove(first)];
        }
    }

    /// The parameter types of `function` for the arguments that are `unknown`.
    fn types_taken(
        &self,
        function: FunctionId,
        request: &Request<'_>,
        unknown: &[bool],
    ) -> Vec<Type> {
        let skipped = usize::from(request.is_operator && self.program[function].has_this);
        let parameters = self.program.signature(function).parameters.iter();
        let taken = parameters.zip(&unknown[skipped..]).filter(|(_, it)| **it);
        taken.map(|(&ty, _)| ty).collect()
    }

    fn is_class_of_unknown(&self, ty: Type) -> bool {
        let ty = self.types().without_reference(ty);
        self.types().is_class(ty) && self.has_unknown_part(ty)
    }

    /// Whether something unknown can have type `ty`. A class of the user's must have escaped first.
    fn may_be_unknown(&mut self, ty: Type) -> bool {
        let Some(class) = self.types().class(self.types().without_reference(ty)) else {
            return true;
        };
        let is_plain_library = self.is_library_span(self.program[class].span)
            && self.program[class].instance.is_none();
        self.read_unread_names();
        let template = |class: ClassId| Some(self.program[class].instance.as_ref()?.template);
        let is_open = self.is_class_of_unknown(ty);
        is_plain_library
            || self.escapes.classes.keys().any(|&escaped| {
                self.base_path(escaped, class).is_some()
                    || (is_open && template(escaped) == template(class))
            })
    }
}

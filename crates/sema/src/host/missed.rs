//! Makes sure that no kernel which nvcc would emit is lost in silence.
//!
//! Host code is checked with errors swallowed, so the checker keeps a log of what it gave up on
//! and of the names that it reached. A marked name in the first and not in the second is a loss.

use rustc_hash::FxHashSet;
use warpcc_preprocess::{Token, TokenKind};

use super::marking::Marks;
use crate::expr::Overloads;
use crate::prelude::*;

/// The parts of thrust that launch no kernel.
const HOST_ONLY_THRUST: &[&str] = &[
    "host",
    "host_vector",
    "raw_pointer_cast",
    "device_ptr",
    "device_pointer_cast",
    "complex",
    "pair",
    "tuple",
];

/// What has happened in host code since the log was last settled.
#[derive(Default)]
pub(crate) struct HostLog {
    /// The declarations, statements and expressions that could not be checked.
    skipped: Vec<(Span, Box<Diagnostic>)>,
    reached: Vec<(Symbol, Span)>,
    /// Names of templates, until it is settled which instance each means.
    unsettled: Vec<Overloads>,
    unresolved: Vec<(Overloads, Box<Diagnostic>)>,
}

impl HostLog {
    pub fn note_skipped(&mut self, span: Span, reason: Box<Diagnostic>) {
        self.skipped.push((span, reason));
    }

    pub fn note_reached(&mut self, name: Name, span: Span) {
        if let Name::Identifier(name) = name {
            self.reached.push((name, span));
        }
    }

    pub fn note_settled(&mut self, overloads: &Overloads) {
        if let Some(index) = self
            .unsettled
            .iter()
            .rposition(|it| it.span == overloads.span && it.name == overloads.name)
        {
            self.unsettled.remove(index);
        }
    }
}

impl Sema<'_> {
    fn is_in_running_host_code(&self) -> bool {
        self.cx.is_host && !self.cx.is_unevaluated
    }

    /// Notes that host code wrote `f<arguments>`. Even if what it is passed to is unknown, as
    /// `cudaFuncSetAttribute` is, that uses the instance.
    pub(crate) fn note_named(&mut self, overloads: &Overloads) {
        if self.is_in_running_host_code()
            && overloads.template_arguments.is_some()
            && !overloads.functions.is_empty()
        {
            self.host_log.unsettled.push(overloads.clone());
        }
    }

    /// Notes that host code named `overloads` and we could not tell which it meant.
    pub(crate) fn note_unresolved(&mut self, overloads: &Overloads, error: &Diagnostic) {
        if self.is_in_running_host_code() {
            let reason = self.with_chain(Box::new(error.clone()));
            self.host_log.note_settled(overloads);
            self.host_log.unresolved.push((overloads.clone(), reason));
        }
    }

    /// Empties the log, and reports each use of a marked template that it shows was missed.
    pub(super) fn settle_host_log(&mut self, marks: &Marks) {
        for overloads in std::mem::take(&mut self.host_log.unsettled) {
            _ = self.with(
                |cx| cx.is_host = true,
                |sema| sema.resolve_alone(&overloads),
            );
        }
        let HostLog {
            skipped,
            reached,
            unresolved,
            ..
        } = std::mem::take(&mut self.host_log);
        let reached = reached
            .into_iter()
            .filter(|(name, _)| marks.names.contains(name));
        let reached = reached.flat_map(|(name, span)| {
            marks
                .uses_within(span)
                .iter()
                .filter(move |it| it.name == name)
        });
        let mut accounted_for: FxHashSet<_> = reached.map(|it| (it.name, it.span)).collect();
        for (overloads, reason) in unresolved {
            let is_marked = |entity: &Entity| matches!(entity, Entity::Template(id) if marks.templates.contains(id));
            let named = marks
                .uses_within(overloads.span)
                .iter()
                .find(|it| overloads.name == Name::Identifier(it.name));
            // Without `<`, a call that fits nothing of the user's is probably one of `std::`.
            let is_certain = named.is_none_or(|it| it.has_angle);
            let fits_call =
                |entity: &Entity| is_marked(entity) && (is_certain || !self.is_kernel(entity));
            if overloads.functions.iter().any(fits_call) {
                self.report_missed(
                    overloads.name,
                    overloads.span,
                    &reason,
                    is_certain && named.is_some(),
                );
            }
        }
        for (span, reason) in skipped {
            for missed in marks
                .uses_within(span)
                .iter()
                .filter(|it| accounted_for.insert((it.name, it.span)))
            {
                let is_kernel = marks.kernels.contains(&missed.name);
                if missed.has_angle || !is_kernel {
                    self.report_missed(
                        Name::Identifier(missed.name),
                        missed.span,
                        &reason,
                        is_kernel,
                    );
                }
            }
        }
    }

    /// It is an error if a kernel is surely lost, unless the user has taken charge of instances.
    pub(crate) fn report_missed(
        &mut self,
        name: Name,
        span: Span,
        reason: &Diagnostic,
        is_certain: bool,
    ) {
        let message = format!(
            "cannot work out which kernels this use of `{}` instantiates",
            self.show(name)
        );
        let is_error = is_certain && self.options.instantiate.is_empty();
        let mut diagnostic = if is_error {
            Diagnostic::error(span, message)
        } else {
            Diagnostic::warning(span, message)
        };
        let place = if reason.span == span {
            Span::NONE
        } else {
            reason.span
        };
        diagnostic = diagnostic.with_note(place, reason.message.clone());
        diagnostic.notes.extend(reason.notes.iter().cloned());
        let advice =
            "name each instance on the command line, as in `--instantiate 'kernel<float, 256>'`";
        self.report(&diagnostic.with_note(Span::NONE, advice));
    }

    /// Host calls of thrust and cub make nvcc emit kernels from those libraries' own headers.
    pub(super) fn warn_of_library_kernels(&mut self, file: &TokenRange) {
        let names = &self.session.names;
        let (thrust, cub) = (names.lookup("thrust"), names.lookup("cub"));
        if thrust.is_none() && cub.is_none() {
            return;
        }
        let launches = |window: &&[Token]| {
            let (library, member) = (Some(window[0].symbol), &names[window[2].symbol]);
            window[1].kind == TokenKind::ColonColon
                && (library == thrust && !HOST_ONLY_THRUST.contains(&member)
                    || library == cub && member.starts_with("Device"))
        };
        if let Some(&[library, _, member]) = file.tokens().windows(3).find(launches) {
            let message = format!(
                "the kernels that {} launches for host code are not compiled",
                &names[library.symbol]
            );
            self.report(&Diagnostic::warning(library.span.to(member.span), message));
        }
    }
}

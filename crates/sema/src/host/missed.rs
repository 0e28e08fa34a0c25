//! Makes sure that no kernel which nvcc would emit is lost in silence.
//!
//! Host code is checked with errors swallowed, so the checker keeps a [log](super::log) of what it gave up on
//! and of the names that it reached. A marked name in the first and not in the second is a loss.

use rustc_hash::{FxHashMap, FxHashSet};
use warpcc_preprocess::{Token, TokenKind};

use super::log::{Events, HostLog};
use super::marking::{Marks, Use, ends_like_type};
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

impl Sema<'_> {
    /// Empties the log, and reports each use of a marked template that it shows was missed.
    pub(super) fn settle_host_log(&mut self, marks: &Marks) {
        for overloads in std::mem::take(&mut self.host_log.unsettled) {
            _ = self.with(
                |cx| cx.is_host = true,
                |sema| sema.resolve_alone(&overloads),
            );
        }
        let HostLog {
            open,
            troubled,
            unresolved,
            ..
        } = std::mem::take(&mut self.host_log);
        for (overloads, reason) in unresolved {
            self.report_unresolved(&overloads, &reason, marks);
        }
        for (tokens, mut events) in troubled {
            events.excused.sort_by_key(|range| range.start);
            self.report_skipped(marks.uses_among(tokens, &events.excused), &events, marks);
        }
        // What is left happened in the initialisers of variables and constructors.
        let mut spans: Vec<Span> = open.skipped.iter().map(|(span, _)| *span).collect();
        spans.sort_unstable();
        spans.dedup();
        let mut uses: Vec<Use> = spans
            .into_iter()
            .flat_map(|span| marks.uses_within(span))
            .copied()
            .collect();
        uses.sort_by_key(|it| it.position);
        uses.dedup_by_key(|it| it.position);
        self.report_skipped(uses, &open, marks);
    }

    fn report_unresolved(&mut self, overloads: &Overloads, reason: &Diagnostic, marks: &Marks) {
        let is_marked = |entity: &Entity| matches!(entity, Entity::Template(id) if marks.templates.contains(id));
        if !overloads.functions.iter().any(is_marked) {
            return;
        }
        let named = marks
            .uses_within(overloads.span)
            .iter()
            .find(|it| overloads.name == Name::Identifier(it.name));
        // Without `<`, a call that fits nothing of the user's is probably one of `std::`, and is
        // certainly not of a kernel.
        let may_be_kernel = named.is_none_or(|it| it.has_angle);
        if overloads
            .functions
            .iter()
            .any(|it| is_marked(it) && (may_be_kernel || !self.is_kernel(it)))
        {
            self.report_missed(
                overloads.name,
                overloads.span,
                reason,
                named.is_some_and(|it| it.has_angle),
            );
        }
    }

    /// Reports those of `uses` that lie in something skipped, if their name was reached less often
    /// than it was written.
    fn report_skipped(&mut self, mut uses: Vec<Use>, events: &Events, marks: &Marks) {
        let mut unreached: FxHashMap<Symbol, usize> = FxHashMap::default();
        uses.retain(|it| it.has_angle || !marks.kernels.contains(&it.name));
        for written in &uses {
            *unreached.entry(written.name).or_default() += 1;
        }
        for &name in &events.reached {
            unreached
                .entry(name)
                .and_modify(|count| *count = count.saturating_sub(1));
        }
        for written in uses.into_iter().filter(|it| unreached[&it.name] > 0) {
            let Use { name, span, .. } = written;
            let covers =
                |(skipped, _): &&(Span, _)| (skipped.start..skipped.end).contains(&span.start);
            let is_class = marks.classes.contains(&name);
            let is_guessed = (is_class && self.escapes.covers(span))
                || (written.is_member && self.is_escaped_member(Name::Identifier(name)));
            let is_call = !is_class && !marks.members.contains(&name) && !written.may_be_declared;
            if let Some((_, reason)) = events.skipped.iter().find(covers).filter(|_| !is_guessed) {
                let is_certain = is_call || marks.kernels.contains(&name);
                self.report_missed(Name::Identifier(name), span, reason, is_certain);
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

    /// A kernel that is launched, and that nothing seems to declare, lives in a header that was not found.
    pub(super) fn warn_of_undeclared_kernels(&mut self, file: &TokenRange) {
        if self.directives.missing_headers.is_empty() {
            return;
        }
        let tokens = file.tokens();
        let launches: Vec<usize> = (0..tokens.len())
            .filter(|&at| tokens[at].kind == TokenKind::LessLessLess)
            .filter_map(|at| launched_name(&tokens[..at]))
            .collect();
        let mut undeclared: FxHashSet<Symbol> =
            launches.iter().map(|&at| tokens[at].symbol).collect();
        for (at, token) in tokens.iter().enumerate() {
            if undeclared.is_empty() {
                return;
            }
            if undeclared.contains(&token.symbol) && seems_declared(tokens, at) {
                undeclared.remove(&token.symbol);
            }
        }
        for Token { symbol, span, .. } in launches.into_iter().map(|at| tokens[at]) {
            if undeclared.remove(&symbol) {
                let message = format!(
                    "kernel `{}` is launched but not declared, so it is not compiled",
                    self.show(symbol)
                );
                let warning = Box::new(Diagnostic::warning(span, message));
                self.report(&self.with_missing_headers(warning));
            }
        }
    }
}

/// Whether the name at `position` seems to be that of a new function or variable.
fn seems_declared(tokens: &[Token], position: usize) -> bool {
    use TokenKind::{Equal, LeftParen, RightParen, Star};
    let (before, next) = (&tokens[..position], tokens.get(position + 1));
    let kinds = before.last().zip(next).map(|(a, b)| (a.kind, b.kind));
    // After `__launch_bounds__(...)`, in `(*pointer)(...)`, or before an initialiser.
    ends_like_type(before)
        || matches!(
            kinds,
            Some((RightParen, LeftParen) | (Star, RightParen) | (_, Equal))
        )
}

/// The position of the name that `tokens` end with, before any template arguments.
fn launched_name(tokens: &[Token]) -> Option<usize> {
    let mut open_angles = 0_usize;
    for (position, token) in tokens.iter().enumerate().rev() {
        match token.kind {
            TokenKind::Greater => open_angles += 1,
            TokenKind::GreaterGreater => open_angles += 2,
            TokenKind::Identifier if open_angles == 0 => return Some(position),
            TokenKind::Semicolon | TokenKind::LessLessLess => break,
            _ if open_angles == 0 => break,
            TokenKind::Less => open_angles -= 1,
            _ => {}
        }
    }
    None
}

//! What the checker gave up on in host code, and which names it reached.
//!
//! Spans alone cannot say whether a failure hid a launch, since all the tokens of a macro have the
//! span of its use. So the log is sorted into statements and declarations, which know their tokens.

use std::ops::Range;

use crate::expr::Overloads;
use crate::prelude::*;

/// What has happened in host code since the log was last settled.
#[derive(Default)]
pub(crate) struct HostLog {
    /// What no finished statement has claimed yet.
    pub(super) open: Events,
    /// The statements in which something was skipped, each with the positions of its tokens.
    pub(super) troubled: Vec<(Range<usize>, Events)>,
    /// Names with template arguments, until it is settled which instance each means.
    pub(super) unsettled: Vec<Overloads>,
    pub(super) unresolved: Vec<(Overloads, Box<Diagnostic>)>,
}

#[derive(Default)]
pub(super) struct Events {
    /// The declarations, statements and expressions that could not be checked.
    pub skipped: Vec<(Span, Box<Diagnostic>)>,
    pub reached: Vec<Symbol>,
    /// The tokens of inner statements, which answer for themselves, and of discarded branches.
    pub excused: Vec<Range<usize>>,
}

/// Where a statement or declaration starts, in the log and among the tokens.
#[derive(Clone, Copy)]
pub(crate) struct Bookmark {
    events: [usize; 3],
    first_token: usize,
}

impl HostLog {
    pub fn note_skipped(&mut self, span: Span, reason: Box<Diagnostic>) {
        self.open.skipped.push((span, reason));
    }

    pub fn note_reached(&mut self, name: Name) {
        if let Name::Identifier(name) = name {
            self.open.reached.push(name);
        }
    }

    /// Notes a branch that `if constexpr` leaves out.
    pub fn note_discarded(&mut self, tokens: &TokenRange) {
        self.open.excused.push(tokens.indices());
    }

    pub fn note_settled(&mut self, overloads: &Overloads) {
        let is_same = |it: &Overloads| it.span == overloads.span && it.name == overloads.name;
        if let Some(index) = self.unsettled.iter().rposition(is_same) {
            self.unsettled.remove(index);
        }
    }
}

impl Sema<'_> {
    /// Starts the part of the log for the construct at the front of `tokens`.
    pub(crate) fn begin_logging(&self, tokens: &TokenRange) -> Bookmark {
        let Events {
            skipped,
            reached,
            excused,
        } = &self.host_log.open;
        Bookmark {
            events: [skipped.len(), reached.len(), excused.len()],
            first_token: tokens.indices().start,
        }
    }

    /// Gives all that has happened since `bookmark` to the construct that `rest` follows, and moves
    /// the bookmark on to the next.
    pub(crate) fn end_logging(&mut self, bookmark: &mut Bookmark, rest: &TokenRange) {
        if self.cx.place.is_library || (self.cx.function.is_some() && !self.cx.is_host) {
            return;
        }
        let (log, [skipped, reached, excused]) = (&mut self.host_log, bookmark.events);
        let tokens = bookmark.first_token..rest.indices().start;
        if log.open.skipped.len() > skipped {
            let events = Events {
                skipped: log.open.skipped.split_off(skipped),
                reached: log.open.reached.split_off(reached),
                excused: log.open.excused.split_off(excused),
            };
            log.troubled.push((tokens.clone(), events));
        }
        log.open.reached.truncate(reached);
        log.open.excused.truncate(excused);
        log.open.excused.push(tokens);
        *bookmark = self.begin_logging(rest);
    }

    pub(crate) fn is_in_running_host_code(&self) -> bool {
        self.cx.is_host && !self.cx.is_unevaluated
    }

    /// Notes that host code wrote `f<arguments>`. Even if what it is passed to is unknown, as
    /// `cudaFuncSetAttribute` is, that uses the instance.
    pub(crate) fn note_named(&mut self, overloads: &Overloads) {
        if self.is_in_running_host_code() && !overloads.functions.is_empty() {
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
}

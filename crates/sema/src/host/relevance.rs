//! Most statements of a marked function have nothing to do with its launch, and are passed over.
//!
//! That is sound as long as each marked template is used by name. A marked class, operator or
//! generic lambda can be used without, so from then on every statement is checked.

use std::ops::Range;

use crate::prelude::*;

/// The positions of the marked names in the file, while nothing else can lead to a kernel.
#[derive(Default)]
pub(crate) struct Relevance(pub(super) Option<Vec<usize>>);

impl Sema<'_> {
    /// Whether statements with these tokens can matter only by what they declare.
    pub(crate) fn is_irrelevant(&self, tokens: Range<usize>) -> bool {
        let (Some(mentions), Some(function), true) =
            (&self.relevance.0, self.cx.function, self.cx.is_host)
        else {
            return false;
        };
        // An `auto` result needs its `return` statements.
        let declared = self.types().signature(self.program[function].declared_type);
        declared.is_some_and(|it| !self.types().is_dependent(it.result))
            && (self.cx.place.is_library || !holds_any(tokens, mentions))
    }

    /// Notes the body of a generic lambda, which may be called under any name.
    pub(crate) fn note_generic_lambda(&mut self, body: &TokenRange) {
        self.relevance
            .0
            .take_if(|mentions| holds_any(body.indices(), mentions));
    }
}

/// Whether one of `positions`, which are in order, lies in `range`.
pub(super) fn holds_any(range: Range<usize>, positions: &[usize]) -> bool {
    let next = positions.partition_point(|&position| position < range.start);
    positions.get(next).is_some_and(|next| range.contains(next))
}

//! Positions in source text.

/// A range of bytes in the address space that a [`SourceMap`](crate::SourceMap) gives its files.
///
/// Files lie end to end in that space, so a span needs no file id. Offset 0 belongs to no file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of something that was written nowhere.
    pub const NONE: Span = Span { start: 0, end: 0 };

    pub const fn new(start: u32, end: u32) -> Self {
        Span { start, end }
    }

    pub const fn is_none(self) -> bool {
        self.start == 0
    }

    /// From the start of this span to the end of `last`. Macros can put `last` first; then the
    /// result is this span alone.
    #[must_use]
    pub fn to(self, last: Span) -> Span {
        if self.is_none() {
            last
        } else {
            Span::new(self.start, self.end.max(last.end))
        }
    }

    /// The empty span just past this one, where a missing `;` would go.
    #[must_use]
    pub const fn after(self) -> Span {
        Span::new(self.end, self.end)
    }
}

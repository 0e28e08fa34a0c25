//! What every front-end phase shares: source files, positions in them, interned names and
//! diagnostics. This crate knows nothing of tokens or syntax.

mod diagnostic;
mod files;
mod span;
mod symbol;
mod words;

pub use diagnostic::{Diagnostic, Diagnostics, Note, Severity};
pub use files::{FileId, FileOrigin, Location, SourceFile, SourceMap, SourceMapFull};
pub use span::Span;
pub use symbol::{Interner, Symbol};
pub use words::{Keyword, sym};

/// The state that lives as long as one compilation.
#[derive(Debug, Default)]
pub struct Session {
    pub sources: SourceMap,
    pub names: Interner,
    pub diagnostics: Diagnostics,
}

impl Session {
    pub fn new() -> Self {
        Self::default()
    }

    /// Every diagnostic so far, as the text a user reads.
    pub fn render_diagnostics(&self) -> String {
        self.diagnostics
            .iter()
            .map(|diagnostic| diagnostic.render(&self.sources))
            .collect()
    }
}

//! The C++ preprocessor: source text in, one flat vector of [`Token`]s out.
//!
//! An `open_file` is split into tokens as it is read (`lexer`). The `preprocessor` walks those tokens, obeys
//! `directives` and replaces macros (`expand`). The compiler's own headers are never walked:
//! including one only records the fact and defines its macros, from the tables of a [`Library`].

mod condition;
mod decode;
mod directives;
mod expand;
mod include;
mod lexer;
mod library;
pub mod literal;
mod macros;
mod open_file;
mod options;
mod pragma;
mod predefined;
mod preprocessor;
mod print;
mod substitute;
mod token;
mod well_known;

use std::path::PathBuf;

use warpcc_source::{FileId, Session, Span};

pub use decode::decode_source;
pub use lexer::tokenize;
pub use library::{Library, LibraryExpander, LibraryHeader, NoLibrary};
pub use options::{Dialect, HostCpu, HostSystem, MacroOption, Options, Platform, Standard};
pub use print::{print_text, print_tokens};
pub use token::{Token, TokenKind};

/// Preprocesses `main`, a file already in the session. Problems go to the session's diagnostics.
pub fn preprocess(
    session: &mut Session,
    main: FileId,
    options: &Options,
    library: &dyn Library,
) -> Preprocessed {
    preprocessor::Preprocessor::new(session, options, library).run(main)
}

/// A translation unit as tokens, with what the directives said about it.
#[derive(Debug, Default)]
pub struct Preprocessed {
    /// Ends with [`TokenKind::EndOfFile`].
    pub tokens: Vec<Token>,
    /// The built-in headers included, directly or by each other, in order.
    pub library_includes: Vec<LibraryInclude>,
    /// The headers that we do not have and took as empty.
    pub missing_headers: Vec<MissingHeader>,
    /// The headers read from disk, for dependency output.
    pub files_read: Vec<PathBuf>,
    /// Preprocesses the pieces of built-in headers that the parser asks for later.
    pub library_expander: LibraryExpander,
    /// Each `#pragma pack`: the index of the next token, and the packing from there on.
    packing_changes: Vec<(usize, Option<u32>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LibraryInclude {
    /// The header's [`LibraryHeader::id`].
    pub header: usize,
    /// The index of the first token after the `#include`.
    pub position: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingHeader {
    pub name: String,
    pub span: Span,
}

impl Preprocessed {
    /// The greatest member alignment that `#pragma pack` allows at the token with this index.
    pub fn pack_at(&self, token_index: usize) -> Option<u32> {
        let passed = self
            .packing_changes
            .partition_point(|&(start, _)| start <= token_index);
        self.packing_changes[..passed]
            .last()
            .and_then(|&(_, packing)| packing)
    }
}

//! The preprocessor's view of the compiler's built-in headers.

use std::ops::Range;

use warpcc_source::{FileId, Session};

use crate::macros::MacroTable;
use crate::preprocessor::Preprocessor;
use crate::{Dialect, Options, Standard, Token};

/// The built-in headers, by name.
pub trait Library {
    /// The header that `#include <name>` means, if it is one of ours.
    fn find(&self, name: &str) -> Option<LibraryHeader>;

    /// The header with this [`LibraryHeader::id`].
    fn header(&self, id: usize) -> LibraryHeader;

    /// The headers that every file includes without saying so.
    fn prelude(&self, dialect: Dialect) -> &'static [&'static str];

    /// The header that is included in place of one that cannot be found.
    fn stand_in(&self) -> Option<&'static str> {
        None
    }
}

/// All that including a built-in header does to the preprocessor.
#[derive(Clone, Copy, Debug)]
pub struct LibraryHeader {
    /// A small number that identifies the header to its library.
    pub id: usize,
    /// The ids of the headers that this one includes.
    pub includes: &'static [usize],
    /// Each macro as the text that follows `#define`. A body is read when it is first used.
    pub macros: &'static [&'static str],
    /// What replaces some of `macros` if `NDEBUG` is defined. A header that has any, as
    /// `<assert.h>` does, defines its macros anew each time it is included.
    pub ndebug_macros: &'static [&'static str],
}

/// A library with no headers.
#[derive(Clone, Copy, Debug)]
pub struct NoLibrary;

impl Library for NoLibrary {
    fn find(&self, _name: &str) -> Option<LibraryHeader> {
        None
    }

    fn header(&self, id: usize) -> LibraryHeader {
        unreachable!("no header has the id {id}")
    }

    fn prelude(&self, _dialect: Dialect) -> &'static [&'static str] {
        &[]
    }
}

/// Preprocesses pieces of built-in headers. They see their own macros, the predefined ones and
/// `NDEBUG`, but no other macro of the user's, so `#define x 1` cannot break them.
#[derive(Debug, Default)]
pub struct LibraryExpander {
    pub(crate) macros: MacroTable,
}

impl LibraryExpander {
    /// The tokens of bytes `range` of `file`, ending with an end-of-file token.
    pub fn expand(
        &mut self,
        session: &mut Session,
        file: FileId,
        range: Range<usize>,
    ) -> Vec<Token> {
        let options = Options {
            standard: Standard::Cpp20,
            ..Options::default()
        };
        Preprocessor::new(session, &options, &NoLibrary).run_on_piece(file, range, &mut self.macros)
    }
}

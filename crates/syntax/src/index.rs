//! A library of headers, indexed so that no declaration is read before its name is looked up.
//!
//! The tables are built with the compiler and are static data, so a compilation pays nothing for
//! the part of the library that it does not use. They hold offsets where they could hold strings,
//! because every pointer in static data is work for the loader each time the program starts.

use std::ops::Range;

use warpcc_preprocess::{Dialect, Library, LibraryHeader};

#[derive(Debug)]
pub struct Index {
    /// A header comes after those that it includes. Its position here is its id.
    pub headers: &'static [Header],
    /// The ids of the headers, ordered by name.
    pub headers_by_name: &'static [u16],
    /// The global namespace is first.
    pub namespaces: &'static [Namespace],
    /// Ordered by name, then by namespace, then as the declarations are to be read.
    pub entries: &'static [Entry],
    /// The names of all entries, end to end.
    pub names: &'static str,
    /// The headers that a file of nvcc's dialect includes without saying so.
    pub prelude: &'static [&'static str],
    /// The header that stands in for a system header that is not in the library.
    pub stand_in: Option<&'static str>,
}

#[derive(Debug)]
pub struct Header {
    pub name: &'static str,
    /// Its declarations, with private macros expanded and no `#include` or `#define` left.
    pub text: &'static str,
    /// The ids of the headers that this one includes.
    pub includes: &'static [usize],
    pub macros: &'static [&'static str],
    pub ndebug_macros: &'static [&'static str],
}

#[derive(Debug)]
pub struct Namespace {
    pub name: &'static str,
    pub is_inline: bool,
}

/// One declaration of a name. An enum has an entry for each of its enumerators too.
#[derive(Debug)]
pub struct Entry {
    /// A range of [`Index::names`]: an identifier, an operator such as `+=`, or [`ON_ENTRY`].
    pub name: Range<u32>,
    pub namespace: u16,
    pub header: u16,
    pub item: Item,
}

/// The name of the entries that affect every lookup in their namespace: inline namespaces and
/// `using namespace`.
pub const ON_ENTRY: &str = "";

#[derive(Debug)]
pub enum Item {
    /// An index into [`Index::namespaces`].
    Namespace(u16),
    /// A range of the header's text.
    Declaration {
        text: Range<u32>,
        /// If it defines a function: where in the header the statements start, just after the `{`.
        body_start: Option<u32>,
        has_c_linkage: bool,
    },
}

impl Index {
    /// A library with no headers.
    pub const EMPTY: Index = Index {
        headers: &[],
        headers_by_name: &[],
        namespaces: &[],
        entries: &[],
        names: "",
        prelude: &[],
        stand_in: None,
    };

    /// Everything that any header declares as `name`, in any namespace.
    pub fn entries_named(&self, name: &str) -> &'static [Entry] {
        let names = self.names.as_bytes();
        let name_of = |entry: &Entry| &names[entry.name.start as usize..entry.name.end as usize];
        let rest = &self.entries[self
            .entries
            .partition_point(|entry| name_of(entry) < name.as_bytes())..];
        &rest[..rest
            .iter()
            .take_while(|entry| name_of(entry) == name.as_bytes())
            .count()]
    }
}

impl Library for Index {
    fn find(&self, name: &str) -> Option<LibraryHeader> {
        let by_name = self.headers_by_name;
        let found = by_name.binary_search_by_key(&name, |&id| self.headers[usize::from(id)].name);
        Some(self.header(usize::from(by_name[found.ok()?])))
    }

    fn header(&self, id: usize) -> LibraryHeader {
        let Header {
            includes,
            macros,
            ndebug_macros,
            ..
        } = self.headers[id];
        LibraryHeader {
            id,
            includes,
            macros,
            ndebug_macros,
        }
    }

    fn prelude(&self, _dialect: Dialect) -> &'static [&'static str] {
        self.prelude
    }

    fn stand_in(&self) -> Option<&'static str> {
        self.stand_in
    }
}

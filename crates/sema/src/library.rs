//! Loads the declarations of our own headers, each when its name is first looked up.
//!
//! Including a built-in header only makes its names *available*. A lookup asks the [`Index`] for
//! the declarations of that name in that namespace, and declares them all, so an overload set or
//! a template with its specialisations is always whole. A function's statements are not even lexed
//! until it is used. A load is never undone, even if the parser that caused it backtracks.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use warpcc_preprocess::{LibraryExpander, LibraryInclude, Token, TokenKind};
use warpcc_source::{FileId, FileOrigin, Keyword, Session};
use warpcc_syntax::index::{Entry, Index, Item, ON_ENTRY};

use crate::prelude::*;

/// How much of the library this compilation has included, and how much of that it has loaded.
pub(crate) struct Library {
    index: &'static Index,
    expander: LibraryExpander,
    /// By header: the position in the file where it is included, if it is.
    included_at: Vec<Option<usize>>,
    /// By header: the time from which the user's code sees its names.
    visible_from: Vec<u32>,
    /// The `#include`s that the checker has not come to yet, last first.
    ahead: Vec<LibraryInclude>,
    /// The header from whose `#include` on the declaration being loaded is in sight.
    pub loading: Option<u16>,
    /// The headers that have been given a place among the source files.
    files: FxHashMap<u16, FileId>,
    /// The index's number for each namespace that it has a part in.
    namespaces: FxHashMap<NamespaceId, u16>,
    looked_up: FxHashSet<(u16, Name)>,
    /// The header and offset of each loaded declaration, since one may declare several names.
    loaded: FxHashSet<(u16, u32)>,
    /// The statements of each loaded function, by the span of its opening brace.
    bodies: FxHashMap<Span, LazyBody>,
}

struct LazyBody {
    file: FileId,
    text: Range<usize>,
    tokens: Option<TokenRange>,
}

impl Library {
    pub fn new(
        index: &'static Index,
        includes: &[LibraryInclude],
        expander: LibraryExpander,
    ) -> Self {
        let mut included_at = vec![None; index.headers.len()];
        for include in includes {
            included_at[include.header] = Some(include.position);
        }
        Library {
            index,
            expander,
            included_at,
            visible_from: vec![u32::MAX; index.headers.len()],
            ahead: includes.iter().rev().copied().collect(),
            loading: None,
            files: FxHashMap::default(),
            namespaces: FxHashMap::default(),
            looked_up: FxHashSet::default(),
            loaded: FxHashSet::default(),
            bodies: FxHashMap::default(),
        }
    }

    /// Preprocesses part of a file that is the compiler's own, out of reach of the user's macros.
    pub fn expand(
        &mut self,
        session: &mut Session,
        file: FileId,
        range: Range<usize>,
    ) -> Vec<Token> {
        self.expander.expand(session, file, range)
    }
}

impl Sema<'_> {
    /// Brings into sight the headers that are included before the token at `position` of the file.
    pub(crate) fn pass_includes(&mut self, position: usize) {
        let library = &mut self.library;
        while let Some(include) = library.ahead.pop_if(|it| it.position <= position) {
            self.clock += 1;
            library.visible_from[include.header] = self.clock;
            // A header that is not read may include any of ours.
            if Some(library.index.headers[include.header].name) == library.index.stand_in {
                for later in library.ahead.drain(..) {
                    library.visible_from[later.header] = self.clock;
                }
            }
        }
    }

    /// Whether code that sees what was declared up to `horizon` sees the names of `header`.
    pub(crate) fn sees_header(&self, header: u16, horizon: u32) -> bool {
        self.cx.place.is_library
            || self.library.visible_from[usize::from(header)] <= horizon.min(self.clock)
    }

    /// Declares all that the included headers have of `name` in `namespace`, unless that is done.
    pub(crate) fn load_library(&mut self, namespace: NamespaceId, name: Name) {
        if self.library.namespaces.is_empty() {
            self.enter_library_namespace(NamespaceId::GLOBAL, 0);
        }
        let Some(&number) = self.library.namespaces.get(&namespace) else {
            return;
        };
        if self.library.looked_up.insert((number, name)) {
            let entries = self.library_entries(name);
            self.load_entries(entries, namespace, number);
        }
    }

    /// The statements of a function, given those that its declaration was parsed with.
    pub(crate) fn whole_body(&mut self, parsed: &TokenRange) -> TokenRange {
        let Library {
            bodies, expander, ..
        } = &mut self.library;
        let Some(LazyBody { file, text, tokens }) = bodies.get_mut(&parsed.start_span()) else {
            return parsed.clone();
        };
        let read = || TokenRange::new(expander.expand(self.session, *file, text.clone()));
        tokens.get_or_insert_with(read).clone()
    }

    /// A header that declares `name` but is not included yet, to suggest to a user who forgot it.
    /// If the name was qualified, `namespace` is the last part of its qualifier.
    pub(crate) fn header_declaring(
        &self,
        name: Name,
        namespace: Option<&str>,
    ) -> Option<&'static str> {
        let index = self.library.index;
        let entries = self.library_entries(name).iter().filter(|entry| {
            let home = &index.namespaces[usize::from(entry.namespace)];
            namespace.is_none_or(|it| it == home.name || home.is_inline)
        });
        let entry = entries.min_by_key(|entry| only_announces_a_struct(index, entry))?;
        let is_in = |id: usize| {
            index.headers[id]
                .includes
                .contains(&usize::from(entry.header))
        };
        // A private header is reached through a public one, which comes later.
        let mut candidates = (usize::from(entry.header)..index.headers.len())
            .filter(|&id| id == usize::from(entry.header) || is_in(id));
        let public = candidates.find(|&id| !index.headers[id].name.starts_with("warpcc/"))?;
        (!self.sees_header(public as u16, self.cx.place.horizon))
            .then_some(index.headers[public].name)
    }

    fn library_entries(&self, name: Name) -> &'static [Entry] {
        match name {
            Name::Identifier(symbol) => self
                .library
                .index
                .entries_named(&self.session.names[symbol]),
            Name::Operator(spelling) => self.library.index.entries_named(spelling),
            _ => &[],
        }
    }

    fn enter_library_namespace(&mut self, namespace: NamespaceId, number: u16) {
        if self.library.namespaces.insert(namespace, number).is_none() {
            self.load_entries(
                self.library.index.entries_named(ON_ENTRY),
                namespace,
                number,
            );
        }
    }

    fn load_entries(&mut self, entries: &'static [Entry], namespace: NamespaceId, number: u16) {
        let position = |sema: &Self, entry: &Entry| {
            sema.library.included_at[usize::from(entry.header)]
                .filter(|_| entry.namespace == number)
        };
        // Several headers may declare one thing, so a name comes into sight with the first of them.
        let included = entries
            .iter()
            .filter_map(|it| Some((position(self, it)?, it.header)));
        let first = included.min().map(|(_, header)| header);
        for entry in entries {
            if position(self, entry).is_none() {
                continue;
            }
            match &entry.item {
                Item::Namespace(inner) => self.load_namespace(namespace, *inner),
                Item::Declaration {
                    text,
                    body_start,
                    has_c_linkage,
                } => {
                    if self.library.loaded.insert((entry.header, text.start)) {
                        let tokens =
                            self.library_tokens(entry.header, text, *body_start, *has_c_linkage);
                        let outer = std::mem::replace(&mut self.library.loading, first);
                        self.declare_library_tokens(namespace, tokens);
                        self.library.loading = outer;
                    }
                }
            }
        }
    }

    fn load_namespace(&mut self, parent: NamespaceId, number: u16) {
        let declared = &self.library.index.namespaces[usize::from(number)];
        // Thrust and CUB put the target into the names of their types, and so into kernels' symbols.
        let name = match declared.name.split_once("_SM_ARCH") {
            Some((before, after)) => &format!("{before}_SM_{}{after}", self.options.cuda_arch),
            None => declared.name,
        };
        let name = self.session.names.intern(name);
        let place = Place {
            is_library: true,
            horizon: u32::MAX,
            ..Place::default()
        };
        let namespace = self.at(place, |sema| {
            sema.open_namespace(parent, Some(name), declared.is_inline)
        });
        self.enter_library_namespace(namespace, number);
    }

    fn library_tokens(
        &mut self,
        header: u16,
        text: &Range<u32>,
        body_start: Option<u32>,
        has_c_linkage: bool,
    ) -> TokenRange {
        let Library {
            index,
            files,
            expander,
            bodies,
            ..
        } = &mut self.library;
        let source = &index.headers[usize::from(header)];
        let mut add = || {
            self.session
                .sources
                .add(source.name, source.text, FileOrigin::BuiltIn)
                .ok()
        };
        // Only 4 GiB of the user's source leaves no room; the name then stays undeclared.
        let Some(file) = files.get(&header).copied().or_else(&mut add) else {
            return TokenRange::new(Vec::new());
        };
        files.insert(header, file);
        let head = text.start as usize..body_start.unwrap_or(text.end) as usize;
        let mut tokens = expander.expand(self.session, file, head.clone());
        // For now the body is empty: its closing brace takes the place of the end of the text.
        if let (Some(_), [.., opening, end]) = (body_start, &mut tokens[..]) {
            *end = Token::new(TokenKind::RightBrace, Symbol::EMPTY, opening.span);
            let body = LazyBody {
                file,
                text: head.end..text.end as usize - "}".len(),
                tokens: None,
            };
            bodies.insert(opening.span, body);
        }
        if has_c_linkage {
            let (span, keyword) = (tokens[0].span, Keyword::Extern);
            let language = Token::new(TokenKind::String, self.session.names.intern("\"C\""), span);
            tokens.splice(
                0..0,
                [
                    Token::new(TokenKind::Keyword(keyword), keyword.symbol(), span),
                    language,
                ],
            );
        }
        TokenRange::new(tokens)
    }
}

/// Whether an entry is just `struct Name;`, so that its header is not the one to recommend.
fn only_announces_a_struct(index: &Index, entry: &Entry) -> bool {
    let Item::Declaration { text, .. } = &entry.item else {
        return false;
    };
    let header = &index.headers[usize::from(entry.header)];
    let text = &header.text[text.start as usize..text.end as usize];
    text.starts_with("struct ") && text.split_whitespace().count() == 2
}

//! `#include`: finding a header, and not reading it twice.
//!
//! A name is looked for among the in-memory headers, beside the including file (if it is quoted),
//! in the include folders, and among the built-in headers. The system's and the toolkit's own
//! headers are never read. A `<name>` that is found nowhere is taken as empty and remembered, since
//! it most likely serves host code. So is a quoted name that is well known; any other is an error.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use warpcc_source::{Diagnostic, FileId, FileOrigin, Span, Symbol, sym};

use crate::decode::decode_source;
use crate::macros::Macro;
use crate::open_file::OpenFile;
use crate::preprocessor::{END, Preprocessor};
use crate::print::spell;
use crate::well_known::{is_system_folder, is_well_known};
use crate::{LibraryHeader, LibraryInclude, MissingHeader, Token, TokenKind};

const MAX_INCLUDE_DEPTH: usize = 200;
/// How many tokens all included files may hold, counting each inclusion.
const MAX_INCLUDED_TOKENS: usize = 30_000_000;
/// Finding and entering a file takes as long as reading about this many tokens.
const TOKENS_PER_INCLUSION: usize = 32;
/// How much text may be read again, in files that are included more than once.
const MAX_REPEATED_MEBIBYTES: usize = 256;

#[derive(Default)]
pub(crate) struct IncludedFiles {
    by_path: FxHashMap<PathBuf, FileId>,
    /// The other way round. A file's name is text, which not every path is.
    paths: FxHashMap<FileId, PathBuf>,
    /// What a search of all the include folders has found for each name.
    in_folders: FxHashMap<String, Option<Found>>,
    entered: FxHashSet<FileId>,
    /// For a file wrapped in `#ifndef X`, the `X`: while it is defined the file adds nothing.
    guards: FxHashMap<FileId, Symbol>,
    /// The files that said `#pragma once`, by their length.
    read_once: FxHashMap<usize, Vec<FileId>>,
    library_headers: FxHashSet<usize>,
    /// Those of them whose macros the source has yet to ask for.
    withheld: FxHashSet<usize>,
    pub token_count: usize,
    repeated_bytes: usize,
}

impl IncludedFiles {
    pub fn set_guard(&mut self, file: FileId, guard: Symbol) {
        self.guards.insert(file, guard);
    }
}

struct HeaderName {
    name: String,
    is_quoted: bool,
    span: Span,
}

/// A header of the user's.
#[derive(Clone)]
struct Found {
    path: PathBuf,
    /// Its index among the in-memory headers, if it is one.
    in_memory: Option<usize>,
    next_include_dir: usize,
}

impl Preprocessor<'_> {
    pub fn include(&mut self, directive: Token, operand: &[Token]) {
        let Some(header) = self.header_name(operand) else {
            return self.error(directive.span, "`#include` needs \"a file\" or <a file>");
        };
        let is_next = directive.symbol == sym::INCLUDE_NEXT;
        let resume_at = self
            .open_files
            .last()
            .filter(|_| is_next)
            .map(|file| file.next_include_dir);
        self.include_header(header, resume_at);
    }

    pub fn include_from_command_line(&mut self, name: &str) {
        self.include_header(
            HeaderName {
                name: name.to_owned(),
                is_quoted: true,
                span: Span::NONE,
            },
            None,
        );
    }

    pub fn has_include(&mut self, operand: &[Token]) -> Option<bool> {
        let header = self.header_name(operand)?;
        Some(self.is_standard(&header.name) || self.find_user_header(&header, None).is_some())
    }

    /// Records a built-in header and defines its macros. Returns whether there is such a header.
    pub fn include_library_header(&mut self, name: &str) -> bool {
        let header = self.library.find(name);
        header.map(|header| self.include_built_in(header)).is_some()
    }

    fn include_built_in(&mut self, header: LibraryHeader) {
        let is_new = self.included.library_headers.insert(header.id);
        if is_new {
            for &included in header.includes {
                self.include_built_in(self.library.header(included));
            }
            let position = self.output.tokens.len();
            self.output.library_includes.push(LibraryInclude {
                header: header.id,
                position,
            });
        }
        let was_withheld = self.included.withheld.remove(&header.id);
        if is_new || was_withheld || !header.ndebug_macros.is_empty() {
            self.define_library_macros(header.macros);
            if self.macros.is_defined(sym::NDEBUG) {
                self.define_library_macros(header.ndebug_macros);
            }
        }
    }

    /// NVRTC has no C library, so its sources define `INFINITY`, `M_PI` and `INT_MAX` themselves.
    /// Our own headers keep these macros, and a source gets them by an `#include`.
    pub fn withhold_c_macros(&mut self) {
        for name in ["limits.h", "math.h", "stdio.h", "stdlib.h"] {
            let Some(header) = self.library.find(name) else {
                continue;
            };
            self.included.withheld.insert(header.id);
            for text in header.macros {
                let name = text.split([' ', '(']).next().unwrap_or(text);
                self.macros.undefine(self.session.names.intern(name));
            }
        }
    }

    fn define_library_macros(&mut self, macros: &[&'static str]) {
        let names = &mut self.session.names;
        for &text in macros {
            let name = self.macros.define_lazily(names, text);
            self.output
                .library_expander
                .macros
                .define(name, Macro::Unparsed(text.into()));
        }
    }

    pub fn enter_file(&mut self, id: FileId, next_include_dir: usize) {
        if self.has_stopped {
            return;
        }
        let length = self.session.sources.file(id).text().len();
        if !self.included.entered.insert(id) {
            self.included.repeated_bytes += length;
        }
        self.open(id, 0..length, next_include_dir);
    }

    pub fn read_current_file_once(&mut self) {
        if let Some(file) = self.open_files.last() {
            let length = self.session.sources.file(file.id).text().len();
            self.included
                .read_once
                .entry(length)
                .or_default()
                .push(file.id);
        }
    }

    fn include_header(&mut self, header: HeaderName, resume_at: Option<usize>) {
        if let Some(found) = self.find_user_header(&header, resume_at) {
            return self.include_user_header(&found, header.span);
        }
        let HeaderName {
            name,
            is_quoted,
            span,
        } = header;
        if self.options.keep_directives {
            let kept = self.make_token(
                TokenKind::KeptDirective,
                &format!("#include <{name}>"),
                Token { span, ..END },
            );
            self.output.tokens.push(kept);
        }
        if self.include_library_header(&name) {
            return;
        }
        if is_quoted && !is_well_known(&name) {
            let error = Diagnostic::error(span, format!("cannot find the header `{name}`"));
            return self
                .stop(error.with_note(Span::NONE, "name the folder that holds it with `-I`"));
        }
        if let Some(stand_in) = self.library.stand_in() {
            self.include_library_header(stand_in);
        }
        self.output
            .missing_headers
            .push(MissingHeader { name, span });
    }

    fn include_user_header(&mut self, found: &Found, span: Span) {
        let includer = self.open_files.last_mut();
        self.included.token_count +=
            TOKENS_PER_INCLUSION + includer.map_or(0, OpenFile::count_new_tokens);
        let loaded = if self.open_files.len() > MAX_INCLUDE_DEPTH {
            Err(format!(
                "includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}"
            ))
        } else if self.included.token_count > MAX_INCLUDED_TOKENS {
            Err(format!(
                "the included files exceed the limit of {MAX_INCLUDED_TOKENS} tokens"
            ))
        } else if self.included.repeated_bytes > MAX_REPEATED_MEBIBYTES << 20 {
            Err(format!(
                "the files that are included again exceed the limit of {MAX_REPEATED_MEBIBYTES} MiB"
            ))
        } else {
            self.load(found)
        };
        match loaded {
            Ok(id) if self.would_add_nothing(id) => {}
            Ok(id) => self.enter_file(id, found.next_include_dir),
            Err(message) => self.stop(Diagnostic::error(span, message)),
        }
    }

    fn load(&mut self, found: &Found) -> Result<FileId, String> {
        if let Some(&id) = self.included.by_path.get(&found.path) {
            return Ok(id);
        }
        let name = found.path.to_string_lossy();
        let text = if let Some(index) = found.in_memory {
            self.options.headers[index].1.clone()
        } else {
            let bytes = std::fs::read(&found.path)
                .map_err(|error| format!("cannot read `{name}`: {error}"))?;
            self.output.files_read.push(found.path.clone());
            decode_source(bytes)
        };
        let added = self.session.sources.add(name, text, FileOrigin::Included);
        let id = added.map_err(|_| "the source files exceed the limit of 4 GiB")?;
        self.included.by_path.insert(found.path.clone(), id);
        self.included.paths.insert(id, found.path.clone());
        Ok(id)
    }

    fn would_add_nothing(&self, id: FileId) -> bool {
        let file = self.session.sources.file(id);
        // Two paths can lead to one file. Asking the file system is slow, so compare texts first.
        let is_same_file = |&other_id: &FileId| {
            let other = self.session.sources.file(other_id);
            let real_path = |name: &str| std::fs::canonicalize(name).ok();
            other_id == id
                || other.text() == file.text() && real_path(&other.name) == real_path(&file.name)
        };
        self.included
            .guards
            .get(&id)
            .is_some_and(|&guard| self.macros.is_defined(guard))
            || self
                .included
                .read_once
                .get(&file.text().len())
                .is_some_and(|files| files.iter().any(is_same_file))
    }

    fn header_name(&mut self, operand: &[Token]) -> Option<HeaderName> {
        let span = operand.first()?.span.to(operand.last()?.span);
        let is_written_out = matches!(operand[0].kind, TokenKind::String | TokenKind::Less);
        let tokens = if is_written_out {
            operand.to_vec()
        } else {
            self.expand_alone(operand)
        };
        let text = spell(&self.session.names, &tokens);
        let is_quoted = text.starts_with('"');
        let (name, _) =
            text.strip_prefix(['"', '<'])?
                .split_once(if is_quoted { '"' } else { '>' })?;
        Some(HeaderName {
            name: name.trim().replace('\\', "/"),
            is_quoted,
            span,
        })
    }

    fn is_standard(&self, name: &str) -> bool {
        self.library.find(name).is_some() || is_well_known(name)
    }

    /// `resume_at` is the include folder at which an `#include_next` starts.
    fn find_user_header(&mut self, header: &HeaderName, resume_at: Option<usize>) -> Option<Found> {
        let name = &header.name;
        if let Some(first_folder) = resume_at {
            return self.search_folders(name, first_folder);
        }
        if self.options.headers.iter().any(|(known, _)| known == name) {
            return self.look_in(Path::new(""), name, 0);
        }
        if (header.is_quoted || Path::new(name).is_absolute())
            && let Some(found) = self.look_in(self.folder_of_includer(), name, 0)
        {
            return Some(found);
        }
        if let Some(known) = self.included.in_folders.get(name) {
            return known.clone();
        }
        let found = self.search_folders(name, 0);
        self.included.in_folders.insert(name.clone(), found.clone());
        found
    }

    fn folder_of_includer(&self) -> &Path {
        let path_of = |file: &OpenFile| {
            self.included
                .paths
                .get(&file.id)
                .unwrap_or(&self.options.main_path)
        };
        let includer = self.open_files.last().map(path_of);
        includer
            .and_then(|path| path.parent())
            .unwrap_or(Path::new(""))
    }

    fn search_folders(&self, name: &str, first_folder: usize) -> Option<Found> {
        let folders = self.options.include_dirs.iter().enumerate();
        folders.skip(first_folder).find_map(|(index, folder)| {
            self.look_in(folder, name, index + 1)
                .filter(|_| !(self.is_standard(name) && is_system_folder(folder)))
        })
    }

    fn look_in(&self, folder: &Path, name: &str, next_include_dir: usize) -> Option<Found> {
        let path = folder.join(name);
        let mut headers = self.options.headers.iter();
        let in_memory = headers.position(|(known, _)| Path::new(known) == path);
        let exists =
            in_memory.is_some() || self.included.by_path.contains_key(&path) || path.is_file();
        exists.then_some(Found {
            path,
            in_memory,
            next_include_dir,
        })
    }
}

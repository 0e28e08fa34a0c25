//! The preprocessor's state and its main loop: read a token, expand it, append it to the output.

use std::ops::Range;

use rustc_hash::FxHashMap;
use warpcc_source::{Diagnostic, FileId, Session, Span, Symbol};

use crate::directives::Conditional;
use crate::include::IncludedFiles;
use crate::lexer::{Lines, UNCLOSED_COMMENT, operator_named};
use crate::macros::{Macro, MacroTable};
use crate::open_file::{OpenFile, starts_directive};
use crate::token::flag;
use crate::{Dialect, Library, Options, Preprocessed, Token, TokenKind};

pub(crate) struct Preprocessor<'a> {
    pub session: &'a mut Session,
    pub options: &'a Options,
    pub library: &'a dyn Library,
    pub macros: MacroTable,
    /// The file being read is last; before it come those that included it.
    pub open_files: Vec<OpenFile>,
    pub included: IncludedFiles,
    /// The `#if`s that have not met their `#endif`.
    pub conditionals: Vec<Conditional>,
    /// Tokens to read before returning to the file, with the next one last.
    pub pending: Vec<Token>,
    /// The macros being expanded, each with the length `pending` has once its tokens are read.
    pub expanding: Vec<(Symbol, usize)>,
    pub argument_depth: usize,
    pub expanded_tokens: usize,
    pub counter: u32,
    pub pushed_macros: FxHashMap<Symbol, Vec<Option<Macro>>>,
    pub pushed_packings: Vec<Option<u32>>,
    /// Set by an error after which reading on would only produce noise.
    pub has_stopped: bool,
    pub output: Preprocessed,
}

/// Room that is never used costs nothing, while growing copies all that is there.
const USUAL_TOKENS: usize = 1 << 15;

pub(crate) const END: Token = Token::new(TokenKind::EndOfFile, Symbol::EMPTY, Span::NONE);

impl<'a> Preprocessor<'a> {
    pub fn new(session: &'a mut Session, options: &'a Options, library: &'a dyn Library) -> Self {
        Preprocessor {
            session,
            options,
            library,
            macros: MacroTable::default(),
            open_files: Vec::new(),
            included: IncludedFiles::default(),
            conditionals: Vec::new(),
            pending: Vec::new(),
            expanding: Vec::new(),
            argument_depth: 0,
            expanded_tokens: 0,
            counter: 0,
            pushed_macros: FxHashMap::default(),
            pushed_packings: Vec::new(),
            has_stopped: false,
            output: Preprocessed::default(),
        }
    }

    pub fn run(mut self, main: FileId) -> Preprocessed {
        self.macros.reserve_for_a_whole_file();
        self.output.tokens.reserve(USUAL_TOKENS);
        self.predefine_macros();
        self.output.library_expander.macros = self.macros.clone();
        self.include_prelude();
        if self
            .options
            .platform
            .is_some_and(|platform| platform.dialect == Dialect::Nvrtc)
        {
            self.withhold_c_macros();
        }
        self.apply_macro_options();
        // Only `assert` changes the second time, and only under `-DNDEBUG`.
        self.include_prelude();
        for name in &self.options.forced_includes {
            self.include_from_command_line(name);
            self.read_open_files();
        }
        self.enter_file(main, 0);
        self.read_open_files();

        let ndebug = self.session.names.intern("NDEBUG");
        if self.macros.is_defined(ndebug) {
            self.output
                .library_expander
                .macros
                .define_lazily(&mut self.session.names, "NDEBUG 1");
        }
        let end = self.session.sources.file(main).span().after();
        self.output.tokens.push(Token { span: end, ..END });
        self.output
    }

    fn include_prelude(&mut self) {
        if let Some(platform) = self.options.platform {
            for name in self.library.prelude(platform.dialect) {
                self.include_library_header(name);
            }
        }
    }

    /// Preprocesses part of a file with the macros of `macros`.
    pub fn run_on_piece(
        mut self,
        id: FileId,
        range: Range<usize>,
        macros: &mut MacroTable,
    ) -> Vec<Token> {
        let start = self.session.sources.file(id).span().start;
        let end = Span::new(start, start + range.end as u32).after();
        self.open(id, range, 0);
        std::mem::swap(&mut self.macros, macros);
        self.read_open_files();
        std::mem::swap(&mut self.macros, macros);
        self.output.tokens.push(Token { span: end, ..END });
        self.output.tokens
    }

    pub fn open(&mut self, id: FileId, bytes: Range<usize>, next_include_dir: usize) {
        let start = self.session.sources.file(id).span().start;
        let lines = Lines::new(start, bytes, self.options.standard);
        let file = OpenFile::new(id, lines, self.conditionals.len(), next_include_dir);
        self.open_files.push(file);
    }

    fn read_open_files(&mut self) {
        while !self.open_files.is_empty() {
            self.copy_plain_tokens();
            let token = self.next_expanded();
            if token.kind == TokenKind::EndOfFile {
                self.leave_file();
            } else {
                self.emit(token);
            }
        }
    }

    /// Most tokens pass through unchanged. Copies the run of them that comes next in the file.
    fn copy_plain_tokens(&mut self) {
        use TokenKind::{EndOfFile, GreaterGreater, GreaterGreaterEqual, Hash, Stray};
        let Some(file) = self
            .open_files
            .last_mut()
            .filter(|_| self.pending.is_empty())
        else {
            return;
        };
        let needs_work = |token: &Token| {
            matches!(
                token.kind,
                EndOfFile | GreaterGreater | GreaterGreaterEqual | Hash | Stray
            ) || self.macros.is_defined(token.symbol)
                || operator_named(token.symbol).is_some()
        };
        let rest = file.ahead(self.session);
        let length = rest.iter().position(needs_work).unwrap_or(rest.len());
        self.output.tokens.extend_from_slice(&rest[..length]);
        file.advance(length);
    }

    fn leave_file(&mut self) {
        let Some(mut file) = self.open_files.pop() else {
            return;
        };
        self.included.token_count += file.count_new_tokens();
        for unclosed in self
            .conditionals
            .split_off(file.outer_conditionals.min(self.conditionals.len()))
        {
            self.error(unclosed.span, "this conditional has no `#endif`");
        }
    }

    #[inline]
    fn emit(&mut self, mut token: Token) {
        match token.kind {
            TokenKind::Identifier => {
                token.kind = operator_named(token.symbol).unwrap_or(token.kind)
            }
            TokenKind::GreaterGreater => return self.emit_in_halves(token, TokenKind::Greater),
            TokenKind::GreaterGreaterEqual => {
                return self.emit_in_halves(token, TokenKind::GreaterEqual);
            }
            TokenKind::Stray => return self.report_stray(token),
            _ => {}
        }
        self.output.tokens.push(token);
    }

    fn emit_in_halves(&mut self, token: Token, second_kind: TokenKind) {
        let first = Token {
            kind: TokenKind::Greater,
            flags: token.flags | flag::JOINED,
            ..token
        };
        self.output.tokens.extend([
            first,
            Token {
                kind: second_kind,
                flags: 0,
                ..token
            },
        ]);
    }

    #[cold]
    pub fn report_stray(&mut self, token: Token) {
        let spelling = &self.session.names[token.symbol];
        let message = describe_stray(spelling);
        if spelling == UNCLOSED_COMMENT {
            self.stop(Diagnostic::error(
                Span::new(token.span.start, token.span.start + 2),
                message,
            ));
        } else {
            self.error(token.span, message);
        }
    }

    /// The next token of the current file, after obeying any directives that come first.
    #[inline]
    pub fn next_from_file(&mut self) -> Token {
        loop {
            let Some(file) = self.open_files.last_mut() else {
                return END;
            };
            let token = file.ahead(self.session)[0];
            match token.kind {
                TokenKind::EndOfFile => return token,
                _ if starts_directive(token) => {
                    self.run_directive();
                    if let Some(token) = self.pending.pop() {
                        return token;
                    }
                }
                _ => {
                    file.advance(1);
                    return token;
                }
            }
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.has_stopped {
            self.session.diagnostics.report(diagnostic);
        }
    }

    /// Reports an error and abandons all input.
    pub fn stop(&mut self, diagnostic: Diagnostic) {
        self.report(diagnostic);
        self.has_stopped = true;
        self.open_files.clear();
        self.pending.clear();
    }

    pub fn make_token(&mut self, kind: TokenKind, spelling: &str, place: Token) -> Token {
        Token::new(kind, self.session.names.intern(spelling), place.span).spaced_like(place)
    }
}

/// Says what a stray token is, naming the look-alikes that pasting from a slide brings along.
fn describe_stray(spelling: &str) -> String {
    let Some(first) = spelling.chars().next() else {
        return String::new();
    };
    let (name, replacement) = match first {
        '/' => return "this comment is never closed with `*/`".to_owned(),
        '\'' => return "this character literal has no closing `'`".to_owned(),
        '"' | 'L' | 'u' | 'U' | 'R' => return "this literal has no closing quote".to_owned(),
        '\u{fffd}' => return "these bytes are not UTF-8, which only a comment may hold".to_owned(),
        '\u{201c}' | '\u{201d}' | '\u{201e}' => ("a smart quote", "`\"`"),
        '\u{2018}' | '\u{2019}' => ("a smart quote", "`'`"),
        '\u{a0}' | '\u{202f}' => ("a no-break space", "an ordinary space"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a typographic dash", "`-`"),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ("an invisible character", "nothing"),
        '\u{ff01}'..='\u{ff5e}' => ("a full-width character", "its ASCII form"),
        _ if first.is_whitespace() => ("a typographic space", "an ordinary space"),
        _ => return format!("stray `{}` in the program", first.escape_debug()),
    };
    format!(
        "this is {name} (U+{:04X}); replace it with {replacement}",
        u32::from(first)
    )
}

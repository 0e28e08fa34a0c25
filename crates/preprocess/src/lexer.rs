//! Splits text into preprocessing tokens.
//!
//! The lexer never fails: text that `#if 0` hides need not be C++. What starts no token becomes a
//! [`TokenKind::Stray`], which is an error only if it reaches the output.

use std::ops::{BitOr, Range};

use logos::{Lexer, Logos};
use warpcc_source::{Interner, Span, Symbol, sym};

use crate::token::flag;
use crate::{Standard, Token, TokenKind as Kind};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
enum Lexeme {
    #[regex(r"[ \t\r\x0B\x0C\x00\x1A]+")]
    #[token("//", line_comment)]
    Space,

    #[regex(r"\n[ \t]*")]
    Newline,

    /// A backslash, which joins two lines if only blanks follow it.
    #[token("\\", splice)]
    Splice,

    /// Carries whether the comment is closed.
    #[token("/*", block_comment)]
    BlockComment(bool),

    #[regex(r"[a-zA-Z_$][a-zA-Z0-9_$]*")]
    Word,

    #[regex(r"\.?[0-9]", number)]
    #[token("\"", |lexer| quoted(lexer, b'"', Kind::String))]
    #[token("'", |lexer| quoted(lexer, b'\'', Kind::Character))]
    Literal(Kind),

    #[token("(", |_| Kind::LeftParen)]
    #[token(")", |_| Kind::RightParen)]
    #[token("[", |_| Kind::LeftBracket)]
    #[token("]", |_| Kind::RightBracket)]
    #[token("{", |_| Kind::LeftBrace)]
    #[token("}", |_| Kind::RightBrace)]
    #[token(";", |_| Kind::Semicolon)]
    #[token(",", |_| Kind::Comma)]
    #[token(":", |_| Kind::Colon)]
    #[token("::", |_| Kind::ColonColon)]
    #[token("?", |_| Kind::Question)]
    #[token(".", |_| Kind::Dot)]
    #[token(".*", |_| Kind::DotStar)]
    #[token("...", |_| Kind::Ellipsis)]
    #[token("->", |_| Kind::Arrow)]
    #[token("->*", |_| Kind::ArrowStar)]
    #[token("+", |_| Kind::Plus)]
    #[token("++", |_| Kind::PlusPlus)]
    #[token("+=", |_| Kind::PlusEqual)]
    #[token("-", |_| Kind::Minus)]
    #[token("--", |_| Kind::MinusMinus)]
    #[token("-=", |_| Kind::MinusEqual)]
    #[token("*", |_| Kind::Star)]
    #[token("*=", |_| Kind::StarEqual)]
    #[token("/", |_| Kind::Slash)]
    #[token("/=", |_| Kind::SlashEqual)]
    #[token("%", |_| Kind::Percent)]
    #[token("%=", |_| Kind::PercentEqual)]
    #[token("&", |_| Kind::Amp)]
    #[token("&&", |_| Kind::AmpAmp)]
    #[token("&=", |_| Kind::AmpEqual)]
    #[token("|", |_| Kind::Pipe)]
    #[token("||", |_| Kind::PipePipe)]
    #[token("|=", |_| Kind::PipeEqual)]
    #[token("^", |_| Kind::Caret)]
    #[token("^=", |_| Kind::CaretEqual)]
    #[token("~", |_| Kind::Tilde)]
    #[token("!", |_| Kind::Bang)]
    #[token("!=", |_| Kind::BangEqual)]
    #[token("=", |_| Kind::Equal)]
    #[token("==", |_| Kind::EqualEqual)]
    #[token("<", |_| Kind::Less)]
    #[token("<=", |_| Kind::LessEqual)]
    #[token("<<", |_| Kind::LessLess)]
    #[token("<<=", |_| Kind::LessLessEqual)]
    #[token("<<<", |_| Kind::LessLessLess)]
    #[token("<=>", |_| Kind::Spaceship)]
    #[token(">", |_| Kind::Greater)]
    #[token(">=", |_| Kind::GreaterEqual)]
    #[token(">>", |_| Kind::GreaterGreater)]
    #[token(">>=", |_| Kind::GreaterGreaterEqual)]
    #[token("#", |_| Kind::Hash)]
    #[token("##", |_| Kind::HashHash)]
    #[token("<%", |_| Kind::LeftBrace)]
    #[token("%>", |_| Kind::RightBrace)]
    #[token(":>", |_| Kind::RightBracket)]
    #[token("%:", |_| Kind::Hash)]
    Punctuation(Kind),

    /// `<:` stands for `[`, except in `vector<::T>`.
    #[token("<:")]
    LessColon,
}

/// The tokens of `text`, whose first byte has offset `start`, and then an end-of-file token.
/// Nothing is expanded and `>>` is one token.
pub fn tokenize(names: &mut Interner, text: &str, start: u32, standard: Standard) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut lines = Lines::new(start, 0..text.len(), standard);
    while lines.read(names, text, &mut tokens) {}
    tokens.push(lines.end_of_file());
    tokens
}

/// Reads part of a text line by line. A comment, a splice or a raw string joins lines into one.
pub(crate) struct Lines {
    /// The offset of the text's first byte.
    start: u32,
    unread: Range<usize>,
    /// What the first token of the next line is marked with.
    flags: u8,
    standard: Standard,
}

impl Lines {
    pub fn new(start: u32, unread: Range<usize>, standard: Standard) -> Self {
        Lines {
            start,
            unread,
            flags: flag::STARTS_LINE,
            standard,
        }
    }

    /// Appends the tokens of the next line that has any. Returns false if there is none.
    pub fn read(&mut self, names: &mut Interner, text: &str, tokens: &mut Vec<Token>) -> bool {
        let mut lexer = Lexeme::lexer(&text[..self.unread.end]);
        lexer.bump(self.unread.start);
        let mut flags = std::mem::replace(&mut self.flags, flag::SPACING);
        while let Some(lexeme) = lexer.next() {
            match lexeme {
                Ok(Lexeme::Space | Lexeme::BlockComment(true)) => flags |= flag::AFTER_SPACE,
                Ok(Lexeme::Newline) if flags & flag::STARTS_LINE == 0 => break,
                Ok(Lexeme::Newline) => flags = flag::SPACING,
                Ok(Lexeme::Splice) => {}
                _ => {
                    let token = self.finish_token(lexeme.ok(), &mut lexer, names);
                    self.append(Token { flags, ..token }, tokens, names);
                    flags = 0;
                }
            }
        }
        self.unread.start = lexer.span().end;
        flags & flag::STARTS_LINE == 0
    }

    /// Passes over the lines that can neither be directives nor hide one, without lexing them.
    pub fn skip_plain_lines(&mut self, text: &str) {
        let rest = &text.as_bytes()[self.unread.clone()];
        let plain = &rest[..plain_length(rest)];
        if let Some(line_end) = plain.iter().rposition(|&byte| byte == b'\n') {
            self.unread.start += line_end + 1;
        }
    }

    pub fn end_of_file(&self) -> Token {
        let end = self.start + self.unread.end as u32;
        Token {
            flags: flag::STARTS_LINE,
            ..Token::new(Kind::EndOfFile, Symbol::EMPTY, Span::new(end, end))
        }
    }

    #[inline]
    fn finish_token(
        &self,
        lexeme: Option<Lexeme>,
        lexer: &mut Lexer<Lexeme>,
        names: &mut Interner,
    ) -> Token {
        let first_byte = lexer.span().start;
        let (kind, symbol) = match lexeme {
            Some(Lexeme::Punctuation(kind)) => (kind, Symbol::EMPTY),
            Some(Lexeme::LessColon) => (less_colon(lexer), Symbol::EMPTY),
            Some(Lexeme::Word) => word(lexer, names, self.standard),
            Some(Lexeme::Literal(kind)) => (kind, intern_literal(names, lexer.slice())),
            Some(Lexeme::BlockComment(_)) => (Kind::Stray, names.intern(UNCLOSED_COMMENT)),
            _ if lexer.slice().starts_with(char::is_alphabetic) => {
                word(lexer, names, self.standard)
            }
            _ => (Kind::Stray, names.intern(lexer.slice())),
        };
        let [start, end] = [first_byte, lexer.span().end].map(|byte| self.start + byte as u32);
        Token::new(kind, symbol, Span::new(start, end))
    }

    #[inline]
    fn append(&self, token: Token, tokens: &mut Vec<Token>, names: &mut Interner) {
        // Two tokens that only a line splice parts may be halves of one.
        if let Some(last) = tokens.last_mut()
            && token.flags == 0
            && last.span.end != token.span.start
            && let Some(whole) = join(names, *last, token, self.standard)
        {
            *last = whole;
        } else {
            tokens.push(token);
        }
    }
}

/// How many bytes come before the first `#`, `%:`, `\`, `/*` or `R"`.
fn plain_length(text: &[u8]) -> usize {
    const BLOCK: usize = 16;
    // Without branches, this is compiled to test a whole block at once.
    let is_special = |pair: &[u8]| {
        let is = |first, second| (pair[0] == first) & (pair[1] == second);
        (pair[0] == b'#') | (pair[0] == b'\\') | is(b'%', b':') | is(b'/', b'*') | is(b'R', b'"')
    };
    let is_plain =
        |block: &&[u8; BLOCK + 1]| !block.windows(2).map(is_special).fold(false, bool::bitor);
    let blocks = text.array_windows().step_by(BLOCK);
    let passed = BLOCK * blocks.take_while(is_plain).count();
    let mut pairs = text[passed..].windows(2);
    pairs
        .position(is_special)
        .map_or(text.len(), |more| passed + more)
}

/// Takes `<:` as `[`, or gives its colon back.
fn less_colon(lexer: &mut Lexer<Lexeme>) -> Kind {
    let rest = lexer.remainder();
    if !rest.starts_with(':') || rest[1..].starts_with([':', '>']) {
        return Kind::LeftBracket;
    }
    let colon = lexer.span().start + 1;
    *lexer = Lexeme::lexer(lexer.source());
    lexer.bump(colon);
    Kind::Less
}

/// The spelling given to a comment that runs to the end of its file.
pub(crate) const UNCLOSED_COMMENT: &str = "/*";

/// The one token that `left` and `right` spell together, if they spell one.
pub(crate) fn join(
    names: &mut Interner,
    left: Token,
    right: Token,
    standard: Standard,
) -> Option<Token> {
    let text = [left.spelling(names), right.spelling(names)].concat();
    match tokenize(names, &text, 0, standard)[..] {
        [whole, _end] if whole.kind != Kind::Stray => Some(Token {
            span: left.span.to(right.span),
            ..whole.spaced_like(left)
        }),
        _ => None,
    }
}

/// Finishes an identifier, a keyword, or a literal with a prefix such as `u8` or `R`.
#[inline]
fn word(lexer: &mut Lexer<Lexeme>, names: &mut Interner, standard: Standard) -> (Kind, Symbol) {
    let next_byte = lexer.remainder().as_bytes().first().copied().unwrap_or(0);
    if matches!(next_byte, b'"' | b'\'') {
        if let Some(kind) = prefixed_literal(lexer, next_byte) {
            return (kind, intern_literal(names, lexer.slice()));
        }
    } else if !next_byte.is_ascii() || !lexer.slice().as_bytes()[0].is_ascii() {
        let rest = lexer.remainder();
        lexer.bump(
            rest.find(|character: char| !character.is_alphanumeric() && character != '_')
                .unwrap_or(rest.len()),
        );
    }
    let symbol = names.intern(lexer.slice());
    let kind = match symbol.keyword() {
        Some(keyword) if keyword.is_new_in_cpp20() && standard < Standard::Cpp20 => {
            Kind::Identifier
        }
        Some(keyword) => Kind::Keyword(keyword),
        None => Kind::Identifier,
    };
    (kind, symbol)
}

/// The operator that a word such as `and` stands for.
#[inline]
pub(crate) fn operator_named(word: Symbol) -> Option<Kind> {
    Some(match word {
        sym::AND => Kind::AmpAmp,
        sym::AND_EQ => Kind::AmpEqual,
        sym::BITAND => Kind::Amp,
        sym::BITOR => Kind::Pipe,
        sym::COMPL => Kind::Tilde,
        sym::NOT => Kind::Bang,
        sym::NOT_EQ => Kind::BangEqual,
        sym::OR => Kind::PipePipe,
        sym::OR_EQ => Kind::PipeEqual,
        sym::XOR => Kind::Caret,
        sym::XOR_EQ => Kind::CaretEqual,
        _ => return None,
    })
}

fn prefixed_literal(lexer: &mut Lexer<Lexeme>, quote: u8) -> Option<Kind> {
    match (lexer.slice(), quote) {
        ("L" | "u" | "U" | "u8", _) => {
            lexer.bump(1);
            Some(quoted(
                lexer,
                quote,
                if quote == b'"' {
                    Kind::String
                } else {
                    Kind::Character
                },
            ))
        }
        ("R" | "LR" | "uR" | "UR" | "u8R", b'"') => raw_string(lexer),
        _ => None,
    }
}

/// Finishes `R"tag( ... )tag"`, with the lexer just before the first quote.
fn raw_string(lexer: &mut Lexer<Lexeme>) -> Option<Kind> {
    const MAX_TAG_LENGTH: usize = 16;
    let rest = lexer.remainder();
    let open = rest
        .bytes()
        .take(MAX_TAG_LENGTH + 2)
        .position(|byte| byte == b'(')?;
    let terminator = format!("){}\"", &rest[1..open]);
    let Some(close) = rest.find(&terminator) else {
        lexer.bump(rest.len());
        return Some(Kind::Stray);
    };
    lexer.bump(close + terminator.len());
    Some(Kind::String)
}

/// Finishes a string or character literal. An unclosed one takes the rest of its line.
fn quoted(lexer: &mut Lexer<Lexeme>, quote: u8, kind: Kind) -> Kind {
    let rest = lexer.remainder().as_bytes();
    let mut length = 0;
    let is_special = |&byte: &u8| byte == quote || matches!(byte, b'\\' | b'\n');
    while let Some(found) = rest
        .get(length..)
        .and_then(|tail| tail.iter().position(is_special))
    {
        length += found;
        match rest[length..] {
            [b'\n', ..] => {
                lexer.bump(length);
                return Kind::Stray;
            }
            [b'\\', b'\r', b'\n', ..] => length += 3,
            [b'\\', ..] => length += 2,
            _ => {
                lexer.bump(length + 1);
                return kind;
            }
        }
    }
    lexer.bump(rest.len());
    Kind::Stray
}

/// Interns a literal without its line splices and, in a raw string, with plain line ends.
fn intern_literal(names: &mut Interner, spelling: &str) -> Symbol {
    if !spelling.as_bytes().contains(&b'\n') {
        return names.intern(spelling);
    }
    let spelling = spelling.replace("\r\n", "\n");
    let is_raw = spelling
        .split('"')
        .next()
        .is_some_and(|prefix| prefix.ends_with('R'));
    names.intern(&if is_raw {
        spelling
    } else {
        spelling.replace("\\\n", "")
    })
}

/// Finishes a preprocessing number: anything that looks roughly like one, such as `1'000.5e+3f`.
fn number(lexer: &mut Lexer<Lexeme>) -> Kind {
    let rest = lexer.remainder().as_bytes();
    let mut length = 0;
    loop {
        length += match rest[length..] {
            [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => 2,
            [b'\'', next, ..] if next.is_ascii_alphanumeric() => 1,
            [byte, ..] if byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.' => 1,
            _ => break,
        };
    }
    lexer.bump(length);
    Kind::Number
}

fn splice(lexer: &mut Lexer<Lexeme>) -> bool {
    let rest = lexer.remainder();
    let after_blanks = rest.trim_start_matches([' ', '\t', '\r']);
    let ends_line = after_blanks.is_empty() || after_blanks.starts_with('\n');
    if ends_line {
        lexer.bump((rest.len() - after_blanks.len() + 1).min(rest.len()));
    }
    ends_line
}

fn line_comment(lexer: &mut Lexer<Lexeme>) {
    loop {
        let rest = lexer.remainder();
        let end = rest.find('\n').unwrap_or(rest.len());
        let continues = end < rest.len() && rest[..end].trim_ascii_end().ends_with('\\');
        lexer.bump(end + usize::from(continues));
        if !continues {
            return;
        }
    }
}

fn block_comment(lexer: &mut Lexer<Lexeme>) -> bool {
    let rest = lexer.remainder();
    let mut slashes = rest.match_indices('/').map(|(slash, _)| slash);
    let end = slashes.find(|&slash| rest[..slash].ends_with('*'));
    lexer.bump(end.map_or(rest.len(), |slash| slash + 1));
    end.is_some()
}

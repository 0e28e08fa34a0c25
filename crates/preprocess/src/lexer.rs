//! Splits text into preprocessing tokens.
//!
//! The lexer never fails: text that `#if 0` hides need not be C++. What starts no token becomes a
//! [`TokenKind::Stray`], which is an error only if it reaches the output.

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
    const TYPICAL_BYTES_PER_TOKEN: usize = 5;
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / TYPICAL_BYTES_PER_TOKEN + 2);
    let mut lexer = Lexeme::lexer(text);
    let mut flags = flag::STARTS_LINE;
    while let Some(lexeme) = lexer.next() {
        let first_byte = lexer.span().start;
        let (kind, symbol) = match lexeme {
            Ok(Lexeme::Space | Lexeme::BlockComment(true)) => {
                flags |= flag::AFTER_SPACE;
                continue;
            }
            Ok(Lexeme::Newline) => {
                flags = flag::STARTS_LINE | flag::AFTER_SPACE;
                continue;
            }
            Ok(Lexeme::Splice) => continue,
            Ok(Lexeme::Punctuation(kind)) => (kind, Symbol::EMPTY),
            Ok(Lexeme::LessColon) => {
                let rest = lexer.remainder();
                if rest.starts_with(':') && !rest[1..].starts_with([':', '>']) {
                    lexer = Lexeme::lexer(text);
                    lexer.bump(first_byte + 1);
                    (Kind::Less, Symbol::EMPTY)
                } else {
                    (Kind::LeftBracket, Symbol::EMPTY)
                }
            }
            Ok(Lexeme::Word) => word(&mut lexer, names, standard),
            Ok(Lexeme::Literal(kind)) => (kind, intern_literal(names, lexer.slice())),
            Ok(Lexeme::BlockComment(false)) => (Kind::Stray, names.intern(UNCLOSED_COMMENT)),
            Err(()) if lexer.slice().starts_with(char::is_alphabetic) => {
                word(&mut lexer, names, standard)
            }
            Err(()) => (Kind::Stray, names.intern(lexer.slice())),
        };
        let span = Span::new(start + first_byte as u32, start + lexer.span().end as u32);
        let token = Token {
            kind,
            flags,
            symbol,
            span,
        };
        match tokens.last_mut() {
            Some(last) if flags == 0 && last.span.end != span.start => {
                // Only a line splice parts these two, so they may be halves of one token.
                match join(names, *last, token, standard) {
                    Some(whole) => *last = whole,
                    None => tokens.push(token),
                }
            }
            _ => tokens.push(token),
        }
        flags = 0;
    }
    let end = start + text.len() as u32;
    let span = Span::new(end, end);
    tokens.push(Token {
        kind: Kind::EndOfFile,
        flags: flag::STARTS_LINE,
        symbol: Symbol::EMPTY,
        span,
    });
    tokens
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

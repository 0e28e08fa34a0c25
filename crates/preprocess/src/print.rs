//! Turns tokens back into text.

use std::fmt::Write;

use warpcc_source::{Interner, Session};

use crate::token::flag;
use crate::{Token, TokenKind};

/// The text of `-E`. It compiles to the same program as the source it came from.
pub fn print_text(session: &Session, tokens: &[Token]) -> String {
    let mut text = String::new();
    let mut previous: Option<Token> = None;
    for &token in tokens {
        let ends_directive =
            |token: Token| matches!(token.kind, TokenKind::KeptDirective | TokenKind::PragmaEnd);
        let is_directive = matches!(
            token.kind,
            TokenKind::KeptDirective | TokenKind::PragmaUnroll
        );
        let is_in_pragma =
            previous.is_some_and(|previous| previous.kind == TokenKind::PragmaUnroll);
        let spelling = token.spelling(&session.names);
        match previous {
            None => {}
            Some(_) if token.kind == TokenKind::EndOfFile => text.push('\n'),
            Some(previous) if is_directive || ends_directive(previous) => text.push('\n'),
            Some(_) if token.has(flag::STARTS_LINE) && !is_in_pragma => {
                let column = session
                    .sources
                    .locate(token.span)
                    .map_or(1, |at| at.column as usize);
                let _ = write!(text, "\n{:1$}", "", column.min(MAX_INDENT) - 1);
            }
            Some(previous) if previous.is_joined() || spelling.is_empty() => {}
            Some(previous) => {
                let were_adjacent =
                    previous.span.end == token.span.start || previous.span == token.span;
                let were_written_so = were_adjacent
                    && is_as_written(session, previous)
                    && is_as_written(session, token);
                if token.has(flag::AFTER_SPACE) || !were_written_so && might_merge(&text, spelling)
                {
                    text.push(' ');
                }
            }
        }
        text.push_str(spelling);
        previous = Some(token);
    }
    text
}

const MAX_INDENT: usize = 80;

fn is_as_written(session: &Session, token: Token) -> bool {
    let (written, spelling) = (
        session.sources.text_of(token.span),
        token.spelling(&session.names),
    );
    written == spelling || written.starts_with('>') && spelling.starts_with('>')
}

/// Whether writing `next` straight after `text` could read as a different token.
fn might_merge(text: &str, next: &str) -> bool {
    let is_wordlike = |character: char| character.is_alphanumeric() || "_$.\"'".contains(character);
    let is_operator = |character: char| "+-*/%&|^<>=!:#.".contains(character);
    let is_exponent_sign = text.ends_with(['e', 'E', 'p', 'P']) && next.starts_with(['+', '-']);
    is_exponent_sign
        || text.ends_with(is_wordlike) && next.starts_with(is_wordlike)
        || text.ends_with(is_operator) && next.starts_with(is_operator)
}

/// One token a line, with its place and kind, for `--emit=tokens`.
pub fn print_tokens(session: &Session, tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens
        .iter()
        .filter(|token| token.kind != TokenKind::EndOfFile)
    {
        let kind = match token.kind {
            TokenKind::Identifier => "identifier",
            TokenKind::Keyword(_) => "keyword",
            TokenKind::Number => "number",
            TokenKind::Character => "character",
            TokenKind::String => "string",
            TokenKind::PragmaUnroll | TokenKind::KeptDirective => "pragma",
            TokenKind::PragmaEnd => "end-of-pragma",
            _ => "punctuation",
        };
        if let Some(at) = session.sources.locate(token.span) {
            let _ = write!(text, "{}:{}:{}\t", at.file_name, at.line, at.column);
        }
        let _ = writeln!(text, "{kind}\t{}", token.spelling(&session.names));
    }
    text
}

/// The tokens on one line, with one space wherever they had any.
pub(crate) fn spell(names: &Interner, tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.has(flag::AFTER_SPACE) && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(token.spelling(names));
    }
    text
}

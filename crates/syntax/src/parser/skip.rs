//! Finding where a construct ends without parsing it: to set a body aside, and to go on after an
//! error.

use warpcc_preprocess::TokenKind;
use warpcc_source::Keyword;

use super::{Parsed, Parser};
use crate::TokenRange;
use crate::ast::Identifier;

/// What a statement still needs once the statement nested in it has ended.
enum Awaited {
    OptionalElse,
    While,
}

impl Parser<'_> {
    /// The position after the bracket that closes the one at `position`.
    pub(super) fn past_brackets(&self, position: usize) -> Option<usize> {
        self.tokens.get(position)?;
        let closing = self.range.buffer.closing_bracket(position)?;
        (closing < self.tokens.len()).then_some(closing + 1)
    }

    /// The position after one token, or after a whole group in brackets.
    fn step(&self, position: usize) -> usize {
        self.past_brackets(position)
            .unwrap_or(self.tokens.len().min(position + 1))
    }

    /// Passes over a pair of brackets, and returns what is inside.
    pub(super) fn skip_brackets(&mut self) -> Parsed<TokenRange> {
        let (opening, start) = (self.token(), self.position + 1);
        let Some(end) = self.past_brackets(self.position) else {
            use TokenKind::{LeftBrace, LeftBracket, LeftParen};
            return match (opening.kind, opening.kind.fixed_spelling()) {
                (LeftParen | LeftBracket | LeftBrace, Some(bracket)) => {
                    Err(self.error(opening.span, format!("this `{bracket}` is never closed")))
                }
                _ => self.expected("`(`"),
            };
        };
        self.position = end;
        Ok(self.range.sibling(start..end - 1))
    }

    /// Passes over `{ ... }`, and returns what is inside.
    pub(super) fn body(&mut self) -> Parsed<TokenRange> {
        if self.at(TokenKind::LeftBrace) {
            self.skip_brackets()
        } else {
            self.expected("`{`")
        }
    }

    /// Passes over a constructor's initialisers. The body's `{` is the first that follows a
    /// finished initialiser.
    pub(super) fn skip_member_initializers(&mut self) -> Parsed<TokenRange> {
        use TokenKind::{Ellipsis, EndOfFile, LeftBrace, RightBrace, RightParen, Semicolon};
        let start = self.position;
        loop {
            match (self.kind_at(self.position - 1), self.kind()) {
                (RightParen | RightBrace | Ellipsis, LeftBrace) => {
                    return Ok(self.range.sibling(start..self.position));
                }
                (_, Semicolon | EndOfFile) => return self.expected("the constructor's body"),
                _ => self.position = self.step(self.position),
            }
        }
    }

    pub(super) fn past_pragma(&self, position: usize) -> usize {
        let rest = &self.tokens[position..];
        let end = rest
            .iter()
            .position(|token| token.kind == TokenKind::PragmaEnd);
        position + end.map_or(rest.len(), |end| end + 1)
    }

    /// How many tokens of this kind stand between `position` and the `)` that ends its list.
    pub(super) fn count_in_parens(&self, kind: TokenKind, mut position: usize) -> usize {
        let mut count = 0;
        while !matches!(
            self.kind_at(position),
            TokenKind::RightParen | TokenKind::EndOfFile
        ) {
            count += usize::from(self.kind_at(position) == kind);
            position = self.step(position);
        }
        count
    }

    /// The position after the statement that starts at `position`.
    pub(crate) fn past_statement(&self, mut position: usize) -> usize {
        let mut awaited = Vec::new();
        'statements: loop {
            while let Some(next) = self.past_statement_head(position, &mut awaited) {
                position = next;
            }
            position = match self.kind_at(position) {
                TokenKind::LeftBrace => self.past_brackets(position).unwrap_or(self.tokens.len()),
                TokenKind::Keyword(Keyword::Try) => self.past_handlers(self.step(position + 1)),
                _ => self.past(TokenKind::Semicolon, position),
            };
            while let Some(next) = awaited.pop() {
                match next {
                    Awaited::While => position = self.past(TokenKind::Semicolon, position),
                    Awaited::OptionalElse if self.token_at(position).is_keyword(Keyword::Else) => {
                        position += 1;
                        continue 'statements;
                    }
                    Awaited::OptionalElse => {}
                }
            }
            return position;
        }
    }

    pub(super) fn count_statement_heads(&self, position: usize) -> usize {
        let next = |&position: &usize| self.past_statement_head(position, &mut Vec::new());
        std::iter::successors(next(&position), next).count()
    }

    /// Passes over one `if (...)`, `do`, label or whatever else a further statement must follow.
    fn past_statement_head(&self, position: usize, awaited: &mut Vec<Awaited>) -> Option<usize> {
        use Keyword::{Case, Constexpr, Default, Do, For, If, Switch, While};
        Some(match (self.kind_at(position), self.kind_at(position + 1)) {
            (TokenKind::Keyword(If), next) => {
                awaited.push(Awaited::OptionalElse);
                self.step(position + 1 + usize::from(next == TokenKind::Keyword(Constexpr)))
            }
            (TokenKind::Keyword(Do), _) => {
                awaited.push(Awaited::While);
                position + 1
            }
            (TokenKind::Keyword(For | While | Switch), _) => self.step(position + 1),
            (TokenKind::Keyword(Case | Default), _) | (TokenKind::Identifier, TokenKind::Colon) => {
                self.past(TokenKind::Colon, position)
            }
            (TokenKind::LeftBracket, TokenKind::LeftBracket) => self.step(position),
            (TokenKind::PragmaUnroll, _) => self.past_pragma(position),
            _ => return None,
        })
    }

    fn past_handlers(&self, mut position: usize) -> usize {
        while self.token_at(position).is_keyword(Keyword::Catch) {
            position = self.step(self.step(position + 1));
        }
        position
    }

    /// The position after the next `kind` outside brackets, or else the end.
    fn past(&self, kind: TokenKind, mut position: usize) -> usize {
        while position < self.tokens.len() && self.kind_at(position) != kind {
            position = self.step(position);
        }
        self.step(position)
    }

    /// The position after the declaration that starts at `position`: past a `;`, or past the
    /// braces of what looks like a function or a namespace.
    pub(crate) fn past_declaration(&self, mut position: usize) -> usize {
        let mut ends_with_body = false;
        loop {
            let (kind, next) = (self.kind_at(position), self.step(position));
            match kind {
                TokenKind::Semicolon | TokenKind::RightBrace | TokenKind::EndOfFile => return next,
                TokenKind::LeftBrace if next == position + 1 => return self.tokens.len(),
                // A constructor's `member{1}` is followed by more.
                TokenKind::LeftBrace
                    if ends_with_body
                        && !matches!(
                            self.kind_at(next),
                            TokenKind::Comma | TokenKind::LeftBrace
                        ) =>
                {
                    return self.past_handlers(next);
                }
                TokenKind::LeftParen | TokenKind::Keyword(Keyword::Namespace) => {
                    ends_with_body = true
                }
                _ => {}
            }
            position = next;
        }
    }

    /// Guesses which names the tokens from `start` to `end` declare.
    pub(crate) fn guess_declared_names(&self, start: usize, end: usize) -> Vec<Identifier> {
        use TokenKind as T;
        let mut names = Vec::new();
        let (mut position, mut open_angles, mut is_in_initializer) = (start, 0_usize, false);
        while position < end {
            let token = self.token_at(position);
            match (token.kind, self.kind_at(position + 1)) {
                (T::Less, _) if !is_in_initializer => open_angles += 1,
                (T::Greater, _) => open_angles = open_angles.saturating_sub(1),
                _ if open_angles > 0 => {}
                (T::Equal | T::Colon, _) => is_in_initializer = true,
                (T::Comma, _) => is_in_initializer = false,
                _ if is_in_initializer => {}
                // The name of `(*callback)(int)` is inside the parentheses.
                (T::LeftParen, T::Star) => position += 1,
                (
                    T::Identifier,
                    T::LeftParen
                    | T::RightParen
                    | T::LeftBracket
                    | T::LeftBrace
                    | T::Equal
                    | T::Comma
                    | T::Colon
                    | T::Semicolon,
                ) if position > start => names.push(Identifier {
                    symbol: token.symbol,
                    span: token.span,
                }),
                _ => {}
            }
            position = self.step(position);
        }
        names
    }
}

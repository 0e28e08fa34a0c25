//! A file that is being read. It is lexed a few lines at a time, and never past a directive, so
//! the text that a directive hides is hardly lexed at all.

use warpcc_source::{FileId, Session};

use crate::lexer::Lines;
use crate::token::flag;
use crate::{Token, TokenKind};

/// Few enough to stay in the processor's nearest cache.
const TOKENS_AT_A_TIME: usize = 128;

pub(crate) struct OpenFile {
    pub id: FileId,
    /// How many conditionals were open when the file was entered.
    pub outer_conditionals: usize,
    /// Where `#include_next` starts among the include folders.
    pub next_include_dir: usize,
    lines: Lines,
    /// The latest lines. Only the last can be a directive.
    tokens: Vec<Token>,
    position: usize,
    /// How many tokens came before those.
    earlier_tokens: usize,
    counted_tokens: usize,
}

impl OpenFile {
    pub fn new(
        id: FileId,
        lines: Lines,
        outer_conditionals: usize,
        next_include_dir: usize,
    ) -> Self {
        OpenFile {
            id,
            outer_conditionals,
            next_include_dir,
            lines,
            tokens: Vec::with_capacity(TOKENS_AT_A_TIME + TOKENS_AT_A_TIME / 2),
            position: 0,
            earlier_tokens: 0,
            counted_tokens: 0,
        }
    }

    /// How many tokens have been taken.
    pub fn tokens_read(&self) -> usize {
        self.earlier_tokens + self.position
    }

    /// How many tokens have been taken since this was last asked.
    pub fn count_new_tokens(&mut self) -> usize {
        let read = self.tokens_read();
        read - std::mem::replace(&mut self.counted_tokens, read)
    }

    /// Some of the tokens that come next: at least one, which may be the end of the file.
    #[inline]
    pub fn ahead(&mut self, session: &mut Session) -> &[Token] {
        if self.position == self.tokens.len() {
            self.lex(session, TOKENS_AT_A_TIME);
        }
        &self.tokens[self.position..]
    }

    pub fn advance(&mut self, count: usize) {
        self.position += count;
    }

    /// Takes the line of the directive that comes next.
    pub fn take_directive(&mut self) -> Vec<Token> {
        let line = self.tokens[self.position..].to_vec();
        self.position = self.tokens.len();
        line
    }

    /// From just after a directive, passes over all before the next one, or before the end of the
    /// file. Returns the directive's tokens after its `#`.
    pub fn skip_to_directive(&mut self, session: &mut Session) -> Option<&[Token]> {
        loop {
            self.lines
                .skip_plain_lines(session.sources.file(self.id).text());
            self.lex(session, 1);
            match self.tokens[0].kind {
                TokenKind::Hash => return Some(&self.tokens[1..]),
                TokenKind::EndOfFile => return None,
                _ => {}
            }
        }
    }

    /// Replaces the tokens with those of the next lines, until there are `wanted` or a directive.
    fn lex(&mut self, session: &mut Session, wanted: usize) {
        self.earlier_tokens += self.tokens.len();
        self.tokens.clear();
        self.position = 0;
        let text = session.sources.file(self.id).text();
        while self.tokens.len() < wanted {
            let line_start = self.tokens.len();
            if !self.lines.read(&mut session.names, text, &mut self.tokens) {
                return self.tokens.push(self.lines.end_of_file());
            }
            if starts_directive(self.tokens[line_start]) {
                return;
            }
        }
    }
}

pub(crate) fn starts_directive(token: Token) -> bool {
    token.kind == TokenKind::Hash && token.has(flag::STARTS_LINE)
}

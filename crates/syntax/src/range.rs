//! Runs of tokens that are waiting to be parsed.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use warpcc_preprocess::{Token, TokenKind};
use warpcc_source::{Span, Symbol};

use crate::parser::function_template_names;

/// A run of tokens. It is cheap to clone, and it shrinks from the front as it is read.
#[derive(Clone)]
pub struct TokenRange {
    pub(crate) buffer: Rc<Buffer>,
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// Whether this is known to be one statement, so that an `else` branch in it ends where the
    /// range does. That keeps a long `else if` chain from being measured once for each link.
    pub(crate) is_one_statement: bool,
}

/// The tokens of a file, or of one library declaration.
pub(crate) struct Buffer {
    /// Ends with `EndOfFile`, which belongs to no range.
    pub tokens: Vec<Token>,
    /// For an opening bracket, the index of its closing one; otherwise 0.
    partners: Vec<u32>,
    template_names: OnceCell<FxHashSet<Symbol>>,
}

impl Buffer {
    /// The names that seem to be declared as function templates, in any scope.
    pub fn template_names(&self) -> &FxHashSet<Symbol> {
        self.template_names
            .get_or_init(|| function_template_names(&self.tokens))
    }

    pub fn closing_bracket(&self, opening: usize) -> Option<usize> {
        Some(self.partners[opening] as usize).filter(|&closing| closing != 0)
    }
}

impl TokenRange {
    /// The range of all of `tokens`.
    pub fn new(mut tokens: Vec<Token>) -> Self {
        let last = tokens.last().copied();
        if last.is_none_or(|token| token.kind != TokenKind::EndOfFile) {
            let span = last.map_or(Span::NONE, |token| token.span.after());
            tokens.push(Token::new(TokenKind::EndOfFile, Symbol::EMPTY, span));
        }
        let (partners, end) = (pair_brackets(&tokens), tokens.len() as u32 - 1);
        let buffer = Rc::new(Buffer {
            tokens,
            partners,
            template_names: OnceCell::new(),
        });
        TokenRange {
            buffer,
            start: 0,
            end,
            is_one_statement: false,
        }
    }

    pub fn tokens(&self) -> &[Token] {
        &self.buffer.tokens[self.indices()]
    }

    /// Where these tokens lie in the vector that was given to [`TokenRange::new`].
    pub fn indices(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    /// The partner of the token at `opening`, if that opens a bracket. Both are among [`Self::indices`].
    pub fn closing_bracket(&self, opening: usize) -> Option<usize> {
        self.buffer.closing_bracket(opening)
    }

    /// Takes `count` tokens off the front.
    pub fn advance(&mut self, count: usize) {
        self.start = self.end.min(self.start + count as u32);
    }

    /// From the first token to the last.
    pub fn span(&self) -> Span {
        match self.tokens() {
            [first, .., last] => first.span.to(last.span),
            [only] => only.span,
            [] => self.end_span(),
        }
    }

    /// The token just before the range: for a body, its opening brace.
    pub fn start_span(&self) -> Span {
        let before = self.buffer.tokens[..self.start as usize].last();
        before.map_or(Span::NONE, |token| token.span)
    }

    /// The token just past the range: for a body, its closing brace.
    pub fn end_span(&self) -> Span {
        self.buffer.tokens[self.end as usize].span
    }

    /// Another range of the same tokens.
    pub(crate) fn sibling(&self, indices: Range<usize>) -> TokenRange {
        let (start, end) = (indices.start as u32, indices.end as u32);
        TokenRange {
            buffer: Rc::clone(&self.buffer),
            start,
            end,
            is_one_statement: false,
        }
    }
}

impl fmt::Debug for TokenRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tokens {:?}", self.indices())
    }
}

/// Pairs all brackets in one pass, so that skipping a body later costs nothing.
///
/// Braces are trusted most: a stray `(` or `)` never disturbs the pairing of the braces around it.
fn pair_brackets(tokens: &[Token]) -> Vec<u32> {
    let mut partners = vec![0; tokens.len()];
    let mut open: Vec<(TokenKind, usize)> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let wanted = match token.kind {
            TokenKind::LeftParen | TokenKind::LeftBracket | TokenKind::LeftBrace => {
                open.push((token.kind, index));
                continue;
            }
            TokenKind::RightParen => TokenKind::LeftParen,
            TokenKind::RightBracket => TokenKind::LeftBracket,
            TokenKind::RightBrace => {
                while open
                    .pop_if(|(kind, _)| *kind != TokenKind::LeftBrace)
                    .is_some()
                {}
                TokenKind::LeftBrace
            }
            _ => continue,
        };
        if let Some((_, opening)) = open.pop_if(|(kind, _)| *kind == wanted) {
            partners[opening] = index as u32;
        }
    }
    partners
}

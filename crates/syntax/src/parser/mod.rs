//! Recursive descent with backtracking. This file holds the machinery; the grammar is in the
//! others, by topic.
//!
//! Where the grammar is ambiguous, C++ says which reading to prefer: a declaration over an
//! expression, a type over a value. The parser [attempts](Parser::attempt) that reading and rewinds
//! if it fails. Parsing changes nothing outside the parser, so there is nothing else to undo.

mod ambiguity;
mod attribute;
mod class;
mod declaration;
mod declarator;
mod expression;
mod lambda;
mod literal;
mod name;
mod primary;
mod skip;
mod specifier;
mod statement;
mod template;

use rustc_hash::FxHashMap;
use warpcc_preprocess::{Token, TokenKind};
use warpcc_source::{Diagnostic, Keyword, Span, Symbol};

pub(crate) use ambiguity::function_template_names;
pub(crate) use declaration::Place;
use name::{NameContext, ParsedName};

use crate::ast::{Identifier, Name};
use crate::{NameKind, Names, TokenRange};

/// How deeply brackets, operators, declarators and template arguments may nest.
const MAX_NESTING: usize = 1024;

/// How many tokens may be read again in one construct. Nested ambiguities can double the work at
/// each level.
const BACKTRACKING_BUDGET: usize = 1 << 22;

/// Why a reading failed. Most failures are dropped unseen, so the message is made only later.
#[derive(Clone, Debug)]
pub(crate) struct Error {
    position: usize,
    problem: Problem,
}

#[derive(Clone, Debug)]
enum Problem {
    Expected(&'static str),
    ExpectedToken(TokenKind),
    Other(Box<Diagnostic>),
}

pub(crate) type Parsed<T> = Result<T, Error>;

/// What a `>` outside all brackets means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Greater {
    IsOperator,
    ClosesTemplate,
    /// It is an operator, but three in a row end a launch configuration.
    MayCloseLaunch,
}

pub(crate) struct Parser<'a> {
    range: &'a TokenRange,
    /// The whole buffer up to the end of the range.
    tokens: &'a [Token],
    pub position: usize,
    names: &'a mut dyn Names,
    /// The class whose members are being read.
    pub class: Option<Symbol>,
    /// The qualified declarator whose parameters or initialiser are being read.
    member_of: Option<Name>,
    /// The names declared within this construct, which the checker does not know yet.
    locals: FxHashMap<Symbol, NameKind>,
    /// What each entry of `locals` replaced, oldest first.
    shadowed: Vec<(Symbol, Option<NameKind>)>,
    /// How often a local has been named. If a qualifier raises this, it is dependent.
    local_uses: u32,
    /// Names with template arguments, by position, so that nested ones are parsed only once.
    parsed_names: FxHashMap<(usize, NameContext), ParsedName>,
    greater: Greater,
    /// Whether the next declarator is that of a template.
    is_templated: bool,
    depth: usize,
    backtracked: usize,
    /// A limit that was passed. From then on every reading fails.
    exhausted: Option<Error>,
}

impl<'a> Parser<'a> {
    pub fn new(range: &'a TokenRange, names: &'a mut dyn Names) -> Self {
        Parser {
            range,
            tokens: &range.buffer.tokens[..range.end as usize],
            position: range.start as usize,
            names,
            class: None,
            member_of: None,
            locals: FxHashMap::default(),
            shadowed: Vec::new(),
            local_uses: 0,
            parsed_names: FxHashMap::default(),
            greater: Greater::IsOperator,
            is_templated: false,
            depth: 0,
            backtracked: 0,
            exhausted: None,
        }
    }

    fn token_at(&self, position: usize) -> Token {
        match self.tokens.get(position) {
            Some(&token) => token,
            None => Token::new(TokenKind::EndOfFile, Symbol::EMPTY, self.range.end_span()),
        }
    }

    fn kind_at(&self, position: usize) -> TokenKind {
        self.tokens
            .get(position)
            .map_or(TokenKind::EndOfFile, |token| token.kind)
    }

    fn token(&self) -> Token {
        self.token_at(self.position)
    }

    fn kind(&self) -> TokenKind {
        self.kind_at(self.position)
    }

    fn peek(&self, ahead: usize) -> TokenKind {
        self.kind_at(self.position + ahead)
    }

    fn at(&self, kind: TokenKind) -> bool {
        self.kind() == kind
    }

    fn at_keyword(&self, keyword: Keyword) -> bool {
        self.at(TokenKind::Keyword(keyword))
    }

    fn bump(&mut self) -> Token {
        let token = self.token();
        self.position = self.tokens.len().min(self.position + 1);
        token
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        self.position += usize::from(found);
        found
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        self.eat(TokenKind::Keyword(keyword))
    }

    /// Takes an identifier with a meaning in this place only, such as `final`.
    fn eat_word(&mut self, word: Symbol) -> bool {
        self.token().symbol == word && self.eat(TokenKind::Identifier)
    }

    fn expect(&mut self, kind: TokenKind) -> Parsed<()> {
        if self.eat(kind) {
            return Ok(());
        }
        Err(Error {
            position: self.position,
            problem: Problem::ExpectedToken(kind),
        })
    }

    pub fn expect_end(&self) -> Parsed<()> {
        if self.at(TokenKind::EndOfFile) {
            Ok(())
        } else {
            self.expected("nothing more")
        }
    }

    fn identifier(&mut self) -> Parsed<Identifier> {
        self.optional_identifier()
            .map_or_else(|| self.expected("a name"), Ok)
    }

    fn optional_identifier(&mut self) -> Option<Identifier> {
        let Token { symbol, span, .. } = self.token();
        self.eat(TokenKind::Identifier)
            .then_some(Identifier { symbol, span })
    }

    fn spelling(&self, token: Token) -> &str {
        self.names.spelling(token.symbol)
    }

    /// From the token at `start` to the last one taken.
    fn span_from(&self, start: usize) -> Span {
        let first = self.token_at(start).span;
        if self.position > start {
            first.to(self.tokens[self.position - 1].span)
        } else {
            first
        }
    }

    fn expected<T>(&self, what: &'static str) -> Parsed<T> {
        Err(Error {
            position: self.position,
            problem: Problem::Expected(what),
        })
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Error {
        let problem = Problem::Other(Box::new(Diagnostic::error(span, message)));
        Error {
            position: self.position,
            problem,
        }
    }

    pub fn diagnostic(&mut self, error: Error) -> Diagnostic {
        let Error { position, problem } = self.exhausted.take().unwrap_or(error);
        // Past the range stands a real token, such as the brace that closes the body.
        let found = self.range.buffer.tokens[position.min(self.tokens.len())];
        let (wanted, span) = match problem {
            Problem::Other(diagnostic) => return *diagnostic,
            Problem::Expected(what) => (what.to_owned(), found.span),
            Problem::ExpectedToken(TokenKind::Semicolon) if position > 0 => {
                ("`;`".to_owned(), self.token_at(position - 1).span.after())
            }
            Problem::ExpectedToken(kind) => (
                format!("`{}`", kind.fixed_spelling().unwrap_or("end of line")),
                found.span,
            ),
        };
        let found = match (found.kind, found.kind.fixed_spelling()) {
            (TokenKind::EndOfFile, _) => "the end of the file".to_owned(),
            (TokenKind::PragmaEnd, _) => "the end of the line".to_owned(),
            (_, Some(spelling)) => format!("`{spelling}`"),
            (_, None) => format!("`{}`", self.spelling(found)),
        };
        Diagnostic::error(span, format!("expected {wanted} before {found}"))
    }

    /// Tries one reading, and on failure rewinds to where it began.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let (start, scope) = (self.position, self.shadowed.len());
        let result = read(self);
        if result.is_err() {
            self.rewind(start);
            self.leave_scope(scope);
        }
        result
    }

    fn rewind(&mut self, start: usize) {
        self.backtracked += self.position - start;
        self.position = start;
        if self.backtracked > BACKTRACKING_BUDGET {
            self.exhaust(format!(
                "this is too ambiguous: the parser backtracks over at most {BACKTRACKING_BUDGET} tokens"
            ));
        }
    }

    /// Takes the first reading if it works, else the second. If both fail, the one that got
    /// further explains the mistake best.
    fn either<T>(
        &mut self,
        first: impl FnOnce(&mut Self) -> Parsed<T>,
        second: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.attempt(first).or_else(|first_error| {
            second(self).map_err(|error| {
                if first_error.position >= error.position {
                    first_error
                } else {
                    error
                }
            })
        })
    }

    /// Every cycle in the grammar passes through here.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.allow_depth(self.depth + 1)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn allow_depth(&mut self, depth: usize) -> Parsed<()> {
        if depth > MAX_NESTING {
            self.exhaust(format!(
                "this nests more deeply than the limit of {MAX_NESTING} levels"
            ));
        }
        match &self.exhausted {
            Some(error) => Err(error.clone()),
            None => Ok(()),
        }
    }

    fn exhaust(&mut self, message: String) {
        if self.exhausted.is_none() {
            self.exhausted = Some(self.error(self.token().span, message));
        }
    }

    fn with_greater<T>(&mut self, greater: Greater, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.greater, greater);
        let result = read(self);
        self.greater = outer;
        result
    }

    fn bracketed<T>(
        &mut self,
        (open, close): (TokenKind, TokenKind),
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.expect(open)?;
        let inside = self.with_greater(Greater::IsOperator, read)?;
        self.expect(close)?;
        Ok(inside)
    }

    fn in_parens<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.bracketed((TokenKind::LeftParen, TokenKind::RightParen), read)
    }

    fn in_squares<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.bracketed((TokenKind::LeftBracket, TokenKind::RightBracket), read)
    }

    fn in_braces<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.bracketed((TokenKind::LeftBrace, TokenKind::RightBrace), read)
    }

    /// One item or more, with commas between.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(TokenKind::Comma) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items before `close`, which is left. Braces allow a comma after the last.
    fn list<T>(
        &mut self,
        close: TokenKind,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        let mut has_more = !self.at(close);
        while has_more {
            items.push(item(self)?);
            has_more =
                self.eat(TokenKind::Comma) && !(close == TokenKind::RightBrace && self.at(close));
        }
        Ok(items)
    }

    /// What follows `introducer`, if that is next.
    fn after<T>(
        &mut self,
        introducer: TokenKind,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        self.eat(introducer).then(|| read(self)).transpose()
    }

    fn declare(&mut self, name: Symbol, kind: NameKind) {
        let replaced = self.locals.insert(name, kind);
        self.shadowed.push((name, replaced));
    }

    /// Runs `read`, and then forgets the names that it declared.
    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.shadowed.len();
        let result = read(self);
        self.leave_scope(scope);
        result
    }

    fn leave_scope(&mut self, scope: usize) {
        for (name, replaced) in self.shadowed.drain(scope..).rev() {
            match replaced {
                Some(kind) => self.locals.insert(name, kind),
                None => self.locals.remove(&name),
            };
        }
    }
}

//! Macro expansion: recognising a use, collecting its arguments, and reading the result again.
//!
//! A macro's replacement is pushed onto a stack of pending tokens and read like any other input,
//! so macros in it expand in turn. Until its last token has been read the macro is marked as
//! expanding; its own name, met during that time, is flagged for good and never expands. That
//! is why `#define x (x + 1)` ends.

use std::sync::Arc;

use warpcc_source::Diagnostic;

use crate::lexer::tokenize;
use crate::macros::{Definition, Macro, MacroState, SpecialMacro};
use crate::preprocessor::{END, Preprocessor};
use crate::substitute::Arguments;
use crate::token::flag;
use crate::{Token, TokenKind};

/// How many tokens all macro expansions of a compilation may read and produce.
const MAX_EXPANDED_TOKENS: usize = 20_000_000;
/// How deeply macro uses may nest inside each other's arguments.
const MAX_ARGUMENT_DEPTH: usize = 1024;

impl Preprocessor<'_> {
    /// The next token that is not a macro use.
    #[inline]
    pub fn next_expanded(&mut self) -> Token {
        // The space before a macro goes to whatever comes next, even if the macro is empty.
        let mut spacing = 0;
        loop {
            let mut token = self.next_unexpanded();
            token.flags |= spacing;
            let is_macro =
                self.macros.state(token.symbol) == MacroState::Defined && token.is_word();
            if !is_macro || token.has(flag::NEVER_EXPANDS) || !self.expand(token) {
                return token;
            }
            spacing = token.flags & flag::SPACING;
        }
    }

    #[inline]
    pub fn next_unexpanded(&mut self) -> Token {
        self.finish_read_expansions();
        let Some(mut token) = self.pending.pop() else {
            return self.next_from_file();
        };
        if self.macros.state(token.symbol) == MacroState::Expanding {
            token.flags |= flag::NEVER_EXPANDS;
        }
        token
    }

    #[inline]
    fn finish_read_expansions(&mut self) {
        while let Some((name, _)) = self
            .expanding
            .pop_if(|(_, floor)| *floor >= self.pending.len())
        {
            self.macros.set_expanding(name, false);
        }
    }

    /// Makes `tokens` the next input, followed by an end-of-file token that nothing reads past.
    pub fn push_fenced(&mut self, tokens: &[Token]) {
        self.pending.push(END);
        self.pending.extend(tokens.iter().rev());
    }

    /// Expands `tokens` by themselves, as if nothing came after them.
    pub fn expand_alone(&mut self, tokens: &[Token]) -> Vec<Token> {
        if !tokens
            .iter()
            .any(|token| self.macros.is_defined(token.symbol))
        {
            return tokens.to_vec();
        }
        if self.argument_depth == MAX_ARGUMENT_DEPTH {
            let message =
                format!("macro arguments nest deeper than the limit of {MAX_ARGUMENT_DEPTH}");
            self.stop(Diagnostic::error(tokens[0].span, message));
            return Vec::new();
        }
        self.argument_depth += 1;
        self.push_fenced(tokens);
        let next = || Some(self.next_expanded()).filter(|token| token.kind != TokenKind::EndOfFile);
        let expanded = std::iter::from_fn(next).collect();
        self.argument_depth -= 1;
        expanded
    }

    /// Counts work against the expansion limit, and says whether there is still room.
    pub fn charge_expansion(&mut self, name: Token, tokens: usize) -> bool {
        self.expanded_tokens += tokens + 1;
        if self.expanded_tokens > MAX_EXPANDED_TOKENS {
            let message =
                format!("macro expansion exceeds the limit of {MAX_EXPANDED_TOKENS} tokens");
            self.stop(Diagnostic::error(name.span, message));
        }
        !self.has_stopped
    }

    /// Replaces the macro use that starts with `name`. Returns false if the name stays as it is.
    fn expand(&mut self, name: Token) -> bool {
        let definition = match self.macros.get(name.symbol) {
            Some(Macro::Parsed(definition)) => Arc::clone(definition),
            Some(&Macro::Special(special)) => return self.expand_special(special, name),
            Some(Macro::Unparsed(text)) => {
                let tokens = tokenize(&mut self.session.names, text, 0, self.options.standard);
                return self.define_on_first_use(name, &tokens) && self.expand(name);
            }
            None => return false,
        };
        if definition.is_plain {
            let body = definition.body.iter().map(|&token| Token {
                span: name.span,
                ..token
            });
            self.push_expansion(name, body);
            return true;
        }
        let mut arguments = Arguments::default();
        if definition.parameters.is_some() {
            if !self.take_left_parenthesis() {
                return false;
            }
            if !self.collect_arguments(name, &definition, &mut arguments) {
                return true;
            }
        }
        let replacement = self.substitute(name, &definition, &mut arguments);
        self.push_expansion(name, replacement.into_iter());
        true
    }

    fn define_on_first_use(&mut self, name: Token, line: &[Token]) -> bool {
        let rest = line.get(1..line.len() - 1).unwrap_or_default();
        match Definition::parse(END, rest) {
            Ok(definition) => self
                .macros
                .define(name.symbol, Macro::Parsed(Arc::new(definition))),
            Err(error) => {
                self.error(
                    name.span,
                    format!("this macro's definition is malformed: {}", error.message),
                );
                self.macros.undefine(name.symbol);
            }
        }
        self.macros.is_defined(name.symbol)
    }

    fn push_expansion(
        &mut self,
        name: Token,
        tokens: impl DoubleEndedIterator<Item = Token> + ExactSizeIterator,
    ) {
        if tokens.len() == 0 || !self.charge_expansion(name, tokens.len()) {
            return;
        }
        self.expanding.push((name.symbol, self.pending.len()));
        self.macros.set_expanding(name.symbol, true);
        let start = self.pending.len();
        self.pending.extend(tokens.rev());
        // Each copy of a string is decoded by itself, so a long one counts as many tokens.
        let strings = self.pending[start..]
            .iter()
            .filter(|token| token.kind == TokenKind::String);
        let bytes: usize = strings
            .map(|token| self.session.names[token.symbol].len())
            .sum();
        if bytes >= size_of::<Token>() {
            self.charge_expansion(name, bytes / size_of::<Token>());
        }
        if let Some(first) = self.pending.last_mut() {
            *first = first.spaced_like(name);
        }
    }

    /// Consumes the next token if it is `(`.
    pub fn take_left_parenthesis(&mut self) -> bool {
        let in_file = || {
            let file = self.open_files.last_mut()?;
            Some(file.ahead(self.session)[0])
        };
        let next = self.pending.last().copied().or_else(in_file);
        let found = next.is_some_and(|token| token.kind == TokenKind::LeftParen);
        if found {
            self.next_unexpanded();
        }
        found
    }

    /// Reads up to the `)` that matches a `(` just taken. Returns false after an error.
    fn collect_arguments(
        &mut self,
        name: Token,
        definition: &Definition,
        arguments: &mut Arguments,
    ) -> bool {
        let expected = definition.parameters.as_ref().map_or(0, Vec::len);
        let mut depth = 0_usize;
        loop {
            let token = self.next_unexpanded();
            let is_in_variadic_part = definition.is_variadic && arguments.count() + 1 == expected;
            match token.kind {
                TokenKind::EndOfFile => {
                    self.pending
                        .extend(Some(token).filter(|fence| fence.span.is_none()));
                    let macro_name = &self.session.names[name.symbol];
                    self.error(
                        name.span,
                        format!("the arguments of macro `{macro_name}` have no closing `)`"),
                    );
                    return false;
                }
                TokenKind::RightParen if depth == 0 => break,
                TokenKind::Comma if depth == 0 && !is_in_variadic_part => {
                    arguments.end_argument();
                    continue;
                }
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                _ => {}
            }
            arguments.tokens.push(token);
        }
        if expected > 0 || arguments.count() > 0 || !arguments.tokens.is_empty() {
            arguments.end_argument();
        }
        if definition.is_variadic && arguments.count() + 1 == expected {
            arguments.end_argument();
        }
        if arguments.count() != expected {
            let (macro_name, given) = (&self.session.names[name.symbol], arguments.count());
            let noun = if expected == 1 {
                "argument"
            } else {
                "arguments"
            };
            let message =
                format!("macro `{macro_name}` takes {expected} {noun} but is given {given}");
            self.error(name.span, message);
            return false;
        }
        self.charge_expansion(name, arguments.tokens.len())
    }

    fn expand_special(&mut self, special: SpecialMacro, name: Token) -> bool {
        let location = || self.session.sources.locate(name.span);
        let (kind, spelling) = match special {
            SpecialMacro::File => (
                TokenKind::String,
                format!("\"{}\"", escape(location().map_or("", |at| at.file_name))),
            ),
            SpecialMacro::Line => (
                TokenKind::Number,
                location().map_or(0, |at| at.line).to_string(),
            ),
            SpecialMacro::IncludeLevel => (
                TokenKind::Number,
                self.open_files.len().saturating_sub(1).to_string(),
            ),
            SpecialMacro::Counter => {
                self.counter += 1;
                (TokenKind::Number, (self.counter - 1).to_string())
            }
            SpecialMacro::Pragma => return self.expand_pragma_operator(name),
            SpecialMacro::HasInclude | SpecialMacro::HasFeature | SpecialMacro::Qualifier => {
                return false;
            }
        };
        let token = self.make_token(kind, &spelling, name);
        self.pending.push(token);
        true
    }
}

/// `text` as it is written inside a string literal.
pub(crate) fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

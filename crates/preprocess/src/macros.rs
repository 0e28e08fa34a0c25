//! Macro definitions, and the table that finds them by name.

use std::borrow::Cow;
use std::num::NonZeroU32;
use std::sync::Arc;

use warpcc_source::{Diagnostic, Interner, Span, Symbol, sym};

use crate::token::flag;
use crate::{Token, TokenKind};

#[derive(Clone, Debug)]
pub(crate) enum Macro {
    Parsed(Arc<Definition>),
    /// The text that follows `#define`, for a macro of ours that nothing has used yet.
    Unparsed(Cow<'static, str>),
    Special(SpecialMacro),
}

/// A macro that the preprocessor computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpecialMacro {
    File,
    Line,
    Counter,
    IncludeLevel,
    /// `_Pragma("...")`.
    Pragma,
    /// `__has_include` and `__has_include_next`, which only `#if` evaluates.
    HasInclude,
    /// `__has_attribute` and its kin, which only `#if` evaluates.
    HasFeature,
    /// A CUDA qualifier: a keyword to us, but code tests for it with `#ifdef`.
    Qualifier,
}

#[derive(Debug)]
pub(crate) struct Definition {
    /// `None` for a macro that is used without parentheses.
    pub parameters: Option<Vec<Symbol>>,
    /// Whether the last parameter takes all remaining arguments.
    pub is_variadic: bool,
    pub body: Vec<Token>,
    /// Whether the body is used as it stands: it has no parameters and no `##`.
    pub is_plain: bool,
    /// The name in the `#define`, or no span for a macro of ours.
    pub span: Span,
}

impl Definition {
    /// Reads what follows `#define NAME`.
    pub fn parse(name: Token, rest: &[Token]) -> Result<Definition, Diagnostic> {
        let mut definition = Definition {
            parameters: None,
            is_variadic: false,
            body: Vec::new(),
            is_plain: false,
            span: name.span,
        };
        let body = match rest {
            [open, list @ ..]
                if open.kind == TokenKind::LeftParen && !open.has(flag::AFTER_SPACE) =>
            {
                definition.parse_parameters(list).ok_or_else(|| {
                    Diagnostic::error(
                        open.span,
                        "a macro's parameters must be names, parted by commas and closed by `)`",
                    )
                })?
            }
            _ => rest,
        };
        let is_paste = |token: &&Token| token.kind == TokenKind::HashHash;
        if let Some(paste) = body
            .first()
            .filter(is_paste)
            .or(body.last().filter(is_paste))
        {
            return Err(Diagnostic::error(
                paste.span,
                "`##` needs a token on each side",
            ));
        }
        definition.is_plain =
            definition.parameters.is_none() && !body.iter().any(|token| is_paste(&token));
        definition.body = match body {
            [hash, pragma, words @ ..]
                if definition.is_plain
                    && hash.kind == TokenKind::Hash
                    && pragma.symbol == sym::PRAGMA =>
            {
                as_pragma_operator(*pragma, words)
            }
            _ => body.to_vec(),
        };
        Ok(definition)
    }

    /// Reads the parameter list after its `(`, and returns the body.
    fn parse_parameters<'a>(&mut self, tokens: &'a [Token]) -> Option<&'a [Token]> {
        let close = tokens
            .iter()
            .position(|token| token.kind == TokenKind::RightParen)?;
        let mut parameters = Vec::new();
        for parameter in tokens[..close]
            .split(|token| token.kind == TokenKind::Comma)
            .filter(|_| close > 0)
        {
            let (name, is_variadic) = match parameter {
                _ if self.is_variadic => return None,
                [name] if name.is_word() => (name.symbol, false),
                [dots] if dots.kind == TokenKind::Ellipsis => (sym::VA_ARGS, true),
                [name, dots] if name.is_word() && dots.kind == TokenKind::Ellipsis => {
                    (name.symbol, true)
                }
                _ => return None,
            };
            parameters.push(name);
            self.is_variadic = is_variadic;
        }
        self.parameters = Some(parameters);
        Some(&tokens[close + 1..])
    }

    /// Which parameter `token` names, if any.
    pub fn parameter_index(&self, token: Token) -> Option<usize> {
        let parameters = self.parameters.as_deref().filter(|_| token.is_word())?;
        parameters
            .iter()
            .position(|&parameter| parameter == token.symbol)
    }

    pub fn means_the_same_as(&self, other: &Definition) -> bool {
        let spelling = |token: &Token| (token.kind, token.symbol);
        self.parameters == other.parameters
            && self
                .body
                .iter()
                .map(spelling)
                .eq(other.body.iter().map(spelling))
    }
}

/// nvcc reads its preprocessor's output a second time, so `#define UNROLL #pragma unroll` works.
/// Here such a body becomes `__pragma(unroll)`.
fn as_pragma_operator(pragma: Token, words: &[Token]) -> Vec<Token> {
    let [open, close] = [TokenKind::LeftParen, TokenKind::RightParen]
        .map(|kind| Token::new(kind, Symbol::EMPTY, pragma.span));
    let operator = Token {
        symbol: sym::MICROSOFT_PRAGMA,
        ..pragma
    };
    [&[operator, open], words, &[close]].concat()
}

/// What is known about a name, in one byte, so that asking about every identifier is cheap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MacroState {
    #[default]
    Undefined,
    Defined,
    /// Its replacement is being read, and in there its name does not expand.
    Expanding,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MacroTable {
    /// Indexed by symbol.
    states: Vec<MacroState>,
    /// Indexed by symbol: where in `macros`, counting from 1, a name's latest definition is.
    places: Vec<Option<NonZeroU32>>,
    macros: Vec<Macro>,
}

impl MacroTable {
    #[inline]
    pub fn state(&self, name: Symbol) -> MacroState {
        self.states.get(name.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub fn is_defined(&self, name: Symbol) -> bool {
        self.state(name) != MacroState::Undefined
    }

    /// Makes room at once for the predefined macros and those of the usual headers.
    pub fn reserve_for_a_whole_file(&mut self) {
        const TYPICAL_MACROS: usize = 896;
        self.macros.reserve(TYPICAL_MACROS);
    }

    pub fn get(&self, name: Symbol) -> Option<&Macro> {
        let place = self.is_defined(name).then(|| self.places[name.index()])??;
        self.macros.get(place.get() as usize - 1)
    }

    pub fn define(&mut self, name: Symbol, definition: Macro) {
        if self.states.len() <= name.index() {
            let length = (name.index() + 1).next_power_of_two();
            self.states.resize(length, MacroState::Undefined);
            self.places.resize(length, None);
        }
        self.states[name.index()] = MacroState::Defined;
        if let Some(place) = self.places[name.index()] {
            self.macros[place.get() as usize - 1] = definition;
        } else {
            self.macros.push(definition);
            self.places[name.index()] = NonZeroU32::new(self.macros.len() as u32);
        }
    }

    /// Defines a macro from the text that would follow `#define`, reading only its name for now.
    pub fn define_lazily(
        &mut self,
        names: &mut Interner,
        text: impl Into<Cow<'static, str>>,
    ) -> Symbol {
        let text = text.into();
        let name_length = text
            .bytes()
            .position(|byte| matches!(byte, b' ' | b'\t' | b'('));
        let name = names.intern(&text[..name_length.unwrap_or(text.len())]);
        self.define(name, Macro::Unparsed(text));
        name
    }

    pub fn undefine(&mut self, name: Symbol) {
        if self.is_defined(name) {
            self.states[name.index()] = MacroState::Undefined;
        }
    }

    pub fn set_expanding(&mut self, name: Symbol, is_expanding: bool) {
        if self.is_defined(name) {
            self.states[name.index()] = if is_expanding {
                MacroState::Expanding
            } else {
                MacroState::Defined
            };
        }
    }
}

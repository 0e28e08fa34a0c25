//! The integer expressions of `#if` and `#elif`.

use warpcc_source::{Diagnostic, Interner, Keyword, Span, sym};

use crate::lexer::operator_named;
use crate::literal::{Encoding, Number, parse_character, parse_number};
use crate::macros::{Macro, SpecialMacro};
use crate::preprocessor::Preprocessor;
use crate::{Token, TokenKind as Kind};

/// How deeply the operators of one condition may nest.
const MAX_CONDITION_DEPTH: usize = 256;

/// What `__has_attribute`, `__has_cpp_attribute` and `__has_builtin` answer yes to.
const KNOWN_FEATURES: &[&str] = &[
    "aligned",
    "always_inline",
    "deprecated",
    "fallthrough",
    "maybe_unused",
    "nodiscard",
    "noinline",
    "noreturn",
    "packed",
    "unused",
    "__builtin_assume",
    "__builtin_bit_cast",
    "__builtin_expect",
    "__builtin_memcpy",
    "__builtin_unreachable",
];

impl Preprocessor<'_> {
    pub fn evaluate_condition(&mut self, directive: Token, line: &[Token]) -> bool {
        let tokens = self.expand_condition(line);
        let end = line.last().unwrap_or(&directive).span;
        let mut evaluator = Evaluator {
            names: &self.session.names,
            tokens: &tokens,
            end,
            depth: 0,
        };
        let value =
            evaluator
                .expression(0, true)
                .and_then(|value| match evaluator.tokens.first() {
                    Some(extra) => Err(Diagnostic::error(
                        extra.span,
                        "expected an operator in this condition",
                    )),
                    None => Ok(value),
                });
        value
            .map_err(|error| self.report(error))
            .is_ok_and(|value| value.bits != 0)
    }

    /// Expands macros, and replaces `defined X` and `__has_include(...)` with `true` or `false`.
    fn expand_condition(&mut self, line: &[Token]) -> Vec<Token> {
        self.push_fenced(line);
        let mut tokens = Vec::with_capacity(line.len());
        loop {
            let token = self.next_expanded();
            let answer = match self.macros.get(token.symbol) {
                _ if token.kind == Kind::EndOfFile => return tokens,
                _ if token.symbol == sym::DEFINED => {
                    self.query_operand().and_then(|operand| match operand[..] {
                        [name] if name.is_word() => Some(self.macros.is_defined(name.symbol)),
                        _ => None,
                    })
                }
                Some(Macro::Special(SpecialMacro::HasInclude)) => self
                    .query_operand()
                    .and_then(|operand| self.has_include(&operand)),
                Some(Macro::Special(SpecialMacro::HasFeature)) => {
                    self.query_operand().map(|operand| {
                        operand.last().is_some_and(|name| {
                            KNOWN_FEATURES.contains(&&self.session.names[name.symbol])
                        })
                    })
                }
                _ => {
                    tokens.push(Token {
                        kind: operator_named(token.symbol).unwrap_or(token.kind),
                        ..token
                    });
                    continue;
                }
            };
            if answer.is_none() {
                self.error(
                    token.span,
                    format!("`{}` needs a name", &self.session.names[token.symbol]),
                );
            }
            let keyword = if answer == Some(true) {
                Keyword::True
            } else {
                Keyword::False
            };
            tokens.push(Token::new(
                Kind::Keyword(keyword),
                keyword.symbol(),
                token.span,
            ));
        }
    }

    /// The unexpanded tokens in the parentheses that come next, or else the one next token.
    fn query_operand(&mut self) -> Option<Vec<Token>> {
        let is_parenthesised = self.take_left_parenthesis();
        let mut operand = Vec::new();
        while self.pending.last()?.kind != Kind::EndOfFile {
            let token = self.next_unexpanded();
            if is_parenthesised && token.kind == Kind::RightParen {
                return Some(operand);
            }
            operand.push(token);
            if !is_parenthesised {
                return Some(operand);
            }
        }
        None
    }
}

/// In a condition every value has 64 bits, and only its signedness varies.
#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value {
            bits: truth.into(),
            is_unsigned: false,
        }
    }
}

struct Evaluator<'a> {
    names: &'a Interner,
    tokens: &'a [Token],
    end: Span,
    depth: usize,
}

const UNARY_PRECEDENCE: u8 = 13;

fn precedence(operator: Kind) -> Option<u8> {
    Some(match operator {
        Kind::Comma => 1,
        Kind::Question => 2,
        Kind::PipePipe => 3,
        Kind::AmpAmp => 4,
        Kind::Pipe => 5,
        Kind::Caret => 6,
        Kind::Amp => 7,
        Kind::EqualEqual | Kind::BangEqual => 8,
        Kind::Less | Kind::LessEqual | Kind::Greater | Kind::GreaterEqual => 9,
        Kind::LessLess | Kind::GreaterGreater => 10,
        Kind::Plus | Kind::Minus => 11,
        Kind::Star | Kind::Slash | Kind::Percent => 12,
        _ => return None,
    })
}

impl Evaluator<'_> {
    /// Evaluates operators that bind tighter than `floor`. In an operand that is not `live`, such
    /// as the right side of `0 && x`, dividing by zero is no error.
    fn expression(&mut self, floor: u8, live: bool) -> Result<Value, Diagnostic> {
        self.depth += 1;
        if self.depth > MAX_CONDITION_DEPTH {
            let message =
                format!("this condition nests deeper than the limit of {MAX_CONDITION_DEPTH}");
            return Err(Diagnostic::error(self.end, message));
        }
        let mut left = self.operand(live)?;
        while let Some(&operator) = self.tokens.first()
            && let Some(level) = precedence(operator.kind).filter(|&level| level > floor)
        {
            self.tokens = &self.tokens[1..];
            let holds = left.bits != 0;
            left = match operator.kind {
                Kind::Question => {
                    let if_true = self.expression(0, live && holds)?;
                    self.expect(Kind::Colon)?;
                    let if_false = self.expression(level - 1, live && !holds)?;
                    let is_unsigned = if_true.is_unsigned || if_false.is_unsigned;
                    Value {
                        bits: if holds { if_true.bits } else { if_false.bits },
                        is_unsigned,
                    }
                }
                Kind::AmpAmp => (self.expression(level, live && holds)?.bits != 0 && holds).into(),
                Kind::PipePipe => {
                    (self.expression(level, live && !holds)?.bits != 0 || holds).into()
                }
                kind => match apply(kind, left, self.expression(level, live)?) {
                    None if live => {
                        return Err(Diagnostic::error(
                            operator.span,
                            "this condition divides by zero",
                        ));
                    }
                    value => value.unwrap_or(left),
                },
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self, live: bool) -> Result<Value, Diagnostic> {
        let missing = |span| Diagnostic::error(span, "expected an integer in this condition");
        let token = *self
            .tokens
            .split_off_first()
            .ok_or_else(|| missing(self.end))?;
        let spelling = token.spelling(self.names);
        match token.kind {
            Kind::Number => match parse_number(spelling) {
                Ok(Number::Integer(integer)) => Ok(Value {
                    bits: integer.value,
                    is_unsigned: integer.is_unsigned || integer.value > i64::MAX as u64,
                }),
                _ => Err(missing(token.span)),
            },
            Kind::Character => {
                let character = parse_character(spelling).map_err(|_| missing(token.span))?;
                let is_char =
                    character.encoding == Encoding::Ordinary && !character.is_multicharacter;
                Ok(Value {
                    bits: if is_char {
                        character.value as i8 as u64
                    } else {
                        character.value.into()
                    },
                    is_unsigned: false,
                })
            }
            Kind::Identifier | Kind::Keyword(_) => {
                self.skip_arguments_of_unknown_macro();
                Ok(token.is_keyword(Keyword::True).into())
            }
            Kind::LeftParen => {
                let value = self.expression(0, live)?;
                self.expect(Kind::RightParen).map(|()| value)
            }
            Kind::Plus | Kind::Minus | Kind::Tilde | Kind::Bang => {
                let value = self.expression(UNARY_PRECEDENCE, live)?;
                Ok(match token.kind {
                    Kind::Minus => Value {
                        bits: value.bits.wrapping_neg(),
                        ..value
                    },
                    Kind::Tilde => Value {
                        bits: !value.bits,
                        ..value
                    },
                    Kind::Bang => (value.bits == 0).into(),
                    _ => value,
                })
            }
            _ => Err(missing(token.span)),
        }
    }

    /// `#if VERSION_AT_LEAST(2, 3)` may use a macro of a header that we took as empty. Like any
    /// unknown name it counts as 0.
    fn skip_arguments_of_unknown_macro(&mut self) {
        let mut depth = 0;
        while let Some(token) = self
            .tokens
            .first()
            .filter(|token| depth > 0 || token.kind == Kind::LeftParen)
        {
            depth += i32::from(token.kind == Kind::LeftParen)
                - i32::from(token.kind == Kind::RightParen);
            self.tokens = &self.tokens[1..];
        }
    }

    fn expect(&mut self, kind: Kind) -> Result<(), Diagnostic> {
        match self.tokens.split_off_first() {
            Some(token) if token.kind == kind => Ok(()),
            other => {
                let message = format!(
                    "expected `{}` in this condition",
                    kind.fixed_spelling().unwrap_or("")
                );
                Err(Diagnostic::error(
                    other.map_or(self.end, |token| token.span),
                    message,
                ))
            }
        }
    }
}

/// The result of a binary operator, or `None` for a division by zero.
fn apply(operator: Kind, left: Value, right: Value) -> Option<Value> {
    let is_shift = matches!(operator, Kind::LessLess | Kind::GreaterGreater);
    let is_unsigned = left.is_unsigned || right.is_unsigned && !is_shift;
    let widen = |value: Value| {
        if is_unsigned {
            i128::from(value.bits)
        } else {
            i128::from(value.bits as i64)
        }
    };
    let (first, second) = (widen(left), widen(right));
    let result = match operator {
        Kind::Comma => return Some(right),
        Kind::EqualEqual => return Some((first == second).into()),
        Kind::BangEqual => return Some((first != second).into()),
        Kind::Less => return Some((first < second).into()),
        Kind::LessEqual => return Some((first <= second).into()),
        Kind::Greater => return Some((first > second).into()),
        Kind::GreaterEqual => return Some((first >= second).into()),
        Kind::Pipe => first | second,
        Kind::Caret => first ^ second,
        Kind::Amp => first & second,
        Kind::LessLess => first << right.bits.min(64),
        Kind::GreaterGreater => first >> right.bits.min(64),
        Kind::Plus => first + second,
        Kind::Minus => first - second,
        Kind::Slash => first.checked_div(second)?,
        Kind::Percent => first.checked_rem(second)?,
        _ => first.wrapping_mul(second),
    };
    Some(Value {
        bits: result as u64,
        is_unsigned,
    })
}

//! Looking ahead to choose between readings.
//!
//! Known names settle most questions. Two sorts are not known: names from headers that are never
//! read (`std::vector`, `FILE`), and members (`tile.at`), whose lookup needs the type of an
//! expression. For those, the tokens around the name decide.

use rustc_hash::FxHashSet;
use warpcc_preprocess::{Token, TokenKind};
use warpcc_source::{Keyword, Symbol};

use super::specifier::is_specifier;
use super::{Greater, Parser};
use crate::NameKind;

/// A `<` with no `>` within this many tokens compares, unless its name is a known template.
const ANGLE_LOOKAHEAD: usize = 256;

/// The text between a `<` and the `>` that would close it.
struct Angles {
    /// The position after the `>`.
    end: usize,
    /// Whether `a < this > b` would be a sensible expression, as `a < b && c > d` is.
    may_compare: bool,
}

impl Parser<'_> {
    /// Whether a type or another specifier starts here.
    pub(super) fn at_type(&mut self) -> bool {
        if !self.at_name() {
            return is_specifier(self.kind());
        }
        match self.peek_name() {
            Some((NameKind::Type | NameKind::TypeTemplate, _)) => true,
            Some((NameKind::Concept, end)) => self.token_at(end).is_keyword(Keyword::Auto),
            Some((NameKind::Unknown, end)) => {
                self.at_underlying_type() || self.follows_only_types(end)
            }
            _ => false,
        }
    }

    /// Whether no expression goes on as the tokens at `position` do: `x`, `const` or `*)`.
    fn follows_only_types(&self, position: usize) -> bool {
        let after_pointers = self.past_pointers(position);
        match self.kind_at(after_pointers) {
            TokenKind::Keyword(Keyword::Const | Keyword::Volatile | Keyword::Restrict) => true,
            TokenKind::Identifier => after_pointers == position,
            TokenKind::RightParen | TokenKind::Comma | TokenKind::Greater => {
                after_pointers > position
            }
            TokenKind::LeftBracket => self.kind_at(after_pointers + 1) == TokenKind::RightBracket,
            _ => false,
        }
    }

    fn past_pointers(&self, mut position: usize) -> usize {
        while matches!(
            self.kind_at(position),
            TokenKind::Star | TokenKind::Amp | TokenKind::AmpAmp
        ) {
            position += 1;
        }
        position
    }

    /// The position after the unknown name that starts here, if one does.
    pub(super) fn past_unknown_name(&mut self) -> Option<usize> {
        self.peek_name()
            .filter(|&(kind, _)| kind == NameKind::Unknown)
            .map(|(_, end)| end)
    }

    /// Whether the statement that starts here is worth trying as a declaration.
    pub(super) fn at_declaration(&mut self) -> bool {
        use TokenKind::{Colon, Comma, Equal, Identifier, LeftBrace, LeftBracket, Semicolon};
        // Most statements are told by their second token, with no lookup.
        let is_plain_expression = self.at(Identifier)
            && matches!(
                self.peek(1),
                Equal | LeftBracket | TokenKind::Dot | TokenKind::Arrow
            );
        if is_plain_expression {
            return false;
        }
        // `Mystery *p = ...` is of no use as a product.
        self.at_type()
            || self.past_unknown_name().is_some_and(|end| {
                let name = self.past_pointers(end);
                let next = self.kind_at(name + 1);
                self.kind_at(name) == Identifier
                    && matches!(
                        next,
                        Equal | Semicolon | Comma | Colon | LeftBracket | LeftBrace
                    )
            })
    }

    /// Whether the `(` here is worth trying as the start of a cast.
    pub(super) fn at_cast(&mut self) -> bool {
        self.position += 1;
        let is_cast = self.at_type()
            || self.past_unknown_name().is_some_and(|end| {
                self.kind_at(end) == TokenKind::RightParen
                    && (starts_only_operands(self.kind_at(end + 1))
                        || self.is_keyword_cast(end + 1))
            });
        self.position -= 1;
        is_cast
    }

    /// Whether something like `(float)` stands at `position`.
    fn is_keyword_cast(&self, position: usize) -> bool {
        self.kind_at(position) == TokenKind::LeftParen
            && is_specifier(self.kind_at(position + 1))
            && self.kind_at(position + 2) == TokenKind::RightParen
    }

    /// Whether the `<` here, after a name of unknown kind, opens template arguments.
    pub(super) fn seems_to_open_template_arguments(&mut self) -> bool {
        let Some(Angles { end, may_compare }) = self.closing_angle(self.position + 1) else {
            return false;
        };
        if self.starts_with_type_argument() {
            return true;
        }
        let name = self.token_at(self.position - 1).symbol;
        let is_template = || self.range.buffer.template_names().contains(&name);
        match self.kind_at(end) {
            TokenKind::LessLessLess | TokenKind::LeftBrace => true,
            // Here the `>` may as well close the enclosing list.
            _ if self.greater != Greater::IsOperator => {
                is_template() || self.closing_angle(end).is_some()
            }
            // The first half of `>>`.
            _ if self.token_at(end - 1).is_joined() => false,
            TokenKind::Semicolon | TokenKind::RightParen | TokenKind::Comma | TokenKind::Dot => {
                true
            }
            TokenKind::ColonColon => true,
            next @ (TokenKind::Identifier
            | TokenKind::LeftParen
            | TokenKind::Star
            | TokenKind::Amp) => {
                // A member template has to be called, so `box.min < x && box.max > x` compares.
                let before = self.kind_at(self.position.wrapping_sub(2));
                let is_member = matches!(before, TokenKind::Dot | TokenKind::Arrow);
                let fits_template = !is_member || next == TokenKind::LeftParen;
                let is_qualified = before == TokenKind::ColonColon;
                let starts_statement = self.position == self.range.start as usize + 1;
                !may_compare || is_qualified || starts_statement || (fits_template && is_template())
            }
            _ => false,
        }
    }

    /// Whether the `<` here is followed by a type, other than one that starts a value: `T(0)`.
    fn starts_with_type_argument(&mut self) -> bool {
        let start = self.position;
        self.position += 1;
        let is_type = self.at(TokenKind::Greater)
            || self.with_greater(Greater::ClosesTemplate, |parser| {
                parser.at_type()
                    && parser.type_name().is_ok_and(|ty| {
                        let is_value = ty
                            .declarator
                            .function()
                            .is_some_and(|it| it.parameters.is_empty());
                        let ends = matches!(
                            parser.kind(),
                            TokenKind::Comma | TokenKind::Greater | TokenKind::Ellipsis
                        );
                        ends && !is_value
                    })
            });
        self.rewind(start);
        is_type
    }

    /// Finds the first `>` from `position` on that closes no `<` opened on the way.
    fn closing_angle(&self, mut position: usize) -> Option<Angles> {
        use TokenKind as T;
        let (mut open, mut may_compare) = (0, false);
        for _ in 0..ANGLE_LOOKAHEAD {
            match self.kind_at(position) {
                T::Greater if open == 0 => {
                    return Some(Angles {
                        end: position + 1,
                        may_compare,
                    });
                }
                T::Greater => open -= 1,
                T::Less => open += 1,
                T::LeftParen | T::LeftBracket | T::LeftBrace => {
                    position = self.past_brackets(position)? - 1;
                }
                T::RightParen | T::RightBracket | T::RightBrace | T::Semicolon | T::EndOfFile => {
                    break;
                }
                T::Comma
                | T::AmpAmp
                | T::PipePipe
                | T::Amp
                | T::Pipe
                | T::Caret
                | T::Question
                | T::Colon
                | T::EqualEqual
                | T::BangEqual
                | T::Equal => may_compare = true,
                _ => {}
            }
            position += 1;
        }
        None
    }
}

/// Whether a token can start an operand, and cannot follow one.
fn starts_only_operands(kind: TokenKind) -> bool {
    use TokenKind::{Bang, Character, Identifier, Keyword, Number, String, Tilde};
    matches!(
        kind,
        Identifier | Keyword(_) | Number | Character | String | Bang | Tilde
    )
}

/// The names that `tokens` seem to declare as function templates: those before a `(` in the head
/// of a template declaration.
pub(crate) fn function_template_names(tokens: &[Token]) -> FxHashSet<Symbol> {
    let mut names = FxHashSet::default();
    let mut is_in_head = false;
    for pair in tokens.windows(2) {
        match (pair[0].kind, pair[1].kind) {
            (TokenKind::Keyword(Keyword::Template), TokenKind::Less) => is_in_head = true,
            (TokenKind::LeftBrace | TokenKind::Semicolon, _)
            | (TokenKind::RightParen, TokenKind::Colon) => is_in_head = false,
            (TokenKind::Identifier, TokenKind::LeftParen) if is_in_head => {
                names.insert(pair[0].symbol);
            }
            _ => {}
        }
    }
    names
}

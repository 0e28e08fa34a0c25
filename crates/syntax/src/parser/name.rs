//! Qualified names, operator names and template arguments.

use warpcc_preprocess::TokenKind;
use warpcc_source::{Keyword, Symbol};

use super::expression::{binary_operator, compound_assignment};
use super::{Greater, Parsed, Parser};
use crate::ast::{BinaryOp, Name, NamePart, NamePartKind, Operator, TemplateArgument, TypeOrExpr};
use crate::{NameKind, NameQuery};

/// Where a name stands, which decides what a `<` after it means.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum NameContext {
    /// Only a type or a declared name can stand here, so `<` always opens template arguments.
    Declaration,
    /// `<` may compare, so the name is looked up.
    Expression,
    /// After `.` or `->`, where lookup would need the type of the object.
    Member,
}

#[derive(Clone)]
pub(super) struct ParsedName {
    pub name: Name,
    /// `Unknown` unless the context was `Expression`.
    pub kind: NameKind,
    /// Whether the qualifier uses a name that only the parser knows, such as a template parameter.
    pub is_dependent: bool,
    uses_locals: bool,
    end: usize,
}

impl Parser<'_> {
    pub(super) fn at_name(&self) -> bool {
        match self.kind() {
            TokenKind::Identifier => true,
            TokenKind::ColonColon => !matches!(
                self.peek(1),
                TokenKind::Keyword(Keyword::New | Keyword::Delete)
            ),
            TokenKind::Keyword(Keyword::Decltype) => self.is_decltype_qualifier(self.position),
            _ => false,
        }
    }

    fn is_decltype_qualifier(&self, position: usize) -> bool {
        self.past_brackets(position + 1)
            .is_some_and(|end| self.continues_name(end))
    }

    /// Whether a `::` stands at `position`, other than that of a member pointer's `::*`.
    fn continues_name(&self, position: usize) -> bool {
        self.kind_at(position) == TokenKind::ColonColon
            && self.kind_at(position + 1) != TokenKind::Star
    }

    /// A name in a place where no expression can stand.
    pub(super) fn declared_name(&mut self) -> Parsed<Name> {
        Ok(self.name(NameContext::Declaration)?.name)
    }

    pub(super) fn name(&mut self, context: NameContext) -> Parsed<ParsedName> {
        let key = (self.position, context);
        if let Some(known) = self.parsed_names.get(&key) {
            self.position = known.end;
            self.local_uses += u32::from(known.uses_locals);
            return Ok(known.clone());
        }
        let parsed = self.nested(|parser| parser.uncached_name(context))?;
        let is_costly = |part: &NamePart| part.arguments.is_some() || part.identifier().is_none();
        if is_costly(&parsed.name.last) || parsed.name.qualifiers.iter().any(is_costly) {
            self.parsed_names.insert(key, parsed.clone());
        }
        Ok(parsed)
    }

    fn uncached_name(&mut self, context: NameContext) -> Parsed<ParsedName> {
        let (start, uses_before) = (self.position, self.local_uses);
        let is_global = self.eat(TokenKind::ColonColon);
        let mut qualifiers = Vec::new();
        loop {
            let part_start = self.position;
            let is_dependent = self.local_uses != uses_before;
            let says_template = self.eat_keyword(Keyword::Template);
            let part = self.name_part()?;
            let mut kind = NameKind::Unknown;
            if let NamePartKind::Identifier(identifier) = part {
                let is_first = !is_global && qualifiers.is_empty();
                let local = self.locals.get(&identifier).copied();
                if let Some(local) = local.filter(|_| is_first && context != NameContext::Member) {
                    self.local_uses += 1;
                    kind = local;
                } else if context == NameContext::Expression
                    && !is_dependent
                    && !self.continues_name(self.position)
                {
                    kind = self.look_up(is_global, &qualifiers, identifier);
                }
            }
            let is_template = self.at(TokenKind::Less)
                && match kind {
                    _ if says_template || context == NameContext::Declaration => true,
                    NameKind::Value | NameKind::Namespace => false,
                    NameKind::Unknown => !is_dependent && self.seems_to_open_template_arguments(),
                    _ => true,
                };
            let arguments = is_template.then(|| self.template_arguments()).transpose()?;
            let part = NamePart {
                kind: part,
                arguments: arguments.map(Into::into),
                span: self.span_from(part_start),
            };
            let can_qualify = matches!(
                part.kind,
                NamePartKind::Identifier(_) | NamePartKind::Decltype(_)
            );
            if !can_qualify || !self.continues_name(self.position) {
                let name = Name {
                    is_global,
                    qualifiers,
                    last: part,
                    span: self.span_from(start),
                };
                let uses_locals = self.local_uses != uses_before;
                return Ok(ParsedName {
                    name,
                    kind,
                    is_dependent,
                    uses_locals,
                    end: self.position,
                });
            }
            self.bump();
            qualifiers.push(part);
        }
    }

    fn look_up(
        &mut self,
        is_global: bool,
        qualifiers: &[NamePart],
        identifier: Symbol,
    ) -> NameKind {
        let member_of = self.member_of.as_ref();
        self.names.classify(NameQuery {
            is_global,
            qualifiers,
            identifier,
            member_of,
        })
    }

    /// The kind of an unqualified name.
    fn kind_of(&mut self, identifier: Symbol) -> NameKind {
        let local = self.locals.get(&identifier).copied();
        local.unwrap_or_else(|| self.look_up(false, &[], identifier))
    }

    /// The kind of the name that starts here, and the position after it. Nothing is taken.
    pub(super) fn peek_name(&mut self) -> Option<(NameKind, usize)> {
        let start = self.position;
        let is_simple = !matches!(self.peek(1), TokenKind::Less | TokenKind::ColonColon);
        if self.at(TokenKind::Identifier) && is_simple {
            return Some((self.kind_of(self.token().symbol), start + 1));
        }
        let parsed = self.at_name().then(|| self.name(NameContext::Expression));
        self.rewind(start);
        parsed?.ok().map(|parsed| (parsed.kind, parsed.end))
    }

    fn name_part(&mut self) -> Parsed<NamePartKind> {
        if self.eat(TokenKind::Tilde) {
            Ok(NamePartKind::Destructor(self.identifier()?.symbol))
        } else if self.eat_keyword(Keyword::Operator) {
            self.operator_name()
        } else if self.eat_keyword(Keyword::Decltype) {
            Ok(NamePartKind::Decltype(Box::new(
                self.in_parens(Self::expression)?,
            )))
        } else {
            Ok(NamePartKind::Identifier(self.identifier()?.symbol))
        }
    }

    fn operator_name(&mut self) -> Parsed<NamePartKind> {
        if let Some((operator, length)) = self.operator_ahead() {
            self.position += length;
            return Ok(NamePartKind::Operator(operator));
        }
        if self.eat(TokenKind::String) {
            return Ok(NamePartKind::LiteralOperator(self.identifier()?.symbol));
        }
        Ok(NamePartKind::Conversion(Box::new(
            self.type_with_pointers()?,
        )))
    }

    /// The operator that starts here, and how many tokens spell it.
    pub(super) fn operator_ahead(&self) -> Option<(Operator, usize)> {
        use TokenKind::{Greater, GreaterEqual, LeftBracket, LeftParen, RightBracket, RightParen};
        let (is_joined, next) = (self.token().is_joined(), self.peek(1));
        let is_array = next == LeftBracket && self.peek(2) == RightBracket;
        Some(match self.kind() {
            Greater if is_joined && next == GreaterEqual => {
                (Operator::CompoundAssign(BinaryOp::ShiftRight), 2)
            }
            Greater if is_joined => (Operator::Binary(BinaryOp::ShiftRight), 2),
            LeftParen if next == RightParen => (Operator::Call, 2),
            LeftBracket if next == RightBracket => (Operator::Index, 2),
            TokenKind::Keyword(Keyword::New) if is_array => (Operator::NewArray, 3),
            TokenKind::Keyword(Keyword::Delete) if is_array => (Operator::DeleteArray, 3),
            TokenKind::Keyword(Keyword::New) => (Operator::New, 1),
            TokenKind::Keyword(Keyword::Delete) => (Operator::Delete, 1),
            TokenKind::Equal => (Operator::Assign, 1),
            TokenKind::Bang => (Operator::Not, 1),
            TokenKind::Tilde => (Operator::Complement, 1),
            TokenKind::PlusPlus => (Operator::Increment, 1),
            TokenKind::MinusMinus => (Operator::Decrement, 1),
            TokenKind::Arrow => (Operator::Arrow, 1),
            kind => {
                let assignment = compound_assignment(kind).map(Operator::CompoundAssign);
                (
                    binary_operator(kind).map(Operator::Binary).or(assignment)?,
                    1,
                )
            }
        })
    }

    fn template_arguments(&mut self) -> Parsed<Vec<TemplateArgument>> {
        self.expect(TokenKind::Less)?;
        let arguments = self.with_greater(Greater::ClosesTemplate, |parser| {
            parser.list(TokenKind::Greater, Self::template_argument)
        })?;
        self.expect(TokenKind::Greater)?;
        Ok(arguments)
    }

    fn template_argument(&mut self) -> Parsed<TemplateArgument> {
        let as_type = |parser: &mut Self| {
            let ty = parser.type_name()?;
            match parser.kind() {
                TokenKind::Comma | TokenKind::Greater | TokenKind::Ellipsis => {
                    Ok(TypeOrExpr::Type(Box::new(ty)))
                }
                _ => parser.expected("`,` or `>`"),
            }
        };
        let as_value = |parser: &mut Self| Ok(TypeOrExpr::Expr(Box::new(parser.list_value()?)));
        let value = if self.at_type() {
            self.either(as_type, as_value)?
        } else {
            // `Mystery(int)` is no expression, so an unknown name in it was a type after all.
            self.either(as_value, as_type)?
        };
        Ok(TemplateArgument {
            value,
            is_expansion: self.eat(TokenKind::Ellipsis),
        })
    }
}

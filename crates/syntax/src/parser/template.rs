//! Template heads, explicit instantiations, concepts and `requires`.

use warpcc_preprocess::TokenKind;
use warpcc_source::Keyword;

use super::declarator::Doubt;
use super::name::NameContext;
use super::{Greater, Parsed, Parser, Place};
use crate::NameKind;
use crate::ast::{
    BinaryOp, DeclKind, Expr, ExprKind, Identifier, Requirement, Requires, Template,
    TemplateParameter, TemplateParameterKind,
};

impl Parser<'_> {
    pub(super) fn template(&mut self, place: Place) -> Parsed<DeclKind> {
        let is_extern = self.eat_keyword(Keyword::Extern);
        self.bump();
        if !self.at(TokenKind::Less) {
            let declaration = Box::new(self.declaration(place)?);
            return Ok(DeclKind::ExplicitInstantiation {
                is_extern,
                declaration,
            });
        }
        let parameters = self.template_parameters()?;
        let constraint = self.requires_clause()?;
        let start = self.position;
        self.is_templated = true;
        let declaration = self.declaration(place)?;
        let tokens = self.range.sibling(start..self.position);
        Ok(DeclKind::Template(Box::new(Template {
            parameters,
            constraint,
            declaration,
            tokens,
        })))
    }

    /// `<class T, int N>`. The parameters stay declared.
    pub(super) fn template_parameters(&mut self) -> Parsed<Vec<TemplateParameter>> {
        self.expect(TokenKind::Less)?;
        let parameters = self.with_greater(Greater::ClosesTemplate, |parser| {
            parser.list(TokenKind::Greater, |parser| {
                parser.nested(Self::template_parameter)
            })
        })?;
        self.expect(TokenKind::Greater)?;
        Ok(parameters)
    }

    fn template_parameter(&mut self) -> Parsed<TemplateParameter> {
        let start = self.position;
        let (name, is_pack, kind);
        if self.eat_keyword(Keyword::Template) {
            let parameters = self.scoped(Self::template_parameters)?;
            if !self.eat_keyword(Keyword::Class) && !self.eat_keyword(Keyword::Typename) {
                return self.expected("`class`");
            }
            (is_pack, name) = self.type_parameter_name(NameKind::TypeTemplate);
            let default = self.after(TokenKind::Equal, Self::declared_name)?;
            kind = TemplateParameterKind::Template {
                parameters,
                default,
            };
        } else if self.at_type_parameter() {
            let is_plain = self.eat_keyword(Keyword::Class) || self.eat_keyword(Keyword::Typename);
            let concept = (!is_plain).then(|| self.declared_name()).transpose()?;
            (is_pack, name) = self.type_parameter_name(NameKind::Type);
            let default = self.after(TokenKind::Equal, Self::type_name)?.map(Box::new);
            kind = TemplateParameterKind::Type { concept, default };
        } else {
            let parameter = self.parameter()?;
            let declared = parameter.declarator.name.as_ref();
            name = declared.and_then(|it| {
                Some(Identifier {
                    symbol: it.as_identifier()?,
                    span: it.span,
                })
            });
            is_pack = parameter.declarator.is_pack;
            kind = TemplateParameterKind::Value(Box::new(parameter));
        }
        Ok(TemplateParameter {
            name,
            is_pack,
            kind,
            span: self.span_from(start),
        })
    }

    /// Whether a type parameter starts here. `typename T::size_type n` is a value.
    fn at_type_parameter(&mut self) -> bool {
        if self.at_keyword(Keyword::Class) || self.at_keyword(Keyword::Typename) {
            let next = self.peek(1 + usize::from(self.peek(1) == TokenKind::Identifier));
            use TokenKind::{Comma, Ellipsis, Equal, Greater};
            return matches!(next, Comma | Greater | Equal | Ellipsis);
        }
        self.peek_name().is_some_and(|(kind, end)| {
            kind == NameKind::Concept && !self.token_at(end).is_keyword(Keyword::Auto)
        })
    }

    /// `... Name`, of which either part may be absent.
    fn type_parameter_name(&mut self, kind: NameKind) -> (bool, Option<Identifier>) {
        let (is_pack, name) = (self.eat(TokenKind::Ellipsis), self.optional_identifier());
        if let Some(name) = name {
            self.declare(name.symbol, kind);
        }
        (is_pack, name)
    }

    pub(super) fn concept(&mut self) -> Parsed<DeclKind> {
        self.bump();
        let name = self.identifier()?;
        self.expect(TokenKind::Equal)?;
        let constraint = self.conditional()?;
        self.terminated(DeclKind::Concept { name, constraint })
    }

    pub(super) fn requires_clause(&mut self) -> Parsed<Option<Expr>> {
        self.after(TokenKind::Keyword(Keyword::Requires), |parser| {
            parser.constraint(BinaryOp::LogicalOr)
        })
    }

    /// Operands joined by `op`. Only primary expressions may be operands, so that the `(` or `{`
    /// of the declaration is not taken for a call or a construction.
    fn constraint(&mut self, op: BinaryOp) -> Parsed<Expr> {
        let start = self.position;
        let is_or = op == BinaryOp::LogicalOr;
        let left = if is_or {
            self.constraint(BinaryOp::LogicalAnd)?
        } else if self.at_name() && self.peek(1) != TokenKind::LeftParen {
            let name = self.name(NameContext::Expression)?.name;
            self.expr(ExprKind::Name(Box::new(name)), start)
        } else {
            self.primary()?
        };
        if !self.eat(if is_or {
            TokenKind::PipePipe
        } else {
            TokenKind::AmpAmp
        }) {
            return Ok(left);
        }
        let right = self.nested(|parser| parser.constraint(op))?;
        Ok(self.expr(ExprKind::Binary(op, Box::new(left), Box::new(right)), start))
    }

    /// What follows `requires` in an expression.
    pub(super) fn requires_expression(&mut self) -> Parsed<Requires> {
        self.scoped(|parser| {
            let mut parameters = Vec::new();
            if parser.at(TokenKind::LeftParen) {
                parameters = parser.parameters(Doubt::None)?.parameters;
            }
            let mut requirements = Vec::new();
            parser.in_braces(|parser| {
                while !parser.at(TokenKind::RightBrace) {
                    let requirement = parser.requirement()?;
                    requirements.push(parser.terminated(requirement)?);
                }
                Ok(())
            })?;
            Ok(Requires {
                parameters,
                requirements,
            })
        })
    }

    fn requirement(&mut self) -> Parsed<Requirement> {
        if self.eat_keyword(Keyword::Typename) {
            Ok(Requirement::Type(self.declared_name()?))
        } else if self.eat_keyword(Keyword::Requires) {
            Ok(Requirement::Holds(self.expression()?))
        } else if self.at(TokenKind::LeftBrace) {
            let expr = self.in_braces(Self::expression)?;
            Ok(Requirement::Valid {
                expr,
                is_noexcept: self.eat_keyword(Keyword::Noexcept),
                concept: self.after(TokenKind::Arrow, Self::declared_name)?,
            })
        } else {
            Ok(Requirement::Valid {
                expr: self.expression()?,
                is_noexcept: false,
                concept: None,
            })
        }
    }
}

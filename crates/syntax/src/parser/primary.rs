//! The operands that expressions are built from: names, constructions, casts with keywords,
//! parentheses and folds, and the builtins that take types.

use warpcc_preprocess::TokenKind;
use warpcc_source::Keyword;

use super::name::NameContext;
use super::specifier::is_specifier;
use super::{Greater, Parsed, Parser};
use crate::NameKind;
use crate::ast::{
    CastKind, Designator, Expr, ExprKind, Literal, Name, Operator, Specifiers, TemplateArgument,
    TypeName, TypeOrExpr, TypeSpecifier, TypeTrait,
};

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Parsed<Expr> {
        let start = self.position;
        let kind = match self.kind() {
            TokenKind::Number | TokenKind::Character | TokenKind::String => self.literal()?,
            TokenKind::LeftParen => self.in_parens(Self::parenthesised)?,
            TokenKind::LeftBracket => ExprKind::Lambda(Box::new(self.scoped(Self::lambda)?)),
            _ if self.at_name() || self.at_keyword(Keyword::Operator) => {
                return self.named_operand();
            }
            TokenKind::Keyword(_) if is_specifier(self.kind()) => {
                let specifiers = self.type_specifiers()?;
                return self.construction(self.plain_type(specifiers), start);
            }
            TokenKind::Keyword(keyword) => self.keyword_operand(keyword)?,
            _ => return self.expected("an expression"),
        };
        Ok(self.expr(kind, start))
    }

    fn keyword_operand(&mut self, keyword: Keyword) -> Parsed<ExprKind> {
        self.bump();
        Ok(match keyword {
            Keyword::True => ExprKind::Literal(Literal::Bool(true)),
            Keyword::False => ExprKind::Literal(Literal::Bool(false)),
            Keyword::Nullptr => ExprKind::Literal(Literal::Nullptr),
            Keyword::This => ExprKind::This,
            Keyword::StaticCast => self.named_cast(CastKind::Static)?,
            Keyword::ReinterpretCast => self.named_cast(CastKind::Reinterpret)?,
            Keyword::ConstCast => self.named_cast(CastKind::Const)?,
            Keyword::DynamicCast => self.named_cast(CastKind::Dynamic)?,
            Keyword::Noexcept => ExprKind::Noexcept(Box::new(self.in_parens(Self::expression)?)),
            Keyword::Typeid => ExprKind::Typeid(self.in_parens(Self::type_or_expression)?),
            Keyword::Requires => ExprKind::Requires(Box::new(self.requires_expression()?)),
            _ => {
                self.position -= 1;
                return self.expected("an expression");
            }
        })
    }

    fn named_cast(&mut self, kind: CastKind) -> Parsed<ExprKind> {
        self.expect(TokenKind::Less)?;
        let ty = self.with_greater(Greater::ClosesTemplate, Self::type_name)?;
        self.expect(TokenKind::Greater)?;
        Ok(ExprKind::Cast(
            kind,
            Box::new(ty),
            Box::new(self.in_parens(Self::expression)?),
        ))
    }

    fn named_operand(&mut self) -> Parsed<Expr> {
        use TokenKind::{ColonColon, LeftBrace, LeftParen, Less};
        let start = self.position;
        let needs_lookup = matches!(self.peek(1), LeftParen | LeftBrace | Less | ColonColon);
        if !needs_lookup && let Some(identifier) = self.optional_identifier() {
            self.local_uses += u32::from(self.locals.contains_key(&identifier.symbol));
            return Ok(self.expr(ExprKind::Name(Box::new(Name::simple(identifier))), start));
        }
        if let Some(builtin) = self.builtin()? {
            return Ok(self.expr(builtin, start));
        }
        let parsed = self.name(NameContext::Expression)?;
        let constructs = match parsed.kind {
            NameKind::Type | NameKind::TypeTemplate => matches!(self.kind(), LeftParen | LeftBrace),
            NameKind::Unknown => self.at(LeftBrace),
            _ => false,
        };
        if constructs {
            let specifiers = self.specifiers_of(Some(TypeSpecifier::Named(parsed.name)), start);
            return self.construction(self.plain_type(specifiers), start);
        }
        Ok(self.expr(ExprKind::Name(Box::new(parsed.name)), start))
    }

    fn plain_type(&self, specifiers: Specifiers) -> Box<TypeName> {
        Box::new(TypeName {
            span: specifiers.span,
            specifiers,
            declarator: self.empty_declarator(),
        })
    }

    /// The `(a, b)` or `{a, b}` after a type.
    pub(super) fn construction(&mut self, ty: Box<TypeName>, start: usize) -> Parsed<Expr> {
        let is_braced = self.at(TokenKind::LeftBrace);
        let arguments = if is_braced {
            self.braced_elements()?
        } else {
            self.arguments()?
        };
        Ok(self.expr(
            ExprKind::Construct {
                ty,
                arguments,
                is_braced,
            },
            start,
        ))
    }

    /// What stands inside parentheses: an expression, a fold or a block.
    fn parenthesised(&mut self) -> Parsed<ExprKind> {
        if self.at(TokenKind::LeftBrace) {
            return Ok(ExprKind::Statements(self.body()?));
        }
        if self.eat(TokenKind::Ellipsis) {
            let op = self.fold_operator()?;
            return Ok(ExprKind::Fold {
                op,
                left: None,
                right: Some(Box::new(self.unary()?)),
            });
        }
        let left = Box::new(self.expression()?);
        let is_fold = self
            .operator_ahead()
            .is_some_and(|(_, length)| self.peek(length) == TokenKind::Ellipsis);
        if !is_fold {
            return Ok(ExprKind::Paren(left));
        }
        let (op, mut right) = (self.fold_operator()?, None);
        self.bump();
        if !self.at(TokenKind::RightParen) {
            if self.fold_operator()? != op {
                return self.expected("the same operator on both sides of `...`");
            }
            right = Some(Box::new(self.unary()?));
        }
        Ok(ExprKind::Fold {
            op,
            left: Some(left),
            right,
        })
    }

    fn fold_operator(&mut self) -> Parsed<Operator> {
        match self.operator_ahead() {
            Some((
                op @ (Operator::Binary(_) | Operator::Assign | Operator::CompoundAssign(_)),
                length,
            )) => {
                self.position += length;
                Ok(op)
            }
            _ => self.expected("a binary operator"),
        }
    }

    /// A call of a builtin that takes a type, if one starts here.
    fn builtin(&mut self) -> Parsed<Option<ExprKind>> {
        if !self.at(TokenKind::Identifier) || self.peek(1) != TokenKind::LeftParen {
            return Ok(None);
        }
        let Some(name) = self.spelling(self.token()).strip_prefix("__") else {
            return Ok(None);
        };
        let (is_offsetof, question) = (name == "builtin_offsetof", type_trait(name));
        if !is_offsetof && question.is_none() && name != "builtin_bit_cast" {
            return Ok(None);
        }
        self.bump();
        let operands = |parser: &mut Self| {
            if let Some(question) = question {
                return Ok(ExprKind::TypeTrait(
                    question,
                    parser.separated(Self::trait_argument)?,
                ));
            }
            let ty = Box::new(parser.type_name()?);
            parser.expect(TokenKind::Comma)?;
            if is_offsetof {
                let first = Designator::Field(parser.identifier()?);
                return Ok(ExprKind::Offsetof(ty, parser.designators(vec![first])?));
            }
            Ok(ExprKind::Cast(
                CastKind::Bit,
                ty,
                Box::new(parser.assignment()?),
            ))
        };
        self.in_parens(operands).map(Some)
    }

    fn trait_argument(&mut self) -> Parsed<TemplateArgument> {
        let value = TypeOrExpr::Type(Box::new(self.type_name()?));
        Ok(TemplateArgument {
            value,
            is_expansion: self.eat(TokenKind::Ellipsis),
        })
    }
}

/// The trait that `__name` asks for.
fn type_trait(name: &str) -> Option<TypeTrait> {
    Some(match name {
        "is_same" | "is_same_as" => TypeTrait::IsSame,
        "is_base_of" => TypeTrait::IsBaseOf,
        "is_convertible" | "is_convertible_to" => TypeTrait::IsConvertible,
        "is_class" => TypeTrait::IsClass,
        "is_union" => TypeTrait::IsUnion,
        "is_enum" => TypeTrait::IsEnum,
        "is_empty" => TypeTrait::IsEmpty,
        "is_final" => TypeTrait::IsFinal,
        "is_abstract" => TypeTrait::IsAbstract,
        "is_aggregate" => TypeTrait::IsAggregate,
        "is_polymorphic" => TypeTrait::IsPolymorphic,
        "is_pod" => TypeTrait::IsPod,
        "is_trivial" => TypeTrait::IsTrivial,
        "is_literal_type" => TypeTrait::IsLiteralType,
        "is_standard_layout" => TypeTrait::IsStandardLayout,
        "is_trivially_copyable" => TypeTrait::IsTriviallyCopyable,
        "is_constructible" => TypeTrait::IsConstructible,
        "is_trivially_constructible" => TypeTrait::IsTriviallyConstructible,
        "is_nothrow_constructible" => TypeTrait::IsNothrowConstructible,
        "is_assignable" => TypeTrait::IsAssignable,
        "is_trivially_assignable" => TypeTrait::IsTriviallyAssignable,
        "is_nothrow_assignable" => TypeTrait::IsNothrowAssignable,
        "is_destructible" => TypeTrait::IsDestructible,
        "is_trivially_destructible" | "has_trivial_destructor" => {
            TypeTrait::IsTriviallyDestructible
        }
        "has_virtual_destructor" => TypeTrait::HasVirtualDestructor,
        _ => return None,
    })
}

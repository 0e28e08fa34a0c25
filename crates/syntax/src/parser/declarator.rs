//! Declarators: the `*p[3]` of `int *p[3]`, with parameter lists and the types of casts.

use warpcc_preprocess::TokenKind;
use warpcc_source::Keyword;

use super::name::NameContext;
use super::specifier::is_specifier;
use super::{Greater, Parsed, Parser, Place};
use crate::NameKind;
use crate::ast::{
    Attribute, Declarator, Derivation, Name, Noexcept, Parameter, Qualifiers, RefKind, Signature,
    TypeName,
};

/// What a declarator declares, which decides the meaning of its parentheses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// It has a name, and in some places a `(` after that may start an initialiser.
    Named(Place),
    /// It may have a name.
    Parameter,
    /// It has none.
    Abstract,
}

/// How sure we are that a `(` opens parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubt {
    None,
    /// They are parameters unless one starts with a known value: `void print(FILE);`.
    Slight,
    /// They are parameters only if each starts with a type: `Matrix m(rows, columns);`.
    Strong,
}

impl Parser<'_> {
    pub(super) fn type_name(&mut self) -> Parsed<TypeName> {
        let start = self.position;
        let specifiers = self.type_specifiers()?;
        let declarator = self.declarator(Form::Abstract)?;
        Ok(TypeName {
            specifiers,
            declarator,
            span: self.span_from(start),
        })
    }

    /// A type without parentheses or bounds, as after `operator` and `new`.
    pub(super) fn type_with_pointers(&mut self) -> Parsed<TypeName> {
        let start = self.position;
        let specifiers = self.type_specifiers()?;
        let declarator = self.pointer_declarator()?;
        Ok(TypeName {
            specifiers,
            declarator,
            span: self.span_from(start),
        })
    }

    pub(super) fn empty_declarator(&self) -> Declarator {
        let (derivations, attributes) = (Vec::new(), Vec::new());
        Declarator {
            name: None,
            derivations,
            is_pack: false,
            attributes,
            span: self.token().span,
        }
    }

    /// The `*`, `&` and `Class::*` with which a declarator starts.
    pub(super) fn pointer_declarator(&mut self) -> Parsed<Declarator> {
        let mut declarator = self.empty_declarator();
        loop {
            self.attributes_into(&mut declarator.attributes)?;
            let derivation = if let Some(kind) = self.reference() {
                // A reference may be `__restrict__`.
                self.qualifiers(&mut Qualifiers::default());
                Derivation::Reference(kind)
            } else if self.eat(TokenKind::Star) {
                Derivation::Pointer(self.pointer_qualifiers(&mut declarator)?)
            } else if self.at_member_pointer() {
                let class = Box::new(self.declared_name()?);
                self.position += 2;
                Derivation::MemberPointer(class, self.pointer_qualifiers(&mut declarator)?)
            } else {
                return Ok(declarator);
            };
            declarator.derivations.push(derivation);
        }
    }

    fn reference(&mut self) -> Option<RefKind> {
        let lvalue = self.eat(TokenKind::Amp).then_some(RefKind::Lvalue);
        lvalue.or_else(|| self.eat(TokenKind::AmpAmp).then_some(RefKind::Rvalue))
    }

    fn pointer_qualifiers(&mut self, declarator: &mut Declarator) -> Parsed<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        self.qualifiers(&mut qualifiers);
        self.attributes_into(&mut declarator.attributes)?;
        self.qualifiers(&mut qualifiers);
        Ok(qualifiers)
    }

    fn at_member_pointer(&mut self) -> bool {
        let is_compound = matches!(self.peek(1), TokenKind::ColonColon | TokenKind::Less);
        if !self.at_name() || (self.at(TokenKind::Identifier) && !is_compound) {
            return false;
        }
        let start = self.position;
        let found = self.declared_name().is_ok()
            && self.at(TokenKind::ColonColon)
            && self.peek(1) == TokenKind::Star;
        self.rewind(start);
        found
    }

    pub(super) fn declarator(&mut self, form: Form) -> Parsed<Declarator> {
        let start = self.position;
        let mut declarator = self.pointer_declarator()?;
        let mut inner = Vec::new();
        if self.at_nested_declarator(form) {
            let nested =
                self.nested(|parser| parser.in_parens(|parser| parser.declarator(form)))?;
            (declarator.name, declarator.is_pack) = (nested.name, nested.is_pack);
            declarator.attributes.extend(nested.attributes);
            inner = nested.derivations;
        } else if form != Form::Abstract {
            self.declarator_name(&mut declarator, form)?;
        }
        let pointers = declarator.derivations.len();
        while let Some(suffix) = self.declarator_suffix(&mut declarator, form, !inner.is_empty())? {
            declarator.derivations.push(suffix);
        }
        self.allow_depth(declarator.derivations.len())?;
        // In `a[2][3]` the element of `a` is built first.
        declarator.derivations[pointers..].reverse();
        declarator.derivations.append(&mut inner);
        declarator.span = self.span_from(start);
        Ok(declarator)
    }

    fn declarator_name(&mut self, declarator: &mut Declarator, form: Form) -> Parsed<()> {
        declarator.is_pack = self.eat(TokenKind::Ellipsis);
        if form == Form::Parameter {
            declarator.name = self.optional_identifier().map(Name::simple);
            return Ok(());
        }
        let parsed = self.name(NameContext::Declaration)?;
        if parsed.name.is_qualified() && !parsed.is_dependent {
            self.member_of = Some(parsed.name.clone());
        }
        declarator.name = Some(parsed.name);
        Ok(())
    }

    /// Whether the `(` here groups a declarator, as in `(*f)`, and opens no parameter list.
    fn at_nested_declarator(&mut self, form: Form) -> bool {
        if !self.at(TokenKind::LeftParen) {
            return false;
        }
        self.position += 1;
        let is_nested = match self.kind() {
            _ if matches!(form, Form::Named(_)) => true,
            TokenKind::Star | TokenKind::Amp | TokenKind::AmpAmp | TokenKind::LeftParen => true,
            TokenKind::Identifier if form == Form::Parameter && !self.at_type() => true,
            _ => self.at_member_pointer(),
        };
        self.position -= 1;
        is_nested
    }

    fn declarator_suffix(
        &mut self,
        declarator: &mut Declarator,
        form: Form,
        follows_pointer: bool,
    ) -> Parsed<Option<Derivation>> {
        self.attributes_into(&mut declarator.attributes)?;
        if self.at(TokenKind::LeftBracket) {
            let bound = self.in_squares(|parser| {
                let has_bound = !parser.at(TokenKind::RightBracket);
                has_bound
                    .then(|| parser.expression().map(Box::new))
                    .transpose()
            })?;
            return Ok(Some(Derivation::Array(bound)));
        }
        if !self.at(TokenKind::LeftParen) {
            return Ok(None);
        }
        let doubt = match form {
            // `function<void(Mystery, int)>`: no template argument is built from two values.
            Form::Abstract
                if self.greater == Greater::ClosesTemplate
                    && self.count_in_parens(TokenKind::Comma, self.position + 1) > 0 =>
            {
                Doubt::Slight
            }
            Form::Parameter | Form::Abstract if !follows_pointer => Doubt::Strong,
            Form::Parameter | Form::Abstract | Form::Named(Place::Class) => Doubt::None,
            Form::Named(_) if self.only_parameters_fit() => Doubt::None,
            Form::Named(Place::Block) if !follows_pointer => Doubt::Strong,
            Form::Named(_) => Doubt::Slight,
        };
        let signature = self.attempt(|parser| parser.signature(doubt, &mut declarator.attributes));
        match signature {
            Ok(signature) => Ok(Some(Derivation::Function(Box::new(signature)))),
            // A list that went wrong after a whole parameter is no initialiser either.
            Err(error) if doubt == Doubt::None || self.starts_with_named_parameter() => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// Whether what follows the parentheses here cannot follow an initialiser.
    fn only_parameters_fit(&self) -> bool {
        self.past_brackets(self.position).is_some_and(|end| {
            use TokenKind::{Arrow, Colon, Equal, LeftBrace};
            matches!(self.kind_at(end), LeftBrace | Arrow | Colon | Equal)
                || self.token_at(end).is_keyword(Keyword::Const)
        })
    }

    fn starts_with_named_parameter(&self) -> bool {
        matches!(self.peek(1), TokenKind::Keyword(Keyword::Const))
            || (is_specifier(self.peek(1))
                && !self
                    .token_at(self.position + 1)
                    .is_keyword(Keyword::Typename)
                && matches!(self.peek(2), TokenKind::Identifier | TokenKind::Star))
    }

    fn signature(&mut self, doubt: Doubt, attributes: &mut Vec<Attribute>) -> Parsed<Signature> {
        self.nested(|parser| {
            parser.scoped(|parser| {
                let mut signature = parser.parameters(doubt)?;
                parser.signature_tail(&mut signature, attributes)?;
                Ok(signature)
            })
        })
    }

    /// `(int a, ...)`. The parameters stay declared.
    pub(super) fn parameters(&mut self, doubt: Doubt) -> Parsed<Signature> {
        self.in_parens(|parser| {
            let mut signature = Signature::default();
            if parser.peek(1) == TokenKind::RightParen {
                parser.eat_keyword(Keyword::Void);
            }
            let mut has_more = !parser.at(TokenKind::RightParen);
            while has_more && !parser.at(TokenKind::Ellipsis) {
                let is_type = doubt == Doubt::None
                    || parser.at_standard_attribute()
                    || parser.at_type()
                    || (doubt == Doubt::Slight && parser.past_unknown_name().is_some());
                if !is_type {
                    return parser.expected("a parameter");
                }
                signature.parameters.push(parser.parameter()?);
                has_more = parser.eat(TokenKind::Comma);
            }
            signature.is_variadic = parser.eat(TokenKind::Ellipsis);
            Ok(signature)
        })
    }

    pub(super) fn parameter(&mut self) -> Parsed<Parameter> {
        let start = self.position;
        let specifiers = self.type_specifiers()?;
        let declarator = self.declarator(Form::Parameter)?;
        if let Some(name) = declarator
            .name
            .as_ref()
            .and_then(|name| name.as_identifier())
        {
            self.declare(name, NameKind::Value);
        }
        let default = self
            .after(TokenKind::Equal, Self::list_value)?
            .map(Box::new);
        Ok(Parameter {
            specifiers,
            declarator,
            default,
            span: self.span_from(start),
        })
    }

    /// What follows a parameter list: `const & noexcept -> int`.
    pub(super) fn signature_tail(
        &mut self,
        signature: &mut Signature,
        attributes: &mut Vec<Attribute>,
    ) -> Parsed<()> {
        self.qualifiers(&mut signature.qualifiers);
        signature.ref_qualifier = self.reference();
        if self.eat_keyword(Keyword::Noexcept) {
            signature.noexcept = if self.at(TokenKind::LeftParen) {
                Noexcept::If(Box::new(self.in_parens(Self::expression)?))
            } else {
                Noexcept::Yes
            };
        } else if self.eat_keyword(Keyword::Throw) && self.skip_brackets()?.is_empty() {
            signature.noexcept = Noexcept::Yes;
        }
        self.attributes_into(attributes)?;
        signature.trailing_return = self.after(TokenKind::Arrow, Self::type_name)?.map(Box::new);
        Ok(())
    }
}

//! The heads of classes, and enums.

use warpcc_preprocess::TokenKind;
use warpcc_source::{Keyword, sym};

use super::{Parsed, Parser};
use crate::NameKind;
use crate::ast::{
    Access, Attribute, AttributeKind, BaseSpecifier, ClassKey, ClassSpecifier, EnumSpecifier,
    Enumerator, Name,
};

impl Parser<'_> {
    pub(super) fn class_specifier(&mut self) -> Parsed<ClassSpecifier> {
        let start = self.position;
        let key = match self.bump().kind {
            TokenKind::Keyword(Keyword::Class) => ClassKey::Class,
            TokenKind::Keyword(Keyword::Union) => ClassKey::Union,
            _ => ClassKey::Struct,
        };
        let mut attributes = self.attributes()?;
        let name = self.at_name().then(|| self.declared_name()).transpose()?;
        let starts_definition = |kind| matches!(kind, TokenKind::Colon | TokenKind::LeftBrace);
        let is_final = starts_definition(self.peek(1)) && self.eat_word(sym::FINAL);
        let (mut bases, mut body) = (Vec::new(), None);
        if starts_definition(self.kind()) || name.is_none() {
            self.declare_tag(name.as_ref());
            if self.eat(TokenKind::Colon) {
                bases = self.separated(Self::base_specifier)?;
            }
            body = Some(self.body()?);
            self.trailing_type_attributes(&mut attributes)?;
        }
        Ok(ClassSpecifier {
            key,
            name,
            attributes,
            is_final,
            bases,
            body,
            span: self.span_from(start),
        })
    }

    /// Makes a class or enum usable in the rest of the declaration that defines it.
    fn declare_tag(&mut self, name: Option<&Name>) {
        if let Some(name) = name.and_then(Name::as_identifier) {
            self.declare(name, NameKind::Type);
        }
    }

    /// After a closing brace, `__attribute__((packed))` belongs to the type, but `__shared__`
    /// belongs to the variable that follows.
    fn trailing_type_attributes(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<()> {
        if !self.at_keyword(Keyword::Attribute) && !self.at_keyword(Keyword::Align) {
            return Ok(());
        }
        let start = self.position;
        let found = self.attributes()?;
        use AttributeKind::{Constant, Device, Managed, Shared};
        if found
            .iter()
            .any(|it| matches!(it.kind, Device | Shared | Constant | Managed))
        {
            self.rewind(start);
        }
        attributes.extend(found);
        Ok(())
    }

    fn base_specifier(&mut self) -> Parsed<BaseSpecifier> {
        self.attributes()?;
        let is_virtual = self.eat_keyword(Keyword::Virtual);
        let access = self.access();
        let is_virtual = self.eat_keyword(Keyword::Virtual) || is_virtual;
        let ty = self.type_with_pointers()?;
        Ok(BaseSpecifier {
            ty,
            access,
            is_virtual,
            is_expansion: self.eat(TokenKind::Ellipsis),
        })
    }

    pub(super) fn access(&mut self) -> Option<Access> {
        let access = match self.kind() {
            TokenKind::Keyword(Keyword::Public) => Access::Public,
            TokenKind::Keyword(Keyword::Protected) => Access::Protected,
            TokenKind::Keyword(Keyword::Private) => Access::Private,
            _ => return None,
        };
        self.bump();
        Some(access)
    }

    pub(super) fn enum_specifier(&mut self) -> Parsed<EnumSpecifier> {
        let start = self.position;
        self.bump();
        let is_scoped = self.eat_keyword(Keyword::Class) || self.eat_keyword(Keyword::Struct);
        let mut attributes = self.attributes()?;
        let name = self.at_name().then(|| self.declared_name()).transpose()?;
        // In `enum Colour : 3;` the colon starts a bit-field.
        let has_base = self.peek(1) != TokenKind::Number && self.eat(TokenKind::Colon);
        let underlying = has_base
            .then(|| self.type_with_pointers())
            .transpose()?
            .map(Box::new);
        let mut enumerators = None;
        if self.at(TokenKind::LeftBrace) || name.is_none() {
            self.declare_tag(name.as_ref());
            let list = |parser: &mut Self| parser.list(TokenKind::RightBrace, Self::enumerator);
            enumerators = Some(self.in_braces(list)?);
            self.trailing_enum_attributes(&mut attributes)?;
        }
        let span = self.span_from(start);
        Ok(EnumSpecifier {
            name,
            is_scoped,
            attributes,
            underlying,
            enumerators,
            span,
        })
    }

    /// To nvcc, an alignment after the brace belongs to what is declared there, and not to the type.
    fn trailing_enum_attributes(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<()> {
        let (start, mut found) = (self.position, Vec::new());
        self.trailing_type_attributes(&mut found)?;
        for attribute in found {
            match attribute.kind {
                AttributeKind::Aligned(_) => self.rewind(start),
                _ => attributes.push(attribute),
            }
        }
        Ok(())
    }

    fn enumerator(&mut self) -> Parsed<Enumerator> {
        let name = self.identifier()?;
        self.attributes()?;
        let value = self.after(TokenKind::Equal, Self::conditional)?;
        self.declare(name.symbol, NameKind::Value);
        Ok(Enumerator { name, value })
    }
}

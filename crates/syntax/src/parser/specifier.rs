//! The specifiers that open a declaration: `static __device__ const unsigned long`.

use warpcc_preprocess::TokenKind;
use warpcc_source::Keyword;

use super::attribute::is_attribute_keyword;
use super::{Parsed, Parser};
use crate::ast::{
    BuiltinType, Modifiers, Name, NamePartKind, Qualifiers, Specifiers, TypeOrExpr, TypeSpecifier,
};

/// Whether the token is a keyword that belongs among the specifiers.
pub(super) fn is_specifier(kind: TokenKind) -> bool {
    use Keyword::{Auto, Class, Decltype, Enum, Struct, Typename, Typeof, Union};
    let TokenKind::Keyword(keyword) = kind else {
        return false;
    };
    matches!(
        keyword,
        Auto | Class | Struct | Union | Enum | Typename | Decltype | Typeof
    ) || TypeKeywords::default().add(keyword)
        || add_qualifier(&mut Qualifiers::default(), keyword)
        || add_modifier(&mut Modifiers::default(), keyword)
        || is_attribute_keyword(keyword)
}

impl Parser<'_> {
    /// The specifiers of a declaration, which lack a type before a constructor and its like.
    pub(super) fn declaration_specifiers(&mut self) -> Parsed<Specifiers> {
        self.nested(|parser| parser.specifiers(true))
    }

    /// Specifiers that include a type.
    pub(super) fn type_specifiers(&mut self) -> Parsed<Specifiers> {
        let specifiers = self.nested(|parser| parser.specifiers(false))?;
        if specifiers.ty.is_none() {
            return self.expected("a type");
        }
        Ok(specifiers)
    }

    fn specifiers(&mut self, may_be_typeless: bool) -> Parsed<Specifiers> {
        let start = self.position;
        let mut specifiers = self.specifiers_of(None, start);
        let mut keywords = TypeKeywords::default();
        loop {
            self.attributes_into(&mut specifiers.attributes)?;
            if let TokenKind::Keyword(keyword) = self.kind()
                && (add_qualifier(&mut specifiers.qualifiers, keyword)
                    || add_modifier(&mut specifiers.modifiers, keyword)
                    || (specifiers.ty.is_none() && keywords.add(keyword)))
            {
                self.bump();
                if keyword == Keyword::Explicit && self.at(TokenKind::LeftParen) {
                    specifiers.explicit_if = Some(Box::new(self.in_parens(Self::expression)?));
                }
                continue;
            }
            let has_type = specifiers.ty.is_some() || keywords != TypeKeywords::default();
            if has_type || (may_be_typeless && self.at_typeless_declarator()) {
                break;
            }
            specifiers.ty = self.type_specifier()?;
            if specifiers.ty.is_none() {
                break;
            }
        }
        specifiers.span = self.span_from(start);
        if keywords != TypeKeywords::default() {
            let invalid = || self.error(specifiers.span, "these keywords do not form a type");
            specifiers.ty = Some(TypeSpecifier::Builtin(
                keywords.combine().ok_or_else(invalid)?,
            ));
        }
        Ok(specifiers)
    }

    /// Specifiers that consist of `ty` alone, which began at `start`.
    pub(super) fn specifiers_of(&self, ty: Option<TypeSpecifier>, start: usize) -> Specifiers {
        Specifiers {
            ty,
            qualifiers: Qualifiers::default(),
            modifiers: Modifiers::default(),
            explicit_if: None,
            attributes: Vec::new(),
            span: self.span_from(start),
        }
    }

    pub(super) fn qualifiers(&mut self, qualifiers: &mut Qualifiers) {
        while matches!(self.kind(), TokenKind::Keyword(word) if add_qualifier(qualifiers, word)) {
            self.bump();
        }
    }

    /// A type that is not made of keywords such as `int`, if one starts here.
    fn type_specifier(&mut self) -> Parsed<Option<TypeSpecifier>> {
        use Keyword::{Auto, Class, Decltype, Enum, Struct, Typename, Typeof, Union};
        if self.at_underlying_type() {
            self.bump();
            let operand = self.in_parens(Self::type_name)?;
            return Ok(Some(TypeSpecifier::UnderlyingType(Box::new(operand))));
        }
        if self.eat_keyword(Typename) || self.at_name() {
            let name = self.declared_name()?;
            let is_concept = self.eat_keyword(Auto);
            return Ok(Some(if is_concept {
                TypeSpecifier::ConstrainedAuto(name)
            } else {
                TypeSpecifier::Named(name)
            }));
        }
        let TokenKind::Keyword(keyword) = self.kind() else {
            return Ok(None);
        };
        Ok(Some(match keyword {
            Class | Struct | Union => TypeSpecifier::Class(Box::new(self.class_specifier()?)),
            Enum => TypeSpecifier::Enum(Box::new(self.enum_specifier()?)),
            Auto => {
                self.bump();
                TypeSpecifier::Auto
            }
            Decltype => {
                self.bump();
                self.in_parens(|parser| {
                    Ok(if parser.eat_keyword(Auto) {
                        TypeSpecifier::DecltypeAuto
                    } else {
                        TypeSpecifier::Decltype(Box::new(parser.expression()?))
                    })
                })?
            }
            Typeof => {
                self.bump();
                TypeSpecifier::Typeof(self.in_parens(Self::type_or_expression)?)
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn at_underlying_type(&self) -> bool {
        self.at(TokenKind::Identifier)
            && self.peek(1) == TokenKind::LeftParen
            && self.spelling(self.token()) == "__underlying_type"
    }

    /// What fills the parentheses of `typeof` or `alignas`.
    pub(super) fn type_or_expression(&mut self) -> Parsed<TypeOrExpr> {
        let as_value = |parser: &mut Self| Ok(TypeOrExpr::Expr(Box::new(parser.expression()?)));
        if !self.at_type() {
            return as_value(self);
        }
        let as_type = |parser: &mut Self| {
            let ty = parser.type_name()?;
            if !matches!(parser.kind(), TokenKind::RightParen | TokenKind::Ellipsis) {
                return parser.expected("`)`");
            }
            Ok(TypeOrExpr::Type(Box::new(ty)))
        };
        self.either(as_type, as_value)
    }

    /// Whether the name here is that of a constructor, destructor, conversion function or
    /// deduction guide, and so no type.
    fn at_typeless_declarator(&mut self) -> bool {
        let start = self.position;
        let may_go_on = matches!(
            self.peek(1),
            TokenKind::LeftParen | TokenKind::ColonColon | TokenKind::Less
        );
        if !self.at_name() || (self.at(TokenKind::Identifier) && !may_go_on) {
            return false;
        }
        let is_typeless = self
            .declared_name()
            .is_ok_and(|name| self.names_special_function(&name));
        self.rewind(start);
        is_typeless
    }

    fn names_special_function(&self, name: &Name) -> bool {
        let NamePartKind::Identifier(last) = name.last.kind else {
            return true;
        };
        // `Node (*visit)(int)` declares a pointer.
        if !self.at(TokenKind::LeftParen)
            || matches!(self.peek(1), TokenKind::Star | TokenKind::Amp)
        {
            return false;
        }
        let class = name
            .qualifiers
            .last()
            .map_or(self.class, |part| part.identifier());
        let is_guide = name.last.arguments.is_none()
            && self
                .past_brackets(self.position)
                .is_some_and(|end| self.kind_at(end) == TokenKind::Arrow);
        class == Some(last) || is_guide
    }
}

fn add_qualifier(qualifiers: &mut Qualifiers, keyword: Keyword) -> bool {
    match keyword {
        Keyword::Const => qualifiers.is_const = true,
        Keyword::Volatile => qualifiers.is_volatile = true,
        Keyword::Restrict => qualifiers.is_restrict = true,
        _ => return false,
    }
    true
}

fn add_modifier(modifiers: &mut Modifiers, keyword: Keyword) -> bool {
    match keyword {
        Keyword::Typedef => modifiers.is_typedef = true,
        Keyword::Static => modifiers.is_static = true,
        Keyword::Extern => modifiers.is_extern = true,
        Keyword::ThreadLocal => modifiers.is_thread_local = true,
        Keyword::Mutable => modifiers.is_mutable = true,
        Keyword::Inline => modifiers.is_inline = true,
        Keyword::Constexpr => modifiers.is_constexpr = true,
        Keyword::Consteval => (modifiers.is_constexpr, modifiers.is_consteval) = (true, true),
        Keyword::Virtual => modifiers.is_virtual = true,
        Keyword::Explicit => modifiers.is_explicit = true,
        Keyword::Friend => modifiers.is_friend = true,
        Keyword::Register | Keyword::Constinit => {}
        _ => return false,
    }
    true
}

/// The keywords of an arithmetic type, which may come in any order: `long unsigned int long`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct TypeKeywords {
    base: Option<BuiltinType>,
    is_signed: bool,
    is_unsigned: bool,
    is_short: bool,
    longs: u8,
    has_two_bases: bool,
}

impl TypeKeywords {
    fn add(&mut self, keyword: Keyword) -> bool {
        match keyword {
            Keyword::Signed => self.is_signed = true,
            Keyword::Unsigned => self.is_unsigned = true,
            Keyword::Short => self.is_short = true,
            Keyword::Long => self.longs = self.longs.saturating_add(1),
            _ => match base_type(keyword) {
                Some(base) => self.has_two_bases |= self.base.replace(base).is_some(),
                None => return false,
            },
        }
        true
    }

    fn combine(self) -> Option<BuiltinType> {
        use BuiltinType as B;
        if self.has_two_bases || (self.is_signed && self.is_unsigned) {
            return None;
        }
        let has_sign = self.is_signed || self.is_unsigned;
        let (signed, unsigned) = match (self.base.unwrap_or(B::Int), self.is_short, self.longs) {
            (B::Int, true, 0) => (B::Short, B::UnsignedShort),
            (B::Int, false, 0) => (B::Int, B::UnsignedInt),
            (B::Int, false, 1) => (B::Long, B::UnsignedLong),
            (B::Int, false, 2) => (B::LongLong, B::UnsignedLongLong),
            (B::Int128, false, 0) => (B::Int128, B::UnsignedInt128),
            (B::Char, false, 0) if has_sign => (B::SignedChar, B::UnsignedChar),
            (B::Double, false, 1) if !has_sign => return Some(B::LongDouble),
            (base, false, 0) if !has_sign => return Some(base),
            _ => return None,
        };
        Some(if self.is_unsigned { unsigned } else { signed })
    }
}

fn base_type(keyword: Keyword) -> Option<BuiltinType> {
    Some(match keyword {
        Keyword::Void => BuiltinType::Void,
        Keyword::Bool => BuiltinType::Bool,
        Keyword::Char => BuiltinType::Char,
        Keyword::WChar => BuiltinType::WChar,
        Keyword::Char8 => BuiltinType::Char8,
        Keyword::Char16 => BuiltinType::Char16,
        Keyword::Char32 => BuiltinType::Char32,
        Keyword::Int => BuiltinType::Int,
        Keyword::Int128 => BuiltinType::Int128,
        Keyword::Float16 => BuiltinType::Float16,
        Keyword::BFloat16 => BuiltinType::BFloat16,
        Keyword::Float => BuiltinType::Float,
        Keyword::Double => BuiltinType::Double,
        _ => return None,
    })
}

//! Attributes in their four spellings, and CUDA's qualifiers, which are attributes in all but name.

use warpcc_preprocess::TokenKind;
use warpcc_source::Keyword;

use super::{Parsed, Parser};
use crate::ast::{Attribute, AttributeKind, ExprKind, Literal, TemplateArgument};

pub(super) fn is_attribute_keyword(keyword: Keyword) -> bool {
    use Keyword as K;
    matches!(
        keyword,
        K::Attribute
            | K::Declspec
            | K::Alignas
            | K::Align
            | K::ClusterDims
            | K::Constant
            | K::Device
            | K::ForceInline
            | K::Global
            | K::GridConstant
            | K::Host
            | K::LaunchBounds
            | K::Managed
            | K::MaxRegisters
            | K::NoInline
            | K::Shared
    )
}

impl Parser<'_> {
    pub(super) fn at_standard_attribute(&self) -> bool {
        self.at(TokenKind::LeftBracket) && self.peek(1) == TokenKind::LeftBracket
    }

    pub(super) fn at_attribute(&self) -> bool {
        matches!(self.kind(), TokenKind::Keyword(keyword) if is_attribute_keyword(keyword))
            || self.at_standard_attribute()
    }

    pub(super) fn attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let mut attributes = Vec::new();
        self.attributes_into(&mut attributes)?;
        Ok(attributes)
    }

    pub(super) fn attributes_into(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<()> {
        while self.at_attribute() {
            let mut list = |parser: &mut Self| parser.attribute_list(attributes);
            if self.at_standard_attribute() {
                self.in_squares(|parser| parser.in_squares(&mut list))?;
            } else if self.eat_keyword(Keyword::Attribute) {
                self.in_parens(|parser| parser.in_parens(&mut list))?;
            } else if self.eat_keyword(Keyword::Declspec) {
                self.in_parens(&mut list)?;
            } else {
                attributes.push(self.attribute()?);
            }
        }
        Ok(())
    }

    fn attribute_list(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<()> {
        loop {
            if self.token().is_word() && self.peek(1) == TokenKind::ColonColon {
                self.position += 2;
            } else if self.token().is_word() {
                let attribute = self.attribute()?;
                if matches!(attribute.kind, AttributeKind::Other(_))
                    && self.at(TokenKind::LeftParen)
                {
                    self.skip_brackets()?;
                }
                attributes.push(attribute);
            } else if !self.eat(TokenKind::Comma) {
                return Ok(());
            }
        }
    }

    /// One attribute by name. `device` and `__device__` are the same.
    fn attribute(&mut self) -> Parsed<Attribute> {
        let start = self.position;
        let name = self.bump();
        let operand = |parser: &mut Self| parser.in_parens(Self::assignment).map(Box::new);
        let kind = match self.spelling(name).trim_matches('_') {
            "host" => AttributeKind::Host,
            "device" => AttributeKind::Device,
            "global" => AttributeKind::Global,
            "shared" => AttributeKind::Shared,
            "constant" => AttributeKind::Constant,
            "managed" => AttributeKind::Managed,
            "grid_constant" => AttributeKind::GridConstant,
            "always_inline" | "forceinline" => AttributeKind::AlwaysInline,
            "noinline" => AttributeKind::NoInline,
            "noreturn" => AttributeKind::NoReturn,
            "packed" => AttributeKind::Packed,
            "no_unique_address" => AttributeKind::NoUniqueAddress,
            "aligned" if !self.at(TokenKind::LeftParen) => AttributeKind::Aligned(None),
            "aligned" | "align" | "alignas" => self.in_parens(|parser| {
                let value = parser.type_or_expression()?;
                let is_expansion = parser.eat(TokenKind::Ellipsis);
                Ok(AttributeKind::Aligned(Some(TemplateArgument {
                    value,
                    is_expansion,
                })))
            })?,
            "launch_bounds" => AttributeKind::LaunchBounds(self.arguments()?),
            "cluster_dims" => AttributeKind::ClusterDims(self.arguments()?),
            "maxnreg" => AttributeKind::MaxRegisters(operand(self)?),
            "vector_size" => AttributeKind::VectorSize(operand(self)?),
            "ext_vector_type" => AttributeKind::VectorLanes(operand(self)?),
            "address_space" => AttributeKind::AddressSpace(operand(self)?),
            "unavailable" if self.at(TokenKind::LeftParen) => {
                AttributeKind::Unavailable(self.in_parens(Self::string_text)?)
            }
            "min_arch" => match operand(self)?.kind {
                ExprKind::Literal(Literal::Integer(arch)) => {
                    AttributeKind::MinArch(arch.value as u32)
                }
                _ => return Err(self.error(self.span_from(start), "`min_arch` takes a number")),
            },
            _ => AttributeKind::Other(name.symbol),
        };
        Ok(Attribute {
            kind,
            span: self.span_from(start),
        })
    }
}

//! Literals. The preprocessor decodes single tokens; here neighbouring strings are joined.

use warpcc_preprocess::TokenKind;
use warpcc_preprocess::literal::{self, FloatSuffix, LiteralError, Number};

use super::{Parsed, Parser};
use crate::ast::{
    BuiltinType, Encoding, ExprKind, FloatLiteral, IntegerLiteral, Literal, UserLiteral,
};

impl Parser<'_> {
    pub(super) fn literal(&mut self) -> Parsed<ExprKind> {
        let token = self.token();
        if token.kind == TokenKind::String {
            let (units, encoding) = self.strings()?;
            let string = Literal::String { units, encoding };
            return Ok(match self.string_suffix() {
                Some(suffix) => ExprKind::UserLiteral(Box::new(UserLiteral {
                    value: string,
                    digits: None,
                    suffix,
                })),
                None => ExprKind::Literal(string),
            });
        }
        self.bump();
        let spelling = self.spelling(token);
        let decoded = if token.kind == TokenKind::Number {
            number(spelling)
        } else {
            character(spelling)
        };
        decoded.map_err(|problem| self.error(token.span, problem.to_string()))
    }

    /// The `_km` of `"1"_km`, which touches the closing quote.
    fn string_suffix(&mut self) -> Option<String> {
        let (string, suffix) = (self.token_at(self.position - 1), self.token());
        let touches = string.span.end == suffix.span.start;
        (touches && self.eat(TokenKind::Identifier)).then(|| self.spelling(suffix).to_owned())
    }

    fn strings(&mut self) -> Parsed<(Vec<u32>, Encoding)> {
        let (mut units, mut joined_encoding) = (Vec::new(), Encoding::Plain);
        if !self.at(TokenKind::String) {
            return self.expected("a string");
        }
        while self.at(TokenKind::String) {
            let token = self.bump();
            let text = literal::parse_string(self.spelling(token))
                .map_err(|problem| self.error(token.span, problem.to_string()))?;
            units.extend(text.units);
            if joined_encoding == Encoding::Plain {
                joined_encoding = encoding(text.encoding);
            }
        }
        Ok((units, joined_encoding))
    }

    /// A string that is text for the compiler, such as a message or PTX.
    pub(super) fn string_text(&mut self) -> Parsed<String> {
        let bytes: Vec<u8> = self
            .strings()?
            .0
            .into_iter()
            .map(|unit| unit as u8)
            .collect();
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

fn number(spelling: &str) -> Result<ExprKind, LiteralError> {
    Ok(ExprKind::Literal(match literal::parse_number(spelling)? {
        Number::Integer(literal::Integer {
            value,
            is_decimal,
            is_unsigned,
            longs,
        }) => Literal::Integer(IntegerLiteral {
            value,
            is_decimal,
            is_unsigned,
            longs,
        }),
        Number::Float { digits, suffix } => Literal::Float(FloatLiteral {
            digits,
            ty: float_type(suffix),
        }),
        Number::UserDefined { digits, suffix } => {
            return number(digits).map(|plain| match plain {
                ExprKind::Literal(value) => ExprKind::UserLiteral(Box::new(UserLiteral {
                    value,
                    digits: Some(digits.to_owned()),
                    suffix: suffix.to_owned(),
                })),
                other => other,
            });
        }
    }))
}

fn character(spelling: &str) -> Result<ExprKind, LiteralError> {
    let literal::Character {
        value,
        encoding: prefix,
        is_multicharacter,
    } = literal::parse_character(spelling)?;
    Ok(ExprKind::Literal(Literal::Char {
        value,
        encoding: encoding(prefix),
        is_multicharacter,
    }))
}

fn float_type(suffix: FloatSuffix) -> BuiltinType {
    match suffix {
        FloatSuffix::None => BuiltinType::Double,
        FloatSuffix::Float => BuiltinType::Float,
        FloatSuffix::LongDouble => BuiltinType::LongDouble,
        FloatSuffix::Half => BuiltinType::Float16,
        FloatSuffix::BFloat => BuiltinType::BFloat16,
    }
}

fn encoding(prefix: literal::Encoding) -> Encoding {
    match prefix {
        literal::Encoding::Ordinary => Encoding::Plain,
        literal::Encoding::Utf8 => Encoding::Utf8,
        literal::Encoding::Utf16 => Encoding::Utf16,
        literal::Encoding::Utf32 => Encoding::Utf32,
        literal::Encoding::Wide => Encoding::Wide,
    }
}

//! Literals, and the type that each one gets.

use ast::{Encoding, Literal};
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, Round};

use super::Overloads;
use crate::prelude::*;
use crate::template::WrittenArgument;

impl Sema<'_> {
    pub(crate) fn check_literal(&mut self, literal: &Literal, span: Span) -> Checked<Expr> {
        Ok(match literal {
            Literal::Bool(value) => Expr::integer((*value).into(), Type::BOOL, span),
            Literal::Nullptr => Expr::prvalue(ExprKind::Zero, Type::NULLPTR, span),
            Literal::Integer(integer) => Expr::integer(
                integer.value.into(),
                self.integer_literal_type(*integer),
                span,
            ),
            Literal::Float(float) => {
                let ty = Type::from(float.ty);
                let bits = float_bits(&float.digits, ty)
                    .ok_or_else(|| error!(span, "this is not a valid floating literal"))?;
                Expr::prvalue(ExprKind::Float(bits), ty, span)
            }
            Literal::Char {
                value,
                encoding,
                is_multicharacter,
            } => {
                let ty = if *is_multicharacter {
                    Type::INT
                } else {
                    character_type(*encoding)
                };
                Expr::integer(self.wrap((*value).into(), ty), ty, span)
            }
            Literal::String { units, encoding } => {
                self.string_literal(units, character_type(*encoding), span)
            }
        })
    }

    /// The first type that the suffix allows and that holds the value.
    fn integer_literal_type(&self, literal: ast::IntegerLiteral) -> Type {
        const TYPES: [Type; 6] = [
            Type::INT,
            Type::UNSIGNED,
            Type::LONG,
            Type::UNSIGNED_LONG,
            Type::LONG_LONG,
            Type::UNSIGNED_LONG_LONG,
        ];
        let value = i128::from(literal.value);
        let is_allowed = |ty: Type| {
            if self.program.is_signed(ty) {
                !literal.is_unsigned
            } else {
                literal.is_unsigned || !literal.is_decimal
            }
        };
        let mut types = TYPES.into_iter().skip(2 * usize::from(literal.longs));
        types
            .find(|&ty| is_allowed(ty) && self.wrap(value, ty) == value)
            .unwrap_or(Type::UNSIGNED_LONG_LONG)
    }

    pub(super) fn string_literal(&mut self, units: &[u32], character: Type, span: Span) -> Expr {
        let width = self.program.size_of(character) as usize;
        let bytes = units
            .iter()
            .chain(&[0])
            .flat_map(|unit| unit.to_le_bytes().into_iter().take(width))
            .collect();
        let ty = self.types_mut().array_of(
            character.with(Qualifiers::CONST),
            Some(units.len() as u64 + 1),
        );
        Expr::lvalue(ExprKind::String(bytes), ty, span)
    }

    /// `90_deg` calls `operator""_deg`.
    pub(super) fn check_user_literal(
        &mut self,
        written: &ast::UserLiteral,
        span: Span,
    ) -> Checked<Expr> {
        let literal = &written.value;
        let name = Name::LiteralOperator(self.session.names.intern(&written.suffix));
        let found = self.lookup(name, Want::Anything);
        self.select(&found, None, name, span)?;
        let mut overloads = Overloads {
            functions: found.entities,
            ..Overloads::named(name, span)
        };
        let mut arguments = Vec::new();
        let value = self.check_literal(literal, span)?;
        if let Some(digits) = &written.digits {
            // A number goes as a value only to an operator that takes just the widest of its kind.
            let ty = if value.ty.is_float() {
                Type::LONG_DOUBLE
            } else {
                Type::UNSIGNED_LONG_LONG
            };
            let takes_value = |entity: &Entity| matches!(*entity, Entity::Function(it) if self.program.signature(it).parameters == [ty]);
            if !overloads.functions.iter().any(takes_value) {
                return self.call_with_digits(overloads, digits);
            }
            overloads.functions.retain(|it| takes_value(it));
            arguments.push(self.convert_scalar(value, ty)?.into());
        } else {
            arguments.push(value.into());
        }
        if let Literal::String { units, .. } = literal {
            arguments.push(self.size_constant(units.len() as u64, span).into());
        }
        self.call_overloads(&overloads, &arguments, span)
    }

    /// Gives the text of a number to its operator: as a string, or as template arguments.
    fn call_with_digits(&mut self, mut overloads: Overloads, digits: &str) -> Checked<Expr> {
        let (units, span): (Vec<u32>, _) =
            (digits.bytes().map(u32::from).collect(), overloads.span);
        let text = self.string_literal(&units, Type::CHAR, span);
        self.call_overloads(&overloads, &[text.into()], span)
            .or_else(|_| {
                let character = |&unit: &u32| Expr::integer(unit.into(), Type::CHAR, span).into();
                let characters = units.iter().map(character).map(WrittenArgument::Value);
                overloads.template_arguments = Some(characters.collect());
                self.call_overloads(&overloads, &[], span)
            })
    }

    pub(crate) fn size_constant(&self, value: u64, span: Span) -> Expr {
        Expr::integer(value.into(), self.size_type(), span)
    }
}

fn character_type(encoding: Encoding) -> Type {
    match encoding {
        Encoding::Plain | Encoding::Utf8 => Type::CHAR,
        Encoding::Utf16 => Type::CHAR16,
        Encoding::Utf32 => Type::CHAR32,
        Encoding::Wide => Type::WCHAR,
    }
}

/// The nearest value of type `ty` to `digits`, rounded once.
fn float_bits(digits: &str, ty: Type) -> Option<u64> {
    fn in_software<F: Float>(digits: &str) -> Option<u64> {
        F::from_str_r(digits, Round::NearestTiesToEven)
            .ok()
            .map(|parsed| parsed.value.to_bits() as u64)
    }
    // Rust's own parser is exact and much faster, but reads no hexadecimal.
    match ty {
        Type::BFLOAT => in_software::<BFloat>(digits),
        Type::HALF => in_software::<Half>(digits),
        Type::FLOAT => digits
            .parse::<f32>()
            .ok()
            .map(|value| value.to_bits().into())
            .or_else(|| in_software::<Single>(digits)),
        _ => digits
            .parse::<f64>()
            .ok()
            .map(f64::to_bits)
            .or_else(|| in_software::<Double>(digits)),
    }
}

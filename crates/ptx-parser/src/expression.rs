//! The expressions that operands and initialisers are written in, before names are resolved.
//! Arithmetic is folded as it is read, so only brackets make a tree.

use warpcc_ptx::Initializer;

use crate::integer::Integer;

#[derive(Clone, Debug)]
pub enum Expression<'a> {
    Int(Integer),
    F32(u32),
    F64(u64),
    /// `name+offset`
    Name(&'a str, i64),
    /// `generic(name)+offset`
    Generic(&'a str, i64),
    /// `!name` or `-name`
    Prefixed(char, &'a str),
    /// `name|name` or `{names}|name`
    Pair(Box<Expression<'a>>, &'a str),
    /// `0xFF(value)`
    Masked(i64, Box<Expression<'a>>),
    Parentheses(Vec<Expression<'a>>),
    Braces(Vec<Expression<'a>>),
    Brackets(Vec<Expression<'a>>),
}

use Expression::*;

const NOT_CONSTANT: &str = "this is neither a constant nor a name with an offset";

impl<'a> Expression<'a> {
    /// `(4)` as `4`. Only a `call` takes it for a list.
    pub fn ungrouped(self) -> Self {
        match self {
            Parentheses(mut inner) if inner.len() == 1 => inner.remove(0).ungrouped(),
            other => other,
        }
    }

    /// A cast is written as its type.
    pub fn unary(operator: &str, operand: Self) -> Result<Self, String> {
        Ok(match (operator, operand.ungrouped()) {
            ("+", operand) => operand,
            (_, Int(value)) => Int(value.unary(operator).ok_or(NOT_CONSTANT)?),
            ("-", F32(bits)) => F32(bits ^ 1 << 31),
            ("-", F64(bits)) => F64(bits ^ 1 << 63),
            ("-", Name(name, 0)) => Prefixed('-', name),
            ("!", Name(name, 0)) => Prefixed('!', name),
            _ => return Err(NOT_CONSTANT.into()),
        })
    }

    pub fn binary(left: Self, operator: &str, right: Self) -> Result<Self, String> {
        let fold = |a: Integer, b| a.binary(operator, b).ok_or("this division has no result");
        let moved = |offset, by| fold(Integer::signed(offset), by).map(|sum| sum.bits);
        Ok(match (left.ungrouped(), operator, right.ungrouped()) {
            (Int(a), _, Int(b)) => Int(fold(a, b)?),
            (Name(name, a), "+" | "-", Int(b)) => Name(name, moved(a, b)?),
            (Generic(name, a), "+" | "-", Int(b)) => Generic(name, moved(a, b)?),
            (first @ (Name(_, 0) | Braces(_)), "|", Name(second, 0)) => {
                Pair(Box::new(first), second)
            }
            _ => return Err(NOT_CONSTANT.into()),
        })
    }

    pub fn choice(condition: Self, then: Self, otherwise: Self) -> Result<Self, String> {
        match condition.ungrouped() {
            Int(Integer { bits: 0, .. }) => Ok(otherwise.ungrouped()),
            Int(_) => Ok(then.ungrouped()),
            _ => Err(NOT_CONSTANT.into()),
        }
    }

    pub fn applied(function: &str, argument: Self) -> Result<Self, String> {
        match (function, argument) {
            ("generic", Name(name, offset)) => Ok(Generic(name, offset)),
            _ => Err(NOT_CONSTANT.into()),
        }
    }

    pub fn into_initializer(self) -> Result<Initializer, String> {
        Ok(match self.ungrouped() {
            Int(value) => Initializer::Int(value.bits),
            F32(bits) => Initializer::F32(bits),
            F64(bits) => Initializer::F64(bits),
            Name(name, offset) => Initializer::Address {
                name: name.into(),
                generic: false,
                offset,
            },
            Generic(name, offset) => Initializer::Address {
                name: name.into(),
                generic: true,
                offset,
            },
            Masked(mask, value) => {
                Initializer::Masked(mask.cast_unsigned(), Box::new(value.into_initializer()?))
            }
            Braces(elements) => Initializer::List(
                elements
                    .into_iter()
                    .map(Self::into_initializer)
                    .collect::<Result<_, _>>()?,
            ),
            _ => return Err(NOT_CONSTANT.into()),
        })
    }
}

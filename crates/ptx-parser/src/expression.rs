//! The expressions that operands and initialisers are written in, before names are resolved.
//! Arithmetic is folded as it is read, so only brackets make a tree.

use warpcc_ptx::Initializer;

#[derive(Clone, Debug)]
pub enum Expression<'a> {
    Int(i64),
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

    pub fn unary(operator: char, operand: Self) -> Result<Self, String> {
        Ok(match (operator, operand.ungrouped()) {
            ('+', operand) => operand,
            ('-', Int(value)) => Int(value.wrapping_neg()),
            ('~', Int(value)) => Int(!value),
            ('!', Int(value)) => Int(i64::from(value == 0)),
            ('-', F32(bits)) => F32(bits ^ 1 << 31),
            ('-', F64(bits)) => F64(bits ^ 1 << 63),
            ('-' | '!', Name(name, 0)) => Prefixed(operator, name),
            _ => return Err(NOT_CONSTANT.into()),
        })
    }

    /// The shifts are written `<` and `>`.
    pub fn binary(left: Self, operator: char, right: Self) -> Result<Self, String> {
        Ok(match (left.ungrouped(), operator, right.ungrouped()) {
            (Int(a), _, Int(b)) => Int(fold(a, operator, b)?),
            (Name(name, a), '+' | '-', Int(b)) => Name(name, fold(a, operator, b)?),
            (Generic(name, a), '+' | '-', Int(b)) => Generic(name, fold(a, operator, b)?),
            (first @ (Name(_, 0) | Braces(_)), '|', Name(second, 0)) => {
                Pair(Box::new(first), second)
            }
            _ => return Err(NOT_CONSTANT.into()),
        })
    }

    pub fn applied(function: &str, argument: Self) -> Result<Self, String> {
        match (function, argument) {
            ("generic", Name(name, offset)) => Ok(Generic(name, offset)),
            _ => Err(NOT_CONSTANT.into()),
        }
    }

    pub fn into_initializer(self) -> Result<Initializer, String> {
        Ok(match self.ungrouped() {
            Int(value) => Initializer::Int(value),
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

fn fold(a: i64, operator: char, b: i64) -> Result<i64, String> {
    Ok(match operator {
        '+' => a.wrapping_add(b),
        '-' => a.wrapping_sub(b),
        '*' => a.wrapping_mul(b),
        '/' => a.checked_div(b).ok_or("this division has no result")?,
        '<' => a.wrapping_shl(b as u32),
        '>' => a.wrapping_shr(b as u32),
        '&' => a & b,
        '^' => a ^ b,
        _ => a | b,
    })
}

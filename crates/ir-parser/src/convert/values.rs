//! Converts operands: names, constants, constant expressions and address computations.

use super::Outcome;
use super::body::{Binding, Body};
use super::types::Kind;
use crate::syntax::{self, Operand, Value as ValueSyntax};
use warpcc_ir::{BinaryOp, CastOp, Constant, Flags, FloatKind, Int, Op, Type, Value, fold};

impl<'tree> Body<'_, 'tree> {
    pub fn operand(&mut self, operand: &Operand<'tree>) -> Outcome<Value> {
        let ty = self.tables.scalar_type(&operand.ty)?;
        self.scalar(ty, &operand.value)
    }

    pub fn operands(&mut self, operands: &[Operand<'tree>]) -> Outcome<Vec<Value>> {
        operands
            .iter()
            .map(|operand| self.operand(operand))
            .collect()
    }

    /// The scalars of a value of any type.
    pub fn scalars(
        &mut self,
        ty: &syntax::Type<'tree>,
        value: &ValueSyntax<'tree>,
    ) -> Outcome<Vec<Value>> {
        let types = self.tables.scalar_types(ty)?;
        let scalars = match (&self.tables.layout(ty)?.kind, value) {
            (_, ValueSyntax::Local(name)) => match self.local(name)? {
                Binding::Scalars(values) => values,
                Binding::Tuple(tuple) => (0..)
                    .zip(&types)
                    .map(|(index, &ty)| self.builder().extract(tuple, index, ty))
                    .collect(),
            },
            (Kind::Array(..) | Kind::Struct(_), ValueSyntax::Aggregate(members)) => {
                let members = members
                    .iter()
                    .map(|member| self.scalars(&member.ty, &member.value));
                members.collect::<Outcome<Vec<_>>>()?.concat()
            }
            _ => types
                .iter()
                .map(|&ty| self.scalar(ty, value))
                .collect::<Outcome<_>>()?,
        };
        let matches = scalars.iter().map(|&scalar| self.func.ty(scalar)).eq(types);
        matches
            .then_some(scalars)
            .ok_or_else(|| "a value does not have its stated type".to_owned())
    }

    pub fn local(&self, name: &str) -> Outcome<Binding> {
        self.locals
            .get(name)
            .cloned()
            .ok_or_else(|| format!("`%{name}` is not defined on the way here"))
    }

    pub fn scalar(&mut self, ty: Type, value: &ValueSyntax<'tree>) -> Outcome<Value> {
        let scalar = match value {
            ValueSyntax::Local(name) => match self.local(name)? {
                Binding::Scalars(values) if values.len() == 1 => values[0],
                _ => return Err(format!("`%{name}` is not a scalar")),
            },
            ValueSyntax::Global(name) => {
                let address = self
                    .func
                    .address_of(self.tables.symbol(name)?, self.symbols);
                self.builder()
                    .to_space(address, ty.space().ok_or("an address is not a pointer")?)
            }
            ValueSyntax::Simple("undef") => self.builder().unset(ty),
            ValueSyntax::Aggregate(lanes) if lanes.len() == usize::from(ty.lanes()) => {
                let lanes = self.operands(lanes)?;
                self.builder().vector(ty, &lanes)
            }
            ValueSyntax::Splat(lane) => {
                let lanes = vec![self.operand(lane)?; ty.lanes().into()];
                self.builder().vector(ty, &lanes)
            }
            ValueSyntax::Cast(op, operand) => {
                let operand = self.operand(operand)?;
                self.insert(
                    Op::Cast(CastOp::from_keyword(op).ok_or("unknown cast")?),
                    ty,
                    &[operand],
                    Flags::NONE,
                )
            }
            ValueSyntax::ElementPointer(operands) => self.element_pointer(operands, Flags::NONE)?,
            _ => self.func.make_constant(
                ty,
                scalar_constant(ty, value)
                    .ok_or_else(|| format!("expected a value of type {ty}"))?,
            ),
        };
        if self.func.ty(scalar) == ty {
            Ok(scalar)
        } else {
            Err(format!(
                "a value has type {}, not {ty}",
                self.func.ty(scalar)
            ))
        }
    }

    /// `getelementptr`, as one `PtrAdd` for each index that is not constant and one for each run of the
    /// rest. They keep their order, since `inbounds` is a promise about each step as written.
    pub fn element_pointer(&mut self, operands: &[Operand<'tree>], flags: Flags) -> Outcome<Value> {
        let [indexed, base, indices @ ..] = operands else {
            return Err("getelementptr needs a base".to_owned());
        };
        let mut address = self.operand(base)?;
        let mut layout = self.tables.layout(&indexed.ty)?;
        let indices = self.operands(indices)?;
        if !indices.iter().all(|&index| self.func.ty(index).is_int()) {
            return Err("unsupported: an index that is not an integer".to_owned());
        }
        if let [offset] = indices[..]
            && layout.shape.size == 1
            && self.func.ty(offset) == Type::I64
        {
            return Ok(self.insert(Op::PtrAdd, self.func.ty(address), &[address, offset], flags));
        }
        let mut constant = 0_i64;
        for (position, &index) in indices.iter().enumerate() {
            let known = self.func.as_int(index).map(Int::signed);
            let offset = if position == 0 {
                (known.unwrap_or(0) as i64).wrapping_mul(layout.shape.size as i64)
            } else {
                let (offset, member) = layout.member(known.unwrap_or(0))?;
                layout = member;
                offset
            };
            constant = constant.wrapping_add(offset);
            if known.is_none() {
                address = self.constant_add(address, std::mem::take(&mut constant), flags);
                address = self.scaled_add(address, index, layout.shape.size, flags);
            }
        }
        Ok(self.constant_add(address, constant, flags))
    }

    fn constant_add(&mut self, base: Value, offset: i64, flags: Flags) -> Value {
        let offset = self.func.int(Type::I64, offset.into());
        self.builder()
            .ptr_add(base, offset, flags & Flags::INBOUNDS)
    }

    fn scaled_add(&mut self, base: Value, index: Value, stride: u64, flags: Flags) -> Value {
        let flags = flags & Flags::INBOUNDS;
        let mut builder = self.builder();
        let mut offset = builder.resize(index, Type::I64, true);
        if stride != 1 {
            let no_wrap = if flags.is_empty() {
                Flags::NONE
            } else {
                Flags::NSW
            };
            offset = builder.binary_int(BinaryOp::Mul, offset, stride.into(), no_wrap);
        }
        builder.ptr_add(base, offset, flags)
    }
}

/// An operand that has to be written as a number.
pub fn integer(operand: &Operand<'_>) -> Outcome<i128> {
    match operand.value {
        ValueSyntax::Integer(value) => Ok(value),
        _ => Err("unsupported: an index that is not constant".to_owned()),
    }
}

pub fn scalar_constant(ty: Type, value: &ValueSyntax<'_>) -> Option<Constant> {
    match (ty, value) {
        (Type::Void | Type::Tuple, _) => None,
        (_, ValueSyntax::Simple("poison")) => Some(Constant::Poison),
        (_, ValueSyntax::Simple("zeroinitializer"))
        | (Type::Ptr(_), ValueSyntax::Simple("null")) => fold::from_bits(ty, 0),
        (Type::I1, ValueSyntax::Simple(word @ ("true" | "false"))) => {
            Some(Constant::Int((*word == "true").into()))
        }
        (Type::Int(_), ValueSyntax::Integer(value)) => fold::from_bits(ty, *value as u128),
        (Type::Float(kind), ValueSyntax::Float(text)) => {
            fold::from_bits(ty, float_bits(kind, text)?.into())
        }
        _ => None,
    }
}

fn float_bits(kind: FloatKind, text: &str) -> Option<u64> {
    if let Some(digits) = text.strip_prefix("0xH").or(text.strip_prefix("0xR")) {
        return u64::from_str_radix(digits, 16).ok();
    }
    let wide = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?,
        None => text.parse::<f64>().ok()?.to_bits(),
    };
    Some(match kind {
        FloatKind::Double => wide,
        // Narrowed by hand, because a conversion would quieten a signalling NaN.
        FloatKind::Single if f64::from_bits(wide).is_nan() => {
            (wide >> 63) << 31 | 0xff << 23 | (wide >> 29) & 0x7f_ffff
        }
        _ => fold::float_from_f64(kind, f64::from_bits(wide)),
    })
}

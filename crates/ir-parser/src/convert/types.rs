//! Lays LLVM's types out in bytes, and splits aggregates into their scalars.

use super::{Outcome, Tables};
use crate::syntax::Type as TypeSyntax;
use rustc_hash::FxHashMap;
use std::{cell::RefCell, rc::Rc};
use warpcc_ir::{Align, FloatKind, Shape, Space, Type};

/// The most scalars that an aggregate *value* may have. Memory may hold any number.
const SCALAR_LIMIT: u64 = 1 << 16;
const SIZE_LIMIT: u64 = 1 << 40;
/// How deeply named types may contain one another; it also ends a cycle.
const NAMED_DEPTH_LIMIT: usize = 256;

/// A type, with its names resolved and its offsets worked out.
pub struct Layout {
    pub shape: Shape,
    pub scalar_count: u64,
    pub kind: Kind,
}

pub enum Kind {
    /// A vector counts as one, since the IR has them.
    Scalar(Type),
    Array(u64, Rc<Layout>),
    Struct(Vec<(u64, Rc<Layout>)>),
}

#[derive(Default)]
pub struct LayoutCache<'tree>(RefCell<FxHashMap<&'tree str, Rc<Layout>>>);

impl Layout {
    fn of_scalar(ty: Type) -> Layout {
        let align = ty.natural_align();
        let shape = Shape {
            size: ty.bytes().next_multiple_of(align.bytes()),
            align,
        };
        Layout {
            shape,
            scalar_count: (ty != Type::Void).into(),
            kind: Kind::Scalar(ty),
        }
    }

    /// The offset and layout of an element or a field.
    pub fn member(&self, index: i128) -> Outcome<(i64, Rc<Layout>)> {
        let element = match &self.kind {
            Kind::Array(_, element) => element.clone(),
            Kind::Scalar(ty @ Type::Vector(..)) => Rc::new(Layout::of_scalar(ty.scalar())),
            Kind::Struct(fields)
                if let Some((offset, field)) = usize::try_from(index)
                    .ok()
                    .and_then(|index| fields.get(index)) =>
            {
                return Ok((*offset as i64, field.clone()));
            }
            _ => return Err(format!("the type has no member {index}")),
        };
        Ok((
            (index as i64).wrapping_mul(element.shape.size as i64),
            element,
        ))
    }

    /// The scalars, each with its offset.
    pub fn scalars(&self) -> Outcome<Vec<(i64, Type)>> {
        if self.scalar_count > SCALAR_LIMIT {
            return Err(format!(
                "unsupported: a value of more than {SCALAR_LIMIT} scalars"
            ));
        }
        let mut scalars = Vec::new();
        self.push_scalars(0, &mut scalars);
        Ok(scalars)
    }

    fn push_scalars(&self, base: u64, scalars: &mut Vec<(i64, Type)>) {
        match &self.kind {
            _ if self.scalar_count == 0 => {}
            Kind::Scalar(ty) => scalars.push((base as i64, *ty)),
            Kind::Array(length, element) => {
                (0..*length).for_each(|index| {
                    element.push_scalars(base + index * element.shape.size, scalars)
                });
            }
            Kind::Struct(fields) => fields
                .iter()
                .for_each(|(offset, field)| field.push_scalars(base + offset, scalars)),
        }
    }

    /// Which of the scalars belong to the member that `path` leads to.
    pub fn scalar_range(&self, path: &[i128]) -> Outcome<std::ops::Range<usize>> {
        let [index, rest @ ..] = path else {
            return Ok(0..self.scalar_count as usize);
        };
        let member = self.member(*index)?.1;
        let before: u64 = match &self.kind {
            Kind::Struct(fields) => fields[..*index as usize]
                .iter()
                .map(|field| field.1.scalar_count)
                .sum(),
            Kind::Array(length, _) if (0..i128::from(*length)).contains(index) => {
                *index as u64 * member.scalar_count
            }
            _ => return Err(format!("the type has no member {index}")),
        };
        let inner = member.scalar_range(rest)?;
        Ok(before as usize + inner.start..before as usize + inner.end)
    }
}

impl<'tree> Tables<'tree> {
    pub fn layout(&self, ty: &TypeSyntax<'tree>) -> Outcome<Rc<Layout>> {
        self.layout_within(ty, 0)
    }

    pub fn scalar_type(&self, ty: &TypeSyntax<'tree>) -> Outcome<Type> {
        match self.layout(ty)?.kind {
            Kind::Scalar(ty) => Ok(ty),
            _ => Err("unsupported: an aggregate where a scalar is expected".to_owned()),
        }
    }

    pub fn scalar_types(&self, ty: &TypeSyntax<'tree>) -> Outcome<Vec<Type>> {
        Ok(self
            .layout(ty)?
            .scalars()?
            .into_iter()
            .map(|scalar| scalar.1)
            .collect())
    }

    fn layout_within(&self, ty: &TypeSyntax<'tree>, depth: usize) -> Outcome<Rc<Layout>> {
        if depth > NAMED_DEPTH_LIMIT {
            return Err(format!(
                "types nest deeper than the limit of {NAMED_DEPTH_LIMIT}"
            ));
        }
        let inner = |ty| self.layout_within(ty, depth + 1);
        let layout = match ty {
            TypeSyntax::Simple(name) => Layout::of_scalar(
                simple_type(name).ok_or_else(|| format!("unsupported: the type `{name}`"))?,
            ),
            TypeSyntax::Pointer(number) => Layout::of_scalar(Type::Ptr(space(*number)?)),
            TypeSyntax::Vector(length, lane) => Layout::of_scalar(
                vector_type(*length, &*inner(lane)?).ok_or("unsupported: this vector type")?,
            ),
            TypeSyntax::Array(length, element) => {
                array_layout(*length, inner(element)?).ok_or("the array is too large")?
            }
            TypeSyntax::Struct { fields, is_packed } => struct_layout(
                fields.iter().map(inner).collect::<Outcome<_>>()?,
                *is_packed,
            )?,
            TypeSyntax::Named(name) => {
                if let Some(known) = self.layouts.0.borrow().get(name) {
                    return Ok(known.clone());
                }
                let layout = inner(
                    self.types
                        .get(name)
                        .ok_or_else(|| format!("the type `%{name}` is not defined"))?,
                )?;
                self.layouts.0.borrow_mut().insert(name, layout.clone());
                return Ok(layout);
            }
        };
        Ok(Rc::new(layout))
    }
}

pub fn space(number: i128) -> Outcome<Space> {
    let space = u32::try_from(number).ok().and_then(Space::from_number);
    space.ok_or_else(|| format!("unsupported: address space {number}"))
}

fn simple_type(name: &str) -> Option<Type> {
    match name.strip_prefix('i') {
        Some(bits) => bits
            .parse()
            .ok()
            .filter(|bits| (1..=128).contains(bits))
            .map(Type::Int),
        None if name == "void" => Some(Type::Void),
        None => FloatKind::from_keyword(name).map(Type::Float),
    }
}

fn vector_type(length: i128, lane: &Layout) -> Option<Type> {
    let Kind::Scalar(lane) = lane.kind else {
        return None;
    };
    lane.vector_of(u8::try_from(length).ok().filter(|&length| length > 0)?)
}

fn array_layout(length: i128, element: Rc<Layout>) -> Option<Layout> {
    let length = u64::try_from(length).ok()?;
    let size = length
        .checked_mul(element.shape.size)
        .filter(|&size| size <= SIZE_LIMIT)?;
    let shape = Shape {
        size,
        align: element.shape.align,
    };
    Some(Layout {
        shape,
        scalar_count: length * element.scalar_count,
        kind: Kind::Array(length, element),
    })
}

fn struct_layout(fields: Vec<Rc<Layout>>, is_packed: bool) -> Outcome<Layout> {
    let (mut end, mut align, mut scalar_count) = (0_u64, Align::BYTE, 0);
    let mut placed = Vec::new();
    for field in fields {
        let field_align = if is_packed {
            Align::BYTE
        } else {
            field.shape.align
        };
        let offset = end.next_multiple_of(field_align.bytes());
        (end, align) = (offset + field.shape.size, align.max(field_align));
        if end > SIZE_LIMIT {
            return Err("the struct is too large".to_owned());
        }
        scalar_count += field.scalar_count;
        placed.push((offset, field));
    }
    let shape = Shape {
        size: end.next_multiple_of(align.bytes()),
        align,
    };
    Ok(Layout {
        shape,
        scalar_count,
        kind: Kind::Struct(placed),
    })
}

//! Turns an evaluated constant back into a tree of literals.

use std::cmp::Reverse;
use std::rc::Rc;

use super::memory::{Place, Pointer, Target, Value};
use super::{Evaluated, Evaluator};
use crate::program::{ClassId, Conversion, Expr, ExprKind, FieldId, Subobject, Type, TypeKind};

impl Evaluator<'_, '_> {
    pub(super) fn fold(&mut self, expr: &Expr) -> Evaluated<Expr> {
        let mut literal = if expr.is_glvalue() {
            let address = self.address(expr)?;
            self.object_literal(&address, expr.ty)?
        } else if self.program().types.is_scalar(expr.ty) {
            let value = self.value(expr)?;
            self.scalar_literal(value, expr.ty)?
        } else {
            let object = self.materialize(expr)?;
            self.stored_literal(&object.into(), expr.ty)?
        };
        literal.span = expr.span;
        Ok(literal)
    }

    pub(super) fn text(&mut self, pointer: &Expr) -> Evaluated<String> {
        let (start, mut bytes) = (self.pointer(pointer)?, Vec::new());
        loop {
            match self.load(&start.plus(bytes.len() as i64).into(), Type::CHAR)? {
                Value::Integer(byte) if byte != 0 => bytes.push(byte as u8),
                _ => return Ok(String::from_utf8_lossy(&bytes).into_owned()),
            }
        }
    }

    fn prvalue(&self, kind: ExprKind, ty: Type) -> Expr {
        Expr::prvalue(kind, ty, self.span)
    }

    fn scalar_literal(&mut self, value: Value, ty: Type) -> Evaluated<Expr> {
        let kind = match (value, self.program().types.kind(ty)) {
            (Value::Integer(-1), TypeKind::MemberPointer { .. }) => ExprKind::Zero,
            (Value::Integer(offset), &TypeKind::MemberPointer { class, member }) => {
                match self.field_at(class, offset, member) {
                    Some(field) => ExprKind::FieldPointer(field),
                    None => {
                        return self
                            .refuse("a converted member pointer cannot be written as a literal");
                    }
                }
            }
            (Value::Integer(2..), _) if ty.is_bool() => {
                return self.refuse("these bits are not those of a `bool`");
            }
            (Value::Integer(integer), _) => ExprKind::Integer(integer),
            (Value::Float(bits), _) => ExprKind::Float(bits),
            (Value::Pointer(pointer) | Value::Method(pointer, _), _)
                if pointer == Pointer::NULL =>
            {
                ExprKind::Zero
            }
            (
                Value::Pointer(Pointer {
                    target: Target::Nothing,
                    offset,
                }),
                _,
            ) => ExprKind::Convert(
                Conversion::IntegerToPointer,
                Expr::integer(offset.into(), Type::LONG_LONG, self.span),
            ),
            (Value::Pointer(pointer), &TypeKind::Pointer(pointee)) => {
                ExprKind::AddressOf(self.object_literal(&pointer, pointee)?)
            }
            (
                Value::Method(
                    Pointer {
                        target: Target::Method(function),
                        ..
                    },
                    0,
                ),
                _,
            ) => ExprKind::MethodPointer(function),
            _ => return self.refuse("this constant cannot be written as a literal"),
        };
        Ok(self.prvalue(kind, ty))
    }

    /// The field of type `member` that lies at `offset` in `class` itself.
    fn field_at(&self, class: Type, offset: i128, member: Type) -> Option<FieldId> {
        let program = self.program();
        let is_there = |&field: &FieldId| {
            i128::from(program.field_offset(field)) == offset
                && program[field].ty.unqualified() == member.unqualified()
        };
        program[program.types.class(class)?]
            .fields
            .iter()
            .copied()
            .find(is_there)
    }

    /// An lvalue of type `ty` at `address`.
    fn object_literal(&mut self, address: &Pointer, ty: Type) -> Evaluated<Expr> {
        self.require_constant_address(address)?;
        let kind = match &address.target {
            &Target::Variable(variable) => ExprKind::Variable(variable),
            &Target::Function(function) => ExprKind::Function(function),
            Target::String(text) => ExprKind::String(Rc::clone(text)),
            _ => return self.refuse("the address of a temporary cannot be written as a literal"),
        };
        let whole = Expr::lvalue(kind, ty, self.span);
        if address.offset == 0 {
            return Ok(whole);
        }
        let byte_pointer = self.sema.program.types.pointer_to(Type::CHAR);
        let pointer = self.prvalue(ExprKind::AddressOf(whole), byte_pointer);
        let index = Expr::integer(address.offset.into(), Type::LONG_LONG, self.span);
        let sum = self.prvalue(
            ExprKind::PointerAdd {
                pointer,
                index,
                subtract: false,
            },
            byte_pointer,
        );
        Ok(Expr::lvalue(ExprKind::Deref(sum), ty, self.span))
    }

    /// The initialiser that would give something declared as a `ty` the value it has at `place`.
    fn stored_literal(&mut self, place: &Place, ty: Type) -> Evaluated<Expr> {
        self.spend(1)?;
        let kind = match *self.program().types.kind(ty) {
            TypeKind::Class(class) => self.class_literal(&place.pointer, class)?,
            TypeKind::Array { element, length } => {
                let stride = self.program().size_of(element);
                let element_at = |index: u64| place.pointer.plus((index * stride) as i64).into();
                let elements = (0..length.unwrap_or(0))
                    .map(|index| self.stored_literal(&element_at(index), element));
                ExprKind::Array {
                    elements: elements.collect::<Evaluated<_>>()?,
                    filler: None,
                }
            }
            _ => {
                return match (self.load(place, ty)?, self.program().types.referent(ty)) {
                    (Value::Pointer(address), Some(referent)) => {
                        self.object_literal(&address, referent)
                    }
                    (value, _) => self.scalar_literal(value, ty),
                };
            }
        };
        Ok(self.prvalue(kind, ty))
    }

    fn class_literal(&mut self, object: &Pointer, class: ClassId) -> Evaluated<ExprKind> {
        let program = self.program();
        let layout = program.class_layout(class);
        let mut fields = program[class].fields.clone();
        fields.retain(|&field| program[field].name.is_some() || program[field].bit_width.is_none());
        if program[class].is_union && !fields.is_empty() {
            return self.union_literal(object, program[class].ty, fields);
        }
        if layout.has_vtable {
            return self.refuse("an object with virtual functions cannot be written as a literal");
        }
        let mut parts = Vec::new();
        for &(base, offset) in &layout.bases {
            let place = object.plus(offset as i64).into();
            parts.push((
                Subobject::Base(base),
                self.stored_literal(&place, self.program()[base].ty)?,
            ));
        }
        for field in fields {
            let place = self.field_place(object, field);
            parts.push((
                Subobject::Field(field),
                self.stored_literal(&place, self.program()[field].ty)?,
            ));
        }
        Ok(ExprKind::Aggregate(parts))
    }

    /// The active member is not recorded, so this takes the widest one that carries every byte.
    fn union_literal(
        &mut self,
        object: &Pointer,
        ty: Type,
        mut fields: Vec<FieldId>,
    ) -> Evaluated<ExprKind> {
        let program = self.program();
        let size = program.size_of(ty);
        fields.sort_by_key(|&field| Reverse(program.size_of(program[field].ty)));
        let contents = self.contents(object, size)?;
        for field in fields {
            let place = self.field_place(object, field);
            let Ok(member) = self.stored_literal(&place, self.program()[field].ty) else {
                continue;
            };
            let kind = || ExprKind::Aggregate(vec![(Subobject::Field(field), member.clone())]);
            let copy = self.materialize(&self.prvalue(kind(), ty))?;
            if self.contents(&copy, size)? == contents {
                return Ok(kind());
            }
        }
        self.refuse("this union cannot be written as a literal")
    }
}

//! Prvalues as recipes: each initialises the object that its user supplies.

use std::rc::Rc;

use warpcc_ir::{self as ir, BinaryOp, Flags, Value};
use warpcc_sema::layout::POINTER_SIZE;
use warpcc_sema::program::{Builtin, Conversion, Expr, ExprKind, Subobject, Type};

use super::Lowering;
use super::memory::Address;
use super::place::Place;
use crate::abi::is_relocatable;

/// From this many literals on, an array is copied from a table and not stored element by element.
const MIN_TABLE_LENGTH: usize = 65;
/// Up to this many elements, repeated initialisation is written out and needs no loop.
const MAX_UNROLLED_ELEMENTS: u64 = 8;

impl Lowering<'_> {
    pub(super) fn initialize(&mut self, expr: &Expr, object: Address) {
        self.bind(expr.ty.unqualified(), expr, Place::Object(object));
    }

    /// Initialises something declared with type `ty`, which may be a reference.
    pub(super) fn bind(&mut self, ty: Type, initializer: &Expr, place: Place) {
        match place {
            _ if matches!(*initializer.kind, ExprKind::Uninitialized) => {}
            Place::Object(object) if !self.is_scalar(ty) => {
                self.at(initializer.span, |this| {
                    this.initialize_aggregate(initializer, object)
                });
            }
            _ => {
                let value = self.bound_value(ty, initializer);
                self.write(place, value, ty);
            }
        }
    }

    /// Initialises a base or a field. A result that comes back in registers brings its padding
    /// along, and in the padding of a base there may be another part, so it goes through a copy.
    pub(super) fn bind_part(&mut self, part: Subobject, initializer: &Expr, place: Place) {
        let ty = self.program.subobject_type(part);
        match (part, place, &*initializer.kind) {
            (
                Subobject::Base(_),
                Place::Object(base),
                ExprKind::Call(_)
                | ExprKind::Conditional { .. }
                | ExprKind::Comma(..)
                | ExprKind::Block { .. },
            ) if is_relocatable(self.program, ty) => {
                let (whole, _) = self.source_of(initializer);
                self.copy_object(base, whole, ty, ty);
            }
            _ => self.bind(ty, initializer, place),
        }
    }

    /// What a scalar or a reference of type `ty` holds once `initializer` has initialised it.
    pub(super) fn bound_value(&mut self, ty: Type, initializer: &Expr) -> Value {
        if self.program.types.is_reference(ty) {
            self.reference_to(initializer)
        } else {
            self.value(initializer)
        }
    }

    pub(super) fn in_default_member<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let object = self.aggregate.map(|object| self.generic(object));
        let outer_this = std::mem::replace(&mut self.this, object);
        let result = lower(self);
        self.this = outer_this;
        result
    }

    fn initialize_aggregate(&mut self, expr: &Expr, object: Address) {
        match &*expr.kind {
            ExprKind::Zero => self.zero_object(object, expr.ty),
            ExprKind::Load(source) | ExprKind::Convert(Conversion::BitCast, source) => {
                let from = self.address(source);
                self.copy_object(object, from, expr.ty.unqualified(), source.ty);
            }
            ExprKind::Convert(conversion, operand) => {
                self.initialize(operand, object);
                self.adjust_method_pointer(*conversion, object);
            }
            &ExprKind::MethodPointer(function) => {
                let target = self.module.method_pointer_target(self.input, function);
                let values = [self.function_address(target), self.int(ir::Type::I64, 0)];
                self.store_pieces(
                    object,
                    &[(0, ir::Type::PTR), (8, ir::Type::I64)][..].into(),
                    &values,
                );
            }
            ExprKind::Conditional {
                condition,
                then,
                otherwise,
            } => {
                self.choose(condition, [then, otherwise], |this, arm| {
                    this.initialize(arm, object);
                    None
                });
            }
            ExprKind::Comma(left, right) => {
                self.effects(left);
                self.initialize(right, object);
            }
            ExprKind::Call(call) => _ = self.call(call, Some(object)),
            ExprKind::Construct { .. } => self.construct(expr, object, None),
            ExprKind::Builtin(Builtin::LoadReadOnly, arguments) => {
                self.load_read_only_object(&arguments[0], expr.ty, object)
            }
            ExprKind::Aggregate(parts) => self.initialize_parts(expr.ty, parts, object),
            ExprKind::DefaultMember(operand) => {
                self.in_default_member(|this| this.initialize(operand, object))
            }
            ExprKind::Array { elements, filler } => {
                self.initialize_array(expr.ty, elements, filler.as_ref(), object)
            }
            ExprKind::ArrayCopy { source, element } => {
                let (source, stride) = (self.address(source), self.program.size_of(element.ty));
                let length = self.int(
                    ir::Type::I64,
                    self.program.types.length(expr.ty).unwrap_or(0),
                );
                self.for_each_index(length, |this, index| {
                    this.source_element = Some(this.element(source, index, stride));
                    let destination = this.element(object, index, stride);
                    this.full_expression(|this| this.initialize(element, destination));
                });
            }
            ExprKind::Block {
                statements,
                result: Some(result),
            } => {
                self.statement_expression(statements, |this| this.initialize(result, object));
            }
            _ => _ = self.unsupported("this initialiser in device code", ir::Type::I32),
        }
    }

    fn adjust_method_pointer(&mut self, conversion: Conversion, pointer: Address) {
        let (op, derived, base) = match conversion {
            Conversion::ToBase { derived, base } => (BinaryOp::Sub, derived, base),
            Conversion::ToDerived { derived, base } => (BinaryOp::Add, derived, base),
            _ => return,
        };
        let distance = self.program.base_offset(derived, base).unwrap_or(0);
        let adjustment = self.offset(pointer, POINTER_SIZE as i64);
        let old = self.load(adjustment, Type::LONG_LONG);
        let new = self
            .build()
            .binary_int(op, old, distance.into(), Flags::NONE);
        self.store(adjustment, new, Type::LONG_LONG);
    }

    fn initialize_parts(&mut self, ty: Type, parts: &[(Subobject, Expr)], object: Address) {
        let Some(class) = self.program.types.class(ty) else {
            return;
        };
        // As with GCC, `{0}` clears all of a union, and not just its first member.
        let fills_object = |(part, _): &(Subobject, Expr)| {
            let is_bit_field =
                matches!(*part, Subobject::Field(field) if self.program[field].bit_width.is_some());
            !is_bit_field
                && self.program.size_of(self.program.subobject_type(*part))
                    == self.program.size_of(ty)
        };
        if self.program[class].is_union && !parts.iter().any(fills_object) {
            self.zero_bytes(object, self.program.size_of(ty));
        }
        let outer = self.aggregate.replace(object);
        for &(part, ref value) in parts {
            let place = match part {
                Subobject::Field(field) => self.field_place(object, field),
                Subobject::Base(base) => Place::Object(self.base_address(object, class, base)),
            };
            self.bind_part(part, value, place);
        }
        self.aggregate = outer;
    }

    fn initialize_array(
        &mut self,
        ty: Type,
        elements: &[Expr],
        filler: Option<&Expr>,
        array: Address,
    ) {
        let element_type = self.program.types.element(ty).unwrap_or(ty);
        let stride = self.program.size_of(element_type);
        if let Some(bytes) = literal_bytes(elements, stride) {
            let table = self.module.literal("$table", &bytes, array.align);
            let (table, length) = (
                self.global_address(table),
                self.int(ir::Type::I64, bytes.len() as u64),
            );
            self.copy_bytes(array, table, length, false);
        } else {
            for (index, element) in (0..).zip(elements) {
                let address = self.offset(array, index * stride as i64);
                self.bind(element_type, element, Place::Object(address));
            }
        }
        let remaining = self
            .program
            .types
            .length(ty)
            .unwrap_or(0)
            .saturating_sub(elements.len() as u64);
        if let Some(filler) = filler.filter(|_| remaining > 0) {
            let (rest, count) = (
                self.offset(array, (elements.len() as u64 * stride) as i64),
                self.int(ir::Type::I64, remaining),
            );
            self.fill_array(rest, count, filler);
        }
    }

    /// Initialises `count` consecutive objects, each from `filler`.
    pub(super) fn fill_array(&mut self, start: Address, count: Value, filler: &Expr) {
        let stride = self.program.size_of(filler.ty);
        match *filler.kind {
            ExprKind::Uninitialized => {}
            ExprKind::Zero | ExprKind::Integer(0) | ExprKind::Float(0)
                if self.program.field_pointer_offsets(filler.ty).is_empty() =>
            {
                let (zero, length) = (
                    self.int(ir::Type::I8, 0),
                    self.build()
                        .binary_int(BinaryOp::Mul, count, stride.into(), Flags::NONE),
                );
                self.fill_bytes(start, zero, length);
            }
            _ => self.for_each_index(count, |this, index| {
                let element = this.element(start, index, stride);
                this.full_expression(|this| this.initialize(filler, element));
            }),
        }
    }

    pub(super) fn for_each_index(&mut self, count: Value, mut body: impl FnMut(&mut Self, Value)) {
        match self
            .builder
            .func
            .as_int(count)
            .map(|count| count.unsigned() as u64)
        {
            Some(count @ ..=MAX_UNROLLED_ELEMENTS) if !self.is_in_unrolled_array => {
                self.is_in_unrolled_array = true;
                for index in 0..count {
                    let index = self.int(ir::Type::I64, index);
                    body(self, index);
                }
                self.is_in_unrolled_array = false;
            }
            _ => self.repeat(count, body),
        }
    }
}

/// The bytes of a long list of literals.
fn literal_bytes(elements: &[Expr], stride: u64) -> Option<Rc<[u8]>> {
    let mut bytes = Vec::new();
    for element in Some(elements).filter(|elements| elements.len() >= MIN_TABLE_LENGTH)? {
        let bits = match *element.kind {
            ExprKind::Integer(value) => value as u128,
            ExprKind::Float(bits) => bits.into(),
            _ => return None,
        };
        bytes.extend_from_slice(&bits.to_le_bytes()[..stride as usize]);
    }
    Some(bytes.into())
}

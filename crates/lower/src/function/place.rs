//! Glvalues: expressions that stand for a place in memory.

use warpcc_ir::{self as ir, Flags, Value};
use warpcc_sema::program::{ClassId, Conversion, Expr, ExprKind, FieldId, FunctionId, Type};

use super::Lowering;
use super::cleanup::Lifetime;
use super::memory::Address;
use crate::abi;
use crate::module::load_vtable_entry;

#[derive(Clone, Copy)]
pub enum Place {
    Object(Address),
    /// A bit-field of the class object at this address.
    BitField(Address, FieldId),
}

impl Lowering<'_> {
    pub(super) fn place(&mut self, expr: &Expr) -> Place {
        self.at(expr.span, |this| this.lower_place(expr))
    }

    pub(super) fn address(&mut self, expr: &Expr) -> Address {
        match self.place(expr) {
            Place::Object(address) => address,
            bit_field => {
                // Only a `const` reference can be bound to a bit-field, and it is bound to a copy.
                let (copy, value) = (self.allocate(expr.ty), self.read(bit_field, expr.ty));
                self.store(copy, value, expr.ty);
                copy
            }
        }
    }

    /// The address of a glvalue as a C++ pointer, which is what a reference holds.
    pub(super) fn reference_to(&mut self, expr: &Expr) -> Value {
        let address = self.address(expr);
        self.generic(address)
    }

    pub(super) fn read(&mut self, place: Place, ty: Type) -> Value {
        match place {
            Place::Object(address) => self.load(address, ty),
            Place::BitField(object, field) => self.load_bit_field(object, field, ty),
        }
    }

    pub(super) fn write(&mut self, place: Place, value: Value, ty: Type) {
        match place {
            Place::Object(address) => self.store(address, value, ty),
            Place::BitField(object, field) => self.store_bit_field(object, field, value, ty),
        }
    }

    pub(super) fn field_place(&mut self, object: Address, field: FieldId) -> Place {
        if self.program[field].bit_width.is_some() {
            return Place::BitField(object, field);
        }
        Place::Object(self.offset(object, self.program.field_offset(field) as i64))
    }

    fn lower_place(&mut self, expr: &Expr) -> Place {
        let address = match &*expr.kind {
            &ExprKind::Variable(variable) => self.variable_address(variable),
            ExprKind::Deref(pointer) => self.pointee_address(pointer),
            &ExprKind::Field { ref object, field } => {
                let object = self.address(object);
                let (place, ty) = (self.field_place(object, field), self.program[field].ty);
                if !self.program.types.is_reference(ty) {
                    return place;
                }
                let referent = self.read(place, ty);
                self.address_from(referent, expr.ty)
            }
            ExprKind::String(text) => {
                let global = self
                    .module
                    .string(text, abi::alignment(self.program, expr.ty));
                self.global_address(global)
            }
            &ExprKind::Function(function) => {
                let declared = self.module.function(self.input, function.into());
                let pointer = self.function_address(declared.id);
                self.address_from(pointer, expr.ty)
            }
            ExprKind::MemberAt { object, pointer } => {
                let (object, offset) = (self.address(object), self.value(pointer));
                let member = self
                    .build()
                    .ptr_add(object.pointer, offset, Flags::INBOUNDS);
                self.address_from(member, expr.ty)
            }
            &ExprKind::Temporary {
                ref value,
                destructor,
                is_extended,
            } => self.temporary(
                value,
                destructor,
                if is_extended {
                    Lifetime::Scope
                } else {
                    Lifetime::FullExpression
                },
            ),
            ExprKind::Convert(conversion, operand) => {
                return self.converted_place(*conversion, operand, expr.ty);
            }
            ExprKind::Conditional {
                condition,
                then,
                otherwise,
            } => self.chosen_address(condition, [then, otherwise], expr.ty),
            ExprKind::Comma(left, right) => {
                self.effects(left);
                return self.place(right);
            }
            ExprKind::Assign { target, value } => return self.assign(target, value).0,
            ExprKind::Update { .. } => return self.update(expr).place,
            ExprKind::DefaultMember(operand) => {
                return self.in_default_member(|this| this.place(operand));
            }
            ExprKind::Call(call) => {
                let referent = self.call_for_value(call, ir::Type::PTR);
                self.address_from(referent, expr.ty)
            }
            ExprKind::SourceElement if let Some(element) = self.source_element => element,
            _ if !expr.is_glvalue() => self.temporary(expr, None, Lifetime::FullExpression),
            _ => {
                let pointer = self.unsupported("this expression in device code", ir::Type::PTR);
                self.address_from(pointer, Type::CHAR)
            }
        };
        Place::Object(address)
    }

    /// An arm may be a member of a packed class, which is less aligned than its type.
    fn chosen_address(&mut self, condition: &Expr, arms: [&Expr; 2], ty: Type) -> Address {
        let mut align = abi::alignment(self.program, ty);
        let chosen = self.choose(condition, arms, |this, arm| {
            let address = this.address(arm);
            align = align.min(address.align);
            Some(this.generic(address))
        });
        let pointer = chosen.unwrap_or_else(|| self.builder.func.poison(ir::Type::PTR));
        Address { pointer, align }
    }

    /// A new object that holds the prvalue `value`.
    pub(super) fn temporary(
        &mut self,
        value: &Expr,
        destructor: Option<FunctionId>,
        lifetime: Lifetime,
    ) -> Address {
        let object = self.allocate(value.ty);
        self.initialize(value, object);
        if let Some(destructor) = destructor {
            self.destroy_later(object, value.ty, destructor.into(), lifetime);
        }
        object
    }

    /// Where a pointer points. For `array[index]` this keeps the array's space and alignment.
    pub(super) fn pointee_address(&mut self, pointer: &Expr) -> Address {
        let pointee = self.program.types.pointee(pointer.ty).unwrap_or(Type::CHAR);
        match &*pointer.kind {
            ExprKind::Convert(Conversion::ArrayToPointer, object) | ExprKind::AddressOf(object) => {
                self.address(object)
            }
            ExprKind::Convert(Conversion::Identity, operand)
                if self.program.types.is_pointer(operand.ty) =>
            {
                let address = self.pointee_address(operand);
                self.viewed_as(
                    address,
                    self.program.types.pointee(operand.ty).unwrap_or(Type::CHAR),
                    pointee,
                )
            }
            &ExprKind::PointerAdd {
                pointer: ref start,
                ref index,
                subtract,
            } => {
                let (start, steps) = (self.pointee_address(start), self.value(index));
                self.at(pointer.span, |this| {
                    this.advance(start, steps, index.ty, pointee, subtract)
                })
            }
            _ => {
                let value = self.value(pointer);
                self.address_from(value, pointee)
            }
        }
    }

    /// A cast promises the alignment of its new type, but adding `const` promises nothing.
    fn viewed_as(&self, address: Address, from: Type, to: Type) -> Address {
        if from.unqualified() == to.unqualified() {
            return address;
        }
        Address {
            align: address.align.max(abi::alignment(self.program, to)),
            ..address
        }
    }

    fn converted_place(&mut self, conversion: Conversion, operand: &Expr, to: Type) -> Place {
        let address = match self.place(operand) {
            Place::Object(address) => address,
            bit_field => return bit_field,
        };
        Place::Object(match conversion {
            Conversion::ToBase { derived, base } => self.base_address(address, derived, base),
            Conversion::ToDerived { derived, base } => {
                let start = self.offset(
                    address,
                    -(self.program.base_offset(derived, base).unwrap_or(0) as i64),
                );
                self.address_from(start.pointer, to)
            }
            _ => self.viewed_as(address, operand.ty, to),
        })
    }

    pub(super) fn base_address(
        &mut self,
        object: Address,
        derived: ClassId,
        base: ClassId,
    ) -> Address {
        if let Some(offset) = self.program.base_offset(derived, base) {
            return self.offset(object, offset as i64);
        }
        let entry = self.program.virtual_base_entry(derived, base);
        let distance = load_vtable_entry(self.build(), object.pointer, entry, ir::Type::I64);
        let pointer = self
            .build()
            .ptr_add(object.pointer, distance, Flags::INBOUNDS);
        self.address_from(pointer, self.program[base].ty)
    }

    /// Lowers `target = value`, and returns the target and, for a scalar, the value stored.
    pub(super) fn assign(&mut self, target: &Expr, value: &Expr) -> (Place, Option<Value>) {
        if self.is_scalar(value.ty) {
            let (stored, place) = (self.value(value), self.place(target));
            self.at(target.span, |this| this.write(place, stored, target.ty));
            return (place, Some(stored));
        }
        let ((source, source_type), destination) = (self.source_of(value), self.address(target));
        self.at(target.span, |this| {
            this.copy_object(destination, source, target.ty, source_type)
        });
        (Place::Object(destination), None)
    }

    /// An object that holds the value of a class prvalue, for reading at once, and its type.
    pub(super) fn source_of(&mut self, value: &Expr) -> (Address, Type) {
        match &*value.kind {
            ExprKind::Load(source) => (self.address(source), source.ty),
            _ => (
                self.temporary(value, None, Lifetime::FullExpression),
                value.ty,
            ),
        }
    }
}

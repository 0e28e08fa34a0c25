//! Sizes, alignments and offsets, as the Itanium C++ ABI lays them out.
//!
//! A kernel's arguments are built by the host compiler, so every byte must lie where that
//! compiler would put it. All types given to this module are complete.

mod class;
mod vtable;

use std::cell::RefCell;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;

use crate::program::{ClassId, FieldId, FloatKind, Program, Subobject, Type, TypeKind};

pub use vtable::{Placement, ResultAdjustment, Vtable, VtableSlot};

pub const POINTER_SIZE: u64 = 8;

/// Sizes stop growing here, far above any memory, so that arithmetic on them cannot overflow.
pub const MAX_OBJECT_SIZE: u64 = 1 << 56;

/// Where the parts of a class lie.
#[derive(Debug, Default)]
pub struct ClassLayout {
    pub size: u64,
    pub alignment: u64,
    /// The bytes that the class owns when it is a base: no virtual bases, and no tail padding
    /// where a derived class may reuse it. Zero for an empty class.
    pub size_as_base: u64,
    pub alignment_as_base: u64,
    /// Whether the class starts with a pointer to a virtual table.
    pub has_vtable: bool,
    /// The base that shares this class's address and virtual table pointer.
    pub primary_base: Option<ClassId>,
    /// The direct bases that are not virtual.
    pub bases: Vec<(ClassId, u64)>,
    /// Every virtual base, direct or not, with its offset in a complete object of this class.
    /// Those of the primary base come first.
    pub virtual_bases: Vec<(ClassId, u64)>,
    /// In bits, in the order of the class's fields.
    pub field_bit_offsets: Vec<u64>,
    /// Whether a pointer to data member lies anywhere inside; its null value is not zero bits.
    pub holds_field_pointer: bool,
    /// The empty classes inside; two of the same type may not share an address.
    empty_parts: Vec<(ClassId, u64)>,
}

/// The layouts computed so far.
#[derive(Default)]
pub struct Layouts(RefCell<SecondaryMap<ClassId, Option<Rc<ClassLayout>>>>);

impl Program {
    pub fn class_layout(&self, class: ClassId) -> Rc<ClassLayout> {
        if let Some(known) = &self.layouts.0.borrow()[class] {
            return Rc::clone(known);
        }
        if !self[class].is_complete {
            return Rc::new(ClassLayout {
                size: 1,
                alignment: 1,
                alignment_as_base: 1,
                ..ClassLayout::default()
            });
        }
        let layout = Rc::new(class::lay_out(self, class));
        self.layouts.0.borrow_mut()[class] = Some(Rc::clone(&layout));
        layout
    }

    /// The bytes that an object takes. A reference is stored as a pointer.
    pub fn size_of(&self, ty: Type) -> u64 {
        match *self.types.kind(ty) {
            TypeKind::Int(kind) => u64::from(self.types.model.bits(kind) / 8),
            TypeKind::Float(FloatKind::BFloat | FloatKind::Half) => 2,
            TypeKind::Float(FloatKind::Float) => 4,
            TypeKind::Float(FloatKind::LongDouble) if !self.follows_microsoft_layout() => 16,
            TypeKind::Float(_) => 8,
            TypeKind::MemberPointer { .. } if self.is_method_pointer(ty) => 2 * POINTER_SIZE,
            TypeKind::NullPtr
            | TypeKind::Pointer(_)
            | TypeKind::LvalueReference(_)
            | TypeKind::RvalueReference(_)
            | TypeKind::MemberPointer { .. } => POINTER_SIZE,
            TypeKind::Array { element, length } => self
                .size_of(element)
                .saturating_mul(length.unwrap_or(0))
                .min(MAX_OBJECT_SIZE),
            TypeKind::Class(class) => self.class_layout(class).size,
            TypeKind::Enum(id) => self.size_of(self[id].underlying),
            TypeKind::Void | TypeKind::Function(_) | TypeKind::Unknown | TypeKind::Dependent(_) => {
                1
            }
        }
    }

    pub fn align_of(&self, ty: Type) -> u64 {
        match *self.types.kind(ty) {
            TypeKind::Array { element, .. } => self.align_of(element),
            TypeKind::Class(class) => self.class_layout(class).alignment,
            TypeKind::MemberPointer { .. } => POINTER_SIZE,
            TypeKind::Enum(id) => self
                .size_of(ty)
                .max(self[id].requested_alignment.unwrap_or(1)),
            _ => self.size_of(ty),
        }
    }

    /// The bytes that copying or zeroing an object may touch, even if it is a base of another.
    pub fn data_size_of(&self, ty: Type) -> u64 {
        match self.types.class(ty).map(|class| self.class_layout(class)) {
            Some(layout) => layout.size_as_base,
            None => self.size_of(ty),
        }
    }

    pub fn field_bit_offset(&self, field: FieldId) -> u64 {
        let offsets = &self.class_layout(self[field].class).field_bit_offsets;
        offsets
            .get(self[field].index as usize)
            .copied()
            .unwrap_or(0)
    }

    pub fn field_offset(&self, field: FieldId) -> u64 {
        self.field_bit_offset(field) / 8
    }

    /// The offset of a direct base, or `None` if it is virtual and so depends on the object.
    pub fn base_offset(&self, derived: ClassId, base: ClassId) -> Option<u64> {
        self.class_layout(derived)
            .bases
            .iter()
            .find(|&&(class, _)| class == base)
            .map(|&(_, offset)| offset)
    }

    pub fn subobject_type(&self, part: Subobject) -> Type {
        match part {
            Subobject::Base(base) => self[base].ty,
            Subobject::Field(field) => self[field].ty,
        }
    }

    /// A pointer to member function is a function's address and an adjustment of `this`.
    pub fn is_method_pointer(&self, ty: Type) -> bool {
        matches!(*self.types.kind(ty), TypeKind::MemberPointer { member, .. } if self.types.is_function(member))
    }

    /// A pointer to data member is an offset, and -1 when it is null.
    pub fn is_field_pointer(&self, ty: Type) -> bool {
        self.types.is_member_pointer(ty) && !self.is_method_pointer(ty)
    }

    /// The offsets in `ty` of all pointers to data members, which zero-initialisation sets to -1.
    pub fn field_pointer_offsets(&self, ty: Type) -> Vec<u64> {
        if !self.holds_field_pointer(ty) {
            return Vec::new();
        }
        let parts: Vec<(Type, u64)> = match *self.types.kind(ty) {
            TypeKind::Array { element, length } => (0..length.unwrap_or(0))
                .map(|index| (element, index * self.size_of(element)))
                .collect(),
            TypeKind::Class(class) => {
                let layout = self.class_layout(class);
                let initialized = if self[class].is_union { 1 } else { usize::MAX };
                let fields = self[class].fields.iter().take(initialized);
                let bases = layout
                    .bases
                    .iter()
                    .map(|&(base, offset)| (self[base].ty, offset));
                bases
                    .chain(fields.map(|&field| (self[field].ty, self.field_offset(field))))
                    .collect()
            }
            _ => return vec![0],
        };
        let within = |(part, start): (Type, u64)| {
            self.field_pointer_offsets(part)
                .into_iter()
                .map(move |at| start + at)
        };
        parts.into_iter().flat_map(within).collect()
    }

    fn holds_field_pointer(&self, ty: Type) -> bool {
        let element = self.types.innermost_element(ty);
        self.is_field_pointer(element)
            || self
                .types
                .class(element)
                .is_some_and(|class| self.class_layout(class).holds_field_pointer)
    }

    /// Windows, the one host with a 32-bit `long`, has its own rules for bit-fields and padding.
    fn follows_microsoft_layout(&self) -> bool {
        self.types.model.long_bits == 32
    }
}

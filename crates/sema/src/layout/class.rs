//! Places the bases and fields of one class (Itanium C++ ABI, section 2.4).

use rustc_hash::FxHashSet;

use super::{ClassLayout, MAX_OBJECT_SIZE, POINTER_SIZE};
use crate::program::{Class, ClassId, Field, Program, Type};

/// Empty bases lie at the start of a class, so only empty fields this near it can collide with one.
const EMPTY_PART_HORIZON: u64 = 64;

pub(super) fn lay_out(program: &Program, id: ClassId) -> ClassLayout {
    let class = &program[id];
    let layout = ClassLayout {
        alignment: 1,
        ..ClassLayout::default()
    };
    let mut builder = Builder {
        program,
        class,
        layout,
        data_bits: 0,
        open_unit: None,
        occupied: FxHashSet::default(),
    };
    builder.place_direct_bases();
    for &field in &class.fields {
        builder.place_field(&program[field]);
    }
    builder.layout.alignment = builder
        .layout
        .alignment
        .max(class.requested_alignment.unwrap_or(1));
    builder.layout.size_as_base = builder.layout.size;
    builder.layout.alignment_as_base = builder.layout.alignment;
    builder.place_virtual_bases();

    let mut layout = builder.layout;
    let minimum_size = u64::from(class.fields.is_empty() || class.properties.is_empty);
    layout.size = layout
        .size
        .max(minimum_size)
        .next_multiple_of(layout.alignment);
    if class.properties.is_empty && !layout.has_vtable {
        layout.size_as_base = 0;
        layout.empty_parts.push((id, 0));
    } else if layout.virtual_bases.is_empty()
        && (class.properties.is_pod || program.follows_microsoft_layout())
    {
        layout.size_as_base = layout.size;
    }
    layout
}

struct Builder<'a> {
    program: &'a Program,
    class: &'a Class,
    layout: ClassLayout,
    /// Where the data placed so far ends.
    data_bits: u64,
    /// For Microsoft's bit-fields: the size in bits of the unit being filled, and its next free bit.
    open_unit: Option<(u64, u64)>,
    /// `layout.empty_parts` as a set.
    occupied: FxHashSet<(ClassId, u64)>,
}

impl Builder<'_> {
    fn place_direct_bases(&mut self) {
        let (program, class) = (self.program, self.class);
        let direct = || {
            class
                .bases
                .iter()
                .filter(|base| !base.is_virtual)
                .map(|base| base.class)
        };
        let primary = direct().find(|&base| program.class_layout(base).has_vtable);
        let inherits_virtually = class.bases.iter().any(|base| base.is_virtual);
        self.layout.primary_base = primary;
        self.layout.has_vtable =
            primary.is_some() || inherits_virtually || class.properties.is_polymorphic;
        if self.layout.has_vtable && primary.is_none() {
            self.occupy(POINTER_SIZE * 8, self.packed(POINTER_SIZE));
        }
        for base in primary
            .into_iter()
            .chain(direct().filter(|&base| Some(base) != primary))
        {
            let offset = self.place_base(base);
            self.layout.bases.push((base, offset));
        }
    }

    fn place_virtual_bases(&mut self) {
        let inherited = |base| {
            self.program
                .class_layout(base)
                .virtual_bases
                .iter()
                .map(|it| it.0)
                .collect::<Vec<_>>()
        };
        let mut wanted = self.layout.primary_base.map(inherited).unwrap_or_default();
        for base in &self.class.bases {
            wanted.extend(base.is_virtual.then_some(base.class));
            wanted.extend(inherited(base.class));
        }
        for base in wanted {
            if self
                .layout
                .virtual_bases
                .iter()
                .all(|&(placed, _)| placed != base)
            {
                let offset = self.place_base(base);
                self.layout.virtual_bases.push((base, offset));
            }
        }
    }

    fn place_base(&mut self, base: ClassId) -> u64 {
        let inner = self.program.class_layout(base);
        let alignment = self.packed(inner.alignment_as_base);
        let is_empty = self.program[base].properties.is_empty && !inner.has_vtable;
        let offset = if is_empty && !self.collides(&inner.empty_parts, 0) {
            0
        } else {
            self.first_free_offset(&inner.empty_parts, alignment)
        };
        if is_empty {
            self.layout.size = self.layout.size.max(offset + inner.size);
            self.layout.alignment = self.layout.alignment.max(alignment);
        } else {
            self.occupy((offset + inner.size_as_base) * 8, alignment);
        }
        self.layout.holds_field_pointer |= inner.holds_field_pointer;
        self.add_empty_parts(&inner.empty_parts, offset, u64::MAX);
        offset
    }

    fn place_field(&mut self, field: &Field) {
        let size = self.program.size_of(field.ty);
        let natural = if field.is_packed {
            1
        } else {
            self.program.align_of(field.ty)
        };
        let alignment = self
            .packed(natural)
            .max(field.requested_alignment.unwrap_or(1));
        let start = match field.bit_width.map(u64::from) {
            Some(width) if self.class.is_union => {
                self.occupy(width, if field.name.is_some() { alignment } else { 1 });
                0
            }
            Some(width) if self.program.follows_microsoft_layout() => {
                self.place_in_unit(width, size * 8, alignment)
            }
            Some(width) => self.place_bit_field(field, width, alignment),
            None => {
                let empty_parts = self.empty_parts_of(field.ty);
                let offset = if self.class.is_union {
                    0
                } else {
                    self.first_free_offset(&empty_parts, alignment)
                };
                self.occupy((offset + size) * 8, alignment);
                self.add_empty_parts(&empty_parts, offset, EMPTY_PART_HORIZON);
                self.open_unit = None;
                offset * 8
            }
        };
        self.layout.holds_field_pointer |= self.program.holds_field_pointer(field.ty);
        self.layout.field_bit_offsets.push(start);
    }

    /// A bit-field takes the next free bits, unless it would straddle a unit of its type.
    fn place_bit_field(&mut self, field: &Field, width: u64, alignment: u64) -> u64 {
        let unit = self.program.align_of(field.ty) * 8;
        let straddles = self.class.packing.is_none() && self.data_bits % unit + width > unit;
        let mut start = if width == 0 || straddles {
            self.data_bits.next_multiple_of(unit)
        } else {
            self.data_bits
        };
        start = start.next_multiple_of(field.requested_alignment.map_or(1, |bytes| bytes * 8));
        self.occupy(
            start + width,
            if field.name.is_some() { alignment } else { 1 },
        );
        start
    }

    /// Microsoft's bit-fields take whole units, shared only by neighbours whose types have one size.
    fn place_in_unit(&mut self, width: u64, unit: u64, alignment: u64) -> u64 {
        let start = match self.open_unit {
            Some((open, next)) if open == unit && next + width <= self.data_bits => next,
            _ if width == 0 => self.data_bits,
            _ => {
                let start = self.data_bits.next_multiple_of(alignment * 8);
                self.occupy(start + unit, alignment);
                start
            }
        };
        self.open_unit = (width > 0).then_some((unit, start + width));
        start
    }

    fn occupy(&mut self, end_bit: u64, alignment: u64) {
        self.data_bits = self.data_bits.max(end_bit).min(MAX_OBJECT_SIZE * 8);
        self.layout.size = self.layout.size.max(self.data_bits.div_ceil(8));
        self.layout.alignment = self.layout.alignment.max(alignment);
    }

    fn packed(&self, alignment: u64) -> u64 {
        alignment.min(self.class.packing.unwrap_or(u64::MAX)).max(1)
    }

    fn first_free_offset(&self, empty_parts: &[(ClassId, u64)], alignment: u64) -> u64 {
        let mut offset = self.data_bits.div_ceil(8).next_multiple_of(alignment);
        while self.collides(empty_parts, offset) {
            offset += alignment;
        }
        offset
    }

    fn collides(&self, empty_parts: &[(ClassId, u64)], offset: u64) -> bool {
        empty_parts
            .iter()
            .any(|&(class, inner)| self.occupied.contains(&(class, offset + inner)))
    }

    fn empty_parts_of(&self, ty: Type) -> Vec<(ClassId, u64)> {
        let class = self
            .program
            .types
            .class(self.program.types.innermost_element(ty));
        class
            .map(|class| self.program.class_layout(class).empty_parts.clone())
            .unwrap_or_default()
    }

    fn add_empty_parts(&mut self, empty_parts: &[(ClassId, u64)], offset: u64, horizon: u64) {
        for part in empty_parts
            .iter()
            .map(|&(class, inner)| (class, offset + inner))
        {
            if part.1 < horizon && self.occupied.insert(part) {
                self.layout.empty_parts.push(part);
            }
        }
    }
}

//! Reads and writes bit-fields.
//!
//! A write must leave every ordinary member alone, since another thread may own it. So a field is
//! accessed through a whole unit of its type only if that unit holds nothing but bit-fields, and
//! otherwise through the fewest aligned integers that cover its own bytes.

use std::ops::Range;

use warpcc_ir::{self as ir, Access, BinaryOp, Flags, Value};
use warpcc_sema::program::{FieldId, Program, Type};

use super::Lowering;
use super::memory::Address;

/// The part of a bit-field that lies in one integer in memory.
struct Part {
    offset: u64,
    word: ir::Type,
    /// Where the part starts in that integer, and where in the field's value.
    shift_in_word: u64,
    shift_in_value: u64,
    width: u64,
}

impl Lowering<'_> {
    /// Reads a bit-field of the class object at `object`. `ty` says whether it is volatile.
    pub(super) fn load_bit_field(&mut self, object: Address, field: FieldId, ty: Type) -> Value {
        let result_type = self.ir_type(self.program[field].ty);
        let mut result = None;
        for part in parts_of(self.program, field) {
            let word = self.load_word(object, &part, ty);
            let shifted = self.shift(BinaryOp::LShr, word, part.shift_in_word);
            let bits =
                self.build()
                    .binary_int(BinaryOp::And, shifted, low_bits(part.width), Flags::NONE);
            let resized = self.build().resize(bits, result_type, false);
            let placed = self.shift(BinaryOp::Shl, resized, part.shift_in_value);
            result = Some(result.map_or(placed, |low| {
                self.build()
                    .binary(BinaryOp::Or, low, placed, Flags::DISJOINT)
            }));
        }
        let result = result.unwrap_or_else(|| self.int(result_type, 0));
        if !self.program.is_signed(self.program[field].ty) {
            return result;
        }
        let spare = u64::from(result_type.bits()) - width_of(self.program, field);
        let at_top = self.shift(BinaryOp::Shl, result, spare);
        self.shift(BinaryOp::AShr, at_top, spare)
    }

    pub(super) fn store_bit_field(
        &mut self,
        object: Address,
        field: FieldId,
        value: Value,
        ty: Type,
    ) {
        for part in parts_of(self.program, field) {
            let shifted = self.shift(BinaryOp::LShr, value, part.shift_in_value);
            let mut word = self.build().resize(shifted, part.word, false);
            if part.width < part.word.bits().into() {
                let bits =
                    self.build()
                        .binary_int(BinaryOp::And, word, low_bits(part.width), Flags::NONE);
                let placed = self.shift(BinaryOp::Shl, bits, part.shift_in_word);
                let old = self.load_word(object, &part, ty);
                let others = self.build().binary_int(
                    BinaryOp::And,
                    old,
                    !(low_bits(part.width) << part.shift_in_word),
                    Flags::NONE,
                );
                word = self
                    .build()
                    .binary(BinaryOp::Or, others, placed, Flags::DISJOINT);
            }
            let address = self.offset(object, part.offset as i64);
            self.store(address, word, ty);
        }
    }

    fn load_word(&mut self, object: Address, part: &Part, ty: Type) -> Value {
        let address = self.offset(object, part.offset as i64);
        self.build().load(
            part.word,
            address.pointer,
            Access {
                volatile: ty.is_volatile(),
                ..Access::plain(address.align)
            },
        )
    }

    fn shift(&mut self, op: BinaryOp, value: Value, amount: u64) -> Value {
        if amount == 0 {
            value
        } else {
            self.build()
                .binary_int(op, value, amount.into(), Flags::NONE)
        }
    }
}

fn low_bits(count: u64) -> i128 {
    (u128::MAX >> (128 - count)) as i128
}

/// The bits that hold the value; a field may be declared wider than its type.
fn width_of(program: &Program, field: FieldId) -> u64 {
    let ty = program[field].ty;
    let type_bits = if ty.is_bool() {
        1
    } else {
        program.size_of(ty) * 8
    };
    u64::from(program[field].bit_width.unwrap_or(0)).min(type_bits)
}

fn parts_of(program: &Program, field: FieldId) -> Vec<Part> {
    let first_bit = program.field_bit_offset(field);
    let end_bit = first_bit + width_of(program, field);
    let max_size = program.class_layout(program[field].class).alignment.min(8);
    let Range {
        start: mut offset,
        end,
    } = accessed_bytes(program, field, first_bit / 8..end_bit.div_ceil(8));
    let mut parts = Vec::new();
    while offset < end {
        let size = (1 << (end - offset).ilog2().min(offset.trailing_zeros())).min(max_size);
        let (low, high) = (first_bit.max(offset * 8), end_bit.min((offset + size) * 8));
        if low < high {
            let word = ir::Type::Int(size as u8 * 8);
            parts.push(Part {
                offset,
                word,
                shift_in_word: low - offset * 8,
                shift_in_value: low - first_bit,
                width: high - low,
            });
        }
        offset += size;
    }
    parts
}

/// The unit of the field's type if that is safe to rewrite, and otherwise `own_bytes`.
fn accessed_bytes(program: &Program, field: FieldId, own_bytes: Range<u64>) -> Range<u64> {
    let class = &program[program[field].class];
    let unit_size = program.size_of(program[field].ty);
    let unit = own_bytes.start / unit_size * unit_size..own_bytes.end.next_multiple_of(unit_size);
    let (earlier, later) = class.fields.split_at(program[field].index as usize);
    let start_of = |other: FieldId| program.field_offset(other);
    let end_of = |other: FieldId| start_of(other) + program.size_of(program[other].ty);
    let before = earlier
        .iter()
        .rev()
        .take_while(|&&other| end_of(other) > unit.start);
    let after = later
        .iter()
        .take_while(|&&other| start_of(other) < unit.end);
    let is_among_fields =
        start_of(class.fields[0]) <= unit.start && unit.end <= program.data_size_of(class.ty);
    if is_among_fields
        && before
            .chain(after)
            .all(|&other| program[other].bit_width.is_some())
    {
        unit
    } else {
        own_bytes
    }
}

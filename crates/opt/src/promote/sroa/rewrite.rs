//! Gives each piece an alloca of its own, and rewrites every access in terms of the pieces.
//!
//! An access that is exactly one piece needs at most a bit cast. Any other is put together from
//! the pieces that it overlaps, or taken apart into them, with shifts and masks.

use super::{
    accesses::Kind,
    pieces::{Field, Plan},
};
use crate::util::pointers;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::ops::Range;
use warpcc_ir::{
    Access, Align, BinaryOp, Builder, Flags, Function, Intrinsic, Op, Space, Type, Value,
};

/// The most that one instruction can load or store.
const WIDEST_ACCESS: i64 = 16;

/// Returns the allocas of the pieces, all promotable.
pub(super) fn apply(func: &mut Function, plan: Plan) -> Vec<Value> {
    let pieces: Vec<Vec<Piece>> = plan
        .iter()
        .map(|(aggregate, fields)| make_pieces(func, aggregate.alloca, fields))
        .collect();
    let mut copies: IndexMap<Value, Copy, FxBuildHasher> = IndexMap::default();
    for ((aggregate, _), pieces) in plan.iter().zip(&pieces) {
        for access in &aggregate.accesses {
            let region = Region {
                pieces,
                start: access.bytes.start,
                length: access.bytes.end - access.bytes.start,
            };
            match access.kind {
                Kind::CopyIn => copies.entry(access.inst).or_default().destination = Some(region),
                Kind::CopyOut => copies.entry(access.inst).or_default().source = Some(region),
                _ => rewrite_access(func, access.inst, region),
            }
        }
    }
    for (inst, copy) in copies {
        rewrite_copy(func, inst, copy);
    }
    for (aggregate, _) in &plan {
        aggregate
            .pointers
            .iter()
            .rev()
            .for_each(|&pointer| func.erase(pointer));
    }
    pieces.iter().flatten().map(|piece| piece.alloca).collect()
}

#[derive(Clone, Copy)]
struct Piece {
    field: Field,
    alloca: Value,
}

fn make_pieces(func: &mut Function, whole: Value, fields: &[Field]) -> Vec<Piece> {
    let mut builder = Builder::before(func, whole);
    let make = |&field: &Field| {
        let alloca = builder.alloca(field.ty.bytes() as u32, field.ty.natural_align());
        builder.func.inherit_name(alloca, whole);
        Piece { field, alloca }
    };
    fields.iter().map(make).collect()
}

/// The bytes of a split aggregate that one instruction touches. Offsets count from its start.
#[derive(Clone, Copy)]
struct Region<'plan> {
    pieces: &'plan [Piece],
    start: i64,
    length: i64,
}

/// The sides of a `memcpy` that are being split.
#[derive(Default)]
struct Copy<'plan> {
    destination: Option<Region<'plan>>,
    source: Option<Region<'plan>>,
}

fn rewrite_access(func: &mut Function, inst: Value, region: Region) {
    let mut builder = Builder::before(func, inst);
    match builder.func.view(inst) {
        (Op::Load(_), _) => {
            let field = Field {
                offset: 0,
                ty: builder.func.ty(inst),
            };
            let value = region.read(&mut builder, field);
            builder.func.replace_uses(inst, value);
        }
        (Op::Store(_), &[_, value]) => region.write(&mut builder, 0, value),
        (Op::MemSet { .. }, &[_, byte, _]) => {
            for field in region.fields() {
                let value = repeat_byte(&mut builder, byte, field.ty);
                region.write(&mut builder, field.offset, value);
            }
        }
        (Op::Intrinsic(Intrinsic::LifetimeEnd), _) => {}
        (marker, _) => {
            for piece in region.pieces {
                builder.emit(marker, Type::Void, &[piece.alloca], Flags::NONE);
            }
        }
    }
    func.erase(inst);
}

fn rewrite_copy(func: &mut Function, inst: Value, copy: Copy) {
    let (Op::MemCopy { align, .. }, &[to, from, _]) = func.view(inst) else {
        unreachable!("only a memcpy is a copy");
    };
    let access = |field: Field| Access::plain(align.at_offset(field.offset));
    let mut builder = Builder::before(func, inst);
    let fields = match (copy.destination, copy.source) {
        (Some(region), Some(_)) => region.fields().collect(),
        (Some(region), None) if is_argument(builder.func, from) => region.fields().collect(),
        (Some(region), None) | (None, Some(region)) => {
            widen(&region.fields().collect::<Vec<_>>(), align)
        }
        (None, None) => Vec::new(),
    };
    // All is read before anything is written, since the two sides may overlap.
    let read = |&field: &Field| match copy.source {
        Some(region) => region.read(&mut builder, field),
        None => {
            let address = builder.field(from, field.offset);
            builder.load(field.ty, address, access(field))
        }
    };
    let values: Vec<Value> = fields.iter().map(read).collect();
    for (&field, value) in fields.iter().zip(values) {
        match copy.destination {
            Some(region) => region.write(&mut builder, field.offset, value),
            None => {
                let address = builder.field(to, field.offset);
                builder.store(address, value, access(field));
            }
        }
    }
    func.erase(inst);
}

/// A kernel's arguments are operands to the hardware, so reading them wide saves nothing.
fn is_argument(func: &Function, pointer: Value) -> bool {
    func.ty(pointers::base_and_offset(func, pointer).0) == Type::Ptr(Space::Param)
        || func.ty(pointer) == Type::Ptr(Space::Param)
}

/// Joins neighbouring fields into the widest accesses that the alignment of a copy allows.
fn widen(mut fields: &[Field], align: Align) -> Vec<Field> {
    let mut accesses = Vec::new();
    while let [first, ..] = *fields {
        let widest = WIDEST_ACCESS.min(align.at_offset(first.offset).bytes() as i64);
        let mut sizes = [16, 8, 4, 2].into_iter().filter(|&size| size <= widest);
        let run = sizes
            .find_map(|size| run_of_size(fields, size))
            .unwrap_or(&fields[..1]);
        let bytes = (run[run.len() - 1].end() - first.offset) as u8;
        let is_uniform = first.ty.bytes() >= 4 && run.iter().all(|field| field.ty == first.ty);
        let ty = match bytes {
            _ if run.len() == 1 => Some(first.ty),
            2 | 4 => Some(Type::Int(bytes * 8)),
            _ => first
                .ty
                .vector_of(run.len() as u8)
                .filter(|_| is_uniform)
                .or(Type::I32.vector_of(bytes / 4)),
        };
        accesses.extend(ty.map(|ty| Field { ty, ..first }));
        fields = &fields[run.len()..];
    }
    accesses
}

/// The first few fields, if they fill `size` bytes exactly and none is a pointer.
fn run_of_size(fields: &[Field], size: i64) -> Option<&[Field]> {
    let mut end = fields[0].offset;
    for (index, field) in fields.iter().enumerate() {
        if field.offset != end || field.ty.is_pointer() || field.end() > fields[0].offset + size {
            return None;
        }
        end = field.end();
        if end == fields[0].offset + size {
            return Some(&fields[..=index]);
        }
    }
    None
}

impl<'plan> Region<'plan> {
    /// The pieces that overlap some bytes, with their offsets counted from the region's start.
    fn overlapping(self, bytes: Range<i64>) -> impl Iterator<Item = Piece> + 'plan {
        let first = self
            .pieces
            .partition_point(|piece| piece.field.end() <= self.start + bytes.start);
        let relative = move |piece: &Piece| Piece {
            field: Field {
                offset: piece.field.offset - self.start,
                ..piece.field
            },
            ..*piece
        };
        self.pieces[first..]
            .iter()
            .map(relative)
            .take_while(move |piece| piece.field.offset < bytes.end)
    }

    /// Its pieces, with single bytes in place of any that it holds only a part of.
    fn fields(self) -> impl Iterator<Item = Field> + 'plan {
        self.overlapping(0..self.length)
            .flat_map(move |Piece { field, .. }| {
                let inside = field.offset.max(0)..field.end().min(self.length);
                let ty = if inside == (field.offset..field.end()) {
                    field.ty
                } else {
                    Type::I8
                };
                inside
                    .step_by(ty.bytes() as usize)
                    .map(move |offset| Field { offset, ty })
            })
    }

    fn exact_piece(self, field: Field) -> Option<Piece> {
        let piece = self.overlapping(field.offset..field.end()).next()?;
        (piece.field.offset == field.offset && piece.field.end() == field.end()).then_some(piece)
    }

    fn read(self, builder: &mut Builder, field: Field) -> Value {
        if let Some(piece) = self.exact_piece(field) {
            let value = piece.load(builder);
            return convert(builder, value, field.ty);
        }
        if field.ty.is_vector() {
            let lanes: SmallVec<[Value; 4]> =
                lanes(field).map(|lane| self.read(builder, lane)).collect();
            return builder.vector(field.ty, &lanes);
        }
        let bits = integer_like(field.ty);
        let mut whole = None;
        for piece in self.overlapping(field.offset..field.end()) {
            let value = piece.load(builder);
            let part = move_bytes(builder, value, piece.field.offset - field.offset, bits);
            whole = Some(whole.map_or(part, |low| {
                builder.binary(BinaryOp::Or, low, part, Flags::DISJOINT)
            }));
        }
        let whole = whole.unwrap_or_else(|| builder.unset(bits));
        convert(builder, whole, field.ty)
    }

    fn write(self, builder: &mut Builder, offset: i64, value: Value) {
        let field = Field {
            offset,
            ty: builder.func.ty(value),
        };
        if let Some(piece) = self.exact_piece(field) {
            return piece.store(builder, value);
        }
        if field.ty.is_vector() {
            for (index, lane) in (0..).zip(lanes(field)) {
                let value = builder.extract_lane(value, index);
                self.write(builder, lane.offset, value);
            }
            return;
        }
        for piece in self.overlapping(field.offset..field.end()) {
            let bits = integer_like(piece.field.ty);
            let mut new = move_bytes(builder, value, offset - piece.field.offset, bits);
            let written = offset.max(piece.field.offset)..field.end().min(piece.field.end());
            if written != (piece.field.offset..piece.field.end()) {
                let below = |offset: i64| (1i128 << (8 * (offset - piece.field.offset))) - 1;
                let old = piece.load(builder);
                let old = convert(builder, old, bits);
                let kept = builder.binary_int(
                    BinaryOp::And,
                    old,
                    !(below(written.end) ^ below(written.start)),
                    Flags::NONE,
                );
                new = builder.binary(BinaryOp::Or, kept, new, Flags::DISJOINT);
            }
            piece.store(builder, new);
        }
    }
}

impl Piece {
    fn load(self, builder: &mut Builder) -> Value {
        builder.load(self.field.ty, self.alloca, Access::natural(self.field.ty))
    }

    fn store(self, builder: &mut Builder, value: Value) {
        let value = convert(builder, value, self.field.ty);
        builder.store(self.alloca, value, Access::natural(self.field.ty));
    }
}

fn lanes(vector: Field) -> impl Iterator<Item = Field> {
    let ty = vector.ty.scalar();
    (vector.offset..vector.end())
        .step_by(ty.bytes() as usize)
        .map(move |offset| Field { offset, ty })
}

fn integer_like(ty: Type) -> Type {
    Type::Int(ty.bytes() as u8 * 8)
}

/// The same bytes as another type. An `i1` fills its byte with zeros.
fn convert(builder: &mut Builder, value: Value, ty: Type) -> Value {
    if builder.func.ty(value) == Type::I1 || ty == Type::I1 {
        builder.resize(value, ty, false)
    } else {
        builder.reinterpret(value, ty)
    }
}

/// The bytes of `value`, moved up by `distance` (or down), as an integer of type `ty`.
fn move_bytes(builder: &mut Builder, value: Value, distance: i64, ty: Type) -> Value {
    let mut bits = convert(builder, value, integer_like(builder.func.ty(value)));
    if distance < 0 {
        bits = builder.binary_int(BinaryOp::LShr, bits, (-8 * distance).into(), Flags::NONE);
    }
    bits = builder.resize(bits, ty, false);
    if distance > 0 {
        bits = builder.binary_int(BinaryOp::Shl, bits, (8 * distance).into(), Flags::NONE);
    }
    bits
}

fn repeat_byte(builder: &mut Builder, byte: Value, ty: Type) -> Value {
    let wide = builder.resize(byte, integer_like(ty), false);
    let ones = (u128::MAX / 0xff) as i128;
    let repeated = builder.binary_int(BinaryOp::Mul, wide, ones, Flags::NONE);
    convert(builder, repeated, ty)
}

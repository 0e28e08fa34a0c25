//! Chooses where to cut each aggregate, and a type for each piece.
//!
//! Any choice is correct, since `rewrite` can put an access together from any pieces. A good one
//! needs no shifting and masking: each *field*, a range that is loaded or stored, is one piece.
//! A struct that is only copied takes the fields of the structs that it is copied from and to.

use super::accesses::{Access, Aggregate, Kind};
use rustc_hash::FxHashMap;
use std::{collections::BTreeSet, ops::Range};
use warpcc_ir::{Align, Function, Op, Type, Value};

/// A copy of more bytes than this to other memory is not worth spelling out.
const COPY_LIMIT: i64 = 512;

/// Fields that overlap are cut into pieces as wide as a register.
const REGISTER_BYTES: i64 = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Field {
    pub(super) offset: i64,
    pub(super) ty: Type,
}

impl Field {
    pub(super) fn end(self) -> i64 {
        self.offset + self.ty.bytes() as i64
    }
}

/// Each aggregate to split, with its pieces in order of offset. Bytes that nothing reads may be
/// in no piece.
pub(super) type Plan = Vec<(Aggregate, Vec<Field>)>;

pub(super) fn plan(func: &Function, mut aggregates: Vec<Aggregate>) -> Plan {
    let mut destinations = copy_destinations(&aggregates);
    while drop_large_exports(&mut aggregates, &destinations) {
        destinations = copy_destinations(&aggregates);
    }
    let mut layouts = Layouts::new(&aggregates, &destinations);
    for (index, aggregate) in aggregates.iter().enumerate() {
        for access in &aggregate.accesses {
            if let Kind::Typed(ty) = access.kind {
                scalar_fields(access.bytes.start, ty).for_each(|field| layouts.add(index, field));
            }
        }
    }
    for (index, aggregate) in aggregates.iter().enumerate() {
        for export in exports(aggregate, &destinations) {
            layouts.fill_gaps(index, export.bytes.clone(), copy_unit(func, export.inst));
        }
    }
    let finish = |(aggregate, fields): (Aggregate, _)| {
        let pieces = pair_halves(func, aggregate.alloca, choose_pieces(fields));
        (aggregate, pieces)
    };
    aggregates
        .into_iter()
        .zip(&layouts.fields)
        .map(finish)
        .collect()
}

/// For each copy into an aggregate, which one it writes and at what offset.
type Destinations = FxHashMap<Value, (usize, i64)>;

fn copy_destinations(aggregates: &[Aggregate]) -> Destinations {
    let mut destinations = Destinations::default();
    for (index, aggregate) in aggregates.iter().enumerate() {
        let copies = aggregate
            .accesses
            .iter()
            .filter(|access| access.kind == Kind::CopyIn);
        destinations.extend(copies.map(|copy| (copy.inst, (index, copy.bytes.start))));
    }
    destinations
}

/// The copies from an aggregate to memory that is not being split, which need every byte.
fn exports<'all>(
    aggregate: &'all Aggregate,
    destinations: &'all Destinations,
) -> impl Iterator<Item = &'all Access> {
    let is_export =
        |access: &&Access| access.kind == Kind::CopyOut && !destinations.contains_key(&access.inst);
    aggregate.accesses.iter().filter(is_export)
}

fn drop_large_exports(aggregates: &mut Vec<Aggregate>, destinations: &Destinations) -> bool {
    let count = aggregates.len();
    let is_small = |copy: &Access| copy.bytes.end - copy.bytes.start <= COPY_LIMIT;
    aggregates.retain(|aggregate| exports(aggregate, destinations).all(is_small));
    aggregates.len() < count
}

/// A guess at the fields of a struct of which only the alignment is known. With 8 bytes it likely
/// holds pointers, which should stay whole; with 16 it is likely a `float4`.
fn copy_unit(func: &Function, copy: Value) -> i64 {
    let is_for_pointers =
        matches!(func.op(copy), Op::MemCopy { align, .. } if align == Align::of_bytes(8));
    if is_for_pointers { 8 } else { REGISTER_BYTES }
}

/// A value wider than a register pair counts as its lanes, or as its words.
fn scalar_fields(offset: i64, ty: Type) -> impl Iterator<Item = Field> {
    let lane = match ty {
        Type::Vector(..) if ty.bytes() as i64 <= REGISTER_BYTES => ty,
        Type::I128 => Type::I64,
        _ => ty.scalar(),
    };
    let offsets = (offset..offset + ty.bytes() as i64).step_by(lane.bytes() as usize);
    offsets.map(move |offset| Field { offset, ty: lane })
}

/// Some bytes of one aggregate are copied to or from another, where they lie `shift` further on.
struct Link {
    bytes: Range<i64>,
    other: usize,
    shift: i64,
}

struct Layouts {
    fields: Vec<BTreeSet<Field>>,
    links: Vec<Vec<Link>>,
}

impl Layouts {
    fn new(aggregates: &[Aggregate], destinations: &Destinations) -> Layouts {
        let mut links: Vec<Vec<Link>> = aggregates.iter().map(|_| Vec::new()).collect();
        for (source, aggregate) in aggregates.iter().enumerate() {
            for copy in aggregate
                .accesses
                .iter()
                .filter(|access| access.kind == Kind::CopyOut)
            {
                if let Some(&(destination, offset)) = destinations.get(&copy.inst) {
                    let shift = offset - copy.bytes.start;
                    links[source].push(Link {
                        bytes: copy.bytes.clone(),
                        other: destination,
                        shift,
                    });
                    links[destination].push(Link {
                        bytes: offset..copy.bytes.end + shift,
                        other: source,
                        shift: -shift,
                    });
                }
            }
        }
        Layouts {
            fields: vec![BTreeSet::new(); aggregates.len()],
            links,
        }
    }

    /// Adds a field to an aggregate, and to all that share its bytes through copies.
    fn add(&mut self, aggregate: usize, field: Field) {
        let mut pending = vec![(aggregate, field)];
        while let Some((aggregate, field)) = pending.pop() {
            if !self.fields[aggregate].insert(field) {
                continue;
            }
            for link in &self.links[aggregate] {
                let shared = field.offset.max(link.bytes.start)..field.end().min(link.bytes.end);
                let moved = shared.start + link.shift..shared.end + link.shift;
                if shared == (field.offset..field.end()) {
                    pending.push((
                        link.other,
                        Field {
                            offset: moved.start,
                            ..field
                        },
                    ));
                } else {
                    pending.extend(integers(moved, REGISTER_BYTES).map(|part| (link.other, part)));
                }
            }
        }
    }

    fn fill_gaps(&mut self, aggregate: usize, bytes: Range<i64>, unit: i64) {
        let bound = |offset| Field {
            offset,
            ty: Type::Void,
        };
        let nearby = self.fields[aggregate].range(bound(bytes.start - 8)..bound(bytes.end));
        let (mut covered, mut gaps) = (bytes.start, Vec::new());
        for field in nearby.copied().chain([bound(bytes.end)]) {
            gaps.extend(integers(covered..field.offset, unit));
            covered = covered.max(field.end());
        }
        gaps.into_iter()
            .for_each(|field| self.add(aggregate, field));
    }
}

/// Covers a range with aligned integers of at most `unit` bytes.
fn integers(mut bytes: Range<i64>, unit: i64) -> impl Iterator<Item = Field> {
    std::iter::from_fn(move || {
        let offset = bytes.start;
        let fits = |&size: &i64| size <= unit && offset % size == 0 && offset + size <= bytes.end;
        let size = [8, 4, 2, 1].into_iter().find(fits)?;
        bytes.start += size;
        Some(Field {
            offset,
            ty: Type::Int(size as u8 * 8),
        })
    })
}

/// Fields with the very same bytes make one piece; a run of other overlapping ones makes integers.
fn choose_pieces(fields: &BTreeSet<Field>) -> Vec<Field> {
    let mut pieces = Vec::new();
    let mut fields = fields.iter().copied().peekable();
    while let Some(mut best) = fields.next() {
        let (mut end, mut coincide) = (best.end(), true);
        while let Some(field) = fields.next_if(|field| field.offset < end) {
            coincide &= field.offset == best.offset && field.end() == end;
            end = end.max(field.end());
            if preference(field.ty) > preference(best.ty) {
                best.ty = field.ty;
            }
        }
        if coincide {
            pieces.push(best);
        } else {
            pieces.extend(integers(best.offset..end, REGISTER_BYTES));
        }
    }
    pieces
}

/// A struct of 16-bit fields that is aligned as a word, such as `half2`, is made to be computed with
/// as words. Split into halves, it would be unpacked and packed again in each iteration of a loop.
fn pair_halves(func: &Function, alloca: Value, pieces: Vec<Field>) -> Vec<Field> {
    let word = Align::of_bytes(REGISTER_BYTES as u64);
    let is_word_aligned = matches!(func.op(alloca), Op::Alloca { align, .. } if align >= word);
    let is_pair = |pair: &[Field]| match pair {
        [low, high] => {
            low.offset % REGISTER_BYTES == 0
                && low.end() == high.offset
                && low.ty.bytes() == 2
                && high.ty.bytes() == 2
        }
        _ => false,
    };
    if !is_word_aligned || !pieces.chunks(2).all(is_pair) {
        return pieces;
    }
    pieces
        .chunks(2)
        .map(|pair| Field {
            ty: Type::I32,
            ..pair[0]
        })
        .collect()
}

/// An integer is often only a way to move other bytes, and a pointer loses its space as one.
fn preference(ty: Type) -> u8 {
    match ty {
        Type::Ptr(_) => 4,
        Type::Float(_) => 3,
        Type::Vector(..) => 2,
        _ => u8::from(ty != Type::I1),
    }
}

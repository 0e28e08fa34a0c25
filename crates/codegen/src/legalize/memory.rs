//! Accesses that are not one aligned load or store: predicates, packed fields, and `memcpy`,
//! `memmove` and `memset`.

use super::build::{IntOperand, Shorthand};
use super::{Expansion, is_spread};
use warpcc_ir::BinaryOp::{Add, And, LShr, Mul, Or, Shl, Sub};
use warpcc_ir::{
    Access, Align, Builder, Flags, Function, IntPredicate, Lane, Op, Position, Space, Type, Value,
};

/// The widest access, in bytes.
pub const WIDEST_ACCESS: u64 = 16;
/// A copy or a fill of up to this many accesses is written out, and a longer one is a loop.
const LONGEST_UNROLLED: u64 = 32;
/// A copy issues this many loads before it waits for the first of them.
const LOADS_IN_FLIGHT: usize = 8;

pub fn expansion(func: &Function, inst: Value) -> Option<Expansion> {
    let (ty, access) = match func.op(inst) {
        Op::Load(access) => (func.ty(inst), access),
        Op::Store(access) => (func.ty(func.operand(inst, 1)), access),
        _ => return Some(transfer),
    };
    let is_whole = ty != Type::I1 && access.align.bytes() >= ty.bytes();
    if is_whole || ty == Type::I128 || is_spread(ty) {
        None
    } else if func.ty(inst) == Type::Void {
        Some(store_in_pieces)
    } else {
        Some(load_in_pieces)
    }
}

pub fn access_of(func: &Function, inst: Value) -> Access {
    match func.op(inst) {
        Op::Load(access) | Op::Store(access) => access,
        other => unreachable!("{other:?} is neither a load nor a store"),
    }
}

/// The integers that a value of type `ty` is accessed as: the whole, and one piece.
fn piece_types(ty: Type, align: Align) -> (Type, Type) {
    let of_bytes = |bytes: u64| Type::Int(8 * bytes as u8);
    (
        of_bytes(ty.bytes()),
        of_bytes(ty.bytes().min(align.bytes())),
    )
}

fn load_in_pieces(b: &mut Builder, inst: Value) -> Option<Value> {
    let (base, ty) = (b.func.operand(inst, 0), b.func.ty(inst));
    let (whole, piece) = piece_types(ty, access_of(b.func, inst).align);
    let mut bits = b.func.zero(whole);
    for offset in (0..whole.bytes() as i64).step_by(piece.bytes() as usize) {
        let address = b.field(base, offset);
        let loaded = b.repeat(inst, piece, &[address]);
        let widened = b.resize(loaded, whole, false);
        let placed = b.apply(Shl, widened, i128::from(8 * offset));
        bits = b.apply(Or, placed, bits);
    }
    Some(if ty == Type::I1 {
        b.resize(bits, ty, false)
    } else {
        b.reinterpret(bits, ty)
    })
}

fn store_in_pieces(b: &mut Builder, inst: Value) -> Option<Value> {
    let (base, value) = (b.func.operand(inst, 0), b.func.operand(inst, 1));
    let (whole, piece) = piece_types(b.func.ty(value), access_of(b.func, inst).align);
    let bits = b.bits_of(value);
    let bits = b.resize(bits, whole, false);
    for offset in (0..whole.bytes() as i64).step_by(piece.bytes() as usize) {
        let shifted = b.apply(LShr, bits, i128::from(8 * offset));
        let (address, part) = (b.field(base, offset), b.resize(shifted, piece, false));
        b.repeat(inst, Type::Void, &[address, part]);
    }
    None
}

/// A `memcpy`, `memmove` or `memset`.
#[derive(Clone, Copy)]
struct Transfer {
    inst: Value,
    destination: Value,
    /// An address to copy from, or a byte to fill with.
    source: Value,
    may_overlap: bool,
}

fn transfer(b: &mut Builder, inst: Value) -> Option<Value> {
    let (align, may_overlap) = match b.func.op(inst) {
        Op::MemCopy { align, may_overlap } => (align, may_overlap),
        Op::MemSet { align } => (align, false),
        other => unreachable!("{other:?} is not a transfer"),
    };
    let (destination, source) = (b.func.operand(inst, 0), b.func.operand(inst, 1));
    let transfer = Transfer {
        inst,
        destination,
        source,
        may_overlap,
    };
    let length = b.resize(b.func.operand(inst, 2), Type::I64, false);
    let unit = align.bytes().min(WIDEST_ACCESS);
    // A device function's parameters may be registers, which cannot be indexed.
    let must_unroll = b.func.ty(source) == Type::Ptr(Space::Param);
    match b.func.as_int(length).map(|length| length.unsigned() as u64) {
        Some(bytes) if bytes / unit <= LONGEST_UNROLLED || must_unroll => {
            transfer.unrolled(b, 0, bytes, unit)
        }
        known if may_overlap => {
            let unit = known.map_or(1, |bytes| unit.min(Align::of_bytes(bytes).bytes()));
            transfer.in_a_loop(b, None, length, unit);
        }
        known => {
            let in_units = b.apply(And, length, -i128::from(unit));
            transfer.in_a_loop(b, None, in_units, unit);
            match known {
                Some(bytes) => transfer.unrolled(b, bytes - bytes % unit, bytes, unit),
                None if unit > 1 => transfer.in_a_loop(b, Some(in_units), length, 1),
                None => {}
            }
        }
    }
    None
}

impl Transfer {
    fn unrolled(self, b: &mut Builder, mut offset: u64, end: u64, unit: u64) {
        let mut pieces = Vec::new();
        while offset < end {
            let bytes = unit.min(1 << (end - offset).ilog2());
            pieces.push((b.func.int(Type::I64, offset.into()), bytes));
            offset += bytes;
        }
        let batch = if self.may_overlap {
            usize::MAX
        } else {
            LOADS_IN_FLIGHT
        };
        for pieces in pieces.chunks(batch) {
            let values: Vec<Value> = pieces
                .iter()
                .map(|&(offset, bytes)| self.read(b, offset, bytes))
                .collect();
            for (&(offset, _), value) in pieces.iter().zip(values) {
                self.write(b, offset, value);
            }
        }
    }

    /// Moves the bytes from `start` to `end`, which are a whole number of units apart. A `memmove`
    /// to a higher address runs backwards.
    fn in_a_loop(self, b: &mut Builder, start: Option<Value>, end: Value, unit: u64) {
        let start = start.unwrap_or_else(|| 0.like(b, end));
        let runs_backwards = self.may_overlap.then(|| {
            let [to, from] =
                [self.destination, self.source].map(|address| b.to_space(address, Space::Generic));
            b.icmp(IntPredicate::Ugt, to, from)
        });
        let blocks = b.open_loop(self.inst);
        let has_work = b.compare(IntPredicate::Ult, start, end);
        b.branch(has_work, blocks.body, blocks.after);

        b.position = Position::End(blocks.body);
        let done = b.phi(blocks.body, Type::I64, &[(blocks.before, start)]);
        let next = b.apply(Add, done, i128::from(unit));
        let offset = runs_backwards.map_or(done, |runs_backwards| {
            let from_the_end = b.apply(Sub, end, next);
            b.select(runs_backwards, from_the_end, done)
        });
        let value = self.read(b, offset, unit);
        self.write(b, offset, value);
        b.func.add_phi_input(done, blocks.body, next);
        let again = b.compare(IntPredicate::Ult, next, end);
        b.close_loop(blocks, again);
    }

    fn read(self, b: &mut Builder, offset: Value, bytes: u64) -> Value {
        let ty = match bytes {
            ..=4 => Type::Int(8 * bytes as u8),
            _ => Type::Vector(Lane::Int(32), bytes as u8 / 4),
        };
        if b.func.ty(self.source).is_pointer() {
            let address = b.ptr_add(self.source, offset, Flags::NONE);
            return b.load(ty, address, Access::natural(ty));
        }
        let byte = b.resize(self.source, ty.scalar(), false);
        let filled = if bytes == 1 {
            byte
        } else {
            b.apply(Mul, byte, 0x0101_0101)
        };
        if ty.is_vector() {
            b.vector(ty, &[filled; 4][..ty.lanes().into()])
        } else {
            filled
        }
    }

    fn write(self, b: &mut Builder, offset: Value, value: Value) {
        let address = b.ptr_add(self.destination, offset, Flags::NONE);
        b.store(address, value, Access::natural(b.func.ty(value)));
    }
}

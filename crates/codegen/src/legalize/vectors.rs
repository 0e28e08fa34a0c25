//! Splits vectors into their lanes, and `i128` into its halves.
//!
//! A GPU thread has no vector unit: a `<4 x float>` is four registers. Vectors remain only where
//! several registers move at once, in loads, stores, calls and `asm`, with lanes inserted just
//! before and extracted just after.

use super::build::{Shorthand, Values};
use super::int128::HALVES;
use super::involved_types;
use super::memory::{WIDEST_ACCESS, access_of};
use rustc_hash::FxHashMap;
use warpcc_ir::BinaryOp::{LShr, Or, Shl};
use warpcc_ir::{Access, Align, Builder, Function, Op, Type, Value};

/// Whether each lane has a register of its own. Only a pair of 16-bit floats shares one.
pub fn is_spread(ty: Type) -> bool {
    ty.is_vector() && !(ty.lanes() == 2 && matches!(ty.scalar(), Type::F16 | Type::BF16))
}

/// The vector of parts that a type is split into.
fn parts_type(ty: Type) -> Option<Type> {
    if ty == Type::I128 {
        Some(HALVES)
    } else {
        is_spread(ty).then_some(ty)
    }
}

pub fn needs_splitting(func: &Function, inst: Value) -> bool {
    let Some(ty) = involved_types(func, inst).find(|&ty| parts_type(ty).is_some()) else {
        return false;
    };
    match func.op(inst) {
        Op::ExtractLane(_) | Op::InsertLane(_) => false,
        Op::Load(access) | Op::Store(access) => {
            ty == Type::I128
                || lanes_per_access(ty, ty.lanes(), access.align) != ty.lanes()
                || ty.lanes() == 1
        }
        _ => true,
    }
}

/// How many of `remaining` lanes one instruction can move: 1, 2 or 4.
fn lanes_per_access(ty: Type, remaining: u8, align: Align) -> u8 {
    let fitting = align.bytes().min(WIDEST_ACCESS) / ty.scalar().bytes();
    1 << fitting.min(remaining.into()).clamp(1, 4).ilog2()
}

pub fn split(func: &mut Function) {
    let order = func.reverse_post_order();
    let insts: Vec<Value> = order.iter().flat_map(|&block| func.insts(block)).collect();
    let mut splitter = Splitter::default();
    for param in func.params().to_vec() {
        splitter.unpack_result(func, param);
    }
    let mut replaced = Vec::new();
    for inst in insts {
        if involved_types(func, inst).any(|ty| parts_type(ty).is_some())
            && splitter.split(func, inst)
        {
            replaced.push(inst);
        }
    }
    for &inst in &replaced {
        if func.op(inst) == Op::Phi {
            splitter.connect_phi(func, inst);
        }
    }
    for inst in replaced.into_iter().rev() {
        func.erase(inst);
    }
}

#[derive(Default)]
struct Splitter {
    parts: FxHashMap<Value, Values>,
}

impl Splitter {
    /// Builds the parts of `inst`, and says whether they take its place.
    fn split(&mut self, func: &mut Function, inst: Value) -> bool {
        let (op, ty) = (func.op(inst), func.ty(inst));
        let layout = parts_type(ty).unwrap_or(ty);
        let b = &mut Builder::before(func, inst);
        let parts: Values = match (op, &b.operands_of(inst)[..]) {
            (Op::Phi, _) => (0..layout.lanes())
                .map(|_| b.phi(b.func.parent(inst), layout.scalar(), &[]))
                .collect(),
            (Op::ExtractLane(lane), &[vector]) => {
                [self.parts_of(b, vector)[lane as usize]][..].into()
            }
            (Op::InsertLane(lane), &[vector, value]) => {
                let mut parts = self.parts_of(b, vector);
                parts[lane as usize] = value;
                parts
            }
            (Op::BITCAST, &[value]) => {
                let parts = self.parts_of(b, value);
                regroup(b, &parts, parts_type(ty).map_or(ty, Type::scalar))
            }
            (Op::Load(access), _) if access.atomic.is_none() => load(b, inst, layout),
            (Op::Store(access), &[_, value]) if access.atomic.is_none() => {
                let parts = self.parts_of(b, value);
                store(b, inst, &parts);
                return true;
            }
            (Op::Binary(_) | Op::FNeg | Op::Select | Op::Freeze | Op::Intrinsic(_), _) => {
                self.lane_by_lane(b, inst, layout)
            }
            _ => {
                self.pack_operands(b, inst);
                self.unpack_result(func, inst);
                return false;
            }
        };
        if parts_type(ty).is_some() {
            self.parts.insert(inst, parts);
        } else {
            func.replace_uses(inst, parts[0]);
        }
        true
    }

    /// A value that is not split is its own only part.
    fn parts_of(&self, b: &mut Builder, value: Value) -> Values {
        if let Some(parts) = self.parts.get(&value) {
            return parts.clone();
        }
        let Some(layout) = parts_type(b.func.ty(value)) else {
            return [value][..].into();
        };
        match b.func.as_int(value) {
            Some(int) => [0, 64]
                .iter()
                .map(|shift| b.func.int(Type::I64, int.signed() >> shift))
                .collect(),
            None => Values::from_elem(b.func.zero(layout.scalar()), layout.lanes().into()),
        }
    }

    /// An operand that is not split, such as the condition of a `select`, serves every lane.
    fn lane_by_lane(&self, b: &mut Builder, inst: Value, layout: Type) -> Values {
        let operands: Vec<Values> = b
            .operands_of(inst)
            .iter()
            .map(|&operand| self.parts_of(b, operand))
            .collect();
        (0..usize::from(layout.lanes()))
            .map(|lane| {
                let operands: Values = operands
                    .iter()
                    .map(|parts| parts[lane % parts.len()])
                    .collect();
                b.repeat(inst, layout.scalar(), &operands)
            })
            .collect()
    }

    fn pack_operands(&self, b: &mut Builder, inst: Value) {
        for (index, operand) in b.operands_of(inst).into_iter().enumerate() {
            if let Some(layout) = parts_type(b.func.ty(operand)) {
                let parts = self.parts_of(b, operand);
                let packed = b.vector(layout, &parts);
                b.func.set_operand(inst, index, packed);
            }
        }
    }

    fn unpack_result(&mut self, func: &mut Function, value: Value) {
        let Some(layout) = parts_type(func.ty(value)) else {
            return;
        };
        func.set_type(value, layout);
        let mut b = Builder::after(func, value);
        self.parts.insert(
            value,
            (0..layout.lanes())
                .map(|lane| b.extract_lane(value, lane))
                .collect(),
        );
    }

    fn connect_phi(&self, func: &mut Function, phi: Value) {
        for (block, input) in func.phi_inputs(phi).collect::<Vec<_>>() {
            let inputs = self.parts_of(&mut Builder::before_terminator(func, block), input);
            for (&part, input) in self.parts[&phi].iter().zip(inputs) {
                func.add_phi_input(part, block, input);
            }
        }
    }
}

/// The same bits, lowest first, as parts of another type.
fn regroup(b: &mut Builder, parts: &[Value], to: Type) -> Values {
    let (from_bits, to_bits) = (b.func.ty(parts[0]).bits(), to.bits());
    if from_bits == to_bits {
        return parts.iter().map(|&part| b.reinterpret(part, to)).collect();
    }
    let (integer, mut regrouped) = (Type::Int(to_bits as u8), Values::new());
    for group in parts.chunks((to_bits / from_bits).max(1) as usize) {
        let group: Values = group.iter().map(|&part| b.bits_of(part)).collect();
        for offset in (0..from_bits).step_by(to_bits as usize) {
            let mut bits = b.func.zero(integer);
            for (index, &part) in (0..).zip(&group) {
                let lowered = b.apply(LShr, part, i128::from(offset));
                let resized = b.resize(lowered, integer, false);
                let raised = b.apply(Shl, resized, i128::from(index * from_bits));
                bits = b.apply(Or, raised, bits);
            }
            regrouped.push(b.reinterpret(bits, to));
        }
    }
    regrouped
}

/// The vector that memory is accessed as. More than four short lanes travel in 32-bit words.
fn carrier(lane: Type, count: usize, align: Align) -> (Type, usize) {
    let bytes = count * lane.bytes() as usize;
    if lane.bytes() < 4 && count > 4 && bytes.is_multiple_of(4) && align.bytes() >= 4 {
        (Type::I32, bytes / 4)
    } else {
        (lane, count)
    }
}

/// One load or store of a split access: its type, address and alignment.
fn next_access(
    b: &mut Builder,
    inst: Value,
    lane: Type,
    done: usize,
    count: usize,
) -> (Type, Value, Access) {
    let offset = done as i64 * lane.bytes() as i64;
    let whole = access_of(b.func, inst);
    let access = Access {
        align: whole.align.at_offset(offset),
        ..whole
    };
    let ty = match lanes_per_access(lane, (count - done) as u8, access.align) {
        1 => lane,
        lanes => lane.vector_of(lanes).expect("a part is a number"),
    };
    (ty, b.field(b.func.operand(inst, 0), offset), access)
}

fn load(b: &mut Builder, inst: Value, layout: Type) -> Values {
    let (lane, count) = carrier(
        layout.scalar(),
        layout.lanes().into(),
        access_of(b.func, inst).align,
    );
    let mut parts = Values::new();
    while parts.len() < count {
        let (ty, address, access) = next_access(b, inst, lane, parts.len(), count);
        let loaded = b.emit(Op::Load(access), ty, &[address], b.func.flags(inst));
        if ty.is_vector() {
            parts.extend((0..ty.lanes()).map(|index| b.extract_lane(loaded, index)));
        } else {
            parts.push(loaded);
        }
    }
    regroup(b, &parts, layout.scalar())
}

fn store(b: &mut Builder, inst: Value, parts: &[Value]) {
    let (lane, count) = carrier(
        b.func.ty(parts[0]),
        parts.len(),
        access_of(b.func, inst).align,
    );
    let parts = regroup(b, parts, lane);
    let mut done = 0;
    while done < count {
        let (ty, address, access) = next_access(b, inst, lane, done, count);
        let lanes = &parts[done..done + usize::from(ty.lanes())];
        let value = if ty.is_vector() {
            b.vector(ty, lanes)
        } else {
            lanes[0]
        };
        b.store(address, value, access);
        done += lanes.len();
    }
}

//! Atomic operations that the target lacks, built from compare-and-swap.
//!
//! The loop reads a word, computes what it should become, and swaps that in unless another thread
//! has changed the word meanwhile. A byte or a short is updated inside its aligned 32-bit word.

use super::Expansion;
use super::build::{IntOperand, Shorthand};
use warpcc_ir::BinaryOp::{self, Add, And, LShr, Or, Shl, Sub, Xor};
use warpcc_ir::{
    Access, AtomicOp, Builder, CastOp, Flags, Function, IntPredicate, Intrinsic, Op, Position,
    Space, Type, Value,
};
use warpcc_target::Arch;

pub fn expansion(func: &Function, inst: Value, arch: Arch) -> Option<Expansion> {
    let ty = func.ty(func.operand(inst, 1));
    if ty.bits() > 64 {
        return None;
    }
    if func.ty(func.operand(inst, 0)) == Type::Ptr(Space::Local) {
        return Some(without_atomicity);
    }
    let first_arch = match (func.op(inst), ty.bits()) {
        (Op::AtomicRmw(AtomicOp::FAdd, _), bits) => match (ty.scalar(), ty.is_vector(), bits) {
            (Type::F32, false, _) => Some(0),
            (Type::F64, ..) | (Type::F16, _, 32) => Some(60),
            (Type::F16, _, 16) => Some(70),
            (Type::BF16, _, 16 | 32) => Some(90),
            _ => None,
        },
        (Op::CmpXchg(_), 16) => Some(70),
        (_, ..32) | (Op::AtomicRmw(AtomicOp::Increment | AtomicOp::Decrement, _), 64) => None,
        (Op::AtomicRmw(AtomicOp::Sub, _), _) => return Some(add_negated),
        _ if ty.is_vector() || ty == Type::Ptr(Space::Shared) => None,
        _ => Some(0),
    };
    match first_arch {
        Some(first) if arch.number() >= first => None,
        _ => Some(swap_loop),
    }
}

fn add_negated(b: &mut Builder, inst: Value) -> Option<Value> {
    let Op::AtomicRmw(_, atomic) = b.func.op(inst) else {
        unreachable!("only subtractions come here")
    };
    let operands = [b.func.operand(inst, 0), b.negate(b.func.operand(inst, 1))];
    Some(b.emit(
        Op::AtomicRmw(AtomicOp::Add, atomic),
        b.func.ty(inst),
        &operands,
        Flags::NONE,
    ))
}

/// No other thread can see local memory, and PTX has no atomics on it.
fn without_atomicity(b: &mut Builder, inst: Value) -> Option<Value> {
    let (address, ty) = (b.func.operand(inst, 0), b.func.ty(b.func.operand(inst, 1)));
    let old = b.load(ty, address, Access::natural(ty));
    let new = updated(b, inst, old);
    b.store(address, new, Access::natural(ty));
    yield_old_value(b, inst, old)
}

fn swap_loop(b: &mut Builder, inst: Value) -> Option<Value> {
    let (Op::AtomicRmw(_, atomic) | Op::CmpXchg(atomic)) = b.func.op(inst) else {
        unreachable!("only atomic updates come here")
    };
    let ty = b.func.ty(b.func.operand(inst, 1));
    let (bits_type, word_type) = (
        Type::Int(ty.bits() as u8),
        Type::Int(ty.bits().max(32) as u8),
    );
    let (address, shift) = enclosing_word(b, b.func.operand(inst, 0), word_type, bits_type);
    let guess = b.load(
        word_type,
        address,
        Access {
            volatile: true,
            ..Access::natural(word_type)
        },
    );

    let blocks = b.open_loop(inst);
    b.jump(blocks.body);
    b.position = Position::End(blocks.body);
    let word = b.phi(blocks.body, word_type, &[(blocks.before, guess)]);
    let shifted = b.apply(LShr, word, shift);
    let old_bits = b.resize(shifted, bits_type, false);
    let old = b.reinterpret(old_bits, ty);
    let new = updated(b, inst, old);
    let mut new_word = b.bits_of(new);
    if bits_type != word_type {
        let flipped = b.apply(Xor, old_bits, new_word);
        let flipped = b.resize(flipped, word_type, false);
        let flipped = b.apply(Shl, flipped, shift);
        new_word = b.apply(Xor, word, flipped);
    }
    let swap = b.emit(
        Op::CmpXchg(atomic),
        Type::Tuple,
        &[address, word, new_word],
        Flags::NONE,
    );
    let found = b.extract(swap, 0, word_type);
    b.func.add_phi_input(word, blocks.body, found);
    let again = b.compare(IntPredicate::Ne, found, word);
    b.close_loop(blocks, again);
    yield_old_value(b, inst, old)
}

/// The address of the word that holds a field, and the position of the field in it, in bits.
fn enclosing_word(b: &mut Builder, address: Value, word: Type, field: Type) -> (Value, Value) {
    if field == word {
        return (address, b.func.zero(word));
    }
    let number = b.cast(CastOp::PtrToInt, address, Type::I64);
    let byte = b.apply(And, number, 3);
    let (back, byte) = (b.negate(byte), b.resize(byte, word, false));
    (b.ptr_add(address, back, Flags::NONE), b.apply(Shl, byte, 3))
}

/// What the operation leaves in memory that held `old`.
fn updated(b: &mut Builder, inst: Value, old: Value) -> Value {
    let value = b.func.operand(inst, 1);
    let Op::AtomicRmw(op, _) = b.func.op(inst) else {
        let matches = b.icmp(IntPredicate::Eq, old, value);
        return b.select(matches, b.func.operand(inst, 2), old);
    };
    match op {
        AtomicOp::Exchange => value,
        AtomicOp::Add => b.apply(Add, old, value),
        AtomicOp::Sub => b.apply(Sub, old, value),
        AtomicOp::And => b.apply(And, old, value),
        AtomicOp::Or => b.apply(Or, old, value),
        AtomicOp::Xor => b.apply(Xor, old, value),
        AtomicOp::SMax => b.call(Intrinsic::SMax, &[old, value]),
        AtomicOp::SMin => b.call(Intrinsic::SMin, &[old, value]),
        AtomicOp::UMax => b.call(Intrinsic::UMax, &[old, value]),
        AtomicOp::UMin => b.call(Intrinsic::UMin, &[old, value]),
        AtomicOp::FAdd => b.binary(BinaryOp::FAdd, old, value, Flags::NONE),
        AtomicOp::Increment => {
            let (wraps, next, zero) = (
                b.compare(IntPredicate::Uge, old, value),
                b.apply(Add, old, 1),
                0.like(b, old),
            );
            b.select(wraps, zero, next)
        }
        // Zero, and anything above the limit, start again from the limit.
        AtomicOp::Decrement => {
            let previous = b.apply(Sub, old, 1);
            b.call(Intrinsic::UMin, &[previous, value])
        }
    }
}

/// A `cmpxchg` yields a tuple, which cannot be rebuilt, so its fields are replaced one by one.
fn yield_old_value(b: &mut Builder, inst: Value, old: Value) -> Option<Value> {
    if b.func.ty(inst) != Type::Tuple {
        return Some(old);
    }
    let succeeded = b.icmp(IntPredicate::Eq, old, b.func.operand(inst, 1));
    for field in b.func.users(inst).collect::<Vec<_>>() {
        let value = if b.func.op(field) == Op::Extract(0) {
            old
        } else {
            succeeded
        };
        b.func.replace(field, value);
    }
    None
}

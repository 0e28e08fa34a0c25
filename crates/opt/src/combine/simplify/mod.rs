//! Instruction simplification: finds that an instruction equals a value that already exists.
//!
//! `x + 0` is `x`, `(x - y) + y` is `x`, and `x < x` is false. Nothing new is built but constants,
//! so the answer is never worse than the question, and any pass may ask. The `instsimplify` pass
//! asks of every instruction; `instcombine` goes on to the rules that build new ones.
//!
//! The integer identities do not carry over to floats: `-0.0 + 0.0` is `0.0`, and `inf * 0.0` is
//! not a number.

mod compare;
mod integer;

pub use compare::implied_by;

use super::patterns::{as_bool, is_float, is_free_choice, is_zero, shift_by, unary};
use crate::{Changed, Context, scalar::dce};
use warpcc_ir::{
    BinaryOp, CastOp, Flags, Function, IntPredicate, Intrinsic, Op, Space, Type, Value, fold,
};

/// Definitions come before their uses in reverse post-order, so one sweep finds all but what goes
/// round a loop.
pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let dominators = context.analyses.dominators(func);
    let mut worklist: Vec<Value> = dominators
        .reverse_post_order()
        .iter()
        .flat_map(|&block| func.insts(block))
        .collect();
    worklist.reverse();
    let mut simplified = 0;
    while let Some(inst) = worklist.pop() {
        let is_live = func
            .block_of(inst)
            .is_some_and(|block| dominators.is_reachable(block));
        if is_live && let Some(simpler) = simplify(func, inst) {
            worklist.extend(func.users(inst));
            func.replace_uses(inst, simpler);
            dce::erase_if_dead(func, context.symbols, [inst]);
            simplified += 1;
        }
    }
    context.log.add("instructions simplified", simplified);
    Changed::instructions_if(simplified > 0)
}

/// Another value that can replace a reachable instruction, if there is one.
pub fn simplify(func: &mut Function, inst: Value) -> Option<Value> {
    let simpler = match func.view(inst) {
        (Op::Phi, _) => phi(func, inst),
        (Op::Load(_) | Op::Call(_) | Op::Asm(_), _) => None,
        (Op::Select, &[_, one, other]) if may_stand_for(func, other, one, inst) => Some(other),
        (Op::Select, &[_, one, other]) if may_stand_for(func, one, other, inst) => Some(one),
        _ if func.ty(inst) == Type::Void => None,
        (op @ Op::Intrinsic(_), []) => simplify_op(func, op, func.ty(inst), &[]),
        (op, &[x]) => simplify_op(func, op, func.ty(inst), &[x]),
        (op, &[x, y]) => simplify_op(func, op, func.ty(inst), &[x, y]),
        (op, &[x, y, z]) => simplify_op(func, op, func.ty(inst), &[x, y, z]),
        _ => None,
    };
    simpler.filter(|&simpler| simpler != inst)
}

/// What an operation other than a phi would yield on these operands, if that value exists.
pub fn simplify_op(func: &mut Function, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    if let Some(constant) = fold::fold_values(func, op, ty, operands) {
        return Some(func.make_constant(ty, constant));
    }
    match (op, operands) {
        (Op::Binary(op), &[left, right]) if ty.is_int() => integer::binary(func, op, left, right),
        (Op::Binary(op), &[left, right]) if ty.is_float() => float_binary(func, op, left, right),
        (Op::FNeg, &[value]) => unary(func, value, Op::FNeg),
        (Op::ICmp(predicate), &[left, right]) => compare::integers(func, predicate, left, right),
        (Op::FCmp(predicate), &[left, right]) => compare::floats(func, predicate, left, right),
        (Op::Cast(op), &[value]) => undone_cast(func, op, value, ty),
        (Op::Select, &[condition, if_true, if_false]) => select(func, condition, if_true, if_false),
        (Op::Freeze, &[value]) => is_never_poison(func, value).then_some(value),
        (Op::PtrAdd, &[base, offset]) => is_zero(func, offset).then_some(base),
        (Op::ExtractLane(lane), &[vector]) => lane_of(func, vector, lane),
        (Op::InsertLane(lane), &[vector, value]) => reassembled_vector(func, vector, lane, value),
        (Op::Intrinsic(intrinsic), _) => call(func, intrinsic, operands),
        _ => None,
    }
}

/// The one value that a phi merges, not counting the phi itself.
pub fn sole_phi_input(func: &Function, phi: Value) -> Option<Value> {
    let mut inputs = func
        .operands(phi)
        .iter()
        .copied()
        .filter(|&input| input != phi);
    let first = inputs.next()?;
    inputs.all(|input| input == first).then_some(first)
}

/// An unset value may be taken for any other, but not for poison: some of its bits may yet be set and
/// read. That is not done to a pointer, where a `freeze` would hide what it points to.
fn may_stand_for(func: &Function, value: Value, unset: Value, user: Value) -> bool {
    is_free_choice(func, unset, user)
        && (func.ty(value).is_pointer() || is_never_poison(func, value))
}

/// An input that may be anything is taken to be like the others, if they are available everywhere.
fn phi(func: &Function, phi: Value) -> Option<Value> {
    sole_phi_input(func, phi).or_else(|| {
        let matters = |&input: &Value| {
            input != phi && !func.is_poison(input) && !is_free_choice(func, input, phi)
        };
        let mut inputs = func.operands(phi).iter().copied();
        let first = inputs.clone().find(matters)?;
        let is_available = func
            .block_of(first)
            .is_none_or(|block| block == func.entry());
        let agrees = |input| {
            [first, phi].contains(&input)
                || func.is_poison(input)
                || may_stand_for(func, first, input, phi)
        };
        (is_available && inputs.all(agrees)).then_some(first)
    })
}

/// With `-ftz`, even these change a denormal number.
fn float_binary(func: &Function, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let identity = match op {
        _ if func.flushes_denormals && func.ty(left) == Type::F32 => return None,
        BinaryOp::FAdd => -0.0,
        BinaryOp::FSub => 0.0,
        _ => 1.0,
    };
    if is_float(func, right, identity) {
        return Some(left);
    }
    (op.is_commutative() && is_float(func, left, identity)).then_some(right)
}

/// A conversion back to the type that the value came from, where the first one lost nothing.
fn undone_cast(func: &Function, second: CastOp, value: Value, ty: Type) -> Option<Value> {
    use CastOp::*;
    let (Op::Cast(first), &[original]) = func.view(value) else {
        return None;
    };
    let loses_nothing = match (first, second) {
        (ZExt | SExt, Trunc) | (Bitcast, Bitcast) | (AddrSpace, AddrSpace) => true,
        (FpExt, FpTrunc) => !func.flushes_denormals,
        (PtrToInt, IntToPtr) => func.ty(value) == Type::I64,
        (IntToPtr, PtrToInt) => ty == Type::I64,
        (Trunc, ZExt) => func.flags(value).contains(Flags::NUW),
        (Trunc, SExt) => func.flags(value).contains(Flags::NSW),
        _ => false,
    };
    (loses_nothing && func.ty(original) == ty).then_some(original)
}

fn select(func: &mut Function, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
    if let Some(known) = as_bool(func, condition) {
        return Some(if known { if_true } else { if_false });
    }
    if if_true == if_false || func.is_poison(if_false) {
        return Some(if_true);
    }
    if func.is_poison(if_true) {
        return Some(if_false);
    }
    match (as_bool(func, if_true), as_bool(func, if_false)) {
        (Some(true), Some(false)) => return Some(condition),
        (None, Some(false)) => return compare::decided_by_first(func, Op::AND, condition, if_true),
        (Some(true), None) => return compare::decided_by_first(func, Op::OR, condition, if_false),
        _ => {}
    }
    // `x == y ? x : y` is `y`. Equal pointers may still lead into different objects.
    let (Op::ICmp(predicate), &[x, y]) = func.view(condition) else {
        return None;
    };
    let chooses_between_them =
        func.ty(x).is_int() && ([x, y] == [if_true, if_false] || [y, x] == [if_true, if_false]);
    match predicate {
        IntPredicate::Eq if chooses_between_them => Some(if_false),
        IntPredicate::Ne if chooses_between_them => Some(if_true),
        _ => None,
    }
}

fn lane_of(func: &mut Function, mut vector: Value, lane: u8) -> Option<Value> {
    for _ in 0..=func.ty(vector).lanes() {
        match func.view(vector) {
            (Op::InsertLane(inserted), &[_, value]) if inserted == lane => return Some(value),
            (Op::InsertLane(_), &[earlier, _]) => vector = earlier,
            _ => break,
        }
    }
    let ty = func.ty(vector).scalar();
    fold::fold_values(func, Op::ExtractLane(lane), ty, &[vector])
        .map(|constant| func.make_constant(ty, constant))
}

/// A vector whose every lane, the last one now, has been taken from the same lane of another.
fn reassembled_vector(func: &mut Function, vector: Value, last: u8, value: Value) -> Option<Value> {
    let ty = func.ty(vector);
    let is_zero_bits =
        |func: &Function, value| func.constant(value).and_then(fold::to_bits) == Some(0);
    if last + 1 != ty.lanes() {
        return None;
    }
    if is_zero_bits(func, value) {
        let all_zero = (0..last)
            .all(|lane| lane_of(func, vector, lane).is_some_and(|value| is_zero_bits(func, value)));
        return all_zero.then(|| func.zero(ty));
    }
    let source =
        unary(func, value, Op::ExtractLane(last)).filter(|&source| func.ty(source) == ty)?;
    let is_from_source = |lane| {
        lane_of(func, vector, lane)
            .is_some_and(|value| unary(func, value, Op::ExtractLane(lane)) == Some(source))
    };
    (vector == source || (0..last).all(is_from_source)).then_some(source)
}

fn call(func: &mut Function, intrinsic: Intrinsic, operands: &[Value]) -> Option<Value> {
    use Intrinsic::*;
    let is_same_call = |value| func.op(value) == Op::Intrinsic(intrinsic);
    match (intrinsic, operands) {
        (SMin | SMax | UMin | UMax, &[left, right]) => {
            integer::extremum(func, intrinsic, left, right)
        }
        (FAbs | Floor | Ceil | Trunc | Rint | Round, &[value]) => {
            is_same_call(value).then_some(value)
        }
        (BitReverse | ByteSwap, &[value]) => unary(func, value, Op::Intrinsic(intrinsic)),
        (FunnelShiftLeft, &[high, _, amount]) => is_zero(func, amount).then_some(high),
        (FunnelShiftRight, &[_, low, amount]) => is_zero(func, amount).then_some(low),
        (IsInSpace(asked), &[pointer]) => {
            let space = func.ty(unary(func, pointer, Op::SPACE_CAST)?).space()?;
            // A global pointer may be null, and the arguments' window lies inside the global one.
            let is_certain =
                !matches!(space, Space::Global | Space::Param) || asked != Space::Global;
            is_certain.then(|| func.bool(space == asked))
        }
        _ => None,
    }
}

/// Follows operands only this deep.
const POISON_SEARCH_DEPTH: u32 = 4;

/// Whether a value is well defined whatever the path to it.
pub fn is_never_poison(func: &Function, value: Value) -> bool {
    never_poison_within(func, value, POISON_SEARCH_DEPTH)
}

fn never_poison_within(func: &Function, value: Value, depth: u32) -> bool {
    let (op, operands) = func.view(value);
    let makes_none = match op {
        Op::Constant(_) => return !func.is_poison(value),
        Op::Freeze => return true,
        Op::Binary(op) if op.is_shift() => shift_by(func, value, Op::Binary(op)).is_some(),
        Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Select => true,
        Op::Intrinsic(Intrinsic::ReadRegister(_)) => true,
        _ => false,
    };
    makes_none
        && depth > 0
        && !func.flags(value).intersects(Flags::POISONING)
        && operands
            .iter()
            .all(|&operand| never_poison_within(func, operand, depth - 1))
}

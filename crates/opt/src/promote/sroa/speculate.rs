//! Turns a choice between addresses into a choice between values.
//!
//! `std::min` returns a reference, so once it is inlined it leaves `load (select c, &a, &b)`, which
//! pins `a` and `b` in memory. `select c, (load a), (load b)` does not. That adds a load, so it is
//! done only where the load cannot fault. Likewise a load from a phi moves into the predecessors.

use crate::util::pointers;
use smallvec::SmallVec;
use warpcc_ir::{Access, Block, Builder, Flags, Function, Int, Op, Shape, Symbols, Type, Value};

/// How many instructions are searched for an earlier access, or for a write in the way.
const SCAN_LIMIT: usize = 64;

/// The most bytes that are copied from a chosen variable by choosing each word.
const STAGED_COPY_LIMIT: u128 = 64;

/// A load or a store at a constant offset from the merged pointer.
#[derive(Clone, Copy)]
struct Through {
    inst: Value,
    offset: i64,
    ty: Type,
    access: Access,
}

/// Rewrites all that uses a phi or a select of pointers and erases it, if that can be done.
pub(super) fn remove_merge(func: &mut Function, symbols: &Symbols, merge: Value) -> bool {
    if stage_copies(func, merge) {
        return true;
    }
    let Some((accesses, derived)) = func
        .is_placed(merge)
        .then(|| accesses_through(func, merge))
        .flatten()
    else {
        return false;
    };
    let is_phi = func.op(merge) == Op::Phi;
    let can_split = if is_phi {
        can_split_phi
    } else {
        can_split_select
    };
    if !accesses
        .iter()
        .all(|&through| can_split(func, symbols, merge, through))
    {
        return false;
    }
    let split = if is_phi { split_phi } else { split_select };
    accesses
        .into_iter()
        .for_each(|through| split(func, merge, through));
    derived
        .into_iter()
        .rev()
        .for_each(|pointer| func.erase(pointer));
    true
}

/// Sends each small copy from the merged pointer to outside memory through a new temporary. Splitting
/// that turns the copy into loads, which can then be dealt with.
fn stage_copies(func: &mut Function, merge: Value) -> bool {
    let mut changed = false;
    for copy in func.users(merge).collect::<Vec<_>>() {
        let (op @ Op::MemCopy { align, .. }, &[to, from, length]) = func.view(copy) else {
            continue;
        };
        let is_export = to != merge
            && from == merge
            && !pointers::is_alloca(func, pointers::base_and_offset(func, to).0);
        if let Some(size) = func
            .as_int(length)
            .map(Int::unsigned)
            .filter(|&size| is_export && size <= STAGED_COPY_LIMIT)
        {
            let mut builder = Builder::before(func, copy);
            let temporary = builder.alloca(size as u32, align);
            builder.emit(op, Type::Void, &[temporary, from, length], Flags::NONE);
            func.set_operand(copy, 1, temporary);
            changed = true;
        }
    }
    changed
}

/// The accesses, and the pointers on the way to them.
fn accesses_through(func: &Function, merge: Value) -> Option<(Vec<Through>, Vec<Value>)> {
    let (mut accesses, mut derived, mut pending) = (Vec::new(), Vec::new(), vec![(merge, 0i64)]);
    while let Some((pointer, offset)) = pending.pop() {
        derived.push(pointer);
        for inst in func.users(pointer) {
            match func.view(inst) {
                (Op::PtrAdd, &[_, step]) => pending.push((
                    inst,
                    offset.checked_add(func.as_int(step)?.signed() as i64)?,
                )),
                (Op::SPACE_CAST, _) => pending.push((inst, offset)),
                (Op::Load(access), _) if access.is_plain() => accesses.push(Through {
                    inst,
                    offset,
                    ty: func.ty(inst),
                    access,
                }),
                (Op::Store(access), &[_, value]) if access.is_plain() && value != pointer => {
                    accesses.push(Through {
                        inst,
                        offset,
                        ty: func.ty(value),
                        access,
                    });
                }
                _ => return None,
            }
        }
    }
    Some((accesses, derived))
}

fn is_store(func: &Function, through: Through) -> bool {
    matches!(func.op(through.inst), Op::Store(_))
}

/// Whether the access, made through `pointer` just before `place`, cannot fault: it lies in a known
/// object, or the path to there has just made the same access.
fn is_safe(
    func: &Function,
    symbols: &Symbols,
    pointer: Value,
    through: Through,
    place: Value,
) -> bool {
    let (base, start) = pointers::base_and_offset(func, pointer);
    let offset = start.wrapping_add(through.offset);
    let shape = Shape {
        size: through.ty.bytes(),
        align: through.access.align,
    };
    let is_inside = pointers::is_dereferenceable(func, symbols, base, offset, shape);
    let is_same_load = |inst: Value| match func.view(inst) {
        (Op::Load(_), &[address]) => {
            pointers::base_and_offset(func, address) == (base, offset)
                && func.ty(inst) == through.ty
        }
        _ => false,
    };
    let previous = |&inst: &Value| match (
        func.previous_inst(inst),
        func.predecessors(func.parent(inst)),
    ) {
        (None, &[only]) => Some(func.terminator(only)),
        (previous, _) => previous,
    };
    is_inside
        || std::iter::successors(Some(place), previous)
            .take(SCAN_LIMIT)
            .any(is_same_load)
}

/// A store becomes one to each side, so both must be memory that no other thread sees.
fn can_split_select(func: &Function, symbols: &Symbols, select: Value, through: Through) -> bool {
    func.operands(select)[1..].iter().all(|&side| {
        let is_private = pointers::is_alloca(func, pointers::base_and_offset(func, side).0);
        is_safe(func, symbols, side, through, through.inst)
            && (is_private || !is_store(func, through))
    })
}

fn split_select(func: &mut Function, select: Value, through: Through) {
    let [condition, if_true, if_false] = [0, 1, 2].map(|index| func.operand(select, index));
    let mut builder = Builder::before(func, through.inst);
    let addresses = [if_true, if_false].map(|side| offset_from(&mut builder, side, through.offset));
    if let (Op::Store(access), &[_, new]) = builder.func.view(through.inst) {
        for (side, address) in addresses.into_iter().enumerate() {
            let mut choices = [builder.load(through.ty, address, access); 2];
            choices[side] = new;
            let value = builder.select(condition, choices[0], choices[1]);
            builder.store(address, value, access);
        }
        return func.erase(through.inst);
    }
    let [if_true, if_false] =
        addresses.map(|address| builder.load(through.ty, address, through.access));
    let value = builder.select(condition, if_true, if_false);
    func.replace(through.inst, value);
}

/// The load must follow the phi with no write between. In a predecessor that always leads to it, it
/// is then no new load.
fn can_split_phi(func: &Function, symbols: &Symbols, phi: Value, through: Through) -> bool {
    let block = func.parent(phi);
    let is_harmless = |inst: Value| {
        let effects = func.effects(inst, symbols);
        let writes_other_variable =
            matches!(func.op(inst), Op::Store(_)) && is_apart(func, phi, func.operand(inst, 0));
        writes_other_variable || effects.writes.is_empty() && !effects.may_not_return
    };
    let mut leading = func
        .insts(block)
        .take(SCAN_LIMIT)
        .take_while(|&inst| is_harmless(inst));
    !is_store(func, through)
        && leading.any(|inst| inst == through.inst)
        && func.phi_inputs(phi).all(|(predecessor, pointer)| {
            func.successors(predecessor).len() == 1
                || is_safe(
                    func,
                    symbols,
                    pointer,
                    through,
                    func.terminator(predecessor),
                )
        })
}

/// Whether `address` lies in an alloca that the phi cannot point into.
fn is_apart(func: &Function, phi: Value, address: Value) -> bool {
    let object = pointers::base_and_offset(func, address).0;
    let is_other = |&origin: &Value| {
        origin != object
            && matches!(
                func.op(origin),
                Op::Alloca { .. } | Op::Param(_) | Op::Constant(_)
            )
    };
    pointers::is_alloca(func, object)
        && pointers::origins(func, phi).is_some_and(|origins| origins.iter().all(is_other))
}

fn split_phi(func: &mut Function, phi: Value, through: Through) {
    let mut inputs: SmallVec<[(Block, Value); 4]> = func.phi_inputs(phi).collect();
    let (block, location) = (func.parent(phi), func.location(through.inst));
    for (predecessor, input) in &mut inputs {
        let mut builder = Builder {
            location,
            ..Builder::before_terminator(func, *predecessor)
        };
        let address = offset_from(&mut builder, *input, through.offset);
        *input = builder.load(through.ty, address, through.access);
    }
    let value = Builder::before(func, through.inst).phi(block, through.ty, &inputs);
    func.replace(through.inst, value);
}

fn offset_from(builder: &mut Builder, pointer: Value, offset: i64) -> Value {
    let offset = builder.func.int(Type::I64, offset.into());
    builder.ptr_add(pointer, offset, Flags::NONE)
}

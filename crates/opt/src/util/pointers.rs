//! Follows pointers back to the objects that they point into, and forward to all their uses.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};
use warpcc_analysis::gpu_rules::shape_of_object;
use warpcc_ir::{Function, Intrinsic, Op, Shape, Symbols, Use, Value};

/// A search for the objects behind a pointer gives up after this many values.
const OBJECT_SEARCH_BUDGET: usize = 64;

/// Looks through constant offsets and changes of address space.
pub fn base_and_offset(func: &Function, mut pointer: Value) -> (Value, i64) {
    let mut offset = 0i64;
    for _ in 0..OBJECT_SEARCH_BUDGET {
        pointer = match func.view(pointer) {
            (Op::SPACE_CAST, &[source]) => source,
            (Op::PtrAdd, &[base, step]) => {
                let Some(step) = func.as_int(step) else { break };
                offset = offset.wrapping_add(step.signed() as i64);
                base
            }
            _ => break,
        };
    }
    (pointer, offset)
}

/// The operands that a pointer takes its object from. There are none for the pointers that name
/// an object, nor for those that come out of memory, a call or an integer.
pub fn sources(func: &Function, pointer: Value) -> &[Value] {
    match func.view(pointer) {
        (Op::PtrAdd | Op::SPACE_CAST | Op::Freeze, operands) => &operands[..1],
        (Op::Select, operands) => &operands[1..],
        (Op::Phi, operands) => operands,
        _ => &[],
    }
}

/// Every pointer without [`sources`] that this one may be derived from, if they can all be found.
pub fn origins(func: &Function, pointer: Value) -> Option<SmallVec<[Value; 2]>> {
    let mut seen: SmallVec<[Value; 8]> = smallvec![pointer];
    let mut origins = SmallVec::new();
    let mut next = 0;
    while let Some(&value) = seen.get(next) {
        let sources = sources(func, value);
        if seen.len() + sources.len() > OBJECT_SEARCH_BUDGET {
            return None;
        }
        origins.extend(sources.is_empty().then_some(value));
        for source in sources {
            if !seen.contains(source) {
                seen.push(*source);
            }
        }
        next += 1;
    }
    Some(origins)
}

/// The uses of a pointer, and of all that are derived from it, but for those that derive one.
pub fn final_uses(func: &Function, pointer: Value) -> impl Iterator<Item = Use> + '_ {
    let mut pending: SmallVec<[Use; 8]> = SmallVec::from_slice(func.uses(pointer));
    let mut merges = FxHashSet::default();
    std::iter::from_fn(move || {
        loop {
            let usage = pending.pop()?;
            match sources(func, usage.user).len() {
                0 => return Some(usage),
                1 if func.op(usage.user) != Op::Phi => {}
                _ if merges.insert(usage.user) => {}
                _ => continue,
            }
            pending.extend_from_slice(func.uses(usage.user));
        }
    })
}

/// Whether a use of a pointer is a plain read of the memory behind it.
pub fn is_plain_read(func: &Function, usage: Use) -> bool {
    match func.op(usage.user) {
        Op::Load(access) => access.is_plain(),
        Op::MemCopy { .. } => usage.index == 1,
        _ => false,
    }
}

/// Whether a use of a pointer is the address of an access, which keeps no copy of the pointer.
pub fn is_address(func: &Function, usage: Use) -> bool {
    match func.op(usage.user) {
        Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) | Op::MemSet { .. } => {
            usage.index == 0
        }
        Op::MemCopy { .. } => usage.index <= 1,
        _ => false,
    }
}

pub fn is_lifetime_marker(func: &Function, inst: Value) -> bool {
    matches!(
        func.op(inst),
        Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)
    )
}

pub fn is_alloca(func: &Function, value: Value) -> bool {
    matches!(func.op(value), Op::Alloca { .. })
}

pub fn allocas(func: &Function) -> Vec<Value> {
    func.insts(func.entry())
        .filter(|&inst| is_alloca(func, inst))
        .collect()
}

/// Whether bytes of this size and alignment, at `offset` from `pointer`, can be read without a fault.
pub fn is_dereferenceable(
    func: &Function,
    symbols: &Symbols,
    pointer: Value,
    offset: i64,
    access: Shape,
) -> bool {
    let (base, start) = base_and_offset(func, pointer);
    shape_of_object(func, symbols, base)
        .is_some_and(|object| object.holds(start.wrapping_add(offset), access))
}

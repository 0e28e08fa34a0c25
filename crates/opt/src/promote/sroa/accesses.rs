//! Lists the accesses to an alloca, each at its constant offset.

use crate::{Log, util::pointers};
use std::ops::Range;
use warpcc_ir::{Function, Op, Type, Use, Value};

/// Offsets and lengths are below this, so sums of them cannot overflow.
const OFFSET_LIMIT: i64 = 1 << 32;

/// An alloca whose every access is known.
pub(super) struct Aggregate {
    pub(super) alloca: Value,
    pub(super) accesses: Vec<Access>,
    /// The pointers into it, each after the one that it is derived from.
    pub(super) pointers: Vec<Value>,
}

pub(super) struct Access {
    pub(super) inst: Value,
    /// These may lie outside the alloca: unrolling leaves such accesses on paths that never run.
    pub(super) bytes: Range<i64>,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A load or a store.
    Typed(Type),
    CopyIn,
    CopyOut,
    Fill,
    Lifetime,
}

/// Why an alloca cannot be split.
pub(super) enum Obstacle {
    VariableIndex(Value),
    Volatile(Value),
    Escapes(Value),
    /// Nothing but these phis and selects, which choose between its address and another.
    Merged(Vec<Value>),
}

impl Aggregate {
    pub(super) fn find(func: &Function, alloca: Value) -> Result<Aggregate, Obstacle> {
        let mut aggregate = Aggregate {
            alloca,
            accesses: Vec::new(),
            pointers: Vec::new(),
        };
        let (mut pending, mut merges) = (vec![(alloca, 0)], Vec::new());
        while let Some((pointer, offset)) = pending.pop() {
            aggregate.pointers.push(pointer);
            for &usage in func.uses(pointer) {
                let user = usage.user;
                match func.view(user) {
                    (Op::SPACE_CAST, _) => pending.push((user, offset)),
                    (Op::PtrAdd, &[_, step]) => {
                        pending.push((user, offset + small_constant(func, step, user)?))
                    }
                    (Op::Phi | Op::Select, _) => merges.push(user),
                    _ => {
                        let (kind, length) = classify(func, usage)?;
                        aggregate.accesses.push(Access {
                            inst: user,
                            bytes: offset..offset + length,
                            kind,
                        });
                    }
                }
            }
        }
        if merges.is_empty() {
            Ok(aggregate)
        } else {
            Err(Obstacle::Merged(merges))
        }
    }
}

fn classify(func: &Function, usage: Use) -> Result<(Kind, i64), Obstacle> {
    let user = usage.user;
    let typed = |value| Ok((Kind::Typed(func.ty(value)), func.ty(value).bytes() as i64));
    let sized = |kind, length| match small_constant(func, length, user)? {
        length @ 0.. => Ok((kind, length)),
        _ => Err(Obstacle::VariableIndex(user)),
    };
    match (func.view(user), usage.index) {
        ((Op::Load(access) | Op::Store(access), _), 0) if !access.is_plain() => {
            Err(Obstacle::Volatile(user))
        }
        ((Op::Load(_), _), _) => typed(user),
        ((Op::Store(_), &[_, value]), 0) => typed(value),
        ((Op::MemCopy { .. }, &[.., length]), 0) => sized(Kind::CopyIn, length),
        ((Op::MemCopy { .. }, &[.., length]), _) => sized(Kind::CopyOut, length),
        ((Op::MemSet { .. }, &[.., length]), _) => sized(Kind::Fill, length),
        _ if pointers::is_lifetime_marker(func, user) => Ok((Kind::Lifetime, 0)),
        _ => Err(Obstacle::Escapes(user)),
    }
}

fn small_constant(func: &Function, value: Value, user: Value) -> Result<i64, Obstacle> {
    let constant = func.as_int(value).map(|int| int.signed());
    let small = constant.filter(|constant| constant.unsigned_abs() < OFFSET_LIMIT as u128);
    small
        .map(|constant| constant as i64)
        .ok_or(Obstacle::VariableIndex(user))
}

/// Remarks on what keeps an alloca in local memory. It is for the end of the pipeline, since most
/// obstacles give way to inlining and unrolling.
pub fn explain_why_kept(func: &Function, alloca: Value, log: &mut Log) {
    let (culprit, reason) = match Aggregate::find(func, alloca) {
        Ok(_) => return,
        Err(Obstacle::VariableIndex(inst)) => (inst, "its index is not a constant"),
        Err(Obstacle::Volatile(inst)) => (inst, "it is volatile"),
        Err(Obstacle::Escapes(inst)) => (inst, "its address is handed on"),
        Err(Obstacle::Merged(merges)) => (merges[0], "a pointer may lead to it or elsewhere"),
    };
    let name = func
        .name(alloca)
        .map_or("a temporary".to_owned(), |name| format!("`{name}`"));
    log.missed(func, culprit, |log| {
        format!(
            "{name} stays in local memory, because {reason}{}",
            log.at_line(func, culprit)
        )
    });
}

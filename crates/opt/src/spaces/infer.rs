//! The data-flow analysis: for each generic pointer, the one space that it can be in.
//!
//! It is optimistic. Every pointer starts as "no value seen" and only moves down, to one space and
//! then to "several", so a pointer that steps round a loop keeps the space that it entered with.

use super::{arguments, escapes};
use crate::util::pointers;
use cranelift_entity::SecondaryMap;
use std::cell::OnceCell;
use warpcc_ir::{
    Block, CastOp, Constant, Contents, Function, Op, Space, Symbol, Symbols, Type, Value,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Fact {
    #[default]
    Unseen,
    /// Null survives the trip to global space and back. In shared and local memory 0 is a real address.
    Null,
    /// `Space::Generic` is the bottom: several spaces, or an unknown one.
    In(Space),
}

impl Fact {
    pub(super) const UNKNOWN: Fact = Fact::In(Space::Generic);

    pub(super) fn meet(self, other: Fact) -> Fact {
        match (self, other) {
            (Fact::Unseen, fact) | (fact, Fact::Unseen) => fact,
            (Fact::Null, Fact::In(Space::Global)) | (Fact::In(Space::Global), Fact::Null) => {
                Fact::In(Space::Global)
            }
            _ if self == other => self,
            _ => Fact::UNKNOWN,
        }
    }

    pub(super) fn specific(self) -> Option<Space> {
        match self {
            Fact::In(space) if space != Space::Generic => Some(space),
            _ => None,
        }
    }
}

pub(super) struct Inference {
    facts: SecondaryMap<Value, Fact>,
    /// Worked out at the first pointer that is loaded.
    finds_only_global: OnceCell<bool>,
    /// The generic pointers that are parameters or instructions, definitions before uses.
    pub(super) pointers: Vec<Value>,
}

impl Inference {
    pub(super) fn run(func: &Function, symbols: &Symbols, order: &[Block]) -> Inference {
        let insts = order.iter().flat_map(|&block| func.insts(block));
        let pointers: Vec<Value> = func
            .params()
            .iter()
            .copied()
            .chain(insts)
            .filter(|&value| func.ty(value) == Type::PTR)
            .collect();
        let mut worklist: Vec<Value> = pointers.iter().rev().copied().collect();
        // A phi of many pointers waits for them all, and is not evaluated again after each.
        let mut is_queued: SecondaryMap<Value, bool> = func.value_table();
        worklist
            .iter()
            .for_each(|&pointer| is_queued[pointer] = true);
        let mut inference = Inference {
            facts: func.value_table(),
            finds_only_global: OnceCell::new(),
            pointers,
        };
        while let Some(pointer) = worklist.pop() {
            is_queued[pointer] = false;
            let old = inference.facts[pointer];
            let new = old.meet(inference.evaluate(func, symbols, pointer));
            if new != old {
                inference.facts[pointer] = new;
                let is_affected = |&user: &Value| {
                    func.ty(user) == Type::PTR
                        && inference.facts[user] != Fact::UNKNOWN
                        && !std::mem::replace(&mut is_queued[user], true)
                };
                worklist.extend(func.users(pointer).filter(is_affected));
            }
        }
        inference
    }

    pub(super) fn of(&self, func: &Function, pointer: Value) -> Fact {
        match (func.ty(pointer), func.constant(pointer)) {
            (Type::PTR, Some(Constant::Poison)) => Fact::Unseen,
            (Type::PTR, Some(Constant::Zero)) => Fact::Null,
            (Type::PTR, None) => self.facts[pointer],
            (ty, _) => Fact::In(ty.space().unwrap_or(Space::Generic)),
        }
    }

    fn evaluate(&self, func: &Function, symbols: &Symbols, pointer: Value) -> Fact {
        let declaration = &symbols[func.id()];
        match func.view(pointer) {
            (Op::Alloca { .. }, _) => Fact::In(Space::Local),
            (Op::Param(index), _) if declaration.is_kernel => {
                match declaration.signature.params[index as usize] {
                    declared if declared.by_value.is_none() => Fact::In(Space::Global),
                    _ if arguments::can_stay(func, pointer) => Fact::In(Space::Param),
                    _ => Fact::UNKNOWN,
                }
            }
            (Op::Load(_), &[address]) if is_written_by_host(func, symbols, address) => {
                Fact::In(Space::Global)
            }
            (Op::Load(_) | Op::Cast(CastOp::IntToPtr), _)
                if *self
                    .finds_only_global
                    .get_or_init(|| escapes::finds_only_global_pointers(func, symbols)) =>
            {
                Fact::In(Space::Global)
            }
            _ => {
                let sources = pointers::sources(func, pointer).iter();
                sources
                    .map(|&source| self.of(func, source))
                    .reduce(Fact::meet)
                    .unwrap_or(Fact::UNKNOWN)
            }
        }
    }
}

/// Whether only the host can have filled the memory at an address: a kernel's struct, or a
/// `__constant__` variable that does not start out with pointers of its own.
fn is_written_by_host(func: &Function, symbols: &Symbols, address: Value) -> bool {
    let declaration = &symbols[func.id()];
    let is_hosts = |&origin: &Value| match (func.op(origin), func.constant(origin)) {
        (Op::Param(index), _) => {
            declaration.is_kernel
                && declaration.signature.params[index as usize]
                    .by_value
                    .is_some()
        }
        (_, Some(Constant::Address(Symbol::Global(id)))) => match &symbols[id].contents {
            Contents::Data(data) => {
                symbols[id].space == Space::Constant && data.relocations.is_empty()
            }
            _ => false,
        },
        _ => false,
    };
    pointers::origins(func, address).is_some_and(|origins| origins.iter().all(is_hosts))
}

//! The data-flow analysis: for each generic pointer, the one space that it can be in.
//!
//! It is optimistic. Every pointer starts as "no value seen" and only moves down, to one space and
//! then to "several", so a pointer that steps round a loop keeps the space that it entered with.

use super::arguments;
use crate::util::pointers;
use cranelift_entity::SecondaryMap;
use warpcc_ir::{Block, Constant, Declaration, Function, Op, Space, Symbols, Type, Value};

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
        let mut inference = Inference {
            facts: SecondaryMap::new(),
            pointers,
        };
        while let Some(pointer) = worklist.pop() {
            let old = inference.facts[pointer];
            let new = old.meet(inference.evaluate(func, symbols, pointer));
            if new != old {
                inference.facts[pointer] = new;
                let is_affected = |&user: &Value| {
                    func.ty(user) == Type::PTR && (inference.facts[user] != Fact::UNKNOWN)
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
            (Op::Load(_), &[address]) if declaration.is_kernel => match self.of(func, address) {
                _ if is_in_argument(func, declaration, address) => Fact::In(Space::Global),
                Fact::Unseen => Fact::Unseen,
                Fact::In(Space::Param) => Fact::In(Space::Global),
                _ => Fact::UNKNOWN,
            },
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

/// Whether an address lies in a `__grid_constant__` struct, which may have stayed generic.
fn is_in_argument(func: &Function, declaration: &Declaration, address: Value) -> bool {
    let Op::Param(index) = func.op(pointers::base_and_offset(func, address).0) else {
        return false;
    };
    let declared = declaration.signature.params[index as usize];
    declared.by_value.is_some() && declared.read_only
}

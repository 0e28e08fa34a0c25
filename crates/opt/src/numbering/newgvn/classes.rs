//! The partition of a function's values into classes that are always equal.

use super::solver::{self, Limits};
use crate::numbering::expression::Expression;
use cranelift_entity::{EntitySet, SecondaryMap};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use warpcc_analysis::{Analyses, Analysis, Changed, Listing, MemoryState};
use warpcc_ir::{Block, Constant, Flags, Function, Symbols, Type, Value};

/// The name of a class of values, or of states of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Number {
    /// Not reached yet, and so assumed equal to anything.
    #[default]
    Unreached,
    /// The class that this value leads: it is the first member in reverse post-order. An instruction
    /// that writes also stands for the state of memory after it.
    Value(Value),
    MemoryOnEntry,
    MemoryPhi(Block),
    /// An index into the table of constants. These sort last, which puts them on the right.
    Constant(u32),
}

impl From<MemoryState> for Number {
    fn from(state: MemoryState) -> Number {
        match state {
            MemoryState::Entry => Number::MemoryOnEntry,
            MemoryState::After(write) => Number::Value(write),
            MemoryState::Phi(block) => Number::MemoryPhi(block),
        }
    }
}

/// Which values are congruent. If the solver gave up, no two are.
#[derive(Clone, Debug, Default)]
pub struct CongruenceClasses {
    pub(super) numbers: SecondaryMap<Value, Number>,
    pub(super) constants: IndexSet<(Type, Constant), FxBuildHasher>,
    /// The first instruction that computes each expression.
    pub(super) leaders: IndexMap<Expression<Number>, Value, FxBuildHasher>,
    /// For each leader, the flags that all who compute its expression have.
    pub(super) common_flags: SecondaryMap<Value, Flags>,
    /// The instructions that are numbered by their expression, and not by an identity.
    pub(super) computed: Vec<Value>,
    pub(super) executable: EntitySet<Block>,
}

impl CongruenceClasses {
    pub(super) fn number(&self, value: Value) -> Number {
        self.numbers[value]
    }

    pub(super) fn number_of_constant(&mut self, ty: Type, constant: Constant) -> Number {
        Number::Constant(self.constants.insert_full((ty, constant)).0 as u32)
    }

    pub(super) fn constant_of(&self, number: Number) -> Option<(Type, Constant)> {
        match number {
            Number::Constant(index) => Some(self.constants[index as usize]),
            _ => None,
        }
    }

    /// The constant or the parameter in a class. These are available everywhere.
    pub(super) fn ready_value(&self, func: &mut Function, number: Number) -> Option<Value> {
        match number {
            Number::Value(leader) => (!func.op(leader).is_instruction()).then_some(leader),
            _ => self
                .constant_of(number)
                .map(|(ty, constant)| func.make_constant(ty, constant)),
        }
    }

    /// Any member may come to stand for any other, even by way of a phi, so each keeps only the
    /// promises that all made.
    pub(super) fn keep_common_flags(&self, func: &mut Function) {
        for &inst in &self.computed {
            if let Number::Value(leader) = self.number(inst) {
                func.remove_flags(
                    inst,
                    (Flags::POISONING | Flags::FLOAT) - self.common_flags[leader],
                );
            }
        }
    }

    /// False for a block that no execution reaches.
    pub fn is_executable(&self, block: Block) -> bool {
        self.executable.contains(block)
    }

    /// The first value that is always equal to this one, unless it is a constant or never computed.
    pub fn leader(&self, value: Value) -> Option<Value> {
        match self.number(value) {
            Number::Value(leader) => Some(leader),
            _ => None,
        }
    }

    /// The constant that a value always is.
    pub fn constant(&self, value: Value) -> Option<Constant> {
        self.constant_of(self.number(value))
            .map(|constant| constant.1)
    }

    /// The members of each class that has more than one, or that is a constant.
    pub fn classes(&self, func: &Function) -> Vec<Vec<Value>> {
        let mut classes: IndexMap<Number, Vec<Value>, FxBuildHasher> = IndexMap::default();
        for value in func.params().iter().copied().chain(func.all_insts()) {
            if func.ty(value) != Type::Void && self.number(value) != Number::Unreached {
                classes.entry(self.number(value)).or_default().push(value);
            }
        }
        classes
            .retain(|number, members| members.len() > 1 || matches!(number, Number::Constant(_)));
        classes.into_values().collect()
    }
}

impl Analysis for CongruenceClasses {
    const NAME: &'static str = "congruence";
    const SPOILT_BY: Changed = Changed::Instructions;

    fn compute(func: &Function, symbols: &Symbols, analyses: &mut Analyses) -> Self {
        solver::solve(func, symbols, analyses, Limits::DEFAULT).unwrap_or_default()
    }

    fn print(&self, listing: &mut Listing) {
        let mut notes = FxHashMap::default();
        for (number, class) in (1..).zip(self.classes(listing.func)) {
            let constant = match self.constant(class[0]) {
                Some(Constant::Int(int)) => format!(" = {}", int.signed()),
                Some(_) => " = a constant".to_owned(),
                None => String::new(),
            };
            let note = format!("class {number}, of {}{constant}", listing.value(class[0]));
            notes.extend(class.iter().map(|&member| (member, note.clone())));
            listing.line(format!("  {}{constant}", listing.values(class)));
        }
        listing.annotate(|_, inst| notes.remove(&inst));
    }
}

//! Mends SSA form after a pass has given one value several definitions, as copying a block does.
//!
//! The value at the start of a block is that at the end of its predecessor or, where there are
//! several, a phi of theirs. So a query walks backwards from the use and puts a phi at each join
//! until it meets definitions. The phis that turn out to merge only one value are then removed.
//! No dominator tree is needed, so the graph may have just been edited. See Braun et al., "Simple
//! and Efficient Construction of Static Single Assignment Form", 2013.

use crate::combine::simplify::sole_phi_input;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;
use warpcc_ir::{Block, Builder, Function, Op, Type, Use, Value};

/// One variable. Give it all of its definitions, then ask; the graph must not change in between.
pub struct SsaUpdater {
    ty: Type,
    name: Option<Arc<str>>,
    at_end: FxHashMap<Block, Value>,
    at_start: FxHashMap<Block, Value>,
    /// What stands for each phi that has been removed again.
    replaced: FxHashMap<Value, Value>,
    phis: Vec<Value>,
}

impl SsaUpdater {
    pub fn new(ty: Type) -> SsaUpdater {
        let (at_end, at_start, replaced) = Default::default();
        SsaUpdater {
            ty,
            name: None,
            at_end,
            at_start,
            replaced,
            phis: Vec::new(),
        }
    }

    /// A variable with the type and the name of `value`, and no definitions yet.
    pub fn like(func: &Function, value: Value) -> SsaUpdater {
        SsaUpdater {
            name: func.name(value).cloned(),
            ..SsaUpdater::new(func.ty(value))
        }
    }

    /// Says that the variable holds `value` at the end of `block`.
    pub fn define(&mut self, block: Block, value: Value) {
        self.at_end.insert(block, value);
    }

    /// Makes a use take the definition that reaches it. A definition in the user's own block counts
    /// unless it is an instruction that comes no earlier than the user.
    pub fn rewrite_use(&mut self, func: &mut Function, usage: Use) {
        let block = func.block_of_use(usage);
        let comes_later = |&definition: &Value| {
            func.block_of(definition) == Some(block) && !func.comes_before(definition, usage.user)
        };
        let value =
            if func.op(usage.user) != Op::Phi && self.at_end.get(&block).is_some_and(comes_later) {
                self.value_at_start(func, block)
            } else {
                self.value_at_end(func, block)
            };
        func.set_use(usage, value);
    }

    pub fn value_at_end(&mut self, func: &mut Function, block: Block) -> Value {
        match self.at_end.get(&block) {
            Some(&value) => value,
            None => self.value_at_start(func, block),
        }
    }

    /// Poison where no definition reaches.
    pub fn value_at_start(&mut self, func: &mut Function, block: Block) -> Value {
        let first_new = self.phis.len();
        let value = self.walk_back(func, block);
        let mut next = first_new;
        while let Some(&phi) = self.phis.get(next) {
            for predecessor in
                SmallVec::<[Block; 4]>::from_slice(func.predecessors(func.parent(phi)))
            {
                let defined = self.at_end.get(&predecessor).copied();
                let input = defined.unwrap_or_else(|| self.walk_back(func, predecessor));
                func.add_phi_input(phi, predecessor, input);
            }
            next += 1;
        }
        self.remove_trivial_phis(func, first_new);
        self.resolve(value)
    }

    /// The phis that the queries so far have added.
    pub fn phis(&self) -> &[Value] {
        &self.phis
    }

    /// How many blocks the queries so far have walked through.
    pub fn blocks_visited(&self) -> usize {
        self.at_start.len()
    }

    /// Follows sole predecessors to a known value or to a join, which gets an empty phi.
    fn walk_back(&mut self, func: &mut Function, mut block: Block) -> Value {
        let mut path: SmallVec<[Block; 8]> = SmallVec::new();
        let value = loop {
            if let Some(&known) = self.at_start.get(&block) {
                break self.resolve(known);
            }
            path.push(block);
            // A path longer than the function is going round a cycle that nothing leads to.
            match *func.predecessors(block) {
                [_, _, ..] => break self.add_phi(func, block),
                [only] if path.len() <= func.block_capacity() => block = only,
                _ => break func.poison(self.ty),
            }
            if let Some(&defined) = self.at_end.get(&block) {
                break defined;
            }
        };
        self.at_start
            .extend(path.into_iter().map(|block| (block, value)));
        value
    }

    fn add_phi(&mut self, func: &mut Function, block: Block) -> Value {
        let phi = Builder::at_end(func, block).phi(block, self.ty, &[]);
        if let Some(name) = &self.name {
            func.set_name(phi, name.clone());
        }
        self.phis.push(phi);
        phi
    }

    /// Only new phis use the new phis, and removing one may make its users trivial.
    fn remove_trivial_phis(&mut self, func: &mut Function, first_new: usize) {
        let new = self.phis.split_off(first_new);
        let mut worklist = new.clone();
        while let Some(phi) = worklist.pop() {
            if func.is_placed(phi)
                && let Some(only) = sole_phi_input(func, phi)
            {
                worklist.extend(func.users(phi));
                func.replace(phi, only);
                self.replaced.insert(phi, only);
            }
        }
        self.phis
            .extend(new.into_iter().filter(|&phi| func.is_placed(phi)));
    }

    fn resolve(&self, mut value: Value) -> Value {
        while let Some(&next) = self.replaced.get(&value) {
            value = next;
        }
        value
    }
}

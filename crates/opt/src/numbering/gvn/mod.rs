//! Global value numbering: removes each instruction whose result is already at hand.
//!
//! The frame is that of `early_cse`: walk down the dominator tree, and replace an instruction by the
//! *leader* that has the same expression and dominates it. Three more ways to have a value at hand
//! are each in a file of their own:
//!
//! - `equalities`: a branch has proved it. Under `if (i == 0)`, `i` is 0.
//! - `loads`: it was loaded or stored before, and nothing may have written there since.
//! - `partial`: each way into a join has it, or all but one, so a phi can take its place.
//!
//! On a GPU a load that goes is worth hundreds of cycles, and most of the rest is index arithmetic
//! that the source repeats at each `a[i * n + j]`.
//!
//! The walk is *pessimistic*: two values differ until they are shown equal, so each replacement is
//! right by itself and the pass can stop anywhere. The price is that it cannot prove two loop counters
//! equal, since each proof needs the other; `newgvn` can. See Briggs, Cooper and Simpson, "Value
//! Numbering" (1997). LLVM's pass is GVN.

mod equalities;
mod loads;
mod partial;
mod quick_look;

pub use quick_look::is_promising;

use super::{SCAN_LIMIT, expression::Expression, phi_cse, scoped_table::ScopedTable};
use crate::combine::simplify::simplify;
use crate::scalar::dce::erase_if_dead;
use crate::{Changed, Context, Knob};
use cranelift_entity::EntitySet;
use std::sync::Arc;
use warpcc_analysis::{Address, MemorySsa, gpu_rules::MemoryRules, starts_cycle};
use warpcc_ir::{Block, DominatorTree, Flags, Function, Op, Value};

pub(super) const MAX_ITERATIONS: Knob = Knob {
    name: "gvn-max-iterations",
    default: 10,
    description: "The most walks over a function",
};

pub(super) const PRE: Knob = Knob {
    name: "gvn-pre",
    default: 1,
    description: "Computes a value on the one edge that lacks it, to remove it after the join",
};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut changed = Changed::Nothing;
    for _ in 0..context.options.knob(&MAX_ITERATIONS) {
        let dominators = context.analyses.dominators(func);
        let mut walk = Walk::new(func, context, &dominators);
        for &block in dominators.preorder() {
            walk.visit_block(func, block);
        }
        let (step, should_repeat) = walk.finish(func);
        changed |= step;
        if !should_repeat {
            break;
        }
        context.analyses.invalidate(step);
    }
    changed
}

/// One walk down the dominator tree.
struct Walk<'walk, 'run> {
    context: &'walk mut Context<'run>,
    dominators: &'walk DominatorTree,
    rules: MemoryRules<'run>,
    memory: Arc<MemorySsa>,
    scan_limit: usize,
    leaders: ScopedTable<'walk, Expression, Value>,
    /// The simpler value that a branch has proved each one equal to.
    equal_values: ScopedTable<'walk, Value, Value>,
    /// The keys of `equal_values`. Nearly every operand is not among them.
    has_equal: EntitySet<Value>,
    loaded: ScopedTable<'walk, Address, loads::Loaded>,
    /// Edges that have to get a block before a load can be put on them.
    edges_to_split: Vec<(Block, Block)>,
    /// Values that have lost a use.
    perhaps_dead: Vec<Value>,
    changed: Changed,
    /// Something changed in a block that the walk has left behind.
    should_repeat: bool,
}

impl<'walk, 'run> Walk<'walk, 'run> {
    fn new(
        func: &Function,
        context: &'walk mut Context<'run>,
        dominators: &'walk DominatorTree,
    ) -> Self {
        Walk {
            dominators,
            rules: context.analyses.memory_rules(func, context.symbols),
            memory: context.analyses.memory_ssa(func, context.symbols),
            scan_limit: context.options.knob(&SCAN_LIMIT) as usize,
            leaders: ScopedTable::new(dominators, func.instruction_count()),
            equal_values: ScopedTable::new(dominators, 0),
            has_equal: EntitySet::new(),
            loaded: ScopedTable::new(dominators, 0),
            edges_to_split: Vec::new(),
            perhaps_dead: Vec::new(),
            changed: Changed::Nothing,
            should_repeat: false,
            context,
        }
    }

    fn visit_block(&mut self, func: &mut Function, block: Block) {
        if phi_cse::merge_phis(func, self.context, block) > 0 {
            self.changed = Changed::Instructions;
            self.should_repeat |= starts_cycle(func, self.dominators, block);
        }
        let mut next = func.first_inst(block);
        while let Some(inst) = next {
            next = func.next_inst(inst);
            self.substitute_equal_operands(func, inst);
            self.visit(func, inst);
        }
        self.learn_from_terminator(func, block);
    }

    fn visit(&mut self, func: &mut Function, inst: Value) {
        if let Some(simpler) = simplify(func, inst) {
            return self.replace(func, inst, simpler, "instructions simplified");
        }
        match func.op(inst) {
            Op::Load(access) if access.is_plain() => self.visit_load(func, inst),
            _ if func.is_pure(inst, self.context.symbols) => self.visit_pure(func, inst),
            _ => {}
        }
    }

    fn visit_pure(&mut self, func: &mut Function, inst: Value) {
        self.combine_offsets(func, inst);
        let block = func.parent(inst);
        let expression = Expression::of(func, inst);
        let may_merge = self.may_merge_from_predecessors(func, inst);
        let leader = if may_merge {
            self.leaders.find(&expression, block)
        } else {
            self.leaders.find_or_insert(expression, block, inst)
        };
        if let Some(leader) = leader {
            // The leader now stands for both, so it may promise only what both did.
            func.remove_flags(leader, !func.flags(inst));
            self.replace(func, inst, leader, "instructions removed");
        } else if may_merge {
            match self.merge_from_predecessors(func, inst) {
                Some(phi) => self.replace(func, inst, phi, "partial redundancies removed"),
                None => self.leaders.insert(Expression::of(func, inst), block, inst),
            }
        }
    }

    /// `(p + 4) + 8` becomes `p + 12`, so that an address has one expression however it was reached.
    fn combine_offsets(&mut self, func: &mut Function, inst: Value) {
        if let (Op::PtrAdd, &[inner, second]) = func.view(inst)
            && let (Op::PtrAdd, &[base, first]) = func.view(inner)
            && let Some((first, second)) = func.as_int(first).zip(func.as_int(second))
        {
            let flags = func.flags(inst) & func.flags(inner) & Flags::INBOUNDS;
            let sum = func.make_int(first.wrapping_add(second));
            func.rewrite(inst, Op::PtrAdd, &[base, sum]);
            func.set_flags(inst, flags);
            self.release(&[inner]);
        }
    }

    fn replace(&mut self, func: &mut Function, inst: Value, known: Value, event: &'static str) {
        let block = func.parent(inst);
        let is_behind = |user| {
            matches!(func.op(user), Op::Phi) && self.dominators.dominates(func.parent(user), block)
        };
        self.should_repeat |= func.users(inst).any(is_behind);
        self.release(func.operands(inst));
        func.replace(inst, known);
        self.context.log.count(event);
    }

    /// Notes that an edit has taken a use from each of `values`. They stay until the walk ends, since
    /// the tables may hold them.
    fn release(&mut self, values: &[Value]) {
        self.perhaps_dead.extend_from_slice(values);
        self.changed = Changed::Instructions;
    }

    /// Returns what changed, and whether another walk may find more.
    fn finish(mut self, func: &mut Function) -> (Changed, bool) {
        self.edges_to_split.sort_unstable();
        self.edges_to_split.dedup();
        for &(from, to) in &self.edges_to_split {
            func.split_edge(from, to);
        }
        let has_split = !self.edges_to_split.is_empty();
        let changed = Changed::control_flow_if(has_split) | self.changed;
        erase_if_dead(func, self.context.symbols, self.perhaps_dead);
        (changed, self.should_repeat || has_split)
    }
}

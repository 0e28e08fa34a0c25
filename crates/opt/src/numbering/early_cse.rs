//! Common subexpression elimination: removes an instruction that repeats one which dominates it.
//!
//! ```text
//! %a = add i32 %x, %y            %a = add i32 %x, %y
//! %b = add i32 %y, %x      =>    %c = mul i32 %a, %a
//! %c = mul i32 %a, %b
//! ```
//!
//! One walk down the dominator tree keeps a table from each expression to the first instruction that
//! computed it, its *leader*. A repeat is replaced at once, so that its users' expressions already
//! name the leader when their turn comes. Arithmetic belongs to one thread, so neither a barrier nor a
//! divergent branch stands in its way. Shuffles and votes depend on who takes part, and are not pure.
//!
//! Memory is handled with no alias analysis: every write, a barrier included, and every join starts
//! a new *generation*, and a load is reused only within one. That is cheap enough to run on all the
//! code that the front end makes; `gvn` does better later. LLVM's pass is EarlyCSE.

use super::{expression::Expression, scoped_table::ScopedTable};
use crate::combine::simplify::simplify;
use crate::{Changed, Context};
use cranelift_entity::SecondaryMap;
use warpcc_ir::{Block, Function, Op, Type, Value};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let dominators = context.analyses.dominators(func);
    let mut leaders = ScopedTable::new(&dominators, func.instruction_count());
    let mut memory = Memory {
        contents: ScopedTable::new(&dominators, 0),
        generation: 0,
        generations_used: 0,
    };
    let mut generation_at_end: SecondaryMap<Block, u32> = func.block_table();
    let size_before = func.instruction_count();
    for &block in dominators.preorder() {
        match *func.predecessors(block) {
            [only] => memory.generation = generation_at_end[only],
            _ => memory.forget(),
        }
        let mut next = func.first_inst(block);
        while let Some(inst) = next {
            next = func.next_inst(inst);
            if let Some(simpler) = simplify(func, inst) {
                func.replace(inst, simpler);
                context.log.count("instructions simplified");
            } else if func.is_pure(inst, context.symbols) {
                if let Some(leader) =
                    leaders.find_or_insert(Expression::of(func, inst), block, inst)
                {
                    func.merge_into(inst, leader);
                    context.log.count("instructions removed");
                }
            } else if let Some(known) = memory.visit(func, context, inst) {
                func.replace(inst, known);
                context.log.count("loads removed");
            }
        }
        generation_at_end[block] = memory.generation;
    }
    Changed::instructions_if(func.instruction_count() != size_before)
}

struct Memory<'tree> {
    /// What an address held, as a value of some type, in some generation.
    contents: ScopedTable<'tree, (Value, Type, u32), Value>,
    generation: u32,
    generations_used: u32,
}

impl Memory<'_> {
    fn forget(&mut self) {
        self.generations_used += 1;
        self.generation = self.generations_used;
    }

    /// Notes what `inst` does to memory. If it is a load whose result is known, returns that.
    fn visit(&mut self, func: &Function, context: &Context, inst: Value) -> Option<Value> {
        if !func.effects(inst, context.symbols).writes.is_empty() {
            self.forget();
        }
        let block = func.parent(inst);
        match func.view(inst) {
            (Op::Load(access), &[address]) if access.is_plain() => {
                let generation = if func.is_invariant_load(inst) {
                    0
                } else {
                    self.generation
                };
                self.contents
                    .find_or_insert((address, func.ty(inst), generation), block, inst)
            }
            (Op::Store(access), &[address, value]) if access.is_plain() => {
                self.contents
                    .insert((address, func.ty(value), self.generation), block, value);
                None
            }
            _ => None,
        }
    }
}

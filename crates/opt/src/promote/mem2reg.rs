//! Promotes memory to registers: builds SSA form for the variables whose address is never taken.
//!
//! Each load of such a variable becomes the value that was last stored. Where paths with different
//! stores meet, a phi picks among them. The method is that of Cytron et al., "Efficiently Computing
//! Static Single Assignment Form and the Control Dependence Graph", 1991:
//!
//! 1. A variable may need a phi in the iterated dominance frontier of the blocks that store to it;
//!    `placement` finds where.
//! 2. A walk down the dominator tree carries each variable's current definition to its loads.
//!
//! Most of those phis are never read. So they are only planned at first, and one is built when a
//! load needs it, which prunes them without a liveness analysis for each variable.
//!
//! A variable that has not been set holds `freeze poison`: some fixed value. Plain poison would
//! spread through `if (lane == 0) v = ...; __shfl_sync(mask, v, 0)`, and through bit-fields.

use super::placement::{Placement, place_phis};
use crate::{Changed, Context, combine::simplify::simplify, util::pointers};
use cranelift_entity::{SecondaryMap, packed_option::PackedOption};
use smallvec::SmallVec;
use warpcc_analysis::DominatorTree;
use warpcc_ir::{Block, Builder, Function, Intrinsic, Op, Type, Value};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut allocas = pointers::allocas(func);
    let mut changed = Changed::Nothing;
    // Promoting a pointer variable may leave what it pointed to with nothing but loads and stores.
    loop {
        let ready: Vec<Value> = allocas
            .extract_if(.., |alloca| is_promotable(func, *alloca))
            .collect();
        match promote(func, context, &ready) {
            Changed::Nothing => return changed,
            promoted => changed |= promoted,
        }
    }
}

/// Whether an alloca is only loaded and stored, plainly and always as one type.
pub fn is_promotable(func: &Function, alloca: Value) -> bool {
    let mut common = None;
    func.uses(alloca).iter().all(|usage| {
        let ty = match func.view(usage.user) {
            (Op::Load(access), _) if access.is_plain() => func.ty(usage.user),
            (Op::Store(access), &[_, value]) if access.is_plain() && usage.index == 0 => {
                func.ty(value)
            }
            _ => return pointers::is_lifetime_marker(func, usage.user),
        };
        *common.get_or_insert(ty) == ty
    })
}

/// Replaces promotable allocas by SSA values, and erases them.
pub fn promote(func: &mut Function, context: &mut Context, allocas: &[Value]) -> Changed {
    let mut changed = Changed::Nothing;
    if allocas.is_empty() {
        return changed;
    }
    if context.analyses.dominators(func).preorder().len() != func.blocks().count() {
        func.remove_unreachable_blocks();
        changed = Changed::ControlFlow;
        context.analyses.invalidate(changed);
    }
    let placements = place_phis(func, context, allocas);
    if placements.is_empty() {
        return changed;
    }
    context.log.add("variables promoted", placements.len());
    let dominators = context.analyses.dominators(func);
    let mut promoter = Promoter {
        variable_of: func.value_table(),
        func,
        variables: Vec::new(),
        definitions: Vec::new(),
        planned_in: SecondaryMap::new(),
        undo: Vec::new(),
        built_phis: Vec::new(),
        spent: Vec::new(),
    };
    for placement in placements {
        promoter.add_variable(placement);
    }
    promoter.rename(&dominators);
    promoter.fill_phis();
    promoter.clean_up();
    changed | Changed::Instructions
}

struct Variable {
    alloca: Value,
    ty: Type,
    /// An index into `definitions`: the one that holds at the point that the walk has reached.
    current: usize,
}

/// A way for a variable to get its value.
struct Definition {
    variable: usize,
    /// `None` until something reads the value, unless it is stored.
    value: PackedOption<Value>,
    kind: Kind,
}

enum Kind {
    Stored,
    /// The variable begins to live at this instruction.
    Unset(Value),
    /// A planned phi, with the definition that reaches it from each predecessor.
    Phi(Block, SmallVec<[(Block, usize); 2]>),
}

struct Promoter<'func> {
    func: &'func mut Function,
    variable_of: SecondaryMap<Value, Option<u32>>,
    variables: Vec<Variable>,
    definitions: Vec<Definition>,
    planned_in: SecondaryMap<Block, Vec<usize>>,
    /// The definitions that have been hidden on the way down the dominator tree.
    undo: Vec<usize>,
    built_phis: Vec<usize>,
    /// The lifetime markers, which go once they are no longer needed as places.
    spent: Vec<Value>,
}

impl Promoter<'_> {
    fn add_variable(&mut self, Placement { alloca, joins, .. }: Placement) {
        let (func, variable) = (&*self.func, self.variables.len());
        let load = func
            .users(alloca)
            .find(|&user| matches!(func.op(user), Op::Load(_)));
        let ty = load.map_or(Type::Void, |load| func.ty(load));
        self.variable_of[alloca] = Some(variable as u32);
        let current = self.add_definition(variable, None, Kind::Unset(alloca));
        self.variables.push(Variable {
            alloca,
            ty,
            current,
        });
        for join in joins {
            let phi = self.add_definition(variable, None, Kind::Phi(join, SmallVec::new()));
            self.planned_in[join].push(phi);
        }
    }

    fn add_definition(&mut self, variable: usize, value: Option<Value>, kind: Kind) -> usize {
        self.definitions.push(Definition {
            variable,
            value: value.into(),
            kind,
        });
        self.definitions.len() - 1
    }

    fn make_current(&mut self, definition: usize) {
        let variable = &mut self.variables[self.definitions[definition].variable];
        self.undo
            .push(std::mem::replace(&mut variable.current, definition));
    }

    fn rename(&mut self, dominators: &DominatorTree) {
        let mut ancestors: Vec<(Block, usize)> = Vec::new();
        for &block in dominators.preorder() {
            while let Some((_, mark)) =
                ancestors.pop_if(|(above, _)| !dominators.dominates(*above, block))
            {
                for hidden in self.undo.drain(mark..).rev() {
                    self.variables[self.definitions[hidden].variable].current = hidden;
                }
            }
            ancestors.push((block, self.undo.len()));
            self.rename_in(block);
        }
    }

    fn rename_in(&mut self, block: Block) {
        for index in 0..self.planned_in[block].len() {
            self.make_current(self.planned_in[block][index]);
        }
        let mut next = self.func.first_inst(block);
        while let Some(inst) = next {
            next = self.func.next_inst(inst);
            let address = self.func.operands(inst).first();
            if let Some(variable) = address.and_then(|&address| self.variable_of[address]) {
                self.rename_access(inst, variable as usize);
            }
        }
        for &successor in self.func.successors(block) {
            for &phi in &self.planned_in[successor] {
                let Definition { variable, kind, .. } = &mut self.definitions[phi];
                if let Kind::Phi(_, inputs) = kind {
                    inputs.push((block, self.variables[*variable].current));
                }
            }
        }
    }

    fn rename_access(&mut self, inst: Value, variable: usize) {
        match self.func.view(inst) {
            (Op::Load(_), _) => {
                let value = self.value_of(self.variables[variable].current);
                self.func.replace(inst, value);
            }
            (Op::Store(_), &[alloca, value]) => {
                self.func.inherit_name(value, alloca);
                let definition = self.add_definition(variable, Some(value), Kind::Stored);
                self.make_current(definition);
                self.func.erase(inst);
            }
            (op, _) => {
                if op == Op::Intrinsic(Intrinsic::LifetimeStart) {
                    let definition = self.add_definition(variable, None, Kind::Unset(inst));
                    self.make_current(definition);
                }
                self.spent.push(inst);
            }
        }
    }

    /// Builds the value of a definition when it is first needed. A phi gets its inputs later.
    fn value_of(&mut self, index: usize) -> Value {
        let definition = &mut self.definitions[index];
        let Variable { alloca, ty, .. } = self.variables[definition.variable];
        let value = match (definition.value.expand(), &definition.kind) {
            (Some(value), _) => return value,
            (None, &Kind::Unset(start)) => Builder::before(self.func, start).unset(ty),
            (None, &Kind::Phi(block, _)) => {
                self.built_phis.push(index);
                Builder::before_terminator(self.func, block).phi(block, ty, &[])
            }
            (None, Kind::Stored) => unreachable!("a store has its value from the start"),
        };
        self.func.inherit_name(value, alloca);
        definition.value = value.into();
        value
    }

    /// Filling one phi may build more.
    fn fill_phis(&mut self) {
        let mut next = 0;
        while let Some(&index) = self.built_phis.get(next) {
            let phi = self.value_of(index);
            if let Kind::Phi(_, inputs) =
                std::mem::replace(&mut self.definitions[index].kind, Kind::Stored)
            {
                for (predecessor, definition) in inputs {
                    let input = self.value_of(definition);
                    self.func.add_phi_input(phi, predecessor, input);
                }
            }
            next += 1;
        }
    }

    /// Erases the allocas, and the phis that merge only one value.
    fn clean_up(self) {
        let func = self.func;
        for inst in self
            .spent
            .into_iter()
            .chain(self.variables.iter().map(|variable| variable.alloca))
        {
            func.erase(inst);
        }
        let mut phis: Vec<Value> = self
            .built_phis
            .iter()
            .filter_map(|&index| self.definitions[index].value.expand())
            .collect();
        while let Some(phi) = phis.pop() {
            if func.is_placed(phi)
                && let Some(simpler) = simplify(func, phi)
            {
                phis.extend(func.users(phi).filter(|&user| func.op(user) == Op::Phi));
                func.replace(phi, simpler);
            }
        }
    }
}

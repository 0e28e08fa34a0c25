//! Sparse conditional constant propagation: finds the constants that hold only because some
//! branches are never taken, and the branches that are never taken because of those constants.
//!
//! ```text
//! x = 1;  while (...) { if (x != 1) x = 2; }     // x is 1, though no folding alone can show it
//! ```
//!
//! The analysis is optimistic. No block is reached and no value is known until there is evidence;
//! a value then moves from *unseen* to one constant to *varying*, and never back. A branch on a
//! varying condition goes both ways. Since each value moves at most twice the work is linear, and
//! it always runs to the end: half-way, an optimistic result is simply wrong. See Wegman and
//! Zadeck, "Constant Propagation with Conditional Branches", 1991.

use crate::{Changed, Context, Log, cfg::known_target, scalar::dce, util::loop_phis};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use warpcc_ir::{Block, Constant, FuncId, Function, Op, Symbols, Type, Use, Value, fold};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let solution = Solution::find(func, &|_| Lattice::Varying, &|_| Lattice::Varying);
    solution.apply(func, context.symbols, &mut context.log)
}

/// Once plain folding is done, what is left for this pass is a branch on a constant, or a constant
/// that enters a loop and may come round unchanged.
pub fn is_promising(func: &Function, context: &mut Context) -> bool {
    let is_decided = |block| match func.view(func.terminator(block)) {
        (Op::Branch | Op::Switch, &[condition, ..]) => func.is_constant(condition),
        _ => false,
    };
    let may_stay_constant = |phi| {
        let mut inputs = func.operands(phi).iter();
        inputs.any(|&input| func.is_constant(input)) && !loop_phis::moves_on(func, phi)
    };
    let dominators = context.analyses.dominators(func);
    func.blocks().any(is_decided)
        || loop_phis::headers(func, &dominators)
            .any(|header| func.phis(header).any(may_stay_constant))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lattice {
    #[default]
    Unseen,
    Constant(Constant),
    Varying,
}

impl Lattice {
    /// Moves down to cover `other` too, and says whether it moved.
    pub fn include(&mut self, other: Lattice) -> bool {
        let before = *self;
        match before {
            _ if other == Lattice::Unseen || other == before => {}
            Lattice::Unseen => *self = other,
            _ => *self = Lattice::Varying,
        }
        *self != before
    }
}

#[derive(Default)]
pub struct Solution {
    values: SecondaryMap<Value, Lattice>,
    is_reached: SecondaryMap<Block, bool>,
    taken_edges: FxHashSet<(Block, Block)>,
}

impl Solution {
    /// Solves a function, given what is known of its parameters and of what its callees return.
    pub fn find(
        func: &Function,
        parameter: &dyn Fn(usize) -> Lattice,
        result_of: &dyn Fn(FuncId) -> Lattice,
    ) -> Solution {
        let mut solver = Solver {
            func,
            result_of,
            solution: Solution {
                values: func.value_table(),
                is_reached: func.block_table(),
                taken_edges: FxHashSet::default(),
            },
            new_blocks: vec![func.entry()],
            moved: Vec::new(),
        };
        for (index, &param) in func.params().iter().enumerate() {
            solver.solution.values[param] = parameter(index);
        }
        loop {
            if let Some(value) = solver.moved.pop() {
                func.uses(value)
                    .iter()
                    .for_each(|&usage| solver.revisit(usage));
            } else if let Some(block) = solver.new_blocks.pop() {
                solver.visit_block(block);
            } else {
                return solver.solution;
            }
        }
    }

    pub fn of(&self, func: &Function, value: Value) -> Lattice {
        func.constant(value)
            .map_or(self.values[value], Lattice::Constant)
    }

    pub fn is_reached(&self, block: Block) -> bool {
        self.is_reached[block]
    }

    /// Puts the constants in, and removes the edges that are never taken.
    pub fn apply(&self, func: &mut Function, symbols: &Symbols, log: &mut Log) -> Changed {
        let mut changed = Changed::Nothing;
        for (value, &lattice) in self.values.iter() {
            if let Lattice::Constant(constant) = lattice
                && func.is_used(value)
            {
                let constant = func.make_constant(func.ty(value), constant);
                func.replace_uses(value, constant);
                dce::erase_if_dead(func, symbols, [value]);
                log.count("values found constant");
                changed = Changed::Instructions;
            }
        }
        for block in func.blocks().collect::<Vec<_>>() {
            let terminator = func.terminator(block);
            if let (Op::Branch | Op::Switch, &[condition, ..]) = func.view(terminator)
                && let Some(value) = func.as_int(condition)
            {
                func.set_jump(block, known_target(func, terminator, value));
                log.count("branches folded");
                changed = Changed::ControlFlow;
            }
        }
        if changed == Changed::ControlFlow {
            func.remove_unreachable_blocks();
        }
        changed
    }
}

struct Solver<'solve> {
    func: &'solve Function,
    result_of: &'solve dyn Fn(FuncId) -> Lattice,
    solution: Solution,
    new_blocks: Vec<Block>,
    /// The values whose users have yet to hear of a move.
    moved: Vec<Value>,
}

impl Solver<'_> {
    fn visit_block(&mut self, block: Block) {
        if !std::mem::replace(&mut self.solution.is_reached[block], true) {
            self.func.insts(block).for_each(|inst| self.visit(inst));
        }
    }

    /// A phi hears only of the one input, so that a wide one is not read again and again.
    fn revisit(&mut self, usage: Use) {
        let (func, block) = (self.func, self.func.parent(usage.user));
        if !matches!(func.op(usage.user), Op::Phi) {
            if self.solution.is_reached[block] {
                self.visit(usage.user);
            }
        } else if self
            .solution
            .taken_edges
            .contains(&(func.block_of_use(usage), block))
        {
            self.lower(
                usage.user,
                self.solution
                    .of(func, func.operand(usage.user, usage.index as usize)),
            );
        }
    }

    fn visit(&mut self, inst: Value) {
        match self.func.op(inst) {
            Op::Phi => {}
            op if op.is_terminator() => self.visit_terminator(inst),
            _ if self.solution.values[inst] == Lattice::Varying => {}
            _ => self.lower(inst, self.evaluate(inst)),
        }
    }

    fn lower(&mut self, value: Value, lattice: Lattice) {
        if self.solution.values[value].include(lattice) {
            self.moved.push(value);
        }
    }

    fn visit_terminator(&mut self, terminator: Value) {
        let (func, block) = (self.func, self.func.parent(terminator));
        let condition = func
            .operands(terminator)
            .first()
            .map(|&condition| self.solution.of(func, condition));
        match (func.op(terminator), condition) {
            (Op::Return, _) | (_, Some(Lattice::Unseen)) => {}
            (_, Some(Lattice::Constant(Constant::Int(value)))) => {
                self.take_edge(block, known_target(func, terminator, value))
            }
            _ => func
                .successors(block)
                .iter()
                .for_each(|&successor| self.take_edge(block, successor)),
        }
    }

    fn take_edge(&mut self, from: Block, to: Block) {
        if !self.solution.taken_edges.insert((from, to)) {
            return;
        }
        self.new_blocks.push(to);
        for phi in self.func.phis(to) {
            if self.solution.values[phi] != Lattice::Varying
                && let Some(input) = self.func.phi_input(phi, from)
            {
                self.lower(phi, self.solution.of(self.func, input));
            }
        }
    }

    fn evaluate(&self, inst: Value) -> Lattice {
        let func = self.func;
        let of = |&operand: &Value| self.solution.of(func, operand);
        let (op, operands) = func.view(inst);
        match (op, operands) {
            (Op::Call(callee), _) => return (self.result_of)(callee),
            (Op::Select, [condition, if_true, if_false]) => {
                return select(of(condition), of(if_true), of(if_false));
            }
            _ if operands
                .iter()
                .any(|operand| of(operand) == Lattice::Unseen) =>
            {
                return Lattice::Unseen;
            }
            _ => {}
        }
        let typed = |operand: &Value| match of(operand) {
            Lattice::Constant(constant) => Some((func.ty(*operand), constant)),
            _ => None,
        };
        let absorbs = |&(_, constant): &(Type, Constant)| match (op, constant) {
            (Op::AND | Op::MUL, Constant::Int(int)) => int.is_zero(),
            (Op::OR, Constant::Int(int)) => int.is_all_ones(),
            _ => false,
        };
        let constants: SmallVec<[(Type, Constant); 3]> =
            operands.iter().filter_map(typed).collect();
        let result = if constants.len() == operands.len() {
            fold::fold(op, func.ty(inst), &constants, func.flushes_denormals)
        } else {
            constants
                .into_iter()
                .find(absorbs)
                .map(|(_, constant)| constant)
        };
        result.map_or(Lattice::Varying, Lattice::Constant)
    }
}

fn select(condition: Lattice, mut if_true: Lattice, if_false: Lattice) -> Lattice {
    match condition {
        Lattice::Unseen => Lattice::Unseen,
        Lattice::Constant(Constant::Int(int)) if int.is_zero() => if_false,
        Lattice::Constant(Constant::Int(_)) => if_true,
        _ => {
            if_true.include(if_false);
            if_true
        }
    }
}

//! Finds the congruence classes, by sweeping in reverse post-order until no number changes.
//!
//! A phi ignores the inputs that are unreached, and those on edges that are not known to be taken.
//! So in the first sweep a loop's counter is taken for its starting value. When its other input gets
//! a number, the phi is *touched*, and the next sweep numbers it again. Only what is touched is looked
//! at, which makes the later sweeps cheap.
//!
//! Memory is numbered with the values. A load's expression includes the state that it reads; a memory
//! phi whose inputs agree is that state; and a store of what is there already makes no new state.

use super::classes::{CongruenceClasses, Number};
use super::{MAX_ITERATIONS, algebra};
use crate::cfg::known_target;
use crate::numbering::{SCAN_LIMIT, expression::Expression};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};
use std::ops::Range;
use std::sync::Arc;
use warpcc_analysis::{Analyses, MemorySsa, gpu_rules::MemoryRules};
use warpcc_ir::{Access, Align, Block, Constant, Flags, Function, Op, Symbols, Type, Value};

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub sweeps: u64,
    pub numbered: usize,
    pub scan: usize,
    pub verify: bool,
}

impl Limits {
    pub const DEFAULT: Limits = Limits {
        sweeps: MAX_ITERATIONS.default,
        numbered: usize::MAX,
        scan: SCAN_LIMIT.default as usize,
        verify: false,
    };
}

/// `None` if the numbers were still changing when the sweeps ran out.
pub(super) fn solve(
    func: &Function,
    symbols: &Symbols,
    analyses: &mut Analyses,
    limits: Limits,
) -> Option<CongruenceClasses> {
    let loops = analyses.loops(func);
    let deepest = loops
        .innermost_first()
        .map(|id| loops.depth(id))
        .max()
        .unwrap_or(0);
    let mut solver = Solver::new(func, symbols, analyses, limits);
    solver.reach_block(func.entry());
    let mut sweeps = 0..limits.sweeps.saturating_add(2 * u64::from(deepest));
    while solver.nodes.iter().any(|node| node.is_touched) {
        sweeps.next()?;
        solver.sweep();
    }
    if limits.verify {
        solver.verify();
    }
    Some(solver.finish())
}

/// An instruction or a memory phi.
struct Node {
    /// The number that it has when it equals nothing before it.
    name: Number,
    block: Block,
    number: Number,
    expression: Option<Expression<Number>>,
    /// For a load or a store, the last write that may touch its bytes.
    clobber: Option<Number>,
    /// The nodes that have relied on this one without being its users.
    watchers: SmallVec<[u32; 2]>,
    is_touched: bool,
}

/// What looking at a node's operands shows.
enum Finding {
    Is(Number),
    Computes(Expression<Number>),
}

struct Solver<'ir> {
    func: &'ir Function,
    rules: MemoryRules<'ir>,
    memory: Arc<MemorySsa>,
    limits: Limits,
    classes: CongruenceClasses,
    /// In reverse post-order.
    nodes: Vec<Node>,
    positions: SecondaryMap<Value, Option<u32>>,
    spans: SecondaryMap<Block, Range<usize>>,
    taken_edges: FxHashSet<(Block, Block)>,
    /// The node that is being numbered.
    current: usize,
}

impl<'ir> Solver<'ir> {
    fn new(
        func: &'ir Function,
        symbols: &'ir Symbols,
        analyses: &mut Analyses,
        limits: Limits,
    ) -> Self {
        let mut solver = Solver {
            func,
            rules: analyses.memory_rules(func, symbols),
            memory: analyses.memory_ssa(func, symbols),
            limits,
            classes: CongruenceClasses::default(),
            nodes: Vec::with_capacity(func.instruction_count() + func.block_capacity()),
            positions: func.value_table(),
            spans: func.block_table(),
            taken_edges: FxHashSet::default(),
            current: 0,
        };
        solver.classes.numbers = func.value_table();
        solver.classes.leaders.reserve(func.instruction_count() / 2);
        for &param in func.params() {
            solver.classes.numbers[param] = Number::Value(param);
        }
        for &block in analyses.dominators(func).reverse_post_order() {
            let start = solver.nodes.len();
            if solver.memory.has_phi(block) {
                solver.add_node(Number::MemoryPhi(block), block);
            }
            for inst in func.insts(block) {
                solver.positions[inst] = Some(solver.nodes.len() as u32);
                solver.add_node(Number::Value(inst), block);
            }
            solver.spans[block] = start..solver.nodes.len();
        }
        solver
    }

    fn add_node(&mut self, name: Number, block: Block) {
        let (expression, clobber, watchers) = Default::default();
        self.nodes.push(Node {
            name,
            block,
            number: Number::Unreached,
            expression,
            clobber,
            watchers,
            is_touched: false,
        });
    }

    fn sweep(&mut self) {
        for position in 0..self.nodes.len() {
            let node = &mut self.nodes[position];
            if std::mem::take(&mut node.is_touched) && self.classes.is_executable(node.block) {
                self.current = position;
                let finding = self.examine();
                self.update(finding);
            }
        }
    }

    fn verify(&mut self) {
        let snapshot = |solver: &Solver| {
            (
                solver
                    .nodes
                    .iter()
                    .map(|node| node.number)
                    .collect::<Vec<_>>(),
                solver.taken_edges.len(),
            )
        };
        let before = snapshot(self);
        self.nodes
            .iter_mut()
            .for_each(|node| node.is_touched = true);
        self.sweep();
        assert!(
            before == snapshot(self),
            "newgvn: no fixed point in @{}",
            self.rules.symbols[self.func.id()].name
        );
    }

    fn finish(mut self) -> CongruenceClasses {
        self.classes.common_flags = SecondaryMap::with_default(Flags::all());
        self.classes.common_flags.resize(self.func.value_capacity());
        for node in &self.nodes {
            if let (Number::Value(inst), Number::Value(leader), Some(_)) =
                (node.name, node.number, &node.expression)
            {
                self.classes.common_flags[leader] &= self.func.flags(inst);
                self.classes.computed.push(inst);
            }
        }
        self.classes
    }

    /// Gives the current node its number, and touches whatever that may change.
    fn update(&mut self, finding: Finding) {
        let (number, expression) = match finding {
            Finding::Is(number) => (number, None),
            Finding::Computes(expression) => (self.leader_of(&expression), Some(expression)),
        };
        let node = &mut self.nodes[self.current];
        let (name, is_renumbered) = (node.name, node.number != number);
        if !is_renumbered && node.expression == expression {
            return;
        }
        node.number = number;
        // A leader that computes something else now leaves its class, whose members have to look again.
        if let Some(former) = std::mem::replace(&mut node.expression, expression)
            && node.expression.as_ref() != Some(&former)
            && self
                .classes
                .leaders
                .get(&former)
                .is_some_and(|&leader| Number::Value(leader) == name)
        {
            self.classes.leaders.swap_remove(&former);
        }
        for watcher in std::mem::take(&mut node.watchers) {
            self.nodes[watcher as usize].is_touched = true;
        }
        if let (Number::Value(value), true) = (name, is_renumbered) {
            self.classes.numbers[value] = number;
            self.func.users(value).for_each(|user| self.touch(user));
        }
    }

    fn leader_of(&mut self, expression: &Expression<Number>) -> Number {
        let name = self.nodes[self.current].name;
        let Number::Value(inst) = name else {
            return name;
        };
        match self.classes.leaders.get(expression) {
            Some(&leader) if leader == inst => {}
            Some(&leader) if self.positions[leader] < self.positions[inst] => {
                self.watch(Number::Value(leader));
                return Number::Value(leader);
            }
            _ => {
                if let Some(deposed) = self.classes.leaders.insert(expression.clone(), inst) {
                    self.touch(deposed);
                }
            }
        }
        name
    }

    fn touch(&mut self, inst: Value) {
        if let Some(position) = self.positions[inst] {
            self.nodes[position as usize].is_touched = true;
        }
    }

    fn position_of(&self, name: Number) -> Option<usize> {
        match name {
            Number::Value(value) => self.positions[value].map(|position| position as usize),
            Number::MemoryPhi(block) => Some(self.spans[block].start),
            _ => None,
        }
    }

    /// The number of something that the current node relies on, and is to be told of changes to.
    fn watch(&mut self, name: Number) -> Number {
        match (self.position_of(name), name) {
            (Some(position), _) => {
                self.nodes[position].watchers.push(self.current as u32);
                self.nodes[position].number
            }
            (None, Number::Value(value)) => self.number(value),
            _ => name,
        }
    }

    fn number(&mut self, value: Value) -> Number {
        if self.classes.number(value) == Number::Unreached
            && let Some(constant) = self.func.constant(value)
        {
            self.classes.numbers[value] = self
                .classes
                .number_of_constant(self.func.ty(value), constant);
        }
        self.classes.number(value)
    }

    fn examine(&mut self) -> Finding {
        let (func, Node { name, block, .. }) = (self.func, &self.nodes[self.current]);
        let (name, block) = (*name, *block);
        let Number::Value(inst) = name else {
            return self.examine_memory_phi(block);
        };
        match func.view(inst) {
            (op, _) if op.is_terminator() => self.follow_edges(block),
            _ if self.current >= self.limits.numbered => {}
            (Op::Phi, _) => return self.examine_phi(inst, block),
            (Op::Load(access), _) if access.is_plain() => {
                return self.examine_load(inst, func.ty(inst));
            }
            (Op::Store(access), &[_, value])
                if access.is_plain() && self.stores_nothing_new(inst, value) =>
            {
                return Finding::Is(self.watch(self.memory.state_before(inst).into()));
            }
            // Two freezes of one poison may pick different values.
            (op, operands) if op != Op::Freeze && func.is_pure(inst, self.rules.symbols) => {
                let expression = Expression::new(
                    op,
                    func.ty(inst),
                    operands
                        .iter()
                        .map(|&operand| self.number(operand))
                        .collect(),
                );
                let simplified = algebra::simplify(func, &mut self.classes, &expression);
                return simplified.map_or(Finding::Computes(expression), Finding::Is);
            }
            _ => {}
        }
        Finding::Is(name)
    }

    fn examine_phi(&mut self, phi: Value, block: Block) -> Finding {
        let taken = self
            .func
            .phi_inputs(phi)
            .filter(|input| self.taken_edges.contains(&(input.0, block)));
        let mut inputs: SmallVec<[(Block, Value); 4]> = taken.collect();
        inputs.sort_unstable();
        let mut operands: SmallVec<[Number; 3]> =
            inputs.iter().map(|input| self.number(input.1)).collect();
        if let Some(only) = sole_number(&operands) {
            return Finding::Is(only);
        }
        // Phis of different blocks choose by different edges, so the block is part of the expression.
        operands.push(Number::MemoryPhi(block));
        Finding::Computes(Expression::new(Op::Phi, self.func.ty(phi), operands))
    }

    fn examine_memory_phi(&mut self, block: Block) -> Finding {
        let mut inputs: SmallVec<[Number; 4]> = SmallVec::new();
        for &from in self.func.predecessors(block) {
            if self.taken_edges.contains(&(from, block)) {
                inputs.push(self.watch(self.memory.state_at_end(from).into()));
            }
        }
        Finding::Is(sole_number(&inputs).unwrap_or(Number::MemoryPhi(block)))
    }

    /// What a load of type `ty` would give in the place of `access`, from the same address.
    fn examine_load(&mut self, access: Value, ty: Type) -> Finding {
        let func = self.func;
        let address = self.number(func.operand(access, 0));
        let clobber = *self.nodes[self.current].clobber.get_or_insert_with(|| {
            let (state, footprint) = (
                self.memory.state_before(access),
                self.rules.footprint(func, access),
            );
            self.memory
                .clobber(func, &self.rules, state, &footprint, self.limits.scan)
                .into()
        });
        let state = self.watch(clobber);
        for write in [clobber, state] {
            if let Number::Value(write) = write
                && let (Op::Store(how), &[target, value]) = func.view(write)
                && how.is_plain()
                && func.ty(value) == ty
                && self.watch(Number::Value(target)) == address
            {
                return Finding::Is(self.watch(Number::Value(value)));
            }
        }
        Finding::Computes(Expression::new(
            Op::Load(Access::plain(Align::BYTE)),
            ty,
            smallvec![address, state],
        ))
    }

    fn stores_nothing_new(&mut self, store: Value, value: Value) -> bool {
        // Only a store to an address that has other uses is worth a walk through memory.
        if self.func.has_one_use(self.func.operand(store, 0)) {
            return false;
        }
        let stored = self.number(value);
        match self.examine_load(store, self.func.ty(value)) {
            Finding::Is(held) => held == stored,
            Finding::Computes(load) => {
                self.watch(stored);
                self.position_of(stored)
                    .is_some_and(|leader| self.nodes[leader].expression.as_ref() == Some(&load))
            }
        }
    }

    /// A constant condition takes one edge, and any other may take all.
    fn follow_edges(&mut self, block: Block) {
        let func = self.func;
        let terminator = func.terminator(block);
        let condition = func
            .operands(terminator)
            .first()
            .map(|&condition| self.number(condition));
        let taken = match condition.and_then(|number| self.classes.constant_of(number)) {
            Some((_, Constant::Int(int))) if func.op(terminator) != Op::Return => {
                &[known_target(func, terminator, int)]
            }
            _ => func.successors(block),
        };
        for &target in taken {
            if self.taken_edges.insert((block, target)) {
                self.reach_block(target);
            }
        }
    }

    /// The first edge into a block brings all of it to life; a later one concerns only its phis.
    fn reach_block(&mut self, block: Block) {
        let is_first = self.classes.executable.insert(block);
        for node in &mut self.nodes[self.spans[block].clone()] {
            if !is_first
                && matches!(node.name, Number::Value(inst) if self.func.op(inst) != Op::Phi)
            {
                break;
            }
            node.is_touched = true;
        }
    }
}

/// The number that all of a phi's inputs have, but for those that are unreached.
fn sole_number(inputs: &[Number]) -> Option<Number> {
    let mut reached = inputs
        .iter()
        .copied()
        .filter(|&input| input != Number::Unreached);
    let first = reached.next().unwrap_or_default();
    reached.all(|input| input == first).then_some(first)
}

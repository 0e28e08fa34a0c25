//! Leaves SSA form, and writes out the blocks.
//!
//! A phi becomes a move on each edge into its block. Most such moves vanish, because their two
//! registers are never live together and can be one (`coalesce`). Two traps remain for those that
//! stay (Briggs and others, "Practical improvements to the construction and destruction of static
//! single assignment form", 1998):
//!
//! - **The swap.** The moves of an edge happen at once, so `a, b = b, a` needs a temporary (`moves`).
//! - **The lost copy.** A move ahead of a branch also happens on the other path, where the old value
//!   may still be needed. Such a move is put on the edge alone.

mod coalesce;
mod live_ranges;
mod moves;
mod predicate;

use crate::asm;
use crate::machine::{
    AsmStatement, Edge, Exit, Item, MachineBlock, MachineFunction, Move, replace_registers,
};
use coalesce::Classes;
use warpcc_ir::Function;
use warpcc_ptx::{
    self as ptx, Guard, Instruction, Label, Modifier, Opcode, Operand, Register, Statement,
};

/// Appends the body of `machine` to `output`.
pub fn write_body(mut machine: MachineFunction, func: &Function, output: &mut ptx::Function) {
    let classes = Classes::new(&machine);
    for (index, block) in machine.blocks.iter_mut().enumerate() {
        classes.settle_moves(index, &mut block.exit);
    }
    predicate::guard_lone_writes(&mut machine.blocks);
    let blocks = skip_empty_blocks(machine.blocks);
    output
        .body
        .reserve(blocks.iter().map(|(_, block)| block.code.len() + 3).sum());
    let mut writer = Writer {
        func,
        registers: vec![None; machine.register_types.len()],
        types: machine.register_types,
        labels: vec![None; blocks.last().map_or(0, |last| last.0 + 1)],
        classes,
        output,
        location: first_location(&blocks),
    };
    writer
        .output
        .body
        .extend(writer.location.map(Statement::Location));
    writer.make_labels(&blocks);
    let mut blocks = blocks.into_iter().peekable();
    while let Some((index, block)) = blocks.next() {
        writer.block(index, block, blocks.peek().map(|next| next.0));
    }
}

/// The prologue comes from no line of the source, and counts as part of the first that has code.
fn first_location(blocks: &[(usize, MachineBlock)]) -> Option<ptx::Location> {
    let mut items = blocks.iter().flat_map(|(_, block)| &block.code);
    items.find_map(|item| match item {
        Item::Directive(Statement::Location(location)) => Some(*location),
        _ => None,
    })
}

/// Leads each edge past the blocks that do nothing but jump forwards, and returns the rest with
/// their indices.
fn skip_empty_blocks(mut blocks: Vec<MachineBlock>) -> Vec<(usize, MachineBlock)> {
    let mut destination: Vec<usize> = (0..blocks.len()).collect();
    for (index, block) in blocks.iter().enumerate().skip(1).rev() {
        if let Exit::Jump(edge) = &block.exit
            && block.code.is_empty()
            && edge.moves.is_empty()
            && (edge.target > index || !blocks[edge.target].code.is_empty())
        {
            destination[index] = destination[edge.target];
        }
    }
    for edge in blocks.iter_mut().flat_map(|block| block.exit.edges_mut()) {
        edge.target = destination[edge.target];
    }
    blocks
        .into_iter()
        .enumerate()
        .filter(|&(index, _)| destination[index] == index)
        .collect()
}

struct Writer<'a> {
    func: &'a Function,
    output: &'a mut ptx::Function,
    classes: Classes,
    types: Vec<ptx::Type>,
    /// The final register of each class, numbered in order of appearance.
    registers: Vec<Option<Register>>,
    /// For the blocks that something jumps to.
    labels: Vec<Option<Label>>,
    /// The last `.loc` that was written.
    location: Option<ptx::Location>,
}

impl Writer<'_> {
    fn make_labels(&mut self, blocks: &[(usize, MachineBlock)]) {
        let mut is_target = vec![false; self.labels.len()];
        for (position, (_, block)) in blocks.iter().enumerate() {
            let next = blocks.get(position + 1).map(|next| next.0);
            let edges = block.exit.edges();
            let falls_through = edges.iter().rposition(|edge| Some(edge.target) == next);
            for (index, edge) in edges.iter().enumerate() {
                let is_jumped_over =
                    edges.iter().any(|other| !other.moves.is_empty()) && edges.len() > 1;
                is_target[edge.target] |= Some(index) != falls_through || is_jumped_over;
            }
        }
        for (label, is_target) in self.labels.iter_mut().zip(is_target) {
            *label = is_target.then(|| self.output.new_label());
        }
    }

    fn block(&mut self, index: usize, block: MachineBlock, next: Option<usize>) {
        self.output
            .body
            .extend(self.labels[index].map(Statement::Label));
        for item in block.code {
            match item {
                Item::Definition(instruction) | Item::Effect(instruction) => {
                    self.instruction(instruction)
                }
                Item::Asm(statement) => self.inline_asm(*statement),
                Item::Directive(Statement::Location(location))
                    if self.location.replace(location) == Some(location) => {}
                Item::Directive(statement) => self.output.push(statement),
            }
        }
        match block.exit {
            Exit::None => {}
            Exit::Jump(edge) => self.follow(edge, next),
            Exit::Branch {
                guard,
                is_uniform,
                early_moves,
                edges,
            } => {
                self.moves(early_moves);
                self.branch(guard, is_uniform, edges, next);
            }
        }
    }

    /// One edge is the conditional jump, and the other follows it. The jump can carry no moves, so
    /// if both edges have some, it jumps over the other edge to its own.
    fn branch(
        &mut self,
        mut guard: Guard,
        is_uniform: bool,
        mut edges: [Edge; 2],
        next: Option<usize>,
    ) {
        let cost_as_jump = |edge: &Edge| {
            (
                !edge.moves.is_empty(),
                (Some(edge.target) == next) == edge.moves.is_empty(),
            )
        };
        if cost_as_jump(&edges[1]) < cost_as_jump(&edges[0]) {
            edges.reverse();
            guard.negated ^= true;
        }
        let [taken, other] = edges;
        let landing = (!taken.moves.is_empty()).then(|| self.output.new_label());
        let label = landing
            .or(self.labels[taken.target])
            .expect("a block that is jumped to has a label");
        let jump = Instruction::new(Opcode::Bra)
            .with_if(is_uniform, Modifier::Uni)
            .arg(label);
        self.instruction(jump.guarded(guard.predicate, guard.negated));
        self.follow(other, next.filter(|_| landing.is_none()));
        if let Some(landing) = landing {
            self.output.push(Statement::Label(landing));
            self.follow(taken, next);
        }
    }

    fn follow(&mut self, edge: Edge, next: Option<usize>) {
        self.moves(edge.moves);
        if Some(edge.target) != next {
            let label = self.labels[edge.target].expect("a block that is jumped to has a label");
            self.output
                .push(Instruction::new(Opcode::Bra).with(Modifier::Uni).arg(label));
        }
    }

    fn moves(&mut self, mut moves: Vec<Move>) {
        for Move { to, from } in &mut moves {
            *to = self.final_register(*to);
            self.rename(from);
        }
        moves::write_in_sequence(moves, self.output);
    }

    fn inline_asm(&mut self, mut statement: AsmStatement) {
        self.moves(statement.ties);
        for operand in &mut statement.operands {
            self.rename(operand);
        }
        let text = asm::fill_in(
            &self.func.asm(statement.id).text,
            &statement.operands,
            self.output,
        );
        self.output.push(Statement::Asm(text));
    }

    fn instruction(&mut self, mut instruction: Instruction) {
        if let Some(guard) = &mut instruction.guard {
            guard.predicate = self.final_register(guard.predicate);
        }
        for operand in &mut instruction.operands {
            self.rename(operand);
        }
        self.output.push(instruction);
    }

    fn rename(&mut self, operand: &mut Operand) {
        replace_registers(operand, &mut |register| self.final_register(register));
    }

    fn final_register(&mut self, register: Register) -> Register {
        let class = self.classes.of(register);
        *self.registers[class].get_or_insert_with(|| self.output.new_register(self.types[class]))
    }
}

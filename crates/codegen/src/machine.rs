//! PTX that is still in SSA form: what selection makes, and what leaving SSA consumes.
//!
//! Every register is written once. A phi is a [`Move`] on each edge into its block, and the moves
//! of one edge happen at the same time. A register's `index` is unique across all banks, so it can
//! index a side table.

use warpcc_ir::AsmId;
use warpcc_ptx::{Base, Guard, Instruction, Operand, Register, Statement, Type};

pub struct MachineFunction {
    /// In the order in which they will be printed.
    pub blocks: Vec<MachineBlock>,
    /// The type of each register, by its index.
    pub register_types: Vec<Type>,
}

pub struct MachineBlock {
    pub code: Vec<Item>,
    pub exit: Exit,
    pub loop_depth: u32,
}

pub enum Item {
    /// An instruction that writes the registers of its first operand, and reads the rest.
    Definition(Instruction),
    /// An instruction that only reads registers.
    Effect(Instruction),
    Asm(Box<AsmStatement>),
    /// A statement that names no register.
    Directive(Statement),
}

/// Inline assembly whose operands are not yet written into its text.
pub struct AsmStatement {
    pub id: AsmId,
    /// In the order of the constraints. An input that is tied to a result is that result here.
    pub operands: Vec<Operand>,
    pub result_count: usize,
    /// The first values of the results that are tied to an input.
    pub ties: Vec<Move>,
}

pub enum Exit {
    /// The code has ended the path, with `ret` or `trap`.
    None,
    Jump(Edge),
    /// The first edge is taken where the guard holds.
    Branch {
        guard: Guard,
        is_uniform: bool,
        /// Moves of either edge that can safely happen on both, ahead of the branch.
        early_moves: Vec<Move>,
        edges: [Edge; 2],
    },
}

pub struct Edge {
    /// An index into `MachineFunction::blocks`.
    pub target: usize,
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub to: Register,
    pub from: Operand,
}

impl Move {
    pub fn source(&self) -> Option<Register> {
        match self.from {
            Operand::Register(register) => Some(register),
            _ => None,
        }
    }
}

impl Exit {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Exit::None => &[],
            Exit::Jump(edge) => std::slice::from_ref(edge),
            Exit::Branch { edges, .. } => edges,
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Exit::None => &mut [],
            Exit::Jump(edge) => std::slice::from_mut(edge),
            Exit::Branch { edges, .. } => edges,
        }
    }
}

/// Visits the registers that some operands name.
pub fn for_each_register(operands: &[Operand], visit: &mut impl FnMut(Register)) {
    for operand in operands {
        match operand {
            Operand::Register(register)
            | Operand::Not(register)
            | Operand::Address(Base::Register(register), _) => visit(*register),
            Operand::Vector(elements) => for_each_register(elements, visit),
            _ => {}
        }
    }
}

pub fn replace_registers(operand: &mut Operand, replace: &mut impl FnMut(Register) -> Register) {
    match operand {
        Operand::Register(register)
        | Operand::Not(register)
        | Operand::Address(Base::Register(register), _) => {
            *register = replace(*register);
        }
        Operand::Vector(elements) => {
            for element in elements {
                replace_registers(element, replace);
            }
        }
        _ => {}
    }
}

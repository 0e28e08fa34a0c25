//! Instruction selection: legal IR to PTX in SSA form.
//!
//! The selector walks the function backwards, so it meets every use before its definition. Reading
//! an operand gives that value a register, and an instruction is translated only if it has a
//! register or a side effect. To fold `a * b + c` into one `mad`, the addition therefore just reads
//! `a` and `b`; if nothing else reads the product, no `mul` is ever made.

mod address;
mod asm;
mod calls;
mod convert;
mod float;
mod integer;
mod intrinsics;
mod memory;
mod operands;

use crate::layout::Layout;
use crate::machine::{Edge, Exit, Item, MachineBlock, MachineFunction, Move};
use crate::{Context, Error, ErrorKind, legalize};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use warpcc_ir::{Block, Flags, Function, Op, Symbol, Type, Unroll, Value};
use warpcc_ptx::{self as ptx, Instruction, Name, Opcode, Operand, Register, Statement};
use warpcc_target::PtxVersion;

type Selected = Result<(), ErrorKind>;

/// Translates `func`. Names and labels are added to `output`, and `version` rises to what the
/// instructions need.
pub fn select(
    func: &Function,
    context: &Context,
    output: &mut ptx::Function,
    version: &mut PtxVersion,
) -> Result<MachineFunction, Error> {
    let layout = Layout::new(func);
    let mut selector = Selector {
        func,
        context,
        frame: address::Frame::new(func),
        output,
        version,
        code: Vec::new(),
        banks: ptx::Function::new(ptx::FunctionKind::Func, ""),
        virtual_registers: Vec::with_capacity(func.instruction_count()),
        register_types: Vec::with_capacity(func.instruction_count()),
        first_register: func.value_table(),
        names: FxHashMap::default(),
        addresses: Vec::new(),
        extended_loads: FxHashMap::default(),
        phi_inputs: phi_inputs_by_predecessor(func),
    };
    let blocks = layout
        .order
        .iter()
        .rev()
        .map(|&block| selector.block(block, &layout));
    let mut blocks = blocks.collect::<Result<Vec<_>, _>>()?;
    blocks.reverse();
    selector.prologue();
    blocks[0].code.splice(0..0, selector.code);
    Ok(MachineFunction {
        blocks,
        register_types: selector.register_types,
    })
}

struct Selector<'a> {
    func: &'a Function,
    context: &'a Context<'a>,
    frame: address::Frame,
    output: &'a mut ptx::Function,
    version: &'a mut PtxVersion,
    /// What has been selected of the current block.
    code: Vec<Item>,
    /// Says which bank a type's registers belong to; `output` numbers its own later.
    banks: ptx::Function,
    virtual_registers: Vec<Register>,
    register_types: Vec<ptx::Type>,
    /// For each value that has been read. A vector or a tuple has consecutive registers.
    first_register: SecondaryMap<Value, Option<u32>>,
    names: FxHashMap<Symbol, Name>,
    /// The constant addresses that have been given registers, which the prologue fills.
    addresses: Vec<Value>,
    /// The loads that write the register of their only user, an extension.
    extended_loads: FxHashMap<Value, Value>,
    /// Each phi that takes a value from a block, with that value.
    phi_inputs: SecondaryMap<Block, Vec<(Value, Value)>>,
}

fn phi_inputs_by_predecessor(func: &Function) -> SecondaryMap<Block, Vec<(Value, Value)>> {
    let mut inputs: SecondaryMap<Block, Vec<_>> = SecondaryMap::new();
    for phi in func.blocks().flat_map(|block| func.phis(block)) {
        for (predecessor, input) in func.phi_inputs(phi) {
            inputs[predecessor].push((phi, input));
        }
    }
    inputs
}

impl Selector<'_> {
    /// The code is gathered backwards, an instruction at a time, and turned round at the end.
    fn block(&mut self, block: Block, layout: &Layout) -> Result<MachineBlock, Error> {
        let func = self.func;
        let mut exit = Exit::None;
        for inst in func.insts_reversed(block) {
            let start = self.code.len();
            self.locate(inst);
            let first_real = self.code.len();
            if func.op(inst).is_terminator() {
                exit = self.terminator(inst, layout);
            } else if self.is_read(inst) || !func.is_removable(inst, self.context.symbols) {
                self.instruction(inst)
                    .and_then(|()| self.context.check_version(*self.version))
                    .map_err(|kind| self.context.error_at(func, inst, kind))?;
            }
            if self.code.len() == first_real && !matches!(func.op(inst), Op::Branch) {
                self.code.truncate(start);
            }
            self.code[start..].reverse();
        }
        if matches!(
            func.unroll_hint(block),
            Some(Unroll::Never | Unroll::Remainder)
        ) {
            self.directive(Statement::Pragma("nounroll".to_owned()));
        }
        let code = self.code.drain(..).rev().collect();
        Ok(MachineBlock {
            code,
            exit,
            loop_depth: layout.loop_depth(block),
        })
    }

    fn locate(&mut self, inst: Value) {
        if self.context.options.line_info
            && let Some(position) = self.func.source_position(inst)
        {
            self.directive(ptx::Position {
                file: position.file + 1,
                line: position.line,
                column: position.column,
            });
        }
    }

    fn instruction(&mut self, inst: Value) -> Selected {
        match self.func.op(inst) {
            Op::Binary(op) if op.is_float() => self.float_binary(inst, op),
            Op::Binary(op) => self.integer_binary(inst, op),
            Op::FNeg => self.float_operation(inst, Instruction::new(Opcode::Neg)),
            Op::ICmp(predicate) => self.compare_integers(inst, predicate),
            Op::FCmp(predicate) => self.compare_floats(inst, predicate),
            Op::Cast(op) => self.cast(inst, op),
            Op::Select => self.choose(inst),
            Op::PtrAdd => self.pointer_sum(inst),
            Op::Alloca { .. } => self.materialize_address(inst),
            Op::ExtractLane(lane) => self.unpack(inst, self.func.operand(inst, 0), lane),
            Op::InsertLane(_) => self.pack_floats(inst),
            Op::Load(access) => return self.load(inst, access),
            Op::Store(access) => return self.store(inst, access),
            Op::AtomicRmw(..) | Op::CmpXchg(_) => return self.atomic(inst),
            Op::Fence(atomic) => self.fence(atomic),
            Op::Call(_) | Op::CallIndirect(_) => return self.call(inst),
            Op::Intrinsic(intrinsic) => return self.intrinsic(inst, intrinsic),
            Op::Asm(id) => return self.inline_asm(inst, id),
            Op::Phi => {}
            other => unreachable!("{other:?} is not legal, or needs no register of its own"),
        }
        Ok(())
    }

    fn terminator(&mut self, inst: Value, layout: &Layout) -> Exit {
        let (block, targets) = (self.func.parent(inst), self.func.targets(inst));
        match self.func.op(inst) {
            Op::Return => self.return_results(inst),
            // Without an instruction here, ptxas would see a path into the next block.
            Op::Unreachable => self.effect(Instruction::new(Opcode::Exit)),
            Op::Branch if targets[0] != targets[1] => {
                return Exit::Branch {
                    guard: self.guard(self.func.operand(inst, 0)),
                    // ptxas does not unroll a loop whose test says `.uni`.
                    is_uniform: self.func.flags(inst).contains(Flags::UNIFORM)
                        && !targets
                            .iter()
                            .any(|&target| layout.repeats_or_leaves_loop(block, target)),
                    early_moves: Vec::new(),
                    edges: [targets[0], targets[1]].map(|target| self.edge(block, target, layout)),
                };
            }
            _ => return Exit::Jump(self.edge(block, targets[0], layout)),
        }
        Exit::None
    }

    /// A back edge is met before the readers of its phis, and has to assume that there are some.
    fn edge(&mut self, from: Block, to: Block, layout: &Layout) -> Edge {
        let target = layout.position(to);
        let is_back_edge = target <= layout.position(from);
        let mut moves = Vec::new();
        for index in 0..self.phi_inputs[from].len() {
            let (phi, input) = self.phi_inputs[from][index];
            let is_needed = self.is_read(phi) || is_back_edge && self.func.is_used(phi);
            if self.func.parent(phi) == to && is_needed {
                moves.push(Move {
                    to: self.register_of(phi),
                    from: self.read_bits(input),
                });
            }
        }
        Edge { target, moves }
    }

    /// What the whole function needs: its local memory, its parameters and its variables' addresses.
    fn prologue(&mut self) {
        if let Some(depot) = self.frame.declaration() {
            self.directive(depot);
        }
        self.locate(self.func.first_non_phi(self.func.entry()));
        for (index, &param) in self.func.params().iter().enumerate() {
            if self.is_read(param) {
                self.receive_parameter(param, index);
            }
        }
        for address in std::mem::take(&mut self.addresses).into_iter().rev() {
            self.materialize_address(address);
        }
    }

    fn effect(&mut self, instruction: Instruction) {
        self.code.push(Item::Effect(instruction));
    }

    fn directive(&mut self, statement: impl Into<Statement>) {
        self.code.push(Item::Directive(statement.into()));
    }

    /// Adds an instruction whose operands so far are its sources.
    fn write(&mut self, destination: impl Into<Operand>, mut instruction: Instruction) {
        instruction.operands.insert(0, destination.into());
        self.code.push(Item::Definition(instruction));
    }

    /// Adds the instruction that computes `value`.
    fn define(&mut self, value: Value, instruction: Instruction) {
        let destination = self.register_of(value);
        self.write(destination, instruction);
    }

    /// Adds the instruction that computes `value` from the values `sources`.
    fn define_from(&mut self, value: Value, mut instruction: Instruction, sources: &[Value]) {
        instruction
            .operands
            .extend(sources.iter().map(|&source| self.read(source)));
        self.define(value, instruction);
    }

    /// Adds an instruction that computes something that the IR has no value for.
    fn temporary(&mut self, ty: ptx::Type, instruction: Instruction) -> Register {
        let register = self.new_register(ty);
        self.write(register, instruction);
        register
    }

    fn require(&mut self, version: PtxVersion) {
        *self.version = version.max(*self.version);
    }

    fn arch(&self) -> u32 {
        self.context.options.arch.number()
    }

    fn require_arch(&self, needed: u32, what: &'static str) -> Selected {
        let arch = self.context.options.arch;
        if arch.number() >= needed {
            Ok(())
        } else {
            Err(ErrorKind::NeedsNewerArch { what, needed, arch })
        }
    }

    /// The types of a value's registers.
    fn part_types(&self, value: Value) -> Vec<Type> {
        let fields = match self.func.ty(value) {
            Type::Tuple => self.func.tuple_fields(value, self.context.symbols),
            ty => vec![ty],
        };
        fields.into_iter().flat_map(parts).collect()
    }
}

/// The values that a value of type `ty` is held as, one to a register.
fn parts(ty: Type) -> std::iter::RepeatN<Type> {
    match ty {
        Type::I128 => std::iter::repeat_n(Type::I64, 2),
        _ if legalize::is_spread(ty) => std::iter::repeat_n(ty.scalar(), ty.lanes().into()),
        _ => std::iter::repeat_n(ty, 1),
    }
}

/// An instruction of one type, with no operands yet.
fn typed(opcode: Opcode, ty: ptx::Type) -> Instruction {
    Instruction::new(opcode).with(ty)
}

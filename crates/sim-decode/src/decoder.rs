//! Walks the statements of one function, giving its registers slots and its variables a frame.

use rustc_hash::{FxHashMap, FxHashSet};
use warpcc_ptx::{
    Function, FunctionKind, Instruction, Label, Location, Position, Register, Space, Statement,
    Variable,
};

use crate::control_flow::{Block, lay_out};
use crate::linker::{Linker, Storage};
use crate::{Kind, Op, Passed, Routine, Site, Slot, address};

/// Why an instruction cannot be run.
pub type Decoded<T = ()> = Result<T, String>;

pub const BAD_TARGET: &str = "the target is not a label of this function";

/// Decodes one function.
pub struct Decoder<'a, 'l> {
    pub linker: &'l mut Linker<'a>,
    pub function: &'a Function,
    item: usize,
    routine: Routine,
    registers: FxHashMap<(usize, u32), Slot>,
    scopes: Vec<FxHashMap<&'a str, Storage>>,
    /// The entry, then one for each label, then those that follow a branch.
    blocks: Vec<Block>,
    current: usize,
    pub tables: FxHashMap<Label, &'a [Label]>,
    /// The labels that mark code. Others name a table or a prototype, or were never placed.
    code_labels: FxHashSet<Label>,
    position: Option<Position>,
    /// The position that stands for each inlined one.
    callers: FxHashMap<Position, Position>,
    /// These three describe the instruction in hand.
    pub guard: Option<(Slot, bool)>,
    pub written: Vec<(Register, Slot)>,
    temporaries_used: usize,
}

impl<'a, 'l> Decoder<'a, 'l> {
    pub fn new(linker: &'l mut Linker<'a>, item: usize, function: &'a Function) -> Self {
        let tables = function
            .body
            .iter()
            .filter_map(|statement| match statement {
                Statement::BranchTargets(label, targets) => Some((*label, &targets[..])),
                _ => None,
            });
        let code_labels = function
            .body
            .iter()
            .filter_map(|statement| match statement {
                Statement::Label(label) => Some(*label),
                _ => None,
            });
        // What comes before the first `.loc`, such as the loads of the parameters, counts as its line.
        let position = function.body.iter().find_map(|statement| match statement {
            Statement::Location(location) if location.position.line != 0 => Some(location.position),
            _ => None,
        });
        Self {
            linker,
            function,
            item,
            routine: Routine {
                address: address::of_function(item),
                frame_align: 16,
                ..Routine::default()
            },
            registers: FxHashMap::default(),
            scopes: vec![FxHashMap::default()],
            blocks: (0..=function.label_count())
                .map(|_| Block::default())
                .collect(),
            current: 0,
            tables: tables.collect(),
            code_labels: code_labels.collect(),
            position,
            callers: FxHashMap::default(),
            guard: None,
            written: Vec::new(),
            temporaries_used: 0,
        }
    }

    pub fn decode(mut self) -> Routine {
        let function = self.function;
        if function.kind == FunctionKind::Entry {
            self.declare_kernel_parameters();
        } else {
            self.routine.params = function
                .params
                .iter()
                .map(|param| self.declare_passed(param))
                .collect();
            self.routine.results = function
                .results
                .iter()
                .map(|result| self.declare_passed(result))
                .collect();
        }
        for (index, statement) in function.body.iter().enumerate() {
            self.statement(index, statement);
        }
        self.guard = None;
        self.emit(Kind::Return, &[], &[]);
        self.end_site(function.body.len());
        self.routine.entry = self.linker.program.ops.len() as u32;
        lay_out(self.blocks, &mut self.linker.program.ops);
        self.routine
    }

    fn declare_kernel_parameters(&mut self) {
        let mut end = 0u64;
        for param in &self.function.params {
            let start = end.next_multiple_of(param.alignment());
            end = start + param.size().min(u32::MAX.into());
            self.linker.program.parameters.push(start..end);
            let address = address::of_region(address::PARAMETER_REGION) + start;
            self.scopes[0].insert(&param.name, Storage::Fixed(Space::Param, address));
        }
    }

    fn declare_passed(&mut self, variable: &'a Variable) -> Passed {
        if variable.space != Space::Reg {
            let offset = self.declare_in_frame(variable);
            return Passed::Frame {
                offset,
                size: variable.size(),
            };
        }
        let function = self.function;
        let bank = function
            .banks()
            .iter()
            .position(|bank| function.text(bank.name) == variable.name);
        Passed::Slot(bank.map_or(Slot::SINK, |bank| self.slots_of(bank, 0)))
    }

    fn declare_in_frame(&mut self, variable: &'a Variable) -> u64 {
        let (size, align) = (variable.size().min(u32::MAX.into()), variable.alignment());
        let offset = self.routine.frame_size.next_multiple_of(align);
        self.routine.frame_size = offset + size;
        self.routine.frame_align = self.routine.frame_align.max(align);
        self.declare(variable, Storage::Frame { offset, size });
        offset
    }

    fn declare(&mut self, variable: &'a Variable, storage: Storage) {
        let innermost = self.scopes.len() - 1;
        self.scopes[innermost].insert(&variable.name, storage);
    }

    pub fn storage(&mut self, name: &str) -> Decoded<Storage> {
        let local = self
            .scopes
            .iter()
            .rev()
            .find_map(|scope| scope.get(name).copied());
        local
            .or_else(|| self.linker.top_level(name))
            .ok_or_else(|| format!("`{name}` is not known"))
    }

    fn statement(&mut self, index: usize, statement: &'a Statement) {
        match statement {
            Statement::Instruction(instruction) => self.instruction(index, instruction),
            Statement::Label(label) => self.continue_in(Self::block_of(*label), true),
            Statement::Open => self.scopes.push(FxHashMap::default()),
            Statement::Close if self.scopes.len() > 1 => _ = self.scopes.pop(),
            Statement::Variable(variable) => match variable.space {
                Space::Local | Space::Param => _ = self.declare_in_frame(variable),
                Space::Shared => {
                    let address = self.linker.new_shared(variable);
                    self.declare(variable, Storage::Fixed(Space::Shared, address));
                }
                _ => {}
            },
            Statement::Location(location) => self.locate(location),
            Statement::Asm(_) => {
                self.guard = None;
                self.emit(
                    Kind::Unsupported("inline assembly must be printed and parsed first".into()),
                    &[],
                    &[],
                );
                self.end_site(index);
            }
            _ => {}
        }
    }

    fn locate(&mut self, location: &Location) {
        let main_file = *self.linker.main_file.get_or_insert(location.position.file);
        let position = match location.inlined_at {
            Some((_, caller)) if location.position.file != main_file => {
                let outer = self.callers.get(&caller).copied().unwrap_or(caller);
                self.callers.insert(location.position, outer);
                outer
            }
            _ => location.position,
        };
        if position.line != 0 {
            self.position = Some(position);
        }
    }

    fn instruction(&mut self, index: usize, instruction: &'a Instruction) {
        self.temporaries_used = 0;
        self.guard = instruction
            .guard
            .map(|guard| (self.register(guard.predicate), guard.negated));
        if let Err(reason) = self.select(instruction) {
            self.emit(Kind::Unsupported(reason), &[], &[]);
        }
        self.end_site(index);
        let Some(last) = self.blocks[self.current].ops.last_mut() else {
            return;
        };
        last.counted = true;
        if matches!(
            last.kind,
            Kind::Jump { .. } | Kind::JumpTable { .. } | Kind::Return | Kind::Exit | Kind::Trap
        ) {
            self.blocks.push(Block::default());
            self.continue_in(self.blocks.len() - 1, self.guard.is_some());
        }
    }

    fn end_site(&mut self, statement: usize) {
        let written = std::mem::take(&mut self.written);
        self.linker.program.sites.push(Site {
            function: self.item,
            statement,
            position: self.position,
            written,
        });
    }

    fn continue_in(&mut self, block: usize, falls_through: bool) {
        self.blocks[self.current].falls_to = falls_through.then_some(block);
        self.current = block;
    }

    fn block_of(label: Label) -> usize {
        label.index() + 1
    }

    /// The block that a jump to `label` leads to.
    pub fn jump_target(&self, label: Label) -> Decoded<u32> {
        if !self.code_labels.contains(&label) {
            return Err(BAD_TARGET.into());
        }
        Ok(Self::block_of(label) as u32)
    }

    pub fn emit(&mut self, kind: Kind, results: &[Slot], sources: &[Slot]) {
        let site = self.linker.program.sites.len() as u32;
        let (results, sources) = (results.into(), sources.into());
        self.blocks[self.current].ops.push(Op {
            kind,
            guard: self.guard,
            results,
            sources,
            site,
            counted: false,
        });
    }

    pub fn register(&mut self, register: Register) -> Slot {
        self.slots_of(register.bank.index(), register.index)
    }

    /// The first of a register's slots. A vector or a 128-bit register has several in a row.
    fn slots_of(&mut self, bank: usize, index: u32) -> Slot {
        *self.registers.entry((bank, index)).or_insert_with(|| {
            let bank = self.function.banks()[bank];
            let first = self.routine.slots.len();
            for _ in 0..u32::from(bank.lanes) * bank.ty.bits().div_ceil(64) {
                self.routine
                    .slots
                    .push(self.linker.new_slot(bank.ty.bits()));
            }
            self.routine.slots[first]
        })
    }

    pub fn constant(&mut self, value: u64) -> Slot {
        if let Some(&slot) = self.linker.constants.get(&value) {
            return slot;
        }
        let slot = self.linker.new_slot(64);
        self.linker.constants.insert(value, slot);
        self.linker.program.constants.push((slot, value));
        slot
    }

    /// A slot that is free until the end of the instruction in hand.
    pub fn temporary(&mut self) -> Slot {
        if self.temporaries_used == self.linker.temporaries.len() {
            let slot = self.linker.new_slot(64);
            self.linker.temporaries.push(slot);
        }
        self.temporaries_used += 1;
        self.linker.temporaries[self.temporaries_used - 1]
    }
}

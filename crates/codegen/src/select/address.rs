//! Addresses: folding constant offsets into an access, computing pointers, changing their space,
//! and laying out local memory.
//!
//! `[%rd1+16]` costs nothing more than `[%rd1]`, so accesses that differ by a constant share one
//! register pair instead of holding one each.

use super::{Selector, typed};
use crate::types;
use rustc_hash::FxHashMap;
use warpcc_ir::{Align, Constant, Function, Op, Space, Symbol, Type, Value};
use warpcc_ptx::{self as ptx, Base, Instruction, Modifier, Name, Opcode, Operand, Variable};
use warpcc_target::PtxVersion;

/// The local variable that holds all of a function's allocas.
const DEPOT: &str = "__local_depot";
/// How many offsets and casts an address is followed back through.
const DEEPEST_ADDRESS: usize = 16;

/// Where each alloca lies in the depot.
pub struct Frame {
    offsets: FxHashMap<Value, i64>,
    size: u64,
    align: Align,
}

impl Frame {
    /// The most aligned come first, so that little is lost to padding.
    pub fn new(func: &Function) -> Frame {
        let mut allocas: Vec<_> = func
            .insts(func.entry())
            .filter_map(|inst| match func.op(inst) {
                Op::Alloca { size, align } if func.is_used(inst) => Some((inst, size, align)),
                _ => None,
            })
            .collect();
        allocas.sort_by_key(|&(_, _, align)| std::cmp::Reverse(align));
        let mut frame = Frame {
            offsets: FxHashMap::default(),
            size: 0,
            align: Align::BYTE,
        };
        for (alloca, size, align) in allocas {
            let offset = frame.size.next_multiple_of(align.bytes());
            frame.offsets.insert(alloca, offset as i64);
            (frame.size, frame.align) = (offset + u64::from(size.max(1)), frame.align.max(align));
        }
        frame
    }

    pub fn declaration(&self) -> Option<Variable> {
        let size = self.size.next_multiple_of(self.align.bytes());
        (size > 0).then(|| {
            Variable::bytes(
                ptx::Space::Local,
                self.align.bytes() as u32,
                DEPOT,
                Some(size),
            )
        })
    }
}

/// The memory operand of an access.
#[derive(Clone, Copy)]
pub struct Address {
    pub space: Space,
    pub base: Base,
    pub offset: i64,
}

impl Address {
    pub fn plus(self, bytes: u64) -> Address {
        Address {
            offset: self.offset + bytes as i64,
            ..self
        }
    }
}

impl From<Address> for Operand {
    fn from(address: Address) -> Operand {
        Operand::Address(address.base, address.offset)
    }
}

impl Selector<'_> {
    /// The operand that accesses `pointer`. A generic pointer that was just made from a specific
    /// one is accessed as the specific one.
    pub fn address(&mut self, pointer: Value) -> Address {
        let (mut base, mut offset) = (pointer, 0i32);
        for _ in 0..DEEPEST_ADDRESS {
            (base, offset) = match self.func.view(base) {
                (Op::PtrAdd, &[earlier, step]) => match self.displacement(offset, step) {
                    Some(sum) => (earlier, sum),
                    None => break,
                },
                (Op::SPACE_CAST, &[specific]) if self.space_of(base) == Space::Generic => {
                    (specific, offset)
                }
                (Op::SPACE_CAST, &[same]) if self.func.ty(same) == self.func.ty(base) => {
                    (same, offset)
                }
                _ => break,
            };
        }
        let offset = i64::from(offset);
        match self.named_place(base) {
            Some((space, name, start)) => Address {
                space,
                base: Base::Symbol(name),
                offset: start + offset,
            },
            None => Address {
                space: self.space_of(base),
                base: self.read_register(base).into(),
                offset,
            },
        }
    }

    /// An offset has 32 bits.
    fn displacement(&self, offset: i32, step: Value) -> Option<i32> {
        offset.checked_add(self.func.as_int(step)?.signed().try_into().ok()?)
    }

    pub fn space_of(&self, pointer: Value) -> Space {
        self.func
            .ty(pointer)
            .space()
            .expect("an address is a pointer")
    }

    /// The variable that `pointer` is the address of, and the offset in it.
    fn named_place(&mut self, pointer: Value) -> Option<(Space, Name, i64)> {
        match (self.func.op(pointer), self.func.constant(pointer)) {
            (Op::Alloca { .. }, _) => Some((
                Space::Local,
                self.output.new_name(DEPOT),
                self.frame.offsets[&pointer],
            )),
            (Op::Param(index), _) if self.is_struct_parameter(index as usize) => {
                Some((Space::Param, self.parameter_name(index as usize), 0))
            }
            (_, Some(Constant::Address(symbol))) => {
                Some((self.space_of(pointer), self.symbol_name(symbol), 0))
            }
            _ => None,
        }
    }

    pub fn symbol_name(&mut self, symbol: Symbol) -> Name {
        let text = self.context.names.of(symbol);
        *self
            .names
            .entry(symbol)
            .or_insert_with(|| self.output.new_name(text))
    }

    /// Puts the address of an alloca, a struct parameter, a variable or a function in its register.
    pub fn materialize_address(&mut self, pointer: Value) {
        let (space, name, offset) = self
            .named_place(pointer)
            .expect("the pointer names a place");
        let width = types::integer(types::register_bits(self.func.ty(pointer)), false);
        let instruction = typed(Opcode::Mov, width).arg(Operand::Symbol(name, offset));
        if space == self.space_of(pointer) {
            return self.define(pointer, instruction);
        }
        let specific = self.temporary(width, instruction);
        self.define(pointer, convert_space(false, space).arg(specific));
    }

    pub fn pointer_sum(&mut self, inst: Value) {
        let (base, offset) = (self.func.operand(inst, 0), self.func.operand(inst, 1));
        if self.space_of(inst) != Space::Shared {
            return self.add(inst, base, offset);
        }
        if let (Op::SEXT | Op::ZEXT, &[narrow]) = self.func.view(offset)
            && self.func.ty(narrow) == Type::I32
            && self.can_absorb(inst, offset)
            && self.can_absorb(inst, narrow)
        {
            return self.add(inst, base, narrow);
        }
        let operands = [self.read(base), self.low_word(offset)];
        self.define(inst, typed(Opcode::Add, ptx::Type::S32).args(operands));
    }

    /// `cvta` works on 64 bits, and only to or from the generic space.
    pub fn space_cast(&mut self, inst: Value) {
        let pointer = self.func.operand(inst, 0);
        let (from, to) = (self.space_of(pointer), self.space_of(inst));
        if from == to {
            return self.define_from(inst, typed(Opcode::Mov, ptx::Type::U64), &[pointer]);
        }
        if from == Space::Param || to == Space::Param {
            self.require(PtxVersion(7, 7));
        }
        let mut address = self.read_widened(pointer);
        if from != Space::Generic {
            let to_generic = convert_space(false, from).arg(address);
            if to == Space::Generic {
                return self.define(inst, to_generic);
            }
            address = self.temporary(ptx::Type::U64, to_generic).into();
        }
        let mut result = convert_space(true, to).arg(address);
        if to == Space::Shared {
            let wide = self.temporary(ptx::Type::U64, result);
            result = typed(Opcode::Cvt, ptx::Type::U32)
                .with(ptx::Type::U64)
                .arg(wide);
        }
        self.define(inst, result);
    }

    /// All 64 bits of a pointer, in a register.
    pub fn read_widened(&mut self, pointer: Value) -> Operand {
        let register = self.read_register(pointer);
        if self.space_of(pointer) != Space::Shared {
            return register.into();
        }
        let widen = typed(Opcode::Cvt, ptx::Type::U64)
            .with(ptx::Type::U32)
            .arg(register);
        self.temporary(ptx::Type::U64, widen).into()
    }
}

/// The `cvta` from `space` to the generic space, or with `inwards` the other way.
fn convert_space(inwards: bool, space: Space) -> Instruction {
    Instruction::new(Opcode::Cvta)
        .with_if(inwards, Modifier::To)
        .with_all(types::state_space(space))
        .with(ptx::Type::U64)
}

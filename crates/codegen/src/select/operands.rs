//! Reads values as operands: immediates for constants, and registers for the rest.
//!
//! Many IR instructions only give a register another name or type, as `freeze` and `inttoptr` do.
//! Reading looks through them, so they cost no instruction.

use super::{Selector, parts, typed};
use crate::legalize::is_spread;
use crate::types;
use warpcc_ir::{CastOp, Constant, Int, Op, Type, Value, fold};
use warpcc_ptx::{self as ptx, Guard, Opcode, Operand, Register};

/// Where the bits of a value are.
#[derive(Clone, Copy)]
pub enum Source {
    /// In the register with this index among those of a value.
    Part(Value, u32),
    Bits(u64),
}

impl Selector<'_> {
    pub fn new_register(&mut self, ty: ptx::Type) -> Register {
        let register = Register {
            index: self.virtual_registers.len() as u32,
            ..self.banks.new_register(ty)
        };
        self.virtual_registers.push(register);
        self.register_types.push(self.banks.register_type(register));
        register
    }

    pub fn is_read(&self, value: Value) -> bool {
        self.first_register[value].is_some()
    }

    /// The register that the definition of `value` writes.
    pub fn register_of(&mut self, value: Value) -> Register {
        self.part_of(value, 0)
    }

    pub fn part_of(&mut self, value: Value, part: u32) -> Register {
        let first = self.first_register[value].unwrap_or_else(|| self.allocate(value));
        self.virtual_registers[(first + part) as usize]
    }

    fn allocate(&mut self, value: Value) -> u32 {
        let first = self.virtual_registers.len() as u32;
        self.first_register[value] = Some(first);
        match self.func.ty(value) {
            Type::Tuple | Type::Vector(..) => {
                for ty in self.part_types(value) {
                    self.new_register(types::register_type(ty));
                }
            }
            ty => _ = self.new_register(types::register_type(ty)),
        }
        if self.func.is_constant(value) {
            self.addresses.push(value);
        }
        first
    }

    /// Finds one register's worth of a value. Poison reads as zero: ptxas would take a register
    /// that nothing writes to be live from the start of the function.
    pub fn source(&self, mut value: Value, mut part: u32) -> Source {
        let func = self.func;
        loop {
            (value, part) = match func.view(value) {
                (Op::Constant(_), _) => {
                    return match func.constant(value) {
                        Some(Constant::Address(_)) => Source::Part(value, 0),
                        constant => {
                            Source::Bits(constant.and_then(fold::to_bits).unwrap_or(0) as u64)
                        }
                    };
                }
                (Op::Freeze, &[operand]) => (operand, part),
                (Op::TRUNC, &[wide])
                    if let (Op::ZEXT | Op::SEXT, &[narrow]) = func.view(wide)
                        && func.ty(narrow) == func.ty(value) =>
                {
                    (narrow, 0)
                }
                (Op::Cast(op), &[operand])
                    if keeps_register(op, func.ty(operand), func.ty(value)) =>
                {
                    (operand, 0)
                }
                (Op::ExtractLane(lane), &[vector]) if is_spread(func.ty(vector)) => {
                    (vector, lane.into())
                }
                (Op::InsertLane(lane), &[vector, inserted]) if is_spread(func.ty(vector)) => {
                    if part == u32::from(lane) {
                        (inserted, 0)
                    } else {
                        (vector, part)
                    }
                }
                (Op::Extract(field), &[tuple]) => {
                    let fields = func.tuple_fields(tuple, self.context.symbols);
                    let earlier: usize = fields[..field as usize]
                        .iter()
                        .map(|&ty| parts(ty).len())
                        .sum();
                    return Source::Part(tuple, earlier as u32 + part);
                }
                _ => return Source::Part(value, part),
            };
        }
    }

    /// A part of a value, as `mov`, `selp` and `st` take it: any constant is an immediate.
    pub fn read_part(&mut self, value: Value, part: u32) -> Operand {
        let ty = self.func.ty(value);
        match self.source(value, part) {
            Source::Part(owner, part) => self.part_of(owner, part).into(),
            Source::Bits(bits) => match if is_spread(ty) { ty.scalar() } else { ty } {
                Type::F32 => Operand::F32(bits as u32),
                Type::F64 => Operand::F64(bits),
                ty => Operand::Int(Int::new(ty.bits(), bits.into()).signed() as i64),
            },
        }
    }

    pub fn read_bits(&mut self, value: Value) -> Operand {
        self.read_part(value, 0)
    }

    /// An operand of arithmetic, which takes no immediates of predicates or 16-bit floats.
    pub fn read(&mut self, value: Value) -> Operand {
        match self.func.ty(value).scalar() {
            Type::I1 | Type::F16 | Type::BF16 => self.read_register(value).into(),
            _ => self.read_bits(value),
        }
    }

    pub fn read_register(&mut self, value: Value) -> Register {
        let operand = self.read_bits(value);
        self.force_register(operand, types::register_type(self.func.ty(value)))
    }

    pub fn force_register(&mut self, operand: Operand, ty: ptx::Type) -> Register {
        match operand {
            Operand::Register(register) => register,
            immediate => self.temporary(ty, typed(Opcode::Mov, ty).arg(immediate)),
        }
    }

    /// A condition, with any negations of it folded in.
    pub fn guard(&mut self, mut condition: Value) -> Guard {
        let mut negated = false;
        while let Some(opposite) = self.complement_of(condition) {
            (condition, negated) = (opposite, !negated);
        }
        Guard {
            predicate: self.read_register(condition),
            negated,
        }
    }

    /// The `x` of `xor x, -1`.
    pub fn complement_of(&self, value: Value) -> Option<Value> {
        match self.func.view(value) {
            (Op::XOR, &[operand, ones]) if self.func.as_int(ones)?.is_all_ones() => Some(operand),
            _ => None,
        }
    }

    /// Whether `operand` can become part of `user` at no cost: nothing else needs it, and its work
    /// does not move into a loop.
    pub fn can_absorb(&self, user: Value, operand: Value) -> bool {
        self.func.has_one_use(operand) && self.func.block_of(operand) == self.func.block_of(user)
    }
}

fn keeps_register(op: CastOp, from: Type, to: Type) -> bool {
    matches!(
        op,
        CastOp::Bitcast | CastOp::PtrToInt | CastOp::IntToPtr | CastOp::Trunc
    ) && types::register_type(from) == types::register_type(to)
}

//! Conversions, and the packing of two 16-bit floats into one register.

use super::operands::Source;
use super::{Selector, typed};
use crate::types;
use warpcc_ir::{CastOp, Flags, Op, Type, Value};
use warpcc_ptx::{self as ptx, Comparison, Instruction, Modifier, Opcode, Operand};

impl Selector<'_> {
    pub fn cast(&mut self, inst: Value, op: CastOp) {
        let operand = self.func.operand(inst, 0);
        match op {
            CastOp::Trunc => self.truncate(inst, operand),
            CastOp::ZExt | CastOp::SExt => self.extend(inst, operand, op == CastOp::SExt),
            CastOp::FpExt => self.convert_number(inst, None, false),
            CastOp::FpTrunc | CastOp::UiToFp => {
                self.convert_number(inst, Some(Modifier::Rn), false)
            }
            CastOp::SiToFp => self.convert_number(inst, Some(Modifier::Rn), true),
            CastOp::FpToUi | CastOp::FpToSi => {
                self.convert_number(inst, Some(Modifier::Rzi), op == CastOp::FpToSi)
            }
            CastOp::PtrToInt | CastOp::IntToPtr => self.resize_register(inst, operand),
            CastOp::AddrSpace => self.space_cast(inst),
            CastOp::Bitcast => {
                let source = self.read_register(operand);
                self.define(
                    inst,
                    typed(Opcode::Mov, types::untyped(self.func.ty(inst).bits())).arg(source),
                );
            }
        }
    }

    /// A `cvt` from the type of the operand to that of the result.
    pub fn convert_number(&mut self, inst: Value, rounding: Option<Modifier>, signed: bool) {
        let operand = self.func.operand(inst, 0);
        let (to, from) = (self.func.ty(inst), self.func.ty(operand));
        let name = |ty: Type| {
            if ty.is_float() {
                types::float(ty)
            } else {
                types::integer(ty.bits(), signed)
            }
        };
        let is_bfloat = to == Type::BF16 || from == Type::BF16;
        let flushes = !is_bfloat
            && from.is_float()
            && to != Type::F16
            && (self.flushes(from) || self.flushes(to) && from != Type::F16);
        let instruction = Instruction::new(Opcode::Cvt)
            .with_all(rounding)
            .with_if(flushes, Modifier::Ftz);
        let source = self.read_register(operand);
        self.define(
            inst,
            instruction.with(name(to)).with(name(from)).arg(source),
        );
    }

    fn truncate(&mut self, inst: Value, operand: Value) {
        let (to, from) = (self.func.ty(inst), self.func.ty(operand));
        if to == Type::I1 {
            let (ty, mut bit) = (types::register_type(from), self.read_register(operand));
            // The upper half of a byte's register is clear only if a load has just cleared it.
            let is_clean = from != Type::I8 || matches!(self.func.op(operand), Op::Load(_));
            if !(is_clean && self.func.flags(inst).contains(Flags::NUW)) {
                bit = self.temporary(ty, typed(Opcode::And, ty).arg(bit).arg(1i64));
            }
            return self.define(
                inst,
                Instruction::new(Opcode::Setp)
                    .with(Comparison::Ne)
                    .with(ty)
                    .arg(bit)
                    .arg(0i64),
            );
        }
        if let (Op::LSHR | Op::ASHR, &[whole, amount]) = self.func.view(operand)
            && to.bits() >= 16
            && from.bits() == 2 * to.bits()
            && self
                .func
                .as_int(amount)
                .is_some_and(|amount| amount.unsigned() == to.bits().into())
        {
            return self.unpack(inst, whole, 1);
        }
        self.resize_register(inst, operand);
    }

    fn resize_register(&mut self, inst: Value, operand: Value) {
        let instruction = typed(Opcode::Cvt, self.integer_type(inst, false))
            .with(self.integer_type(operand, false));
        let source = self.read_register(operand);
        self.define(inst, instruction.arg(source));
    }

    fn extend(&mut self, inst: Value, operand: Value, signed: bool) {
        let from = self.func.ty(operand);
        if from == Type::I1 {
            return self.define_choice(
                inst,
                operand,
                [if signed { -1 } else { 1 }, 0].map(Operand::Int),
            );
        }
        // A load can fill a register that is wider than what it reads, unless a later instruction
        // has looked through this extension and needs the narrow register.
        if matches!(self.func.op(operand), Op::Load(_))
            && from.bits() < 32
            && self.func.has_one_use(operand)
            && !self.is_read(operand)
            && self.func.ty(inst).bits() <= 32
        {
            self.extended_loads.insert(operand, inst);
            self.register_of(operand);
            return;
        }
        if let Some((word, start)) = self
            .field_of_word(operand)
            .filter(|_| self.func.ty(inst) == Type::I32)
        {
            let (word, length) = (self.read(word), i64::from(from.bits()));
            return self.define(
                inst,
                typed(Opcode::Bfe, types::integer(32, signed))
                    .arg(word)
                    .args([start, length]),
            );
        }
        let instruction = typed(Opcode::Cvt, self.integer_type(inst, signed))
            .with(types::integer(from.bits(), signed));
        let source = self.read_register(operand);
        self.define(inst, instruction.arg(source));
    }

    /// The 32-bit word that a byte or a short was cut from, and the bit at which it starts.
    fn field_of_word(&self, field: Value) -> Option<(Value, i64)> {
        let func = self.func;
        let (Op::TRUNC, &[word]) = func.view(field) else {
            return None;
        };
        let last_start = i128::from(32 - func.ty(field).bits());
        match func.view(word) {
            _ if func.ty(word) != Type::I32 => None,
            (Op::LSHR | Op::ASHR, &[whole, amount])
                if let Some(start) = func
                    .as_int(amount)
                    .filter(|start| (0..=last_start).contains(&start.signed())) =>
            {
                Some((whole, start.signed() as i64))
            }
            _ => Some((word, 0)),
        }
    }

    /// Defines `inst` as the lower or the upper half of `whole`.
    pub fn unpack(&mut self, inst: Value, whole: Value, half: u8) {
        let mut halves = [Operand::Sink, Operand::Sink];
        halves[usize::from(half)] = self.register_of(inst).into();
        let instruction = typed(Opcode::Mov, types::untyped(self.func.ty(whole).bits()))
            .arg(self.read_register(whole));
        self.write(Operand::vector(halves), instruction);
    }

    /// Builds a `half2` or a `bfloat2`.
    pub fn pack_floats(&mut self, inst: Value) {
        let lanes = [0, 1].map(|lane| self.inserted_lane(inst, lane));
        let instruction = typed(Opcode::Mov, ptx::Type::B32);
        if let [Ok(low), Ok(high)] = lanes {
            if let [Source::Bits(low), Source::Bits(high)] =
                [low, high].map(|lane| self.source(lane, 0))
            {
                return self.define(inst, instruction.arg((high << 16 | low) as i64));
            }
            if let [Some(low), Some(high)] = [low, high].map(|lane| self.float_rounded_for(lane)) {
                let convert = Instruction::new(Opcode::Cvt)
                    .with(Modifier::Rn)
                    .with(types::float(self.func.ty(inst)));
                let operands = [high, low].map(|single| self.read_register(single));
                return self.define(inst, convert.with(ptx::Type::F32).args(operands));
            }
        }
        let halves = [0, 1].map(|lane| match lanes[lane] {
            Ok(value) => self.read_register(value),
            Err(pair) => {
                let halves = [(); 2].map(|()| self.new_register(ptx::Type::B16));
                let pair = self.read_register(pair);
                self.write(
                    Operand::vector(halves),
                    typed(Opcode::Mov, ptx::Type::B32).arg(pair),
                );
                halves[lane]
            }
        });
        self.define(inst, instruction.arg(Operand::vector(halves)));
    }

    /// What the last two insertions put in a lane of a pair, or else the pair that still holds it.
    fn inserted_lane(&self, mut pair: Value, lane: u8) -> Result<Value, Value> {
        for _ in 0..2 {
            match self.func.view(pair) {
                (Op::InsertLane(index), &[_, value]) if index == lane => return Ok(value),
                (Op::InsertLane(_), &[earlier, _]) => pair = earlier,
                _ => break,
            }
        }
        Err(pair)
    }

    /// The `float` that a lane is rounded from. From sm_80, one instruction rounds and packs two.
    fn float_rounded_for(&self, lane: Value) -> Option<Value> {
        let (Op::Cast(CastOp::FpTrunc), &[single]) = self.func.view(lane) else {
            return None;
        };
        (self.arch() >= 80 && self.func.ty(single) == Type::F32 && self.func.has_one_use(lane))
            .then_some(single)
    }
}

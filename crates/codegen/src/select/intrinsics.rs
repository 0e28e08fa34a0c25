//! Intrinsics: bit operations, special registers, barriers and warp collectives.

use super::{Selected, Selector, typed};
use crate::{ErrorKind, types};
use warpcc_ir::{
    BarrierReduction, Intrinsic, ShuffleMode, Space, SpecialRegister, Type, Value, VoteMode,
};
use warpcc_ptx::{self as ptx, Instruction, Modifier, Opcode, Operand};
use warpcc_target::PtxVersion;

/// The version that gave warp collectives a mask of the threads that take part.
const MASKED_COLLECTIVES: PtxVersion = PtxVersion(6, 0);

impl Selector<'_> {
    pub fn intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Selected {
        let operands = self.func.operands(inst);
        let plain = Instruction::new;
        match intrinsic {
            Intrinsic::Assume | Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd => {}
            Intrinsic::Reflect => {
                return Err(ErrorKind::Unsupported(
                    "`__nvvm_reflect` of a name that is not constant".to_owned(),
                ));
            }
            Intrinsic::Trap => self.effect(plain(Opcode::Trap)),
            Intrinsic::ReadRegister(register) => self.read_special(inst, register),
            Intrinsic::IsInSpace(space) => self.is_in_space(inst, space)?,
            Intrinsic::MemoryBarrier(scope) => self.memory_barrier(scope),
            Intrinsic::Barrier => {
                let number = self.read(operands[0]);
                self.effect(plain(Opcode::Bar).with(Modifier::Sync).arg(number));
            }
            Intrinsic::BarrierReduce(how) => {
                let (how, ty) = match how {
                    BarrierReduction::Count => (Modifier::Popc, ptx::Type::U32),
                    BarrierReduction::And => (Modifier::And, ptx::Type::Pred),
                    BarrierReduction::Or => (Modifier::Or, ptx::Type::Pred),
                };
                self.define_from(
                    inst,
                    plain(Opcode::Bar).with(Modifier::Red).with(how).with(ty),
                    operands,
                );
            }
            Intrinsic::WarpBarrier => {
                self.require(MASKED_COLLECTIVES);
                let mask = self.read(operands[0]);
                self.effect(
                    plain(Opcode::Bar)
                        .with(Modifier::Warp)
                        .with(Modifier::Sync)
                        .arg(mask),
                );
            }
            Intrinsic::Shuffle(mode) => self.shuffle(inst, mode),
            Intrinsic::Vote(mode) => self.vote(inst, mode),
            Intrinsic::ActiveMask => {
                self.require(PtxVersion(6, 2));
                self.define(inst, typed(Opcode::Activemask, ptx::Type::B32));
            }
            _ if self.func.ty(inst).is_int() => self.integer_intrinsic(inst, intrinsic),
            _ => self.float_intrinsic(inst, intrinsic),
        }
        Ok(())
    }

    fn integer_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) {
        let operands = self.func.operands(inst);
        let (signed, unsigned) = (
            self.integer_type(inst, true),
            self.integer_type(inst, false),
        );
        let untyped = types::register_type(self.func.ty(inst));
        let instruction = match intrinsic {
            Intrinsic::SMin => typed(Opcode::Min, signed),
            Intrinsic::SMax => typed(Opcode::Max, signed),
            Intrinsic::UMin => typed(Opcode::Min, unsigned),
            Intrinsic::UMax => typed(Opcode::Max, unsigned),
            Intrinsic::BitReverse => typed(Opcode::Brev, untyped),
            Intrinsic::Permute => typed(Opcode::Prmt, untyped),
            Intrinsic::MulHigh { signed } => Instruction::new(Opcode::Mul)
                .with(Modifier::Hi)
                .with(self.integer_type(inst, signed)),
            Intrinsic::Abs => {
                return self.define_from(inst, typed(Opcode::Abs, signed), &operands[..1]);
            }
            Intrinsic::CountOnes => return self.count_bits(inst, typed(Opcode::Popc, untyped)),
            Intrinsic::LeadingZeros => return self.count_bits(inst, typed(Opcode::Clz, untyped)),
            Intrinsic::FunnelShiftLeft | Intrinsic::FunnelShiftRight => {
                let direction = if intrinsic == Intrinsic::FunnelShiftLeft {
                    Modifier::L
                } else {
                    Modifier::R
                };
                let shift = Instruction::new(Opcode::Shf)
                    .with(direction)
                    .with(Modifier::Wrap)
                    .with(untyped);
                return self.define_from(inst, shift, &[operands[1], operands[0], operands[2]]);
            }
            other => unreachable!("{other:?} is not a legal integer intrinsic"),
        };
        self.define_from(inst, instruction, operands);
    }

    /// A count has 32 bits in PTX, whatever it counts in.
    fn count_bits(&mut self, inst: Value, instruction: Instruction) {
        let mut instruction = instruction.arg(self.read(self.func.operand(inst, 0)));
        if self.func.ty(inst) == Type::I64 {
            let count = self.temporary(ptx::Type::U32, instruction);
            instruction = typed(Opcode::Cvt, ptx::Type::U64)
                .with(ptx::Type::U32)
                .arg(count);
        }
        self.define(inst, instruction);
    }

    fn read_special(&mut self, inst: Value, register: SpecialRegister) {
        use ptx::SpecialRegister::*;
        let source: Operand = match register {
            SpecialRegister::ThreadIndex(axis) => [TidX, TidY, TidZ][axis as usize],
            SpecialRegister::BlockSize(axis) => [NtidX, NtidY, NtidZ][axis as usize],
            SpecialRegister::BlockIndex(axis) => [CtaidX, CtaidY, CtaidZ][axis as usize],
            SpecialRegister::GridSize(axis) => [NctaidX, NctaidY, NctaidZ][axis as usize],
            SpecialRegister::WarpSize => WarpSize,
            SpecialRegister::LaneIndex => LaneId,
            SpecialRegister::Clock => Clock,
            SpecialRegister::Clock64 => Clock64,
        }
        .into();
        self.define(
            inst,
            typed(Opcode::Mov, self.integer_type(inst, false)).arg(source),
        );
    }

    fn is_in_space(&mut self, inst: Value, space: Space) -> Selected {
        if space == Space::Param {
            self.require_arch(70, "asking whether a pointer is to a parameter")?;
            self.require(PtxVersion(7, 7));
        }
        let instruction = match types::state_space(space) {
            Some(space) => Instruction::new(Opcode::Isspacep)
                .with(space)
                .arg(self.read_register(self.func.operand(inst, 0))),
            None => typed(Opcode::Mov, ptx::Type::Pred).arg(-1i64),
        };
        self.define(inst, instruction);
        Ok(())
    }

    fn shuffle(&mut self, inst: Value, mode: ShuffleMode) {
        self.require(MASKED_COLLECTIVES);
        let mode = match mode {
            ShuffleMode::Index => Modifier::Idx,
            ShuffleMode::Up => Modifier::Up,
            ShuffleMode::Down => Modifier::Down,
            ShuffleMode::Butterfly => Modifier::Bfly,
        };
        let &[mask, value, lane, clamp] = self.func.operands(inst) else {
            unreachable!("a shuffle has four operands")
        };
        let shuffle = Instruction::new(Opcode::Shfl)
            .with(Modifier::Sync)
            .with(mode)
            .with(ptx::Type::B32);
        let shuffle = shuffle.arg(self.read_register(value));
        self.define_from(inst, shuffle, &[lane, clamp, mask]);
    }

    fn vote(&mut self, inst: Value, mode: VoteMode) {
        self.require(MASKED_COLLECTIVES);
        let mode = match mode {
            VoteMode::All => Modifier::All,
            VoteMode::Any => Modifier::Any,
            VoteMode::Uniform => Modifier::Uni,
            VoteMode::Ballot => Modifier::Ballot,
        };
        let vote = Instruction::new(Opcode::Vote)
            .with(Modifier::Sync)
            .with(mode)
            .with(types::register_type(self.func.ty(inst)));
        self.define_from(
            inst,
            vote,
            &[self.func.operand(inst, 1), self.func.operand(inst, 0)],
        );
    }
}

//! The `mbarrier` objects: barriers in shared memory that count arrivals and copied bytes.

use warpcc_sim_decode::{Access, MemoryBarrierOp, Op, Order};

use crate::fault::Outcome;
use crate::machine::Machine;
use crate::race::Touch;
use crate::registers::{lanes_of, ones};

/// The 64 bits of an `mbarrier`, whose layout PTX leaves open.
struct Phase {
    pending: u64,
    expected: u64,
    /// The bytes still to come, modulo 2^20.
    transfers: u64,
    number: u64,
}

impl Phase {
    const FIELD_BITS: u32 = 20;

    fn unpack(bits: u64) -> Self {
        let field = |index: u32| bits >> (index * Self::FIELD_BITS) & ones(Self::FIELD_BITS);
        Self {
            pending: field(0),
            expected: field(1),
            transfers: field(2),
            number: field(3),
        }
    }

    /// The state to store, moved on to the next phase if nothing more is awaited.
    fn pack(mut self) -> u64 {
        if (self.pending | self.transfers) & ones(Self::FIELD_BITS) == 0 {
            self.number += 1;
            self.pending = self.expected;
        }
        let fields = [self.number, self.transfers, self.expected, self.pending];
        fields.into_iter().fold(0, |bits, field| {
            bits << Self::FIELD_BITS | field & ones(Self::FIELD_BITS)
        })
    }
}

impl Machine<'_, '_> {
    #[inline(never)]
    pub fn memory_barrier(
        &mut self,
        op: &Op,
        access: &Access,
        action: MemoryBarrierOp,
        lanes: u32,
    ) -> Outcome {
        for lane in lanes_of(lanes) {
            let pointer = self.pointer(op.sources[0], access, lane);
            let operand = self.warp.registers.row(op.sources[1])[lane];
            let old = self.read_word(lane, pointer, 8, Order::Strong)?;
            if old.unset.bits != 0 && action != MemoryBarrierOp::Init {
                return Err(self.used_unset(lane, old.unset));
            }
            let mut phase = Phase::unpack(old.bits);
            match action {
                MemoryBarrierOp::Init => {
                    phase = Phase {
                        pending: operand,
                        expected: operand,
                        transfers: 0,
                        number: 0,
                    }
                }
                MemoryBarrierOp::Arrive { drop } => {
                    phase.expected = phase.expected.wrapping_sub(if drop { operand } else { 0 });
                    phase.pending = phase.pending.wrapping_sub(operand);
                }
                MemoryBarrierOp::Transact { complete: false } => {
                    phase.transfers = phase.transfers.wrapping_add(operand)
                }
                MemoryBarrierOp::Transact { complete: true } => {
                    phase.transfers = phase.transfers.wrapping_sub(operand)
                }
                MemoryBarrierOp::Test { parity } => {
                    let awaited = if parity {
                        operand
                    } else {
                        Phase::unpack(operand).number
                    };
                    let has_passed = (phase.number ^ awaited) & 1 != 0;
                    self.warp.registers.row_mut(op.results[0])[lane] = has_passed.into();
                    self.block.acquire_time = self.grid.tick();
                    self.warp.repeated_polls += u32::from(!has_passed);
                    continue;
                }
            }
            self.release();
            self.write_word(
                lane,
                pointer,
                8,
                Touch::READ_MODIFY_WRITE,
                phase.pack().into(),
            )?;
            self.warp.registers.row_mut(op.results[0])[lane] = old.bits;
        }
        Ok(())
    }
}

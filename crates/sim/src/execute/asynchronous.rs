//! Asynchronous copies, and the `mbarrier` objects that wait for them.
//!
//! A copy lands only when its thread waits for it, so a missing wait shows as a wrong or unset value.

use std::collections::VecDeque;

use warpcc_sim_decode::{Access, Async, MemoryBarrierOp, Op, Order};

use crate::fault::Outcome;
use crate::machine::Machine;
use crate::memory::Pointer;
use crate::race::Touch;
use crate::registers::{lanes_of, ones};
use crate::unset::Word;

/// The words that one thread's copies have read and not yet written.
#[derive(Default)]
pub struct CopyQueue {
    uncommitted: Vec<(Pointer, Word)>,
    groups: VecDeque<Vec<(Pointer, Word)>>,
}

impl CopyQueue {
    fn commit(&mut self) {
        self.groups.push_back(std::mem::take(&mut self.uncommitted));
    }
}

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
    pub fn copy_asynchronously(&mut self, op: &Op, action: &Async, lanes: u32) -> Outcome {
        if let Async::Copy {
            to,
            from,
            bulk: false,
        } = action
        {
            let size = self.warp.registers.row(op.sources[2])[0].clamp(4, 16) as usize;
            self.count_access(op.sources[0], to, size, lanes);
            self.count_access(op.sources[1], from, size, lanes);
        }
        for lane in lanes_of(lanes) {
            match *action {
                Async::Copy { to, from, bulk } => self.start_copy(op, [&to, &from], bulk, lane)?,
                Async::Commit => self.warp.copies[lane].commit(),
                Async::Wait(pending) => self.finish_copies(lane, pending)?,
                Async::WaitAll => {
                    self.warp.copies[lane].commit();
                    self.finish_copies(lane, 0)?;
                }
            }
        }
        Ok(())
    }

    fn start_copy(&mut self, op: &Op, accesses: [&Access; 2], bulk: bool, lane: usize) -> Outcome {
        let [to, from] = [0, 1].map(|index| self.pointer(op.sources[index], accesses[index], lane));
        let [size, read] =
            [2, 3].map(|index| self.warp.registers.row(op.sources[index])[lane] as u32 as usize);
        self.check_aligned(lane, to, size.clamp(4, 16))?;
        if read > 0 {
            self.check_aligned(lane, from, size.clamp(4, 16))?;
        }
        for offset in (0..size).step_by(4) {
            let word = match read.saturating_sub(offset).min(4) {
                0 => Word::default(),
                3 => {
                    let low = self
                        .read_word(lane, from.plus(offset), 2, Order::Plain)?
                        .bits;
                    (low | self
                        .read_word(lane, from.plus(offset + 2), 1, Order::Plain)?
                        .bits
                        << 16)
                        .into()
                }
                length => self.read_word(lane, from.plus(offset), length, Order::Plain)?,
            };
            if bulk {
                self.write_word(lane, to.plus(offset), 4, Touch::write(Order::Plain), word)?;
            } else {
                self.warp.copies[lane]
                    .uncommitted
                    .push((to.plus(offset), word));
            }
        }
        Ok(())
    }

    fn finish_copies(&mut self, lane: usize, pending: usize) -> Outcome {
        while self.warp.copies[lane].groups.len() > pending {
            for (pointer, word) in self.warp.copies[lane]
                .groups
                .pop_front()
                .unwrap_or_default()
            {
                self.write_word(lane, pointer, 4, Touch::write(Order::Plain), word)?;
            }
        }
        Ok(())
    }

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
                    self.warp.registers.row_mut(op.results[0])[lane] = (phase.number ^ awaited) & 1;
                    self.block.acquire_time = self.grid.tick();
                    self.warp.repeated_polls += u32::from((phase.number ^ awaited) & 1 == 0);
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

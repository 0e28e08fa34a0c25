//! The barriers of a block. A thread that has exited counts as having arrived.

use warpcc_sim_decode::{self as decoded, Kind, Op, Vote};

use crate::FaultKind;
use crate::fault::{Outcome, stop};
use crate::machine::Machine;
use crate::registers::first_lane;
use crate::warp::State;

/// One of a block's sixteen barriers.
#[derive(Default)]
pub struct Barrier {
    /// How often it has completed.
    generation: u64,
    /// The first thread to arrive, and the operation that it ran.
    first: Option<(usize, u32)>,
    /// For each warp, the lanes that have arrived.
    arrived: [u32; 32],
    /// The threads that it waits for, or 0 for the whole block.
    expected: u32,
    tally: Tally,
    /// The tally of the last generation, for the threads that are leaving.
    result: Tally,
}

/// How many threads arrived, and how many of them with a true predicate.
#[derive(Clone, Copy, Default)]
struct Tally {
    threads: u32,
    truths: u32,
}

impl Machine<'_, '_> {
    #[inline(never)]
    pub fn enter_barrier(&mut self, op: &Op, kind: decoded::Barrier, lanes: u32) -> Outcome {
        let lane = first_lane(lanes);
        let [number, expected] =
            [0, 1].map(|index| self.warp.registers.row(op.sources[index])[lane] as u32);
        let Some(barrier) = self.block.barriers.get_mut(number as usize) else {
            return Err(stop(lane, FaultKind::NoSuchBarrier(number)));
        };
        let (first_thread, first_pc) = *barrier
            .first
            .get_or_insert((self.warp.number * 32 + lane, self.pc));
        if kind.aligned && expected == 0 && first_pc != self.pc {
            // The threads at the earlier barrier are the ones that the others passed by.
            let (other, other_place) = (
                self.kernel.thread_id(self.block.index, first_thread),
                self.kernel.place(first_pc),
            );
            return Err(stop(lane, FaultKind::Barrier { other, other_place }));
        }
        barrier.arrived[self.warp.number] |= lanes;
        barrier.expected = expected;
        barrier.tally.threads += lanes.count_ones();
        barrier.tally.truths += (self.warp.registers.truths(op.sources[2]) & lanes).count_ones();
        let state = State::AtBarrier {
            number: number as usize,
            generation: barrier.generation,
        };
        if kind.waits {
            self.split(lanes, self.pc, state);
        } else {
            self.observe(self.pc, lanes, lanes);
        }
        self.complete_barrier(number as usize);
        Ok(())
    }

    /// Opens a barrier if enough threads have arrived. A counted one counts whole warps.
    pub fn complete_barrier(&mut self, number: usize) {
        let barrier = &mut self.block.barriers[number];
        if barrier.first.is_none() {
            return;
        }
        let mut warps = self.block.live.iter().zip(barrier.arrived);
        let complete = match barrier.expected as usize {
            0 => warps.all(|(live, arrived)| live & !arrived == 0),
            expected => {
                warps
                    .filter(|&(live, arrived)| arrived != 0 && live & !arrived == 0)
                    .count()
                    * 32
                    >= expected
            }
        };
        if complete {
            *barrier = Barrier {
                generation: barrier.generation + 1,
                result: barrier.tally,
                ..Barrier::default()
            };
            self.block.barrier_time = self.grid.tick();
        }
    }

    /// Readies the groups whose barrier has opened.
    pub fn leave_barriers(&mut self) {
        for index in 0..self.warp.groups.len() {
            let group = &mut self.warp.groups[index];
            let State::AtBarrier { number, generation } = group.state else {
                continue;
            };
            let Barrier {
                generation: current,
                result,
                ..
            } = self.block.barriers[number];
            if current == generation {
                continue;
            }
            let (pc, lanes) = (group.pc, group.lanes);
            group.state = State::Ready;
            group.pc += 1;
            let op = self.op_at(pc);
            if let Kind::Barrier(decoded::Barrier {
                reduction: Some(reduction),
                ..
            }) = op.kind
            {
                let value = match reduction {
                    Vote::All => u64::from(result.truths == result.threads),
                    Vote::Any => u64::from(result.truths > 0),
                    _ => result.truths.into(),
                };
                self.warp
                    .registers
                    .write(op.results[0], lanes, &[value; 32]);
            }
            self.observe(pc, lanes, lanes);
        }
    }
}

//! Asynchronous copies.
//!
//! A copy lands only when its thread waits for it, so a missing wait shows as a wrong or unset value.

use std::collections::VecDeque;

use warpcc_sim_decode::{Access, Async, Op, Order};

use crate::fault::Outcome;
use crate::machine::Machine;
use crate::memory::Pointer;
use crate::race::Touch;
use crate::registers::lanes_of;
use crate::unset::Word;

/// Once a thread has this many words or groups in flight, the oldest land with no wait.
const IN_FLIGHT_LIMIT: usize = 4096;

/// The copies that one thread has in flight.
#[derive(Default)]
pub struct CopyQueue {
    /// The words that have been read and not yet written, oldest first.
    words: VecDeque<(Pointer, Word)>,
    /// How many words have been written so far, and how many must be for each group to be complete.
    landed: usize,
    group_ends: VecDeque<usize>,
}

impl CopyQueue {
    fn commit(&mut self) {
        self.group_ends.push_back(self.landed + self.words.len());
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
            let size = self.warp.registers.row(op.sources[2])[0] as usize;
            self.count_access(op.sources[0], to, size, lanes);
            self.count_access(op.sources[1], from, size, lanes);
        }
        for lane in lanes_of(lanes) {
            match *action {
                Async::Copy { to, from, bulk } => self.start_copy(op, [&to, &from], bulk, lane)?,
                Async::Commit => {
                    self.warp.copies[lane].commit();
                    self.finish_copies(lane, IN_FLIGHT_LIMIT)?;
                }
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
            let word = self.read_start(lane, from.plus(offset), read.saturating_sub(offset))?;
            if bulk {
                self.write_word(lane, to.plus(offset), 4, Touch::write(Order::Plain), word)?;
            } else {
                self.warp.copies[lane]
                    .words
                    .push_back((to.plus(offset), word));
            }
        }
        let queue = &self.warp.copies[lane];
        self.land(
            lane,
            queue.landed + queue.words.len().saturating_sub(IN_FLIGHT_LIMIT),
        )
    }

    /// The word at `from`, with zeros for all but its first `length` bytes.
    fn read_start(&mut self, lane: usize, from: Pointer, length: usize) -> Outcome<Word> {
        match length {
            0 => Ok(Word::default()),
            3 => {
                let low = self.read_word(lane, from, 2, Order::Plain)?;
                let high = self.read_word(lane, from.plus(2), 1, Order::Plain)?;
                Ok((low.bits | high.bits << 16).into())
            }
            _ => self.read_word(lane, from, length.min(4), Order::Plain),
        }
    }

    /// Completes all but the newest `pending` groups.
    fn finish_copies(&mut self, lane: usize, pending: usize) -> Outcome {
        let ends = &mut self.warp.copies[lane].group_ends;
        let end = ends.drain(..ends.len().saturating_sub(pending)).next_back();
        self.land(lane, end.unwrap_or(0))
    }

    /// Writes words until `total` have landed.
    fn land(&mut self, lane: usize, total: usize) -> Outcome {
        while self.warp.copies[lane].landed < total
            && let Some((pointer, word)) = self.warp.copies[lane].words.pop_front()
        {
            self.warp.copies[lane].landed += 1;
            self.write_word(lane, pointer, 4, Touch::write(Order::Plain), word)?;
        }
        Ok(())
    }
}

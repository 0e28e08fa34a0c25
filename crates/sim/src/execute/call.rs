//! Calls, returns and the stack.
//!
//! A function's local variables and parameters lie in a frame on its thread's stack. Its
//! registers have fixed slots, which only a recursive call has to save.

use warpcc_sim_decode::address::STACK_BASE;
use warpcc_sim_decode::{Call, Callee, Kind, Op, Passed, Slot};

use crate::FaultKind;
use crate::fault::{Outcome, stop};
use crate::machine::Machine;
use crate::registers::{first_lane, lanes_of, lanes_where};
use crate::unset::Word;
use crate::warp::State;

/// The most local memory that a GPU gives a thread.
pub const STACK_LIMIT: u64 = 512 * 1024;
/// The deepest that calls may nest, even with empty frames.
pub const CALL_DEPTH_LIMIT: usize = 4096;

/// What one thread needs to return from a call.
pub struct Frame {
    caller_frame: u64,
    caller_stack_size: usize,
    /// The callee's registers, if an earlier call of it is in progress.
    saved: Vec<Word>,
}

/// An argument or a result, in pieces of 8 bytes.
pub type Value = Vec<Word>;

impl Machine<'_, '_> {
    #[inline(never)]
    pub fn call(&mut self, op: &Op, call: &Call, mut lanes: u32) -> Outcome {
        match call.callee {
            Callee::Routine(routine) => return self.enter_function(call, routine, lanes),
            Callee::Pointer => {}
            _ => return lanes_of(lanes).try_for_each(|lane| self.call_runtime(call, lane)),
        }
        let pointers = *self.warp.registers.row(op.sources[0]);
        while let Some(first) = lanes_of(lanes).next() {
            let routine = self
                .kernel
                .program
                .routines
                .iter()
                .position(|routine| routine.address == pointers[first]);
            let routine = routine
                .filter(|&routine| routine != 0)
                .ok_or_else(|| stop(first, FaultKind::BadTarget(pointers[first])))?;
            let together = lanes_where(lanes, |lane| pointers[lane] == pointers[first]);
            self.enter_function(call, routine, together)?;
            lanes &= !together;
        }
        Ok(())
    }

    fn enter_function(&mut self, call: &Call, number: usize, lanes: u32) -> Outcome {
        let routine = &self.kernel.program.routines[number];
        if self.group.calls.len() == CALL_DEPTH_LIMIT {
            return Err(stop(first_lane(lanes), FaultKind::StackOverflow));
        }
        let is_recursive = self.group.calls.iter().any(|&(_, caller)| caller == number);
        let to_save = if is_recursive {
            &routine.slots[..]
        } else {
            &[]
        };
        for lane in lanes_of(lanes) {
            let arguments = self.take_values(&call.arguments, lane);
            self.warp.frames[lane].push(Frame {
                caller_frame: self.warp.registers.row(Slot::FRAME)[lane],
                caller_stack_size: self.warp.stacks[lane].bytes.len(),
                saved: to_save
                    .iter()
                    .map(|&slot| self.warp.registers.get(slot, lane))
                    .collect(),
            });
            self.warp.registers.row_mut(Slot::FRAME)[lane] =
                self.grow_stack(lane, routine.frame_size, routine.frame_align)?;
            self.give_values(&routine.params, &arguments, lane);
        }
        let pc = self.pc;
        self.split(lanes, routine.entry, State::Ready)
            .calls
            .push((pc, number));
        Ok(())
    }

    #[inline(never)]
    pub fn leave_function(&mut self, lanes: u32) -> Outcome {
        let Some(&(call_pc, number)) = self.group.calls.last() else {
            self.exit(lanes);
            return Ok(());
        };
        let routine = &self.kernel.program.routines[number];
        let Kind::Call(call) = &self.op_at(call_pc).kind else {
            unreachable!("only a call enters a function")
        };
        for lane in lanes_of(lanes) {
            let results = self.take_values(&routine.results, lane);
            let frame = self.warp.frames[lane]
                .pop()
                .expect("each call in progress has a frame");
            for (&slot, word) in routine.slots.iter().zip(frame.saved) {
                self.warp.registers.set(slot, lane, word);
            }
            self.warp.registers.row_mut(Slot::FRAME)[lane] = frame.caller_frame;
            self.warp.stacks[lane].resize(frame.caller_stack_size);
            self.give_values(&call.results, &results, lane);
        }
        self.split(lanes, call_pc + 1, State::Ready).calls.pop();
        Ok(())
    }

    /// The offset and size of each piece of a variable in the running frame, as far as the stack goes.
    fn pieces(
        &self,
        offset: u64,
        size: u64,
        lane: usize,
    ) -> impl Iterator<Item = (usize, usize)> + use<> {
        let start = (self.warp.registers.row(Slot::FRAME)[lane] - STACK_BASE + offset) as usize;
        let end = start
            .saturating_add(size as usize)
            .min(self.warp.stacks[lane].bytes.len());
        (start..end)
            .step_by(8)
            .map(move |piece| (piece, (end - piece).min(8)))
    }

    pub fn take_values(&self, places: &[Passed], lane: usize) -> Vec<Value> {
        let take = |place: &Passed| match *place {
            Passed::Slot(slot) => vec![self.warp.registers.get(slot, lane)],
            Passed::Frame { offset, size } => self
                .pieces(offset, size, lane)
                .map(|(piece, size)| self.warp.stacks[lane].get(piece, size))
                .collect(),
        };
        places.iter().map(take).collect()
    }

    pub fn give_values(&mut self, places: &[Passed], values: &[Value], lane: usize) {
        for (place, value) in places.iter().zip(values) {
            match *place {
                Passed::Slot(slot) => {
                    self.warp
                        .registers
                        .set(slot, lane, value.first().copied().unwrap_or_default())
                }
                Passed::Frame { offset, size } => {
                    for ((piece, size), &word) in self.pieces(offset, size, lane).zip(value) {
                        self.warp.stacks[lane].put(piece, size, word);
                    }
                }
            }
        }
    }

    /// Adds unset bytes to a lane's stack, and returns their local address.
    fn grow_stack(&mut self, lane: usize, size: u64, align: u64) -> Outcome<u64> {
        let stack = &mut self.warp.stacks[lane];
        let start = (stack.bytes.len() as u64).next_multiple_of(align.clamp(1, STACK_LIMIT));
        if start.saturating_add(size) > STACK_LIMIT {
            return Err(stop(lane, FaultKind::StackOverflow));
        }
        stack.resize((start + size) as usize);
        Ok(STACK_BASE + start)
    }

    /// `alloca`, `stacksave` and `stackrestore`.
    #[inline(never)]
    pub fn adjust_stack(&mut self, op: &Op, lanes: u32) -> Outcome {
        for lane in lanes_of(lanes) {
            let source =
                |index: usize| u64::from(self.warp.registers.row(op.sources[index])[lane] as u32);
            let size = self.warp.stacks[lane].bytes.len();
            let address = match op.kind {
                Kind::Alloca => self.grow_stack(lane, source(0), source(1))?,
                Kind::StackSave => STACK_BASE + size as u64,
                _ => {
                    let kept = size.min(source(0).wrapping_sub(STACK_BASE) as usize);
                    self.warp.stacks[lane].resize(kept);
                    continue;
                }
            };
            self.warp.registers.row_mut(op.results[0])[lane] = address;
        }
        Ok(())
    }
}

//! Loads, stores and atomics.

use warpcc_ptx::{Space, Type};
use warpcc_sim_decode::{Access, AtomicOp, FloatMode, Op, Order, Scalar, Slot};

use crate::Bias;
use crate::fault::Outcome;
use crate::machine::Machine;
use crate::memory::Pointer;
use crate::race::Touch;
use crate::registers::{first_lane, lanes_of, ones};
use crate::scalar::evaluate;
use crate::scalar::integer::sign_extend;
use crate::unset::{Origin, Word};

impl Machine<'_, '_> {
    /// Where a lane's access points.
    #[inline]
    pub fn pointer(&self, base: Slot, access: &Access, lane: usize) -> Pointer {
        let address = self.warp.registers.row(base)[lane].wrapping_add_signed(access.offset);
        Pointer::new(access.space, address & access.address_mask)
    }

    #[inline(never)]
    pub fn load(&mut self, op: &Op, access: &Access, lanes: u32) -> Outcome {
        let size = access.ty.bytes() as usize;
        self.count_access(op.sources[0], access, size * op.results.len(), lanes);
        if access.order != Order::Plain {
            return self.load_strongly(op, access, lanes);
        }
        if size == 4
            && op.results.len() == 1
            && !access.ty.is_signed()
            && self.load_words(op, access, lanes)?
        {
            return Ok(());
        }
        self.load_by_lane(op, access, lanes)
    }

    fn load_strongly(&mut self, op: &Op, access: &Access, lanes: u32) -> Outcome {
        let pointer = self.pointer(op.sources[0], access, first_lane(lanes));
        self.load_by_lane(op, access, lanes)?;
        self.acquire(
            pointer,
            self.warp.registers.row(op.results[0])[first_lane(lanes)],
        );
        Ok(())
    }

    #[inline(never)]
    fn load_by_lane(&mut self, op: &Op, access: &Access, lanes: u32) -> Outcome {
        let (size, signed) = (access.ty.bytes() as usize, access.ty.is_signed());
        for lane in lanes_of(lanes) {
            let pointer = self.pointer(op.sources[0], access, lane);
            self.check_aligned(lane, pointer, size * op.results.len())?;
            for (index, &result) in op.results.iter().enumerate() {
                let mut word = self.read(lane, pointer.plus(index * size), size, access.order)?;
                if signed {
                    word.bits = sign_extend(word.bits, size as u32 * 8).cast_unsigned();
                }
                self.warp.registers.set(result, lane, word);
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub fn store(&mut self, op: &Op, access: &Access, lanes: u32) -> Outcome {
        let (size, values) = (access.ty.bytes() as usize, &op.sources[1..]);
        self.count_access(op.sources[0], access, size * values.len(), lanes);
        if access.order == Order::Release {
            self.release();
        }
        for lane in lanes_of(lanes) {
            let pointer = self.pointer(op.sources[0], access, lane);
            self.check_aligned(lane, pointer, size * values.len())?;
            if pointer.space == Space::Global && self.warp.registers.may_hold_unset() {
                self.check_stored_values(values, size, lane)?;
            }
            for (index, &value) in values.iter().enumerate() {
                let word = self.warp.registers.get(value, lane);
                self.write(
                    lane,
                    pointer.plus(index * size),
                    size,
                    Touch::write(access.order),
                    word,
                )?;
            }
        }
        Ok(())
    }

    /// Unset bits may leave for global memory only as padding: merely copied, and beside set ones.
    #[inline(never)]
    fn check_stored_values(&self, values: &[Slot], size: usize, lane: usize) -> Outcome {
        let width = ones(size as u32 * 8);
        let mut unset = values
            .iter()
            .map(|&value| self.warp.registers.get(value, lane).unset);
        let nothing_is_set = unset.clone().all(|unset| unset.bits & width == width);
        let used = unset.find(|unset| {
            unset.bits & width != 0
                && (nothing_is_set || unset.origin.is_some_and(|origin| origin.computed))
        });
        used.map_or(Ok(()), |unset| Err(self.used_unset(lane, unset)))
    }

    /// [`Machine::read`], for callers that do not need their own inlined copy of it.
    #[inline(never)]
    pub fn read_word(
        &mut self,
        lane: usize,
        pointer: Pointer,
        size: usize,
        order: Order,
    ) -> Outcome<Word> {
        self.check_aligned(lane, pointer, size)?;
        self.read(lane, pointer, size, order)
    }

    /// The same for [`Machine::write`].
    #[inline(never)]
    pub fn write_word(
        &mut self,
        lane: usize,
        pointer: Pointer,
        size: usize,
        touch: Touch,
        word: Word,
    ) -> Outcome {
        self.check_aligned(lane, pointer, size)?;
        self.write(lane, pointer, size, touch, word).map(drop)
    }

    #[inline(never)]
    pub fn atomic(&mut self, op: &Op, access: &Access, atomic: AtomicOp, lanes: u32) -> Outcome {
        let size = access.ty.bytes() as usize;
        self.count_access(op.sources[0], access, size, lanes);
        if access.order == Order::Release {
            self.release();
        }
        let (signals, polls) = (self.grid.signals, self.warp.repeated_polls);
        for lane in lanes_of(lanes) {
            let pointer = self.pointer(op.sources[0], access, lane);
            let old = self.read_word(lane, pointer, size, Order::Strong)?;
            let [operand, replacement] = [1, 2].map(|index| {
                self.warp.registers.row(op.sources[index])[lane] & ones(access.ty.bits())
            });
            let mut new = Word::from(combine(
                atomic,
                pointer.space,
                old.bits,
                operand,
                replacement,
            ));
            if old.unset.bits != 0 && !matches!(atomic, AtomicOp::Exchange) {
                new.unset = old.unset;
                new.unset.origin = old.unset.origin.map(|origin| Origin {
                    computed: true,
                    ..origin
                });
            }
            self.write_word(lane, pointer, size, Touch::READ_MODIFY_WRITE, new)?;
            self.warp.registers.set(op.results[0], lane, old);
            if lanes >> lane == 1 {
                self.acquire(pointer, old.bits);
            }
        }
        // An atomic that changed memory was not merely polling.
        if self.grid.signals != signals {
            self.warp.repeated_polls = polls;
        }
        Ok(())
    }

    #[inline(never)]
    pub fn wide_exchange(&mut self, op: &Op, access: &Access, lanes: u32) -> Outcome {
        self.count_access(op.sources[0], access, 16, lanes);
        if access.order == Order::Release {
            self.release();
        }
        let (values, expected) = op.sources[1..].split_at(2);
        for lane in lanes_of(lanes) {
            let pointer = self.pointer(op.sources[0], access, lane);
            self.check_aligned(lane, pointer, 16)?;
            let old = [
                self.read_word(lane, pointer, 8, Order::Strong)?,
                self.read_word(lane, pointer.plus(8), 8, Order::Strong)?,
            ];
            let registers = &self.warp.registers;
            let mut halves = expected.iter().zip(old);
            let new = match halves.all(|(&slot, half)| registers.row(slot)[lane] == half.bits) {
                true => [0, 1].map(|half| registers.get(values[half], lane)),
                false => old,
            };
            for half in 0..2 {
                let place = pointer.plus(8 * half);
                self.write_word(lane, place, 8, Touch::READ_MODIFY_WRITE, new[half])?;
                self.warp.registers.set(op.results[half], lane, old[half]);
            }
            if lanes >> lane == 1 {
                self.acquire(pointer, old[0].bits);
            }
        }
        Ok(())
    }
}

/// What an atomic stores.
fn combine(atomic: AtomicOp, space: Space, old: u64, operand: u64, replacement: u64) -> u64 {
    match atomic {
        // Adding floats flushes subnormals in global memory, but not in shared memory.
        AtomicOp::Apply(Scalar::Float(op, Type::F32, mode)) => {
            let scalar = Scalar::Float(
                op,
                Type::F32,
                FloatMode {
                    flush: space == Space::Global,
                    ..mode
                },
            );
            evaluate(&scalar, [old, operand, 0, 0], Bias::Nearest)
        }
        AtomicOp::Apply(scalar) => evaluate(&scalar, [old, operand, 0, 0], Bias::Nearest),
        AtomicOp::Exchange => operand,
        AtomicOp::CompareExchange if old == operand => replacement,
        AtomicOp::CompareExchange => old,
        AtomicOp::Increment if old >= operand => 0,
        AtomicOp::Increment => old + 1,
        AtomicOp::Decrement if old == 0 || old > operand => operand,
        AtomicOp::Decrement => old - 1,
    }
}

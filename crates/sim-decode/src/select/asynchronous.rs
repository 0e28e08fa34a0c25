//! Asynchronous copies, and the `mbarrier` objects that wait for them.

use warpcc_ptx::{Operand, Space, Type};

use super::{Form, UNKNOWN};
use crate::decoder::{Decoded, Decoder};
use crate::{Access, Async, IntegerOp, Kind, MemoryBarrierOp, Order, Scalar, Slot};

impl Decoder<'_, '_> {
    pub(super) fn copy(&mut self, form: &Form<'_>) -> Decoded {
        if form.has("tensor") || form.has("reduce") {
            return Err(UNKNOWN.into());
        }
        if form.has("mbarrier") {
            return self.arrive_after_copies(form);
        }
        let bulk = form.has("bulk");
        let kind = match form.operands {
            _ if form.has("prefetch") || bulk && form.operands.len() < 3 => Kind::Nothing,
            [] if form.has("commit_group") => Kind::Async(Async::Commit),
            [] if form.has("wait_all") => Kind::Async(Async::WaitAll),
            [Operand::Int(pending)] => Kind::Async(Async::Wait(*pending as usize)),
            _ => return self.start_copy(form, bulk),
        };
        self.bare(kind)
    }

    fn start_copy(&mut self, form: &Form<'_>, bulk: bool) -> Decoded {
        let (to_base, to) = self.address(form.operand(0)?, form.space(), Type::B8)?;
        let (from_base, from) = self.address(form.operand(1)?, form.spaces().nth(1), Type::B8)?;
        if !bulk && !matches!(form.operand(2)?, Operand::Int(4 | 8 | 16)) {
            return Err("`cp.async` copies 4, 8 or 16 bytes".into());
        }
        let size = self.source(form.operand(2)?, Type::U32)?;
        let operands =
            &form.operands[..form.operands.len() - usize::from(form.has("L2::cache_hint"))];
        let read = match operands.get(3).filter(|_| !bulk) {
            None => size,
            Some(&Operand::Register(ignore))
                if self.function.register_type(ignore) == Type::Pred =>
            {
                let sources = [self.constant(0), size, self.register(ignore)];
                self.compute(Scalar::Select, &sources)
            }
            Some(operand) => self.source(operand, Type::U32)?,
        };
        self.emit(
            Kind::Async(Async::Copy { to, from, bulk }),
            &[],
            &[to_base, from_base, size, read],
        );
        if form.has("mbarrier::complete_tx::bytes") {
            let barrier = self.address(form.operand(3)?, Some(Space::Shared), Type::B64)?;
            self.on_barrier(
                barrier,
                MemoryBarrierOp::Transact { complete: true },
                Slot::SINK,
                size,
            );
        }
        Ok(())
    }

    /// Without `.noinc` the instruction expects its own arrival, which leaves the count unchanged.
    fn arrive_after_copies(&mut self, form: &Form<'_>) -> Decoded {
        self.emit(Kind::Async(Async::WaitAll), &[], &[]);
        let barrier = self.address(form.operand(0)?, form.space(), Type::B64)?;
        let count = self.constant(form.has("noinc").into());
        self.on_barrier(
            barrier,
            MemoryBarrierOp::Arrive { drop: false },
            Slot::SINK,
            count,
        );
        Ok(())
    }

    fn on_barrier(
        &mut self,
        (base, access): (Slot, Access),
        op: MemoryBarrierOp,
        result: Slot,
        operand: Slot,
    ) {
        self.emit(
            Kind::MemoryBarrier(
                Access {
                    order: Order::Release,
                    ..access
                },
                op,
            ),
            &[result],
            &[base, operand],
        );
    }

    pub(super) fn memory_barrier(&mut self, form: &Form<'_>) -> Decoded {
        use MemoryBarrierOp::*;
        if form.has("inval") {
            return self.bare(Kind::Nothing);
        }
        if form.has("pending_count") {
            let sources = [
                self.source(form.operand(1)?, Type::B64)?,
                self.constant((1 << 20) - 1),
            ];
            return self.assign(form, Scalar::Integer(IntegerOp::And, Type::B32), &sources);
        }
        let test = Test {
            parity: form.has("parity"),
        };
        let op = form.require(&[
            ("init", Init),
            ("arrive", Arrive { drop: false }),
            ("arrive_drop", Arrive { drop: true }),
            ("expect_tx", Transact { complete: false }),
            ("complete_tx", Transact { complete: true }),
            ("test_wait", test),
            ("try_wait", test),
        ])?;
        let first = usize::from(matches!(op, Arrive { .. } | Test { .. }));
        let result = if first == 1 {
            self.result(form.operand(0)?)?
        } else {
            Slot::SINK
        };
        let barrier = self.address(form.operand(first)?, form.space(), Type::B64)?;
        let mut operand = self.source_or(form.operands.get(first + 1), 1)?;
        if matches!(op, Arrive { .. }) && form.has("expect_tx") {
            self.on_barrier(barrier, Transact { complete: false }, Slot::SINK, operand);
            operand = self.constant(1);
        }
        self.on_barrier(barrier, op, result, operand);
        Ok(())
    }
}

//! Loads, stores, atomics, asynchronous copies, `mbarrier` objects and the stack.

use warpcc_ptx::{Opcode, Operand, Space, Type};

use super::{Form, UNKNOWN};
use crate::decoder::{Decoded, Decoder};
use crate::operands::BAD_OPERAND;
use crate::{
    Access, Async, AtomicOp, Extremum, FloatMode, FloatOp, IntegerOp, Kind, MemoryBarrierOp, Order,
    Scalar, Slot,
};

impl Form<'_> {
    fn order(&self) -> Option<Order> {
        use Order::{Release, Strong};
        self.choose(&[
            ("volatile", Strong),
            ("relaxed", Strong),
            ("acquire", Strong),
            ("release", Release),
            ("acq_rel", Release),
        ])
    }

    /// The operation that an atomic or a `redux` combines two values with.
    pub(super) fn combiner(&self, ty: Type) -> Decoded<Scalar> {
        if ty.is_float() {
            let extremum = Extremum {
                keeps_nan: self.has("NaN"),
                xor_sign: false,
            };
            let op = self.require(&[
                ("add", FloatOp::Add),
                ("min", FloatOp::Min(extremum)),
                ("max", FloatOp::Max(extremum)),
            ])?;
            return Ok(Scalar::Float(op, ty, FloatMode::default()));
        }
        use IntegerOp::*;
        let op = self.require(&[
            ("add", Add),
            ("min", Min),
            ("max", Max),
            ("and", And),
            ("or", Or),
            ("xor", Xor),
        ])?;
        Ok(Scalar::Integer(op, ty))
    }
}

impl Decoder<'_, '_> {
    pub(super) fn load_or_store(&mut self, form: &Form<'_>) -> Decoded {
        if form.has("async") || form.has("bulk") {
            return Err(UNKNOWN.into());
        }
        let ty = Some(form.ty(0)?)
            .filter(|&ty| ty != Type::B128)
            .unwrap_or(Type::B64);
        let is_store = form.opcode == Opcode::St;
        let (base, mut access) =
            self.address(form.operand(usize::from(!is_store))?, form.space(), ty)?;
        access.order = form.order().unwrap_or(Order::Plain);
        let elements = match is_store {
            true => self.source_elements(form.operand(1)?, ty)?,
            false => self.result_elements(form.operand(0)?)?,
        };
        if ![1, 2, 4, 8].contains(&elements.len()) {
            return Err(BAD_OPERAND.into());
        }
        if is_store {
            self.emit(Kind::Store(access), &[], &[&[base], &elements[..]].concat());
        } else {
            self.emit(Kind::Load(access), &elements, &[base]);
        }
        Ok(())
    }

    /// A vector atomic is one atomic for each element.
    pub(super) fn atomic(&mut self, form: &Form<'_>) -> Decoded {
        let ty = form.ty(0)?;
        if form.has("async") {
            return Err(UNKNOWN.into());
        }
        if ty == Type::B128 {
            return self.wide_exchange(form);
        }
        let special = form.choose(&[
            ("exch", AtomicOp::Exchange),
            ("cas", AtomicOp::CompareExchange),
            ("inc", AtomicOp::Increment),
            ("dec", AtomicOp::Decrement),
        ]);
        let op = special.map_or_else(|| form.combiner(ty).map(AtomicOp::Apply), Ok)?;
        let first = usize::from(form.opcode == Opcode::Atom);
        let (base, mut access) = self.address(form.operand(first)?, form.space(), ty)?;
        access.order = form.order().unwrap_or(Order::Strong);
        let results = if first == 1 {
            self.result_elements(form.operand(0)?)?
        } else {
            Vec::new()
        };
        for (index, operand) in self
            .source_elements(form.operand(first + 1)?, ty)?
            .into_iter()
            .enumerate()
        {
            let replacement = if form.has("cas") {
                self.source(form.operand(first + 2)?, ty)?
            } else {
                operand
            };
            let result = results.get(index).copied().unwrap_or(Slot::SINK);
            self.emit(
                Kind::Atomic(access, op),
                &[result],
                &[base, operand, replacement],
            );
            access.offset = access.offset.wrapping_add(ty.bytes().into());
        }
        Ok(())
    }

    fn wide_exchange(&mut self, form: &Form<'_>) -> Decoded {
        let compares = form.require(&[("exch", false), ("cas", true)])?;
        let (base, mut access) = self.address(form.operand(1)?, form.space(), Type::B64)?;
        access.order = form.order().unwrap_or(Order::Strong);
        let mut sources = vec![base];
        sources.extend(self.source_elements(form.operand(2 + usize::from(compares))?, Type::B64)?);
        if compares {
            sources.extend(self.source_elements(form.operand(2)?, Type::B64)?);
        }
        let results = self.result_elements(form.operand(0)?)?;
        if results.len() != 2 || sources.len() != 3 + 2 * usize::from(compares) {
            return Err(BAD_OPERAND.into());
        }
        self.emit(Kind::WideExchange(access), &results, &sources);
        Ok(())
    }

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

    pub(super) fn stack(&mut self, form: &Form<'_>) -> Decoded {
        if form.opcode == Opcode::StackRestore {
            let top = self.source(form.operand(0)?, Type::U64)?;
            self.emit(Kind::StackRestore, &[], &[top]);
            return Ok(());
        }
        let result = self.result(form.operand(0)?)?;
        if form.opcode == Opcode::StackSave {
            self.emit(Kind::StackSave, &[result], &[]);
        } else {
            let sources = [
                self.source(form.operand(1)?, Type::U64)?,
                self.source_or(form.operands.get(2), 8)?,
            ];
            self.emit(Kind::Alloca, &[result], &sources);
        }
        Ok(())
    }
}

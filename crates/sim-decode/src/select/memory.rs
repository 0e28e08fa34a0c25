//! Loads, stores, atomics and the stack.

use warpcc_ptx::{Opcode, Type};

use super::{Form, UNKNOWN};
use crate::decoder::{Decoded, Decoder};
use crate::operands::BAD_OPERAND;
use crate::{AtomicOp, Extremum, FloatMode, FloatOp, IntegerOp, Kind, Order, Scalar, Slot};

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
        let mut operands = self.source_elements(form.operand(first + 1)?, ty)?;
        if operands.len() > 1 {
            operands = self.copies(&operands);
        }
        for (index, operand) in operands.into_iter().enumerate() {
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

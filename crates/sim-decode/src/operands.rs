//! Turns operands into slots, emitting whatever operations that takes.

use warpcc_ptx::{Base, FunctionKind, Operand, Register, Space, SpecialRegister, Type};

use crate::decoder::{Decoded, Decoder};
use crate::linker::Storage;
use crate::select::Form;
use crate::{Access, IntegerOp, Kind, Order, Scalar, Slot, address};

pub const BAD_OPERAND: &str = "an operand is missing, or has a form that does not fit";

impl Decoder<'_, '_> {
    /// Emits a scalar operation into a temporary.
    pub fn compute(&mut self, scalar: Scalar, sources: &[Slot]) -> Slot {
        let result = self.temporary();
        self.emit(Kind::Compute(scalar), &[result], sources);
        result
    }

    pub fn compute_with(&mut self, op: IntegerOp, value: Slot, constant: u64) -> Slot {
        let constant = self.constant(constant);
        self.compute(Scalar::Integer(op, Type::U64), &[value, constant])
    }

    /// Copies sources into temporaries, for an instruction that writes a result before it has read them all.
    pub fn copies(&mut self, sources: &[Slot]) -> Vec<Slot> {
        sources
            .iter()
            .map(|&source| self.compute(Scalar::Move, &[source]))
            .collect()
    }

    /// Emits a scalar operation into the instruction's first operand.
    pub fn assign(&mut self, form: &Form<'_>, scalar: Scalar, sources: &[Slot]) -> Decoded {
        let result = self.result(form.operand(0)?)?;
        self.emit(Kind::Compute(scalar), &[result], sources);
        Ok(())
    }

    /// The slot to read an operand from. A float literal is converted to `ty`.
    pub fn source(&mut self, operand: &Operand, ty: Type) -> Decoded<Slot> {
        let value = match *operand {
            Operand::Register(register) => return Ok(self.register(register)),
            Operand::Part(register, part) => {
                return self.element(register, self.function.text(part));
            }
            Operand::Not(register) => {
                let predicate = self.register(register);
                return Ok(self.compute_with(IntegerOp::Xor, predicate, 1));
            }
            Operand::Special(register) => return Ok(self.special(register)),
            Operand::Symbol(name, offset) => return self.symbol(self.function.text(name), offset),
            Operand::Vector(ref elements) if elements.len() == 1 => {
                return self.source(&elements[0], ty);
            }
            Operand::Int(value) => value.cast_unsigned(),
            Operand::F32(bits) if ty == Type::F64 => f64::from(f32::from_bits(bits)).to_bits(),
            Operand::F64(bits) if ty.bits() == 32 => (f64::from_bits(bits) as f32).to_bits().into(),
            Operand::F32(bits) => bits.into(),
            Operand::F64(bits) => bits,
            _ => return Err(BAD_OPERAND.into()),
        };
        Ok(self.constant(value))
    }

    /// The slots of all operands after the first, which must number `count`.
    pub fn sources(&mut self, form: &Form<'_>, count: usize, ty: Type) -> Decoded<Vec<Slot>> {
        if form.operands.len() != count + 1 {
            return Err(BAD_OPERAND.into());
        }
        form.operands[1..]
            .iter()
            .map(|operand| self.source(operand, ty))
            .collect()
    }

    /// The slot of an operand that may be left out.
    pub fn source_or(&mut self, operand: Option<&Operand>, default: u64) -> Decoded<Slot> {
        match operand {
            Some(operand) => self.source(operand, Type::B64),
            None => Ok(self.constant(default)),
        }
    }

    /// One slot for each element of `{a, b}`, of a vector register, or of a lone value.
    pub fn source_elements(&mut self, operand: &Operand, ty: Type) -> Decoded<Vec<Slot>> {
        match operand {
            Operand::Vector(elements) => elements
                .iter()
                .map(|element| self.source(element, ty))
                .collect(),
            Operand::Register(register) => Ok(self.whole(*register)),
            _ => Ok(vec![self.source(operand, ty)?]),
        }
    }

    pub fn result(&mut self, operand: &Operand) -> Decoded<Slot> {
        match *operand {
            Operand::Register(register) => {
                let slot = self.register(register);
                self.written.push((register, slot));
                Ok(slot)
            }
            Operand::Part(register, part) => self.element(register, self.function.text(part)),
            Operand::Vector(ref elements) if elements.len() == 1 => self.result(&elements[0]),
            Operand::Sink => Ok(Slot::SINK),
            _ => Err(BAD_OPERAND.into()),
        }
    }

    pub fn result_elements(&mut self, operand: &Operand) -> Decoded<Vec<Slot>> {
        match operand {
            Operand::Vector(elements) if !elements.is_empty() => elements
                .iter()
                .map(|element| self.result(element))
                .collect(),
            Operand::Register(register) => self.result(operand).map(|_| self.whole(*register)),
            _ => Ok(vec![self.result(operand)?]),
        }
    }

    /// The slots of `value|predicate`, or of `value` and the sink.
    pub fn result_pair(&mut self, operand: &Operand) -> Decoded<[Slot; 2]> {
        match operand {
            Operand::Pair(pair) => Ok([self.result(&pair[0])?, self.result(&pair[1])?]),
            _ => Ok([self.result(operand)?, Slot::SINK]),
        }
    }

    fn whole(&mut self, register: Register) -> Vec<Slot> {
        let bank = self.function.bank(register.bank);
        let first = self.register(register).0;
        (0..u32::from(bank.lanes) * bank.ty.bits().div_ceil(64))
            .map(|index| Slot(first + index))
            .collect()
    }

    fn element(&mut self, register: Register, part: &str) -> Decoded<Slot> {
        let index = ["x", "y", "z", "w", "r", "g", "b", "a"]
            .iter()
            .position(|&name| name == part);
        index
            .and_then(|index| self.whole(register).get(index % 4).copied())
            .ok_or_else(|| BAD_OPERAND.into())
    }

    fn special(&mut self, register: SpecialRegister) -> Slot {
        use SpecialRegister::{Clock, Clock64, GlobalTimer};
        if !matches!(register, Clock | Clock64 | GlobalTimer) {
            return self.linker.special(register);
        }
        let now = self.temporary();
        self.emit(Kind::Clock, &[now], &[]);
        now
    }

    /// The value of a name: a rare special register, or a variable's address in its own space.
    fn symbol(&mut self, name: &str, offset: i64) -> Decoded<Slot> {
        if let Some(register) = special_in_cluster_of_one(name) {
            return Ok(self.special(register));
        }
        if let Some(value) = fixed_special(name) {
            return Ok(self.constant(value));
        }
        Ok(match self.storage(name)? {
            Storage::Fixed(_, address) => self.constant(address.wrapping_add_signed(offset)),
            Storage::Frame { offset: start, .. } => self.compute_with(
                IntegerOp::Add,
                Slot::FRAME,
                start.wrapping_add_signed(offset),
            ),
        })
    }

    /// The base slot of an address operand, and how to use it.
    pub fn address(
        &mut self,
        operand: &Operand,
        space: Option<Space>,
        ty: Type,
    ) -> Decoded<(Slot, Access)> {
        let &Operand::Address(base, offset) = operand else {
            return Err(BAD_OPERAND.into());
        };
        let mut access = Access {
            space,
            offset,
            address_mask: u64::MAX,
            ty,
            order: Order::Plain,
        };
        let base = match base {
            Base::Absolute => self.constant(0),
            Base::Register(register) => {
                if self.function.register_type(register).bits() <= 32
                    || space == Some(Space::Shared)
                {
                    access.address_mask = u32::MAX.into();
                }
                access.space = space.map(|space| self.actual_space(space));
                self.register(register)
            }
            Base::Symbol(name) => match self.storage(self.function.text(name))? {
                Storage::Fixed(home, address) => {
                    access.space = space.or(Some(home));
                    self.constant(address)
                }
                Storage::Frame { offset: start, .. } => {
                    access.space = Some(Space::Local);
                    access.offset = offset.wrapping_add_unsigned(start);
                    Slot::FRAME
                }
            },
        };
        Ok((base, access))
    }

    /// The parameters of a device function lie in its frame, which is local memory.
    pub fn actual_space(&self, space: Space) -> Space {
        if space == Space::Param && self.function.kind == FunctionKind::Func {
            Space::Local
        } else {
            space
        }
    }
}

/// The special register that `name` equals, given that each block is a cluster of its own.
fn special_in_cluster_of_one(name: &str) -> Option<SpecialRegister> {
    match name.split_once('.') {
        Some(("%clusterid", axis)) => SpecialRegister::from_text(&format!("%ctaid.{axis}")),
        Some(("%nclusterid", axis)) => SpecialRegister::from_text(&format!("%nctaid.{axis}")),
        _ => (name == "%globaltimer_lo").then_some(SpecialRegister::GlobalTimer),
    }
}

/// The special registers that never change. Two point to the workspace of a cooperative launch.
fn fixed_special(name: &str) -> Option<u64> {
    match name.split('.').next()? {
        "%envreg1" => Some(address::of_region(address::GRID_WORKSPACE_REGION) >> 32),
        "%reserved_smem_offset_begin" | "%reserved_smem_offset_0" | "%reserved_smem_offset_1" => {
            Some((address::RESERVED_SHARED_REGION as u64) << address::SHARED_SHIFT)
        }
        "%cluster_nctaid" | "%cluster_nctarank" => Some(1),
        "%cluster_ctaid"
        | "%cluster_ctarank"
        | "%is_explicit_cluster"
        | "%pm0"
        | "%pm1"
        | "%pm2"
        | "%pm3"
        | "%clock_hi"
        | "%globaltimer_hi" => Some(0),
        name => name.starts_with("%envreg").then_some(0),
    }
}

//! Loads, stores, atomic updates and fences.
//!
//! From sm_70, PTX has C++'s memory model, and an ordering is a modifier. Before that, an atomic
//! access is a volatile one with `membar` on the sides that it orders.

use super::address::Address;
use super::{Selected, Selector, parts};
use crate::{ErrorKind, types};
use warpcc_ir::{Access, Atomic, AtomicOp, Flags, Op, Ordering, Scope, Space, Type, Value};
use warpcc_ptx::{self as ptx, Comparison, Instruction, Modifier, Opcode, Operand};
use warpcc_target::PtxVersion;

impl Selector<'_> {
    pub fn load(&mut self, inst: Value, access: Access) -> Selected {
        let ty = self.func.ty(inst);
        let address = self.address(self.func.operand(inst, 0));
        let is_invariant = access.is_plain() && self.func.flags(inst).contains(Flags::INVARIANT);
        let instruction = self.begin_access(Opcode::Ld, access, address, ty)?;
        let instruction =
            instruction.with_if(is_invariant && address.space == Space::Global, Modifier::Nc);
        if let Some(&extension) = self.extended_loads.get(&inst) {
            let signed = self.func.op(extension) == Op::SEXT;
            self.define(
                extension,
                instruction
                    .with(types::integer(ty.bits(), signed))
                    .arg(address),
            );
        } else {
            let registers = (0..parts(ty).len() as u32)
                .map(|part| self.part_of(inst, part).into())
                .collect();
            self.write(
                bundle(registers),
                with_shape(instruction, ty, true).arg(address),
            );
        }
        self.end_access(access.atomic);
        Ok(())
    }

    pub fn store(&mut self, inst: Value, access: Access) -> Selected {
        let value = self.func.operand(inst, 1);
        let address = self.address(self.func.operand(inst, 0));
        if matches!(address.space, Space::Constant | Space::Param) {
            return Err(read_only(address.space));
        }
        let stored = self.stored_operand(value);
        let instruction = self.begin_access(Opcode::St, access, address, self.func.ty(value))?;
        self.effect(
            with_shape(instruction, self.func.ty(value), false)
                .arg(address)
                .arg(stored),
        );
        Ok(())
    }

    /// A store ignores the upper bits of its register, so a truncation is free.
    pub fn stored_operand(&mut self, value: Value) -> Operand {
        match (self.func.ty(value), self.func.view(value)) {
            (Type::Ptr(Space::Shared), _) => self.read_widened(value),
            (_, (Op::TRUNC, &[wide])) if self.func.ty(wide) == Type::I32 => {
                self.read_register(wide).into()
            }
            (ty, _) => bundle(
                (0..parts(ty).len() as u32)
                    .map(|part| self.read_part(value, part))
                    .collect(),
            ),
        }
    }

    /// A load or a store up to its state space. Memory that no other thread writes has no ordering.
    fn begin_access(
        &mut self,
        opcode: Opcode,
        access: Access,
        address: Address,
        ty: Type,
    ) -> Result<Instruction, ErrorKind> {
        let mut instruction = Instruction::new(opcode);
        if matches!(
            address.space,
            Space::Generic | Space::Global | Space::Shared
        ) {
            match access.atomic {
                Some(_) if ty.bits() > 64 => return Err(too_wide()),
                Some(atomic) if self.arch() >= 70 => {
                    let strongest = if opcode == Opcode::Ld {
                        Modifier::Acquire
                    } else {
                        Modifier::Release
                    };
                    self.fence_before(atomic);
                    let order = if atomic.ordering == Ordering::Relaxed {
                        Modifier::Relaxed
                    } else {
                        strongest
                    };
                    instruction = instruction.with(order).with(self.scope(atomic.scope));
                }
                Some(atomic) => {
                    self.fence_before(atomic);
                    instruction = instruction.with(Modifier::Volatile);
                }
                None => instruction = instruction.with_if(access.volatile, Modifier::Volatile),
            }
        }
        Ok(instruction.with_all(types::state_space(address.space)))
    }

    fn fence_before(&mut self, atomic: Atomic) {
        match atomic.ordering {
            Ordering::Sequential => self.fence(atomic),
            Ordering::Release | Ordering::AcquireRelease if self.arch() < 70 => self.fence(atomic),
            _ => {}
        }
    }

    fn end_access(&mut self, atomic: Option<Atomic>) {
        if let Some(atomic) = atomic
            && self.arch() < 70
            && !matches!(atomic.ordering, Ordering::Relaxed | Ordering::Release)
        {
            self.memory_barrier(atomic.scope);
        }
    }

    pub fn fence(&mut self, atomic: Atomic) {
        if self.arch() < 70 {
            return self.memory_barrier(atomic.scope);
        }
        let strength = if atomic.ordering == Ordering::Sequential {
            Modifier::Sc
        } else {
            Modifier::AcqRel
        };
        self.effect(
            Instruction::new(Opcode::Fence)
                .with(strength)
                .with(self.scope(atomic.scope)),
        );
    }

    pub fn memory_barrier(&mut self, scope: Scope) {
        self.effect(match self.scope(scope) {
            Modifier::Cluster => Instruction::new(Opcode::Fence)
                .with(Modifier::Sc)
                .with(Modifier::Cluster),
            Modifier::Gpu => Instruction::new(Opcode::Membar).with(Modifier::Gl),
            level => Instruction::new(Opcode::Membar).with(level),
        });
    }

    /// Where there are no clusters, each block is one.
    fn scope(&self, scope: Scope) -> Modifier {
        match scope {
            Scope::Cluster if self.arch() >= 90 => Modifier::Cluster,
            Scope::Block | Scope::Cluster => Modifier::Cta,
            Scope::Device => Modifier::Gpu,
            Scope::System => Modifier::Sys,
        }
    }

    /// Where the result is unused, ptxas makes a `red`, which the thread does not wait for.
    pub fn atomic(&mut self, inst: Value) -> Selected {
        let (op, atomic) = match self.func.op(inst) {
            Op::AtomicRmw(op, atomic) => (Some(op), atomic),
            Op::CmpXchg(atomic) => (None, atomic),
            other => unreachable!("{other:?} is not an atomic update"),
        };
        let values = &self.func.operands(inst)[1..];
        let ty = self.func.ty(values[0]);
        let address = self.atomic_address(self.func.operand(inst, 0), ty)?;
        let operands: Vec<Operand> = values.iter().map(|&value| self.read(value)).collect();
        let order = ordering_modifier(atomic.ordering).filter(|_| self.arch() >= 70);
        self.fence_before(atomic);
        let instruction = Instruction::new(Opcode::Atom)
            .with_all(order)
            .with_if(
                atomic.scope != Scope::Device && self.arch() >= 60,
                self.scope(atomic.scope),
            )
            .with_all(types::state_space(address.space));
        let instruction = self
            .with_update(instruction, op, ty)
            .arg(address)
            .args(operands.iter().cloned());
        self.define(inst, instruction);
        self.end_access(Some(atomic));
        if op.is_none()
            && self
                .func
                .users(inst)
                .any(|field| self.func.op(field) == Op::Extract(1))
        {
            let (old, succeeded) = (self.part_of(inst, 0), self.part_of(inst, 1));
            let test = Instruction::new(Opcode::Setp)
                .with(Comparison::Eq)
                .with(types::untyped(ty.bits()));
            self.write(succeeded, test.arg(old).arg(operands[0].clone()));
        }
        Ok(())
    }

    /// `atom` cannot name the local space, so a generic pointer to an alloca stays generic.
    fn atomic_address(&mut self, pointer: Value, ty: Type) -> Result<Address, ErrorKind> {
        let address = self.address(pointer);
        match address.space {
            _ if ty.bits() > 64 || parts(ty).len() > 1 => Err(too_wide()),
            Space::Constant | Space::Param => Err(read_only(address.space)),
            Space::Local => Ok(Address {
                space: Space::Generic,
                base: self.read_register(pointer).into(),
                offset: 0,
            }),
            _ => Ok(address),
        }
    }

    /// Adds the operation and its type; `None` is compare-and-swap.
    fn with_update(
        &mut self,
        instruction: Instruction,
        op: Option<AtomicOp>,
        ty: Type,
    ) -> Instruction {
        let bits = ty.bits();
        if ty.scalar().bits() == 16 {
            self.require(PtxVersion(6, 3));
        }
        let (untyped, unsigned) = (types::untyped(bits), types::integer(bits, false));
        let (update, ty) = match op {
            None => (Modifier::Cas, untyped),
            Some(AtomicOp::Exchange) => (Modifier::Exch, untyped),
            Some(AtomicOp::And) => (Modifier::And, untyped),
            Some(AtomicOp::Or) => (Modifier::Or, untyped),
            Some(AtomicOp::Xor) => (Modifier::Xor, untyped),
            Some(AtomicOp::Add) => (Modifier::Add, unsigned),
            Some(AtomicOp::UMax) => (Modifier::Max, unsigned),
            Some(AtomicOp::UMin) => (Modifier::Min, unsigned),
            Some(AtomicOp::SMax) => (Modifier::Max, types::integer(bits, true)),
            Some(AtomicOp::SMin) => (Modifier::Min, types::integer(bits, true)),
            Some(AtomicOp::Increment) => (Modifier::Inc, unsigned),
            Some(AtomicOp::Decrement) => (Modifier::Dec, unsigned),
            Some(AtomicOp::FAdd) if ty.scalar().bits() == 16 => {
                let keeps_denormals = Modifier::Other(self.output.new_name("noftz"));
                return instruction
                    .with(Modifier::Add)
                    .with(keeps_denormals)
                    .with(types::float(ty));
            }
            Some(AtomicOp::FAdd) => (Modifier::Add, types::float(ty)),
            Some(AtomicOp::Sub) => unreachable!("an atomic subtraction is not legal"),
        };
        instruction.with(update).with(ty)
    }
}

fn ordering_modifier(ordering: Ordering) -> Option<Modifier> {
    match ordering {
        Ordering::Relaxed => None,
        Ordering::Acquire => Some(Modifier::Acquire),
        Ordering::Release => Some(Modifier::Release),
        Ordering::AcquireRelease | Ordering::Sequential => Some(Modifier::AcqRel),
    }
}

/// One operand as itself, and several in braces.
pub fn bundle(mut operands: smallvec::SmallVec<[Operand; 4]>) -> Operand {
    if operands.len() == 1 {
        operands.remove(0)
    } else {
        Operand::vector(operands)
    }
}

/// Adds the vector length and the type of an access. Of a shared address, a load reads only the
/// half that its register holds.
pub fn with_shape(instruction: Instruction, ty: Type, is_load: bool) -> Instruction {
    let mut lanes = parts(ty);
    let instruction = instruction
        .with_if(lanes.len() == 2, Modifier::V2)
        .with_if(lanes.len() == 4, Modifier::V4);
    match lanes.next() {
        Some(Type::Ptr(Space::Shared)) if is_load => instruction.with(ptx::Type::U32),
        lane => instruction.with_all(lane.map(types::memory_type)),
    }
}

fn too_wide() -> ErrorKind {
    ErrorKind::Unsupported("an atomic operation on more than 64 bits".to_owned())
}

fn read_only(space: Space) -> ErrorKind {
    ErrorKind::ReadOnlyMemory(if space == Space::Constant {
        "`__constant__` memory"
    } else {
        "the parameter space"
    })
}

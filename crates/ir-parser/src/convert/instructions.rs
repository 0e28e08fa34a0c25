//! Converts each kind of instruction but calls.

use super::body::{Binding, Body};
use super::values::integer;
use super::{Outcome, types::space};
use crate::syntax::{self, Attribute, Attributes, Instruction, Operand};
use warpcc_ir::{
    Access, Atomic, AtomicOp, BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Op, Ordering,
    Scope, Type, Value,
};

impl<'tree> Body<'_, 'tree> {
    pub fn convert(&mut self, instruction: &'tree Instruction<'tree>) -> Outcome<Binding> {
        let attributes = all_attributes(instruction);
        let flags = flags(&attributes);
        let scalars = match (instruction.opcode, &instruction.operands[..]) {
            ("call", [callee, arguments @ ..]) => {
                return self.call(callee, arguments, &instruction.attributes, flags);
            }
            ("cmpxchg", operands) => {
                let operands = self.operands(operands)?;
                return Ok(Binding::Tuple(self.insert(
                    Op::CmpXchg(atomic(&attributes)?),
                    Type::Tuple,
                    &operands,
                    flags,
                )));
            }
            ("phi", [ty]) => {
                let types = self.tables.scalar_types(&ty.ty)?;
                let phis: Vec<Value> = types
                    .into_iter()
                    .map(|ty| self.insert(Op::Phi, ty, &[], flags))
                    .collect();
                self.phis.push((instruction, phis.clone()));
                phis
            }
            ("load", [ty, address]) => self.load(&ty.ty, address, &attributes)?,
            ("store", [value, address]) => self.store(value, address, &attributes)?,
            ("select", [condition, if_true, if_false]) => {
                let condition = self.operand(condition)?;
                let pairs = self
                    .scalars(&if_true.ty, &if_true.value)?
                    .into_iter()
                    .zip(self.scalars(&if_false.ty, &if_false.value)?);
                pairs
                    .map(|(first, second)| {
                        self.insert(
                            Op::Select,
                            self.func.ty(first),
                            &[condition, first, second],
                            flags,
                        )
                    })
                    .collect()
            }
            ("extractvalue", [aggregate, path @ ..]) => self.extract_value(aggregate, path)?,
            ("insertvalue", [aggregate, member, path @ ..]) => {
                let mut scalars = self.scalars(&aggregate.ty, &aggregate.value)?;
                let range = self.member_range(&aggregate.ty, path)?;
                scalars.splice(range, self.scalars(&member.ty, &member.value)?);
                scalars
            }
            ("br" | "switch" | "ret" | "unreachable", _) => self.terminator(instruction)?,
            _ => vec![self.scalar_instruction(instruction, &attributes, flags)?],
        };
        Ok(Binding::Scalars(scalars))
    }

    fn scalar_instruction(
        &mut self,
        instruction: &Instruction<'tree>,
        attributes: &[Attribute<'tree>],
        flags: Flags,
    ) -> Outcome<Value> {
        let (opcode, operands) = (instruction.opcode, &instruction.operands[..]);
        let unsupported = || format!("unsupported: this form of `{opcode}`");
        let type_at = |index: usize| {
            self.tables
                .scalar_type(&operands.get(index).ok_or_else(unsupported)?.ty)
        };
        let lane = |index| u8::try_from(integer(index)?).map_err(|_| unsupported());
        let (op, ty, inputs) = match (opcode, operands) {
            ("getelementptr", _) => return self.element_pointer(operands, flags),
            ("alloca", [ty, count @ ..]) => return self.alloca(&ty.ty, count.first(), attributes),
            ("shufflevector", [first, second, mask]) => {
                return self.shuffle_vector(first, second, mask);
            }
            ("icmp", _) => (
                Op::ICmp(
                    attributes
                        .keyword(IntPredicate::from_keyword)
                        .ok_or_else(unsupported)?,
                ),
                Type::I1,
                operands,
            ),
            ("fcmp", _) => (
                Op::FCmp(
                    attributes
                        .keyword(FloatPredicate::from_keyword)
                        .ok_or_else(unsupported)?,
                ),
                Type::I1,
                operands,
            ),
            ("fneg", _) => (Op::FNeg, type_at(0)?, operands),
            ("freeze", _) => (Op::Freeze, type_at(0)?, operands),
            ("fence", _) => (Op::Fence(atomic(attributes)?), Type::Void, operands),
            ("atomicrmw", _) => {
                let op = attributes
                    .keyword(AtomicOp::from_keyword)
                    .ok_or_else(unsupported)?;
                (
                    Op::AtomicRmw(op, atomic(attributes)?),
                    type_at(1)?,
                    operands,
                )
            }
            ("extractelement", [_, index]) => (
                Op::ExtractLane(lane(index)?),
                type_at(0)?.scalar(),
                &operands[..1],
            ),
            ("insertelement", [_, _, index]) => {
                (Op::InsertLane(lane(index)?), type_at(0)?, &operands[..2])
            }
            (_, [_, _]) if let Some(op) = CastOp::from_keyword(opcode) => {
                (Op::Cast(op), type_at(1)?, &operands[..1])
            }
            _ => (
                Op::Binary(BinaryOp::from_keyword(opcode).ok_or_else(unsupported)?),
                type_at(0)?,
                operands,
            ),
        };
        let inputs = self.operands(inputs)?;
        Ok(self.insert(op, ty, &inputs, flags))
    }

    fn alloca(
        &mut self,
        ty: &syntax::Type<'tree>,
        count: Option<&Operand<'tree>>,
        attributes: &[Attribute<'tree>],
    ) -> Outcome<Value> {
        let shape = self.tables.layout(ty)?.shape;
        let size = count
            .map_or(Ok(1), integer)?
            .saturating_mul(shape.size.into());
        let size = u32::try_from(size).map_err(|_| "the alloca is too large")?;
        let op = Op::Alloca {
            size,
            align: attributes.align().unwrap_or(shape.align),
        };
        Ok(self.insert(op, Type::Ptr(space(attributes.space())?), &[], Flags::NONE))
    }

    /// The address, type and manner of each scalar access that stands for an access of type `ty`.
    fn accesses(
        &mut self,
        ty: &syntax::Type<'tree>,
        address: &Operand<'tree>,
        attributes: &[Attribute<'tree>],
    ) -> Outcome<Vec<(Value, Type, Access)>> {
        let (base, layout) = (self.operand(address)?, self.tables.layout(ty)?);
        let align = attributes.align().unwrap_or(layout.shape.align);
        let atomic = if attributes.has("atomic") {
            Some(atomic(attributes)?)
        } else {
            None
        };
        let access = |offset| Access {
            align: align.at_offset(offset),
            volatile: attributes.has("volatile"),
            atomic,
        };
        Ok(layout
            .scalars()?
            .into_iter()
            .map(|(offset, ty)| (self.builder().field(base, offset), ty, access(offset)))
            .collect())
    }

    fn load(
        &mut self,
        ty: &syntax::Type<'tree>,
        address: &Operand<'tree>,
        attributes: &[Attribute<'tree>],
    ) -> Outcome<Vec<Value>> {
        let accesses = self.accesses(ty, address, attributes)?.into_iter();
        Ok(accesses
            .map(|(address, ty, access)| self.insert(Op::Load(access), ty, &[address], Flags::NONE))
            .collect())
    }

    fn store(
        &mut self,
        value: &Operand<'tree>,
        address: &Operand<'tree>,
        attributes: &[Attribute<'tree>],
    ) -> Outcome<Vec<Value>> {
        let scalars = self.scalars(&value.ty, &value.value)?;
        for ((address, _, access), scalar) in self
            .accesses(&value.ty, address, attributes)?
            .into_iter()
            .zip(scalars)
        {
            self.insert(
                Op::Store(access),
                Type::Void,
                &[address, scalar],
                Flags::NONE,
            );
        }
        Ok(Vec::new())
    }

    fn member_range(
        &self,
        ty: &syntax::Type<'tree>,
        path: &[Operand<'tree>],
    ) -> Outcome<std::ops::Range<usize>> {
        self.tables
            .layout(ty)?
            .scalar_range(&path.iter().map(integer).collect::<Outcome<Vec<_>>>()?)
    }

    fn extract_value(
        &mut self,
        aggregate: &Operand<'tree>,
        path: &[Operand<'tree>],
    ) -> Outcome<Vec<Value>> {
        let types = self.tables.scalar_types(&aggregate.ty)?;
        let range = self.member_range(&aggregate.ty, path)?;
        if let syntax::Value::Local(name) = aggregate.value
            && let Binding::Tuple(tuple) = self.local(name)?
        {
            return Ok(range
                .map(|index| self.builder().extract(tuple, index as u32, types[index]))
                .collect());
        }
        Ok(self.scalars(&aggregate.ty, &aggregate.value)?[range].to_vec())
    }

    fn shuffle_vector(
        &mut self,
        first: &Operand<'tree>,
        second: &Operand<'tree>,
        mask: &Operand<'tree>,
    ) -> Outcome<Value> {
        let (sources, length) = (
            [self.operand(first)?, self.operand(second)?],
            self.tables.scalar_type(&mask.ty)?.lanes(),
        );
        let source_type = self.func.ty(sources[0]);
        let picks = match &mask.value {
            syntax::Value::Aggregate(picks) if picks.len() == length.into() => picks
                .iter()
                .map(|pick| integer(pick).unwrap_or(0))
                .collect(),
            syntax::Value::Splat(pick) => vec![integer(pick)?; length.into()],
            _ => vec![0; length.into()],
        };
        let width = i128::from(source_type.lanes());
        let mut builder = self.builder();
        let lanes = picks.iter().map(|pick| {
            builder.extract_lane(sources[usize::from(*pick >= width)], (pick % width) as u8)
        });
        let lanes: Vec<Value> = lanes.collect();
        Ok(builder.vector(
            source_type
                .scalar()
                .vector_of(length)
                .ok_or("expected a vector")?,
            &lanes,
        ))
    }

    fn terminator(&mut self, instruction: &Instruction<'tree>) -> Outcome<Vec<Value>> {
        let targets = self.targets(instruction)?;
        let mut operands = Vec::new();
        for operand in instruction
            .operands
            .iter()
            .filter(|operand| operand.ty != syntax::Type::Simple("label"))
        {
            operands.extend(self.scalars(&operand.ty, &operand.value)?);
        }
        let op = match instruction.opcode {
            "br" if operands.is_empty() => Op::Jump,
            "br" => Op::Branch,
            "switch" => Op::Switch,
            "ret" if targets.is_empty() => Op::Return,
            "unreachable" if targets.is_empty() => Op::Unreachable,
            opcode => return Err(format!("`{opcode}` takes no label")),
        };
        self.builder().terminate(op, &operands, &targets);
        Ok(Vec::new())
    }
}

/// An instruction's attributes, with the ordering that stands after the last operand of an atomic one.
fn all_attributes<'tree>(instruction: &Instruction<'tree>) -> Vec<Attribute<'tree>> {
    let trailing = instruction
        .operands
        .last()
        .filter(|_| instruction.opcode != "call");
    instruction
        .attributes
        .iter()
        .chain(trailing.into_iter().flat_map(|last| &last.attributes))
        .cloned()
        .collect()
}

fn flags(attributes: &[Attribute<'_>]) -> Flags {
    let written = Flags::KEYWORDS
        .iter()
        .filter(|entry| attributes.has(entry.1))
        .map(|entry| entry.0);
    written
        .chain(attributes.has("fast").then_some(Flags::FLOAT))
        .collect()
}

fn atomic(attributes: &[Attribute<'_>]) -> Outcome<Atomic> {
    let ordering = attributes
        .keyword(Ordering::from_keyword)
        .ok_or("expected an atomic ordering")?;
    let scope = Scope::from_keyword(attributes.argument("syncscope").unwrap_or(""))
        .ok_or("unsupported: this syncscope")?;
    Ok(Atomic { ordering, scope })
}

//! Gives inline assembly the operands that its constraints ask for.
//!
//! A constraint names a kind of register. Where the value lives in another kind, as a `float`
//! bound to `"r"` or a byte bound to `"r"` does, it is converted on the way in and on the way out.

use super::operands::Source;
use super::{Selected, Selector, parts, typed};
use crate::machine::{AsmStatement, Item, Move};
use crate::{ErrorKind, asm, types};
use warpcc_ir::{AsmId, Type, Value};
use warpcc_ptx::{self as ptx, Comparison, Instruction, Opcode, Operand, Register};

impl Selector<'_> {
    pub fn inline_asm(&mut self, inst: Value, id: AsmId) -> Selected {
        let source = self.func.asm(id);
        asm::check_operand_numbers(source)?;
        if source.constraints.iter().any(|it| it.ends_with('q')) {
            self.require_arch(70, "a 128-bit operand")?;
        }
        let versions = asm::versions(&source.text);
        self.require(match self.context.options.ptx_version {
            Some(_) => versions.needed,
            None => versions.enough,
        });
        let (result_constraints, input_constraints) =
            source.constraints.split_at(source.results.len());

        let mut results = Vec::new();
        let mut part = 0;
        for (constraint, &ty) in result_constraints.iter().zip(&source.results) {
            let (wanted, home) = (register_kind(constraint, ty)?, self.part_of(inst, part));
            let fits = wanted == self.register_types[home.index as usize];
            results.push((
                if fits {
                    home
                } else {
                    self.new_register(wanted)
                },
                part,
                ty,
            ));
            part += parts(ty).len() as u32;
        }
        let operands = results.iter().map(|result| result.0.into()).collect();
        let mut statement = AsmStatement {
            id,
            operands,
            result_count: results.len(),
            ties: Vec::new(),
        };
        for (constraint, &input) in input_constraints.iter().zip(self.func.operands(inst)) {
            let operand = match constraint
                .parse::<usize>()
                .ok()
                .and_then(|index| results.get(index))
            {
                Some(&(to, ..)) => {
                    let from = self.read_as(input, self.register_types[to.index as usize]);
                    statement.ties.push(Move { to, from });
                    to.into()
                }
                None => self.asm_input(input, constraint)?,
            };
            statement.operands.push(operand);
        }
        self.code.push(Item::Asm(Box::new(statement)));
        for (register, part, ty) in results {
            self.take_result(inst, part, ty, register);
        }
        Ok(())
    }

    fn asm_input(&mut self, input: Value, constraint: &str) -> Result<Operand, ErrorKind> {
        if matches!(constraint, "n" | "i") {
            return match self.source(input, 0) {
                Source::Bits(bit) if self.func.ty(input) == Type::I1 => {
                    Ok(Operand::Int(bit as i64))
                }
                Source::Bits(_) => Ok(self.read_bits(input)),
                Source::Part(..) => Err(ErrorKind::InlineAsm(format!(
                    "the operand for \"{constraint}\" is not a constant"
                ))),
            };
        }
        let wanted = register_kind(constraint, self.func.ty(input))?;
        let operand = self.read_as(input, wanted);
        Ok(self.force_register(operand, wanted).into())
    }

    /// `value` as what a `mov` to a register of type `wanted` can take.
    fn read_as(&mut self, value: Value, wanted: ptx::Type) -> Operand {
        let ty = self.func.ty(value);
        let instruction = match parts(ty).len() {
            1 if wanted == types::register_type(ty) => return self.read_bits(value),
            1 if ty == Type::I1 => typed(Opcode::Selp, wanted)
                .args([1i64, 0])
                .arg(self.read_register(value)),
            1 => conversion(wanted, types::register_bits(ty).min(ty.bits()))
                .arg(self.read_register(value)),
            count => {
                let lanes = (0..count as u32).map(|part| {
                    let lane = self.read_part(value, part);
                    self.force_register(lane, types::register_type(ty.scalar()))
                });
                typed(Opcode::Mov, types::untyped(wanted.bits())).arg(Operand::vector(lanes))
            }
        };
        self.temporary(wanted, instruction).into()
    }

    /// Moves a result to its own register, if the statement wrote it to another kind.
    fn take_result(&mut self, inst: Value, part: u32, ty: Type, written: Register) {
        let (home, kind) = (
            self.part_of(inst, part),
            self.register_types[written.index as usize],
        );
        match parts(ty).len() as u32 {
            _ if home == written => {}
            1 if ty == Type::I1 => {
                self.write(
                    home,
                    Instruction::new(Opcode::Setp)
                        .with(Comparison::Ne)
                        .with(kind)
                        .arg(written)
                        .arg(0i64),
                );
            }
            1 => self.write(
                home,
                conversion(types::register_type(ty), kind.bits()).arg(written),
            ),
            count => {
                let lanes =
                    Operand::vector((part..part + count).map(|part| self.part_of(inst, part)));
                self.write(
                    lanes,
                    typed(Opcode::Mov, types::untyped(kind.bits())).arg(written),
                );
            }
        }
    }
}

/// Copies, truncates or zero-extends a value of `from_bits` to a register of type `to`.
fn conversion(to: ptx::Type, from_bits: u32) -> Instruction {
    if to.bits() == from_bits {
        typed(Opcode::Mov, types::untyped(from_bits))
    } else {
        typed(Opcode::Cvt, types::integer(to.bits(), false)).with(types::integer(from_bits, false))
    }
}

/// The register that a constraint asks for, if a value of type `ty` can go there.
fn register_kind(constraint: &str, ty: Type) -> Result<ptx::Type, ErrorKind> {
    let letter = constraint.trim_start_matches(['=', '+', '&']);
    let kind = match letter {
        "b" => ptx::Type::Pred,
        "c" | "h" => ptx::Type::B16,
        "r" => ptx::Type::B32,
        "l" => ptx::Type::B64,
        "q" => ptx::Type::B128,
        "f" => ptx::Type::F32,
        "d" => ptx::Type::F64,
        _ => {
            return Err(ErrorKind::InlineAsm(format!(
                "\"{letter}\" is not a constraint that PTX has"
            )));
        }
    };
    let can_resize =
        matches!(ty, Type::Int(..=64) | Type::Ptr(_)) && matches!(letter, "c" | "h" | "r" | "l");
    let is_same_size =
        kind.bits() == ty.bits() && (parts(ty).len() == 1 || ty.scalar().bits() >= 16);
    if can_resize || is_same_size {
        Ok(kind)
    } else {
        Err(ErrorKind::InlineAsm(format!(
            "an operand of {} bits does not fit the constraint \"{letter}\"",
            ty.bits()
        )))
    }
}

//! Moves, conversions, comparisons and selections.

use warpcc_ptx::{Comparison, Opcode, Operand, Type};

use super::{Form, UNKNOWN};
use crate::decoder::{Decoded, Decoder};
use crate::operands::BAD_OPERAND;
use crate::{IntegerOp, Kind, Number, Scalar, Slot, address};

fn is_pair(ty: Type) -> bool {
    Number::of(ty).bits() < ty.bits()
}

impl Decoder<'_, '_> {
    /// `mov` also packs a vector into a wider value, and unpacks one.
    pub(super) fn mov(&mut self, form: &Form<'_>) -> Decoded {
        let ty = form.ty(0)?;
        let mut sources = self.source_elements(form.operand(1)?, ty)?;
        let results = self.result_elements(form.operand(0)?)?;
        let (wide, narrow) = (
            sources.len().min(results.len()),
            sources.len().max(results.len()),
        );
        if wide == 0 || narrow % wide != 0 || narrow > 4 {
            return Err(BAD_OPERAND.into());
        }
        if sources.len() > 1 && sources.len() == results.len() {
            sources = self.copies(&sources);
        }
        let (per_slot, field_bits) = (narrow / wide, ty.bits() as usize / narrow);
        for (index, &result) in results.iter().enumerate() {
            let (scalar, operands) = if per_slot == 1 {
                (Scalar::Move, vec![sources[index]])
            } else if sources.len() > results.len() {
                (
                    Scalar::Pack(field_bits as u8),
                    sources[index * per_slot..][..per_slot].to_vec(),
                )
            } else {
                let shift = self.constant((index % per_slot * field_bits) as u64);
                (
                    Scalar::Integer(IntegerOp::ShiftRight, Type::U64),
                    vec![sources[index / per_slot], shift],
                )
            };
            self.emit(Kind::Compute(scalar), &[result], &operands);
        }
        Ok(())
    }

    /// The two halves of a pair, or the lone value.
    fn halves(&mut self, value: Slot, ty: Type) -> Vec<Slot> {
        if !is_pair(ty) {
            return vec![value];
        }
        vec![
            value,
            self.compute_with(IntegerOp::ShiftRight, value, (ty.bits() / 2).into()),
        ]
    }

    pub(super) fn convert(&mut self, form: &Form<'_>) -> Decoded {
        form.allow_only(&[])?;
        let (to, from) = (form.ty(0)?, form.ty(1)?);
        if to.bits().max(from.bits()) > 64 {
            return Err(UNKNOWN.into());
        }
        let to_integral = ["rni", "rzi", "rmi", "rpi"]
            .iter()
            .any(|word| form.has(word));
        let scalar = Scalar::Convert {
            to: Number::of(to),
            from: Number::of(from),
            mode: form.float_mode(),
            to_integral,
        };
        if !is_pair(to) {
            let sources = self.sources(form, 1, from)?;
            return self.assign(form, scalar, &sources);
        }
        let halves = match self.sources(form, if is_pair(from) { 1 } else { 2 }, from)?[..] {
            [high, low] => vec![low, high],
            ref pair => self.halves(pair[0], from),
        };
        let converted: Vec<_> = halves
            .iter()
            .map(|&half| self.compute(scalar, &[half]))
            .collect();
        self.assign(form, Scalar::Pack(to.bits() as u8 / 2), &converted)
    }

    pub(super) fn address_space(&mut self, form: &Form<'_>) -> Decoded {
        let space = self.actual_space(form.space().ok_or(UNKNOWN)?);
        let pointer = self.sources(form, 1, Type::U64)?[0];
        if form.opcode == Opcode::Isspacep {
            return self.assign(form, Scalar::IsSpace(space), &[pointer]);
        }
        let op = if form.has("to") {
            IntegerOp::Sub
        } else {
            IntegerOp::Add
        };
        let window = self.constant(address::window(space));
        self.assign(form, Scalar::Integer(op, Type::U64), &[pointer, window])
    }

    pub(super) fn compare(&mut self, form: &Form<'_>) -> Decoded {
        form.allow_only(&[])?;
        let ty = form.ty(usize::from(form.opcode == Opcode::Set))?;
        let test = Scalar::Compare {
            test: form.comparison()?,
            ty,
            flush: form.has("ftz"),
        };
        let combine = form.choose(&[
            ("and", IntegerOp::And),
            ("or", IntegerOp::Or),
            ("xor", IntegerOp::Xor),
        ]);
        let sources = self.sources(form, 2 + usize::from(combine.is_some()), ty)?;
        let has_two_results = matches!(form.operand(0)?, Operand::Pair(_));
        if form.opcode == Opcode::Setp && combine.is_none() && !has_two_results {
            return self.assign(form, test, &sources);
        }
        let (left, right) = (self.halves(sources[0], ty), self.halves(sources[1], ty));
        let mut truths: Vec<_> = left
            .into_iter()
            .zip(right)
            .map(|(a, b)| self.compute(test, &[a, b]))
            .collect();
        if has_two_results && truths.len() == 1 {
            truths.push(self.compute_with(IntegerOp::Xor, truths[0], 1));
        }
        if let Some(op) = combine {
            for truth in &mut truths {
                *truth = self.compute(Scalar::Integer(op, Type::Pred), &[*truth, sources[2]]);
            }
        }
        if form.opcode == Opcode::Set {
            return self.set(form, &truths);
        }
        // The first result may be the instruction's own guard.
        if let Some((predicate, negated)) = self.guard.take() {
            self.guard = Some((self.compute(Scalar::Move, &[predicate]), negated));
        }
        for (result, truth) in self.result_pair(form.operand(0)?)?.into_iter().zip(truths) {
            self.emit(Kind::Compute(Scalar::Move), &[result], &[truth]);
        }
        Ok(())
    }

    /// Writes truths as 1.0 or as all ones.
    fn set(&mut self, form: &Form<'_>, truths: &[Slot]) -> Decoded {
        let one = self.constant(match Number::of(form.ty(0)?) {
            Number::F16 => 0x3C00,
            Number::Bf16 => 0x3F80,
            Number::F32 => 1f32.to_bits().into(),
            _ => u64::MAX,
        });
        let zero = self.constant(0);
        let values: Vec<_> = truths
            .iter()
            .map(|&truth| self.compute(Scalar::Select, &[one, zero, truth]))
            .collect();
        self.assign(
            form,
            if values.len() == 2 {
                Scalar::Pack(16)
            } else {
                Scalar::Move
            },
            &values,
        )
    }

    pub(super) fn choose(&mut self, form: &Form<'_>) -> Decoded {
        let mut sources = self.sources(form, 3, form.ty(0)?)?;
        if form.opcode == Opcode::Slct {
            let ty = form.ty(1)?;
            let operands = [self.source(form.operand(3)?, ty)?, self.constant(0)];
            sources[2] = self.compute(
                Scalar::Compare {
                    test: Comparison::Ge,
                    ty,
                    flush: form.has("ftz"),
                },
                &operands,
            );
        }
        self.assign(form, Scalar::Select, &sources)
    }
}

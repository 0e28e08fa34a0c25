//! Integer and floating-point arithmetic.

use warpcc_ptx::{Comparison, Opcode, Type};

use super::{Form, UNKNOWN};
use crate::decoder::{Decoded, Decoder};
use crate::{
    Approximation, Extremum, FloatClass, FloatOp, IntegerOp, Kind, PermuteMode, Scalar, Slot,
};

const PERMUTE_MODES: [(&str, PermuteMode); 6] = [
    ("f4e", PermuteMode::Forward),
    ("b4e", PermuteMode::Backward),
    ("rc8", PermuteMode::ReplicateByte),
    ("ecl", PermuteMode::ClampLeft),
    ("ecr", PermuteMode::ClampRight),
    ("rc16", PermuteMode::ReplicateHalf),
];

impl Decoder<'_, '_> {
    pub(super) fn integer_arithmetic(&mut self, form: &Form<'_>) -> Decoded {
        form.allow_only(&PERMUTE_MODES.map(|(name, _)| name))?;
        let ty = form.ty(0)?;
        if ty.bits() > 64 {
            return Err(UNKNOWN.into());
        }
        if form.has("cc") || matches!(form.opcode, Opcode::Addc | Opcode::Subc | Opcode::Madc) {
            return self.with_carry(form, ty);
        }
        let (op, count) = integer_op(form)?;
        let mut sources = self.sources(form, count, ty)?;
        let zero = self.constant(0);
        match form.opcode {
            Opcode::Neg => sources.insert(0, zero),
            Opcode::Not => sources.push(self.constant(u64::MAX)),
            Opcode::Mul | Opcode::Mul24 => sources.push(zero),
            Opcode::Cnot => {
                let is_zero = Scalar::Compare {
                    test: Comparison::Eq,
                    ty,
                    flush: false,
                };
                return self.assign(form, is_zero, &[sources[0], zero]);
            }
            Opcode::Mad | Opcode::Mad24 if form.has("sat") => {
                let product =
                    self.compute(Scalar::Integer(op, ty), &[sources[0], sources[1], zero]);
                return self.assign(
                    form,
                    Scalar::Integer(IntegerOp::AddSaturating, ty),
                    &[product, sources[2]],
                );
            }
            _ if form.has("relu") => {
                let value = self.compute(Scalar::Integer(op, ty), &sources);
                return self.assign(form, Scalar::Integer(IntegerOp::Max, ty), &[value, zero]);
            }
            _ => {}
        }
        self.assign(form, Scalar::Integer(op, ty), &sources)
    }

    /// The instructions that read or write the carry flag. As in the hardware, `a - b` is
    /// `a + !b + 1`, so a subtraction sets the flag when it does *not* borrow.
    fn with_carry(&mut self, form: &Form<'_>, ty: Type) -> Decoded {
        let zero = self.constant(0);
        let (a, b) = if matches!(form.opcode, Opcode::Mad | Opcode::Madc) {
            let sources = self.sources(form, 3, ty)?;
            let multiply = if form.has("hi") {
                IntegerOp::MulHigh
            } else {
                IntegerOp::MulLow
            };
            (
                self.compute(
                    Scalar::Integer(multiply, ty),
                    &[sources[0], sources[1], zero],
                ),
                sources[2],
            )
        } else {
            let sources = self.sources(form, 2, ty)?;
            (sources[0], sources[1])
        };
        let reads_carry = matches!(form.opcode, Opcode::Addc | Opcode::Subc | Opcode::Madc);
        let subtracts = matches!(form.opcode, Opcode::Sub | Opcode::Subc);
        let carry_in = if reads_carry {
            Slot::CARRY
        } else {
            self.constant(subtracts.into())
        };
        let b = if subtracts {
            let ones = self.constant(u64::MAX);
            self.compute(Scalar::Integer(IntegerOp::Sub, ty), &[ones, b])
        } else {
            b
        };
        let add = Scalar::Integer(IntegerOp::Add, ty);
        let partial = self.compute(add, &[a, b]);
        let total = self.compute(add, &[partial, carry_in]);
        if form.has("cc") {
            self.emit(
                Kind::Compute(Scalar::Integer(IntegerOp::Carry, ty)),
                &[Slot::CARRY],
                &[a, b, carry_in],
            );
        }
        self.assign(form, Scalar::Move, &[total])
    }

    pub(super) fn float_arithmetic(&mut self, form: &Form<'_>) -> Decoded {
        form.allow_only(&["xorsign", "abs"])?;
        let ty = form.ty(0)?;
        if form.types.len() > 1 || form.has("abs") != form.has("xorsign") {
            return Err(UNKNOWN.into());
        }
        let (op, count) = float_op(form)?;
        let scalar = Scalar::Float(op, ty, form.float_mode());
        if matches!(op, FloatOp::Min(_) | FloatOp::Max(_)) && form.operands.len() == 4 {
            let sources = self.sources(form, 3, ty)?;
            let first = self.compute(scalar, &sources[..2]);
            return self.assign(form, scalar, &[first, sources[2]]);
        }
        let mut sources = self.sources(form, count, ty)?;
        if form.opcode == Opcode::Rcp && op == FloatOp::Div {
            sources.insert(0, self.source(&1f32.into(), ty)?);
        }
        self.assign(form, scalar, &sources)
    }
}

/// The operation of an integer instruction, and how many operands it reads.
fn integer_op(form: &Form<'_>) -> Decoded<(IntegerOp, usize)> {
    use IntegerOp::*;
    let multiply = || form.require(&[("lo", MulLow), ("hi", MulHigh), ("wide", MulWide)]);
    let multiply_24 = || form.require(&[("lo", Mul24Low), ("hi", Mul24High)]);
    let clamp = form.has("clamp");
    Ok(match form.opcode {
        Opcode::Add => (if form.has("sat") { AddSaturating } else { Add }, 2),
        Opcode::Sub => (if form.has("sat") { SubSaturating } else { Sub }, 2),
        Opcode::Neg => (Sub, 1),
        Opcode::Mul => (multiply()?, 2),
        Opcode::Mad => (multiply()?, 3),
        Opcode::Mul24 => (multiply_24()?, 2),
        Opcode::Mad24 => (multiply_24()?, 3),
        Opcode::Div => (Div, 2),
        Opcode::Rem => (Rem, 2),
        Opcode::Abs => (Abs, 1),
        Opcode::Min => (Min, 2),
        Opcode::Max => (Max, 2),
        Opcode::Sad => (AbsoluteDifference, 3),
        Opcode::And => (And, 2),
        Opcode::Or => (Or, 2),
        Opcode::Xor => (Xor, 2),
        Opcode::Not | Opcode::Cnot => (Xor, 1),
        Opcode::Lop3 => (Lookup, 4),
        Opcode::Shl => (ShiftLeft, 2),
        Opcode::Shr => (ShiftRight, 2),
        Opcode::Shf => (
            Funnel {
                left: form.has("l"),
                clamp,
            },
            3,
        ),
        Opcode::Popc => (CountOnes, 1),
        Opcode::Clz => (LeadingZeros, 1),
        Opcode::Bfind => (
            FindTopBit {
                as_shift: form.has("shiftamt"),
            },
            1,
        ),
        Opcode::Fns => (FindNthSet, 3),
        Opcode::Brev => (Reverse, 1),
        Opcode::Bfe => (ExtractField, 3),
        Opcode::Bfi => (InsertField, 4),
        Opcode::Bmsk => (Mask { clamp }, 2),
        Opcode::Szext => (Extend { clamp }, 2),
        Opcode::Prmt => (
            Permute(form.choose(&PERMUTE_MODES).unwrap_or(PermuteMode::Nibbles)),
            3,
        ),
        Opcode::Dp4a | Opcode::Dp2a => (
            Dot {
                halves: form.choose(&[("lo", 0), ("hi", 2)]),
                b_signed: form.ty(1)?.is_signed(),
            },
            3,
        ),
        _ => return Err(UNKNOWN.into()),
    })
}

/// The operation of a floating-point instruction, and how many operands it reads.
fn float_op(form: &Form<'_>) -> Decoded<(FloatOp, usize)> {
    use FloatOp::*;
    let extremum = Extremum {
        keeps_nan: form.has("NaN"),
        xor_sign: form.has("xorsign"),
    };
    let approximate = form.has("approx");
    Ok(match form.opcode {
        Opcode::Add => (Add, 2),
        Opcode::Sub => (Sub, 2),
        Opcode::Mul => (Mul, 2),
        Opcode::Fma | Opcode::Mad => (Fma, 3),
        Opcode::Div if approximate => (Approximate(Approximation::Div), 2),
        Opcode::Div if form.has("full") => (Approximate(Approximation::FullDiv), 2),
        Opcode::Div => (Div, 2),
        Opcode::Rcp if approximate => (Approximate(Approximation::Reciprocal), 1),
        Opcode::Rcp => (Div, 1),
        Opcode::Sqrt if approximate => (Approximate(Approximation::Sqrt), 1),
        Opcode::Sqrt => (Sqrt, 1),
        Opcode::Rsqrt => (Approximate(Approximation::ReciprocalSqrt), 1),
        Opcode::Sin => (Approximate(Approximation::Sin), 1),
        Opcode::Cos => (Approximate(Approximation::Cos), 1),
        Opcode::Lg2 => (Approximate(Approximation::Log2), 1),
        Opcode::Ex2 => (Approximate(Approximation::Exp2), 1),
        Opcode::Tanh => (Approximate(Approximation::Tanh), 1),
        Opcode::Abs => (Abs, 1),
        Opcode::Neg => (Neg, 1),
        Opcode::Copysign => (CopySign, 2),
        Opcode::Min => (Min(extremum), 2),
        Opcode::Max => (Max(extremum), 2),
        Opcode::Testp => (Test(tested_classes(form)?), 1),
        _ => return Err(UNKNOWN.into()),
    })
}

fn tested_classes(form: &Form<'_>) -> Decoded<u8> {
    use FloatClass::*;
    form.require(&[
        ("finite", Normal as u8 | Subnormal as u8),
        ("infinite", Infinite as u8),
        ("number", !(Nan as u8)),
        ("notanumber", Nan as u8),
        ("normal", Normal as u8),
        ("subnormal", Subnormal as u8),
    ])
}

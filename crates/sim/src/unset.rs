//! Follows values that nobody set, bit by bit, until one is used.
//!
//! Reading unset memory is not yet a mistake: padding is copied, bit-fields are merged, and a
//! shuffle may fetch a value that is then thrown away. It is a fault once the value decides a
//! branch or an address, or leaves for global memory. Valgrind's Memcheck works the same way
//! (Seward and Nethercote, 2005).

use warpcc_ptx::Comparison;
use warpcc_sim_decode::{Collective, FloatOp, IntegerOp, Kind, Number, Op, Scalar, Slot};

use crate::fault::{Outcome, Stop};
use crate::machine::Machine;
use crate::registers::{first_lane, lanes_of, ones};
use crate::scalar::evaluate;
use crate::{Bias, FaultKind, UnsetSource};

/// A value, and which of its bits nobody set.
#[derive(Clone, Copy, Debug, Default)]
pub struct Word {
    pub bits: u64,
    pub unset: Unset,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Unset {
    pub bits: u64,
    pub origin: Option<Origin>,
}

/// The read that first produced unset bits.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub pc: u32,
    pub source: UnsetSource,
    /// Whether arithmetic was done on them, which is never done on padding.
    pub computed: bool,
}

impl From<u64> for Word {
    #[inline]
    fn from(bits: u64) -> Self {
        Self {
            bits,
            unset: Unset::default(),
        }
    }
}

impl Machine<'_, '_> {
    /// Faults if any of the lanes has unset bits in any of the slots.
    #[inline]
    pub fn require_set(&self, slots: &[Slot], lanes: u32) -> Outcome {
        for &slot in slots {
            let unset = self.warp.registers.unset_lanes(slot) & lanes;
            if unset != 0 {
                return Err(self.used_unset(
                    first_lane(unset),
                    self.warp.registers.get(slot, first_lane(unset)).unset,
                ));
            }
        }
        Ok(())
    }

    #[cold]
    pub fn used_unset(&self, lane: usize, unset: Unset) -> Box<Stop> {
        let source = unset
            .origin
            .map_or(UnsetSource::Local, |origin| origin.source);
        let kind = FaultKind::Unset {
            source,
            used_at: self.kernel.place(self.pc),
        };
        Box::new(Stop {
            lane,
            kind,
            blame: unset.origin.map(|origin| origin.pc),
        })
    }

    /// Checks the sources that an operation uses, and works out which bits of its results are unset.
    #[inline(never)]
    pub fn track_unset(&mut self, op: &Op, lanes: u32) -> Outcome {
        match op.kind {
            Kind::Compute(ref scalar) => {
                self.propagate_unset(op, scalar, lanes);
                return Ok(());
            }
            Kind::Store(_) => self.require_set(&op.sources[..1], lanes)?,
            // These pass a value on, and mark their results when they complete.
            Kind::Collective(Collective::Shuffle(_)) => {
                return self.require_set(&[op.sources[0], op.sources[2], op.sources[3]], lanes);
            }
            Kind::Matrix(_) => {}
            _ => self.require_set(&op.sources, lanes)?,
        }
        op.results
            .iter()
            .for_each(|&slot| self.warp.registers.mark_set(slot, lanes));
        Ok(())
    }

    fn propagate_unset(&mut self, op: &Op, scalar: &Scalar, lanes: u32) {
        let registers = &mut self.warp.registers;
        let result = op.results[0];
        let affected = lanes
            & op.sources
                .iter()
                .fold(0, |mask, &slot| mask | registers.unset_lanes(slot));
        registers.mark_set(result, lanes & !affected);
        let width = ones(self.kernel.program.slot_bits[result.index()].into());
        for lane in lanes_of(affected) {
            let words: [Word; 4] = std::array::from_fn(|index| {
                op.sources
                    .get(index)
                    .map(|&slot| registers.get(slot, lane))
                    .unwrap_or_default()
            });
            let (values, unset) = (
                words.map(|word| word.bits),
                words.map(|word| word.unset.bits),
            );
            let moved = moved_bits(scalar, values, unset);
            let bits = moved.unwrap_or_else(|| computed_bits(scalar, values, unset)) & width;
            let origin = words
                .iter()
                .find(|word| word.unset.bits != 0)
                .and_then(|word| word.unset.origin);
            let origin = origin.map(|origin| Origin {
                computed: origin.computed || moved.is_none(),
                ..origin
            });
            registers.mark_set(result, 1 << lane);
            if bits != 0 {
                registers.mark_unset(result, lane, Unset { bits, origin });
            }
        }
    }
}

/// The unset bits of the result, if the operation only moves or masks the bits that are unset.
fn moved_bits(scalar: &Scalar, values: [u64; 4], unset: [u64; 4]) -> Option<u64> {
    use IntegerOp::*;
    let ([a, b, c, _], [unset_a, unset_b, unset_c, _]) = (values, unset);
    let data_operands = match *scalar {
        // Packing fields never shifts or flips a word in which nothing is set.
        Scalar::Integer(ShiftLeft | Xor, ty)
            if ty.bits() >= 32 && !unset_a & ones(ty.bits()) == 0 =>
        {
            return None;
        }
        Scalar::Integer(And, _) => return Some(unset_a & unset_b | unset_a & b | a & unset_b),
        Scalar::Integer(Or, _) => return Some(unset_a & unset_b | unset_a & !b | !a & unset_b),
        Scalar::Integer(Xor, _) => return Some(unset_a | unset_b),
        Scalar::Select if unset_c & 1 == 0 => {
            return Some(if c & 1 != 0 { unset_a } else { unset_b });
        }
        Scalar::Move | Scalar::Pack(_) => 4,
        Scalar::Integer(ShiftLeft | ShiftRight | ExtractField | Extend { .. } | Reverse, _) => 1,
        Scalar::Integer(Funnel { .. } | InsertField | Permute(_), _) => 2,
        Scalar::Convert {
            to: Number::Integer { .. },
            from: Number::Integer { .. },
            mode,
            ..
        } if !mode.saturate => 1,
        _ => return None,
    };
    let operands = std::array::from_fn(|index| {
        if index < data_operands {
            unset[index]
        } else {
            values[index]
        }
    });
    unset[data_operands..]
        .iter()
        .all(|&bits| bits == 0)
        .then(|| evaluate(scalar, operands, Bias::Nearest))
}

/// The unset bits of the result of arithmetic.
fn computed_bits(
    scalar: &Scalar,
    [a, b, ..]: [u64; 4],
    [unset_a, unset_b, unset_c, unset_d]: [u64; 4],
) -> u64 {
    let any = unset_a | unset_b | unset_c | unset_d;
    let upward = |bits: u64| bits | bits.wrapping_neg();
    let all_if = |condition: bool| if condition { u64::MAX } else { 0 };
    match *scalar {
        Scalar::Select => a ^ b | unset_a | unset_b,
        Scalar::Integer(IntegerOp::Add | IntegerOp::Sub, _) => upward(any),
        Scalar::Integer(IntegerOp::MulLow, _) => upward(
            upward(unset_a).wrapping_mul(upward(b | unset_b))
                | upward(unset_b).wrapping_mul(upward(a | unset_a))
                | unset_c,
        ),
        Scalar::Compare {
            test: Comparison::Eq | Comparison::Ne,
            ty,
            ..
        } if !ty.is_float() => {
            all_if(any & ones(ty.bits()) != 0 && (a ^ b) & !any & ones(ty.bits()) == 0)
        }
        Scalar::Float(FloatOp::Abs | FloatOp::Neg, ..) => unset_a,
        Scalar::Compare { ty, .. } | Scalar::Float(_, ty, _) => all_if(any & ones(ty.bits()) != 0),
        Scalar::Convert { from, .. } => all_if(any & ones(from.bits()) != 0),
        _ => u64::MAX,
    }
}

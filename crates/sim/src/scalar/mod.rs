//! What each scalar operation computes, as the PTX manual defines it.

mod approximate;
mod exact;
mod float;
pub mod format;
pub mod integer;
#[cfg(test)]
mod tests;
mod video;

use std::cmp::Ordering;

use warpcc_ptx::Comparison;
use warpcc_sim_decode::{Number, Scalar, address};

use crate::Bias;
use crate::registers::ones;
use format::Format;
use integer::value_of;

/// The result of an operation in one thread. Operands that it does not have may hold anything.
#[inline(never)]
pub fn evaluate(scalar: &Scalar, operands: [u64; 4], bias: Bias) -> u64 {
    let [a, b, c, _] = operands;
    match *scalar {
        Scalar::Move => a,
        Scalar::Select => {
            if c & 1 != 0 {
                a
            } else {
                b
            }
        }
        Scalar::Pack(bits) => operands.iter().rev().fold(0u64, |packed, field| {
            packed.unbounded_shl(bits.into()) | field & ones(bits.into())
        }),
        Scalar::Integer(op, ty) => {
            let bits = Number::of(ty).bits();
            by_halves(bits < ty.bits(), operands, &|operands| {
                integer::evaluate(op, bits, ty.is_signed(), operands)
            })
        }
        Scalar::Float(op, ty, mode) => {
            let number = Number::of(ty);
            by_halves(number.bits() < ty.bits(), operands, &|operands| {
                float::evaluate(op, Format::of(number), mode, operands, bias)
            })
        }
        Scalar::Compare { test, ty, flush } => {
            let ordering = match Number::of(ty) {
                Number::Integer { bits, signed } => {
                    Some(value_of(a, bits.into(), signed).cmp(&value_of(b, bits.into(), signed)))
                }
                float => {
                    let [a, b] = [a, b].map(|bits| {
                        Format::of(float).decode(Format::of(float).flushed_if(flush, bits))
                    });
                    a.partial_cmp(&b)
                }
            };
            holds(test, ordering).into()
        }
        Scalar::Convert {
            to,
            from,
            mode,
            to_integral,
        } => float::convert(to, from, mode, to_integral, a),
        Scalar::IsSpace(space) => (address::from_generic(a).0 == space).into(),
        Scalar::Video(ref video) => video::evaluate(video, a, b, c),
    }
}

/// The value that the lowest bits stand for.
pub fn decode(number: Number, bits: u64) -> f64 {
    match number {
        Number::Integer {
            bits: width,
            signed,
        } => value_of(bits, width.into(), signed) as f64,
        float => Format::of(float).decode(bits),
    }
}

/// Applies an operation once, or to each half of packed operands.
#[inline]
fn by_halves(packed: bool, operands: [u64; 4], operation: &dyn Fn([u64; 4]) -> u64) -> u64 {
    let low = operation(operands);
    if packed {
        low & 0xFFFF | operation(operands.map(|operand| operand >> 16)) << 16
    } else {
        low
    }
}

/// Whether a test holds of operands that compare so. `None` means that one is NaN.
pub fn holds(test: Comparison, ordering: Option<Ordering>) -> bool {
    use Comparison::*;
    let Some(ordering) = ordering else {
        return matches!(test, Equ | Neu | Ltu | Leu | Gtu | Geu | Nan);
    };
    match test {
        Eq | Equ => ordering.is_eq(),
        Ne | Neu => ordering.is_ne(),
        Lt | Ltu => ordering.is_lt(),
        Le | Leu | Ls => ordering.is_le(),
        Gt | Gtu => ordering.is_gt(),
        Ge | Geu | Hs => ordering.is_ge(),
        Num => true,
        Nan => false,
    }
}

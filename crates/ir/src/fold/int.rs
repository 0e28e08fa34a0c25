//! Folds operations on integers.

use crate::{BinaryOp, Int, IntPredicate, Intrinsic, SpecialRegister};

/// The wrapping result, or `None` where the operation has no defined one.
pub fn binary(op: BinaryOp, left: Int, right: Int) -> Option<Int> {
    let overflows = left == Int::signed_min(left.width()) && right.is_all_ones();
    let shift = || {
        u32::try_from(right.unsigned())
            .ok()
            .filter(|&amount| amount < left.width())
    };
    let result = match op {
        BinaryOp::Add => return Some(left.wrapping_add(right)),
        BinaryOp::Sub => return Some(left.wrapping_sub(right)),
        BinaryOp::Mul => return Some(left.wrapping_mul(right)),
        BinaryOp::UDiv => left.unsigned().checked_div(right.unsigned())? as i128,
        BinaryOp::URem => left.unsigned().checked_rem(right.unsigned())? as i128,
        BinaryOp::SDiv if !overflows => left.signed().checked_div(right.signed())?,
        BinaryOp::SRem if !overflows => left.signed().checked_rem(right.signed())?,
        BinaryOp::Shl => left.signed() << shift()?,
        BinaryOp::LShr => (left.unsigned() >> shift()?) as i128,
        BinaryOp::AShr => left.signed() >> shift()?,
        BinaryOp::And => left.signed() & right.signed(),
        BinaryOp::Or => left.signed() | right.signed(),
        BinaryOp::Xor => left.signed() ^ right.signed(),
        _ => return None,
    };
    Some(left.with_value(result))
}

pub fn compare(predicate: IntPredicate, left: Int, right: Int) -> bool {
    predicate.holds_for(if predicate.is_signed() {
        left.signed().cmp(&right.signed())
    } else {
        left.unsigned().cmp(&right.unsigned())
    })
}

pub(super) fn intrinsic(intrinsic: Intrinsic, operands: &[Int]) -> Option<Int> {
    use Intrinsic::*;
    let Some(&first) = operands.first() else {
        return (intrinsic == ReadRegister(SpecialRegister::WarpSize)).then(|| Int::new(32, 32));
    };
    let (bits, width) = (first.unsigned(), first.width());
    let result = match (intrinsic, &operands[1..]) {
        (SMin, [other]) => first.signed().min(other.signed()) as u128,
        (SMax, [other]) => first.signed().max(other.signed()) as u128,
        (UMin, [other]) => bits.min(other.unsigned()),
        (UMax, [other]) => bits.max(other.unsigned()),
        (Abs, _) => first.signed().unsigned_abs(),
        (CountOnes, _) => bits.count_ones().into(),
        (LeadingZeros, _) => (bits.leading_zeros() - (128 - width)).into(),
        (TrailingZeros, _) => bits.trailing_zeros().min(width).into(),
        (BitReverse, _) => bits.reverse_bits() >> (128 - width),
        (ByteSwap, _) => bits.swap_bytes() >> (128 - width),
        (FunnelShiftLeft | FunnelShiftRight, &[low, amount]) => {
            let amount = (amount.unsigned() % u128::from(width)) as u32;
            let left = if intrinsic == FunnelShiftLeft {
                amount
            } else {
                width - amount
            };
            bits.unbounded_shl(left) | low.unsigned().unbounded_shr(width - left)
        }
        (MulHigh { signed: true }, [other]) if width <= 64 => {
            ((first.signed() * other.signed()) >> width) as u128
        }
        (MulHigh { signed: false }, [other]) if width <= 64 => (bits * other.unsigned()) >> width,
        (Permute, [high, selector]) => permute(high.unsigned() << 32 | bits, selector.unsigned()),
        _ => return None,
    };
    Some(first.with_value(result as i128))
}

/// Each of four nibbles picks one of eight bytes; its top bit asks for that byte's sign instead.
fn permute(bytes: u128, selector: u128) -> u128 {
    let pick = |position: u32| {
        let nibble = selector >> (4 * position);
        let byte = (bytes >> (8 * (nibble & 7))) as i8;
        let picked = if nibble & 8 == 0 { byte } else { byte >> 7 };
        u128::from(picked as u8) << (8 * position)
    };
    (0..4).map(pick).sum()
}

//! Rules for shifts.

use super::{
    Combiner,
    arithmetic::scaled_by,
    patterns::{has, shift_by},
};
use warpcc_ir::{BinaryOp, Flags, Int, Op, Value};

impl Combiner<'_> {
    pub(super) fn shift(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let by_constant =
            shift_by(self.func, self.inst, Op::Binary(op)).and_then(|(_, amount)| match op {
                BinaryOp::Shl => self.shift_left(left, amount),
                _ => self.shift_right(Op::Binary(op), left, amount),
            });
        by_constant.or_else(|| {
            let has_no_sign = op == BinaryOp::AShr && self.known(left).is_non_negative();
            if has_no_sign {
                self.turn_into(Op::LSHR, &[left, right], self.flags())
            } else {
                None
            }
        })
    }

    fn shift_left(&mut self, left: Value, amount: u32) -> Option<Value> {
        if let Some((_, factor, flags)) = scaled_by(self.func, self.inst)
            && let Some(merged) = self.merge_factors(left, factor, flags)
        {
            return Some(merged);
        }
        let right_shift = self.func.op(left);
        if matches!(right_shift, Op::LSHR | Op::ASHR)
            && let Some((x, first)) = shift_by(self.func, left, right_shift)
        {
            // The difference of two pointers, in elements, that is scaled back to bytes.
            if has(self.func, left, Flags::EXACT) {
                let (op, flags) = if first > amount {
                    (right_shift, Flags::EXACT)
                } else {
                    (Op::SHL, Flags::NONE)
                };
                return self.turn_into_with(op, x, self.int(first.abs_diff(amount).into()), flags);
            }
            // (x >> n) << n  =>  x & ~(2^n - 1)
            if first == amount {
                return self.turn_into_with(Op::AND, x, self.int(-1 << amount), Flags::NONE);
            }
        }
        None
    }

    fn shift_right(&mut self, op: Op, left: Value, amount: u32) -> Option<Value> {
        let width = self.ty().bits();
        // (x >> A) >> B  =>  x >> (A + B)
        if let Some((x, first)) = shift_by(self.func, left, op) {
            return match first + amount {
                total if total < width => {
                    self.turn_into_with(op, x, self.int(total.into()), self.shared_flags(left))
                }
                _ if matches!(op, Op::LSHR) => Some(self.func.zero(self.ty())),
                _ => self.turn_into_with(op, x, self.int((width - 1).into()), Flags::NONE),
            };
        }
        if let Some((x, first)) = shift_by(self.func, left, Op::SHL) {
            let promise = if matches!(op, Op::LSHR) {
                Flags::NUW
            } else {
                Flags::NSW
            };
            // The left shift lost nothing, so the two make one.
            if has(self.func, left, promise) {
                let (op, flags) = if first > amount {
                    (Op::SHL, promise)
                } else {
                    (op, self.flags())
                };
                return self.turn_into_with(op, x, self.int(first.abs_diff(amount).into()), flags);
            }
            // (x << n) >> n  =>  x & (all ones >> n)
            if first == amount && matches!(op, Op::LSHR) {
                let mask = Int::unsigned_max(width).unsigned() >> amount;
                return self.turn_into_with(Op::AND, x, self.int(mask as i128), Flags::NONE);
            }
        }
        if matches!(op, Op::LSHR) && self.known(left).unsigned_max() >> amount == 0 {
            return Some(self.func.zero(self.ty()));
        }
        let kept_bits = self.int(-1 << amount).unsigned();
        let simpler = self.only_bits(left, kept_bits)?;
        self.func.remove_flags(self.inst, Flags::EXACT);
        self.set_operand(0, simpler)
    }
}

//! Rules for comparisons of integers and pointers.
//!
//! In canonical form a constant stands on the right, and an ordering against it is strict.

use super::{
    Combiner,
    arithmetic::{offset_by, scaled_by},
    patterns::{binary, has, other_operand, with_constant},
};
use warpcc_ir::{BinaryOp, Flags, Int, IntPredicate, Op, Type, Value, fold};

/// The promise under which adding to both sides keeps a comparison's answer.
fn promise_for(predicate: IntPredicate) -> Flags {
    match predicate {
        _ if predicate.is_equality() => Flags::NONE,
        _ if predicate.is_signed() => Flags::NSW,
        _ => Flags::NUW,
    }
}

impl Combiner<'_> {
    pub(super) fn compare(
        &mut self,
        predicate: IntPredicate,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        if self.func.is_constant(left) && !self.func.is_constant(right) {
            return self.compare_as(predicate.swapped(), right, left);
        }
        if self.func.ty(left).is_pointer() {
            return self.compare_pointers(predicate, left, right);
        }
        let result = match self.func.as_int(right) {
            Some(constant) => self.compare_with_constant(predicate, left, constant),
            None => self.cancel_in_comparison(predicate, left, right),
        };
        result.or_else(|| self.compare_unextended(predicate, left, right))
    }

    fn compare_as(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Option<Value> {
        self.turn_into(Op::ICmp(predicate), &[left, right], Flags::NONE)
    }

    fn compare_to(&mut self, predicate: IntPredicate, left: Value, constant: Int) -> Option<Value> {
        self.turn_into_with(Op::ICmp(predicate), left, constant, Flags::NONE)
    }

    /// Inside one object, addresses are in the order of their offsets.
    fn compare_pointers(
        &mut self,
        predicate: IntPredicate,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        let promise = if predicate.is_equality() {
            Flags::NONE
        } else {
            Flags::INBOUNDS
        };
        let (x, y) = self
            .offsets_from_one_base(left, right, promise)
            .filter(|_| !predicate.is_signed())?;
        self.compare_as(predicate.signed(), x, y)
    }

    /// `simplify` has decided the comparisons with the extremes, so adding or taking one cannot wrap.
    fn compare_with_constant(
        &mut self,
        predicate: IntPredicate,
        left: Value,
        constant: Int,
    ) -> Option<Value> {
        use IntPredicate::*;
        let (zero, one) = (constant.with_value(0), constant.with_value(1));
        match predicate {
            Ule => self.compare_to(Ult, left, constant.wrapping_add(one)),
            Sle => self.compare_to(Slt, left, constant.wrapping_add(one)),
            Uge => self.compare_to(Ugt, left, constant.wrapping_sub(one)),
            Sge => self.compare_to(Sgt, left, constant.wrapping_sub(one)),
            Ult if constant == one => self.compare_to(Eq, left, zero),
            Ugt if constant == zero => self.compare_to(Ne, left, zero),
            Eq | Ne if constant.ty() == Type::I1 => Some(self.not(left)),
            _ => self
                .decide_by_bits(predicate, left, constant)
                .or_else(|| self.move_offset_across(predicate, left, constant))
                .or_else(|| {
                    self.test_for_zero(predicate, left)
                        .filter(|_| constant.is_zero())
                        .and_then(|test| self.apply_zero_test(predicate, test))
                }),
        }
    }

    fn decide_by_bits(
        &mut self,
        predicate: IntPredicate,
        left: Value,
        constant: Int,
    ) -> Option<Value> {
        // Elsewhere bits seldom decide, and `correlated-propagation` has the ranges.
        if !matches!(
            self.func.op(left),
            Op::AND | Op::OR | Op::SHL | Op::LSHR | Op::ZEXT | Op::Intrinsic(_)
        ) {
            return None;
        }
        let known = self.known(left);
        if predicate.is_equality() {
            let differs =
                constant.unsigned() & known.zeros | !constant.unsigned() & known.ones != 0;
            return differs.then(|| self.func.bool(predicate == IntPredicate::Ne));
        }
        let has_no_known_order =
            predicate.is_signed() && !known.is_non_negative() && !known.is_negative();
        let answer_at =
            |bits: u128| fold::int_compare(predicate, constant.with_value(bits as i128), constant);
        let answer = answer_at(known.ones);
        (!has_no_known_order && answer == answer_at(known.unsigned_max()))
            .then(|| self.func.bool(answer))
    }

    /// `x + A < B  =>  x < B - A`. If the sum is needed anyway, comparing it keeps `x` from living on.
    fn move_offset_across(
        &mut self,
        predicate: IntPredicate,
        left: Value,
        bound: Int,
    ) -> Option<Value> {
        if !self.is_private(left) {
            return None;
        }
        if let Some((x, mask)) =
            with_constant(self.func, left, Op::XOR).filter(|_| predicate.is_equality())
        {
            return self.compare_to(predicate, x, fold::int_binary(BinaryOp::Xor, mask, bound)?);
        }
        let (x, offset, flags) = offset_by(self.func, left)?;
        let moved = bound.wrapping_sub(offset);
        let is_exact = match promise_for(predicate) {
            Flags::NSW => bound.signed().checked_sub(offset.signed()) == Some(moved.signed()),
            Flags::NUW => bound.unsigned() >= offset.unsigned(),
            _ => true,
        };
        if is_exact && flags.contains(promise_for(predicate)) {
            self.compare_to(predicate, x, moved)
        } else {
            None
        }
    }

    /// A simpler way to ask how `value` stands to zero.
    fn test_for_zero(&self, predicate: IntPredicate, value: Value) -> Option<ZeroTest> {
        let (func, is_equality) = (&*self.func, predicate.is_equality());
        if !self.is_private(value) {
            return None;
        }
        if let Some((x, factor, flags)) = scaled_by(func, value) {
            let keeps_sign = flags.contains(Flags::NSW) && factor.signed() > 0;
            return keeps_sign.then_some(ZeroTest::Of(x));
        }
        match func.view(value) {
            (Op::SUB | Op::XOR, &[x, y]) if is_equality => Some(ZeroTest::Between(x, y)),
            (Op::SUB, &[x, y]) if predicate.is_signed() && has(func, value, Flags::NSW) => {
                Some(ZeroTest::Between(x, y))
            }
            // `x % 2 == 0` needs no sign fix-up.
            (Op::Binary(BinaryOp::SRem), &[x, divisor]) if is_equality => {
                Some(ZeroTest::LowBits(x, func.as_int(divisor)?.exact_log2()?))
            }
            _ => None,
        }
    }

    fn apply_zero_test(&mut self, predicate: IntPredicate, test: ZeroTest) -> Option<Value> {
        let tested = match test {
            ZeroTest::Between(x, y) => return self.compare_as(predicate, x, y),
            ZeroTest::Of(x) => x,
            ZeroTest::LowBits(x, count) => self.binary_with(Op::AND, x, !(-1 << count)),
        };
        let zero = self.func.zero(self.func.ty(tested));
        self.compare_as(predicate, tested, zero)
    }

    /// `x + y < x + z  =>  y < z`, and `x + y < x  =>  y < 0`.
    fn cancel_in_comparison(
        &mut self,
        predicate: IntPredicate,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        let func = &*self.func;
        let is_exact = |sum| has(func, sum, promise_for(predicate)) && func.has_one_use(sum);
        for (sum, other, predicate) in
            [(left, right, predicate), (right, left, predicate.swapped())]
        {
            if let Some(y) = other_operand(func, sum, Op::ADD, other).filter(|_| is_exact(sum)) {
                return self.apply_zero_test(predicate, ZeroTest::Of(y));
            }
        }
        let (a, b) = binary(func, left, Op::ADD).filter(|_| is_exact(left) && is_exact(right))?;
        let (y, z) = [(a, b), (b, a)]
            .into_iter()
            .find_map(|(x, y)| Some((y, other_operand(func, right, Op::ADD, x)?)))?;
        self.compare_as(predicate, y, z)
    }

    /// Compares conditions, or 32-bit words, in place of their extensions.
    fn compare_unextended(
        &mut self,
        predicate: IntPredicate,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        let (extension @ (Op::ZEXT | Op::SEXT), &[x]) = self.func.view(left) else {
            return None;
        };
        let narrow = self.func.ty(x);
        let is_cheaper = match narrow.bits() {
            1 => predicate.is_equality() || self.func.is_constant(right),
            bits => bits >= 32 || self.func.is_constant(right) && self.is_private(left),
        };
        let y = self
            .unextended(right, extension, narrow)
            .filter(|_| is_cheaper)?;
        self.compare_as(
            if extension == Op::ZEXT {
                predicate.unsigned()
            } else {
                predicate
            },
            x,
            y,
        )
    }
}

#[derive(Clone, Copy)]
enum ZeroTest {
    Of(Value),
    Between(Value, Value),
    LowBits(Value, u32),
}

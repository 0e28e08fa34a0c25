//! Rules for integer addition, subtraction, multiplication and division.

use super::{
    Combiner,
    patterns::{
        binary, complemented, has, is_zero, negated, other_operand, shift_by, unary, with_constant,
    },
};
use warpcc_ir::{BinaryOp, Flags, Function, Int, Op, Type, Value};

/// Which of `nsw` and `nuw` hold for a sum or a product of two constants.
fn exact_flags(op: Op, left: Int, right: Int) -> Flags {
    let (signed, unsigned) = if matches!(op, Op::ADD) {
        (
            left.signed().checked_add(right.signed()),
            left.unsigned().checked_add(right.unsigned()),
        )
    } else {
        (
            left.signed().checked_mul(right.signed()),
            left.unsigned().checked_mul(right.unsigned()),
        )
    };
    let mut flags = Flags::NONE;
    flags.set(
        Flags::NSW,
        signed.is_some_and(|exact| left.with_value(exact).signed() == exact),
    );
    flags.set(
        Flags::NUW,
        unsigned.is_some_and(|exact| left.with_value(exact as i128).unsigned() == exact),
    );
    flags
}

/// `x`, `C` and the promises of `x + C`, which an `or` of disjoint bits is too.
pub(super) fn offset_by(func: &Function, value: Value) -> Option<(Value, Int, Flags)> {
    let (op, flags) = if has(func, value, Flags::DISJOINT) {
        (Op::OR, Flags::NO_WRAP)
    } else {
        (Op::ADD, func.flags(value))
    };
    with_constant(func, value, op).map(|(x, constant)| (x, constant, flags))
}

/// `x`, `C` and the promises of `x * C`, which a left shift is too.
pub(super) fn scaled_by(func: &Function, value: Value) -> Option<(Value, Int, Flags)> {
    let flags = func.flags(value);
    if let Some((x, amount)) = shift_by(func, value, Op::SHL) {
        let factor = Int::new(func.ty(value).bits(), 1 << amount);
        return Some((
            x,
            factor,
            if factor.is_negative() {
                flags - Flags::NSW
            } else {
                flags
            },
        ));
    }
    with_constant(func, value, Op::MUL).map(|(x, factor)| (x, factor, flags))
}

impl Combiner<'_> {
    pub(super) fn add(&mut self, left: Value, right: Value) -> Option<Value> {
        if self.ty() == Type::I1 {
            return self.turn_into(Op::XOR, &[left, right], Flags::NONE);
        }
        if let Some(constant) = self.func.as_int(right) {
            return self.add_constant(left, constant);
        }
        self.add_ordered(left, right)
            .or_else(|| self.add_ordered(right, left))
            .or_else(|| self.merge_multiples(Op::ADD, left, right))
    }

    fn add_constant(&mut self, left: Value, constant: Int) -> Option<Value> {
        // (x + A) + B  =>  x + (A + B)
        if let Some((x, inner, flags)) = offset_by(self.func, left) {
            let flags = flags & self.flags() & exact_flags(Op::ADD, inner, constant);
            return self.turn_into_with(Op::ADD, x, inner.wrapping_add(constant), flags);
        }
        // (A - x) + B  =>  (A + B) - x, and ~x is -1 - x
        let from_constant = binary(self.func, left, Op::SUB)
            .and_then(|(first, x)| Some((self.func.as_int(first)?, x)));
        let (first, x) =
            from_constant.or_else(|| Some((self.int(-1), complemented(self.func, left)?)))?;
        let flags = self.shared_flags(left) & exact_flags(Op::ADD, first, constant) & Flags::NSW;
        let sum = self.func.make_int(first.wrapping_add(constant));
        self.turn_into(Op::SUB, &[sum, x], flags)
    }

    fn add_ordered(&mut self, left: Value, right: Value) -> Option<Value> {
        // x + (0 - y)  =>  x - y
        if let Some(y) = negated(self.func, right) {
            return self.turn_into(Op::SUB, &[left, y], self.shared_flags(right) & Flags::NSW);
        }
        // (x - y) + (y - z)  =>  x - z
        if let (Some((x, y)), Some((same, z))) = (
            binary(self.func, left, Op::SUB),
            binary(self.func, right, Op::SUB),
        ) && y == same
        {
            return self.turn_into(
                Op::SUB,
                &[x, z],
                self.shared_flags(left) & self.func.flags(right),
            );
        }
        self.recombined_division(left, right)
    }

    /// `(x / y) * y + x % y` is `x`: a flat index that was split into a row and a column.
    fn recombined_division(&self, product: Value, remainder: Value) -> Option<Value> {
        let func = &*self.func;
        // For a power of two, other rules have already made both terms masks.
        if let (Some((x, high)), Some((same, low))) = (
            with_constant(func, product, Op::AND),
            with_constant(func, remainder, Op::AND),
        ) {
            return (x == same && high.wrapping_add(low).is_all_ones()).then_some(x);
        }
        let (division, x, y) = match func.view(remainder) {
            (Op::Binary(BinaryOp::SRem), &[x, y]) => (BinaryOp::SDiv, x, y),
            (Op::Binary(BinaryOp::URem), &[x, y]) => (BinaryOp::UDiv, x, y),
            _ => return None,
        };
        let by_constant = scaled_by(func, product)
            .filter(|scaled| Some(scaled.1) == func.as_int(y))
            .map(|scaled| scaled.0);
        let quotient = by_constant.or_else(|| other_operand(func, product, Op::MUL, y))?;
        (binary(func, quotient, Op::Binary(division)) == Some((x, y))).then_some(x)
    }

    /// `x * A + x * B  =>  x * (A + B)`, where plain `x` is `x * 1`.
    fn merge_multiples(&mut self, op: Op, left: Value, right: Value) -> Option<Value> {
        let plain = |value| (value, self.int(1), Flags::NO_WRAP);
        let views = |value| {
            [
                Some(plain(value)),
                scaled_by(self.func, value).filter(|_| self.is_private(value)),
            ]
            .into_iter()
            .flatten()
        };
        let mut pairs = views(left).flat_map(|one| views(right).map(move |other| (one, other)));
        let ((x, a, a_flags), (_, b, b_flags)) = pairs.find(|(one, other)| one.0 == other.0)?;
        let (b, usable) = match op {
            Op::ADD => (b, Flags::NO_WRAP),
            _ if b == b.wrapping_neg() => (b, Flags::NONE),
            _ => (b.wrapping_neg(), Flags::NSW),
        };
        let flags = self.flags() & a_flags & b_flags & usable & exact_flags(Op::ADD, a, b);
        self.turn_into_with(Op::MUL, x, a.wrapping_add(b), flags)
    }

    pub(super) fn subtract(&mut self, left: Value, right: Value) -> Option<Value> {
        let func = &*self.func;
        if self.ty() == Type::I1 {
            return self.turn_into(Op::XOR, &[left, right], Flags::NONE);
        }
        // x - C  =>  x + -C
        if let Some(constant) = func.as_int(right) {
            let flags = if constant == constant.wrapping_neg() {
                Flags::NONE
            } else {
                self.flags() & Flags::NSW
            };
            return self.turn_into_with(Op::ADD, left, constant.wrapping_neg(), flags);
        }
        let nsw = self.shared_flags(right) & Flags::NSW;
        // x - (0 - y)  =>  x + y
        if let Some(y) = negated(func, right) {
            return self.turn_into(Op::ADD, &[left, y], nsw);
        }
        // 0 - (x - y)  =>  y - x
        if let Some((x, y)) = binary(func, right, Op::SUB).filter(|_| is_zero(func, left)) {
            return self.turn_into(Op::SUB, &[y, x], nsw);
        }
        // A - (x + B)  =>  (A - B) - x
        if let (Some(a), Some((x, b))) = (func.as_int(left), with_constant(func, right, Op::ADD))
            && b != b.wrapping_neg()
        {
            let difference = self.func.make_int(a.wrapping_sub(b));
            return self.turn_into(
                Op::SUB,
                &[difference, x],
                nsw & exact_flags(Op::ADD, a, b.wrapping_neg()),
            );
        }
        // x - (x + y)  =>  0 - y, and so is (x - y) - x
        let taken_back = binary(func, left, Op::SUB)
            .filter(|&(x, _)| x == right)
            .map(|(_, y)| y);
        if let Some(y) = other_operand(func, right, Op::ADD, left).or(taken_back) {
            let zero = self.func.zero(self.ty());
            return self.turn_into(Op::SUB, &[zero, y], Flags::NONE);
        }
        self.cancel_common_term(left, right)
            .or_else(|| self.pointer_difference(left, right))
            .or_else(|| self.merge_multiples(Op::SUB, left, right))
    }

    /// `(x + y) - (x + z)  =>  y - z`
    fn cancel_common_term(&mut self, left: Value, right: Value) -> Option<Value> {
        let (a, b) = binary(self.func, left, Op::ADD)?;
        let (y, z) = [(a, b), (b, a)]
            .into_iter()
            .find_map(|(x, y)| Some((y, other_operand(self.func, right, Op::ADD, x)?)))?;
        self.turn_into(
            Op::SUB,
            &[y, z],
            self.shared_flags(left) & self.func.flags(right),
        )
    }

    pub(super) fn multiply(&mut self, left: Value, right: Value) -> Option<Value> {
        if self.ty() == Type::I1 {
            return self.turn_into(Op::AND, &[left, right], Flags::NONE);
        }
        let Some(factor) = self.func.as_int(right) else {
            return self
                .multiply_ordered(left, right)
                .or_else(|| self.multiply_ordered(right, left));
        };
        if let Some(merged) = self.merge_factors(left, factor, self.flags()) {
            return Some(merged);
        }
        if factor.is_all_ones() {
            let zero = self.func.zero(self.ty());
            return self.turn_into(Op::SUB, &[zero, left], self.flags() & Flags::NSW);
        }
        // x * 2^n  =>  x << n
        let amount = self.int(factor.exact_log2()?.into());
        let flags = if factor.is_negative() {
            self.flags() - Flags::NSW
        } else {
            self.flags()
        };
        self.turn_into_with(Op::SHL, left, amount, flags)
    }

    /// `(x * A) * B  =>  x * (A * B)`
    pub(super) fn merge_factors(
        &mut self,
        left: Value,
        factor: Int,
        promises: Flags,
    ) -> Option<Value> {
        let negation = || {
            Some((
                negated(self.func, left)?,
                self.int(-1),
                self.func.flags(left) & Flags::NSW,
            ))
        };
        let (x, inner, flags) = scaled_by(self.func, left).or_else(negation)?;
        self.turn_into_with(
            Op::MUL,
            x,
            inner.wrapping_mul(factor),
            flags & promises & exact_flags(Op::MUL, inner, factor),
        )
    }

    fn multiply_ordered(&mut self, left: Value, right: Value) -> Option<Value> {
        // x * (1 << y)  =>  x << y
        if let Some(y) = self.exponent_of(right) {
            return self.turn_into(Op::SHL, &[left, y], self.shared_flags(right));
        }
        // x * (int)condition  =>  condition ? x : 0
        let condition =
            unary(self.func, right, Op::ZEXT).filter(|&source| self.func.ty(source) == Type::I1)?;
        let zero = self.func.zero(self.ty());
        self.turn_into(Op::Select, &[condition, left, zero], Flags::NONE)
    }

    /// `y` of `1 << y`.
    fn exponent_of(&self, value: Value) -> Option<Value> {
        binary(self.func, value, Op::SHL)
            .filter(|&(one, _)| self.func.as_int(one).is_some_and(Int::is_one))
            .map(|(_, y)| y)
    }

    /// A GPU has no divide instruction: a general division is some twenty others.
    pub(super) fn divide(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let exact = self.flags() & Flags::EXACT;
        let divisor = self.func.as_int(right);
        if let Some(result) = divisor.and_then(|divisor| self.divide_multiple(op, left, divisor)) {
            return Some(result);
        }
        let exponent = divisor
            .filter(|divisor| matches!(op, UDiv | URem) || !divisor.is_negative())
            .and_then(Int::exact_log2);
        let exponent = exponent.map(|exponent| self.func.int(self.ty(), exponent.into()));
        match (
            op,
            exponent.or_else(|| self.exponent_of(right).filter(|_| op != SDiv)),
        ) {
            (UDiv, Some(amount)) => self.turn_into(Op::LSHR, &[left, amount], exact),
            (SDiv, Some(amount)) if exact == Flags::EXACT => {
                self.turn_into(Op::ASHR, &[left, amount], exact)
            }
            (URem, Some(_)) => {
                let mask = self.binary_with(Op::ADD, right, -1);
                self.turn_into(Op::AND, &[left, mask], Flags::NONE)
            }
            (SDiv | SRem, _)
                if self.known(right).is_non_negative() && self.known(left).is_non_negative() =>
            {
                self.turn_into(
                    Op::Binary(if op == SDiv { UDiv } else { URem }),
                    &[left, right],
                    exact,
                )
            }
            (UDiv | URem, _) => self.narrow_division(op, left, right),
            _ => None,
        }
    }

    /// `(x * A) / B  =>  x * (A / B)` and `(x * A) % B  =>  0`, when `B` divides `A` and nothing wrapped.
    fn divide_multiple(&mut self, op: BinaryOp, left: Value, divisor: Int) -> Option<Value> {
        let promise = if matches!(op, BinaryOp::SDiv | BinaryOp::SRem) {
            Flags::NSW
        } else {
            Flags::NUW
        };
        let (x, factor, flags) = scaled_by(self.func, left)?;
        let is_multiple =
            factor.signed() > 0 && divisor.signed() > 0 && factor.signed() % divisor.signed() == 0;
        match op {
            _ if !is_multiple || !flags.contains(promise) => None,
            BinaryOp::SRem | BinaryOp::URem => Some(self.func.zero(self.ty())),
            _ => self.turn_into_with(
                Op::MUL,
                x,
                self.int(factor.signed() / divisor.signed()),
                promise,
            ),
        }
    }

    /// A 64-bit division of two zero-extended words is one of the words.
    fn narrow_division(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let narrow = self.func.ty(unary(self.func, left, Op::ZEXT)?);
        if narrow.bits() < 32 {
            return None;
        }
        let operands = [
            self.unextended(left, Op::ZEXT, narrow)?,
            self.unextended(right, Op::ZEXT, narrow)?,
        ];
        let result = self.emit(Op::Binary(op), narrow, &operands, self.flags());
        self.turn_into(Op::ZEXT, &[result], Flags::NONE)
    }
}

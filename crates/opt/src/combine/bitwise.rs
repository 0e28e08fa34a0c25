//! Rules for `and`, `or` and `xor`, on words and on conditions.

use super::{
    Combiner,
    patterns::{all_bits, binary, comparison, complemented, shift_by, unary, with_constant},
};
use warpcc_ir::{
    BinaryOp, Flags, FloatPredicate, Function, Int, IntPredicate, Intrinsic, Op, Type, Value, fold,
};

/// How many operations a bit field is followed through.
const FIELD_SEARCH_DEPTH: u32 = 5;

impl Combiner<'_> {
    pub(super) fn bitwise(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let result = match self.func.as_int(right) {
            Some(constant) => self.bitwise_constant(op, left, constant),
            None if self.ty() == Type::I1 => self
                .join_comparisons(op, left, right)
                .or_else(|| self.de_morgan(op, left, right)),
            None if op == BinaryOp::Or => self
                .repack(left, right)
                .or_else(|| self.rotation(left, right))
                .or_else(|| self.rotation(right, left)),
            None => None,
        };
        result.or_else(|| self.under_extensions(op, left, right))
    }

    fn bitwise_constant(&mut self, op: BinaryOp, left: Value, constant: Int) -> Option<Value> {
        // (x & A) & B  =>  x & (A & B), and likewise for the others
        if let Some((x, inner)) = with_constant(self.func, left, Op::Binary(op)) {
            return self.turn_into_with(
                Op::Binary(op),
                x,
                fold::int_binary(op, inner, constant)?,
                self.shared_flags(left),
            );
        }
        match op {
            BinaryOp::And => self.mask(left, constant),
            BinaryOp::Xor if constant.is_all_ones() => self.complement(left),
            BinaryOp::Or
                if !self.flags().contains(Flags::DISJOINT)
                    && constant.unsigned() & !self.known(left).zeros == 0 =>
            {
                self.func.add_flags(self.inst, Flags::DISJOINT);
                Some(self.inst)
            }
            _ => None,
        }
    }

    fn mask(&mut self, left: Value, mask: Int) -> Option<Value> {
        let known = self.known(left);
        if known.unsigned_max() & !mask.unsigned() == 0 {
            return Some(left);
        }
        if mask.unsigned() & !(known.zeros | known.ones) == 0 {
            return Some(
                self.func
                    .int(self.ty(), (known.ones & mask.unsigned()) as i128),
            );
        }
        let simpler = self.only_bits(left, mask.unsigned())?;
        self.set_operand(0, simpler)
    }

    /// An operand of `value` that agrees with it in the `wanted` bits. This is what takes one field
    /// out of a word that was packed from several.
    pub(super) fn only_bits(&self, value: Value, wanted: u128) -> Option<Value> {
        let (op, &[left, right]) = self.func.view(value) else {
            return None;
        };
        let is_zero_in = |operand, bits: u128| bits & !self.known(operand).zeros == 0;
        // A carry can come from any lower bit.
        let with_lower = u128::MAX.checked_shr(wanted.leading_zeros()).unwrap_or(0);
        match op {
            Op::OR | Op::XOR if is_zero_in(right, wanted) => Some(left),
            Op::OR | Op::XOR if is_zero_in(left, wanted) => Some(right),
            Op::ADD | Op::SUB if is_zero_in(right, with_lower) => Some(left),
            Op::ADD if is_zero_in(left, with_lower) => Some(right),
            Op::AND => self
                .func
                .as_int(right)
                .filter(|mask| wanted & !mask.unsigned() == 0)
                .map(|_| left),
            _ => None,
        }
    }

    /// `!(x < y)  =>  x >= y`
    fn complement(&mut self, value: Value) -> Option<Value> {
        let (op, &[x, y]) = self.func.view(value) else {
            return None;
        };
        let inverse = match op {
            Op::ICmp(predicate) => Op::ICmp(predicate.inverse()),
            Op::FCmp(predicate) => Op::FCmp(predicate.inverse()),
            _ => return None,
        };
        if self.is_private(value) {
            self.turn_into(inverse, &[x, y], Flags::NONE)
        } else {
            None
        }
    }

    /// `!a & !b  =>  !(a | b)`
    fn de_morgan(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let (a, b) = (
            complemented(self.func, left)?,
            complemented(self.func, right)?,
        );
        let dual = match op {
            _ if !self.is_private(left) || !self.is_private(right) => return None,
            BinaryOp::And => Op::OR,
            BinaryOp::Or => Op::AND,
            _ => return self.turn_into(Op::XOR, &[a, b], Flags::NONE),
        };
        let inner = self.binary(dual, a, b);
        Some(self.not(inner))
    }

    /// `x < y | x == y  =>  x <= y`
    pub(super) fn join_comparisons(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let join = |one: usize, other: usize| match op {
            BinaryOp::And => one & other,
            BinaryOp::Or => one | other,
            _ => one ^ other,
        };
        if let ((Op::FCmp(one), &[x, y]), (Op::FCmp(other), operands)) =
            (self.func.view(left), self.func.view(right))
            && operands == [x, y]
        {
            return self.turn_into(
                Op::FCmp(FloatPredicate::ALL[join(one as usize, other as usize)]),
                &[x, y],
                Flags::NONE,
            );
        }
        let ((one, x, y), (other, a, b)) =
            (comparison(self.func, left)?, comparison(self.func, right)?);
        let is_signed = one.is_signed() || other.is_signed();
        let agrees =
            |predicate: IntPredicate| predicate.is_equality() || predicate.is_signed() == is_signed;
        if (x, y) != (a, b) || !agrees(one) || !agrees(other) {
            return None;
        }
        let outcomes = |predicate: IntPredicate| {
            [Less, Equal, Greater].into_iter().fold(0, |bits, order| {
                bits << 1 | usize::from(predicate.holds_for(order))
            })
        };
        let wanted = join(outcomes(one), outcomes(other));
        let joined = IntPredicate::ALL
            .iter()
            .copied()
            .find(|&predicate| agrees(predicate) && outcomes(predicate) == wanted)?;
        self.turn_into(Op::ICmp(joined), &[x, y], Flags::NONE)
    }

    /// `zext a & zext b  =>  zext (a & b)`, for conditions and for the halves of 64-bit values.
    fn under_extensions(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let narrow = self.func.ty(unary(self.func, left, Op::ZEXT)?);
        let is_cheaper = narrow == Type::I1 || self.ty().bits() > 32 && narrow.bits() >= 32;
        if !is_cheaper
            || !self.is_private(left) && (self.func.is_constant(right) || !self.is_private(right))
        {
            return None;
        }
        let (a, b) = (
            self.unextended(left, Op::ZEXT, narrow)?,
            self.unextended(right, Op::ZEXT, narrow)?,
        );
        let result = self.emit(Op::Binary(op), narrow, &[a, b], self.flags());
        self.turn_into(Op::ZEXT, &[result], Flags::NONE)
    }

    /// Two fields of one word, each put back where it came from, are that word under a mask.
    fn repack(&mut self, left: Value, right: Value) -> Option<Value> {
        let in_place = |value| {
            BitField::sources_of(self.func, value)
                .filter(|field| field.shift == 0 && self.func.ty(field.source) == self.ty())
        };
        let joined = |value| {
            in_place(value).find_map(|one| {
                let other = in_place(right).find(|other| other.source == one.source)?;
                Some((one.source, (one.mask | other.mask) as i128))
            })
        };
        if let Some((source, mask)) = joined(left) {
            return self.turn_into_with(Op::AND, source, self.int(mask), Flags::NONE);
        }
        // (a | field) | field, where `a` is a field that has changed
        let (changed, kept) = binary(self.func, left, Op::OR).filter(|_| self.is_private(left))?;
        let (source, mask) = joined(kept)?;
        let fields = self.binary_with(Op::AND, source, mask);
        self.turn_into(Op::OR, &[changed, fields], self.shared_flags(left))
    }

    /// `x << n | x >> (32 - n)` is one funnel shift.
    fn rotation(&mut self, left: Value, right: Value) -> Option<Value> {
        let ((x, amount), (same, rest)) = (
            binary(self.func, left, Op::SHL)?,
            shift_by(self.func, right, Op::LSHR)?,
        );
        let is_rotation = self.ty() == Type::I32
            && x == same
            && self.func.as_int(amount)?.unsigned() + u128::from(rest) == 32;
        if is_rotation {
            self.turn_into(
                Op::Intrinsic(Intrinsic::FunnelShiftLeft),
                &[x, x, amount],
                Flags::NONE,
            )
        } else {
            None
        }
    }
}

/// Describes a value as `(source << shift) & mask`, where a negative shift is to the right.
#[derive(Clone, Copy)]
struct BitField {
    source: Value,
    shift: i32,
    mask: u128,
}

impl BitField {
    /// The descriptions of a value, each looking through one more operation.
    fn sources_of(func: &Function, value: Value) -> impl Iterator<Item = BitField> + '_ {
        let whole = BitField {
            source: value,
            shift: 0,
            mask: all_bits(func, value),
        };
        std::iter::successors(Some(whole), |field| field.look_through(func))
            .take(FIELD_SEARCH_DEPTH as usize + 1)
    }

    fn look_through(self, func: &Function) -> Option<BitField> {
        let op = func.op(self.source);
        let (source, distance, kept) = match func.view(self.source) {
            (Op::ZEXT | Op::TRUNC, &[source]) => (source, 0, u128::MAX),
            (Op::AND, &[source, mask]) => (source, 0, func.as_int(mask)?.unsigned()),
            (Op::SHL | Op::LSHR, &[source, _]) => {
                let amount = shift_by(func, self.source, op)?.1 as i32;
                (
                    source,
                    if op == Op::SHL { amount } else { -amount },
                    u128::MAX,
                )
            }
            _ => return None,
        };
        let shift = self.shift + distance;
        let mask = self.mask & shifted(kept, self.shift) & shifted(all_bits(func, source), shift);
        Some(BitField {
            source,
            shift,
            mask,
        })
    }
}

fn shifted(bits: u128, shift: i32) -> u128 {
    let amount = shift.unsigned_abs();
    if shift < 0 {
        bits.unbounded_shr(amount)
    } else {
        bits.unbounded_shl(amount)
    }
}

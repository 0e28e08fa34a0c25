//! Rules for conversions. Most come from C's habit of widening before it computes.

use super::{
    Combiner,
    patterns::{binary, shift_by, unary},
};
use warpcc_ir::{Access, CastOp, Flags, Int, Op, Space, Type, Value};

/// How deep an expression is rebuilt in a narrower type.
const NARROWING_DEPTH: u32 = 6;

impl Combiner<'_> {
    pub(super) fn convert(&mut self, op: CastOp, value: Value) -> Option<Value> {
        if let (Op::Cast(first), &[original]) = self.func.view(value)
            && let Some(merged) = self.merge_casts(first, op, original, value)
        {
            return Some(merged);
        }
        match op {
            CastOp::Trunc => self.truncate(value),
            CastOp::FpTrunc => self.narrow_float(value),
            CastOp::Bitcast => self.load_as_result(value),
            CastOp::IntToPtr => self.offset_in_integers(value),
            _ => None,
        }
    }

    /// Two conversions in a row, from `original` through `middle`.
    fn merge_casts(
        &mut self,
        first: CastOp,
        second: CastOp,
        original: Value,
        middle: Value,
    ) -> Option<Value> {
        use CastOp::*;
        let (from, to) = (self.func.ty(original), self.ty());
        let (op, flags) = match (first, second) {
            (Trunc, Trunc) | (ZExt | SExt, Trunc) if to.bits() < from.bits() => {
                (Trunc, Flags::NONE)
            }
            (ZExt | SExt, Trunc) | (ZExt, ZExt | SExt) | (SExt, SExt) | (Bitcast, Bitcast) => {
                (first, self.func.flags(middle))
            }
            (ZExt, UiToFp | SiToFp) if from.bits() >= 32 => (UiToFp, Flags::NONE),
            (SExt, SiToFp) if from.bits() >= 32 => (SiToFp, Flags::NONE),
            (FpExt, FpToSi | FpToUi) if from == Type::F32 && !self.func.flushes_denormals => {
                (second, Flags::NONE)
            }
            (Trunc, ZExt) if from == to => return self.low_bits(original, self.func.ty(middle)),
            _ => return None,
        };
        self.turn_into(Op::Cast(op), &[original], flags)
    }

    /// The low bits of `value`. In a 64-bit value they stay a `zext`, which is a whole register.
    fn low_bits(&mut self, value: Value, low: Type) -> Option<Value> {
        let mask = Int::unsigned_max(low.bits()).resize_unsigned(self.ty().bits());
        if self.known(value).unsigned_max() <= mask.unsigned() {
            return Some(value);
        }
        if self.ty().bits() <= 32 {
            self.turn_into_with(Op::AND, value, mask, Flags::NONE)
        } else {
            None
        }
    }

    fn truncate(&mut self, value: Value) -> Option<Value> {
        let ty = self.ty();
        if let Some(simpler) = self.only_bits(value, Int::unsigned_max(ty.bits()).unsigned()) {
            return self.turn_into(Op::TRUNC, &[simpler], Flags::NONE);
        }
        // Narrowing from 64 bits halves the work, so it is worth a truncation of its own.
        let mut spare_truncations = u32::from(self.func.ty(value).bits() > 32 && ty.bits() >= 32);
        let is_worthwhile = spare_truncations > 0 || ty == Type::I1;
        let can_narrow = is_worthwhile
            && self.has_low_bit_rule(value, ty)
            && self.can_narrow(value, ty, NARROWING_DEPTH, &mut spare_truncations);
        can_narrow.then(|| self.narrowed(value, ty, NARROWING_DEPTH))
    }

    /// Whether the low bits of a value follow from those of its operands, and nothing else needs it.
    fn has_low_bit_rule(&self, value: Value, ty: Type) -> bool {
        self.is_private(value)
            && match self.func.op(value) {
                Op::ADD | Op::SUB | Op::MUL | Op::AND | Op::OR | Op::XOR | Op::Select => true,
                _ => shift_by(self.func, value, Op::SHL)
                    .is_some_and(|(_, amount)| amount < ty.bits()),
            }
    }

    fn can_narrow(&self, value: Value, ty: Type, depth: u32, spare_truncations: &mut u32) -> bool {
        if depth > 0 && self.has_low_bit_rule(value, ty) {
            let operands = self.func.operands(value);
            return operands[operands.len() - 2..]
                .iter()
                .all(|&operand| self.can_narrow(operand, ty, depth - 1, spare_truncations));
        }
        let is_free =
            self.func.is_constant(value) || matches!(self.func.op(value), Op::ZEXT | Op::SEXT);
        is_free || std::mem::take(spare_truncations) > 0
    }

    fn narrowed(&mut self, value: Value, ty: Type, depth: u32) -> Value {
        if depth == 0 || !self.has_low_bit_rule(value, ty) {
            return self.emit(Op::TRUNC, ty, &[value], Flags::NONE);
        }
        let mut operands = self.func.operands(value).to_vec();
        let first = operands.len() - 2;
        for operand in &mut operands[first..] {
            *operand = self.narrowed(*operand, ty, depth - 1);
        }
        self.emit(self.func.op(value), ty, &operands, Flags::NONE)
    }

    /// The value of type `narrow` that `extension` turns into `value`, if it exists or is a constant.
    pub(super) fn unextended(
        &mut self,
        value: Value,
        extension: Op,
        narrow: Type,
    ) -> Option<Value> {
        let Some(constant) = self.func.as_int(value) else {
            return unary(self.func, value, extension)
                .filter(|&source| self.func.ty(source) == narrow);
        };
        let small = constant.resize_unsigned(narrow.bits());
        let extend = if extension == Op::ZEXT {
            Int::resize_unsigned
        } else {
            Int::resize_signed
        };
        (extend(small, constant.width()) == constant).then(|| self.func.make_int(small))
    }

    /// A load that is only reinterpreted may as well load the type that is wanted.
    fn load_as_result(&mut self, load: Value) -> Option<Value> {
        let is_plain = matches!(self.func.op(load), Op::Load(access) if Access::is_plain(access));
        let keeps_shape = self.ty().lanes() == self.func.ty(load).lanes() || self.ty().bytes() <= 4;
        if !is_plain || !keeps_shape || !self.is_private(load) {
            return None;
        }
        self.func.set_type(load, self.ty());
        Some(load)
    }

    /// `(T*)((uintptr_t)p + 16)` is an offset from `p`, and so keeps its address space. A variable
    /// offset could be the distance to another object.
    fn offset_in_integers(&mut self, sum: Value) -> Option<Value> {
        let (address, offset) = binary(self.func, sum, Op::ADD)?;
        let pointer = unary(self.func, address, Op::Cast(CastOp::PtrToInt))?;
        let is_offset = self.func.is_constant(offset)
            && self.func.ty(offset) == Type::I64
            && self.func.ty(pointer) == self.ty();
        if is_offset {
            self.turn_into(Op::PtrAdd, &[pointer, offset], Flags::NONE)
        } else {
            None
        }
    }

    /// `(p + x) - (p + y)  =>  x - y`, where plain `p` is `p + 0`.
    pub(super) fn pointer_difference(&mut self, left: Value, right: Value) -> Option<Value> {
        let pointer = |address| {
            unary(self.func, address, Op::Cast(CastOp::PtrToInt)).filter(|_| self.ty() == Type::I64)
        };
        let (x, y) = self.offsets_from_one_base(pointer(left)?, pointer(right)?, Flags::NONE)?;
        self.turn_into(Op::SUB, &[x, y], Flags::NONE)
    }

    /// The offsets of two pointers from the base that they share, by additions that promise `flags`.
    pub(super) fn offsets_from_one_base(
        &mut self,
        mut left: Value,
        mut right: Value,
        flags: Flags,
    ) -> Option<(Value, Value)> {
        let in_space = |pointer| {
            unary(self.func, pointer, Op::SPACE_CAST)
                .filter(|&source| self.func.ty(source) != Type::Ptr(Space::Generic))
        };
        if let (Some(one), Some(other)) = (in_space(left), in_space(right)) {
            (left, right) = (one, other);
        }
        let split = |pointer| {
            binary(self.func, pointer, Op::PtrAdd)
                .filter(|_| self.func.flags(pointer).contains(flags))
        };
        match (split(left), split(right)) {
            (Some((base, x)), Some((same, y))) if base == same => Some((x, y)),
            (Some((base, x)), _) if base == right => Some((x, self.func.zero(Type::I64))),
            (_, Some((base, y))) if base == left => Some((self.func.zero(Type::I64), y)),
            _ => None,
        }
    }
}

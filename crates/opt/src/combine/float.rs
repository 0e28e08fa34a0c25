//! Rules for floating point, and for calls of intrinsics.
//!
//! Unless a flag permits otherwise, every rule gives the very same bits, for infinities and both
//! zeros too. Nothing is reassociated.

use super::{
    Combiner,
    patterns::{as_bool, is_float, unary},
};
use warpcc_ir::{BinaryOp, CastOp, Flags, FloatKind, FloatPredicate, Intrinsic, Op, Type, Value};

const FP_EXT: Op = Op::Cast(CastOp::FpExt);

impl Combiner<'_> {
    pub(super) fn float_binary(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        use BinaryOp::{FAdd, FDiv, FMul, FSub};
        let flags = self.flags();
        // A negation alone flushes nothing.
        let may_only_negate = !self.func.flushes_denormals || self.ty() != Type::F32;
        match (
            op,
            unary(self.func, left, Op::FNeg),
            unary(self.func, right, Op::FNeg),
        ) {
            (FAdd, _, Some(y)) => self.turn_into(Op::Binary(FSub), &[left, y], flags),
            (FAdd, Some(x), _) => self.turn_into(Op::Binary(FSub), &[right, x], flags),
            (FSub, _, Some(y)) => self.turn_into(Op::Binary(FAdd), &[left, y], flags),
            (FMul | FDiv, Some(x), Some(y)) => self.turn_into(Op::Binary(op), &[x, y], flags),
            (FMul | FDiv, Some(x), _) if self.func.is_constant(right) => {
                let opposite = self.emit(Op::FNeg, self.ty(), &[right], Flags::NONE);
                self.turn_into(Op::Binary(op), &[x, opposite], flags)
            }
            (FSub, ..) if may_only_negate && is_float(self.func, left, -0.0) => {
                self.turn_into(Op::FNeg, &[right], flags)
            }
            (FMul, ..) if may_only_negate && is_float(self.func, right, -1.0) => {
                self.turn_into(Op::FNeg, &[left], flags)
            }
            (FDiv, ..) => self.multiply_by_reciprocal(left, right),
            _ => None,
        }
    }

    /// A division is a long sequence on a GPU. The reciprocal of a power of two is exact, and `arcp`
    /// permits any other.
    fn multiply_by_reciprocal(&mut self, left: Value, right: Value) -> Option<Value> {
        let (Type::Float(kind), divisor) = (self.ty(), self.func.as_float(right)?) else {
            return None;
        };
        let is_power_of_two = divisor.is_normal() && divisor.to_bits() << 12 == 0;
        let is_normal = match kind {
            FloatKind::Single => {
                (divisor.recip() as f32).is_normal() && (divisor as f32).is_normal()
            }
            FloatKind::Double => divisor.recip().is_normal(),
            FloatKind::Half | FloatKind::BFloat => false,
        };
        if !is_normal || !is_power_of_two && !self.flags().contains(Flags::ARCP) {
            return None;
        }
        let reciprocal = self.func.float(kind, divisor.recip());
        self.turn_into(
            Op::Binary(BinaryOp::FMul),
            &[left, reciprocal],
            self.flags(),
        )
    }

    /// The `float` that a `double` is exactly: one that was extended, or a constant such as `0.5`.
    fn as_single(&mut self, value: Value) -> Option<Value> {
        match self.func.as_float(value) {
            _ if self.func.ty(value) != Type::F64 || self.func.flushes_denormals => None,
            Some(constant) => (f64::from(constant as f32) == constant)
                .then(|| self.func.float(FloatKind::Single, constant)),
            None => {
                unary(self.func, value, FP_EXT).filter(|&source| self.func.ty(source) == Type::F32)
            }
        }
    }

    /// `(float)((double)x * 0.5)  =>  x * 0.5f`. A double has more than twice the digits, so for one
    /// basic operation rounding twice is the same as rounding once (Figueroa, 1995). Most GPUs run
    /// doubles at a small fraction of the speed.
    pub(super) fn narrow_float(&mut self, value: Value) -> Option<Value> {
        use Intrinsic::{Ceil, FAbs, Floor, MaxNum, MinNum, Rint, Round, Sqrt, Trunc};
        if self.ty() != Type::F32 {
            return None;
        }
        let op = self.func.op(value);
        let mut operands = self.func.operands(value).to_vec();
        match op {
            Op::Cast(CastOp::SiToFp | CastOp::UiToFp) if self.func.ty(operands[0]).bits() <= 32 => {
            }
            Op::Binary(_)
            | Op::FNeg
            | Op::Intrinsic(Sqrt | FAbs | Floor | Ceil | Trunc | Rint | Round | MinNum | MaxNum)
                if self.is_private(value) =>
            {
                for operand in &mut operands {
                    *operand = self.as_single(*operand)?;
                }
            }
            _ => return None,
        }
        self.turn_into(op, &operands, self.func.flags(value) & Flags::CONTRACT)
    }

    pub(super) fn float_compare(
        &mut self,
        predicate: FloatPredicate,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        if self.func.is_constant(left) && !self.func.is_constant(right) {
            return self.turn_into(Op::FCmp(predicate.swapped()), &[right, left], Flags::NONE);
        }
        let operands = [self.as_single(left)?, self.as_single(right)?];
        self.turn_into(Op::FCmp(predicate), &operands, Flags::NONE)
    }

    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, first: Value) -> Option<Value> {
        use Intrinsic::*;
        match intrinsic {
            FAbs if self.func.op(first) == Op::FNeg => {
                self.set_operand(0, self.func.operand(first, 0))
            }
            // These are exact, so they can come before the extension.
            FAbs | Floor | Ceil | Trunc | Rint
                if self.is_private(first) && !self.func.is_constant(first) =>
            {
                let single = self.as_single(first)?;
                let result = self.emit(Op::Intrinsic(intrinsic), Type::F32, &[single], Flags::NONE);
                self.turn_into(FP_EXT, &[result], Flags::NONE)
            }
            Abs if self.known(first).is_non_negative() => Some(first),
            Assume if as_bool(self.func, first) == Some(true) => self.remove(),
            LifetimeStart | LifetimeEnd if self.func.is_poison(first) => self.remove(),
            _ => None,
        }
    }
}

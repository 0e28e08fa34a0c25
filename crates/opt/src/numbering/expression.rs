//! What an instruction computes, in a form that is equal for all instructions that compute the same.

use smallvec::{SmallVec, smallvec};
use warpcc_ir::{Function, Op, Type, Value};

/// An operation, its type, and the value number of each operand.
///
/// Flags such as `nsw` are no part of it: two instructions merge regardless, and the survivor keeps
/// the flags that both had. A table compares expressions whose hashes are equal, so any hash will do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Expression<Number = Value> {
    pub op: Op,
    pub ty: Type,
    pub operands: SmallVec<[Number; 3]>,
}

impl<Number: Ord> Expression<Number> {
    /// Puts the operands in order where their order does not matter, so that `b + a` is `a + b` and
    /// `b > a` is `a < b`. Floating-point addition and multiplication commute too, exactly.
    #[inline(always)]
    pub fn new(op: Op, ty: Type, mut operands: SmallVec<[Number; 3]>) -> Self {
        let mirrored = match op {
            Op::ICmp(predicate) => Some(Op::ICmp(predicate.swapped())),
            Op::FCmp(predicate) => Some(Op::FCmp(predicate.swapped())),
            _ => op.is_commutative().then_some(op),
        };
        match mirrored {
            Some(op) if operands[0] > operands[1] => {
                operands.swap(0, 1);
                Expression { op, ty, operands }
            }
            _ => Expression { op, ty, operands },
        }
    }
}

impl Expression {
    /// The expression of a pure instruction, when each operand is its own number. That is so once
    /// the duplicates among the operands have been replaced.
    pub fn of(func: &Function, inst: Value) -> Expression {
        let operands = match *func.operands(inst) {
            [only] => smallvec![only],
            [left, right] => smallvec![left, right],
            ref others => SmallVec::from_slice(others),
        };
        Expression::new(func.op(inst), func.ty(inst), operands)
    }
}

//! Constant folding and identities, on value numbers.
//!
//! `instsimplify` knows many more, but it looks at the instructions behind the operands. Here an
//! operand is a class, whose members may have different operations and flags, so only the numbers
//! themselves are used. The identities are for integers: with floats, `-0.0 + 0.0` is not `-0.0`, and
//! `NaN * 0.0` is not zero.

use super::classes::{CongruenceClasses, Number};
use crate::numbering::expression::Expression;
use smallvec::SmallVec;
use std::cmp::Ordering;
use warpcc_ir::{BinaryOp, Constant, Function, Int, Op, fold};

/// The number of an expression that is a constant, or that equals one of its operands.
pub(super) fn simplify(
    func: &Function,
    classes: &mut CongruenceClasses,
    expression: &Expression<Number>,
) -> Option<Number> {
    let Expression {
        op,
        ty,
        ref operands,
    } = *expression;
    let constants: Option<SmallVec<[_; 3]>> = operands
        .iter()
        .map(|&operand| classes.constant_of(operand))
        .collect();
    if let Some(folded) =
        constants.and_then(|constants| fold::fold(op, ty, &constants, func.flushes_denormals))
    {
        return Some(classes.number_of_constant(ty, folded));
    }
    let int = |number| match classes.constant_of(number)? {
        (_, Constant::Int(int)) => Some(int),
        _ => None,
    };
    let result = match (op, &operands[..]) {
        (Op::Select, &[_, if_true, if_false]) if if_true == if_false => return Some(if_true),
        (Op::Select, &[condition, if_true, if_false]) => {
            return Some(if int(condition)?.is_one() {
                if_true
            } else {
                if_false
            });
        }
        (Op::PtrAdd, &[base, offset]) => return int(offset)?.is_zero().then_some(base),
        _ if !ty.is_int() => return None,
        (Op::AND | Op::OR, &[left, right]) if left == right => return Some(left),
        (Op::SUB | Op::XOR, &[left, right]) if left == right => Int::new(ty.bits(), 0),
        (Op::ICmp(predicate), &[left, right]) if left == right => {
            predicate.holds_for(Ordering::Equal).into()
        }
        (Op::Binary(op), &[left, right]) if is_neutral(op, int(right)?) => return Some(left),
        (Op::Binary(op), &[_, right]) => return absorbs(op, int(right)?).then_some(right),
        _ => return None,
    };
    Some(classes.number_of_constant(ty, Constant::Int(result)))
}

/// Whether `x op right` is `x`.
fn is_neutral(op: BinaryOp, right: Int) -> bool {
    use BinaryOp::*;
    match op {
        Add | Sub | Or | Xor | Shl | LShr | AShr => right.is_zero(),
        Mul | UDiv | SDiv => right.is_one(),
        And => right.is_all_ones(),
        _ => false,
    }
}

/// Whether `x op right` is `right`.
fn absorbs(op: BinaryOp, right: Int) -> bool {
    match op {
        BinaryOp::Mul | BinaryOp::And => right.is_zero(),
        BinaryOp::Or => right.is_all_ones(),
        _ => false,
    }
}

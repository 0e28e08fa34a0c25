//! Gives 64-bit division a 32-bit short cut.
//!
//! A 64-bit division is a subroutine of about a hundred instructions, yet its operands are nearly
//! always indices that fit 32 bits. A test of their upper halves picks the cheap division then. The
//! new branches would get in the way of other passes, so this comes just before the back end, as in
//! LLVM's CodeGenPrepare.

use crate::{Changed, Context};
use warpcc_analysis::known_bits;
use warpcc_ir::{
    BinaryOp, Builder, CastOp, Flags, Function, IntPredicate, Op, Position, Symbols, Type, Value,
};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let divisions: Vec<Value> = func
        .all_insts()
        .filter(|&inst| may_fit_32_bits(func, context.symbols, inst))
        .collect();
    for &division in divisions.iter().rev() {
        add_short_cut(func, context.symbols, division);
    }
    context
        .log
        .add("divisions given a short cut", divisions.len());
    Changed::control_flow_if(!divisions.is_empty())
}

fn may_fit_32_bits(func: &Function, symbols: &Symbols, inst: Value) -> bool {
    let (Op::Binary(op), &[dividend, divisor]) = func.view(inst) else {
        return false;
    };
    op.is_division()
        && func.ty(inst) == Type::I64
        && !func.is_constant(divisor)
        && [dividend, divisor]
            .into_iter()
            .all(|operand| known_bits(func, symbols, operand).ones >> 32 == 0)
}

fn add_short_cut(func: &mut Function, symbols: &Symbols, division: Value) {
    let (Op::Binary(op), &[dividend, divisor]) = func.view(division) else {
        unreachable!("a division has two operands")
    };
    let head = func.parent(division);
    let join = func.split_block_before(division, "divide.end");
    let (short, long) = (
        func.insert_block_after(head, "divide.short"),
        func.insert_block_after(head, "divide.long"),
    );

    let mut b = Builder::before_terminator(func, head);
    let is_small = |operand| known_bits(b.func, symbols, operand).leading_zeros() >= 32;
    let either = match [dividend, divisor].map(is_small) {
        [true, _] => divisor,
        [_, true] => dividend,
        _ => b.binary(BinaryOp::Or, dividend, divisor, Flags::NONE),
    };
    let upper = b.binary_int(BinaryOp::LShr, either, 32, Flags::NONE);
    let (upper, zero) = (
        b.cast(CastOp::Trunc, upper, Type::I32),
        b.func.zero(Type::I32),
    );
    let fits = b.icmp(IntPredicate::Eq, upper, zero);
    b.func
        .set_terminator(head, Op::Branch, &[fits], &[short, long]);

    b.position = Position::End(short);
    let [left, right] =
        [dividend, divisor].map(|operand| b.cast(CastOp::Trunc, operand, Type::I32));
    let narrow_op = if matches!(op, BinaryOp::SDiv | BinaryOp::UDiv) {
        BinaryOp::UDiv
    } else {
        BinaryOp::URem
    };
    let narrow = b.binary(narrow_op, left, right, Flags::NONE);
    let quick = b.cast(CastOp::ZExt, narrow, Type::I64);
    b.jump(join);

    b.position = Position::End(long);
    let slow = b.binary(op, dividend, divisor, Flags::NONE);
    b.jump(join);
    let result = b.phi(join, Type::I64, &[(short, quick), (long, slow)]);
    func.replace(division, result);
}

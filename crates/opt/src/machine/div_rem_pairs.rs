//! Computes a remainder from the quotient of the same division: `a % b` is `a - a / b * b`.
//!
//! A GPU has no integer divider. Each division is about twenty instructions in 32 bits, and a
//! subroutine in 64, so `i / width` beside `i % width` is worth doing once. Whichever of the two
//! comes first has already divided these operands, so the quotient can be computed there safely.

use crate::{Changed, Context};
use rustc_hash::FxHashMap;
use warpcc_ir::{BinaryOp, Builder, Flags, Function, Op, Position, Value};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut quotients: FxHashMap<(BinaryOp, Value, Value), Vec<Value>> = FxHashMap::default();
    let mut remainders = Vec::new();
    for inst in func.all_insts() {
        match func.view(inst) {
            (Op::Binary(op @ (BinaryOp::SDiv | BinaryOp::UDiv)), &[dividend, divisor]) => {
                quotients
                    .entry((op, dividend, divisor))
                    .or_default()
                    .push(inst);
            }
            (Op::Binary(BinaryOp::SRem), &[dividend, divisor]) => {
                remainders.push((inst, (BinaryOp::SDiv, dividend, divisor)))
            }
            (Op::Binary(BinaryOp::URem), &[dividend, divisor]) => {
                remainders.push((inst, (BinaryOp::UDiv, dividend, divisor)))
            }
            _ => {}
        }
    }
    let mut changed = Changed::Nothing;
    for (remainder, division) in remainders {
        let Some(candidates) = quotients.get(&division) else {
            continue;
        };
        let dominators = context.analyses.dominators(func);
        let is_earlier = |first, second| dominators.is_available_at(func, first, second);
        let mut nearby = candidates.iter().copied().take(MOST_CANDIDATES);
        let Some(quotient) = nearby
            .find(|&quotient| is_earlier(quotient, remainder) || is_earlier(remainder, quotient))
        else {
            continue;
        };
        if is_earlier(remainder, quotient) {
            func.place(quotient, Position::Before(remainder));
        }
        func.remove_flags(quotient, Flags::EXACT);
        let (dividend, divisor) = (func.operand(remainder, 0), func.operand(remainder, 1));
        let mut builder = Builder::before(func, remainder);
        let product = builder.binary(BinaryOp::Mul, quotient, divisor, Flags::NONE);
        let difference = builder.binary(BinaryOp::Sub, dividend, product, Flags::NONE);
        func.replace(remainder, difference);
        context.log.count("remainders taken from quotients");
        changed = Changed::Instructions;
    }
    changed
}

/// How many equal divisions, in different branches, are tried for one remainder.
const MOST_CANDIDATES: usize = 16;

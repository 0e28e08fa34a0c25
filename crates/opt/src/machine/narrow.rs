//! Does 64-bit arithmetic in 32 bits, where the upper half is unused or known.
//!
//! Registers and integer units are 32 bits wide: an `i64` costs two of the one and two or three
//! instructions of the other. Yet C++ makes every array index 64 bits wide. The lower half of a sum,
//! a product or a left shift depends only on the lower halves of its operands, so it can be computed
//! alone in three places:
//!
//! - under a truncation;
//! - in an offset into shared memory, whose addresses have 32 bits;
//! - where the known bits show that the upper half is zero.
//!
//! Likewise a phi of extensions is the extension of a narrow phi.

use crate::scalar::dce::erase_if_dead;
use crate::{Changed, Context};
use rustc_hash::FxHashMap;
use warpcc_analysis::known_bits;
use warpcc_ir::{BinaryOp, Builder, CastOp, Flags, Function, Op, Space, Symbols, Type, Value};

/// How many operations deep an expression is narrowed. Below that it is truncated.
const DEEPEST_EXPRESSION: u32 = 16;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut narrower = Narrower {
        symbols: context.symbols,
        low_halves: FxHashMap::default(),
        abandoned: Vec::new(),
    };
    let order = func.reverse_post_order();
    let insts: Vec<Value> = order.iter().flat_map(|&block| func.insts(block)).collect();
    let narrowed = insts
        .into_iter()
        .filter(|&inst| narrower.visit(func, inst))
        .count();
    erase_if_dead(func, context.symbols, narrower.abandoned);
    context.log.add("operations narrowed", narrowed);
    Changed::instructions_if(narrowed > 0)
}

struct Narrower<'module> {
    symbols: &'module Symbols,
    /// Each stands just after the value that it is the lower half of.
    low_halves: FxHashMap<Value, Value>,
    /// Values that have lost a use.
    abandoned: Vec<Value>,
}

impl Narrower<'_> {
    fn visit(&mut self, func: &mut Function, inst: Value) -> bool {
        let ty = func.ty(inst);
        let replacement = match func.view(inst) {
            (Op::PtrAdd, &[_, offset])
                if ty == Type::Ptr(Space::Shared) && is_modular(func, offset) =>
            {
                // The object is far smaller than 2^31 bytes, so its offsets are signed 32-bit numbers.
                let low = self.low_half(func, offset, 0);
                let extended = Builder::before(func, inst).cast(CastOp::SExt, low, Type::I64);
                func.set_operand(inst, 1, extended);
                func.remove_flags(inst, Flags::NUW);
                self.abandoned.push(offset);
                return true;
            }
            (Op::TRUNC, &[wide])
                if ty.bits() <= 32 && is_modular(func, wide) && func.has_one_use(wide) =>
            {
                let low = self.low_half(func, wide, 0);
                Builder::before(func, inst).resize(low, ty, false)
            }
            (Op::ICmp(predicate), &[left, right])
                if self.is_small(func, left) && self.is_small(func, right) =>
            {
                let [left, right] = [left, right].map(|operand| self.low_half(func, operand, 0));
                Builder::before(func, inst).icmp(predicate.unsigned(), left, right)
            }
            (Op::Binary(op), &[left, right])
                if ty == Type::I64 && self.stays_small(func, inst, op) =>
            {
                let [left, right] = [left, right].map(|operand| self.low_half(func, operand, 0));
                let mut builder = Builder::before(func, inst);
                let narrow = builder.binary(unsigned(op), left, right, Flags::NONE);
                builder.cast(CastOp::ZExt, narrow, Type::I64)
            }
            (Op::Phi, inputs)
                if ty == Type::I64
                    && let Some(op) = common_extension(func, inputs) =>
            {
                let wide: Vec<_> = func.phi_inputs(inst).collect();
                let inputs: Vec<_> = wide
                    .into_iter()
                    .map(|(block, input)| (block, func.operand(input, 0)))
                    .collect();
                let block = func.parent(inst);
                // A counter that was tested in 64 bits has its 32-bit twin beside it.
                let twin = func.phis(block).find(|&phi| {
                    inputs
                        .iter()
                        .all(|&(from, input)| func.phi_input(phi, from) == Some(input))
                });
                let mut builder = Builder::after(func, inst);
                let narrow = twin.unwrap_or_else(|| builder.phi(block, Type::I32, &inputs));
                builder.cast(op, narrow, Type::I64)
            }
            _ => return false,
        };
        func.replace_uses(inst, replacement);
        self.abandoned.push(inst);
        true
    }

    /// Whether `value` is an `i64` whose upper half is zero.
    fn is_small(&self, func: &Function, value: Value) -> bool {
        func.ty(value) == Type::I64 && known_bits(func, self.symbols, value).leading_zeros() >= 32
    }

    /// Whether an operation on small operands has a small result. An offset that is only scaled is
    /// left alone, since one `mad.wide` scales, extends and adds it.
    fn stays_small(&self, func: &Function, inst: Value, op: BinaryOp) -> bool {
        let (left, right) = (func.operand(inst, 0), func.operand(inst, 1));
        let is_extended =
            |value| func.is_constant(value) || matches!(func.op(value), Op::ZEXT | Op::SEXT);
        let scales_offset = matches!(op, BinaryOp::Mul | BinaryOp::Shl)
            && func
                .users(inst)
                .take(4)
                .any(|user| func.op(user) == Op::PtrAdd);
        let amount_fits = !op.is_shift()
            || func
                .as_int(right)
                .is_some_and(|amount| amount.unsigned() < 32);
        (op.is_division() || is_extended(left) && is_extended(right) && !scales_offset)
            && amount_fits
            && [left, right]
                .into_iter()
                .all(|operand| self.is_small(func, operand))
            && (op.is_division() || self.is_small(func, inst))
    }

    fn low_half(&mut self, func: &mut Function, wide: Value, depth: u32) -> Value {
        if let Some(&low) = self.low_halves.get(&wide) {
            return low;
        }
        let low = match func.view(wide) {
            (op @ (Op::SEXT | Op::ZEXT), &[narrow]) => {
                Builder::after(func, wide).resize(narrow, Type::I32, op == Op::SEXT)
            }
            (Op::Binary(op), &[left, right])
                if depth < DEEPEST_EXPRESSION && is_modular(func, wide) =>
            {
                let [left, right] =
                    [left, right].map(|operand| self.low_half(func, operand, depth + 1));
                let flags = func.flags(wide) & Flags::DISJOINT;
                Builder::before(func, wide).binary(op, left, right, flags)
            }
            _ => Builder::after(func, wide).cast(CastOp::Trunc, wide, Type::I32),
        };
        self.low_halves.insert(wide, low);
        low
    }
}

/// Whether `value` is an `i64` operation whose lower half follows from those of its operands.
fn is_modular(func: &Function, value: Value) -> bool {
    func.ty(value) == Type::I64
        && match func.view(value) {
            (Op::ADD | Op::SUB | Op::MUL | Op::AND | Op::OR | Op::XOR, _) => true,
            (Op::SHL, &[_, amount]) => func
                .as_int(amount)
                .is_some_and(|amount| amount.unsigned() < 32),
            _ => false,
        }
}

/// The extension from `i32` that made every one of `values`.
fn common_extension(func: &Function, values: &[Value]) -> Option<CastOp> {
    let extends = |op, value| matches!(func.view(value), (Op::Cast(found), &[narrow]) if found == op && func.ty(narrow) == Type::I32);
    [CastOp::ZExt, CastOp::SExt]
        .into_iter()
        .find(|&op| values.iter().all(|&value| extends(op, value)))
}

/// What an operation is on operands that are not negative.
fn unsigned(op: BinaryOp) -> BinaryOp {
    match op {
        BinaryOp::SDiv => BinaryOp::UDiv,
        BinaryOp::SRem => BinaryOp::URem,
        BinaryOp::AShr => BinaryOp::LShr,
        other => other,
    }
}

//! The phis that carry values round a loop, which are what an optimistic pass sees through.

use warpcc_analysis::starts_cycle;
use warpcc_ir::{BinaryOp, Block, DominatorTree, Function, Op, Value};

/// The blocks that start a cycle.
pub fn headers(func: &Function, dominators: &DominatorTree) -> impl Iterator<Item = Block> {
    let blocks = dominators.reverse_post_order().iter().copied();
    blocks.filter(|&block| starts_cycle(func, dominators, block))
}

/// Whether a header's phi is a counter, a sum or a moving pointer, and so is unlikely to keep its value.
pub fn moves_on(func: &Function, phi: Value) -> bool {
    use BinaryOp::*;
    let is_step = |&input: &Value| match func.view(input) {
        (Op::Binary(_) | Op::Intrinsic(_), _) if func.ty(phi).is_float() => true,
        (Op::Binary(Add), operands) => operands.contains(&phi),
        (Op::Binary(Mul), &[left, right]) => left == phi && func.is_constant(right),
        (Op::Binary(Sub | Shl | LShr | AShr | UDiv | SDiv) | Op::PtrAdd, &[left, _]) => left == phi,
        _ => false,
    };
    func.operands(phi).iter().any(is_step)
}

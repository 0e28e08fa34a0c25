//! Speculative execution: hoists cheap arithmetic out of a short conditional block.
//!
//! In `if (p) a[i + 1] = ...; if (q) a[i + 2] = ...;` neither address dominates the other, so no
//! later pass can compute one from the other. Hoisted, they can share their work, and each branch
//! guards only a store, which ptxas predicates. Only what can neither fault nor involve another
//! thread moves. LLVM does this in SpeculativeExecution, for GPUs alone.

use crate::{Changed, Context};
use warpcc_ir::{BinaryOp, Block, CastOp, Function, Intrinsic, Op, Position, Symbols, Type, Value};

/// The most work that is hoisted out of one block.
const HOISTING_BUDGET: u32 = 7;

/// A block in which more than this has to stay is left alone: its branch remains anyway.
const REMAINDER_LIMIT: usize = 5;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut hoisted = 0;
    for block in context
        .analyses
        .dominators(func)
        .reverse_post_order()
        .iter()
        .rev()
        .copied()
    {
        let &[head] = func.predecessors(block) else {
            continue;
        };
        if !rejoins_its_sibling(func, head, block) {
            continue;
        }
        for inst in hoistable(func, context.symbols, block).unwrap_or_default() {
            func.place(inst, Position::Before(func.terminator(head)));
            hoisted += 1;
        }
    }
    context.log.add("instructions hoisted", hoisted);
    Changed::instructions_if(hoisted > 0)
}

/// Whether `block` is the body of an `if` with no `else`.
fn rejoins_its_sibling(func: &Function, head: Block, block: Block) -> bool {
    match (func.successors(head), func.successors(block)) {
        (&[one, other], &[join]) => one == join || other == join,
        _ => false,
    }
}

fn hoistable(func: &Function, symbols: &Symbols, block: Block) -> Option<Vec<Value>> {
    let (mut chosen, mut spent, mut remaining) = (Vec::new(), 0, 0);
    for inst in func.insts(block) {
        let is_ready =
            |operand: &Value| func.block_of(*operand) != Some(block) || chosen.contains(operand);
        match cost(func, symbols, inst).filter(|_| func.operands(inst).iter().all(is_ready)) {
            Some(cost) => {
                spent += cost;
                chosen.push(inst);
            }
            None => remaining += 1,
        }
        if spent > HOISTING_BUDGET || remaining > REMAINDER_LIMIT {
            return None;
        }
    }
    Some(chosen)
}

/// Roughly how many simple instructions it costs to run `inst` where it may not be needed. `None`
/// if that is unsafe, or is never worth it.
pub fn cost(func: &Function, symbols: &Symbols, inst: Value) -> Option<u32> {
    use Intrinsic::{
        Abs, CopySign, FAbs, Fma, MaxNum, MinNum, ReadRegister, SMax, SMin, UMax, UMin,
    };
    if !func.is_speculatable(inst, symbols) {
        return None;
    }
    let is_double = func.ty(inst) == Type::F64;
    match func.view(inst) {
        (
            Op::BITCAST
            | Op::TRUNC
            | Op::Freeze
            | Op::ExtractLane(_)
            | Op::InsertLane(_)
            | Op::Extract(_),
            _,
        ) => Some(0),
        (Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr) | Op::Intrinsic(ReadRegister(_)), _) => {
            Some(0)
        }
        (Op::Binary(BinaryOp::FDiv), _) => None,
        (Op::Binary(op), _) if op.is_division() => Some(4),
        (Op::Binary(_) | Op::Intrinsic(Fma), _) if is_double => Some(2),
        (
            Op::Intrinsic(
                Fma | FAbs | CopySign | MinNum | MaxNum | SMin | SMax | UMin | UMax | Abs,
            ),
            _,
        ) => Some(1),
        (Op::Intrinsic(Intrinsic::Sqrt | Intrinsic::Rounded(..)), _) => None,
        (Op::Intrinsic(_), _) => Some(3),
        _ => Some(1),
    }
}

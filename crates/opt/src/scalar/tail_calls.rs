//! Tail call elimination: a function that ends by calling itself becomes a loop.
//!
//! Recursion is what makes a GPU thread need a stack of unknown size, and it stops inlining. In
//! `return gcd(b, a % b)` the caller has nothing left to do, so it can jump back to its own start with
//! new parameters. `return n * factorial(n - 1)` has something left, but multiplication is
//! associative, so an accumulator can gather the factors on the way down instead.

use crate::{Changed, Context, util::pointers};
use warpcc_ir::{BinaryOp, Block, Builder, Flags, Function, Op, Value};

/// A call of the function itself whose result is returned.
struct TailCall {
    call: Value,
    /// An associative operation that is applied to the result first.
    pending: Option<BinaryOp>,
}

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let declaration = &context.symbols[func.id()];
    // The next call may be given the address of a variable of this one, so they cannot share it.
    let has_frame = || {
        declaration
            .signature
            .params
            .iter()
            .any(|param| param.by_value.is_some())
            || !pointers::allocas(func).is_empty()
    };
    let mut calls: Vec<TailCall> = func
        .blocks()
        .filter_map(|block| tail_call_in(func, block))
        .collect();
    if calls.is_empty() || declaration.is_kernel || has_frame() {
        return Changed::Nothing;
    }
    let operation = calls.iter().find_map(|tail| tail.pending);
    calls.retain(|tail| tail.pending.is_none_or(|op| Some(op) == operation));
    for tail in &calls {
        context.log.count("calls turned into jumps");
        context.log.done(func, tail.call, |_| {
            "the recursion becomes a loop".to_owned()
        });
    }
    make_loop(func, &calls, operation);
    Changed::ControlFlow
}

fn tail_call_in(func: &Function, block: Block) -> Option<TailCall> {
    let is_recursive = |inst| func.op(inst) == Op::Call(func.id());
    let last = func.previous_inst(func.terminator(block))?;
    let tail = match func.view(last) {
        _ if is_recursive(last) => TailCall {
            call: last,
            pending: None,
        },
        (Op::Binary(op), &[left, right])
            if op.is_associative() && left != right && func.ty(last).is_int() =>
        {
            let call = func
                .previous_inst(last)
                .filter(|&call| is_recursive(call) && (call == left || call == right))?;
            TailCall {
                call,
                pending: Some(op),
            }
        }
        _ => return None,
    };
    let results = returned_from(func, block)?;
    (results.is_empty() && tail.pending.is_none() || results == [last]).then_some(tail)
}

/// What is returned after a block, if nothing else happens: there, or in the block that it jumps to.
fn returned_from(func: &Function, block: Block) -> Option<Vec<Value>> {
    let exit = match (func.op(func.terminator(block)), func.successors(block)) {
        (Op::Jump, &[next]) => func.first_non_phi(next),
        _ => func.terminator(block),
    };
    let through_phi = |&result: &Value| {
        let is_merged =
            func.parent(exit) != block && func.block_of(result) == Some(func.parent(exit));
        if is_merged {
            func.phi_input(result, block)
        } else {
            Some(result)
        }
    };
    func.operands(exit)
        .iter()
        .map(through_phi)
        .collect::<Option<_>>()
        .filter(|_| func.op(exit) == Op::Return)
}

fn make_loop(func: &mut Function, calls: &[TailCall], operation: Option<BinaryOp>) {
    let entry = func.entry();
    let header = func.split_block_before(func.first_non_phi(entry), "recurse");
    let mut phis = Vec::new();
    for param in func.params().to_vec() {
        let ty = func.ty(param);
        let phi = Builder::before_terminator(func, entry).phi(header, ty, &[]);
        func.replace_uses(param, phi);
        func.add_phi_input(phi, entry, param);
        phis.push(phi);
    }
    let accumulator = operation.map(|op| {
        let ty = func.ty(calls[0].call);
        let identity = func.int(
            ty,
            match op {
                BinaryOp::Mul => 1,
                BinaryOp::And => -1,
                _ => 0,
            },
        );
        (
            op,
            Builder::before_terminator(func, entry).phi(header, ty, &[(entry, identity)]),
        )
    });
    for tail in calls {
        jump_back(func, tail, header, &phis, accumulator.map(|(_, phi)| phi));
    }
    func.remove_unreachable_blocks();
    if let Some((op, gathered)) = accumulator {
        for exit in func
            .blocks()
            .map(|block| func.terminator(block))
            .collect::<Vec<_>>()
        {
            if let (Op::Return, &[result]) = func.view(exit) {
                let total = Builder::before(func, exit).binary(op, gathered, result, Flags::NONE);
                func.set_operand(exit, 0, total);
            }
        }
    }
}

fn jump_back(
    func: &mut Function,
    tail: &TailCall,
    header: Block,
    phis: &[Value],
    accumulator: Option<Value>,
) {
    let block = func.parent(tail.call);
    func.set_jump(block, header);
    for (index, &phi) in phis.iter().enumerate() {
        func.add_phi_input(phi, block, func.operand(tail.call, index));
    }
    if let Some(gathered) = accumulator {
        // The pending operation now gathers, where it used to take the call's result.
        let pending = func.next_inst(tail.call).filter(|_| tail.pending.is_some());
        if let Some(pending) = pending {
            func.replace_uses(tail.call, gathered);
            func.set_flags(pending, Flags::NONE);
        }
        func.add_phi_input(gathered, block, pending.unwrap_or(gathered));
    }
    func.erase(tail.call);
}

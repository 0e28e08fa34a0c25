//! Puts a copy of a callee's body in the place of one call.

use super::scopes::Restrictions;
use crate::util::pointers;
use smallvec::SmallVec;
use warpcc_ir::{
    Block, Builder, Copier, Flags, Function, Intrinsic, Op, Position, Symbols, Type, Value,
};

type Values = SmallVec<[Value; 4]>;

/// Returns the calls that came in with the body.
pub(super) fn inline_call(
    func: &mut Function,
    symbols: &Symbols,
    call: Value,
    callee: &Function,
    restrictions: &Restrictions,
) -> Values {
    let mut copier = Copier::default();
    copier.inlined_at = func.location(call);
    let first_new = func.value_capacity();
    let mut variables = pass_arguments(func, symbols, call, callee, &mut copier);
    variables.extend(move_allocas(func, call, callee, &mut copier));
    let is_straight = callee.op(callee.terminator(callee.entry())) == Op::Return;
    let results = if is_straight {
        splice_block(func, call, callee, &mut copier)
    } else {
        splice_graph(
            func,
            call,
            callee,
            &symbols[callee.id()].signature.results,
            &mut copier,
        )
    };
    restrictions.apply(func, &copier);
    for variable in variables {
        mark_lifetime(func, call, Intrinsic::LifetimeEnd, variable);
    }
    replace_call(func, call, &results);
    let copies = (first_new..func.value_capacity()).map(|index| Value::from_u32(index as u32));
    copies.filter(|&copy| super::is_call(func, copy)).collect()
}

fn mark_lifetime(func: &mut Function, before: Value, marker: Intrinsic, variable: Value) {
    Builder::before(func, before).intrinsic(marker, Type::Void, &[variable]);
}

/// A struct that is passed by value gets the copy that the call would have made. Returns those.
fn pass_arguments(
    func: &mut Function,
    symbols: &Symbols,
    call: Value,
    callee: &Function,
    copier: &mut Copier,
) -> Values {
    let mut copies = Values::new();
    for (index, (&param, declared)) in callee
        .params()
        .iter()
        .zip(&symbols[callee.id()].signature.params)
        .enumerate()
    {
        let mut argument = func.operand(call, index);
        if let Some(shape) = declared.by_value {
            let copy = Builder::before(func, call).alloca(shape.size as u32, shape.align);
            mark_lifetime(func, call, Intrinsic::LifetimeStart, copy);
            let length = func.int(Type::I64, shape.size.into());
            let op = Op::MemCopy {
                align: shape.align,
                may_overlap: false,
            };
            Builder::before(func, call).emit(
                op,
                Type::Void,
                &[copy, argument, length],
                Flags::NONE,
            );
            copies.push(copy);
            argument = copy;
        }
        copier.substitute(param, argument);
    }
    copies
}

/// Allocas belong in the caller's entry block. Those with no lifetime of their own get that of the
/// call, so that in a loop they carry nothing from one iteration to the next. Returns those.
fn move_allocas(
    func: &mut Function,
    call: Value,
    callee: &Function,
    copier: &mut Copier,
) -> Values {
    let mut unmarked = Values::new();
    for alloca in pointers::allocas(callee) {
        let copy = copier.import_inst(func, callee, alloca, Position::Start(func.entry()));
        if !callee
            .users(alloca)
            .any(|user| pointers::is_lifetime_marker(callee, user))
        {
            mark_lifetime(func, call, Intrinsic::LifetimeStart, copy);
            unmarked.push(copy);
        }
    }
    unmarked
}

/// Most of the device library is one block, which needs no change to the caller's graph.
fn splice_block(
    func: &mut Function,
    call: Value,
    callee: &Function,
    copier: &mut Copier,
) -> Values {
    let exit = callee.terminator(callee.entry());
    for inst in callee
        .insts(callee.entry())
        .filter(|&inst| inst != exit && !pointers::is_alloca(callee, inst))
    {
        copier.import_inst(func, callee, inst, Position::Before(call));
    }
    callee
        .operands(exit)
        .iter()
        .map(|&result| copier.import_operand(func, callee, result))
        .collect()
}

/// Splits the block at the call, and leads each `ret` of the copy to the second half.
fn splice_graph(
    func: &mut Function,
    call: Value,
    callee: &Function,
    result_types: &[Type],
    copier: &mut Copier,
) -> Values {
    let head = func.parent(call);
    let tail = func.split_block_before(call, "returned");
    let blocks = copier.import_body(func, callee, head);
    func.retarget(head, tail, blocks[0]);
    let exits: SmallVec<[Block; 2]> = blocks
        .into_iter()
        .filter(|&block| func.op(func.terminator(block)) == Op::Return)
        .collect();
    let merge = |(index, &ty): (usize, &Type)| {
        let result_of = |&exit: &Block| (exit, func.operand(func.terminator(exit), index));
        match exits.iter().map(result_of).collect::<SmallVec<[_; 2]>>()[..] {
            [] => func.poison(ty),
            [(_, only)] => only,
            ref inputs => Builder::before(func, call).phi(tail, ty, inputs),
        }
    };
    let results = result_types.iter().enumerate().map(merge).collect();
    exits.into_iter().for_each(|exit| func.set_jump(exit, tail));
    results
}

fn replace_call(func: &mut Function, call: Value, results: &[Value]) {
    if let &[result] = results {
        return func.replace(call, result);
    }
    for user in func.users(call).collect::<Values>() {
        if let Op::Extract(index) = func.op(user) {
            func.replace(user, results[index as usize]);
        }
    }
    func.erase(call);
}

//! Postpones arithmetic: within its block, it goes to just before the first access or call that needs it.
//!
//! ptxas schedules a block anew, but starts from the order that it is given. In this one the loads
//! come as early as they can without passing each other or a store. That saves registers in some
//! kernels and costs them in about as many, so it is off by default, and `--tune` tries it.

use crate::{Changed, Context};
use cranelift_entity::SecondaryMap;
use warpcc_ir::{Function, Op, Position, Value};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut is_waiting: SecondaryMap<Value, bool> = SecondaryMap::new();
    let mut changed = Changed::Nothing;
    for block in func.blocks().collect::<Vec<_>>() {
        let before: Vec<Value> = func
            .insts(block)
            .filter(|&inst| func.op(inst) != Op::Phi)
            .collect();
        let Some((&terminator, body)) = before.split_last() else {
            continue;
        };
        let mut order = Vec::with_capacity(body.len());
        for &inst in body {
            is_waiting[inst] = true;
            if !func.is_speculatable(inst, context.symbols) {
                append(func, inst, &mut is_waiting, &mut order);
            }
        }
        for &inst in body {
            append(func, inst, &mut is_waiting, &mut order);
        }
        if order != body {
            order
                .iter()
                .for_each(|&inst| func.place(inst, Position::Before(terminator)));
            context.log.count("blocks reordered");
            changed = Changed::Instructions;
        }
    }
    changed
}

/// Appends `root` if it is waiting, after the waiting instructions that it needs.
fn append(
    func: &Function,
    root: Value,
    is_waiting: &mut SecondaryMap<Value, bool>,
    order: &mut Vec<Value>,
) {
    let mut path = Vec::from_iter(is_waiting[root].then_some(root));
    while let Some(&inst) = path.last() {
        is_waiting[inst] = false;
        match func
            .operands(inst)
            .iter()
            .find(|&&operand| is_waiting[operand])
        {
            Some(&operand) => path.push(operand),
            None => order.extend(path.pop()),
        }
    }
}

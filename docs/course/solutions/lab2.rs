//! Lab 2: an instruction yields to an equal one that dominates it.

use std::collections::HashMap;
use warpcc_course::ir::{Function, Op, Type, Value};
use warpcc_course::opt::{Changed, Context};

type Expression = (Op, Type, Vec<Value>);

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let dominators = context.analyses.dominators(func);
    let mut leaders: HashMap<Expression, Value> = HashMap::new();
    let mut changed = Changed::Nothing;
    for &block in dominators.preorder() {
        for inst in func
            .insts(block)
            .filter(|&inst| func.is_pure(inst, context.symbols))
            .collect::<Vec<_>>()
        {
            let leader = leaders.entry(expression(func, inst)).or_insert(inst);
            if dominators.is_available_at(func, *leader, inst) {
                func.merge_into(inst, *leader);
                changed = Changed::Instructions;
            } else {
                // The walk has left the old leader's subtree, and will not come back to it.
                *leader = inst;
            }
        }
    }
    changed
}

fn expression(func: &Function, inst: Value) -> Expression {
    let mut operands = func.operands(inst).to_vec();
    if func.op(inst).is_commutative() {
        operands[..2].sort();
    }
    (func.op(inst), func.ty(inst), operands)
}

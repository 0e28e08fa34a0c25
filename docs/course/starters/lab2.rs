//! Lab 2: compute each expression once.

use std::collections::HashMap;
use warpcc_course::ir::{Function, Op, Type, Value};
use warpcc_course::opt::{Changed, Context};

type Expression = (Op, Type, Vec<Value>);

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let dominators = context.analyses.dominators(func);
    let mut changed = Changed::Nothing;
    for &block in dominators.preorder() {
        // This forgets everything at the end of each block, and takes `a * b` and `b * a` for two things.
        let mut leaders: HashMap<Expression, Value> = HashMap::new();
        for inst in func
            .insts(block)
            .filter(|&inst| func.is_pure(inst, context.symbols))
            .collect::<Vec<_>>()
        {
            let expression = (func.op(inst), func.ty(inst), func.operands(inst).to_vec());
            let leader = *leaders.entry(expression).or_insert(inst);
            if leader != inst {
                func.merge_into(inst, leader);
                changed = Changed::Instructions;
            }
        }
    }
    changed
}

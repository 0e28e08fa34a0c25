//! Dead argument elimination: removes the parameters that a function ignores, and the result that all
//! its callers do. Each takes a register at the call, and may be all that keeps some code alive.

use super::callers::Callers;
use crate::{Changed, ModuleContext};
use warpcc_analysis::CallGraph;
use warpcc_ir::{Extension, FuncId, Function, Module, Op, Type, Value};

/// Callees go first, so a parameter that was only handed on is then dead too.
pub fn run(module: &mut Module, context: &mut ModuleContext) -> Changed {
    let callers = Callers::new(module);
    if callers.closed_functions().next().is_none() {
        return Changed::Nothing;
    }
    let mut changed = Changed::Nothing;
    for &id in CallGraph::new(module).bottom_up().iter().flatten() {
        if callers.all_calls_of(id).is_none() {
            continue;
        }
        if is_result_dead(module, &callers, id) {
            remove_result(module, &callers, id);
            context.log.count("results removed");
            changed = Changed::Instructions;
        }
        for index in (0..module.symbols[id].signature.params.len()).rev() {
            if module
                .body(id)
                .is_some_and(|func| is_parameter_dead(func, index))
            {
                remove_parameter(module, &callers, id, index);
                context.log.count("parameters removed");
                changed = Changed::Instructions;
            }
        }
    }
    changed
}

/// Passing it back to the same place in a recursive call is no use.
fn is_parameter_dead(func: &Function, index: usize) -> bool {
    func.uses(func.params()[index])
        .iter()
        .all(|usage| func.op(usage.user) == Op::Call(func.id()) && usage.index as usize == index)
}

pub(super) fn remove_parameter(module: &mut Module, callers: &Callers, id: FuncId, index: usize) {
    callers.edit_calls(module, id, |caller, call| {
        let mut arguments = caller.operands(call).to_vec();
        arguments.remove(index);
        caller.rewrite(call, Op::Call(id), &arguments);
    });
    module.symbols[id].signature.params.remove(index);
    if let Some(func) = &mut module.bodies[id] {
        func.remove_param(index);
    }
}

fn is_result_dead(module: &Module, callers: &Callers, id: FuncId) -> bool {
    let mut sites = callers.all_calls_of(id).unwrap_or_default().iter();
    !module.symbols[id].signature.results.is_empty()
        && sites.all(|site| {
            module
                .body(site.caller)
                .is_none_or(|caller| !caller.is_used(site.call))
        })
}

fn remove_result(module: &mut Module, callers: &Callers, id: FuncId) {
    callers.edit_calls(module, id, |caller, call| caller.set_type(call, Type::Void));
    let signature = &mut module.symbols[id].signature;
    (signature.results, signature.result_extension) = (Vec::new(), Extension::None);
    if let Some(func) = &mut module.bodies[id] {
        let exits: Vec<Value> = func
            .blocks()
            .map(|block| func.terminator(block))
            .filter(|&exit| func.op(exit) == Op::Return)
            .collect();
        exits
            .into_iter()
            .for_each(|exit| func.rewrite(exit, Op::Return, &[]));
    }
}

//! Inlines each function that is called from just one place, and removes it.
//!
//! That makes no code grow, so there is no cost to weigh. It goes top-down, so each body is copied
//! once, straight to where it ends up. Bottom-up, the innermost of a chain of n helpers would be
//! copied, and cleaned up, n times.

use super::{SIZE_LIMIT, scopes::Restrictions, splice};
use crate::{Changed, ModuleContext, interprocedural::callers::Callers};
use cranelift_entity::SecondaryMap;
use warpcc_ir::{FuncId, Function, Inlining, Module, Op, Symbol, Value};

pub fn run(module: &mut Module, context: &mut ModuleContext) -> Changed {
    let callers = Callers::new(module);
    let mut is_absorbed: SecondaryMap<FuncId, bool> = SecondaryMap::new();
    let mut hosts = Vec::new();
    for id in callers.closed_functions() {
        if let Some([site]) = callers.all_calls_of(id)
            && can_go_top_down(module, id)
        {
            is_absorbed[id] = true;
            hosts.push(site.caller);
        }
    }
    hosts.retain(|&host| !is_absorbed[host]);
    hosts.sort_unstable();
    hosts.dedup();
    for &host in &hosts {
        if let Some(mut func) = module.bodies[host].take() {
            absorb_callees(module, &mut func, &is_absorbed, context);
            module.define(func);
        }
    }
    let changed = Changed::control_flow_if(!hosts.is_empty());
    context.changed_only(hosts);
    changed
}

/// What `__restrict__` promises also covers what the callee inlines, so that has to happen first.
fn can_go_top_down(module: &Module, id: FuncId) -> bool {
    let declaration = &module.symbols[id];
    declaration.inlining != Inlining::Never
        && !declaration
            .signature
            .params
            .iter()
            .any(|param| param.no_alias)
}

/// The last call goes first, so that splitting a block moves each instruction only once.
fn absorb_callees(
    module: &mut Module,
    func: &mut Function,
    is_absorbed: &SecondaryMap<FuncId, bool>,
    context: &mut ModuleContext,
) {
    let mut calls: Vec<Value> = func
        .all_insts()
        .filter(|&inst| matches!(func.op(inst), Op::Call(_)))
        .collect();
    while let Some(call) = calls.pop() {
        let Op::Call(id) = func.op(call) else {
            continue;
        };
        let fits = |callee: &&Function| {
            is_absorbed[id] && func.instruction_count() + callee.instruction_count() <= SIZE_LIMIT
        };
        let Some(callee) = module.body(id).filter(fits) else {
            continue;
        };
        context.log.count("calls inlined");
        context.log.done(func, call, |_| {
            format!("`{}` is inlined at its only call", module.symbols[id].name)
        });
        calls.extend(splice::inline_call(
            func,
            &module.symbols,
            call,
            callee,
            &Restrictions::default(),
        ));
        module.remove(Symbol::Function(id));
    }
}

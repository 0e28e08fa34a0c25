//! Carries address spaces across the calls that are not inlined.
//!
//! If every call of a function passes a shared pointer, the parameter itself becomes one, and the
//! callers cast. That takes knowing every caller, so it is only for internal functions whose address
//! is not taken. Callers go first, so a space passes down a chain of calls.

use super::arguments::has_written_struct;
use super::infer::{Fact, Inference};
use crate::{Changed, ModuleContext, interprocedural::callers::Callers, util::pointers};
use rustc_hash::FxHashMap;
use warpcc_analysis::CallGraph;
use warpcc_ir::{Builder, FuncId, Module, Op, Space, Type};

pub(super) fn run(module: &mut Module, context: &mut ModuleContext) -> Changed {
    let callers = Callers::new(module);
    if callers.closed_functions().next().is_none() {
        return Changed::Nothing;
    }
    let mut inferences: FxHashMap<FuncId, Option<Inference>> = FxHashMap::default();
    let mut changed = Changed::Nothing;
    for &id in CallGraph::new(module).bottom_up().iter().rev().flatten() {
        for index in 0..module.symbols[id].signature.params.len() {
            if let Some(space) = common_space(module, &callers, id, index, &mut inferences) {
                specialise(module, &callers, id, index, space);
                inferences.remove(&id);
                context.log.count("parameters given a space");
                changed = Changed::Instructions;
            }
        }
    }
    changed
}

fn common_space(
    module: &Module,
    callers: &Callers,
    id: FuncId,
    index: usize,
    inferences: &mut FxHashMap<FuncId, Option<Inference>>,
) -> Option<Space> {
    let declared = module.symbols[id].signature.params[index];
    if declared.ty != Type::PTR || declared.by_value.is_some() {
        return None;
    }
    let mut common = Fact::Unseen;
    for site in callers.all_calls_of(id)? {
        let caller = module.body(site.caller)?;
        let argument = caller.operand(site.call, index);
        // A function that passes its own parameter back to itself adds nothing new.
        let is_own = |origins: &[_]| site.caller == id && origins == [caller.params()[index]];
        if !pointers::origins(caller, argument).is_some_and(|origins| is_own(&origins)) {
            let infer = || {
                (!has_written_struct(caller, &module.symbols))
                    .then(|| Inference::run(caller, &module.symbols, &caller.reverse_post_order()))
            };
            common = common.meet(
                inferences
                    .entry(site.caller)
                    .or_insert_with(infer)
                    .as_ref()?
                    .of(caller, argument),
            );
        }
    }
    common.specific().filter(|&space| space != Space::Param)
}

fn specialise(module: &mut Module, callers: &Callers, id: FuncId, index: usize, space: Space) {
    module.symbols[id].signature.params[index].ty = Type::Ptr(space);
    if let Some(func) = &mut module.bodies[id] {
        let param = func.params()[index];
        let mut builder = Builder::after(func, param);
        let generic = builder.unset(Type::PTR);
        func.replace_uses(param, generic);
        func.set_type(param, Type::Ptr(space));
        func.rewrite(generic, Op::SPACE_CAST, &[param]);
    }
    callers.edit_calls(module, id, |caller, call| {
        let argument = caller.operand(call, index);
        let specific = Builder::before(caller, call).to_space(argument, space);
        caller.set_operand(call, index, specific);
    });
}

//! Argument promotion: passes the values that a function reads through a pointer, not the pointer.
//!
//! `__noinline__ float norm(const float2& v)` forces its callers to keep `v` in local memory, just to
//! have an address. If the callee only loads a few fields, the callers can load them instead, and `sroa`
//! is then free to put `v` in registers.
//!
//! The loads move to before the call. So nothing in the callee may write them or wait for another
//! thread first, and they must not fault where the callee would not have made them.

use super::{callers::Callers, dead_arguments::remove_parameter};
use crate::{Changed, ModuleContext, scalar::dce, util::pointers};
use std::collections::BTreeMap;
use warpcc_ir::{
    Access, Builder, FuncId, Function, Module, Op, Param, Shape, Symbols, Type, Value,
};

/// The most values that take the place of one pointer.
const FIELD_LIMIT: usize = 8;

/// The loads of each field, by its offset and type.
type Fields = BTreeMap<(i64, Type), Vec<Value>>;

pub fn run(module: &mut Module, context: &mut ModuleContext) -> Changed {
    let callers = Callers::new(module);
    let mut changed = Changed::Nothing;
    for id in callers.closed_functions() {
        for index in (0..module.symbols[id].signature.params.len()).rev() {
            if let Some(fields) = promotable_fields(module, &callers, id, index) {
                promote(module, &callers, id, index, &fields);
                context.log.count("arguments promoted");
                changed = Changed::Instructions;
            }
        }
    }
    changed
}

fn promotable_fields(
    module: &Module,
    callers: &Callers,
    id: FuncId,
    index: usize,
) -> Option<Fields> {
    let (func, symbols) = (module.body(id)?, &module.symbols);
    let (param, declared) = (func.params()[index], symbols[id].signature.params[index]);
    let fields = loaded_fields(func, param)?;
    let is_unchanged = declared.by_value.is_some()
        || func
            .all_insts()
            .all(|inst| func.effects(inst, symbols).writes.is_empty())
        || fields
            .values()
            .flatten()
            .all(|&load| comes_before_any_effect(func, symbols, load));
    let sites = callers.all_calls_of(id)?;
    let cannot_fault = |(&(offset, ty), loads): (&(i64, Type), &Vec<Value>)| {
        let is_in = |func, pointer| {
            pointers::is_dereferenceable(
                func,
                symbols,
                pointer,
                offset,
                Shape {
                    size: ty.bytes(),
                    align: ty.natural_align(),
                },
            )
        };
        is_in(func, param)
            || loads
                .iter()
                .any(|&load| comes_before_any_effect(func, symbols, load))
            || sites.iter().all(|site| {
                module
                    .body(site.caller)
                    .is_some_and(|caller| is_in(caller, caller.operand(site.call, index)))
            })
    };
    (is_unchanged && fields.iter().all(cannot_fault)).then_some(fields)
}

/// `None` unless a few plain, naturally aligned loads at constant offsets are all that use a pointer.
fn loaded_fields(func: &Function, param: Value) -> Option<Fields> {
    let mut fields = Fields::new();
    for load in func
        .ty(param)
        .space()
        .map(|_| pointers::final_uses(func, param))?
        .map(|usage| usage.user)
    {
        let (Op::Load(access), &[address]) = func.view(load) else {
            return None;
        };
        let (base, offset) = pointers::base_and_offset(func, address);
        if base != param
            || !access.is_plain()
            || access.align < func.ty(load).natural_align()
            || func.ty(load).is_vector()
        {
            return None;
        }
        fields
            .entry((offset, func.ty(load)))
            .or_default()
            .push(load);
    }
    (1..=FIELD_LIMIT).contains(&fields.len()).then_some(fields)
}

/// Whether every call makes this load, and before it does anything else that matters.
fn comes_before_any_effect(func: &Function, symbols: &Symbols, load: Value) -> bool {
    func.insts(func.entry())
        .take_while(|&inst| func.is_removable(inst, symbols))
        .any(|inst| inst == load)
}

fn promote(module: &mut Module, callers: &Callers, id: FuncId, index: usize, fields: &Fields) {
    callers.edit_calls(module, id, |caller, call| {
        let mut arguments = caller.operands(call).to_vec();
        let mut builder = Builder::before(caller, call);
        for &(offset, ty) in fields.keys() {
            let address = builder.field(arguments[index], offset);
            arguments.push(builder.load(ty, address, Access::natural(ty)));
        }
        caller.rewrite(call, Op::Call(id), &arguments);
    });
    let Some(func) = &mut module.bodies[id] else {
        return;
    };
    for (&(_, ty), loads) in fields {
        let value = func.append_param(ty);
        module.symbols[id].signature.params.push(Param::new(ty));
        loads
            .iter()
            .for_each(|&load| func.replace_uses(load, value));
    }
    dce::erase_if_dead(func, &module.symbols, fields.values().flatten().copied());
    // What still uses the pointer only derives others that nothing reads, perhaps round a loop.
    let pointer = func.params()[index];
    let poison = func.poison(func.ty(pointer));
    func.replace_uses(pointer, poison);
    remove_parameter(module, callers, id, index);
}

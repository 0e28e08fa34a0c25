//! Works out what a call of each function may do, so that its callers need not fear the worst.
//!
//! Until this runs, a call may write any memory and hold a barrier, so no load is reused across it. A
//! function does what its instructions do, less what they do to its own variables. Barriers and
//! shuffles are among those effects, so a call that may reach one stays convergent.

use crate::{Changed, ModuleContext, util::pointers};
use warpcc_analysis::DominatorTree;
use warpcc_ir::{Effects, FuncId, Function, Module, Op, Param, Spaces, Symbols, Use, Value};

/// Functions that call one another share one answer, and may recurse for ever.
pub fn run(module: &mut Module, members: &[FuncId], context: &mut ModuleContext) -> Changed {
    let bodies = || {
        members
            .iter()
            .filter_map(|&id| module.bodies[id].as_ref())
            .filter(|func| !module.symbols[func.id()].is_kernel)
    };
    let effects = bodies()
        .map(|func| effects_of(func, &module.symbols, members))
        .fold(Effects::NONE, Effects::union);
    let holds_barrier = bodies().any(|func| {
        func.all_insts()
            .any(|inst| func.is_known_barrier(inst, &module.symbols))
    });
    let learnt: Vec<(FuncId, Vec<Param>)> = bodies()
        .map(|func| (func.id(), describe_parameters(func, &module.symbols)))
        .collect();
    let mut changed = false;
    for (id, params) in learnt {
        let declaration = &mut module.symbols[id];
        declaration.holds_barrier = holds_barrier;
        if declaration.effects != effects || declaration.signature.params != params {
            (declaration.effects, declaration.signature.params) = (effects, params);
            context.log.count("functions described");
            changed = true;
        }
    }
    Changed::instructions_if(changed)
}

fn effects_of(func: &Function, symbols: &Symbols, members: &[FuncId]) -> Effects {
    let mut effects = Effects {
        may_not_return: has_cycle(func),
        ..Effects::NONE
    };
    // The call itself reads a struct that it passes by value.
    if symbols[func.id()]
        .signature
        .params
        .iter()
        .any(|param| param.by_value.is_some())
    {
        effects.reads = Spaces::all();
    }
    for inst in func
        .all_insts()
        .filter(|&inst| !touches_own_variable(func, inst))
    {
        match func.op(inst) {
            Op::Call(callee) if members.contains(&callee) => effects.may_not_return = true,
            _ => effects = effects.union(func.effects(inst, symbols)),
        }
    }
    effects
}

fn has_cycle(func: &Function) -> bool {
    let order = DominatorTree::new(func);
    let goes_back = |&block: &_| {
        func.successors(block)
            .iter()
            .any(|&successor| order.rank(successor) <= order.rank(block))
    };
    order.reverse_post_order().iter().any(goes_back)
}

fn touches_own_variable(func: &Function, inst: Value) -> bool {
    let is_own = |address| {
        pointers::origins(func, address).is_some_and(|origins| {
            origins
                .iter()
                .all(|&origin| pointers::is_alloca(func, origin))
        })
    };
    match func.view(inst) {
        (Op::Load(access) | Op::Store(access), &[address, ..]) => {
            access.is_plain() && is_own(address)
        }
        (Op::MemSet { .. }, &[address, ..]) => is_own(address),
        _ => pointers::is_lifetime_marker(func, inst),
    }
}

/// Finds the pointer parameters that are only read through, and those of which no copy is kept.
fn describe_parameters(func: &Function, symbols: &Symbols) -> Vec<Param> {
    let passed_as = |usage: Use| match func.op(usage.user) {
        Op::Call(callee) => symbols[callee]
            .signature
            .params
            .get(usage.index as usize)
            .copied(),
        _ => None,
    };
    let is_compared = |usage: Use| matches!(func.op(usage.user), Op::ICmp(_));
    let describe = |(&param, &declared): (&Value, &Param)| {
        if !declared.ty.is_pointer() || declared.by_value.is_some() {
            return declared;
        }
        let (mut no_capture, mut read_only) = (true, true);
        for usage in pointers::final_uses(func, param).filter(|&usage| !is_compared(usage)) {
            let passed = passed_as(usage);
            no_capture &= pointers::is_address(func, usage)
                || passed.is_some_and(|to| to.no_capture || to.by_value.is_some());
            read_only &= pointers::is_plain_read(func, usage)
                || passed.is_some_and(|to| to.read_only && to.no_capture || to.by_value.is_some());
        }
        Param {
            no_capture: declared.no_capture || no_capture,
            read_only: declared.read_only || read_only,
            ..declared
        }
    };
    func.params()
        .iter()
        .zip(&symbols[func.id()].signature.params)
        .map(describe)
        .collect()
}

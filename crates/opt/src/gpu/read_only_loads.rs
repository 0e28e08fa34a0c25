//! Marks the loads of global memory that no thread writes while the kernel runs.
//!
//! They become `ld.global.nc`, which reads through a cache that is not kept coherent with stores, and
//! which ptxas may move past any store or barrier. So `const` is no proof: the kernel may write the same
//! memory through another pointer. The proof is that no write in the kernel, or in what it calls, may
//! alias the load, and in practice that takes `__restrict__`. Volatile and atomic loads are there to see
//! other threads' stores, and are never marked (rule 5).

use crate::{Changed, Context, RemarkKind, util::pointers};
use warpcc_analysis::gpu_rules;
use warpcc_ir::{Flags, Function, Op, Space, Type, Value};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    if !context.symbols[func.id()].is_kernel {
        return Changed::Nothing;
    }
    let rules = context.analyses.memory_rules(func, context.symbols);
    let is_candidate = |&inst: &Value| {
        matches!(func.op(inst), Op::Load(_))
            && func.ty(func.operand(inst, 0)) == Type::Ptr(Space::Global)
            && gpu_rules::is_plain_access(func, inst)
            && !func.is_invariant_load(inst)
    };
    let mut changed = Changed::Nothing;
    for load in func.all_insts().filter(is_candidate).collect::<Vec<_>>() {
        if rules.is_read_only(&rules.footprint(func, load)) {
            context.log.done(func, load, |log| {
                format!(
                    "{} is loaded through the read-only cache",
                    log.quote(func, load)
                )
            });
            context.log.count("loads marked");
            func.add_flags(load, Flags::INVARIANT);
            changed = Changed::Instructions;
        } else {
            context.log.missed(func, load, |log| {
                format!(
                    "{} cannot use the read-only cache, because the kernel may write that memory",
                    log.quote(func, load)
                )
            });
        }
    }
    changed
}

/// Without `__restrict__`, one store through a parameter may write all of global memory.
pub fn is_promising(func: &Function, context: &mut Context) -> bool {
    let params = &context.symbols[func.id()].signature.params;
    let stores_through_parameter = |inst| match func.view(inst) {
        (Op::Store(_), &[pointer, _]) if func.ty(pointer) == Type::Ptr(Space::Global) => {
            let origins = pointers::origins(func, pointer);
            matches!(origins.as_deref(), Some(&[only]) if matches!(func.op(only), Op::Param(_)))
        }
        _ => false,
    };
    context.log.wants(RemarkKind::Missed)
        || params.iter().any(|param| param.no_alias)
        || !func.all_insts().any(stores_through_parameter)
}

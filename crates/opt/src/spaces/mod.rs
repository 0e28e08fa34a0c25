//! Infers address spaces: finds which memory each generic pointer leads to.
//!
//! CUDA's pointers are generic, and a generic load makes the hardware work out at run time whether
//! the address is global, shared or local. `ld.shared` is faster and needs only 32 bits of address,
//! only `ld.global` can use the read-only cache, and accesses to different spaces never alias.
//!
//! The facts come from where pointers start: variables have their space, allocas are local, and
//! what the host passes is global, since it has no other pointers.
//!
//! - `infer` carries those facts through offsets, phis and selects, and `rewrite` retypes pointers.
//! - `arguments` deals with a kernel's structs, and `escapes` with the pointers that it loads.
//! - `calls` hands the facts on to callees.

mod arguments;
mod calls;
mod escapes;
mod infer;
mod rewrite;

use crate::{Changed, Context, Pass, Run};
use warpcc_ir::Function;

pub(crate) const PASSES: &[Pass] = &[
    Pass::new(
        "infer-address-spaces",
        Run::Function(run),
        "Turns generic pointers into global, shared, constant, local and parameter ones",
    )
    .idempotent(),
    Pass::new(
        "infer-callee-spaces",
        Run::Module(calls::run),
        "Tells a function that is not inlined which spaces its callers' pointers are in",
    ),
];

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut changed = Changed::instructions_if(arguments::copy_written_structs(func, context));
    let order = context.analyses.dominators(func);
    if order.preorder().len() < func.blocks().count() {
        changed |= Changed::control_flow_if(func.remove_unreachable_blocks());
    }
    let spaces = infer::Inference::run(func, context.symbols, order.reverse_post_order());
    let accesses = rewrite::apply(func, context.symbols, &spaces);
    context
        .log
        .add("accesses given a space", accesses.unwrap_or(0));
    changed | Changed::instructions_if(accesses.is_some())
}

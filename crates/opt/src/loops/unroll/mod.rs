//! Unrolling: several copies of a loop's body in a row.
//!
//! On a GPU it saves more than the test. Copies with constant indices let a local array become
//! registers, and the loads of several iterations can be on their way at once.

pub mod full;
pub mod jam;
pub mod partial;
pub mod vectorize;

use warpcc_analysis::{Evolution, gpu_rules};
use warpcc_ir::{Effects, Function, Op, Symbols, Value};

/// Every pair of accesses is tested for dependence.
const ACCESS_BUDGET: usize = 32;

/// The loop's loads and stores, if they are few and plain, and it has no other effects.
fn plain_accesses(func: &Function, the_loop: &Evolution, symbols: &Symbols) -> Option<Vec<Value>> {
    let accesses: Vec<Value> = the_loop
        .insts(func)
        .filter(|&inst| func.effects(inst, symbols) != Effects::NONE)
        .collect();
    let is_plain = |&inst: &Value| {
        matches!(func.op(inst), Op::Load(_) | Op::Store(_))
            && gpu_rules::is_plain_access(func, inst)
    };
    (accesses.len() <= ACCESS_BUDGET && accesses.iter().all(is_plain)).then_some(accesses)
}

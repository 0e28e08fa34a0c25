//! Guesses whether optimism would find anything in a function that `gvn` has been over.

use super::phi_of_ops;
use crate::Context;
use crate::util::loop_phis;
use warpcc_analysis::starts_cycle;
use warpcc_ir::{Block, Function, Op, Value};

/// Among more phis of a block, or more uses of an address, some two are taken to be alike.
const MOST_COMPARED: usize = 16;

pub fn is_promising(func: &Function, context: &mut Context) -> bool {
    if context.options.switch("gvn") == Some(false) {
        return true;
    }
    let dominators = context.analyses.dominators(func);
    func.all_insts().any(|inst| match func.view(inst) {
        (Op::Phi, _) => {
            let block = func.parent(inst);
            let feeds_operation = matches!(func.uses(inst), [only]
                if func.parent(only.user) == block
                    && phi_of_ops::is_candidate(func, &dominators, only.user));
            feeds_operation
                || starts_cycle(func, &dominators, block)
                    && (!loop_phis::moves_on(func, inst) || may_have_twin(func, block, inst))
        }
        (Op::Store(_), &[address, value]) => may_hold_already(func, inst, address, value),
        _ => false,
    })
}

/// Whether another phi of the header starts from the same value.
fn may_have_twin(func: &Function, header: Block, phi: Value) -> bool {
    let starts_alike = |other| {
        let mut inputs = func.operands(phi).iter().take(MOST_COMPARED);
        other != phi && inputs.any(|input| func.operands(other).contains(input))
    };
    func.phis(header).nth(MOST_COMPARED).is_some() || func.phis(header).any(starts_alike)
}

/// Whether the value that `store` writes is also loaded from that address, or stored to it.
fn may_hold_already(func: &Function, store: Value, address: Value, value: Value) -> bool {
    let is_same_access = |other| match func.view(other) {
        (Op::Load(_), _) => other == value,
        (Op::Store(_), operands) => other != store && operands == [address, value],
        _ => false,
    };
    func.uses(address).len() > MOST_COMPARED || func.users(address).any(is_same_access)
}

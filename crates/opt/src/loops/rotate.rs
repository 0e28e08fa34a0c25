//! Turns `while (test) body` into `if (test) do body while (test)`.
//!
//! Each iteration then ends in one branch instead of a test and a jump. More important, the body
//! is now certain to run once the preheader has, so a load can be hoisted out of it with no risk of
//! a new fault. LLVM does this in LoopRotate.
//!
//! The header is copied into the preheader for the first test, and the original, which now follows
//! the latch, makes all the later ones. A header with a barrier or a shuffle stays as it is.

use super::body::{fold_copies, loop_at, size_of};
use super::lcssa::scalar_parts;
use crate::cfg::known_target;
use crate::util::SsaUpdater;
use crate::{Changed, Context};
use warpcc_analysis::{Evolution, gpu_rules};
use warpcc_ir::{Block, Copier, Function, Op, Position, Use, Value};

/// A larger header is not worth having twice.
const MAX_HEADER_SIZE: u64 = 24;

pub fn run(func: &mut Function, header: Block, context: &mut Context) -> Changed {
    let Some(the_loop) = loop_at(func, header, context) else {
        return Changed::Nothing;
    };
    let Some(body) = first_block_of_body(func, &the_loop) else {
        return Changed::Nothing;
    };
    let can_copy = func
        .insts(header)
        .all(|inst| gpu_rules::may_change_block(func, context.symbols, inst));
    if !can_copy
        || func
            .insts(header)
            .map(|inst| size_of(func, inst))
            .sum::<u64>()
            > MAX_HEADER_SIZE
    {
        return Changed::Nothing;
    }
    for inst in func.insts(header).collect::<Vec<_>>() {
        scalar_parts(func, inst);
    }
    let originals: Vec<Value> = func.insts(header).collect();
    let copies = copy_test_to_preheader(func, &the_loop, &originals);
    for &original in &originals {
        merge_with_copy(func, &the_loop, body, original, copies.value(original));
    }
    part_scopes(func, &the_loop);
    let hint = func.unroll_hint(header);
    func.set_unroll_hint(header, None);
    func.set_unroll_hint(body, hint);
    tidy(func, &the_loop, body);
    context.log.count("loops rotated");
    Changed::ControlFlow
}

/// Where the header goes when the loop goes on, if the loop tests at its top and not at its bottom.
fn first_block_of_body(func: &Function, the_loop: &Evolution) -> Option<Block> {
    let (_, stays_when) = the_loop.exit_condition(func, the_loop.header)?;
    let body = func.targets(func.terminator(the_loop.header))[usize::from(!stays_when)];
    let is_rotated = func.op(func.terminator(the_loop.latch)) != Op::Jump
        || body == the_loop.latch && func.insts(body).count() == 1;
    (!is_rotated && func.predecessors(body).len() == 1).then_some(body)
}

fn copy_test_to_preheader(
    func: &mut Function,
    the_loop: &Evolution,
    originals: &[Value],
) -> Copier {
    let Evolution {
        header, preheader, ..
    } = *the_loop;
    let (phis, others) = originals.split_at(func.phis(header).count());
    let mut copies = Copier::default();
    for &phi in phis {
        copies.substitute(phi, the_loop.initial(func, phi));
    }
    func.erase(func.terminator(preheader));
    func.remove_phi_inputs(header, preheader);
    for &inst in others {
        copies.copy_inst(func, inst, Position::End(preheader));
    }
    fold_copies(func, &mut copies, others);
    for successor in func.successors(header).to_vec() {
        for phi in func.phis(successor).collect::<Vec<_>>() {
            let input = func
                .phi_input(phi, header)
                .expect("a phi has an input from each predecessor");
            func.add_phi_input(phi, preheader, copies.value(input));
        }
    }
    copies
}

/// Uses beyond the header now see the copy in the first iteration, and the original afterwards.
fn merge_with_copy(
    func: &mut Function,
    the_loop: &Evolution,
    body: Block,
    original: Value,
    copy: Value,
) {
    let beyond: Vec<Use> = func
        .uses(original)
        .iter()
        .copied()
        .filter(|&usage| func.block_of_use(usage) != the_loop.header)
        .collect();
    if beyond.is_empty() {
        return;
    }
    let mut updater = SsaUpdater::like(func, original);
    updater.define(the_loop.preheader, copy);
    updater.define(the_loop.header, original);
    for usage in beyond {
        if the_loop.contains(func.block_of_use(usage)) {
            // The rest of the loop lies behind `body`, so there is no need to walk back through it.
            let merged = updater.value_at_start(func, body);
            func.set_use(usage, merged);
        } else {
            updater.rewrite_use(func, usage);
        }
    }
}

/// What an inlined `__restrict__` promises ends at the back edge, and the back edge is about to move.
/// The header and the exits will come straight after the body of the iteration before, so none of the
/// three may share a no-alias scope with another.
fn part_scopes(func: &mut Function, the_loop: &Evolution) {
    if func.has_alias_scopes() {
        let (header, body) = the_loop.blocks().split_at(1);
        Copier::renew_scopes(func, header);
        Copier::renew_scopes(func, body);
    }
}

/// The old header now only continues the latch, and a first test that is known needs no branch.
fn tidy(func: &mut Function, the_loop: &Evolution, body: Block) {
    func.merge_into_predecessor(the_loop.header);
    let guard = func.terminator(the_loop.preheader);
    let taken = func
        .as_int(func.operand(guard, 0))
        .map(|known| known_target(func, guard, known));
    if taken == Some(body) {
        func.set_jump(the_loop.preheader, body);
    }
}

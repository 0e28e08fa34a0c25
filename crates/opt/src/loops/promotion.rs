//! LICM's scalar promotion: memory that a loop keeps updating lives in a register meanwhile.
//!
//! `for (...) sum[i] += x;` becomes a load before the loop, a phi, and a store after it. Nothing
//! else in the loop may touch those bytes, and a barrier does (GPU rule 1). The store after the
//! loop must also be one that the source would have made: writing back an unchanged value could
//! undo another thread's store (rule 5).

use super::licm::LoopFacts;
use crate::util::SsaUpdater;
use crate::{Changed, Context};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use warpcc_analysis::gpu_rules;
use warpcc_ir::{Access, Block, Builder, Function, Op, Type, Value};

/// A loop with more accesses than this is left alone.
const ACCESS_BUDGET: usize = 512;

pub(super) fn promote(func: &mut Function, facts: &LoopFacts, context: &mut Context) -> Changed {
    if facts.may_stop || facts.accesses.len() > ACCESS_BUDGET {
        return Changed::Nothing;
    }
    let mut by_address: IndexMap<Value, Vec<Value>, FxBuildHasher> = IndexMap::default();
    for &access in &facts.accesses {
        if matches!(func.op(access), Op::Load(_) | Op::Store(_))
            && facts.the_loop.is_invariant(func, func.operand(access, 0))
        {
            by_address
                .entry(func.operand(access, 0))
                .or_default()
                .push(access);
        }
    }
    let mut changed = Changed::Nothing;
    for (address, group) in by_address {
        // An earlier promotion may have replaced the load that gave this address.
        if func.operand(group[0], 0) == address
            && let Some(store) = promotable_store(func, facts, &group, context)
        {
            context.log.done(func, store, |log| {
                format!(
                    "{} stays in a register during the loop",
                    log.quote(func, store)
                )
            });
            context.log.count("locations promoted");
            keep_in_register(func, facts, &group, store);
            changed = Changed::Instructions;
        }
    }
    changed
}

fn accessed_type(func: &Function, access: Value) -> Type {
    func.operands(access)
        .get(1)
        .map_or(func.ty(access), |&stored| func.ty(stored))
}

/// The store that justifies promoting the accesses to one address, if all the conditions hold.
fn promotable_store(
    func: &Function,
    facts: &LoopFacts,
    group: &[Value],
    context: &mut Context,
) -> Option<Value> {
    let ty = accessed_type(func, group[0]);
    if !group.iter().all(|&access| {
        gpu_rules::is_plain_access(func, access) && accessed_type(func, access) == ty
    }) {
        return None;
    }
    let mut stores = group
        .iter()
        .copied()
        .filter(|&access| matches!(func.op(access), Op::Store(_)))
        .peekable();
    stores.peek()?;
    let rules = context.analyses.memory_rules(func, context.symbols);
    let store = stores.find(|&store| {
        let Op::Store(access) = func.op(store) else {
            return false;
        };
        facts.always_runs(func, store)
            || rules.may_add_store(func, func.operand(store, 0), ty.bytes(), access.align)
    })?;
    let footprint = facts.footprint(func, &rules, store);
    let mut others = facts
        .accesses
        .iter()
        .copied()
        .filter(|&other| func.is_placed(other) && !group.contains(&other));
    let Some(obstacle) = others.find(|&other| rules.may_access(func, other, &footprint)) else {
        return Some(store);
    };
    let (noun, rule) = rules.describe(func, obstacle, &footprint);
    context.log.missed(func, store, |log| {
        format!(
            "{} is stored in every iteration, because of the {noun}{} ({rule})",
            log.quote(func, store),
            log.at_line(func, obstacle)
        )
    });
    None
}

fn keep_in_register(func: &mut Function, facts: &LoopFacts, group: &[Value], store: Value) {
    let (the_loop, ty, address) = (
        facts.the_loop,
        accessed_type(func, store),
        func.operand(store, 0),
    );
    let Op::Store(access) = func.op(store) else {
        unreachable!("it was chosen as a store")
    };
    let location = func.location(store);
    let mut updater = SsaUpdater::new(ty);
    let initial = Builder {
        location,
        ..Builder::before_terminator(func, the_loop.preheader)
    }
    .load(ty, address, access);
    updater.define(the_loop.preheader, initial);
    for &inst in group.iter().filter(|&&inst| func.ty(inst) == Type::Void) {
        updater.define(func.parent(inst), func.operand(inst, 1));
    }
    for exit in the_loop.loops.exit_blocks(func, the_loop.id) {
        let value = updater.value_at_start(func, exit);
        let first = func.first_non_phi(exit);
        Builder {
            location,
            ..Builder::before(func, first)
        }
        .store(address, value, Access::plain(access.align));
    }
    // A stored value may be one of the loads, so each load first becomes a copy, and goes at the end.
    let mut stored_so_far: FxHashMap<Block, Value> = FxHashMap::default();
    for &inst in group {
        let block = func.parent(inst);
        if func.ty(inst) == Type::Void {
            stored_so_far.insert(block, func.operand(inst, 1));
        } else {
            let value = stored_so_far
                .get(&block)
                .copied()
                .unwrap_or_else(|| updater.value_at_start(func, block));
            func.rewrite(inst, Op::Freeze, &[value]);
        }
    }
    for &inst in group {
        if func.ty(inst) != Type::Void {
            func.replace_uses(inst, func.operand(inst, 0));
        }
        func.erase(inst);
    }
}

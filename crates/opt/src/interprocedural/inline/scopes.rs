//! Keeps what a callee's `__restrict__` parameters promise once there are no parameters any more.
//!
//! The promise holds during one call: memory that is reached through such a parameter is reached
//! through nothing else. So it is written on the copied loads and stores, and on no others, as the
//! parameters that each is based on and those that it is apart from.

use crate::util::pointers;
use smallvec::SmallVec;
use std::sync::Arc;
use warpcc_ir::{AliasScopes, Copier, Function, Op, Symbols, Value};

/// The accesses of a callee, with scopes that are indices into its list of restricted parameters.
#[derive(Default)]
pub(super) struct Restrictions {
    parameter_count: usize,
    accesses: Vec<(Value, AliasScopes)>,
}

impl Restrictions {
    pub(super) fn of(callee: &Function, symbols: &Symbols) -> Restrictions {
        let declared = callee
            .params()
            .iter()
            .zip(&symbols[callee.id()].signature.params);
        let restricted: Vec<Restricted> = declared
            .filter(|(_, declared)| declared.no_alias && declared.by_value.is_none())
            .map(|(&param, _)| Restricted {
                param,
                escapes: escapes(callee, param),
            })
            .collect();
        if restricted.is_empty() {
            return Restrictions::default();
        }
        let accesses = callee
            .all_insts()
            .filter_map(|inst| Some((inst, scopes_of(callee, inst, &restricted)?)));
        Restrictions {
            parameter_count: restricted.len(),
            accesses: accesses.collect(),
        }
    }

    /// Marks the copies that one inlining made.
    pub(super) fn apply(&self, func: &mut Function, copier: &Copier) {
        let fresh: SmallVec<[u32; 8]> = (0..self.parameter_count)
            .map(|_| func.new_alias_scope())
            .collect();
        let rename = |&index: &u32| fresh[index as usize];
        for (access, new) in &self.accesses {
            let Some(copy) = copier.copy_of(*access) else {
                continue;
            };
            let mut scopes = func
                .alias_scopes(copy)
                .map(|inner| AliasScopes::clone(inner))
                .unwrap_or_default();
            // Being based on one set is enough, and the outer call's reaches further.
            if !new.based_on.is_empty() {
                scopes.based_on = new.based_on.iter().map(rename).collect();
            }
            scopes.apart_from.extend(new.apart_from.iter().map(rename));
            func.set_alias_scopes(copy, Some(Arc::new(scopes)));
        }
    }
}

struct Restricted {
    param: Value,
    /// A pointer that comes out of memory, a call or an integer may be based on it.
    escapes: bool,
}

fn escapes(func: &Function, param: Value) -> bool {
    pointers::final_uses(func, param).any(|usage| {
        !pointers::is_address(func, usage) && !matches!(func.op(usage.user), Op::ICmp(_))
    })
}

fn scopes_of(func: &Function, inst: Value, restricted: &[Restricted]) -> Option<AliasScopes> {
    let origins = match func.view(inst) {
        (Op::Load(access) | Op::Store(access), &[address, ..]) if access.is_plain() => {
            pointers::origins(func, address)?
        }
        _ => return None,
    };
    let is_opaque = origins
        .iter()
        .any(|&origin| func.op(origin).is_instruction() && !pointers::is_alloca(func, origin));
    let mut scopes = AliasScopes::default();
    for (index, one) in (0..).zip(restricted) {
        if origins.contains(&one.param) {
            scopes.based_on.push(index);
        } else if !(is_opaque && one.escapes) {
            scopes.apart_from.push(index);
        }
    }
    if scopes.based_on.len() < origins.len() {
        scopes.based_on.clear();
    }
    Some(scopes)
}

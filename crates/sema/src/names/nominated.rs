//! The namespaces that a lookup also searches, because of `using namespace` or because they are inline.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::ScopeId;
use crate::prelude::*;

/// How many namespaces one lookup may search besides those around it.
const MAX_REACHED: usize = 1024;
/// Up to this many are searched through, which needs no allocation.
const FEW: usize = 16;

/// A using-directive, or the opening of an inline or anonymous namespace.
#[derive(Clone, Copy)]
pub(crate) struct Nomination {
    pub namespace: NamespaceId,
    pub time: u32,
    pub span: Span,
}

/// The namespaces that one lookup has come to.
#[derive(Default)]
pub(super) struct Reached {
    pub in_order: SmallVec<[NamespaceId; 4]>,
    /// Those after the first few.
    later: FxHashSet<NamespaceId>,
}

impl Reached {
    /// Whether it is new.
    pub fn insert(&mut self, namespace: NamespaceId) -> bool {
        let first = &self.in_order[..self.in_order.len().min(FEW)];
        let is_new =
            !first.contains(&namespace) && (first.len() < FEW || self.later.insert(namespace));
        if is_new {
            self.in_order.push(namespace);
        }
        is_new
    }
}

impl Sema<'_> {
    /// Records a using-directive in the current scope, unless it repeats one, as headers make them do.
    pub(crate) fn nominate(&mut self, new: Nomination) {
        let nominated = &mut self.scopes[self.cx.place.scope].nominated;
        let repeats = |old: &Nomination| old.namespace == new.namespace && old.time <= new.time;
        if !nominated.iter().any(repeats) {
            nominated.push(new);
        }
    }

    /// Whether a lookup is to search the namespace of `nomination`, which it then has reached.
    pub(super) fn is_newly_reached(
        &mut self,
        nomination: Nomination,
        horizon: u32,
        reached: &mut Reached,
    ) -> bool {
        if nomination.time > horizon || !reached.insert(nomination.namespace) {
            return false;
        }
        if reached.in_order.len() > MAX_REACHED && self.exceeded_limit.is_none() {
            self.give_up_here(error!(
                nomination.span,
                "a name must be looked for in more namespaces than the limit of {MAX_REACHED}"
            ));
        }
        reached.in_order.len() <= MAX_REACHED
    }

    /// Adds the namespaces that `scope` nominates, and those that they do.
    pub(super) fn collect_nominated(
        &mut self,
        scope: ScopeId,
        horizon: u32,
        reached: &mut Reached,
    ) {
        for index in 0..self.scopes[scope].nominated.len() {
            let nomination = self.scopes[scope].nominated[index];
            if self.is_newly_reached(nomination, horizon, reached) {
                let inner = self.namespace_scopes[nomination.namespace];
                self.collect_nominated(inner, self.cx.place.horizon, reached);
            }
        }
    }
}

//! Finding a name in the scopes around the current one, or in one namespace.

use smallvec::SmallVec;

use super::nominated::Reached;
use super::{Declared, ScopeId};
use crate::prelude::*;

/// Which meanings of a name a lookup considers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Want {
    Anything,
    /// Types, their templates and namespaces: what can follow `struct` or precede `::`.
    TypeOrNamespace,
}

/// The result of a lookup: nothing, one entity, or a set of overloaded functions.
#[derive(Clone, Default)]
pub(crate) struct Found {
    pub entities: SmallVec<[Entity; 2]>,
    /// The class in which a member was found, and its access there.
    pub member_of: Option<(ClassId, Access)>,
    pub is_ambiguous: bool,
    /// Whether it is all the library's, and so gives way to a name of the user's.
    pub is_library: bool,
    /// Whether a block declares it, not by `using`. The arguments of a call then bring no others.
    pub is_local: bool,
}

impl Found {
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    pub fn first(&self) -> Option<&Entity> {
        self.entities.first()
    }
}

/// Which members of the enclosing classes a lookup sees.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Members {
    None,
    /// All but those of bases that depend on a template parameter.
    Independent,
    All,
}

type Namespaces = SmallVec<[NamespaceId; 4]>;

impl Sema<'_> {
    /// Looks up an unqualified name.
    pub(crate) fn lookup(&mut self, name: Name, want: Want) -> Found {
        let found = self.lookup_outwards(name, want, self.cx.place.horizon, Members::Independent);
        if found.is_empty() && self.cx.place.is_instance {
            // Old compilers bound a template's names only when instantiating it, and code relies on that.
            return self.lookup_outwards(name, want, u32::MAX, Members::All);
        }
        found
    }

    /// Looks up an operator function as an operator does, passing over the members of classes.
    pub(crate) fn lookup_operator(&mut self, name: Name) -> Found {
        self.lookup_outwards(name, Want::Anything, self.cx.place.horizon, Members::None)
    }

    fn lookup_outwards(&mut self, name: Name, want: Want, horizon: u32, members: Members) -> Found {
        let mut nominated = Reached::default();
        let mut local_horizon = u32::MAX;
        let mut next = Some(self.cx.place.scope);
        while let Some(scope) = next {
            next = self.scopes[scope].parent;
            if self.scopes[scope].is_block_without(name) {
                continue;
            }
            let is_namespace = matches!(self.scopes[scope].kind, ScopeKind::Namespace(_));
            self.collect_nominated(
                scope,
                if is_namespace { horizon } else { local_horizon },
                &mut nominated,
            );
            let found = match self.scopes[scope].kind {
                ScopeKind::Class(_) if members == Members::None => Found::default(),
                ScopeKind::Class(class) => {
                    self.lookup_in_hierarchy(class, name, want, members == Members::All)
                }
                ScopeKind::Namespace(namespace) => {
                    let mut found = self.lookup_directly_in(namespace, name, want, horizon);
                    // A nominated namespace's members appear in the innermost one that holds it.
                    for &other in &nominated.in_order {
                        if self
                            .ancestors(Parent::Namespace(other))
                            .any(|it| it == Parent::Namespace(namespace))
                        {
                            let more = self.lookup_directly_in(other, name, want, horizon);
                            self.merge(&mut found, more);
                        }
                    }
                    found
                }
                kind => {
                    let found = self.lookup_in_scope(scope, name, want, local_horizon);
                    if let ScopeKind::Lambda(time) = kind {
                        local_horizon = local_horizon.min(time);
                    }
                    let is_local = !found.is_empty()
                        && !self.declared_in(scope, name).iter().all(|it| it.is_using);
                    Found { is_local, ..found }
                }
            };
            if !found.is_empty() {
                return found;
            }
        }
        Found::default()
    }

    pub(crate) fn inline_namespaces(&self, namespace: NamespaceId) -> Namespaces {
        let nominated = self.scopes[self.namespace_scopes[namespace]]
            .nominated
            .iter()
            .map(|it| it.namespace);
        nominated
            .filter(|&id| self.is_inline_in(id, namespace))
            .collect()
    }

    fn is_inline_in(&self, inner: NamespaceId, outer: NamespaceId) -> bool {
        self.program[inner].is_inline && self.program[inner].parent == Some(outer)
    }

    /// Looks up `namespace::name`.
    pub(crate) fn lookup_in_namespace(
        &mut self,
        namespace: NamespaceId,
        name: Name,
        want: Want,
    ) -> Found {
        let place = self.cx.place;
        let mut search = |horizon| {
            let mut reached = Reached::default();
            reached.insert(namespace);
            self.search_namespace(namespace, name, want, horizon, &mut reached)
        };
        let found = search(place.horizon);
        if found.is_empty() && place.is_instance {
            return search(u32::MAX);
        }
        found
    }

    fn search_namespace(
        &mut self,
        namespace: NamespaceId,
        name: Name,
        want: Want,
        horizon: u32,
        reached: &mut Reached,
    ) -> Found {
        let mut found = self.lookup_directly_in(namespace, name, want, horizon);
        let scope = self.namespace_scopes[namespace];
        // Using-directives count only when the namespace and its inline ones have nothing.
        for only_inline in [true, false] {
            for index in 0..self.scopes[scope].nominated.len() {
                let next = self.scopes[scope].nominated[index];
                if (!only_inline || self.is_inline_in(next.namespace, namespace))
                    && self.is_newly_reached(next, horizon, reached)
                {
                    let more = self.search_namespace(next.namespace, name, want, horizon, reached);
                    self.merge(&mut found, more);
                }
            }
            if !found.is_empty() {
                break;
            }
        }
        found
    }

    /// Looks among the members of `namespace` alone.
    pub(super) fn lookup_directly_in(
        &mut self,
        namespace: NamespaceId,
        name: Name,
        want: Want,
        horizon: u32,
    ) -> Found {
        self.load_library(namespace, name);
        self.lookup_in_scope(self.namespace_scopes[namespace], name, want, horizon)
    }

    /// Picks among the meanings that one scope gives to `name`.
    pub(crate) fn lookup_in_scope(
        &self,
        scope: ScopeId,
        name: Name,
        want: Want,
        horizon: u32,
    ) -> Found {
        let is_visible = |it: &&Declared| {
            it.time <= horizon
                && !it.is_hidden
                && self.is_wanted(&it.entity, want)
                && it.header.is_none_or(|it| self.sees_header(it, horizon))
        };
        let visible = self.declared_in(scope, name).iter().filter(is_visible);
        let Some(chosen) = visible.clone().max_by_key(|it| self.precedence(it)) else {
            return Found::default();
        };
        let mut found = Found {
            is_library: chosen.time == 0,
            ..Found::default()
        };
        let mut access = chosen.access;
        if self.is_callable(&chosen.entity) {
            for overload in visible.filter(|it| self.is_callable(&it.entity)) {
                found.entities.push(overload.entity.clone());
                access = access.min(overload.access);
            }
        } else {
            found.entities.push(chosen.entity.clone());
        }
        if let ScopeKind::Class(class) = self.scopes[scope].kind {
            found.member_of = Some((class, access));
        }
        found
    }

    /// Orders the meanings of one name in one scope; of equals, the latest wins.
    fn precedence(&self, declared: &Declared) -> (bool, bool, bool) {
        let is_users = declared.time != 0;
        match &declared.entity {
            Entity::Failed(failure) if failure.hides_others => (is_users, true, true),
            Entity::Failed(_) => (false, false, false),
            Entity::Tag(_) => (is_users, false, true),
            _ => (is_users, true, false),
        }
    }

    fn is_wanted(&self, entity: &Entity, want: Want) -> bool {
        want == Want::Anything
            || match entity {
                Entity::Namespace(_)
                | Entity::Tag(_)
                | Entity::Typedef(_)
                | Entity::Argument(_)
                | Entity::EmptyPack(_)
                | Entity::Failed(_) => true,
                Entity::Template(id) => matches!(
                    self.program[*id].kind,
                    TemplateKind::Class | TemplateKind::Alias
                ),
                _ => false,
            }
    }

    /// Joins what two namespaces have for one name.
    pub(super) fn merge(&self, found: &mut Found, more: Found) {
        let (Some(old), Some(new)) = (found.first(), more.first()) else {
            if found.is_empty() {
                *found = more;
            }
            return;
        };
        if self.is_callable(old) && self.is_callable(new) {
            found.is_library &= more.is_library;
            for entity in more.entities {
                if !found.entities.contains(&entity) {
                    found.entities.push(entity);
                }
            }
        } else if matches!(old, Entity::Failed(_)) || (found.is_library && !more.is_library) {
            *found = more;
        } else if !more.is_library && !matches!(new, Entity::Failed(_)) {
            found.is_ambiguous |= !is_same_entity(old, new);
        }
    }
}

fn is_same_entity(left: &Entity, right: &Entity) -> bool {
    match (left, right) {
        (
            Entity::Tag(left) | Entity::Typedef(left),
            Entity::Tag(right) | Entity::Typedef(right),
        ) => left == right,
        _ => left == right,
    }
}

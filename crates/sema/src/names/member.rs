//! Finding the members of a class and its bases, and deciding who may use them.

use super::Found;
use crate::prelude::*;

impl Sema<'_> {
    /// Looks up `class::name`, instantiating the class if need be.
    pub(crate) fn lookup_member(
        &mut self,
        class: ClassId,
        name: Name,
        want: Want,
        span: Span,
    ) -> Checked<Found> {
        self.require_members(class, span)?;
        if matches!(
            name,
            Name::Constructor | Name::Destructor | Name::Operator("=")
        ) {
            self.declare_special_members(class);
        }
        Ok(self.lookup_in_hierarchy(class, name, want, true))
    }

    pub(crate) fn lookup_in_hierarchy(
        &self,
        class: ClassId,
        name: Name,
        want: Want,
        in_dependent_bases: bool,
    ) -> Found {
        let mut found = self.lookup_in_scope(self.classes[class].scope, name, want, u32::MAX);
        if !found.is_empty() || matches!(name, Name::Constructor | Name::Destructor) {
            return found;
        }
        for base in self.program[class]
            .bases
            .iter()
            .filter(|base| in_dependent_bases || !base.is_dependent)
        {
            let inherited = self.lookup_in_hierarchy(base.class, name, want, true);
            if found.is_empty() || self.dominates(&inherited, &found) {
                found = inherited;
            } else if !inherited.is_empty()
                && !self.name_same_thing(&found, &inherited)
                && !self.dominates(&found, &inherited)
            {
                found.is_ambiguous = true;
            }
        }
        found
    }

    /// All that `class` itself declares, in the order of declaration.
    pub(crate) fn members_in_order(&self, class: ClassId) -> Vec<Entity> {
        let names = &self.scopes[self.classes[class].scope].names;
        let mut members: Vec<_> = names.values().flatten().collect();
        members.sort_by_key(|it| it.time);
        members.iter().map(|it| it.entity.clone()).collect()
    }

    /// A member hides that of a virtual base, even from a path to the base that goes round it.
    fn dominates(&self, near: &Found, far: &Found) -> bool {
        near.member_of
            .zip(far.member_of)
            .is_some_and(|((near, _), (far, _))| {
                self.virtual_bases(near)
                    .iter()
                    .any(|&shared| self.count_subobjects(shared, far) > 0)
            })
    }

    /// Whether two bases agree. `Base<A>` and `Base<B>` agree that `Base` names their template.
    fn name_same_thing(&self, left: &Found, right: &Found) -> bool {
        let template = |found: &Found| match found.first() {
            Some(&Entity::Tag(ty)) => self.instance_of(ty).map(|instance| instance.template),
            _ => None,
        };
        left.entities == right.entities
            || (template(left).is_some() && template(left) == template(right))
    }

    /// Every conversion function of `class`, with the inherited ones that it does not hide.
    pub(crate) fn conversion_functions(&self, class: ClassId) -> Vec<Entity> {
        let own = self.lookup_in_scope(
            self.classes[class].scope,
            Name::Conversion,
            Want::Anything,
            u32::MAX,
        );
        let mut functions: Vec<Entity> = own
            .entities
            .into_iter()
            .filter(|it| self.is_callable(it))
            .collect();
        let target = |entity: &Entity| match *entity {
            Entity::Function(function) => Some(self.program.signature(function).result),
            _ => None,
        };
        let own_targets: Vec<Type> = functions.iter().filter_map(target).collect();
        for base in &self.program[class].bases {
            let inherited = self.conversion_functions(base.class).into_iter();
            functions.extend(
                inherited.filter(|it| target(it).is_none_or(|ty| !own_targets.contains(&ty))),
            );
        }
        functions
    }

    /// The classes from a direct base of `derived` down to `base`; empty if they are one class.
    pub(crate) fn base_path(&self, derived: ClassId, base: ClassId) -> Option<Vec<ClassId>> {
        if derived == base {
            return Some(Vec::new());
        }
        self.program[derived].bases.iter().find_map(|direct| {
            let mut path = self.base_path(direct.class, base)?;
            path.insert(0, direct.class);
            Some(path)
        })
    }

    /// How many `base` subobjects a `derived` object has, itself included.
    pub(crate) fn count_subobjects(&self, derived: ClassId, base: ClassId) -> usize {
        let roots = [derived]
            .into_iter()
            .chain(self.virtual_bases(derived).iter().copied());
        roots.map(|root| self.count_unshared(root, base)).sum()
    }

    fn count_unshared(&self, derived: ClassId, base: ClassId) -> usize {
        let unshared = self.program[derived]
            .bases
            .iter()
            .filter(|direct| !direct.is_virtual);
        usize::from(derived == base)
            + unshared
                .map(|direct| self.count_unshared(direct.class, base))
                .sum::<usize>()
    }

    /// The virtual bases of `class`, direct or not, in the order of their construction.
    pub(crate) fn virtual_bases(&self, class: ClassId) -> &[ClassId] {
        &self.classes[class].virtual_bases
    }

    /// Whether `derived` and `base` are class types and the second is a proper base of the first.
    pub(crate) fn is_derived_from(&mut self, derived: Type, base: Type) -> bool {
        match (self.types().class(derived), self.types().class(base)) {
            (Some(derived), Some(base)) if derived != base => {
                self.complete_class(derived, Span::NONE);
                self.count_subobjects(derived, base) > 0
            }
            _ => false,
        }
    }

    /// Whether the current code may use what `owner` declares with `access`.
    pub(crate) fn has_access(&self, owner: ClassId, access: Access) -> bool {
        access == Access::Public
            || self
                .ancestors(self.current_parent())
                .any(|it| self.may_access(it, owner, access))
    }

    /// Refuses a private or protected member of `owner` to code that has no right to it.
    pub(crate) fn check_access(
        &self,
        owner: ClassId,
        access: Access,
        name: Name,
        span: Span,
    ) -> Checked<()> {
        if self.has_access(owner, access) {
            return Ok(());
        }
        let access = if access == Access::Private {
            "private"
        } else {
            "protected"
        };
        fail!(
            span,
            "`{}` is a {access} member of `{}`",
            self.show(name),
            self.show(owner)
        )
    }

    /// Friends are known by name alone, which admits too many rather than too few.
    fn may_access(&self, user: Parent, owner: ClassId, access: Access) -> bool {
        let name = match user {
            Parent::Class(class) if class == owner => return true,
            Parent::Class(class)
                if access == Access::Protected && self.count_subobjects(class, owner) > 0 =>
            {
                return true;
            }
            Parent::Class(class) => self.program[class].name.map(Name::Identifier),
            Parent::Function(function) => Some(self.program[function].name),
            // A declaration outside any body may be that of a member or a friend.
            Parent::Namespace(_) => {
                return self.cx.function.is_none() && !self.cx.place.is_instance;
            }
        };
        name.is_some_and(|name| match access {
            Access::Protected => self.friend_names.contains(&name),
            _ => self.classes[owner].friend_names.contains(&name),
        })
    }
}

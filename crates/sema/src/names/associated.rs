//! Argument-dependent lookup: `f(x)` also looks for `f` where the type of `x` was declared.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use crate::prelude::*;
use crate::template::flattened;

/// The classes and namespaces that some argument types are associated with.
#[derive(Default)]
struct Associated {
    classes: IndexSet<ClassId, FxBuildHasher>,
    namespaces: SmallVec<[NamespaceId; 4]>,
    visited: FxHashSet<Type>,
}

impl Sema<'_> {
    /// Adds to `functions` those called `name` that the types of `arguments` bring with them.
    pub(crate) fn add_associated_functions(
        &mut self,
        name: Name,
        arguments: &[Operand],
        functions: &mut SmallVec<[Entity; 2]>,
    ) {
        let mut associated = Associated::default();
        for argument in arguments.iter().filter_map(Operand::as_value) {
            self.associate(argument.ty, &mut associated);
        }
        let horizon = if self.cx.place.is_instance {
            u32::MAX
        } else {
            self.cx.place.horizon
        };
        let mut candidates = Vec::new();
        for &namespace in &associated.namespaces {
            candidates.extend(
                self.lookup_directly_in(namespace, name, Want::Anything, horizon)
                    .entities,
            );
        }
        for &class in &associated.classes {
            let friends = self.classes[class].friend_functions.iter();
            candidates.extend(
                friends
                    .filter(|(friend, _)| *friend == name)
                    .map(|(_, entity)| entity.clone()),
            );
        }
        // Most often they are just those that the ordinary lookup found.
        if candidates[..] == functions[..] {
            return;
        }
        for candidate in candidates {
            if self.is_callable(&candidate) && !functions.contains(&candidate) {
                functions.push(candidate);
            }
        }
    }

    fn associate(&mut self, ty: Type, associated: &mut Associated) {
        if ty.is_arithmetic() {
            return;
        }
        match self.types().kind(ty).clone() {
            TypeKind::Pointer(inner)
            | TypeKind::LvalueReference(inner)
            | TypeKind::RvalueReference(inner)
            | TypeKind::Array { element: inner, .. } => self.associate(inner, associated),
            TypeKind::Function(signature) if associated.visited.insert(ty) => {
                for &part in signature.parameters.iter().chain([&signature.result]) {
                    self.associate(part, associated);
                }
            }
            TypeKind::Enum(id) => self.associate_parent(self.program[id].parent, associated),
            TypeKind::Class(class) if associated.visited.insert(ty.unqualified()) => {
                self.complete_class(class, Span::NONE);
                self.associate_hierarchy(class, associated);
                let arguments = self.program[class]
                    .instance
                    .as_ref()
                    .map(|instance| instance.arguments.clone());
                for argument in flattened(arguments.as_deref().unwrap_or_default()) {
                    match *argument {
                        TemplateArgument::Type(ty) => self.associate(ty, associated),
                        TemplateArgument::Template(TemplateName::Known(id)) => {
                            self.associate_parent(self.program[id].parent, associated)
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    fn associate_hierarchy(&self, class: ClassId, associated: &mut Associated) {
        associated.classes.insert(class);
        self.associate_parent(self.program[class].parent, associated);
        for base in &self.program[class].bases {
            self.associate_hierarchy(base.class, associated);
        }
    }

    fn associate_parent(&self, parent: Parent, associated: &mut Associated) {
        if let Parent::Class(class) = parent {
            associated.classes.insert(class);
        }
        self.associate_namespace(self.namespace_of(parent), associated);
    }

    /// An inline namespace and the one that holds it count as one.
    fn associate_namespace(&self, namespace: NamespaceId, associated: &mut Associated) {
        if associated.namespaces.contains(&namespace) {
            return;
        }
        associated.namespaces.push(namespace);
        let outer = self.program[namespace]
            .parent
            .filter(|_| self.program[namespace].is_inline);
        for related in self.inline_namespaces(namespace).into_iter().chain(outer) {
            self.associate_namespace(related, associated);
        }
    }
}

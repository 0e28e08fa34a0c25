//! The names of declarations: plain, nested in namespaces and classes, or local to a function.

use warpcc_source::sym;

use super::expression::operator_code;
use super::{Component, Mangler};
use crate::program::{
    AddressTarget, ClassId, EnumId, FieldId, FunctionId, Instance, Linkage, Name, NamespaceId,
    Parent, RefQualifier, TemplateId, VariableId,
};

#[derive(Clone, Copy)]
pub(super) enum Entity {
    Class(ClassId),
    Enum(EnumId),
    Field(FieldId),
    Function(FunctionId),
    Variable(VariableId),
    /// A template by itself, without arguments.
    Template(TemplateId),
}

impl<'a> Mangler<'a> {
    pub(super) fn name(&mut self, entity: Entity) {
        let parent = self.parent_of(entity);
        let owner = self.enclosing_function(entity);
        if let Some((function, _)) = owner {
            self.push("Z");
            self.function_encoding(function);
            self.push("E");
        }
        let is_nested = self.is_nested(parent) || self.next_is_internal;
        if is_nested {
            self.push("N");
            self.this_qualifiers(entity);
        }
        self.qualified_name(entity);
        if is_nested {
            self.push("E");
        }
        match owner.map(|(_, local)| self.discriminator_of(local)) {
            Some(number @ 1..=10) => self.display(format_args!("_{}", number - 1)),
            Some(number @ 11..) => self.display(format_args!("__{}_", number - 1)),
            _ => {}
        }
    }

    /// Whether a member of `parent` is written between `N` and `E`.
    pub(super) fn is_nested(&self, parent: Parent) -> bool {
        match parent {
            Parent::Namespace(namespace) => {
                namespace != NamespaceId::GLOBAL && !self.is_std(namespace)
            }
            Parent::Class(_) => true,
            Parent::Function(_) => false,
        }
    }

    /// The scopes around `entity`, its own name, and its template arguments.
    pub(super) fn qualified_name(&mut self, entity: Entity) {
        let is_internal = std::mem::take(&mut self.next_is_internal);
        let spell = |this: &mut Self| {
            match this.parent_of(entity) {
                Parent::Namespace(namespace) if is_internal => this.internal_prefix(namespace),
                parent => this.prefix(parent),
            }
            this.unqualified_name(entity);
        };
        match (entity, self.instance_of(entity)) {
            (Entity::Template(template), _) => {
                self.substitutable(Component::Template(template), spell)
            }
            (_, Some(instance)) if self.is_std_allocator(instance.template) => {
                self.push("Sa");
                self.template_arguments(&instance.arguments);
            }
            (_, Some(instance)) => {
                self.substitutable(Component::Template(instance.template), spell);
                self.template_arguments(&instance.arguments);
            }
            (_, None) => spell(self),
        }
    }

    /// `std::allocator` has an abbreviation, which is no candidate for substitution.
    fn is_std_allocator(&self, template: TemplateId) -> bool {
        let template = &self.program[template];
        matches!(template.parent, Parent::Namespace(id) if self.is_std(id))
            && matches!(template.name, Name::Identifier(name) if &self.names[name] == "allocator")
    }

    pub(super) fn prefix(&mut self, scope: Parent) {
        match scope {
            Parent::Namespace(NamespaceId::GLOBAL) | Parent::Function(_) => {}
            Parent::Namespace(id) if self.is_std(id) => self.push("St"),
            Parent::Namespace(id) => self.substitutable(Component::Namespace(id), |this| {
                this.prefix(Parent::Namespace(
                    this.program[id].parent.unwrap_or(NamespaceId::GLOBAL),
                ));
                this.namespace_name(id);
            }),
            Parent::Class(id) => {
                self.substitutable(Component::Type(self.program[id].ty), |this| {
                    this.qualified_name(Entity::Class(id))
                });
            }
        }
    }

    fn internal_prefix(&mut self, id: NamespaceId) {
        self.is_private_to_file = true;
        self.substitutable(Component::Namespace(id), |this| {
            match this.program[id].parent {
                Some(outer) => {
                    this.internal_prefix(outer);
                    this.namespace_name(id);
                }
                None => this.push("11_INTERNAL_1"),
            }
        });
    }

    fn namespace_name(&mut self, id: NamespaceId) {
        match self.program[id].name {
            Some(name) => self.source_name(name),
            None => {
                self.push("12_GLOBAL__N_1");
                self.is_private_to_file = true;
            }
        }
    }

    /// Whether `target` is a member of a namespace that no other file can name.
    pub(super) fn is_internal(&self, target: AddressTarget) -> bool {
        let (linkage, parent) = match target {
            AddressTarget::Function(id) => (self.program[id].linkage, self.program[id].parent),
            AddressTarget::Variable(id) => (self.program[id].linkage, self.program[id].parent),
            AddressTarget::Field(_) => return false,
        };
        linkage == Linkage::Internal && matches!(parent, Parent::Namespace(_))
    }

    fn unqualified_name(&mut self, entity: Entity) {
        let program = self.program;
        let (name, ordinal) = match entity {
            Entity::Function(id) => return self.function_own_name(id),
            Entity::Template(id) => return self.unresolved_name(program[id].name),
            Entity::Class(id) => (program[id].name, program[id].discriminator),
            Entity::Enum(id) => (program[id].name, program[id].discriminator),
            Entity::Field(id) => (program[id].name, 0),
            Entity::Variable(id) => (program[id].name, program[id].discriminator),
        };
        let closure = match entity {
            Entity::Class(id) => program[id]
                .closure_signature
                .and_then(|ty| program.types.signature(ty)),
            _ => None,
        };
        match (name, closure) {
            (_, Some(signature)) => {
                self.push("Ul");
                self.inside(self.parent_of(entity), |this| this.parameters(signature));
                self.push("E");
            }
            (Some(name), None) => return self.source_name(name),
            (None, None) => self.push("Ut"),
        }
        self.ordinal(ordinal);
    }

    fn function_own_name(&mut self, id: FunctionId) {
        let (function, signature) = (&self.program[id], self.program.signature(id));
        match function.name {
            Name::Conversion => {
                self.push("cv");
                self.ty(signature.result);
            }
            Name::Operator(spelling) => {
                self.push(operator_code(
                    spelling,
                    signature.parameters.len() + usize::from(function.has_this),
                ));
            }
            other => self.unresolved_name(other),
        }
    }

    /// A name that is not tied to one declaration.
    pub(super) fn unresolved_name(&mut self, name: Name) {
        match name {
            Name::Identifier(symbol) => self.source_name(symbol),
            Name::Operator(spelling) => self.push(operator_code(spelling, 2)),
            Name::LiteralOperator(suffix) => {
                self.push("li");
                self.source_name(suffix);
            }
            Name::Conversion => self.push("cvv"),
            Name::Constructor => self.push("C1"),
            Name::Destructor => self.push("D1"),
        }
    }

    fn this_qualifiers(&mut self, entity: Entity) {
        let Entity::Function(id) = entity else { return };
        let signature = self.program.signature(id);
        self.qualifiers(signature.this_qualifiers.cv());
        self.ref_qualifier(signature.ref_qualifier);
    }

    pub(super) fn ref_qualifier(&mut self, qualifier: RefQualifier) {
        self.push(match qualifier {
            RefQualifier::None => "",
            RefQualifier::Lvalue => "R",
            RefQualifier::Rvalue => "O",
        });
    }

    fn is_std(&self, id: NamespaceId) -> bool {
        self.program[id].name == Some(sym::STD)
            && self.program[id].parent == Some(NamespaceId::GLOBAL)
    }

    /// The function that `entity` lies in, and the entity around it that is directly local to it.
    fn enclosing_function(&self, entity: Entity) -> Option<(FunctionId, Entity)> {
        match self.parent_of(entity) {
            Parent::Function(function) => Some((function, entity)),
            Parent::Class(class) => self.enclosing_function(Entity::Class(class)),
            Parent::Namespace(_) => None,
        }
    }

    /// What tells named locals apart. Unnamed ones are numbered in their names.
    fn discriminator_of(&self, local: Entity) -> u32 {
        match local {
            Entity::Class(id) if self.program[id].name.is_some() => self.program[id].discriminator,
            Entity::Variable(id) if self.program[id].name.is_some() => {
                self.program[id].discriminator
            }
            _ => 0,
        }
    }

    fn parent_of(&self, entity: Entity) -> Parent {
        match entity {
            Entity::Class(id) => self.program[id].parent,
            Entity::Enum(id) => self.program[id].parent,
            Entity::Field(id) => Parent::Class(self.program[id].class),
            Entity::Function(id) => self.program[id].parent,
            Entity::Variable(id) => self.program[id].parent,
            Entity::Template(id) => self.program[id].parent,
        }
    }

    /// Runs `spell` on the signature of something that is declared in `parent`.
    pub(super) fn inside(&mut self, parent: Parent, spell: impl FnOnce(&mut Self)) {
        let depth = self.templates_around(parent);
        let outer = std::mem::replace(&mut self.template_depth, depth);
        spell(self);
        self.template_depth = outer;
    }

    fn templates_around(&self, parent: Parent) -> u32 {
        let entity = match parent {
            Parent::Namespace(_) => return 0,
            Parent::Class(id) if self.program[id].is_specialized => return 0,
            Parent::Class(id) => Entity::Class(id),
            Parent::Function(id) => Entity::Function(id),
        };
        u32::from(self.instance_of(entity).is_some())
            + self.templates_around(self.parent_of(entity))
    }

    fn instance_of(&self, entity: Entity) -> Option<&'a Instance> {
        match entity {
            Entity::Class(id) => self.program[id].instance.as_ref(),
            Entity::Function(id) => self.program[id].instance.as_ref(),
            Entity::Variable(id) => self.program[id].instance.as_ref(),
            Entity::Enum(_) | Entity::Field(_) | Entity::Template(_) => None,
        }
    }
}

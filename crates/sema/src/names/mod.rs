//! Scopes, and the entities that names stand for.
//!
//! Scopes are never discarded, since anything may be checked later from a saved [`Place`]. Each
//! declaration is stamped with the time at which it was made, so that a body checked at the end
//! of the file still sees only what was declared before it.

mod absent;
mod associated;
mod classify;
mod lookup;
mod member;
mod nominated;
mod qualified;
mod undeclared;

use cranelift_entity::entity_impl;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use lookup::{Found, Want};
pub(crate) use nominated::Nomination;

use crate::prelude::*;

/// Names a [`Scope`]. The default is the global one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ScopeId(u32);
entity_impl!(ScopeId);

#[derive(Clone)]
pub(crate) struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub names: FxHashMap<Name, SmallVec<[Declared; 1]>>,
    pub nominated: Vec<Nomination>,
    /// Whether it binds a class template's parameters, for a member that is defined outside the class.
    pub binds_class_parameters: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    Namespace(NamespaceId),
    Class(ClassId),
    Enum,
    /// Binds the parameters of a template.
    Template,
    /// Holds a function's parameters and its outermost locals.
    Function(FunctionId),
    Block,
    /// Surrounds a lambda, which sees only the locals declared up to this time.
    Lambda(u32),
}

/// One meaning of a name in a scope.
#[derive(Clone)]
pub(crate) struct Declared {
    pub entity: Entity,
    /// When it was declared; 0 for the library, which is older than any code of the user's.
    pub time: u32,
    /// For a member of a namespace: the built-in header that declares it.
    pub header: Option<u16>,
    pub access: Access,
    /// So far declared only as a friend, so that only argument-dependent lookup finds it.
    pub is_hidden: bool,
    /// Brought here by a `using` declaration.
    pub is_using: bool,
}

/// What a name can stand for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Entity {
    Namespace(NamespaceId),
    /// A class or enumeration by its own name, which a variable or function may hide.
    Tag(Type),
    Typedef(Type),
    Template(TemplateId),
    Function(FunctionId),
    Variable(VariableId),
    Field(FieldId),
    Enumerator(Enumerator),
    /// A template parameter, bound to this argument.
    Argument(TemplateArgument),
    /// A template parameter pack with no elements, which must still parse as what it is.
    EmptyPack(ParameterKind),
    /// A pack of function parameters.
    Variables(Rc<[VariableId]>),
    /// A structured binding, or a member of an anonymous union that is not itself a member.
    Part(VariableId, Part),
    /// `threadIdx` or one of its kin.
    Special(SpecialRegister),
    /// A declaration that could not be checked. Using the name raises its error.
    Failed(Rc<Failure>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Field(FieldId),
    Element(u64),
    /// The variable itself, which stands for one structured binding. `decltype` gives this type.
    Whole(Type),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Failure {
    pub error: Box<Diagnostic>,
    /// Whether it outranks the name's other meanings in its scope. A device function that failed
    /// spoils its whole overload set, lest a call pick a wrong one.
    pub hides_others: bool,
}

impl Scope {
    pub fn new(kind: ScopeKind, parent: Option<ScopeId>) -> Self {
        Scope {
            kind,
            parent,
            names: FxHashMap::default(),
            nominated: Vec::new(),
            binds_class_parameters: false,
        }
    }

    /// Whether a lookup of `name` can pass through this scope at once, as it can through most.
    fn is_block_without(&self, name: Name) -> bool {
        use ScopeKind::{Block, Function, Template};
        matches!(self.kind, Block | Function(_) | Template)
            && self.nominated.is_empty()
            && !self.names.contains_key(&name)
    }
}

impl Sema<'_> {
    pub(crate) fn new_scope(&mut self, kind: ScopeKind, parent: ScopeId) -> ScopeId {
        self.scopes.push(Scope::new(kind, Some(parent)))
    }

    /// Adds a meaning of `name` to `scope`.
    pub(crate) fn add_to_scope(
        &mut self,
        scope: ScopeId,
        name: Name,
        entity: Entity,
    ) -> &mut Declared {
        self.clock += 1;
        let time = if self.cx.place.is_library {
            0
        } else {
            self.clock
        };
        let access = self.cx.access.unwrap_or(Access::Public);
        let is_member = matches!(self.scopes[scope].kind, ScopeKind::Namespace(_));
        let is_opened = matches!(entity, Entity::Namespace(_));
        let header = self.library.loading.filter(|_| is_member && !is_opened);
        let meanings = self.scopes[scope].names.entry(name).or_default();
        meanings.push(Declared {
            entity,
            time,
            header,
            access,
            is_hidden: false,
            is_using: false,
        });
        meanings.last_mut().expect("one was just added")
    }

    /// Declares `name` in the current scope, where it must have no meaning but that of a tag.
    pub(crate) fn declare_unique(&mut self, name: ast::Identifier, entity: Entity) -> Checked<()> {
        let scope = self.declaration_scope();
        let is_library = self.cx.place.is_library;
        let clashes = |old: &&Declared| {
            let yields = matches!(old.entity, Entity::Tag(_) | Entity::Failed(_));
            !yields && old.entity != entity && (old.time == 0) == is_library
        };
        if let Some(old) = self
            .declared_in(scope, Name::Identifier(name.symbol))
            .iter()
            .find(clashes)
        {
            return Err(self.redefinition(
                Name::Identifier(name.symbol),
                name.span,
                self.span_of(&old.entity),
            ));
        }
        let latest = self
            .declared_in(scope, Name::Identifier(name.symbol))
            .last();
        let is_repeat = !is_library
            && self.cx.access.is_none()
            && latest.is_some_and(|old| {
                old.entity == entity && old.time != 0 && !old.is_hidden && !old.is_using
            });
        if !is_repeat {
            self.add_to_scope(scope, Name::Identifier(name.symbol), entity);
        }
        Ok(())
    }

    pub(crate) fn redefinition(&self, name: Name, span: Span, previous: Span) -> Box<Diagnostic> {
        let error = error!(span, "redefinition of `{}`", self.show(name));
        if previous.is_none() {
            error
        } else {
            noted(error, previous, "the first definition is here")
        }
    }

    /// Where `entity` was declared, if that is known.
    pub(crate) fn span_of(&self, entity: &Entity) -> Span {
        match *entity {
            Entity::Template(id) => self.program[id].span,
            Entity::Function(id) => self.program[id].span,
            Entity::Variable(id) | Entity::Part(id, _) => self.program[id].span,
            Entity::Field(id) => self.program[id].span,
            Entity::Tag(ty) => self
                .types()
                .class(ty)
                .map_or(Span::NONE, |class| self.program[class].span),
            _ => Span::NONE,
        }
    }

    /// Every meaning of `name` in `scope` itself, visible or not.
    pub(crate) fn declared_in(&self, scope: ScopeId, name: Name) -> &[Declared] {
        self.scopes[scope]
            .names
            .get(&name)
            .map_or(&[], |meanings| meanings)
    }

    /// The earlier meanings that a declaration of `name` in `scope` may be repeating: those of
    /// the scope and of its inline namespaces, the library's included.
    pub(crate) fn previous_declarations(&mut self, scope: ScopeId, name: Name) -> Vec<Entity> {
        let mut entities = Vec::new();
        if let ScopeKind::Namespace(namespace) = self.scopes[scope].kind {
            self.load_library(namespace, name);
            for inner in self.inline_namespaces(namespace) {
                entities.extend(self.previous_declarations(self.namespace_scopes[inner], name));
            }
        }
        entities.extend(
            self.declared_in(scope, name)
                .iter()
                .map(|declared| declared.entity.clone()),
        );
        entities
    }

    /// The current scope and all those around it, innermost first.
    pub(crate) fn enclosing_scopes(&self) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(self.cx.place.scope), |&scope| {
            self.scopes[scope].parent
        })
    }

    /// The scope that a declaration made here goes into.
    pub(crate) fn declaration_scope(&self) -> ScopeId {
        self.enclosing_scopes()
            .find(|&scope| self.scopes[scope].kind != ScopeKind::Template)
            .unwrap_or_default()
    }

    /// The class that a declaration made here is a member of.
    pub(crate) fn declaring_class(&self) -> Option<ClassId> {
        match self.scopes[self.declaration_scope()].kind {
            ScopeKind::Class(class) => Some(class),
            _ => None,
        }
    }

    pub(crate) fn is_in_block(&self) -> bool {
        !matches!(
            self.scopes[self.declaration_scope()].kind,
            ScopeKind::Class(_) | ScopeKind::Namespace(_)
        )
    }

    /// The innermost namespace, class or function.
    pub(crate) fn current_parent(&self) -> Parent {
        let parent = self
            .enclosing_scopes()
            .find_map(|scope| match self.scopes[scope].kind {
                ScopeKind::Namespace(id) => Some(Parent::Namespace(id)),
                ScopeKind::Class(id) => Some(Parent::Class(id)),
                ScopeKind::Function(id) => Some(Parent::Function(id)),
                _ => None,
            });
        parent.unwrap_or(Parent::Namespace(NamespaceId::GLOBAL))
    }

    /// `parent` and everything that it is inside, innermost first.
    pub(crate) fn ancestors(&self, parent: Parent) -> impl Iterator<Item = Parent> {
        std::iter::successors(Some(parent), |&parent| match parent {
            Parent::Namespace(id) => self.program[id].parent.map(Parent::Namespace),
            Parent::Class(id) => Some(self.program[id].parent),
            Parent::Function(id) => Some(self.program[id].parent),
        })
    }

    /// The innermost namespace that holds `parent`.
    pub(crate) fn namespace_of(&self, parent: Parent) -> NamespaceId {
        let namespace = self.ancestors(parent).find_map(|ancestor| match ancestor {
            Parent::Namespace(id) => Some(id),
            _ => None,
        });
        namespace.unwrap_or(NamespaceId::GLOBAL)
    }

    /// Whether `entity` is a function or a function template, and so can be overloaded.
    pub(crate) fn is_callable(&self, entity: &Entity) -> bool {
        match *entity {
            Entity::Function(_) => true,
            Entity::Template(id) => matches!(self.program[id].kind, TemplateKind::Function { .. }),
            _ => false,
        }
    }
}

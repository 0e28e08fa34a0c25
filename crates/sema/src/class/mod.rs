//! Classes: declaring them, and reading their definitions when they are needed.

mod completeness;
mod constructor;
mod definition;
mod members;
mod properties;
mod special;
mod synthesize;

pub(crate) use special::{SpecialMember, Synthesized};

use crate::context::Instantiated;
use crate::declare::{Discriminated, Locals, last_identifier};
use crate::names::ScopeId;
use crate::prelude::*;
use crate::template::Origin;

/// How deep a class or a lambda may lie. Its mangled name lists all that is around it.
const MAX_ENCLOSING: usize = 1024;

/// What the checker knows of a class beyond its [`Class`].
#[derive(Clone, Default)]
pub(crate) struct ClassInfo {
    pub scope: ScopeId,
    pub state: ClassState,
    /// Why the layout or the meaning of the class cannot be trusted.
    pub failure: Option<Box<Diagnostic>>,
    pub friend_names: Vec<Name>,
    pub friend_functions: Vec<(Name, Entity)>,
    /// For an anonymous union or struct: the field of the enclosing class that holds it.
    pub anonymous_field: Option<FieldId>,
    pub inherits_constructors_of: Vec<ClassId>,
    pub virtual_bases: Vec<ClassId>,
    /// How many bases it has, direct or not, counting each once for every path to it.
    base_paths: u32,
    /// How many levels of bases it has.
    base_depth: u32,
    /// It derives from a class that is not read, and that is not from a well-known library.
    pub has_unread_base: bool,
    /// For an instance of a template: which definition it was made from.
    pub origin: Option<Origin>,
    /// The pure virtual functions, its own and inherited, that nothing overrides.
    pure_functions: Vec<FunctionId>,
    provisions: special::Provisions,
}

#[derive(Clone, Default)]
pub(crate) enum ClassState {
    /// No definition is known, though a template may yet supply one.
    #[default]
    Declared,
    /// The definition has not been needed so far.
    Deferred(Rc<ast::ClassSpecifier>, Place),
    /// Its members have been, or are being, declared.
    Defined,
}

impl Sema<'_> {
    pub(crate) fn new_class(
        &mut self,
        name: Option<Symbol>,
        parent: Parent,
        span: Span,
    ) -> ClassId {
        if self.ancestors(parent).nth(MAX_ENCLOSING).is_some() {
            self.give_up_here(error!(
                span,
                "this lies inside more functions, classes and namespaces than the limit of {MAX_ENCLOSING}"
            ));
        }
        let id = self.program.classes.next_key();
        let class = Class {
            name,
            parent,
            span,
            ty: self.types_mut().intern(TypeKind::Class(id)),
            is_union: false,
            is_final: false,
            instance: None,
            is_specialized: false,
            closure_signature: None,
            discriminator: 0,
            is_complete: false,
            bases: Vec::new(),
            fields: Vec::new(),
            virtual_functions: Vec::new(),
            deallocator: None,
            requested_alignment: None,
            packing: None,
            properties: ClassProperties::default(),
        };
        self.classes[id].scope = self.new_scope(ScopeKind::Class(id), self.cx.place.scope);
        self.program.classes.push(class)
    }

    /// A declaration with no declarator: a class or enumeration, a friend, an anonymous union.
    pub(crate) fn declare_type_alone(&mut self, specifiers: &ast::Specifiers) -> Checked<Locals> {
        match &specifiers.ty {
            _ if specifiers.modifiers.is_friend => self.befriend_class(specifiers),
            Some(ast::TypeSpecifier::Class(written)) if written.name.is_none() => {
                let class = self.declare_class(written)?;
                return self.declare_anonymous_object(class, specifiers);
            }
            Some(ast::TypeSpecifier::Class(written)) => _ = self.declare_class(written)?,
            _ => _ = self.resolve_specifiers(specifiers)?,
        }
        Ok(Locals::new())
    }

    /// A class's definition, or a mention such as `struct Node`, which declares it if it is new.
    pub(crate) fn resolve_class_specifier(
        &mut self,
        written: &ast::ClassSpecifier,
    ) -> Checked<Type> {
        let (Some(name), None) = (&written.name, &written.body) else {
            return self
                .declare_class(written)
                .map(|class| self.program[class].ty);
        };
        if name.as_identifier().is_none_or(|name| {
            !self
                .lookup(Name::Identifier(name), Want::TypeOrNamespace)
                .is_empty()
        }) {
            return self.resolve_named_type(name, Want::TypeOrNamespace);
        }
        let holds_mentions = |scope: &ScopeId| {
            matches!(
                self.scopes[*scope].kind,
                ScopeKind::Namespace(_) | ScopeKind::Function(_)
            )
        };
        let scope = self
            .enclosing_scopes()
            .find(holds_mentions)
            .unwrap_or_default();
        let class = self.with(
            |cx| (cx.place.scope, cx.access) = (scope, None),
            |sema| sema.declare_class(written),
        )?;
        Ok(self.program[class].ty)
    }

    fn declare_class(&mut self, written: &ast::ClassSpecifier) -> Checked<ClassId> {
        let scope = written
            .name
            .as_ref()
            .map_or(Ok(self.cx.place.scope), |name| {
                self.scope_for_declarator(name)
            })?;
        self.in_scope(scope, |sema| {
            let name = written.name.as_ref().map(last_identifier).transpose()?;
            let class = match name
                .and_then(|name| sema.previous_class(name.symbol, written.body.is_some()))
            {
                Some(previous) => previous,
                None => sema.introduce_class(name, written.span),
            };
            if written.body.is_none() {
                return Ok(class);
            }
            if let (Some(name), ClassState::Defined | ClassState::Deferred(..)) =
                (name, &sema.classes[class].state)
            {
                return Err(sema.redefinition(
                    Name::Identifier(name.symbol),
                    name.span,
                    sema.program[class].span,
                ));
            }
            // The library's classes and the members of instances are read only when needed.
            let place = sema.here();
            if name.is_some() && (place.is_library || place.is_instance) && !sema.is_in_block() {
                sema.classes[class].state = ClassState::Deferred(Rc::new(written.clone()), place);
            } else {
                sema.nested(written.span, |sema| {
                    sema.at(sema.cx.place, |sema| sema.define_class(class, written));
                    Ok(())
                })?;
            }
            Ok(class)
        })
    }

    /// The class that a declaration repeats. A user's definition sets the library's aside.
    fn previous_class(&mut self, name: Symbol, is_definition: bool) -> Option<ClassId> {
        let scope = self.declaration_scope();
        let previous = self
            .previous_declarations(scope, Name::Identifier(name))
            .into_iter()
            .rev()
            .find_map(|entity| match entity {
                Entity::Tag(ty) => self
                    .types()
                    .class(ty)
                    .filter(|&class| self.classes[class].scope != scope),
                _ => None,
            })?;
        let is_librarys = self.is_library_span(self.program[previous].span);
        let is_defined = !matches!(self.classes[previous].state, ClassState::Declared);
        (is_librarys == self.cx.place.is_library || (is_librarys && !(is_definition && is_defined)))
            .then_some(previous)
    }

    fn introduce_class(&mut self, name: Option<ast::Identifier>, span: Span) -> ClassId {
        let (parent, symbol) = (self.current_parent(), name.map(|name| name.symbol));
        let class = self.new_class(symbol, parent, name.map_or(span, |name| name.span));
        if symbol.is_none() || self.is_in_block() {
            self.program[class].discriminator =
                self.next_discriminator(parent, Discriminated::Type(symbol));
        }
        if let Some(symbol) = symbol {
            self.add_to_scope(
                self.declaration_scope(),
                Name::Identifier(symbol),
                Entity::Tag(self.program[class].ty),
            );
        }
        class
    }

    /// Reads the definition of `class`, if there is one that has not been read.
    pub(crate) fn complete_class(&mut self, class: ClassId, needed_at: Span) {
        if let (ClassState::Declared, Parent::Class(outer)) =
            (&self.classes[class].state, self.program[class].parent)
        {
            self.declare_outer_members(outer);
        }
        let result = match self.classes[class].state.clone() {
            ClassState::Defined => return,
            ClassState::Declared => self.instantiate_class(class, needed_at),
            ClassState::Deferred(written, place) => {
                self.define_class_at(class, &written, place, needed_at)
            }
        };
        if let Err(error) = result {
            self.spoil(class, error);
        }
    }

    pub(crate) fn define_class_at(
        &mut self,
        class: ClassId,
        written: &ast::ClassSpecifier,
        place: Place,
        needed_at: Span,
    ) -> Checked<()> {
        let uses = self.uses;
        let define = |sema: &mut Self| {
            sema.define_class(class, written);
            Ok(())
        };
        let result = if place.is_instance {
            self.instantiating(Instantiated::Class(class), needed_at, place, define)
        } else {
            self.at(place, |sema| sema.nested(needed_at, define))
        };
        self.uses = uses;
        result
    }

    /// Requires that names can be looked up in `class`, which may still be half read.
    pub(crate) fn require_members(&mut self, class: ClassId, span: Span) -> Checked<()> {
        self.complete_class(class, span);
        match (&self.classes[class].state, &self.classes[class].failure) {
            (ClassState::Defined, _) => Ok(()),
            (_, Some(failure)) => Err(failure.clone()),
            (_, None) => {
                let error = error!(span, "`{}` is declared but not defined", self.show(class));
                Err(noted(
                    error,
                    self.program[class].span,
                    "it is declared here",
                ))
            }
        }
    }

    /// The template and arguments of a class type that is an instance.
    pub(crate) fn instance_of(&self, ty: Type) -> Option<&Instance> {
        self.program[self.types().class(ty)?].instance.as_ref()
    }
}

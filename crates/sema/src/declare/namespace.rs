//! Namespaces, and the `using` declarations and directives that reach into them.

use crate::names::{Nomination, ScopeId};
use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn declare_namespace(
        &mut self,
        path: &[ast::Identifier],
        is_inline: bool,
        body: &TokenRange,
    ) -> Checked<()> {
        let ScopeKind::Namespace(mut namespace) = self.scopes[self.cx.place.scope].kind else {
            fail!(
                body.span(),
                "a namespace can be defined only inside another"
            );
        };
        if path.is_empty() {
            namespace = self.open_namespace(namespace, None, is_inline);
        }
        for (depth, name) in (1..).zip(path) {
            let is_inline = is_inline && depth == path.len();
            self.load_library(namespace, Name::Identifier(name.symbol));
            namespace = self.open_namespace(namespace, Some(name.symbol), is_inline);
        }
        self.in_scope(self.namespace_scopes[namespace], |sema| {
            sema.declare_all(body.clone())
        });
        Ok(())
    }

    /// The namespace `name` in `parent`, which is created if it is new.
    pub(crate) fn open_namespace(
        &mut self,
        parent: NamespaceId,
        name: Option<Symbol>,
        is_inline: bool,
    ) -> NamespaceId {
        let outer = self.namespace_scopes[parent];
        let key = Name::Identifier(name.unwrap_or(Symbol::EMPTY));
        for declared in self.declared_in(outer, key) {
            if let Entity::Namespace(existing) = declared.entity {
                return existing;
            }
        }
        let namespace = self.program.namespaces.push(Namespace {
            name,
            parent: Some(parent),
            is_inline,
        });
        self.namespace_scopes[namespace] = self.new_scope(ScopeKind::Namespace(namespace), outer);
        // The user may be the first to open `std`, and the library must still see it.
        self.add_to_scope(outer, key, Entity::Namespace(namespace))
            .time = 0;
        if is_inline || name.is_none() {
            // These go before any using-directive: of two library names the first found wins,
            // and `cuda::std::tuple` must not give way to `std::tuple`.
            let (time, span) = (0, Span::NONE);
            self.scopes[outer].nominated.insert(
                0,
                Nomination {
                    namespace,
                    time,
                    span,
                },
            );
        }
        namespace
    }

    pub(super) fn resolve_namespace(&mut self, name: &ast::Name) -> Checked<NamespaceId> {
        match self.resolve_entity(name, Want::TypeOrNamespace)? {
            Entity::Namespace(namespace) => Ok(namespace),
            _ => fail!(name.span, "this is not the name of a namespace"),
        }
    }

    pub(super) fn declare_using_namespace(&mut self, name: &ast::Name) -> Checked<()> {
        let namespace = self.resolve_namespace(name)?;
        self.clock += 1;
        let time = if self.cx.place.is_library {
            0
        } else {
            self.clock
        };
        self.nominate(Nomination {
            namespace,
            time,
            span: name.span,
        });
        Ok(())
    }

    pub(super) fn declare_using(&mut self, names: &[ast::UsingName]) -> Checked<()> {
        for used in names {
            if used.is_expansion {
                self.expand(used.name.span, |sema| sema.declare_one_using(&used.name))?;
            } else {
                self.declare_one_using(&used.name)?;
            }
        }
        Ok(())
    }

    fn declare_one_using(&mut self, written: &ast::Name) -> Checked<()> {
        let qualifier = self.qualifier_of(written)?;
        let name = self.lookup_name(&written.last)?;
        if let (Some(class), Some(Qualifier::Type(base))) = (self.declaring_class(), qualifier)
            && let Some(base) = self.types().class(base)
        {
            let last = written.last.identifier();
            if last.is_some()
                && (last == self.program[base].name
                    || last
                        == written
                            .qualifiers
                            .last()
                            .and_then(ast::NamePart::identifier))
            {
                self.classes[class].inherits_constructors_of.push(base);
                return Ok(());
            }
        }
        let found = self.lookup_after(qualifier, name, Want::Anything, written.span)?;
        self.select(&found, qualifier, name, written.span)?;
        let scope = self.declaration_scope();
        for entity in found.entities {
            if self
                .declared_in(scope, name)
                .iter()
                .all(|old| old.entity != entity)
            {
                self.add_to_scope(scope, name, entity).is_using = true;
            }
        }
        Ok(())
    }

    pub(super) fn declare_using_enum(&mut self, name: &ast::Name) -> Checked<()> {
        let ty = self.resolve_named_type(name, Want::TypeOrNamespace)?;
        let Some(id) = self.types().enumeration(ty) else {
            fail!(name.span, "`{}` is not an enumeration", self.show(ty));
        };
        for (name, meanings) in self.scopes[self.enum_scopes[id]].names.clone() {
            self.add_to_scope(self.declaration_scope(), name, meanings[0].entity.clone());
        }
        Ok(())
    }

    /// The scope in which the rest of a declaration is read once its name is: that of the name's
    /// qualifier, with the template parameters of the current scope still in sight.
    pub(crate) fn scope_for_declarator(&mut self, name: &ast::Name) -> Checked<ScopeId> {
        let target = match self.qualifier_of(name)? {
            None => return Ok(self.cx.place.scope),
            Some(Qualifier::Namespace(namespace)) => self.namespace_scopes[namespace],
            Some(Qualifier::Type(ty)) => {
                let Some(class) = self.types().class(ty) else {
                    fail!(name.span, "`{}` is not a class", self.show(ty));
                };
                self.require_members(class, name.span)?;
                self.classes[class].scope
            }
        };
        let templates: Vec<ScopeId> = self
            .enclosing_scopes()
            .take_while(|&scope| self.scopes[scope].kind == ScopeKind::Template)
            .collect();
        Ok(templates.iter().rev().fold(target, |parent, &template| {
            let mut copy = crate::names::Scope {
                parent: Some(parent),
                ..self.scopes[template].clone()
            };
            // The class's members hide its parameters here, as they do inside it.
            if copy.binds_class_parameters
                && let ScopeKind::Class(class) = self.scopes[target].kind
            {
                copy.names.retain(|&name, _| {
                    self.lookup_in_hierarchy(class, name, Want::Anything, false)
                        .is_empty()
                });
            }
            self.scopes.push(copy)
        }))
    }

    /// The linkage of something declared here, `is_static` or not.
    pub(crate) fn linkage_in(&self, parent: Parent, is_static: bool) -> Linkage {
        let is_anonymous = |ancestor| matches!(ancestor, Parent::Namespace(id) if id != NamespaceId::GLOBAL && self.program[id].name.is_none());
        let at_namespace_scope = matches!(parent, Parent::Namespace(_));
        if at_namespace_scope && is_static {
            Linkage::Internal
        } else if at_namespace_scope && self.cx.has_c_linkage {
            Linkage::C
        } else if self.ancestors(parent).any(is_anonymous) {
            Linkage::Internal
        } else {
            Linkage::External
        }
    }

    /// Numbers the things of one name, or the unnamed ones of one kind, within `parent`.
    pub(crate) fn next_discriminator(&mut self, parent: Parent, key: Discriminated) -> u32 {
        let count = self.discriminators.entry((parent, key)).or_default();
        *count += 1;
        *count - 1
    }
}

/// What the mangled names of local and unnamed things are numbered by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Discriminated {
    Type(Option<Symbol>),
    Variable(Symbol),
    /// A lambda with this signature.
    Closure(Type),
}

//! From a written name, `a::b<int>::c`, to the entity or type that it stands for.

use super::Found;
use crate::prelude::*;

impl Sema<'_> {
    pub(crate) fn qualifier_of(&mut self, name: &ast::Name) -> Checked<Option<Qualifier>> {
        self.resolve_qualifiers(name.is_global, &name.qualifiers)
    }

    pub(crate) fn resolve_qualifiers(
        &mut self,
        is_global: bool,
        parts: &[ast::NamePart],
    ) -> Checked<Option<Qualifier>> {
        let start = is_global.then_some(Qualifier::Namespace(NamespaceId::GLOBAL));
        parts.iter().try_fold(start, |outer, part| {
            self.resolve_qualifier(outer, part).map(Some)
        })
    }

    pub(crate) fn resolve_qualifier(
        &mut self,
        outer: Option<Qualifier>,
        part: &ast::NamePart,
    ) -> Checked<Qualifier> {
        self.resolve_type_or_namespace(outer, part, Want::TypeOrNamespace)
    }

    /// The type that `name` stands for.
    pub(crate) fn resolve_named_type(&mut self, name: &ast::Name, want: Want) -> Checked<Type> {
        let unknown_before = self.uses.unknown;
        let resolved = self
            .qualifier_of(name)
            .and_then(|outer| self.resolve_type_or_namespace(outer, &name.last, want));
        if resolved.is_err() && self.uses.unknown != unknown_before {
            self.note_unread_name(name);
        }
        match resolved? {
            Qualifier::Type(ty) => Ok(ty),
            Qualifier::Namespace(id) => {
                fail!(name.span, "`{}` is a namespace, not a type", self.show(id))
            }
        }
    }

    fn resolve_type_or_namespace(
        &mut self,
        outer: Option<Qualifier>,
        part: &ast::NamePart,
        want: Want,
    ) -> Checked<Qualifier> {
        let name = match &part.kind {
            ast::NamePartKind::Identifier(name) => *name,
            ast::NamePartKind::Decltype(operand) => {
                return self.resolve_decltype(operand).map(Qualifier::Type);
            }
            _ => fail!(part.span, "expected the name of a type"),
        };
        if let Some(qualifier) = self.dependent_qualifier(outer) {
            let ty = match &part.arguments {
                Some(arguments) => self.specialize_type(
                    TemplateName::Member { qualifier, name },
                    arguments,
                    part.span,
                )?,
                None => self.dependent_type(DependentType::Member { qualifier, name }),
            };
            return Ok(Qualifier::Type(ty));
        }
        let found = self.lookup_after(outer, Name::Identifier(name), want, part.span)?;
        match self.select(&found, outer, Name::Identifier(name), part.span)? {
            Entity::Namespace(id) => Ok(Qualifier::Namespace(id)),
            entity => self
                .entity_as_type(&entity, name, part)
                .map(Qualifier::Type),
        }
    }

    /// The qualifier, if it is a type that nothing can be looked up in yet.
    pub(crate) fn dependent_qualifier(&self, qualifier: Option<Qualifier>) -> Option<Type> {
        match qualifier {
            Some(Qualifier::Type(ty)) if self.types().is_dependent(ty) => Some(ty.unqualified()),
            _ => None,
        }
    }

    pub(crate) fn entity_as_type(
        &mut self,
        entity: &Entity,
        name: Symbol,
        part: &ast::NamePart,
    ) -> Checked<Type> {
        match (entity, self.entity_as_template(entity), &part.arguments) {
            (Entity::Tag(ty) | Entity::Typedef(ty), _, None) => Ok(*ty),
            (_, Some(template), Some(arguments)) => {
                self.specialize_type(template, arguments, part.span)
            }
            (_, Some(TemplateName::Known(id)), None) => {
                Ok(self.dependent_type(DependentType::Deduced(id)))
            }
            (Entity::Tag(_) | Entity::Typedef(_), ..) => {
                fail!(part.span, "`{}` is not a template", self.show(name))
            }
            (Entity::Argument(_), ..) if let Some(reason) = self.unknown_parameters.get(&name) => {
                Err(reason.clone())
            }
            _ => fail!(part.span, "`{}` is not a type", self.show(name)),
        }
    }

    /// The class or alias template that `entity` is. Inside an instance, its own name is one.
    pub(crate) fn entity_as_template(&self, entity: &Entity) -> Option<TemplateName> {
        match *entity {
            Entity::Template(id)
                if matches!(
                    self.program[id].kind,
                    TemplateKind::Class | TemplateKind::Alias
                ) =>
            {
                Some(TemplateName::Known(id))
            }
            Entity::Tag(ty) => self
                .instance_of(ty)
                .map(|instance| TemplateName::Known(instance.template)),
            Entity::Argument(TemplateArgument::Template(name)) => Some(name),
            _ => None,
        }
    }

    /// The name that the last part of a written name is looked up by.
    pub(crate) fn lookup_name(&self, part: &ast::NamePart) -> Checked<Name> {
        Ok(match &part.kind {
            ast::NamePartKind::Identifier(name) => Name::Identifier(*name),
            ast::NamePartKind::Destructor(_) => Name::Destructor,
            ast::NamePartKind::Operator(operator) => Name::Operator(operator.spelling()),
            ast::NamePartKind::Conversion(_) => Name::Conversion,
            ast::NamePartKind::LiteralOperator(suffix) => Name::LiteralOperator(*suffix),
            ast::NamePartKind::Decltype(_) => fail!(part.span, "expected a name"),
        })
    }

    /// Looks `name` up in `qualifier`, or in the enclosing scopes if there is none.
    pub(crate) fn lookup_after(
        &mut self,
        qualifier: Option<Qualifier>,
        name: Name,
        want: Want,
        span: Span,
    ) -> Checked<Found> {
        let ty = match qualifier {
            None => return Ok(self.lookup(name, want)),
            Some(Qualifier::Namespace(namespace)) => {
                return Ok(self.lookup_in_namespace(namespace, name, want));
            }
            Some(Qualifier::Type(ty)) => ty,
        };
        match *self.types().kind(ty) {
            TypeKind::Class(class) => self.lookup_member(class, name, want, span),
            TypeKind::Enum(id) => {
                Ok(self.lookup_in_scope(self.enum_scopes[id], name, want, u32::MAX))
            }
            _ => {
                if self.types().is_unknown(ty) {
                    self.note_unknown_answer();
                }
                fail!(
                    span,
                    "`{}` is not a class, so it has no member `{}`",
                    self.show(ty),
                    self.show(name)
                )
            }
        }
    }

    /// Looks up a whole name and returns its one meaning, or the first of its overloads.
    pub(crate) fn resolve_entity(&mut self, name: &ast::Name, want: Want) -> Checked<Entity> {
        let qualifier = self.qualifier_of(name)?;
        let last = self.lookup_name(&name.last)?;
        let found = self.lookup_after(qualifier, last, want, name.span)?;
        self.select(&found, qualifier, last, name.span)
    }

    /// The first entity found, if it can be used: a pack gives its current element, and a type
    /// parameter becomes a typedef.
    pub(crate) fn select(
        &mut self,
        found: &Found,
        qualifier: Option<Qualifier>,
        name: Name,
        span: Span,
    ) -> Checked<Entity> {
        let Some(entity) = found.first() else {
            return Err(self.undeclared(qualifier, name, span));
        };
        if self.cx.is_host && !matches!(entity, Entity::Failed(_)) {
            self.host_log.note_reached(name);
        }
        if found.is_ambiguous {
            fail!(
                span,
                "`{}` is ambiguous: it is declared in more than one place",
                self.show(name)
            );
        }
        if let Some((owner, access)) = found.member_of {
            self.check_access(owner, access, name, span)?;
        }
        match entity {
            Entity::Failed(failure) => {
                self.note_unknown_answer();
                Err(noted(
                    failure.error.clone(),
                    span,
                    format!("`{}` is needed here", self.show(name)),
                ))
            }
            Entity::EmptyPack(_) => self.pack_index(0, name, span).map(|_| entity.clone()),
            Entity::Variables(pack) => Ok(Entity::Variable(
                pack[self.pack_index(pack.len(), name, span)?],
            )),
            Entity::Argument(argument) => {
                self.uses.parameters += 1;
                // Only a pattern has such arguments, and looking through a long pack at each use is slow.
                self.uses.dependent +=
                    u32::from(self.cx.place.in_pattern && self.is_dependent_argument(argument));
                Ok(match self.current_element(argument, name, span)? {
                    TemplateArgument::Type(ty) => Entity::Typedef(ty),
                    argument => Entity::Argument(argument),
                })
            }
            _ => Ok(entity.clone()),
        }
    }

    pub(crate) fn undeclared(
        &mut self,
        qualifier: Option<Qualifier>,
        name: Name,
        span: Span,
    ) -> Box<Diagnostic> {
        let shown = self.show(name);
        let error = match qualifier {
            Some(Qualifier::Type(ty)) => {
                // The member may belong to a base that we could not read.
                if let Some(failure) = self
                    .types()
                    .class(ty)
                    .and_then(|class| self.classes[class].failure.clone())
                {
                    self.uses.unknown += 1;
                    self.uses.undecided += u32::from(self.has_unknown_part(ty));
                    return noted(failure, span, format!("`{shown}` is needed here"));
                }
                return error!(
                    span,
                    "`{}` has no member named `{shown}`",
                    self.show(ty.unqualified())
                );
            }
            Some(Qualifier::Namespace(id)) if id != NamespaceId::GLOBAL => {
                error!(
                    span,
                    "`{shown}` is not declared in namespace `{}`",
                    self.show(id)
                )
            }
            _ => error!(span, "`{shown}` is not declared"),
        };
        self.note_unknown_answer();
        self.explain_undeclared(error, qualifier, name)
    }
}

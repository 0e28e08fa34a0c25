//! Declaring templates: their syntax is stored, and only a function's signature is looked at.

use super::{Header, OuterMember, TemplateInfo, TemplateSource, TemplateSyntax};
use crate::declare::{FunctionSyntax, identifier_of, last_identifier, name_of};
use crate::prelude::*;

/// Whether `parameter` is written with `auto`, which makes its function a template.
pub(crate) fn is_auto_parameter(parameter: &ast::Parameter) -> bool {
    matches!(
        parameter.specifiers.ty,
        Some(ast::TypeSpecifier::Auto | ast::TypeSpecifier::ConstrainedAuto(_))
    )
}

/// The name that a templated declaration declares.
fn declared_name(declaration: &ast::Decl) -> Option<&ast::Name> {
    match &declaration.kind {
        ast::DeclKind::Simple {
            specifiers,
            declarators,
        } => match (declarators.first(), &specifiers.ty) {
            (Some(init), _) => init.declarator.name.as_ref(),
            (None, Some(ast::TypeSpecifier::Class(class))) => class.name.as_ref(),
            (None, Some(ast::TypeSpecifier::Enum(enumeration))) => enumeration.name.as_ref(),
            _ => None,
        },
        ast::DeclKind::Template(inner) => declared_name(&inner.declaration),
        _ => None,
    }
}

fn is_friend(declaration: &ast::Decl) -> bool {
    match &declaration.kind {
        ast::DeclKind::Simple { specifiers, .. } => specifiers.modifiers.is_friend,
        ast::DeclKind::Template(inner) => is_friend(&inner.declaration),
        _ => false,
    }
}

impl Sema<'_> {
    pub(crate) fn declare_template(&mut self, template: &ast::Template) -> Checked<()> {
        let declaration = &template.declaration;
        if template.parameters.is_empty() {
            return self.specialize_explicitly(declaration);
        }
        let mut header = Header {
            constraint: template.constraint.clone().map(Rc::new),
            ..Header::new(&template.parameters, self.here())
        };
        let name = declared_name(declaration);
        if let Some(name) = name.filter(|_| is_friend(declaration)) {
            self.befriend(self.lookup_name(&name.last)?);
            let is_function = matches!(&declaration.kind, ast::DeclKind::Simple { declarators, .. } if !declarators.is_empty());
            if name.is_qualified() || !is_function {
                return Ok(());
            }
        }
        if let Some(name) = name.filter(|name| name.is_qualified()) {
            if let Some((owner, pattern)) = self.dependent_owner(&header, name)? {
                self.templates[owner].tokens.push(template.tokens.clone());
                self.templates[owner]
                    .outer_members
                    .push(Rc::new(OuterMember {
                        header,
                        pattern,
                        tokens: template.tokens.clone(),
                    }));
                return Ok(());
            }
            header.place.scope = self.scope_for_declarator(name)?;
        }
        let id = self.in_scope(header.place.scope, |sema| {
            sema.declare_templated(header, declaration)
        })?;
        if let Some(id) = id {
            self.templates[id].tokens.push(template.tokens.clone());
        }
        Ok(())
    }

    /// For `template <class T> ... List<T>::name`: the class template, and its arguments.
    fn dependent_owner(
        &mut self,
        header: &Header,
        name: &ast::Name,
    ) -> Checked<Option<(TemplateId, Arguments)>> {
        let (_, place) = self.resolve_header(header)?;
        self.at(place, |sema| {
            let mut outer = sema.resolve_qualifiers(name.is_global, &[])?;
            for part in &name.qualifiers {
                outer = Some(sema.resolve_qualifier(outer, part)?);
                if let Some(Qualifier::Type(ty)) = outer
                    && let TypeKind::Dependent(DependentType::Specialization {
                        template: TemplateName::Known(id),
                        arguments,
                    }) = sema.types().kind(ty)
                {
                    return Ok(Some((*id, arguments.clone())));
                }
            }
            Ok(None)
        })
    }

    fn declare_templated(
        &mut self,
        header: Header,
        declaration: &ast::Decl,
    ) -> Checked<Option<TemplateId>> {
        let (name, syntax, is_definition) = match &declaration.kind {
            ast::DeclKind::Alias { name, ty } => {
                (*name, TemplateSyntax::Alias(Rc::new((**ty).clone())), true)
            }
            ast::DeclKind::Concept { name, constraint } => (
                *name,
                TemplateSyntax::Concept(Rc::new(constraint.clone())),
                true,
            ),
            ast::DeclKind::Simple {
                specifiers,
                declarators,
            } => match (&declarators[..], &specifiers.ty) {
                ([init], _) if init.declarator.function().is_some() => {
                    return self
                        .declare_function_template(header, FunctionSyntax::new(specifiers, init));
                }
                ([init], _) => {
                    let syntax =
                        TemplateSyntax::Variable(Rc::new(FunctionSyntax::new(specifiers, init)));
                    (
                        identifier_of(&init.declarator)?,
                        syntax,
                        !specifiers.modifiers.is_extern || init.initializer.is_some(),
                    )
                }
                ([], Some(ast::TypeSpecifier::Class(class))) if let Some(name) = &class.name => (
                    last_identifier(name)?,
                    TemplateSyntax::Class(Rc::new((**class).clone())),
                    class.body.is_some(),
                ),
                _ => fail!(
                    declaration.span,
                    "a template must declare one class, function or variable"
                ),
            },
            _ => fail!(declaration.span, "this cannot be a template"),
        };
        let source = TemplateSource { header, syntax };
        if let Some(arguments) =
            declared_name(declaration).and_then(|name| name.last.arguments.as_ref())
        {
            return self.declare_partial(name, source, arguments).map(Some);
        }
        self.declare_primary(name, source, is_definition).map(Some)
    }

    fn declare_primary(
        &mut self,
        name: ast::Identifier,
        source: TemplateSource,
        is_definition: bool,
    ) -> Checked<TemplateId> {
        let key = Name::Identifier(name.symbol);
        let previous = self
            .previous_declarations(self.declaration_scope(), key)
            .into_iter()
            .rev()
            .find_map(|entity| match entity {
                Entity::Template(id) if !self.is_callable(&entity) => Some(id),
                _ => None,
            });
        let id = match previous.map(|id| {
            (
                id,
                self.templates[id]
                    .definition
                    .as_ref()
                    .filter(|_| is_definition),
            )
        }) {
            Some((id, None))
                if self.program[id].parameters.len() == source.header.parameters.len() =>
            {
                id
            }
            Some((id, _))
                if self.is_library_span(self.program[id].span) == self.cx.place.is_library =>
            {
                return Err(self.redefinition(key, name.span, self.program[id].span));
            }
            _ => {
                let kind = match source.syntax {
                    TemplateSyntax::Class(_) => TemplateKind::Class,
                    TemplateSyntax::Alias(_) => TemplateKind::Alias,
                    TemplateSyntax::Concept(_) => TemplateKind::Concept,
                    _ => TemplateKind::Variable,
                };
                let (parameters, _) = self.resolve_header(&source.header)?;
                let id = self.new_template(Template {
                    name: key,
                    parent: self.current_parent(),
                    span: name.span,
                    kind,
                    parameters,
                });
                self.add_to_scope(self.declaration_scope(), key, Entity::Template(id));
                id
            }
        };
        self.add_template_source(id, source, is_definition);
        Ok(id)
    }

    pub(super) fn new_template(&mut self, template: Template) -> TemplateId {
        self.templates.push(TemplateInfo {
            access: self.cx.access,
            ..TemplateInfo::default()
        });
        self.program.templates.push(template)
    }

    pub(super) fn add_template_source(
        &mut self,
        id: TemplateId,
        mut source: TemplateSource,
        is_definition: bool,
    ) {
        // The template's own name is in sight from its definition.
        source.header.place.horizon = self.here().horizon;
        if is_definition {
            self.templates[id].definition = Some(source.clone());
        }
        self.templates[id].declarations.push(source);
    }

    /// Declares a function with `auto` parameters, or a generic lambda's `operator()`.
    pub(crate) fn declare_abbreviated_template(&mut self, syntax: FunctionSyntax) -> Checked<()> {
        self.declare_template_with(&[], syntax)
    }

    /// Declares a function template with the given written parameters and no constraint.
    pub(crate) fn declare_template_with(
        &mut self,
        parameters: &[ast::TemplateParameter],
        syntax: FunctionSyntax,
    ) -> Checked<()> {
        let tokens = match &syntax.init.body {
            Some(ast::FunctionBody::Block { statements, .. }) => Some(statements.clone()),
            _ => None,
        };
        let header = Header::new(parameters, self.here());
        if let Some(id) = self.declare_function_template(header, syntax)? {
            self.templates[id].tokens.extend(tokens);
        }
        Ok(())
    }

    /// Gives each `auto` parameter a template parameter of its own.
    fn invent_parameters(&mut self, header: &mut Header, syntax: &mut FunctionSyntax) {
        let Some(ast::Derivation::Function(signature)) =
            syntax.init.declarator.derivations.last_mut()
        else {
            return;
        };
        for parameter in signature
            .parameters
            .iter_mut()
            .filter(|parameter| is_auto_parameter(parameter))
        {
            let symbol = self
                .session
                .names
                .intern(&format!("auto:{}", header.parameters.len() + 1));
            let name = ast::Identifier {
                symbol,
                span: parameter.span,
            };
            let concept = match parameter
                .specifiers
                .ty
                .replace(ast::TypeSpecifier::Named(ast::Name::simple(name)))
            {
                Some(ast::TypeSpecifier::ConstrainedAuto(concept)) => Some(concept),
                _ => None,
            };
            let kind = ast::TemplateParameterKind::Type {
                concept,
                default: None,
            };
            let invented = ast::TemplateParameter {
                name: Some(name),
                is_pack: parameter.declarator.is_pack,
                kind,
                span: parameter.span,
            };
            header.parameters = header
                .parameters
                .iter()
                .cloned()
                .chain([invented])
                .collect();
        }
    }

    fn declare_function_template(
        &mut self,
        mut header: Header,
        mut syntax: FunctionSyntax,
    ) -> Checked<Option<TemplateId>> {
        self.invent_parameters(&mut header, &mut syntax);
        let syntax = Rc::new(syntax);
        let written = name_of(&syntax.init.declarator)?;
        let name = self.declared_name(&syntax.specifiers, written)?;
        if name == Name::Constructor && self.declaring_class().is_none() {
            return self
                .declare_deduction_guide(Some(header), syntax)
                .map(|()| None);
        }
        let is_friend = syntax.specifiers.modifiers.is_friend;
        let template =
            self.function_template(name, self.home_parent(is_friend), &header, &syntax)?;
        let source = TemplateSource {
            header,
            syntax: TemplateSyntax::Function(syntax.clone()),
        };
        let previous = self
            .alike_function_templates(&template, &syntax)
            .into_iter()
            .find(|&id| {
                let first = self.templates[id].declarations[0].clone();
                self.recorded_constraints(&first) == self.recorded_constraints(&source)
            });
        let id = match previous {
            Some(previous) => previous,
            None if written.is_qualified()
                && let Some(only) = self.only_undefined_template(&template) =>
            {
                only
            }
            None if written.is_qualified() => fail!(
                written.span,
                "`{}` was not declared with these parameters",
                self.session.sources.text_of(written.span)
            ),
            None => {
                let id = self.new_template(template);
                self.add_overload(name, Entity::Template(id), &syntax);
                if let Some(class) = self.declaring_class() {
                    self.note_member_template(class, name);
                }
                id
            }
        };
        self.publish(name, Entity::Template(id), is_friend);
        self.add_template_source(id, source, syntax.has_body());
        Ok(Some(id))
    }

    pub(super) fn function_template(
        &mut self,
        name: Name,
        parent: Parent,
        header: &Header,
        syntax: &FunctionSyntax,
    ) -> Checked<Template> {
        let (parameters, place) = self.resolve_header(header)?;
        let pattern = self.at(place, |sema| sema.templated_function_type(syntax))?;
        let span = name_of(&syntax.init.declarator)?.last.span;
        Ok(Template {
            name,
            parent,
            span,
            kind: TemplateKind::Function { pattern },
            parameters,
        })
    }

    /// The type that `syntax` declares, with the template's parameters as they are now bound.
    pub(super) fn templated_function_type(&mut self, syntax: &FunctionSyntax) -> Checked<Type> {
        self.cx.allows_unknown_types =
            !self.cx.place.is_library && !syntax.attributes().is_for_device();
        let base = self.resolve_specifiers(&syntax.specifiers)?;
        self.function_type(syntax, base)
    }

    /// One dependent expression can be spelt differently inside and outside a class, so a
    /// definition also fits the one declaration of its shape that lacks one.
    fn only_undefined_template(&self, new: &Template) -> Option<TemplateId> {
        let shape = |template: &Template| match template.kind {
            TemplateKind::Function { pattern } => self.types().signature(pattern).map(|it| {
                (
                    template.parameters.len(),
                    it.parameters.len(),
                    it.this_qualifiers,
                )
            }),
            _ => None,
        };
        let mut undefined = self
            .declared_in(self.declaration_scope(), new.name)
            .iter()
            .filter_map(|declared| match declared.entity {
                Entity::Template(id)
                    if self.templates[id].definition.is_none()
                        && shape(&self.program[id]) == shape(new) =>
                {
                    Some(id)
                }
                _ => None,
            });
        undefined.next().filter(|_| undefined.next().is_none())
    }

    /// The templates that `new` may be repeating, constraints aside.
    fn alike_function_templates(&self, new: &Template, syntax: &FunctionSyntax) -> Vec<TemplateId> {
        let shape = |parameter: &TemplateParameter| (parameter.kind, parameter.is_pack);
        let scope = self.home_scope(syntax.specifiers.modifiers.is_friend);
        self.declared_in(scope, new.name)
            .iter()
            .filter_map(|declared| {
                let Entity::Template(id) = declared.entity else {
                    return None;
                };
                let old = &self.program[id];
                // Unknown types are not compared, so a second body is an overload.
                let is_overload = syntax.has_body() && self.templates[id].definition.is_some();
                let is_ours =
                    old.parent == new.parent && (declared.time == 0) == self.cx.place.is_library;
                let is_same = old.kind == new.kind
                    && old
                        .parameters
                        .iter()
                        .map(shape)
                        .eq(new.parameters.iter().map(shape));
                (is_ours && is_same && !is_overload).then_some(id)
            })
            .collect()
    }
}

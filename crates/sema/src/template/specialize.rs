//! Partial and explicit specialisations, and explicit instantiation.

use super::matching::Deduction;
use super::{Origin, Partial, TemplateSource};
use crate::class::ClassState;
use crate::context::Instantiated;
use crate::declare::{FunctionSource, FunctionSyntax, Progress, name_of};
use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn declare_partial(
        &mut self,
        name: ast::Identifier,
        source: TemplateSource,
        written: &[ast::TemplateArgument],
    ) -> Checked<TemplateId> {
        let template = self.primary_template(&ast::Name::simple(name))?;
        let (parameters, place) = self.resolve_header(&source.header)?;
        let pattern = self.at(place, |sema| {
            sema.resolve_pattern(template, written, name.span)
        })?;
        let partial = Partial {
            constraints: self.recorded_constraints(&source),
            source,
            parameters,
            pattern,
            written: written.to_vec(),
        };
        self.templates[template]
            .partials
            .add(&self.program, partial);
        Ok(template)
    }

    fn primary_template(&mut self, name: &ast::Name) -> Checked<TemplateId> {
        match self.resolve_entity(name, Want::Anything)? {
            Entity::Template(template) => Ok(template),
            _ => fail!(name.span, "only a template can be specialised"),
        }
    }

    fn resolve_pattern(
        &mut self,
        template: TemplateId,
        written: &[ast::TemplateArgument],
        span: Span,
    ) -> Checked<Arguments> {
        let written = self.written_arguments(written)?;
        if self.spreads_pack(template, &written) {
            return written
                .into_iter()
                .map(|argument| self.unconverted(argument))
                .collect();
        }
        self.convert_arguments(template, written, span)
    }

    /// The definition that the instance with `arguments` is made from, its pattern, and the
    /// arguments for its own parameters.
    pub(super) fn choose_definition(
        &mut self,
        template: TemplateId,
        arguments: Arguments,
        span: Span,
    ) -> Checked<Option<(TemplateSource, Arguments, Arguments)>> {
        let is_open = self.has_unknown_argument(&arguments);
        let may_be = |it: &Arguments| self.may_match(it, &arguments);
        if is_open && self.templates[template].specializations.iter().any(may_be) {
            return Err(self.undecided(template, span));
        }
        let mut matches = Vec::new();
        let partials = &self.templates[template].partials;
        for partial in partials.candidates(&self.program, &arguments) {
            let doubts = self.uses.undecided;
            match self.match_partial(template, &partial, &arguments, span) {
                Ok(Some(bound)) => matches.push((partial, bound)),
                failed if self.uses.undecided != doubts => {
                    let undecided = self.undecided(template, span);
                    return Err(failed.err().unwrap_or(undecided));
                }
                _ => {}
            }
        }
        if matches.is_empty() {
            let pattern = self.parameters_as_arguments(template).into();
            return Ok(self.templates[template]
                .definition
                .clone()
                .map(|source| (source, pattern, arguments)));
        }
        for (partial, bound) in &matches {
            if matches.iter().all(|(other, _)| {
                Rc::ptr_eq(partial, other) || self.is_more_specialized_partial(partial, other)
            }) {
                return Ok(Some((
                    partial.source.clone(),
                    partial.pattern.clone(),
                    bound.clone(),
                )));
            }
        }
        let shown = self.show(&TemplateArgument::Pack(arguments));
        fail!(
            span,
            "more than one specialisation of `{}` fits `<{shown}>` equally well",
            self.show(self.program[template].name)
        )
    }

    fn match_partial(
        &mut self,
        template: TemplateId,
        partial: &Partial,
        arguments: &Arguments,
        span: Span,
    ) -> Checked<Option<Arguments>> {
        let mut deduction = Deduction::new(partial.parameters.clone());
        if !self.match_arguments(&partial.pattern, arguments, &mut deduction) {
            return Ok(None);
        }
        let header = &partial.source.header;
        let mut bound = Vec::new();
        for parameter in partial.parameters.iter() {
            let empty = parameter
                .is_pack
                .then(|| TemplateArgument::Pack(Rc::new([])));
            let Some(argument) = self
                .deduced_argument(header, &deduction, &bound, span)?
                .or(empty)
                .or_else(|| deduction.met_unknown.then(|| self.unknown_argument()))
            else {
                return Ok(None);
            };
            bound.push(argument);
        }
        self.require_constraints(template, header, &bound, None, span)?;
        let place = self.bind(header, &bound);
        let again = self.instantiating(Instantiated::Part(template), span, place, |sema| {
            sema.resolve_pattern(template, &partial.written, span)
        });
        let is_same = again.as_ref().is_ok_and(|again| again == arguments);
        if !self.has_unknown_argument(arguments)
            || (is_same && self.fits_any_unknown(partial, &deduction, &bound))
        {
            return again.map(|_| is_same.then(|| bound.into()));
        }
        if again.ok().is_none_or(|it| self.may_match(&it, arguments)) {
            self.note_unknown_answer();
        }
        Ok(None)
    }

    /// Handles `template <> declaration`.
    pub(super) fn specialize_explicitly(&mut self, declaration: &ast::Decl) -> Checked<()> {
        let ast::DeclKind::Simple {
            specifiers,
            declarators,
        } = &declaration.kind
        else {
            return self.declare(declaration).map(drop);
        };
        match (&declarators[..], &specifiers.ty) {
            ([init], _) if init.declarator.function().is_some() => {
                self.specialize_function(FunctionSyntax::new(specifiers, init))
            }
            ([init], _)
                if let Some(
                    name @ ast::Name {
                        last:
                            ast::NamePart {
                                arguments: Some(written),
                                ..
                            },
                        ..
                    },
                ) = &init.declarator.name =>
            {
                let template = self.primary_template(name)?;
                let arguments = self.resolve_pattern(template, written, name.span)?;
                self.templates[template]
                    .specializations
                    .push(arguments.clone());
                self.define_variable_instance(
                    template,
                    arguments,
                    &FunctionSyntax::new(specifiers, init),
                )
                .map(drop)
            }
            ([], Some(ast::TypeSpecifier::Class(written))) if let Some(name) = &written.name => {
                self.specialize_class(name, written)
            }
            _ => self.declare(declaration).map(drop),
        }
    }

    fn specialize_class(&mut self, name: &ast::Name, written: &ast::ClassSpecifier) -> Checked<()> {
        let ty = self.resolve_named_type(name, Want::TypeOrNamespace)?;
        let Some(class) = self.types().class(ty) else {
            fail!(name.span, "`{}` is not a class", self.show(ty));
        };
        if matches!(self.classes[class].state, ClassState::Defined) {
            fail!(
                name.span,
                "`{}` is specialised after it has been defined or used",
                self.show(class)
            );
        }
        self.classes[class].origin = Some(Origin::Specialized);
        self.program[class].is_specialized = true;
        if let Some(instance) = self.program[class].instance.clone() {
            (self.templates[instance.template].specializations).push(instance.arguments);
        }
        if written.body.is_some() {
            let place = Place {
                scope: self.scope_for_declarator(name)?,
                ..self.here()
            };
            self.classes[class].state = ClassState::Deferred(Rc::new(written.clone()), place);
            if !place.is_library && !place.is_instance {
                self.complete_class(class, name.span);
            }
        }
        Ok(())
    }

    fn specialize_function(&mut self, syntax: FunctionSyntax) -> Checked<()> {
        let scope = self.scope_for_declarator(name_of(&syntax.init.declarator)?)?;
        self.in_scope(scope, |sema| {
            let function = sema.specialized_function(&syntax)?;
            let info = &mut sema.functions[function];
            if !info.is_specialized {
                (info.is_specialized, info.definition, info.progress) =
                    (true, None, Progress::NotStarted);
                sema.program[function].is_deleted =
                    matches!(syntax.init.body, Some(ast::FunctionBody::Delete));
            }
            sema.add_declaration(
                function,
                FunctionSource {
                    syntax: Rc::new(syntax),
                    place: sema.here(),
                },
            )
        })
    }

    /// The instance, or the member of an instance, that `syntax` names.
    fn specialized_function(&mut self, syntax: &FunctionSyntax) -> Checked<FunctionId> {
        let written = name_of(&syntax.init.declarator)?;
        let name = self.declared_name(&syntax.specifiers, written)?;
        let ty = self.with(|_| {}, |sema| sema.templated_function_type(syntax))?;
        let explicit = written
            .last
            .arguments
            .as_ref()
            .map(|arguments| self.written_arguments(arguments))
            .transpose()?;
        let found = self.lookup(name, Want::Anything);
        self.select(&found, None, name, written.span)?;
        let mut matches = Vec::new();
        for entity in found
            .entities
            .iter()
            .filter(|entity| self.is_callable(entity))
            .cloned()
            .collect::<Vec<_>>()
        {
            let function = match entity {
                Entity::Template(template) => self
                    .deduce_from_type(template, explicit.as_deref(), Some(ty), written.span)
                    .ok(),
                Entity::Function(member)
                    if explicit.is_none() && self.declaring_class().is_some() =>
                {
                    Some(member)
                }
                _ => None,
            };
            let is_same = |&function: &FunctionId| {
                self.types().is_unknown(ty)
                    || self.have_same_parameters(self.program[function].ty, ty)
            };
            matches.extend(function.filter(is_same));
        }
        self.most_specialized(&matches).ok_or_else(|| {
            error!(
                written.span,
                "no one template called `{}` has an instance of this type",
                self.show(name)
            )
        })
    }

    /// Handles `template declaration` and `extern template declaration`.
    pub(crate) fn instantiate_explicitly(
        &mut self,
        declaration: &ast::Decl,
        is_extern: bool,
    ) -> Checked<()> {
        let ast::DeclKind::Simple {
            specifiers,
            declarators,
        } = &declaration.kind
        else {
            fail!(
                declaration.span,
                "expected a class, a function or a variable to instantiate"
            );
        };
        let span = declaration.span;
        match declarators.first() {
            Some(init) if init.declarator.function().is_some() => {
                let scope = self.scope_for_declarator(name_of(&init.declarator)?)?;
                let function = self.in_scope(scope, |sema| {
                    sema.specialized_function(&FunctionSyntax::new(specifiers, init))
                })?;
                self.instantiated_explicitly(function, is_extern, span)
            }
            Some(_) if is_extern => Ok(()),
            Some(init) => {
                let name = name_of(&init.declarator)?;
                self.with(|cx| cx.is_host = true, |sema| sema.check_name(name, false))
                    .map(drop)
            }
            None => {
                let ty = self.resolve_specifiers(specifiers)?;
                let class = self
                    .types()
                    .class(ty)
                    .ok_or_else(|| error!(span, "`{}` is not a class", self.show(ty)))?;
                self.instantiate_members(class, is_extern, span)
            }
        }
    }

    fn instantiate_members(&mut self, class: ClassId, is_extern: bool, span: Span) -> Checked<()> {
        self.require_members(class, span)?;
        for member in self.members_in_order(class) {
            match member {
                Entity::Function(function)
                    if self.program[function].parent == Parent::Class(class)
                        && (is_extern || self.find_definition(function).is_some()) =>
                {
                    self.instantiated_explicitly(function, is_extern, span)?;
                }
                Entity::Variable(variable) if !is_extern => {
                    _ = self.used_by_host.variables.insert(variable)
                }
                Entity::Tag(ty)
                    if let Some(nested) = self
                        .types()
                        .class(ty)
                        .filter(|&it| self.program[it].parent == Parent::Class(class)) =>
                {
                    self.complete_class(nested, span);
                    if self.program[nested].is_complete {
                        self.instantiate_members(nested, is_extern, span)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn instantiated_explicitly(
        &mut self,
        function: FunctionId,
        is_extern: bool,
        span: Span,
    ) -> Checked<()> {
        // `extern template` promises that another file makes the instance.
        self.functions[function].is_made_elsewhere = is_extern && !self.used_by_host.has(function);
        if is_extern {
            return Ok(());
        }
        self.explicit_instances.push(function);
        self.with(|cx| cx.is_host = true, |sema| sema.note_use(function, span))
    }
}

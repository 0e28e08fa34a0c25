//! Making the instances of templates. Each is made once, and only as far as it is needed: a class
//! is a bare name until it must be complete, and a function a signature until its body is wanted.

use super::{Origin, TemplateSource, TemplateSyntax, WrittenArgument};
use crate::context::Instantiated;
use crate::declare::FunctionSource;
use crate::prelude::*;

impl Sema<'_> {
    /// The type `template<written>`.
    pub(crate) fn specialize_type(
        &mut self,
        template: TemplateName,
        written: &[ast::TemplateArgument],
        span: Span,
    ) -> Checked<Type> {
        let written = match template {
            TemplateName::Known(id) => self.arguments_for(id, written)?,
            _ => self.written_arguments(written)?,
        };
        match template {
            TemplateName::Known(id) if !self.spreads_pack(id, &written) => {
                self.instantiate_type(id, written, span)
            }
            _ => {
                let arguments = written
                    .into_iter()
                    .map(|argument| self.unconverted(argument))
                    .collect::<Checked<_>>()?;
                Ok(self.dependent_type(DependentType::Specialization {
                    template,
                    arguments,
                }))
            }
        }
    }

    /// The instance of a class or alias template.
    pub(crate) fn instantiate_type(
        &mut self,
        template: TemplateId,
        written: Vec<WrittenArgument>,
        span: Span,
    ) -> Checked<Type> {
        let arguments = self.convert_arguments(template, written, span)?;
        if let Some(&(Entity::Tag(ty) | Entity::Typedef(ty))) =
            self.templates[template].instances.get(&arguments)
        {
            return Ok(ty);
        }
        self.count_instance(span)?;
        let TemplateSource { header, syntax } = self.templates[template].declarations[0].clone();
        let is_dependent = arguments
            .iter()
            .any(|argument| self.is_dependent_argument(argument));
        if !is_dependent {
            self.require_constraints(template, &header, &arguments, None, span)?;
        }
        let ty = match syntax {
            TemplateSyntax::Alias(target) => {
                let place = self.bind(&header, &arguments);
                self.instantiating(Instantiated::Part(template), span, place, |sema| {
                    sema.resolve_type(&target)
                })?
            }
            _ if is_dependent => {
                return Ok(self.dependent_type(DependentType::Specialization {
                    template: TemplateName::Known(template),
                    arguments,
                }));
            }
            _ => {
                let Template {
                    name: Name::Identifier(name),
                    parent,
                    span,
                    ..
                } = self.program[template]
                else {
                    unreachable!("a class template is named by an identifier")
                };
                let class = self.new_class(Some(name), parent, span);
                self.program[class].instance = Some(Instance {
                    template,
                    arguments: arguments.clone(),
                });
                self.program[class].ty
            }
        };
        self.templates[template]
            .instances
            .insert(arguments, Entity::Typedef(ty));
        Ok(ty)
    }

    /// Defines `class` from its template, if it has one that is defined.
    pub(crate) fn instantiate_class(&mut self, class: ClassId, needed_at: Span) -> Checked<()> {
        let (
            Some(Instance {
                template,
                arguments,
            }),
            None,
        ) = (
            self.program[class].instance.clone(),
            &self.classes[class].origin,
        )
        else {
            return Ok(());
        };
        if let Parent::Class(outer) = self.program[template].parent {
            self.declare_outer_members(outer);
        }
        let Some((
            TemplateSource {
                header,
                syntax: TemplateSyntax::Class(written),
            },
            pattern,
            arguments,
        )) = self.choose_definition(template, arguments, needed_at)?
        else {
            return Ok(());
        };
        // Choosing may itself have needed the class.
        if written.body.is_none() || self.classes[class].origin.is_some() {
            return Ok(());
        }
        let place = self.bind(&header, &arguments);
        self.classes[class].origin = Some(Origin::Instantiated {
            pattern,
            arguments,
            outer_members_seen: 0,
        });
        self.define_class_at(class, &written, place, needed_at)
    }

    /// Gives `class`, and the instances that it is nested in, the members that their templates
    /// define outside the class.
    pub(crate) fn declare_outer_members(&mut self, class: ClassId) {
        if let Parent::Class(outer) = self.program[class].parent {
            self.declare_outer_members(outer);
        }
        let Some(template) = self.program[class]
            .instance
            .as_ref()
            .filter(|_| self.program[class].is_complete)
            .map(|it| it.template)
        else {
            return;
        };
        while let Some(Origin::Instantiated {
            pattern,
            arguments,
            outer_members_seen,
        }) = &mut self.classes[class].origin
            && let Some(member) = self.templates[template]
                .outer_members
                .get(*outer_members_seen)
                .cloned()
        {
            *outer_members_seen += 1;
            if member.pattern == *pattern {
                let arguments = arguments.clone();
                let place = self.bind(&member.header, &arguments);
                self.scopes[place.scope].binds_class_parameters = true;
                self.at(place, |sema| sema.declare_all(member.tokens.clone()));
            }
        }
    }

    /// The instance of a function template, with its signature but without its body.
    pub(super) fn instantiate_function(
        &mut self,
        template: TemplateId,
        arguments: Arguments,
        span: Span,
    ) -> Checked<FunctionId> {
        if let Some(&Entity::Function(function)) =
            self.templates[template].instances.get(&arguments)
        {
            return Ok(function);
        }
        self.count_instance(span)?;
        let TemplateSource {
            header,
            syntax: TemplateSyntax::Function(syntax),
        } = self.templates[template].declarations[0].clone()
        else {
            unreachable!("a function template is declared by a function")
        };
        self.require_constraints(template, &header, &arguments, Some(&syntax), span)?;
        let Template { name, parent, .. } = self.program[template];
        let place = self.bind(&header, &arguments);
        let function = self.instantiating(Instantiated::Part(template), span, place, |sema| {
            let ty = sema.templated_function_type(&syntax)?;
            sema.cx.access = sema.templates[template].access;
            sema.new_function(name, parent, ty, &syntax)
        })?;
        for source in self.templates[template].declarations.clone() {
            if let TemplateSyntax::Function(syntax) = source.syntax {
                self.merge_attributes(function, &syntax);
            }
        }
        self.program[function].instance = Some(Instance {
            template,
            arguments: arguments.clone(),
        });
        self.functions[function]
            .declarations
            .push(FunctionSource { syntax, place });
        self.templates[template]
            .instances
            .insert(arguments, Entity::Function(function));
        Ok(function)
    }

    /// The definition of `function`, which its template or its class's may have to supply.
    pub(crate) fn find_definition(&mut self, function: FunctionId) -> Option<FunctionSource> {
        if self.functions[function].definition.is_some() || self.functions[function].is_specialized
        {
            return self.functions[function].definition.clone();
        }
        if let Parent::Class(class) = self.program[function].parent {
            self.declare_outer_members(class);
        }
        if let Some(Instance {
            template,
            arguments,
        }) = self.program[function].instance.clone()
            && let Some(TemplateSource {
                header,
                syntax: TemplateSyntax::Function(syntax),
            }) = self.templates[template].definition.clone()
        {
            self.merge_attributes(function, &syntax);
            let place = self.bind(&header, &arguments);
            self.functions[function].definition = Some(FunctionSource { syntax, place });
        }
        self.functions[function].definition.clone()
    }

    /// The instance of a variable template.
    pub(crate) fn instantiate_variable(
        &mut self,
        template: TemplateId,
        arguments: Arguments,
        span: Span,
    ) -> Checked<VariableId> {
        if let Some(&Entity::Variable(variable)) =
            self.templates[template].instances.get(&arguments)
        {
            return Ok(variable);
        }
        self.count_instance(span)?;
        let Some((
            TemplateSource {
                header,
                syntax: TemplateSyntax::Variable(syntax),
            },
            _,
            bound,
        )) = self.choose_definition(template, arguments.clone(), span)?
        else {
            fail!(
                span,
                "`{}` is declared but not defined",
                self.show(self.program[template].name)
            );
        };
        let place = self.bind(&header, &bound);
        self.instantiating(Instantiated::Part(template), span, place, |sema| {
            sema.define_variable_instance(template, arguments, &syntax)
        })
    }

    pub(super) fn define_variable_instance(
        &mut self,
        template: TemplateId,
        arguments: Arguments,
        syntax: &crate::declare::FunctionSyntax,
    ) -> Checked<VariableId> {
        let base = self.resolve_specifiers(&syntax.specifiers)?;
        let variable = self.new_variable(&syntax.specifiers, base, &syntax.init.declarator)?;
        self.program[variable].parent = self.program[template].parent;
        self.program[variable].instance = Some(Instance {
            template,
            arguments: arguments.clone(),
        });
        self.define_variable(variable, syntax.init.initializer.clone());
        self.templates[template]
            .instances
            .insert(arguments, Entity::Variable(variable));
        Ok(variable)
    }
}

//! Deducing the arguments of a class template from an initialiser: `Pair p(1, 2.0f);`.
//!
//! Each deduction guide, written or made from a constructor, is a function template, and
//! overload resolution picks one.

use super::{Header, TemplateSource, TemplateSyntax, WrittenArgument, flattened};
use crate::convert::{Candidate, Initializer, Request};
use crate::declare::{FunctionSyntax, name_of};
use crate::prelude::*;

impl Sema<'_> {
    /// Declares `Name(parameters) -> Name<arguments>;`.
    pub(crate) fn declare_deduction_guide(
        &mut self,
        header: Option<Header>,
        syntax: Rc<FunctionSyntax>,
    ) -> Checked<()> {
        let name = name_of(&syntax.init.declarator)?;
        let Ok(Entity::Template(class)) = self.resolve_entity(name, Want::TypeOrNamespace) else {
            fail!(name.span, "this declaration needs a type before its name");
        };
        let header = header.unwrap_or_else(|| Header::new(&[], self.here()));
        let guide = self.new_guide(class, header, syntax)?;
        self.templates[class].guides.push(guide);
        Ok(())
    }

    fn new_guide(
        &mut self,
        class: TemplateId,
        header: Header,
        syntax: Rc<FunctionSyntax>,
    ) -> Checked<Entity> {
        let template = self.function_template(
            self.program[class].name,
            self.program[class].parent,
            &header,
            &syntax,
        )?;
        let id = self.new_template(template);
        self.templates[id].declarations.push(TemplateSource {
            header,
            syntax: TemplateSyntax::Function(syntax),
        });
        Ok(Entity::Template(id))
    }

    /// A guide for each constructor whose parameters make sense outside the class.
    fn implicit_guides(&mut self, class: TemplateId) -> Vec<Entity> {
        if let Some(known) = &self.templates[class].implicit_guides {
            return known.clone();
        }
        let Some(TemplateSource {
            header,
            syntax: TemplateSyntax::Class(written),
        }) = self.templates[class].definition.clone()
        else {
            return Vec::new();
        };
        let (Some(mut members), Ok((_, place))) =
            (written.body.clone(), self.resolve_header(&header))
        else {
            return Vec::new();
        };
        let name = written
            .name
            .as_ref()
            .and_then(|name| name.last.identifier());
        let (mut guides, mut typedefs) = (Vec::new(), Vec::new());
        while let Some(parsed) = self.at(place, |sema| members.next_member(name, sema)) {
            let (member, own_parameters) = match parsed.as_ref().map(|member| &member.kind) {
                Ok(ast::DeclKind::Template(template)) => {
                    (&template.declaration.kind, &template.parameters[..])
                }
                Ok(member) => (member, &[][..]),
                Err(_) => continue,
            };
            if own_parameters.is_empty() {
                typedefs.extend(as_typedef(member));
            }
            if let ast::DeclKind::Simple {
                specifiers,
                declarators,
            } = member
                && let [init] = &declarators[..]
                && name_of(&init.declarator).and_then(|name| self.declared_name(specifiers, name))
                    == Ok(Name::Constructor)
            {
                let header = Header {
                    parameters: header
                        .parameters
                        .iter()
                        .chain(own_parameters)
                        .cloned()
                        .collect(),
                    typedefs: Some(typedefs.as_slice().into()),
                    class_parameters: header.parameters.len(),
                    ..header.clone()
                };
                guides.extend(self.new_guide(
                    class,
                    header,
                    Rc::new(FunctionSyntax::new(specifiers, init)),
                ));
            }
        }
        self.templates[class].implicit_guides.insert(guides).clone()
    }

    /// Declares the typedefs of `header` at `place`, where its parameters are bound.
    pub(super) fn bind_typedefs(&mut self, header: &Header, place: Place) {
        for (name, written) in header.typedefs.as_deref().unwrap_or_default() {
            if let Ok(ty) = self.at(place, |sema| sema.resolve_type(written)) {
                let name = Name::Identifier(*name);
                self.add_to_scope(place.scope, name, Entity::Typedef(ty));
            }
        }
    }

    pub(super) fn deduce_class_arguments(
        &mut self,
        class: TemplateId,
        initializer: &Initializer,
        span: Span,
    ) -> Checked<Type> {
        let arguments = initializer.operands();
        if let [Operand::Value(source)] = arguments
            && self
                .instance_of(source.ty)
                .is_some_and(|instance| instance.template == class)
        {
            return Ok(source.ty.unqualified());
        }
        let name = self.program[class].name;
        // As with constructors, those that take the whole of a braced list come first.
        if let Initializer::DirectList(list) | Initializer::Copy(Operand::List(list)) = initializer
            && !arguments.is_empty()
            && let whole = [Operand::List(list.clone())]
            && let Ok(ty) = self.follow_guides(class, &Request::new(name, &whole, span), true)
        {
            return Ok(ty);
        }
        let request = Request {
            allows_explicit: !matches!(initializer, Initializer::Copy(Operand::Value(_))),
            ..Request::new(name, arguments, span)
        };
        self.follow_guides(class, &request, false)
    }

    fn follow_guides(
        &mut self,
        class: TemplateId,
        request: &Request<'_>,
        is_whole_list: bool,
    ) -> Checked<Type> {
        let Request {
            arguments, span, ..
        } = *request;
        let mut guides = [
            self.templates[class].guides.clone(),
            self.implicit_guides(class),
        ];
        for some in &mut guides {
            some.retain(|guide| !is_whole_list || self.takes_initializer_list(guide));
        }
        let [written, implicit] = guides;
        let (written, implicit) = (
            self.viable_candidates(&written, request),
            self.viable_candidates(&implicit, request),
        );
        let deduced = match (
            self.best_candidate(&written),
            self.best_candidate(&implicit),
        ) {
            // A written guide wins unless a constructor fits better.
            (
                Some((
                    best @ Candidate {
                        function: Some(guide),
                        ..
                    },
                    false,
                )),
                rival,
            ) if rival.is_none_or(|(rival, _)| !self.is_better(rival, best)) => {
                return Ok(self.program.signature(*guide).result);
            }
            (
                _,
                Some((
                    Candidate {
                        function: Some(guide),
                        ..
                    },
                    false,
                )),
            ) => self.program[*guide]
                .instance
                .clone()
                .map(|instance| instance.arguments),
            _ if arguments.is_empty() => None,
            _ => fail!(
                span,
                "the template arguments of `{}` cannot be deduced from this initialiser",
                self.show(self.program[class].name)
            ),
        };
        let own = deduced
            .as_deref()
            .map_or(&[][..], |all| &all[..self.program[class].parameters.len()]);
        self.instantiate_type(
            class,
            flattened(own)
                .cloned()
                .map(WrittenArgument::Ready)
                .collect(),
            span,
        )
    }
}

/// The name and the type that `member` declares, if it is a typedef of a type defined elsewhere.
fn as_typedef(member: &ast::DeclKind) -> Option<(Symbol, ast::TypeName)> {
    match member {
        ast::DeclKind::Alias { name, ty } => Some((name.symbol, (**ty).clone())),
        ast::DeclKind::Simple {
            specifiers,
            declarators,
        } if specifiers.modifiers.is_typedef
            && !matches!(
                specifiers.ty,
                Some(ast::TypeSpecifier::Class(_) | ast::TypeSpecifier::Enum(_))
            ) =>
        {
            let declarator = declarators.first()?.declarator.clone();
            let (name, span) = (declarator.name.as_ref()?.as_identifier()?, declarator.span);
            let specifiers = specifiers.clone();
            Some((
                name,
                ast::TypeName {
                    specifiers,
                    declarator,
                    span,
                },
            ))
        }
        _ => None,
    }
}

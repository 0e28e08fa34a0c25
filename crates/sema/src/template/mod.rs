//! Templates.
//!
//! There is one mechanism: *bind* the parameters in a new scope, and check the template's syntax
//! there as if it were ordinary code. Bound to real arguments, that gives an instance, and an
//! error on the way is a failed substitution. Bound to themselves, it gives a *pattern*, whose
//! dependent types deduction can match. Bodies are only ever checked the first way.

mod arguments;
mod constraints;
mod declare;
mod deduce;
mod equivalence;
mod guides;
mod instantiate;
mod matching;
mod ordering;
mod packs;
mod partials;
mod specialize;
mod symbolic;
mod unknown;

use rustc_hash::FxHashMap;

pub(crate) use arguments::WrittenArgument;
pub(crate) use declare::is_auto_parameter;
pub(crate) use packs::{Expansion, flattened};

use crate::declare::FunctionSyntax;
use crate::prelude::*;

/// What the checker knows of a template beyond its [`Template`].
#[derive(Default)]
pub(crate) struct TemplateInfo {
    /// Never empty. Each may add default arguments.
    pub declarations: Vec<TemplateSource>,
    pub definition: Option<TemplateSource>,
    /// The tokens of everything that an instance may be made from.
    pub tokens: Vec<TokenRange>,
    pub access: Option<Access>,
    instances: FxHashMap<Arguments, Entity>,
    partials: partials::Partials,
    /// The arguments of each explicit specialisation of a class or a variable.
    specializations: Vec<Arguments>,
    outer_members: Vec<Rc<OuterMember>>,
    /// The deduction guides that were written, and those made from the constructors.
    guides: Vec<Entity>,
    implicit_guides: Option<Vec<Entity>>,
}

/// `template <parameters>`, and where it stands.
#[derive(Clone)]
pub(crate) struct Header {
    parameters: Rc<[ast::TemplateParameter]>,
    constraint: Option<Rc<ast::Expr>>,
    pub place: Place,
    /// For a deduction guide that is made from a constructor: the typedefs of its class.
    typedefs: Option<Rc<[(Symbol, ast::TypeName)]>>,
    /// For such a guide: how many of the parameters are those of its class.
    class_parameters: usize,
}

impl Header {
    fn new(parameters: &[ast::TemplateParameter], place: Place) -> Self {
        Header {
            parameters: parameters.into(),
            constraint: None,
            place,
            typedefs: None,
            class_parameters: 0,
        }
    }
}

/// One declaration of a template.
#[derive(Clone)]
pub(crate) struct TemplateSource {
    pub header: Header,
    pub syntax: TemplateSyntax,
}

#[derive(Clone)]
pub(crate) enum TemplateSyntax {
    Class(Rc<ast::ClassSpecifier>),
    Function(Rc<FunctionSyntax>),
    /// A variable is written with the same parts as a function.
    Variable(Rc<FunctionSyntax>),
    Alias(Rc<ast::TypeName>),
    Concept(Rc<ast::Expr>),
}

/// A partial specialisation of a class or variable template.
struct Partial {
    source: TemplateSource,
    parameters: Rc<[TemplateParameter]>,
    pattern: Arguments,
    written: Vec<ast::TemplateArgument>,
    constraints: Vec<Option<DependentExpr>>,
}

/// A member of a class template that is defined outside it, waiting for instances.
struct OuterMember {
    header: Header,
    /// The arguments of the class, which tell the primary template from its specialisations.
    pattern: Arguments,
    tokens: TokenRange,
}

/// Where an instance of a class template got its definition.
#[derive(Clone)]
pub(crate) enum Origin {
    /// From `template <>`.
    Specialized,
    /// From the template or partial specialisation with `pattern`, bound to `arguments`.
    Instantiated {
        pattern: Arguments,
        arguments: Arguments,
        outer_members_seen: usize,
    },
}

impl Sema<'_> {
    /// A new scope in which the first parameters of `header` stand for `arguments`.
    fn bind(&mut self, header: &Header, arguments: &[TemplateArgument]) -> Place {
        let scope = self.new_scope(ScopeKind::Template, header.place.scope);
        let in_pattern = header.place.in_pattern
            || arguments
                .iter()
                .any(|argument| self.is_dependent_argument(argument));
        let place = Place {
            scope,
            is_instance: true,
            in_pattern,
            ..header.place
        };
        for (parameter, argument) in header.parameters.iter().zip(arguments) {
            self.bind_parameter(scope, parameter, argument.clone());
        }
        if arguments.len() == header.parameters.len() {
            self.bind_typedefs(header, place);
        }
        place
    }

    fn bind_parameter(
        &mut self,
        scope: crate::names::ScopeId,
        parameter: &ast::TemplateParameter,
        argument: TemplateArgument,
    ) {
        let Some(name) = parameter.name else { return };
        let entity = match (&argument, &parameter.kind) {
            (TemplateArgument::Pack(elements), kind) if elements.is_empty() => {
                Entity::EmptyPack(match kind {
                    ast::TemplateParameterKind::Type { .. } => ParameterKind::Type,
                    ast::TemplateParameterKind::Value(_) => ParameterKind::Value(Type::AUTO),
                    ast::TemplateParameterKind::Template { parameters, .. } => {
                        template_kind(parameters)
                    }
                })
            }
            _ => Entity::Argument(argument),
        };
        self.add_to_scope(scope, Name::Identifier(name.symbol), entity)
            .time = 0;
    }

    /// Works out the parameters of `header`, and a place in which each stands for itself.
    fn resolve_header(&mut self, header: &Header) -> Checked<(Rc<[TemplateParameter]>, Place)> {
        let place = Place {
            in_pattern: true,
            ..self.bind(header, &[])
        };
        let mut parameters = Vec::new();
        for (index, written) in header.parameters.iter().enumerate() {
            let kind = match &written.kind {
                ast::TemplateParameterKind::Type { .. } => ParameterKind::Type,
                ast::TemplateParameterKind::Template { parameters, .. } => {
                    template_kind(parameters)
                }
                ast::TemplateParameterKind::Value(value) => {
                    ParameterKind::Value(self.at(place, |sema| {
                        // A host template may take a value of a type that we have never seen.
                        sema.cx.allows_unknown_types = !place.is_library;
                        sema.value_parameter_type(value)
                    })?)
                }
            };
            if let (
                ast::TemplateParameterKind::Value(value),
                ParameterKind::Value(Type::UNKNOWN),
                Some(name),
            ) = (&written.kind, kind, written.name)
                && let Err(reason) = self.at(place, |sema| sema.value_parameter_type(value))
            {
                self.unknown_parameters.insert(name.symbol, reason);
            }
            let parameter = TemplateParameter {
                name: written.name.map(|name| name.symbol),
                kind,
                is_pack: written.is_pack,
            };
            let itself = self.parameter_as_argument(index, parameter);
            self.bind_parameter(place.scope, written, itself);
            parameters.push(parameter);
        }
        self.bind_typedefs(header, place);
        Ok((parameters.into(), place))
    }

    fn value_parameter_type(&mut self, parameter: &ast::Parameter) -> Checked<Type> {
        let base = self.resolve_specifiers(&parameter.specifiers)?;
        let ty = self.apply_declarator(base, &parameter.declarator)?;
        Ok(self.types_mut().decayed(ty))
    }

    /// The argument that makes parameter `index` stand for itself.
    fn parameter_as_argument(
        &mut self,
        index: usize,
        parameter: TemplateParameter,
    ) -> TemplateArgument {
        let index = index as u32;
        let argument = match parameter.kind {
            ParameterKind::Type => {
                TemplateArgument::Type(self.dependent_type(DependentType::Parameter(index)))
            }
            ParameterKind::Value(_) => {
                TemplateArgument::Dependent(Rc::new(DependentExpr::Parameter(index)))
            }
            ParameterKind::Template { .. } => {
                TemplateArgument::Template(TemplateName::Parameter(index))
            }
        };
        if parameter.is_pack {
            TemplateArgument::Pack(Rc::new([TemplateArgument::Expansion(Rc::new(argument))]))
        } else {
            argument
        }
    }

    fn parameters_as_arguments(&mut self, template: TemplateId) -> Vec<TemplateArgument> {
        let parameters = self.program[template].parameters.clone();
        parameters
            .iter()
            .enumerate()
            .map(|(index, &parameter)| self.parameter_as_argument(index, parameter))
            .collect()
    }

    pub(crate) fn dependent_type(&mut self, ty: DependentType) -> Type {
        self.types_mut().intern(TypeKind::Dependent(ty))
    }

    pub(crate) fn is_dependent_argument(&self, argument: &TemplateArgument) -> bool {
        match argument {
            TemplateArgument::Type(ty) => self.types().is_dependent(*ty),
            TemplateArgument::Integer { .. }
            | TemplateArgument::Address { .. }
            | TemplateArgument::Template(TemplateName::Known(_)) => false,
            TemplateArgument::Pack(elements) => elements
                .iter()
                .any(|element| self.is_dependent_argument(element)),
            TemplateArgument::Template(_)
            | TemplateArgument::Dependent(_)
            | TemplateArgument::Expansion(_) => true,
        }
    }

    /// The syntax of the first declaration of a function template.
    pub(crate) fn function_template_syntax(
        &self,
        template: TemplateId,
    ) -> Option<&Rc<FunctionSyntax>> {
        match &self.templates[template].declarations[0].syntax {
            TemplateSyntax::Function(syntax) => Some(syntax),
            _ => None,
        }
    }

    /// Whether `entity` is a kernel or a kernel template.
    pub(crate) fn is_kernel(&self, entity: &Entity) -> bool {
        match *entity {
            Entity::Function(function) => self.program[function].space == ExecutionSpace::Kernel,
            Entity::Template(template) => self
                .function_template_syntax(template)
                .is_some_and(|syntax| syntax.attributes().is_global),
            _ => false,
        }
    }

    /// Whether naming an instance of `template`, even in host code, puts it in the module.
    pub(crate) fn is_emitted_template(&self, template: TemplateId) -> bool {
        match &self.templates[template].declarations[0].syntax {
            TemplateSyntax::Function(syntax) => syntax.attributes().is_global,
            TemplateSyntax::Variable(syntax) => matches!(
                syntax.attributes().storage(),
                Some(Storage::Device | Storage::Constant | Storage::Managed)
            ),
            _ => false,
        }
    }

    /// The declared signature of a function template.
    pub(crate) fn pattern_of(&self, template: TemplateId) -> Rc<Signature> {
        let TemplateKind::Function { pattern } = self.program[template].kind else {
            unreachable!("only function templates have signatures")
        };
        self.types()
            .signature(pattern)
            .expect("a function template has a function type")
            .clone()
    }
}

/// The kind of a template template parameter that has these `parameters`.
fn template_kind(parameters: &[ast::TemplateParameter]) -> ParameterKind {
    ParameterKind::Template {
        pack_position: parameters.iter().position(|it| it.is_pack),
    }
}

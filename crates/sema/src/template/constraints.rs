//! Concepts and `requires`. A constraint holds if it is well formed and true.

use std::cmp::Ordering;

use super::{Header, TemplateSource, TemplateSyntax, WrittenArgument};
use crate::context::Instantiated;
use crate::declare::{FunctionSyntax, identifier_of};
use crate::prelude::*;

/// The `C` of `template <C T>`.
pub(super) fn concept_of(parameter: &ast::TemplateParameter) -> Option<&ast::Name> {
    match &parameter.kind {
        ast::TemplateParameterKind::Type { concept, .. } => concept.as_ref(),
        _ => None,
    }
}

impl Sema<'_> {
    /// Fails unless `arguments` meet the constraints of `header`, and that of `function`.
    pub(super) fn require_constraints(
        &mut self,
        template: TemplateId,
        header: &Header,
        arguments: &[TemplateArgument],
        function: Option<&FunctionSyntax>,
        span: Span,
    ) -> Checked<()> {
        let concepts: Vec<_> = (header.parameters.iter().zip(arguments))
            .filter_map(|(parameter, argument)| Some((concept_of(parameter)?, argument)))
            .collect();
        let function = function.filter(|it| it.init.constraint.is_some());
        if concepts.is_empty() && header.constraint.is_none() && function.is_none() {
            return Ok(());
        }
        let place = self.bind(header, arguments);
        self.instantiating(Instantiated::Part(template), span, place, |sema| {
            for (concept, argument) in concepts {
                for element in super::flattened(std::slice::from_ref(argument)) {
                    if !sema.models(concept, WrittenArgument::Ready(element.clone()))? {
                        fail!(
                            span,
                            "`{}` does not meet its constraint",
                            sema.show(element)
                        );
                    }
                }
            }
            let meets_all = header.constraint.iter().all(|it| sema.holds(it))
                && function.is_none_or(|it| sema.trailing_constraint_holds(it));
            if !meets_all {
                fail!(
                    span,
                    "the constraints of `{}` are not met",
                    sema.show(sema.program[template].name)
                );
            }
            Ok(())
        })
    }

    /// Whether the `requires` after the parameters of `function` holds, if there is one.
    pub(crate) fn trailing_constraint_holds(&mut self, function: &FunctionSyntax) -> bool {
        let Some(constraint) = &function.init.constraint else {
            return true;
        };
        self.in_new_block(|sema| {
            // The constraint may be what guards the types of the parameters, so they wait if they can.
            let needs_parameters = sema.names_a_parameter(constraint, function.parameters());
            (!needs_parameters || sema.declare_parameters(function.parameters()).is_ok())
                && sema.holds(constraint)
        })
    }

    fn names_a_parameter(&self, constraint: &ast::Expr, parameters: &[ast::Parameter]) -> bool {
        let text = self.session.sources.text_of(constraint.span);
        let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
        (parameters.iter())
            .filter_map(|it| identifier_of(&it.declarator).ok())
            .any(|name| {
                words
                    .clone()
                    .any(|word| word == &self.session.names[name.symbol])
            })
    }

    /// Whether `concept<subject, written arguments...>` holds.
    fn models(&mut self, concept: &ast::Name, subject: WrittenArgument) -> Checked<bool> {
        let Entity::Template(template) = self.resolve_entity(concept, Want::Anything)? else {
            fail!(concept.span, "expected the name of a concept");
        };
        let mut written = vec![subject];
        written
            .extend(self.written_arguments(concept.last.arguments.as_deref().unwrap_or_default())?);
        self.concept_holds(template, written, concept.span)
    }

    pub(crate) fn concept_holds(
        &mut self,
        concept: TemplateId,
        written: Vec<WrittenArgument>,
        span: Span,
    ) -> Checked<bool> {
        let TemplateSource {
            header,
            syntax: TemplateSyntax::Concept(constraint),
        } = self.templates[concept].declarations[0].clone()
        else {
            fail!(span, "expected the name of a concept");
        };
        let arguments = self.convert_arguments(concept, written, span)?;
        if self.has_unknown_argument(&arguments) {
            return Err(self.undecided(concept, span));
        }
        let place = self.bind(&header, &arguments);
        self.instantiating(Instantiated::Part(concept), span, place, |sema| {
            sema.rechecking(span, |sema| Ok(sema.holds(&constraint)))
        })
    }

    pub(crate) fn holds(&mut self, constraint: &ast::Expr) -> bool {
        match &constraint.kind {
            ast::ExprKind::Paren(inner) => self.holds(inner),
            ast::ExprKind::Binary(ast::BinaryOp::LogicalAnd, left, right) => {
                self.holds(left) && self.holds(right)
            }
            ast::ExprKind::Binary(ast::BinaryOp::LogicalOr, left, right) => {
                self.holds(left) || self.holds(right)
            }
            _ => self.constant_condition(constraint).unwrap_or(false),
        }
    }

    /// `Greater` if `first` demands all that `second` does, and more. A demand is known by where
    /// it is written, so only the parts of named concepts can be shared.
    pub(super) fn compare_constraints(
        &mut self,
        first: &TemplateSource,
        second: &TemplateSource,
    ) -> Ordering {
        let (first, second) = (self.demands(first), self.demands(second));
        let includes = |all: &[Span], some: &[Span]| some.iter().all(|demand| all.contains(demand));
        includes(&first, &second).cmp(&includes(&second, &first))
    }

    fn demands(&mut self, source: &TemplateSource) -> Vec<Span> {
        let own = match &source.syntax {
            TemplateSyntax::Function(syntax) => syntax.init.constraint.as_deref(),
            TemplateSyntax::Concept(constraint) => Some(&**constraint),
            _ => None,
        };
        let mut demands = Vec::new();
        self.at(source.header.place, |sema| {
            for concept in source.header.parameters.iter().filter_map(concept_of) {
                demands.extend(sema.demands_of_concept(concept).into_iter().flatten());
            }
            let mut conjuncts: Vec<&ast::Expr> = source
                .header
                .constraint
                .as_deref()
                .into_iter()
                .chain(own)
                .collect();
            while let Some(conjunct) = conjuncts.pop() {
                match &conjunct.kind {
                    ast::ExprKind::Paren(inner) => conjuncts.push(inner),
                    ast::ExprKind::Binary(ast::BinaryOp::LogicalAnd, left, right) => {
                        conjuncts.extend([&**left, right])
                    }
                    ast::ExprKind::Name(name)
                        if let Some(inner) = sema.demands_of_concept(name) =>
                    {
                        demands.extend(inner)
                    }
                    _ => demands.push(conjunct.span),
                }
            }
        });
        demands
    }

    fn demands_of_concept(&mut self, name: &ast::Name) -> Option<Vec<Span>> {
        let Ok(Entity::Template(concept)) = self.resolve_entity(name, Want::Anything) else {
            return None;
        };
        let source = Some(self.templates[concept].declarations[0].clone())
            .filter(|_| self.program[concept].kind == TemplateKind::Concept)?;
        self.nested(name.span, |sema| Ok(sema.demands(&source)))
            .ok()
    }

    /// The value of `requires (parameters) { requirements }`.
    pub(crate) fn check_requires(&mut self, requires: &ast::Requires, span: Span) -> Checked<Expr> {
        let unknown_before = self.uses.unknown;
        let holds = self.requirements_hold(requires);
        if !holds && self.cx.is_host && self.uses.unknown != unknown_before {
            fail!(
                span,
                "this requirement depends on a header that is not read"
            );
        }
        Ok(Expr::integer(holds.into(), Type::BOOL, span))
    }

    fn requirements_hold(&mut self, requires: &ast::Requires) -> bool {
        let scope = self.new_scope(ScopeKind::Block, self.cx.place.scope);
        let enter = |cx: &mut crate::context::Context| {
            (
                cx.place.scope,
                cx.is_unevaluated,
                cx.is_host,
                cx.allows_unknown_types,
            ) = (scope, true, false, false)
        };
        self.with(enter, |sema| {
            sema.declare_parameters(&requires.parameters).is_ok()
                && requires
                    .requirements
                    .iter()
                    .all(|requirement| sema.requirement_holds(requirement).unwrap_or(false))
        })
    }

    fn requirement_holds(&mut self, requirement: &ast::Requirement) -> Checked<bool> {
        match requirement {
            ast::Requirement::Valid {
                expr,
                is_noexcept,
                concept,
            } => {
                let value = self.check_expr(expr)?;
                if *is_noexcept && !self.is_noexcept(&value)? {
                    return Ok(false);
                }
                let ty = self.type_with_category(&value);
                concept.as_ref().map_or(Ok(true), |concept| {
                    self.models(concept, WrittenArgument::Type(ty))
                })
            }
            ast::Requirement::Type(name) => {
                self.resolve_named_type(name, Want::Anything).map(|_| true)
            }
            ast::Requirement::Holds(constraint) => Ok(self.holds(constraint)),
        }
    }
}

//! Telling whether two declarations of a template have the same constraints.
//!
//! Each constraint is recorded with every parameter as its position, so that names do not count.

use ast::ExprKind as Written;

use super::constraints::concept_of;
use super::{TemplateSource, TemplateSyntax};
use crate::declare::{FunctionSyntax, identifier_of, symbolic_parameter};
use crate::prelude::*;

impl Sema<'_> {
    /// What two declarations of one template agree on: the concept of each parameter, and
    /// the leading and trailing `requires`. It is empty if there are none.
    pub(super) fn recorded_constraints(
        &mut self,
        source: &TemplateSource,
    ) -> Vec<Option<DependentExpr>> {
        let header = &source.header;
        let function = match &source.syntax {
            TemplateSyntax::Function(syntax) => Some(syntax),
            _ => None,
        };
        let concepts = header.parameters.iter().map(concept_of);
        if concepts.clone().all(|it| it.is_none())
            && header.constraint.is_none()
            && function.is_none_or(|syntax| syntax.init.constraint.is_none())
        {
            return Vec::new();
        }
        let Ok((_, place)) = self.resolve_header(header) else {
            return Vec::new();
        };
        self.at(place, |sema| {
            let mut recorded: Vec<_> = concepts.map(|it| sema.record_name(it?).ok()).collect();
            recorded.push(
                header
                    .constraint
                    .as_ref()
                    .map(|it| sema.record_constraint(it)),
            );
            recorded.push(function.and_then(|syntax| sema.record_trailing_constraint(syntax)));
            recorded
        })
    }

    pub(crate) fn record_trailing_constraint(
        &mut self,
        syntax: &FunctionSyntax,
    ) -> Option<DependentExpr> {
        let constraint = syntax.init.constraint.as_ref()?;
        Some(self.with_positions_of(syntax.parameters(), |sema| {
            sema.record_constraint(constraint)
        }))
    }

    /// Runs `record` with the name of each parameter standing for its position.
    fn with_positions_of<T>(
        &mut self,
        parameters: &[ast::Parameter],
        record: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.in_new_block(|sema| {
            for (position, parameter) in parameters.iter().enumerate() {
                if let Ok(name) = identifier_of(&parameter.declarator) {
                    let entity = symbolic_parameter(position, parameter.declarator.is_pack);
                    sema.add_to_scope(sema.cx.place.scope, Name::Identifier(name.symbol), entity);
                }
            }
            record(sema)
        })
    }

    /// What cannot be taken apart is known by its text.
    fn record_constraint(&mut self, written: &ast::Expr) -> DependentExpr {
        self.nested(written.span, |sema| sema.record_constraint_parts(written))
            .unwrap_or_else(|_| self.opaque(written.span))
    }

    fn record_constraint_parts(&mut self, written: &ast::Expr) -> Checked<DependentExpr> {
        let (spelling, operands) = match &written.kind {
            Written::Paren(inner) => return Ok(self.record_constraint(inner)),
            Written::Unary(ast::UnaryOp::Not, inner) => ("!", vec![self.record_constraint(inner)]),
            Written::Binary(op, left, right) => (
                op.spelling(),
                vec![self.record_constraint(left), self.record_constraint(right)],
            ),
            Written::TypeTrait(question, arguments) => {
                let mut operands = vec![DependentExpr::Integer {
                    ty: Type::INT,
                    value: *question as i128,
                }];
                for argument in self.written_arguments(arguments)? {
                    let TemplateArgument::Type(ty) = self.unconverted(argument)? else {
                        return self.record(written);
                    };
                    operands.push(record_type(ty));
                }
                ("trait", operands)
            }
            Written::Requires(requires) => ("requires", self.record_requires(requires)?),
            _ => return self.record(written),
        };
        Ok(DependentExpr::Operator { spelling, operands })
    }

    fn record_requires(&mut self, requires: &ast::Requires) -> Checked<Vec<DependentExpr>> {
        self.with_positions_of(&requires.parameters, |sema| {
            let mut parts = Vec::new();
            for parameter in &requires.parameters {
                parts.extend(
                    sema.parameter_types(parameter)?
                        .into_iter()
                        .map(record_type),
                );
            }
            for requirement in &requires.requirements {
                parts.push(sema.record_requirement(requirement)?);
            }
            Ok(parts)
        })
    }

    fn record_requirement(&mut self, requirement: &ast::Requirement) -> Checked<DependentExpr> {
        let (spelling, operands) = match requirement {
            ast::Requirement::Valid {
                expr,
                is_noexcept,
                concept,
            } => {
                let mut operands = vec![self.record(expr)?];
                if let Some(concept) = concept {
                    operands.push(self.record_name(concept)?);
                }
                (if *is_noexcept { "{_} noexcept" } else { "{_}" }, operands)
            }
            ast::Requirement::Type(name) => (
                "typename",
                vec![record_type(self.resolve_named_type(name, Want::Anything)?)],
            ),
            ast::Requirement::Holds(constraint) => return Ok(self.record_constraint(constraint)),
        };
        Ok(DependentExpr::Operator { spelling, operands })
    }
}

/// A type among the operands of a record.
fn record_type(ty: Type) -> DependentExpr {
    DependentExpr::Cast {
        form: CastForm::Plain,
        ty,
        operands: Vec::new(),
    }
}

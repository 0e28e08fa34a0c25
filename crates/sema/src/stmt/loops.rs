//! Loops. All four kinds become one [`Loop`].

use ast::LoopKind;

use crate::convert::Initializer;
use crate::declare::identifier_of;
use crate::expr::Overloads;
use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn check_loop(&mut self, written: &ast::Loop, span: Span) -> Checked<StmtKind> {
        let init = match &written.kind {
            LoopKind::For { init, .. } | LoopKind::RangeFor { init, .. } => init.as_ref(),
            LoopKind::While(_) | LoopKind::DoWhile(_) => None,
        };
        self.with_header(init, span, |sema, before| {
            let repeated = match &written.kind {
                LoopKind::While(condition) => {
                    sema.check_counted_loop(Some(condition), None, &written.body)
                }
                LoopKind::For {
                    condition, step, ..
                } => sema.check_counted_loop(condition.as_ref(), step.as_ref(), &written.body),
                LoopKind::DoWhile(condition) => {
                    let body = sema.check_loop_body(&written.body);
                    let condition = sema
                        .check_expr(condition)
                        .and_then(|value| sema.convert_to_condition(value));
                    Loop {
                        prologue: Vec::new(),
                        condition: Some(sema.or_unknown(condition)),
                        tests_first: false,
                        body,
                        step: None,
                        unroll: None,
                    }
                }
                LoopKind::RangeFor {
                    variable, range, ..
                } => sema.check_range_loop(variable, range, &written.body, before),
            };
            let unroll = written
                .unroll
                .as_ref()
                .and_then(|unroll| sema.check_unroll(unroll));
            Ok(StmtKind::Loop(Box::new(Loop { unroll, ..repeated })))
        })
    }

    /// As in nvcc, a count that is not a positive constant is passed over with a warning.
    fn check_unroll(&mut self, written: &ast::Unroll) -> Option<Unroll> {
        let ast::Unroll::Count(count) = written else {
            return Some(Unroll::Full);
        };
        let value = self
            .constant_integer(count)
            .ok()
            .and_then(|value| u32::try_from(value).ok())
            .filter(|&value| value > 0);
        if value.is_none() && !self.cx.is_host {
            self.report(&Diagnostic::warning(
                count.span,
                "`#pragma unroll` is ignored: its count is not a positive constant",
            ));
        }
        value.map(Unroll::Count)
    }

    fn check_loop_body(&mut self, tokens: &TokenRange) -> Stmt {
        self.body.loops += 1;
        let body = self.check_controlled(tokens);
        self.body.loops -= 1;
        body
    }

    fn check_counted_loop(
        &mut self,
        condition: Option<&ast::Condition>,
        step: Option<&ast::Expr>,
        body: &TokenRange,
    ) -> Loop {
        let mut prologue = Vec::new();
        let mut condition =
            condition.map(|condition| self.check_condition(condition, &mut prologue));
        let step = step
            .map(|step| self.check_effects(step))
            .map(|step| self.or_unknown(step));
        // A condition that declares a variable does so afresh each time round.
        if let Some(condition) = condition.take_if(|_| !prologue.is_empty()) {
            let span = condition.span;
            let [then, otherwise] = [StmtKind::Block(Vec::new()), StmtKind::Break]
                .map(|kind| Box::new(Stmt { kind, span }));
            prologue.push(Stmt {
                kind: StmtKind::If {
                    condition,
                    then,
                    otherwise: Some(otherwise),
                },
                span,
            });
        }
        let body = self.check_loop_body(body);
        Loop {
            prologue,
            condition,
            tests_first: true,
            body,
            step,
            unroll: None,
        }
    }

    /// `for (variable : range)` walks from `begin(range)` to `end(range)`.
    fn check_range_loop(
        &mut self,
        variable: &ast::RangeVariable,
        range: &ast::Expr,
        body: &TokenRange,
        before: &mut Vec<Stmt>,
    ) -> Loop {
        let span = range.span;
        let [condition, step, element] = self.iterate(range, before).unwrap_or_else(|error| {
            let unknown = self.or_unknown(Err(error));
            [unknown.clone(), unknown.clone(), unknown]
        });
        let declared = self
            .declare_range_variable(variable, element)
            .unwrap_or_else(|error| {
                self.statement_failed(error, span);
                Vec::new()
            });
        let prologue = declared
            .into_iter()
            .map(|variable| Stmt {
                kind: StmtKind::Declare(variable),
                span,
            })
            .collect();
        let body = self.check_loop_body(body);
        Loop {
            prologue: Vec::new(),
            condition: Some(condition),
            tests_first: true,
            body: after(prologue, body),
            step: Some(step),
            unroll: None,
        }
    }

    /// Declares the range and its two ends. Gives the loop's test, its step and the current element.
    fn iterate(&mut self, range: &ast::Expr, before: &mut Vec<Stmt>) -> Checked<[Expr; 3]> {
        let (span, operand) = (range.span, self.check_operand(range)?);
        let reference = self.types_mut().rvalue_reference_to(Type::AUTO);
        let range = self.hidden_variable(reference, operand, before)?;
        let (first, last) = match self.types().length(range.ty) {
            Some(length) => (
                range.clone(),
                self.binary(
                    ast::BinaryOp::Add,
                    range,
                    Expr::integer(length.into(), self.size_type(), span),
                    span,
                )?,
            ),
            None => (
                self.range_end(&range, "begin", "end")?,
                self.range_end(&range, "end", "begin")?,
            ),
        };
        let (position, last) = (
            self.hidden_variable(Type::AUTO, first.into(), before)?,
            self.hidden_variable(Type::AUTO, last.into(), before)?,
        );
        let test = self.binary(ast::BinaryOp::NotEqual, position.clone(), last, span)?;
        let step = self.unary(ast::UnaryOp::PreIncrement, position.clone(), span)?;
        Ok([
            self.convert_to_condition(test)?,
            self.discard(step)?,
            self.unary(ast::UnaryOp::Dereference, position, span)?,
        ])
    }

    /// Declares, in `before`, a variable with no name, and gives its lvalue.
    pub(crate) fn hidden_variable(
        &mut self,
        ty: Type,
        value: Operand,
        before: &mut Vec<Stmt>,
    ) -> Checked<Expr> {
        let span = value.span();
        let variable = self.new_local(None, ty, span);
        self.initialize_variable(variable, Initializer::Copy(value))?;
        before.push(Stmt {
            kind: StmtKind::Declare(variable),
            span,
        });
        self.variable_expr(variable, span)
    }

    /// `range.begin()` if the `other` end is a member too, or else `begin(range)`. The same for `end`.
    fn range_end(&mut self, range: &Expr, which: &str, other: &str) -> Checked<Expr> {
        let [name, other] =
            [which, other].map(|it| Name::Identifier(self.session.names.intern(it)));
        let span = range.span;
        let (mut callee, members) = (
            Overloads::named(name, span),
            self.members_of(range, name, span)?,
        );
        if !members.is_empty() && !self.members_of(range, other, span)?.is_empty() {
            return self.call_overloads(
                &Overloads {
                    functions: members,
                    object: Some(range.clone()),
                    ..callee
                },
                &[],
                span,
            );
        }
        let arguments = [range.clone().into()];
        self.add_associated_functions(name, &arguments, &mut callee.functions);
        if callee.functions.is_empty() {
            fail!(
                span,
                "`{}` is not a range: it has no `{which}`",
                self.show(range.ty)
            );
        }
        self.call_overloads(&callee, &arguments, span)
    }

    fn declare_range_variable(
        &mut self,
        written: &ast::RangeVariable,
        element: Expr,
    ) -> Checked<Vec<VariableId>> {
        let initializer = Initializer::Copy(element.into());
        if let Some(names) = &written.bindings {
            return self.declare_bindings(
                &written.specifiers,
                &written.declarator,
                names,
                initializer,
            );
        }
        let (name, base) = (
            identifier_of(&written.declarator)?,
            self.resolve_specifiers(&written.specifiers)?,
        );
        let ty = self.apply_declarator(base, &written.declarator)?;
        let variable = self.new_local(Some(name.symbol), ty, name.span);
        self.declare_unique(name, Entity::Variable(variable))?;
        self.initialize_variable(variable, initializer)?;
        Ok(vec![variable])
    }
}

/// `body`, in a block after `prologue` if there is one.
fn after(mut prologue: Vec<Stmt>, body: Stmt) -> Stmt {
    if prologue.is_empty() {
        return body;
    }
    let span = body.span;
    prologue.push(body);
    Stmt {
        kind: StmtKind::Block(prologue),
        span,
    }
}

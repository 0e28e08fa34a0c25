//! Statements, and the bodies of functions.
//!
//! A statement is where recovery happens: its error is recorded, and checking goes on with the
//! next one. The errors stay with the function, and are reported if device code reaches it.

mod asm;
mod body;
mod goto;
mod loops;
mod switch;

use ast::StmtKind as Written;
use rustc_hash::FxHashMap;

use crate::prelude::*;

/// What is tracked while one body is checked.
#[derive(Default)]
pub(crate) struct BodyState {
    errors: Vec<Diagnostic>,
    /// How many loops are open.
    loops: u32,
    switches: Vec<switch::OpenSwitch>,
    labels: FxHashMap<Symbol, Span>,
    gotos: Vec<ast::Identifier>,
    /// Whether host code has come to an `if constexpr` that we cannot decide.
    is_in_doubt: bool,
}

impl Sema<'_> {
    /// Checks a run of statements in the current scope.
    fn check_statements(&mut self, mut tokens: TokenRange) -> Vec<Stmt> {
        let mut statements = Vec::new();
        let mut bookmark = self.begin_logging(&tokens);
        let mut start = tokens.indices().start;
        while !self.is_irrelevant(tokens.indices())
            && let Some(parsed) = tokens.next_statement(self)
        {
            let own_tokens = std::mem::replace(&mut start, tokens.indices().start)..start;
            match parsed {
                Ok(written)
                    if !matches!(written.kind, Written::Declaration(_))
                        && self.is_irrelevant(own_tokens) => {}
                Ok(written) => self.check_statement(&written, &mut statements),
                Err(malformed) => {
                    self.declaration_is_malformed(&malformed);
                    self.statement_failed(Box::new(malformed.diagnostic), malformed.tokens.span());
                }
            }
            self.end_logging(&mut bookmark, &tokens);
        }
        statements
    }

    /// Checks the body of an `if` or a loop, which may not declare a name of its header again.
    fn check_controlled(&mut self, tokens: &TokenRange) -> Stmt {
        let header = self.cx.place.scope;
        let body = self.check_block(tokens);
        let StmtKind::Block(statements) = &body.kind else {
            return body;
        };
        for statement in statements {
            if let StmtKind::Declare(variable) = statement.kind
                && let Variable {
                    name: Some(name),
                    span,
                    ..
                } = self.program[variable]
                && let [first, ..] = self.declared_in(header, Name::Identifier(name))
            {
                let first = self.span_of(&first.entity);
                self.statement_failed(self.redefinition(Name::Identifier(name), span, first), span);
            }
        }
        body
    }

    /// Checks a run of statements in a scope of their own.
    fn check_block(&mut self, tokens: &TokenRange) -> Stmt {
        let statements = self.in_new_block(|sema| sema.check_statements(tokens.clone()));
        Stmt {
            kind: StmtKind::Block(statements),
            span: tokens.span(),
        }
    }

    /// Adds what `written` comes to, which may be no statement or several, to `statements`.
    fn check_statement(&mut self, written: &ast::Stmt, statements: &mut Vec<Stmt>) {
        let span = written.span;
        match self.nested(span, |sema| sema.statement_kinds(written)) {
            Ok(kinds) => statements.extend(kinds.into_iter().map(|kind| Stmt { kind, span })),
            Err(error) => self.statement_failed(error, span),
        }
    }

    fn statement_failed(&mut self, error: Box<Diagnostic>, span: Span) {
        if self.cx.is_host {
            self.host_log.note_skipped(span, error);
        } else {
            let error = self.with_chain(error);
            self.body.errors.push(*error);
        }
    }

    fn statement_kinds(&mut self, written: &ast::Stmt) -> Checked<Vec<StmtKind>> {
        let span = written.span;
        let kind = match &written.kind {
            Written::Empty => return Ok(Vec::new()),
            Written::Declaration(declaration) => {
                return Ok(self
                    .declare_locals(declaration)?
                    .into_iter()
                    .map(StmtKind::Declare)
                    .collect());
            }
            Written::Case { first, last } => return self.check_case(first, last.as_deref()),
            Written::Expr(expr) => StmtKind::Expr(self.check_effects(expr)?),
            Written::Block(tokens) => self.check_block(tokens).kind,
            Written::If(branch) => {
                self.with_header(branch.init.as_ref(), span, |sema, before| {
                    sema.check_if(branch, before)
                })?
            }
            Written::Switch(switch) => {
                self.with_header(switch.init.as_ref(), span, |sema, before| {
                    sema.check_switch(switch, before)
                })?
            }
            Written::Loop(repeated) => self.check_loop(repeated, span)?,
            Written::Default => self.check_default(span)?,
            Written::Label(name) => {
                if let Some(previous) = self.body.labels.insert(name.symbol, name.span) {
                    return Err(self.redefinition(
                        Name::Identifier(name.symbol),
                        name.span,
                        previous,
                    ));
                }
                StmtKind::Label(name.symbol)
            }
            Written::Goto(name) => {
                self.body.gotos.push(*name);
                StmtKind::Goto(name.symbol)
            }
            Written::Break if self.body.loops == 0 && self.body.switches.is_empty() => {
                fail!(span, "`break` is outside any loop or `switch`")
            }
            Written::Break => StmtKind::Break,
            Written::Continue if self.body.loops == 0 => {
                fail!(span, "`continue` is outside any loop")
            }
            Written::Continue => StmtKind::Continue,
            Written::Return(value) => self.check_return(value.as_ref(), span)?,
            Written::Asm(asm) => StmtKind::Asm(Box::new(self.check_asm(asm, span)?)),
            Written::Try(_) if !self.cx.is_host => {
                fail!(span, "device code cannot catch exceptions")
            }
            Written::Try(block) => StmtKind::Block(
                [&block.body]
                    .into_iter()
                    .chain(&block.handlers)
                    .map(|tokens| self.check_block(tokens))
                    .collect(),
            ),
        };
        Ok(vec![kind])
    }

    fn declare_locals(&mut self, declaration: &ast::Decl) -> Checked<Vec<VariableId>> {
        self.declare(declaration)
            .inspect_err(|error| self.declaration_failed(declaration, error.clone()))
    }

    /// Checks an expression whose value is not used.
    fn check_effects(&mut self, written: &ast::Expr) -> Checked<Expr> {
        let value = self.check_expr(written)?;
        self.discard(value)
    }

    /// Checks a statement in a scope of its own, after the declarations of its header. `check`
    /// may add more of those.
    fn with_header(
        &mut self,
        init: Option<&ast::Stmt>,
        span: Span,
        check: impl FnOnce(&mut Self, &mut Vec<Stmt>) -> Checked<StmtKind>,
    ) -> Checked<StmtKind> {
        self.in_new_block(|sema| {
            let mut statements = Vec::new();
            if let Some(init) = init {
                sema.check_statement(init, &mut statements);
            }
            let kind = check(sema, &mut statements)?;
            if statements.is_empty() {
                return Ok(kind);
            }
            statements.push(Stmt { kind, span });
            Ok(StmtKind::Block(statements))
        })
    }

    /// The value of a condition. If it declares a variable, the declaration goes into `before`.
    fn condition_value(
        &mut self,
        written: &ast::Condition,
        before: &mut Vec<Stmt>,
    ) -> Checked<Expr> {
        let declaration = match written {
            ast::Condition::Expr(expr) => return self.check_expr(expr),
            ast::Condition::Declaration(declaration) => declaration,
        };
        let span = declaration.span;
        let [variable] = self.declare_locals(declaration)?[..] else {
            fail!(span, "a condition must declare one local variable");
        };
        before.push(Stmt {
            kind: StmtKind::Declare(variable),
            span,
        });
        self.variable_expr(variable, span)
    }

    /// Records the error of part of a statement, so that its body is still checked.
    fn or_unknown(&mut self, part: Checked<Expr>) -> Expr {
        part.unwrap_or_else(|error| {
            let span = error.span;
            self.statement_failed(error, Span::NONE);
            Expr::unknown(span)
        })
    }

    fn check_condition(&mut self, written: &ast::Condition, before: &mut Vec<Stmt>) -> Expr {
        let condition = self
            .condition_value(written, before)
            .and_then(|value| self.convert_to_condition(value));
        self.or_unknown(condition)
    }

    fn check_if(&mut self, written: &ast::If, before: &mut Vec<Stmt>) -> Checked<StmtKind> {
        if written.is_constexpr {
            return self.check_constexpr_if(written, before);
        }
        let condition = self.check_condition(&written.condition, before);
        let then = Box::new(self.check_controlled(&written.then));
        Ok(StmtKind::If {
            condition,
            then,
            otherwise: written
                .otherwise
                .as_ref()
                .map(|tokens| Box::new(self.check_block(tokens))),
        })
    }

    fn check_constexpr_if(
        &mut self,
        written: &ast::If,
        before: &mut Vec<Stmt>,
    ) -> Checked<StmtKind> {
        let holds = self
            .unevaluated(|sema| sema.condition_value(&written.condition, before))
            .and_then(|value| self.convert_to_condition(value))
            .and_then(|condition| self.integer_value(condition));
        let (mut taken, mut discarded) = (Some(&written.then), written.otherwise.as_ref());
        match holds {
            Ok(0) => std::mem::swap(&mut taken, &mut discarded),
            Ok(_) => {}
            Err(reason) if self.cx.is_host => {
                let error = error!(
                    written.then.span(),
                    "an `if constexpr` decides whether this counts, and its condition depends on a header that is not read"
                );
                let reason = noted(error, self.users_span(reason.span), reason.message);
                self.body.is_in_doubt = true;
                let branches = taken.into_iter().chain(discarded);
                let check = |sema: &mut Self| branches.map(|it| sema.check_block(it)).collect();
                return Ok(StmtKind::Block(self.in_doubt(reason, check)));
            }
            Err(error) => return Err(error),
        }
        if let Some(tokens) = discarded.filter(|_| self.cx.is_host && !self.cx.place.is_library) {
            self.host_log.note_discarded(tokens);
        }
        Ok(taken.map_or(StmtKind::Block(Vec::new()), |tokens| {
            self.check_block(tokens).kind
        }))
    }

    /// GNU's `({ statements })`, whose value is that of its last statement.
    pub(crate) fn check_statement_expression(
        &mut self,
        tokens: &TokenRange,
        span: Span,
    ) -> Checked<Expr> {
        if self.cx.function.is_none() {
            fail!(
                span,
                "a statement expression can be used only inside a function"
            );
        }
        // Its last statement gives it a type, so from here on none is passed over.
        if self.cx.is_host {
            self.relevance = Default::default();
        }
        let mut statements = self.in_new_block(|sema| sema.check_statements(tokens.clone()));

        let last = match statements.last().map(|last| &last.kind) {
            Some(StmtKind::Expr(effects))
                if let ExprKind::Convert(Conversion::Discard, value) = &*effects.kind =>
            {
                Some(value.clone())
            }
            _ => None,
        };
        let Some(value) = last else {
            return Ok(Expr::prvalue(
                ExprKind::Block {
                    statements,
                    result: None,
                },
                Type::VOID,
                span,
            ));
        };
        statements.pop();
        let ty = self.types_mut().decayed(value.ty);
        let result = Some(self.copy_initialize(ty, &value.into())?);
        Ok(Expr::prvalue(
            ExprKind::Block { statements, result },
            ty,
            span,
        ))
    }
}

//! Runs the statements of `constexpr` functions.

use super::memory::Pointer;
use super::{Evaluated, Evaluator};
use crate::program::{Expr, Loop, Stmt, StmtKind, VariableId};

/// Where control goes after a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

impl Evaluator<'_, '_> {
    pub(super) fn run_all(&mut self, statements: &[Stmt]) -> Evaluated<Flow> {
        for statement in statements {
            let flow = self.run(statement)?;
            if flow != Flow::Next {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    pub(super) fn run_straight_through(&mut self, statements: &[Stmt]) -> Evaluated<()> {
        match self.run_all(statements)? {
            Flow::Next => Ok(()),
            _ => self.refuse("a constant expression cannot jump out of a statement expression"),
        }
    }

    fn run(&mut self, statement: &Stmt) -> Evaluated<Flow> {
        self.step(statement.span, |this| match &statement.kind {
            StmtKind::Expr(expr) => this.scoped(|this| this.value(expr)).map(|_| Flow::Next),
            &StmtKind::Declare(variable) => this.declare(variable).map(|()| Flow::Next),
            StmtKind::Block(statements) => this.scoped(|this| this.run_all(statements)),
            StmtKind::If {
                condition,
                then,
                otherwise,
            } => {
                let chosen = if this.holds(condition)? {
                    Some(then)
                } else {
                    otherwise.as_ref()
                };
                chosen.map_or(Ok(Flow::Next), |branch| this.run(branch))
            }
            StmtKind::Loop(repeated) => this.run_loop(repeated),
            StmtKind::Switch {
                value, cases, body, ..
            } => {
                let value = this.integer(value)?;
                let case = cases.iter().position(|&case| case == value);
                let flow = this.scoped(|this| this.run_from_case(body, case))?;
                Ok(flow
                    .filter(|&flow| flow != Flow::Break)
                    .unwrap_or(Flow::Next))
            }
            StmtKind::Case(_) | StmtKind::Default | StmtKind::Label(_) => Ok(Flow::Next),
            StmtKind::Break => Ok(Flow::Break),
            StmtKind::Continue => Ok(Flow::Continue),
            StmtKind::Return { value, .. } => value
                .iter()
                .try_for_each(|value| this.set_result(value))
                .map(|()| Flow::Return),
            StmtKind::Goto(_) | StmtKind::Asm(_) => {
                this.refuse("this statement cannot run at compile time")
            }
        })
    }

    /// Frees the objects that `evaluate` creates.
    fn scoped<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let alive = self.objects.len();
        let result = evaluate(self);
        self.objects.truncate(alive);
        result
    }

    fn declare(&mut self, id: VariableId) -> Evaluated<()> {
        let variable = &self.program()[id];
        if variable.destructor.is_some() {
            return self.refuse("a variable with a destructor cannot be used at compile time");
        }
        let (ty, initializer) = (variable.ty, variable.initializer.clone());
        let object = self.allocate(ty);
        self.frame.locals.insert(id, object.clone());
        initializer.map_or(Ok(()), |initializer| self.bind(ty, &initializer, &object))
    }

    fn set_result(&mut self, value: &Expr) -> Evaluated<()> {
        let result = self.frame.result.clone().unwrap_or(Pointer::NULL);
        if value.is_glvalue() {
            let reference = self.sema.program.types.lvalue_reference_to(value.ty);
            return self.bind(reference, value, &result);
        }
        self.bind(value.ty, value, &result)
    }

    fn run_loop(&mut self, repeated: &Loop) -> Evaluated<Flow> {
        let mut tests = repeated.tests_first;
        loop {
            if let Some(condition) = repeated.condition.as_ref().filter(|_| tests)
                && !self.scoped(|this| this.holds(condition))?
            {
                return Ok(Flow::Next);
            }
            match self.scoped(|this| this.run_iteration(repeated))? {
                Flow::Break => return Ok(Flow::Next),
                Flow::Return => return Ok(Flow::Return),
                Flow::Next | Flow::Continue => {}
            }
            tests = true;
        }
    }

    fn run_iteration(&mut self, repeated: &Loop) -> Evaluated<Flow> {
        let flow = match self.run_all(&repeated.prologue)? {
            Flow::Next => self.scoped(|this| this.run(&repeated.body))?,
            jump => return Ok(jump),
        };
        if let (Flow::Next | Flow::Continue, Some(step)) = (flow, &repeated.step) {
            self.value(step)?;
        }
        Ok(flow)
    }

    /// Runs `statement` from the label of `case`, or of `default`. `None` if it holds no such label.
    fn run_from_case(&mut self, statement: &Stmt, case: Option<usize>) -> Evaluated<Option<Flow>> {
        match &statement.kind {
            &StmtKind::Case(index) if Some(index) == case => Ok(Some(Flow::Next)),
            StmtKind::Default if case.is_none() => Ok(Some(Flow::Next)),
            &StmtKind::Declare(variable) if self.program()[variable].initializer.is_none() => {
                self.declare(variable).map(|()| None)
            }
            StmtKind::Block(statements) => {
                for (index, inner) in statements.iter().enumerate() {
                    match self.run_from_case(inner, case)? {
                        Some(Flow::Next) => {
                            return self.run_all(&statements[index + 1..]).map(Some);
                        }
                        Some(jump) => return Ok(Some(jump)),
                        None => {}
                    }
                }
                Ok(None)
            }
            _ if holds_case_label(statement) => {
                self.refuse("a `case` label inside an `if` or a loop is not constant")
            }
            _ => Ok(None),
        }
    }
}

fn holds_case_label(statement: &Stmt) -> bool {
    let is_or_holds = |inner: &Stmt| {
        matches!(inner.kind, StmtKind::Case(_) | StmtKind::Default) || holds_case_label(inner)
    };
    match &statement.kind {
        StmtKind::Block(statements) => statements.iter().any(is_or_holds),
        StmtKind::If {
            then, otherwise, ..
        } => is_or_holds(then) || otherwise.as_deref().is_some_and(is_or_holds),
        StmtKind::Loop(repeated) => is_or_holds(&repeated.body),
        _ => false,
    }
}

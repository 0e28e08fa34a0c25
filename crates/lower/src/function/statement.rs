//! Statements, and the jumps between them.

use rustc_hash::FxHashMap;
use warpcc_ir::{self as ir, Block, Op};
use warpcc_sema::program::{Expr, Loop, Node, Program, Stmt, StmtKind, Unroll};
use warpcc_source::FileOrigin;
use warpcc_source::Symbol;

use super::Lowering;
use super::history::Mark;
use crate::abi::Passing;

/// Where `break`, `continue`, `case` and `goto` lead.
#[derive(Default)]
pub struct Jumps {
    breaks: Vec<Target>,
    continues: Vec<Target>,
    switches: Vec<SwitchLabels>,
    /// Each label, and each `goto` as a block that has no terminator yet.
    labels: FxHashMap<Symbol, JumpEnd>,
    gotos: Vec<(Symbol, JumpEnd)>,
    block_depth: u32,
}

/// A block that is made when something first jumps to it.
struct Target {
    block: Option<Block>,
    name: &'static str,
    cleanup_depth: usize,
}

struct SwitchLabels {
    cases: Vec<Option<Block>>,
    default: Option<Block>,
    /// The block of the latest label, which the labels straight after it share.
    latest: Option<Block>,
}

/// One end of a `goto`, with the objects that are alive there.
#[derive(Clone, Copy)]
struct JumpEnd {
    block: Block,
    alive: Mark,
}

impl Jumps {
    pub fn is_in_loop(&self) -> bool {
        !self.continues.is_empty()
    }

    pub fn is_in_block(&self) -> bool {
        self.block_depth > 0
    }
}

impl Lowering<'_> {
    pub(super) fn statement(&mut self, statement: &Stmt) {
        if !self.is_reachable() {
            match statement.kind {
                StmtKind::Case(_) | StmtKind::Default | StmtKind::Label(_) | StmtKind::Block(_) => {
                }
                _ if holds_label(self.program, statement, true) => self.assume_reachable(),
                _ => return,
            }
        }
        self.at(statement.span, |this| this.lower_statement(statement));
    }

    fn lower_statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Expr(expr) => self.full_expression(|this| this.effects(expr)),
            &StmtKind::Declare(variable) => self.declare(variable),
            StmtKind::Block(statements) => self.block(statements, |_| {}),
            StmtKind::If {
                condition,
                then,
                otherwise,
            } => self.if_statement(condition, then, otherwise.as_deref()),
            StmtKind::Loop(repeated) => self.loop_statement(repeated),
            StmtKind::Switch {
                value, cases, body, ..
            } => self.switch(value, cases, body),
            &StmtKind::Case(index) => self.switch_label(Some(index)),
            StmtKind::Default => self.switch_label(None),
            &StmtKind::Label(name) => {
                let block = self.new_block("label");
                self.builder
                    .func
                    .set_block_name(block, self.input.session.names[name].to_owned());
                self.enter_label(block);
                let alive = self.pending_actions();
                self.jumps.labels.insert(name, JumpEnd { block, alive });
            }
            &StmtKind::Goto(name) => {
                let start = JumpEnd {
                    block: self.suspend_block(),
                    alive: self.pending_actions(),
                };
                self.jumps.gotos.push((name, start));
            }
            StmtKind::Break => self.jump_out(|jumps| &mut jumps.breaks),
            StmtKind::Continue => self.jump_out(|jumps| &mut jumps.continues),
            StmtKind::Return { value, .. } => self.return_statement(value.as_ref()),
            StmtKind::Asm(asm) => self.full_expression(|this| this.asm(asm)),
        }
    }

    /// Lowers `statements` and then `finish` in one scope.
    fn block<T>(&mut self, statements: &[Stmt], finish: impl FnOnce(&mut Self) -> T) -> T {
        self.jumps.block_depth += 1;
        let result = self.scope(|this| {
            statements
                .iter()
                .for_each(|statement| this.statement(statement));
            finish(this)
        });
        self.jumps.block_depth -= 1;
        result
    }

    /// GNU's `({ statements; result; })`.
    pub(super) fn statement_expression<T>(
        &mut self,
        statements: &[Stmt],
        result: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.block(statements, |this| {
            this.reopen_if_closed();
            result(this)
        })
    }

    /// Branches on a condition that is a full expression.
    fn test(&mut self, condition: &Expr, if_true: Block, if_false: Block) {
        if !has_destructible_temporary(self.program, Node::Expr(condition)) {
            return self.branch_on(condition, if_true, if_false);
        }
        let value = self.full_expression(|this| this.value(condition));
        self.branch(value, if_true, if_false);
    }

    fn if_statement(&mut self, condition: &Expr, then: &Stmt, otherwise: Option<&Stmt>) {
        let (then_block, else_block) = (
            self.new_block("if.then"),
            otherwise.map(|_| self.new_block("if.else")),
        );
        let end = self.new_block("if.end");
        self.test(condition, then_block, else_block.unwrap_or(end));
        for (block, branch) in [(then_block, then)]
            .into_iter()
            .chain(else_block.zip(otherwise))
        {
            self.enter(block);
            self.scope(|this| this.statement(branch));
            self.jump(end);
        }
        self.enter(end);
    }

    fn loop_statement(&mut self, repeated: &Loop) {
        let (header, end) = (self.new_block("loop"), self.new_block("loop.end"));
        let origin = self.input.session.sources.origin_of(self.span);
        let hint = repeated.unroll.map(|unroll| unroll_hint(unroll, origin));
        self.builder.func.set_unroll_hint(header, hint);
        self.enter_label(header);
        if let Some(condition) = repeated.condition.as_ref().filter(|_| repeated.tests_first) {
            let body = self.new_block("loop.body");
            self.test(condition, body, end);
            self.enter(body);
        }
        self.scope(|this| this.iteration(repeated, end));
        match repeated
            .condition
            .as_ref()
            .filter(|_| !repeated.tests_first && self.is_reachable())
        {
            Some(condition) => self.test(condition, header, end),
            None => self.jump(header),
        }
        self.enter(end);
    }

    /// The prologue, the body and the step.
    fn iteration(&mut self, repeated: &Loop, end: Block) {
        self.jumps.breaks.push(Target {
            block: Some(end),
            name: "loop.end",
            cleanup_depth: self.cleanup_depth(),
        });
        for statement in &repeated.prologue {
            self.statement(statement);
        }
        self.jumps.continues.push(Target {
            block: None,
            name: "loop.step",
            cleanup_depth: self.cleanup_depth(),
        });
        self.scope(|this| this.statement(&repeated.body));
        self.jumps.breaks.pop();
        if let Some(step) = self.jumps.continues.pop().and_then(|target| target.block) {
            self.jump(step);
            self.enter(step);
        }
        if let Some(step) = repeated.step.as_ref().filter(|_| self.is_reachable()) {
            self.full_expression(|this| this.effects(step));
        }
    }

    fn switch(&mut self, value: &Expr, cases: &[i128], body: &Stmt) {
        let value = self.full_expression(|this| this.value(value));
        let (end, head) = (self.new_block("switch.end"), self.suspend_block());
        self.jumps.switches.push(SwitchLabels {
            cases: vec![None; cases.len()],
            default: None,
            latest: None,
        });
        self.jumps.breaks.push(Target {
            block: Some(end),
            name: "switch.end",
            cleanup_depth: self.cleanup_depth(),
        });
        self.scope(|this| this.statement(body));
        self.jump(end);
        self.jumps.breaks.pop();
        let Some(labels) = self.jumps.switches.pop() else {
            return;
        };
        let (mut operands, mut targets) = (vec![value], vec![labels.default.unwrap_or(end)]);
        for (&case, block) in cases.iter().zip(labels.cases) {
            operands.extend(block.map(|_| self.int(self.type_of(value), case)));
            targets.extend(block);
        }
        self.reopen(head, |this| this.end_block(Op::Switch, &operands, &targets));
        self.enter(end);
    }

    fn switch_label(&mut self, case: Option<usize>) {
        let mut block = self.current_block();
        let follows_label = self
            .jumps
            .switches
            .last()
            .is_some_and(|labels| labels.latest == Some(block));
        if !follows_label || !self.is_reachable() || self.builder.func.first_inst(block).is_some() {
            block = self.new_block(if case.is_some() { "case" } else { "default" });
            self.enter_label(block);
        }
        if let Some(labels) = self.jumps.switches.last_mut() {
            *case.map_or(&mut labels.default, |index| &mut labels.cases[index]) = Some(block);
            labels.latest = Some(block);
        }
    }

    fn jump_out(&mut self, targets: fn(&mut Jumps) -> &mut Vec<Target>) {
        let Some(target) = targets(&mut self.jumps).last_mut() else {
            return;
        };
        let block = *target
            .block
            .get_or_insert_with(|| self.builder.func.append_block(target.name));
        let depth = target.cleanup_depth;
        self.jump_from_scopes(depth, block);
    }

    /// Ends each `goto`, now that all labels are known. It destroys what is alive only at its start.
    pub(super) fn connect_gotos(&mut self) {
        for (name, start) in std::mem::take(&mut self.jumps.gotos) {
            let label = self.jumps.labels.get(&name).copied();
            self.reopen(start.block, |this| match label {
                Some(label) => this.go_to(start.alive, label.alive, label.block),
                None => this.end_block(Op::Unreachable, &[], &[]),
            });
        }
    }

    fn return_statement(&mut self, value: Option<&Expr>) {
        let Some(value) = value else {
            return self.return_from_end();
        };
        let (abi, ty) = (self.abi, self.program.signature(self.key.function).result);
        let results = self.full_expression(|this| {
            match (&abi.result, this.result) {
                (Passing::Scalar(..), _) => return vec![this.bound_value(ty, value)],
                (_, Some(_)) if this.usage.named_result.is_some() => {}
                (_, Some(result)) => this.initialize(value, result),
                (Passing::Pieces(pieces), _) if !ty.is_void() => {
                    let (object, _) = this.source_of(value);
                    return this.load_pieces(object, pieces);
                }
                _ => this.effects(value),
            }
            Vec::new()
        });
        self.leave_function(&results);
    }

    /// Returns with no value. If the function has a result, that is unset, as it is with nvcc:
    /// real code forgets a `return` whose value nobody reads.
    pub(super) fn return_from_end(&mut self) {
        if self.is_reachable() {
            let types = self.module.module.symbols[self.builder.func.id()]
                .signature
                .results
                .clone();
            let results: Vec<_> = types.into_iter().map(|ty| self.build().unset(ty)).collect();
            self.leave_function(&results);
        }
    }
}

/// Only the user may tell ptxas not to unroll, so a pragma of the library's binds our own passes alone.
fn unroll_hint(unroll: Unroll, origin: FileOrigin) -> ir::Unroll {
    match unroll {
        Unroll::Full => ir::Unroll::Full,
        Unroll::Count(..=1) if origin == FileOrigin::BuiltIn => ir::Unroll::Done,
        Unroll::Count(..=1) => ir::Unroll::Never,
        Unroll::Count(count) => ir::Unroll::Count(count),
    }
}

/// Whether a jump from outside can land inside `statement`.
fn holds_label(program: &Program, statement: &Stmt, counts_cases: bool) -> bool {
    let counts_cases = counts_cases && !matches!(statement.kind, StmtKind::Switch { .. });
    let mut found = match statement.kind {
        StmtKind::Label(_) => true,
        StmtKind::Case(_) | StmtKind::Default => counts_cases,
        _ => false,
    };
    Node::Stmt(statement).for_each_child(program, &mut |child| {
        found = found
            || matches!(child, Node::Stmt(inner) if holds_label(program, inner, counts_cases));
    });
    found
}

fn has_destructible_temporary(program: &Program, node: Node) -> bool {
    use warpcc_sema::program::ExprKind::{Call, Construct, Temporary};
    let Node::Expr(expr) = node else { return false };
    let mut found = match &*expr.kind {
        Temporary { destructor, .. } => destructor.is_some(),
        Call(call) | Construct { call, .. } => !call.argument_destructors.is_empty(),
        _ => false,
    };
    node.for_each_child(program, &mut |child| {
        found = found || has_destructible_temporary(program, child)
    });
    found
}

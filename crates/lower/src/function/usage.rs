//! A first look at a body, to decide where each local variable should live.
//!
//! Most variables are set once and then only read. Those need no memory: their name simply stands
//! for the value. The rest get an `alloca`, which `sroa` and `mem2reg` later turn into registers.

use rustc_hash::FxHashSet;
use warpcc_sema::program::{Body, ExprKind, FunctionId, Node, Program, Stmt, StmtKind, VariableId};

use crate::abi::is_relocatable;
use crate::module::has_mutable_part;

#[derive(Default)]
pub struct Usage {
    /// The variables that are assigned to, or whose address is used.
    pub needs_memory: FxHashSet<VariableId>,
    /// The variables that are in scope at a label, so that a jump may skip their declaration.
    pub jumped_over: FxHashSet<VariableId>,
    /// The `const` arrays with constant initialisers. One read-only copy serves all threads.
    pub constant_tables: Vec<VariableId>,
    /// The local that every `return` copies. It is built in the result's place to begin with.
    pub named_result: Option<VariableId>,
    /// How many statements and expressions there are, which is near the number of values to come.
    pub node_count: usize,
}

impl Usage {
    pub fn of(program: &Program, function: FunctionId, body: &Body) -> Usage {
        let mut survey = Survey {
            program,
            usage: Usage::default(),
            in_scope: Vec::new(),
            marked: 0,
            switch_start: 0,
            returned: Vec::new(),
        };
        body.initializers
            .iter()
            .for_each(|(_, value)| survey.visit(Node::Expr(value)));
        body.statements
            .iter()
            .for_each(|statement| survey.visit(Node::Stmt(statement)));
        let result = program.signature(function).result.unqualified();
        let can_be_result = |&id: &VariableId| {
            let variable = &program[id];
            // The caller's object has no more alignment than its type.
            !variable.is_parameter
                && variable.requested_alignment.is_none()
                && variable.ty.unqualified() == result
                && !is_relocatable(program, result)
        };
        if let [first, rest @ ..] = &survey.returned[..]
            && rest.iter().all(|other| other == first)
        {
            survey.usage.named_result = first.filter(can_be_result);
        }
        survey.usage
    }
}

struct Survey<'a> {
    program: &'a Program,
    usage: Usage,
    in_scope: Vec<VariableId>,
    /// How many of `in_scope` a label has already marked as jumped over.
    marked: usize,
    /// How many of `in_scope` were declared before the innermost `switch`.
    switch_start: usize,
    /// For each `return`, the local object that it names.
    returned: Vec<Option<VariableId>>,
}

impl<'a> Survey<'a> {
    fn visit(&mut self, node: Node<'a>) {
        self.usage.node_count += 1;
        match node {
            Node::Expr(expr) => match &*expr.kind {
                ExprKind::Load(source) if matches!(*source.kind, ExprKind::Variable(_)) => {}
                &ExprKind::Variable(variable) => _ = self.usage.needs_memory.insert(variable),
                _ => self.visit_children(node),
            },
            Node::Stmt(statement) => self.visit_statement(statement),
        }
    }

    fn visit_children(&mut self, node: Node<'a>) {
        node.for_each_child(self.program, &mut |child| self.visit(child));
    }

    fn visit_statement(&mut self, statement: &'a Stmt) {
        let (outer_count, outer_switch_start) = (self.in_scope.len(), self.switch_start);
        match &statement.kind {
            &StmtKind::Declare(variable) => self.declare(variable),
            &StmtKind::Return { local, .. } => self.returned.push(local),
            StmtKind::Switch { .. } => self.switch_start = outer_count,
            StmtKind::Case(_) | StmtKind::Default => {
                self.usage
                    .jumped_over
                    .extend(self.in_scope.drain(self.switch_start..));
                self.marked = self.marked.min(self.in_scope.len());
            }
            StmtKind::Label(_) => {
                self.usage.jumped_over.extend(&self.in_scope[self.marked..]);
                self.marked = outer_count;
            }
            _ => {}
        }
        self.visit_children(Node::Stmt(statement));
        self.switch_start = outer_switch_start;
        if !matches!(statement.kind, StmtKind::Declare(_)) {
            self.in_scope.truncate(outer_count);
            self.marked = self.marked.min(self.in_scope.len());
        }
    }

    fn declare(&mut self, id: VariableId) {
        self.in_scope.push(id);
        let variable = &self.program[id];
        let is_plain_constant =
            variable.ty.is_const() && !variable.ty.is_volatile() && variable.destructor.is_none();
        let is_table = self.program.types.is_array(variable.ty)
            || variable.is_constexpr && self.program.types.is_class(variable.ty);
        if is_plain_constant
            && is_table
            && variable.initializer.is_some()
            && !has_mutable_part(self.program, variable.ty)
        {
            self.usage.constant_tables.push(id);
        }
        if variable.initializer.is_none() || variable.ty.is_volatile() {
            self.usage.needs_memory.insert(id);
        }
    }
}

//! The children of each node of a body, for walks that treat most nodes alike.

use super::{Call, Callee, Expr, ExprKind, Program, Stmt, StmtKind};

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Expr(&'a Expr),
    Stmt(&'a Stmt),
}

impl<'a> Node<'a> {
    /// Calls `visit` on each direct child. A declaration's child is its variable's initialiser.
    pub fn for_each_child(self, program: &'a Program, visit: &mut dyn FnMut(Node<'a>)) {
        match self {
            Node::Expr(expr) => expression_children(expr, visit),
            Node::Stmt(statement) => statement_children(statement, program, visit),
        }
    }
}

fn expression_children<'a>(expr: &'a Expr, visit: &mut dyn FnMut(Node<'a>)) {
    use ExprKind::*;
    if let Block { statements, .. } = &*expr.kind {
        statements
            .iter()
            .for_each(|statement| visit(Node::Stmt(statement)));
    }
    let mut visit = |child: &'a Expr| visit(Node::Expr(child));
    match &*expr.kind {
        Unknown | Integer(_) | Float(_) | String(_) | Zero | Uninitialized | FieldPointer(_)
        | MethodPointer(_) => {}
        Variable(_) | Function(_) | This | SpecialRegister(..) | SourceElement => {}
        Deref(only)
        | Load(only)
        | AddressOf(only)
        | Convert(_, only)
        | Unary(_, only)
        | DefaultMember(only) => visit(only),
        Field { object: only, .. }
        | Temporary { value: only, .. }
        | Delete { pointer: only, .. } => visit(only),
        Binary(_, left, right) | Compare(_, left, right) | PointerDifference(left, right) => {
            [left, right].into_iter().for_each(visit);
        }
        And(left, right) | Or(left, right) | Comma(left, right) => {
            [left, right].into_iter().for_each(visit)
        }
        MemberAt { object, pointer } => [object, pointer].into_iter().for_each(visit),
        PointerAdd { pointer, index, .. } => [pointer, index].into_iter().for_each(visit),
        Assign { target, value } | Update { target, value, .. } => {
            [target, value].into_iter().for_each(visit)
        }
        ArrayCopy { source, element } => [source, element].into_iter().for_each(visit),
        Conditional {
            condition,
            then,
            otherwise,
        } => [condition, then, otherwise].into_iter().for_each(visit),
        Call(call) | Construct { call, .. } => operands_of(call).for_each(visit),
        Builtin(_, arguments) => arguments.iter().for_each(visit),
        Aggregate(parts) => parts.iter().for_each(|(_, value)| visit(value)),
        Array { elements, filler } => elements.iter().chain(filler).for_each(visit),
        New {
            allocation,
            count,
            initializer,
        } => count
            .iter()
            .chain([allocation, initializer])
            .for_each(visit),
        Block { result, .. } => result.iter().for_each(visit),
    }
}

fn operands_of(call: &Call) -> impl Iterator<Item = &Expr> {
    let pointer = match &call.callee {
        Callee::Pointer(pointer) | Callee::MemberPointer(pointer) => Some(pointer),
        Callee::Direct(_) | Callee::Virtual(_) => None,
    };
    call.this.iter().chain(pointer).chain(&call.arguments)
}

fn statement_children<'a>(
    statement: &'a Stmt,
    program: &'a Program,
    visit: &mut dyn FnMut(Node<'a>),
) {
    use StmtKind::*;
    match &statement.kind {
        Case(_) | Default | Label(_) | Goto(_) | Break | Continue => {}
        Expr(expr) => visit(Node::Expr(expr)),
        Return { value, .. } => value.iter().map(Node::Expr).for_each(visit),
        Declare(variable) => program[*variable]
            .initializer
            .iter()
            .map(Node::Expr)
            .for_each(visit),
        Block(statements) => statements.iter().map(Node::Stmt).for_each(visit),
        If {
            condition,
            then,
            otherwise,
        } => {
            visit(Node::Expr(condition));
            [then]
                .into_iter()
                .chain(otherwise)
                .for_each(|branch| visit(Node::Stmt(branch)));
        }
        Loop(repeated) => {
            repeated
                .condition
                .iter()
                .for_each(|condition| visit(Node::Expr(condition)));
            for statement in repeated.prologue.iter().chain([&repeated.body]) {
                visit(Node::Stmt(statement));
            }
            repeated.step.iter().map(Node::Expr).for_each(visit);
        }
        Switch { value, body, .. } => [Node::Expr(value), Node::Stmt(body)]
            .into_iter()
            .for_each(visit),
        Asm(asm) => asm
            .outputs
            .iter()
            .chain(&asm.inputs)
            .for_each(|operand| visit(Node::Expr(&operand.value))),
    }
}

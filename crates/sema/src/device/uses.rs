//! Lists the functions and static variables that a piece of the typed tree refers to.

use crate::prelude::*;

#[derive(Clone, Copy)]
pub(crate) enum Use {
    /// A direct call, or its address.
    Function(FunctionId),
    /// A call through the virtual table, which needs no body of this function in particular.
    Virtual(FunctionId),
    /// A variable that is not automatic.
    Variable(VariableId),
    /// Something that only host code may hold.
    Unknown,
}

struct Collector<'a> {
    program: &'a Program,
    uses: Vec<(Use, Span)>,
}

pub(crate) fn uses_in_expr(program: &Program, expr: &Expr) -> Vec<(Use, Span)> {
    let mut collector = Collector {
        program,
        uses: Vec::new(),
    };
    collector.visit(Node::Expr(expr));
    collector.uses
}

pub(crate) fn uses_in_body(program: &Program, body: &Body) -> Vec<(Use, Span)> {
    let mut collector = Collector {
        program,
        uses: Vec::new(),
    };
    let initializers = body.initializers.iter().map(|(_, value)| Node::Expr(value));
    initializers
        .chain(body.statements.iter().map(Node::Stmt))
        .for_each(|node| collector.visit(node));
    collector.uses.extend(
        body.destructors
            .iter()
            .map(|&(_, destructor)| (Use::Function(destructor), program[destructor].span)),
    );
    collector.uses
}

impl<'a> Collector<'a> {
    fn visit(&mut self, node: Node<'a>) {
        match node {
            Node::Expr(expr) => self.note_expr(expr),
            Node::Stmt(&Stmt {
                kind: StmtKind::Declare(variable),
                span,
            }) => self.note_functions(self.program[variable].destructor, span),
            Node::Stmt(_) => {}
        }
        node.for_each_child(self.program, &mut |child| self.visit(child));
    }

    fn note_functions(&mut self, functions: impl IntoIterator<Item = FunctionId>, span: Span) {
        self.uses.extend(
            functions
                .into_iter()
                .map(|function| (Use::Function(function), span)),
        );
    }

    fn note_expr(&mut self, expr: &Expr) {
        let span = expr.span;
        match &*expr.kind {
            ExprKind::Unknown => self.uses.push((Use::Unknown, span)),
            ExprKind::Variable(variable)
                if self.program[*variable].storage != Storage::Automatic =>
            {
                self.uses.push((Use::Variable(*variable), span))
            }
            ExprKind::MethodPointer(function) if self.program[*function].is_virtual => {
                self.uses.push((Use::Virtual(*function), span))
            }
            ExprKind::Function(function) | ExprKind::MethodPointer(function) => {
                self.note_functions([*function], span)
            }
            ExprKind::Temporary { destructor, .. } => self.note_functions(*destructor, span),
            ExprKind::Delete {
                destructor,
                deallocator,
                ..
            } => self.note_functions(destructor.iter().chain([deallocator]).copied(), span),
            ExprKind::Call(call) | ExprKind::Construct { call, .. } => {
                match call.callee {
                    Callee::Direct(function) => self.note_functions([function], span),
                    Callee::Virtual(function) => self.uses.push((Use::Virtual(function), span)),
                    Callee::Pointer(_) | Callee::MemberPointer(_) => {}
                }
                self.note_functions(
                    call.argument_destructors
                        .iter()
                        .map(|&(_, destructor)| destructor),
                    span,
                );
            }
            _ => {}
        }
    }
}

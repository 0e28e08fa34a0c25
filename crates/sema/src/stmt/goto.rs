//! A `goto` may not skip the initialiser of a variable that is in scope at its label.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::prelude::*;

/// A walk over a body, in which time passes with each node.
#[derive(Default)]
struct Walk {
    time: usize,
    /// Each variable with an initialiser, and the times at which it is in scope.
    variables: Vec<(VariableId, Range<usize>)>,
    /// Which of those are in scope now, innermost last.
    in_scope: Vec<usize>,
    /// The innermost one at each label. Whoever sees it sees all the others there.
    labels: FxHashMap<Symbol, Option<usize>>,
    gotos: Vec<(Symbol, Span, usize)>,
}

impl Sema<'_> {
    /// The errors of the `goto`s among `statements`, which are a whole body.
    pub(super) fn faulty_gotos(&self, statements: &[Stmt]) -> Vec<Diagnostic> {
        let mut walk = Walk::default();
        for statement in statements {
            walk.visit(&self.program, Node::Stmt(statement));
        }
        let fault = |&(label, span, time): &(Symbol, Span, usize)| {
            let (variable, scope) = &walk.variables[(*walk.labels.get(&label)?)?];
            (!scope.contains(&time)).then(|| {
                let name = self.show(*variable);
                let error = error!(span, "this `goto` skips the initialiser of `{name}`");
                *noted(error, self.program[*variable].span, "it is declared here")
            })
        };
        walk.gotos.iter().filter_map(fault).collect()
    }
}

impl Walk {
    fn visit(&mut self, program: &Program, node: Node<'_>) {
        self.time += 1;
        let outer = self.in_scope.len();
        node.for_each_child(program, &mut |child| self.visit(program, child));
        for ended in self.in_scope.drain(outer..) {
            self.variables[ended].1.end = self.time + 1;
        }
        let Node::Stmt(statement) = node else { return };
        match statement.kind {
            StmtKind::Declare(variable) if program[variable].initializer.is_some() => {
                self.in_scope.push(self.variables.len());
                self.variables.push((variable, self.time + 1..usize::MAX));
            }
            StmtKind::Label(name) => _ = self.labels.insert(name, self.in_scope.last().copied()),
            StmtKind::Goto(name) => self.gotos.push((name, statement.span, self.time)),
            _ => {}
        }
    }
}

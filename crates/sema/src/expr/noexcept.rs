//! The `noexcept` operator. A function's own condition is evaluated only when this asks for it.

use crate::class::Synthesized;
use crate::declare::FunctionSource;
use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn check_noexcept(&mut self, operand: &ast::Expr, span: Span) -> Checked<Expr> {
        // The destructor of the result counts too.
        let value = self.unevaluated(|sema| {
            let value = sema.check_expr(operand)?;
            sema.discard(value)
        })?;
        Ok(Expr::integer(
            self.is_noexcept(&value)?.into(),
            Type::BOOL,
            span,
        ))
    }

    /// The type that `function` has when it is named but not called, with its `noexcept`.
    pub(crate) fn type_as_value(&mut self, function: FunctionId) -> Type {
        let Function { ty, span, .. } = self.program[function];
        let is_noexcept = self.nested(span, |sema| sema.never_throws(function)) == Ok(true);
        self.types_mut().with_noexcept(ty, is_noexcept)
    }

    pub(crate) fn is_noexcept(&mut self, expr: &Expr) -> Checked<bool> {
        let mut callees = Vec::new();
        Ok(self.find_callees(Node::Expr(expr), &mut callees) && self.none_throws(callees)?)
    }

    fn is_body_noexcept(&mut self, body: &Body) -> Checked<bool> {
        let mut callees: Vec<FunctionId> = body.destructors.iter().map(|it| it.1).collect();
        let initializers = body.initializers.iter().map(|(_, value)| Node::Expr(value));
        let mut nodes = initializers.chain(body.statements.iter().map(Node::Stmt));
        Ok(nodes.all(|node| self.find_callees(node, &mut callees)) && self.none_throws(callees)?)
    }

    /// Lists the functions that `node` calls. Returns false if it calls a pointer that may throw.
    fn find_callees(&self, node: Node<'_>, callees: &mut Vec<FunctionId>) -> bool {
        let mut is_safe = true;
        match node {
            Node::Expr(expr) => match &*expr.kind {
                ExprKind::Call(call) | ExprKind::Construct { call, .. } => {
                    callees.extend(call.argument_destructors.iter().map(|it| it.1));
                    match &call.callee {
                        Callee::Direct(callee) | Callee::Virtual(callee) => callees.push(*callee),
                        Callee::Pointer(pointer) | Callee::MemberPointer(pointer) => {
                            is_safe = self.points_to_noexcept(pointer.ty)
                        }
                    }
                }
                ExprKind::Temporary { destructor, .. } | ExprKind::Delete { destructor, .. } => {
                    callees.extend(destructor)
                }
                _ => {}
            },
            Node::Stmt(_) => {}
        }
        node.for_each_child(&self.program, &mut |child| {
            is_safe &= self.find_callees(child, callees)
        });
        is_safe
    }

    fn points_to_noexcept(&self, pointer: Type) -> bool {
        match *self.types().kind(pointer) {
            TypeKind::Pointer(target) | TypeKind::MemberPointer { member: target, .. } => {
                (self.types().signature(target)).is_some_and(|it| it.is_noexcept)
            }
            _ => false,
        }
    }

    fn none_throws(&mut self, functions: Vec<FunctionId>) -> Checked<bool> {
        for function in functions {
            let span = self.program[function].span;
            if !self.nested(span, |sema| sema.never_throws(function))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn never_throws(&mut self, function: FunctionId) -> Checked<bool> {
        if let Some(FunctionSource { syntax, place }) =
            self.functions[function].declarations.first().cloned()
            && let Some(signature) = syntax.init.declarator.function()
            && let ast::Noexcept::If(condition) = &signature.noexcept
        {
            return self.at(place, |sema| {
                if let Function {
                    has_this: true,
                    parent: Parent::Class(class),
                    ..
                } = sema.program[function]
                {
                    let qualifiers = sema.program.signature(function).this_qualifiers;
                    sema.cx.this_type = Some(sema.program[class].ty.with(qualifiers));
                }
                sema.cx.place.scope = sema.new_scope(ScopeKind::Block, place.scope);
                sema.declare_parameters(&signature.parameters)?;
                sema.rechecking(condition.span, |sema| sema.constant_condition(condition))
            });
        }
        let info = &self.functions[function];
        match info.synthesized {
            _ if info.is_noexcept => Ok(true),
            // What the compiler writes throws only if something that it calls does.
            Some(Synthesized::Special(_)) => match self.function_body(function) {
                Some(body) => self.is_body_noexcept(&body),
                None => Ok(true),
            },
            Some(Synthesized::ClosureInvoker(target) | Synthesized::Inherited(target)) => {
                self.never_throws(target)
            }
            Some(_) => Ok(true),
            None => Ok(self.program[function].name == Name::Destructor),
        }
    }
}

//! `new` and `delete`.

use ast::BinaryOp::{Add, Multiply, Subtract};
use smallvec::SmallVec;

use super::Overloads;
use crate::convert::{Initializer, Request};
use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn check_new(&mut self, new: &ast::New, span: Span) -> Checked<Expr> {
        let placement = self.check_operands(&new.placement)?;
        let initializer = self.check_initializer(new.initializer.as_ref())?;
        let declared = self.resolve_type(&new.ty)?;
        let ty = self.deduce_placeholder(declared, &initializer, span)?;
        let pointer = self.types_mut().pointer_to(ty);
        if self.cx.is_host {
            // Only the constructor that runs and the type of the result matter.
            _ = new.count.as_ref().map(|count| self.check_expr(count));
            _ = self.initialize(ty, initializer, span);
            return Ok(Expr::prvalue(ExprKind::Unknown, pointer, span));
        }
        if matches!(initializer, Initializer::Default) && self.needs_initializer(ty) {
            fail!(span, "a new `{}` must be initialised", self.show(ty));
        }
        let size = self.checked_size_of(ty, span)?;
        let size = self.size_constant(size, span);
        let Some(count) = &new.count else {
            let allocation = self.allocate("new", new.is_global, ty, size, placement)?;
            return Ok(Expr::prvalue(
                ExprKind::New {
                    allocation,
                    count: None,
                    initializer: self.initialize(ty, initializer, span)?,
                },
                pointer,
                span,
            ));
        };
        let count = self.check_expr(count)?;
        let count = self.convert_to_integral(count)?;
        let mut statements = Vec::new();
        let is_listed = !initializer.operands().is_empty();
        let length = if is_listed {
            Some(self.integer_value(count.clone()).or_else(|_| {
                unsupported(
                    span,
                    "`new[]` with initialisers and a count that is not constant",
                )
            })?)
        } else {
            None
        };
        let count = self.hidden_variable(self.size_type(), count.into(), &mut statements)?;
        let cookie = if placement.is_empty() {
            self.cookie_size(ty, span)?
        } else {
            0
        };
        let size = self.binary(Multiply, size, count.clone(), span)?;
        let size = self.binary(Add, size, self.size_constant(cookie, span), span)?;
        let allocation = self.allocate("new[]", new.is_global, ty, size, placement)?;
        // With a list, the new object is one whole array.
        let (made, repeats) = match length.and_then(|length| u32::try_from(length).ok()) {
            Some(length) => (self.types_mut().array_of(ty, Some(length.into())), None),
            None => (ty, Some(self.rvalue(count.clone())?)),
        };
        let initializer = self.initialize(made, initializer, span)?;
        let to_made = self.types_mut().pointer_to(made);
        let make = |allocation| {
            let kind = ExprKind::New {
                allocation,
                count: repeats,
                initializer,
            };
            Expr::prvalue(kind, to_made, span)
        };
        let first = match cookie {
            0 => make(allocation),
            _ => self.make_after_cookie(allocation, cookie, count, make, &mut statements)?,
        };
        let result = Some(self.retyped(first, pointer));
        Ok(Expr::prvalue(
            ExprKind::Block { statements, result },
            pointer,
            span,
        ))
    }

    /// Unless `allocation` gives null, stores `count` in the cookie and has `make` put the elements
    /// after it. Returns the address of the first, or null.
    fn make_after_cookie(
        &mut self,
        allocation: Expr,
        cookie: u64,
        count: Expr,
        make: impl FnOnce(Expr) -> Expr,
        statements: &mut Vec<Stmt>,
    ) -> Checked<Expr> {
        let span = allocation.span;
        let variable = self.hidden_variable(Type::AUTO, allocation.into(), statements)?;
        let address = self.rvalue(variable.clone())?;
        let first = self.offset_by(address.clone(), Add, cookie)?;
        let slot = self.stored_count(address.clone())?;
        let steps = [
            self.assignment(None, variable, first.into(), span)?,
            self.assignment(None, slot, count.into(), span)?,
            make(address.clone()),
        ];
        let statement = |kind| Stmt { kind, span };
        let mut then = Vec::new();
        for step in steps {
            then.push(statement(StmtKind::Expr(self.discard(step)?)));
        }
        statements.push(statement(StmtKind::If {
            condition: self.convert_to_condition(address.clone())?,
            then: Box::new(statement(StmtKind::Block(then))),
            otherwise: None,
        }));
        Ok(address)
    }

    /// An array whose elements must be destroyed keeps its length in this many bytes before it.
    fn cookie_size(&mut self, element: Type, span: Span) -> Checked<u64> {
        let destructor = self.destructor_of(element, span)?;
        Ok(destructor.map_or(0, |_| {
            self.program
                .size_of(self.size_type())
                .max(self.program.align_of(element))
        }))
    }

    /// `pointer` moved by `bytes`, as a `void*`.
    pub(super) fn offset_by(
        &mut self,
        pointer: Expr,
        direction: ast::BinaryOp,
        bytes: u64,
    ) -> Checked<Expr> {
        let (span, to_char, to_void) = (
            pointer.span,
            self.types_mut().pointer_to(Type::CHAR),
            self.types_mut().pointer_to(Type::VOID),
        );
        let moved = self.binary(
            direction,
            self.retyped(pointer, to_char),
            self.size_constant(bytes, span),
            span,
        )?;
        Ok(self.retyped(moved, to_void))
    }

    /// The lvalue that holds the length of the array at `first`.
    fn stored_count(&mut self, first: Expr) -> Checked<Expr> {
        let (span, size_type) = (first.span, self.size_type());
        let to_size = self.types_mut().pointer_to(size_type);
        self.subscript(
            self.retyped(first, to_size),
            Expr::integer(-1, Type::INT, span).into(),
            span,
        )
    }

    fn allocate(
        &mut self,
        operator: &'static str,
        is_global: bool,
        ty: Type,
        size: Expr,
        placement: Vec<Operand>,
    ) -> Checked<Expr> {
        let (name, span) = (Name::Operator(operator), size.span);
        let functions = self.allocation_functions(name, is_global, ty, span)?;
        self.call_overloads(
            &Overloads {
                functions,
                ..Overloads::named(name, span)
            },
            &[vec![size.into()], placement].concat(),
            span,
        )
    }

    /// The class's own `operator new` or `operator delete`, or else the global ones.
    fn allocation_functions(
        &mut self,
        name: Name,
        is_global: bool,
        ty: Type,
        span: Span,
    ) -> Checked<SmallVec<[Entity; 2]>> {
        let own = if is_global {
            SmallVec::new()
        } else {
            self.members_of(&self.imaginary(ty, span), name, span)?
        };
        if !own.is_empty() {
            return Ok(own);
        }
        let found = self.lookup_in_namespace(NamespaceId::GLOBAL, name, Want::Anything);
        self.select(&found, None, name, span)?;
        Ok(found.entities)
    }

    pub(super) fn check_delete(
        &mut self,
        is_global: bool,
        is_array: bool,
        operand: &ast::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let pointer = self.check_expr(operand)?;
        let pointer = self.rvalue(pointer)?;
        let Some(ty) = self.types().pointee(pointer.ty) else {
            fail!(
                span,
                "only a pointer can be deleted, not `{}`",
                self.show(pointer.ty)
            );
        };
        if !ty.is_void() {
            self.require_complete(ty, span)?;
        }
        let destructor = self.destructor_of(ty, span)?;
        if destructor.is_some() && self.types().is_array(ty) {
            return unsupported(
                span,
                "`delete[]` of arrays whose elements have a destructor",
            );
        }
        let name = Name::Operator(if is_array { "delete[]" } else { "delete" });
        let functions = self.allocation_functions(name, is_global, ty, span)?;
        let address = self.types_mut().pointer_to(Type::VOID);
        let deallocator = self
            .resolve_overloads(
                &functions,
                &Request::new(name, &[self.imaginary(address, span).into()], span),
            )
            .or_else(|error| {
                self.usual_deallocator(&functions)
                    .filter(|_| !is_array)
                    .ok_or(error)
            })?;
        self.use_function(deallocator, span)?;
        if let Some(destructor) = destructor.filter(|_| is_array) {
            let cookie = self.cookie_size(ty, span)?;
            return self.delete_array(pointer, destructor, deallocator, cookie);
        }
        Ok(Expr::prvalue(
            ExprKind::Delete {
                pointer,
                destructor,
                deallocator,
                is_global,
            },
            Type::VOID,
            span,
        ))
    }

    /// The member `operator delete` that `class` declares or inherits.
    pub(crate) fn own_deallocator(&mut self, class: ClassId, span: Span) -> Option<FunctionId> {
        let object = self.imaginary(self.program[class].ty, span);
        let functions = self
            .members_of(&object, Name::Operator("delete"), span)
            .ok()?;
        self.usual_deallocator(&functions)
    }

    /// The one that takes just the address, or else the one that takes the size as well.
    fn usual_deallocator(&self, functions: &[Entity]) -> Option<FunctionId> {
        let taking = |extra: &[Type]| {
            functions.iter().find_map(|entity| match *entity {
                Entity::Function(id)
                    if self.program.signature(id).parameters.get(1..) == Some(extra) =>
                {
                    Some(id)
                }
                _ => None,
            })
        };
        taking(&[]).or_else(|| taking(&[self.size_type()]))
    }

    /// Destroys the elements, last first, and frees the memory from its cookie on.
    fn delete_array(
        &mut self,
        pointer: Expr,
        destructor: FunctionId,
        deallocator: FunctionId,
        cookie: u64,
    ) -> Checked<Expr> {
        let span = pointer.span;
        let statement = |kind| Stmt { kind, span };
        let (mut statements, mut deletion) = (Vec::new(), Vec::new());
        let first = self
            .hidden_variable(Type::AUTO, pointer.into(), &mut statements)
            .and_then(|it| self.rvalue(it))?;
        let count = self.stored_count(first.clone())?;
        let index = self.hidden_variable(Type::AUTO, count.into(), &mut deletion)?;
        let condition = self
            .unary(ast::UnaryOp::PostDecrement, index.clone(), span)
            .and_then(|it| self.convert_to_condition(it))?;
        let element = self.subscript(first.clone(), index.into(), span)?;
        let body = statement(StmtKind::Expr(self.call_function(
            destructor,
            Some(element),
            &[],
            false,
            span,
        )?));
        deletion.push(statement(StmtKind::Loop(Box::new(Loop {
            prologue: Vec::new(),
            condition: Some(condition),
            tests_first: true,
            body,
            step: None,
            unroll: None,
        }))));
        let start = self.offset_by(first.clone(), Subtract, cookie)?;
        deletion.push(statement(StmtKind::Expr(self.call_function(
            deallocator,
            None,
            &[start.into()],
            false,
            span,
        )?)));
        let then = Box::new(statement(StmtKind::Block(deletion)));
        statements.push(statement(StmtKind::If {
            condition: self.convert_to_condition(first)?,
            then,
            otherwise: None,
        }));
        Ok(Expr::prvalue(
            ExprKind::Block {
                statements,
                result: None,
            },
            Type::VOID,
            span,
        ))
    }
}

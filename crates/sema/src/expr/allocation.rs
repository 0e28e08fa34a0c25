//! `new` and `delete`.

use smallvec::SmallVec;

use super::{List, Overloads};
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
            _ = self.initialize(ty, initializer, span);
            return Ok(Expr::prvalue(ExprKind::Unknown, pointer, span));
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
        if placement.is_empty() && self.destructor_of(ty, span)?.is_some() {
            return unsupported(span, "`new[]` of a type that has a destructor");
        }
        let count = self.check_expr(count)?;
        let count = self.to_integral(count)?;
        if let (Initializer::DirectList(list), [_, ..]) = (&initializer, initializer.operands()) {
            return self.new_array_from_list(new, ty, count, list, placement);
        }
        // The count is needed twice, so it goes into a variable.
        let saved = self.new_local(None, self.size_type(), span);
        self.program[saved].initializer = Some(self.convert_scalar(count, self.size_type())?);
        let count = self
            .variable_expr(saved, span)
            .and_then(|count| self.rvalue(count))?;
        let size = self.binary(ast::BinaryOp::Multiply, size, count.clone(), span)?;
        let allocation = self.allocate("new[]", new.is_global, ty, size, placement)?;
        let result = Expr::prvalue(
            ExprKind::New {
                allocation,
                count: Some(count),
                initializer: self.initialize(ty, initializer, span)?,
            },
            pointer,
            span,
        );
        Ok(Expr::prvalue(
            ExprKind::Block {
                statements: vec![Stmt {
                    kind: StmtKind::Declare(saved),
                    span,
                }],
                result: Some(result),
            },
            pointer,
            span,
        ))
    }

    /// `new T[3]{a, b, c}` makes one object of array type.
    fn new_array_from_list(
        &mut self,
        new: &ast::New,
        element: Type,
        count: Expr,
        list: &Rc<List>,
        placement: Vec<Operand>,
    ) -> Checked<Expr> {
        let span = list.span;
        let Some(length) = self
            .integer_value(count)
            .ok()
            .and_then(|length| u32::try_from(length).ok())
        else {
            return unsupported(
                span,
                "`new[]` with initialisers and a count that is not constant",
            );
        };
        let array = self.types_mut().array_of(element, Some(length.into()));
        let allocation = self.allocate(
            "new[]",
            new.is_global,
            element,
            self.size_constant(self.program.size_of(array), span),
            placement,
        )?;
        let initializer = self.initialize(array, Initializer::DirectList(list.clone()), span)?;
        let (to_array, to_element) = (
            self.types_mut().pointer_to(array),
            self.types_mut().pointer_to(element),
        );
        Ok(self.retyped(
            Expr::prvalue(
                ExprKind::New {
                    allocation,
                    count: None,
                    initializer,
                },
                to_array,
                span,
            ),
            to_element,
        ))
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
        if is_array && destructor.is_some() {
            return unsupported(span, "`delete[]` of a type that has a destructor");
        }
        let name = Name::Operator(if is_array { "delete[]" } else { "delete" });
        let functions = self.allocation_functions(name, is_global, ty, span)?;
        let address = self.types_mut().pointer_to(Type::VOID);
        let deallocator = self.resolve_overloads(
            &functions,
            &Request::new(name, &[self.imaginary(address, span).into()], span),
        )?;
        self.use_function(deallocator, span)?;
        Ok(Expr::prvalue(
            ExprKind::Delete {
                pointer,
                destructor,
                deallocator,
            },
            Type::VOID,
            span,
        ))
    }
}

//! Calls: of functions, members, pointers and objects; and the launch of a kernel.

use super::Overloads;
use crate::class::SpecialMember;
use crate::convert::{Initializer, Request};
use crate::host::Operation;
use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn check_call(
        &mut self,
        callee: &ast::Expr,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Checked<Expr> {
        let arguments = self.check_operands(arguments)?;
        let unknown_before = self.uses.unknown;
        let call = self.call_written(callee, &arguments, span);
        if let (Err(error), true) = (&call, self.cx.is_host) {
            self.host_log.note_skipped(callee.span, error.clone());
            // As in `std::make_optional<T>(arguments)`.
            if let ast::ExprKind::Name(name) = &callee.kind
                && name.last.arguments.is_some()
                && self.uses.unknown != unknown_before
            {
                self.note_unread_name(name);
                if !arguments.iter().any(Operand::is_unknown) {
                    self.note_construction(&arguments, span);
                }
            }
            return Ok(self.absorb(&arguments, span));
        }
        call
    }

    fn call_written(
        &mut self,
        callee: &ast::Expr,
        arguments: &[Operand],
        span: Span,
    ) -> Checked<Expr> {
        use ast::{BinaryOp, ExprKind as Written};
        let callee = match &callee.kind {
            Written::Name(name) => match self.check_name(name, true) {
                Ok(callee) => callee,
                // The parser could not tell that the name is a type, as in `Ts::Inner(x)...`.
                Err(error) => {
                    let ty = self
                        .resolve_named_type(name, Want::Anything)
                        .map_err(|_| error)?;
                    return self.construct(ty, Initializer::Direct(arguments.to_vec()), span);
                }
            },
            Written::Member {
                object,
                is_arrow,
                name,
            } if matches!(name.last.kind, ast::NamePartKind::Destructor(_)) => {
                let object = self.member_object(object, *is_arrow)?;
                if !self.types().is_class(object.ty) {
                    return self.discard(object);
                }
                self.member_of(object, name, span)?
            }
            Written::Member {
                object,
                is_arrow,
                name,
            } if self.cx.is_host => {
                let object = self.member_object(object, *is_arrow)?;
                self.member_of(object.clone(), name, callee.span)
                    .inspect_err(|_| self.note_unread_member(&object, name, arguments))?
            }
            Written::Paren(inner)
                if let Written::Binary(
                    op @ (BinaryOp::DotStar | BinaryOp::ArrowStar),
                    object,
                    pointer,
                ) = &inner.kind =>
            {
                let (object, pointer) = (
                    self.member_object(object, *op == BinaryOp::ArrowStar)?,
                    self.check_expr(pointer)?,
                );
                let (object, pointer, member) = self.member_pointer_operands(object, pointer)?;
                if self.types().is_function(member) {
                    let call = Call {
                        this: Some(object),
                        ..self.prepare_call(
                            Callee::MemberPointer(pointer),
                            member,
                            arguments,
                            span,
                        )?
                    };
                    return self.finish_call(call, member, span);
                }
                self.member_at(object, pointer, span)?.into()
            }
            _ => self.check_operand(callee)?,
        };
        self.call_operand(&callee, arguments, span)
    }

    pub(crate) fn call_operand(
        &mut self,
        callee: &Operand,
        arguments: &[Operand],
        span: Span,
    ) -> Checked<Expr> {
        let Operand::Overloads(overloads) = callee else {
            let callee = self.value_of(callee)?;
            return self.call_value(callee, arguments, span);
        };
        if !overloads.is_open {
            return self.call_overloads(overloads, arguments, span);
        }
        let mut overloads = (**overloads).clone();
        self.add_associated_functions(overloads.name, arguments, &mut overloads.functions);
        if !overloads.functions.is_empty() {
            return self.call_overloads(&overloads, arguments, span);
        }
        if let Some(call) = self.call_builtin(overloads.name, arguments, span) {
            return call;
        }
        // A template may test for a function that only its arguments could bring.
        let undecided = self.uses.undecided;
        let found = self.lookup(overloads.name, Want::Anything);
        let error = self
            .select(&found, None, overloads.name, overloads.span)
            .err()
            .unwrap_or_else(|| self.undeclared(None, overloads.name, overloads.span));
        self.uses.undecided = undecided;
        self.note_unresolved(&overloads, &error);
        Err(error)
    }

    /// Calls a pointer to a function, or an object.
    pub(crate) fn call_value(
        &mut self,
        callee: Expr,
        arguments: &[Operand],
        span: Span,
    ) -> Checked<Expr> {
        if self.types().is_class(callee.ty) {
            let name = Name::Operator("()");
            let functions = self.members_of(&callee, name, span)?;
            if !functions.is_empty() {
                return self.call_overloads(
                    &Overloads {
                        functions,
                        object: Some(callee),
                        ..Overloads::named(name, span)
                    },
                    arguments,
                    span,
                );
            }
        }
        if let ExprKind::Function(function) = *callee.kind {
            return self.call_function(function, None, arguments, false, span);
        }
        if callee.ty == Type::UNKNOWN {
            self.note_operation(Operation::Call, arguments, span);
        }
        let targets = self.conversion_targets(&callee).into_iter();
        let Some((pointer, function)) = targets
            .filter_map(|ty| Some((ty, self.types().pointee(ty)?)))
            .find(|(_, it)| self.types().is_function(*it))
        else {
            fail!(callee.span, "`{}` is not a function", self.show(callee.ty));
        };
        let pointer = self.copy_initialize(pointer, &callee.into())?;
        let call = self.prepare_call(Callee::Pointer(pointer), function, arguments, span)?;
        self.finish_call(call, function, span)
    }

    pub(crate) fn call_overloads(
        &mut self,
        overloads: &Overloads,
        arguments: &[Operand],
        span: Span,
    ) -> Checked<Expr> {
        self.doubts.result_is_unknown = false;
        let function = self
            .choose_function(overloads, arguments, span)
            .inspect_err(|error| self.note_unresolved(overloads, error))?;
        if std::mem::take(&mut self.doubts.result_is_unknown) {
            return Ok(Expr::unknown(span));
        }
        if self.program[function].space == ExecutionSpace::Kernel && !self.cx.is_unevaluated {
            fail!(
                span,
                "kernel `{}` cannot be called; it is launched with `<<<...>>>`",
                self.show(function)
            );
        }
        // Lookup has checked only that some overload is in reach.
        if let Function {
            access: Access::Private,
            parent: Parent::Class(owner),
            name,
            ..
        } = self.program[function]
        {
            self.check_access(owner, Access::Private, name, span)?;
        }
        let object = match (&overloads.object, &self.program[function]) {
            (
                None,
                &Function {
                    has_this: true,
                    parent: Parent::Class(class),
                    ..
                },
            ) => match self.implicit_object(class, span) {
                Some(object) => Some(object?),
                None => fail!(
                    overloads.span,
                    "`{}` is not static, so it needs an object",
                    self.show(function)
                ),
            },
            (object, _) => object.clone(),
        };
        self.call_function(function, object, arguments, !overloads.is_qualified, span)
    }

    fn choose_function(
        &mut self,
        overloads: &Overloads,
        arguments: &[Operand],
        span: Span,
    ) -> Checked<FunctionId> {
        self.host_log.note_settled(overloads);
        // With one candidate, converting the arguments tells whatever ranking them would.
        if let (&[Entity::Function(only)], None) =
            (&overloads.functions[..], &overloads.template_arguments)
            && self.program.signature(only).parameters.len() == arguments.len()
            && !self.is_constrained(only)
        {
            return Ok(only);
        }
        let is_member = |entity: &Entity| match *entity {
            Entity::Function(function) => matches!(self.program[function].parent, Parent::Class(_)),
            Entity::Template(template) => matches!(self.program[template].parent, Parent::Class(_)),
            _ => false,
        };
        let this = self
            .cx
            .this_type
            .filter(|_| overloads.functions.iter().any(is_member))
            .map(|ty| Expr::lvalue(ExprKind::Unknown, ty, span));
        let request = Request {
            object: overloads.object.as_ref().or(this.as_ref()),
            template_arguments: overloads.template_arguments.as_deref(),
            ..Request::new(overloads.name, arguments, span)
        };
        self.resolve_overloads(&overloads.functions, &request)
    }

    /// Calls `function`, which overload resolution has chosen.
    pub(crate) fn call_function(
        &mut self,
        function: FunctionId,
        object: Option<Expr>,
        arguments: &[Operand],
        may_dispatch: bool,
        span: Span,
    ) -> Checked<Expr> {
        self.use_function(function, span)?;
        self.result_type(function, span)?;
        let Function {
            ty,
            has_this,
            parent,
            is_virtual,
            ..
        } = self.program[function];
        if self.is_printf(function) {
            return self.call_printf(arguments, span);
        }
        let callee = if is_virtual && may_dispatch {
            Callee::Virtual(function)
        } else {
            Callee::Direct(function)
        };
        let mut call = self.prepare_call(callee, ty, arguments, span)?;
        let (Some(object), Parent::Class(class)) = (object, parent) else {
            return self.finish_call(call, ty, span);
        };
        if !has_this {
            let result = self.finish_call(call, ty, span)?;
            return self.after_evaluating(object, result);
        }
        if self.program[function].name != Name::Destructor
            && self.object_conversion(&object, function).is_none()
        {
            fail!(
                span,
                "`{}` cannot be called on this `{}`",
                self.show_signature(function),
                self.show(object.ty)
            );
        }
        if self.program[class].is_complete {
            self.require_complete(self.program[class].ty, span)?;
        }
        let object = self.materialize(object)?;
        let object = self.convert_to_base(object, class)?;
        match self.trivial_member(function) {
            Some(SpecialMember::Destructor) => self.discard(object),
            Some(_) => self.trivial_assignment(object, call.arguments.swap_remove(0), span),
            None => self.finish_call(
                Call {
                    this: Some(object),
                    ..call
                },
                ty,
                span,
            ),
        }
    }

    /// Initialises the parameters of a function of type `ty`.
    pub(crate) fn prepare_call(
        &mut self,
        callee: Callee,
        ty: Type,
        operands: &[Operand],
        span: Span,
    ) -> Checked<Call> {
        let signature = self
            .types()
            .signature(ty)
            .expect("only functions are called")
            .clone();
        let mut call = Call {
            callee,
            this: None,
            arguments: Vec::with_capacity(signature.parameters.len()),
            argument_destructors: Vec::new(),
            is_assignment: false,
        };
        for (index, &parameter) in signature.parameters.iter().enumerate() {
            let argument = match (operands.get(index), &call.callee) {
                (Some(operand), _) => self.copy_initialize(parameter, operand)?,
                (None, &(Callee::Direct(function) | Callee::Virtual(function))) => {
                    self.nested(span, |sema| sema.default_argument(function, index, span))?
                }
                (None, _) => fail!(
                    span,
                    "too few arguments: this function takes {}",
                    signature.parameters.len()
                ),
            };
            call.argument_destructors.extend(
                self.destructor_of(parameter, span)?
                    .map(|destructor| (index, destructor)),
            );
            call.arguments.push(argument);
        }
        for extra in operands.iter().skip(signature.parameters.len()) {
            if !signature.is_variadic {
                fail!(
                    extra.span(),
                    "too many arguments: this function takes {}",
                    signature.parameters.len()
                );
            }
            let value = self.value_of(extra)?;
            call.arguments.push(self.promote_variadic(value)?);
        }
        Ok(call)
    }

    fn finish_call(&mut self, call: Call, function_type: Type, span: Span) -> Checked<Expr> {
        let result = self
            .types()
            .signature(function_type)
            .map_or(Type::UNKNOWN, |signature| signature.result);
        let (ty, category) = self.split_reference(result);
        if category == Category::Prvalue && !ty.is_void() && !self.cx.is_unevaluated {
            self.require_complete(ty, span)?;
        }
        Ok(self.fold_if_immediate(Expr::new(
            ExprKind::Call(Box::new(call)),
            ty,
            category,
            span,
        )))
    }

    /// `expr` as its value, if it calls a `consteval` function or constructor.
    pub(crate) fn fold_if_immediate(&mut self, expr: Expr) -> Expr {
        let (ExprKind::Call(call) | ExprKind::Construct { call, .. }) = &*expr.kind else {
            return expr;
        };
        let is_consteval = |function: FunctionId| self.functions[function].is_consteval;
        let is_immediate = matches!(call.callee, Callee::Direct(callee) if is_consteval(callee))
            && !self.cx.function.is_some_and(is_consteval)
            && !self.cx.is_unevaluated;
        // A `consteval` call that is not constant by itself may be part of one that is.
        if is_immediate && !expr.is_glvalue() && !expr.ty.is_void() {
            return self.fold(&expr).unwrap_or(expr);
        }
        expr
    }

    /// `kernel<<<configuration>>>(arguments)`, of which only the choice of kernel matters.
    pub(super) fn check_launch(
        &mut self,
        kernel: &ast::Expr,
        configuration: &[ast::Expr],
        arguments: &[ast::Expr],
        span: Span,
    ) -> Checked<Expr> {
        if !self.cx.is_host {
            return unsupported(span, "launching a kernel from device code");
        }
        self.check_operands(configuration)?;
        let arguments = self.check_operands(arguments)?;
        let callee = match &kernel.kind {
            ast::ExprKind::Name(name) => self.check_name(name, true)?,
            _ => self.check_operand(kernel)?,
        };
        if let Operand::Overloads(overloads) = callee {
            let mut overloads = (*overloads).clone();
            if overloads.is_open {
                self.add_associated_functions(overloads.name, &arguments, &mut overloads.functions);
            }
            if overloads
                .functions
                .iter()
                .any(|entity| self.is_kernel(entity))
            {
                overloads.functions.retain(|entity| self.is_kernel(entity));
            }
            match self.choose_function(&overloads, &arguments, span) {
                Ok(function) => {
                    self.use_function(function, span)?;
                    self.prepare_call(
                        Callee::Direct(function),
                        self.program[function].ty,
                        &arguments,
                        span,
                    )?;
                }
                Err(error) => self.note_unresolved(&overloads, &error),
            }
        }
        Ok(Expr::prvalue(ExprKind::Unknown, Type::VOID, span))
    }
}

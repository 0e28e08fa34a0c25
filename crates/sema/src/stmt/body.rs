//! Checking the definition of a function, when something first needs it.

use super::BodyState;
use crate::class::Synthesized;
use crate::context::Context;
use crate::convert::Initializer;
use crate::declare::{FunctionSource, FunctionSyntax, Progress};

use crate::prelude::*;

impl Sema<'_> {
    /// The checked body of `function`, if it has a definition without errors.
    pub fn function_body(&mut self, function: FunctionId) -> Option<Rc<Body>> {
        if self.functions[function].progress == Progress::NotStarted {
            let class = match self.program[function].parent {
                Parent::Class(class) => Some(class),
                // A defaulted friend takes its class as a parameter.
                _ => self
                    .program
                    .signature(function)
                    .parameters
                    .first()
                    .and_then(|&ty| self.types().class(self.types().without_reference(ty))),
            };
            match (self.functions[function].synthesized, class) {
                (Some(kind), Some(class)) => self.write_body(class, function, kind),
                _ => {
                    let source = self.find_definition(function)?;
                    self.at(source.place, |sema| {
                        sema.check_and_keep(function, &source.syntax)
                    });
                }
            }
        }
        self.program[function].body.clone()
    }

    /// Whether `function` can only ever run on the host. A `constexpr` function can run anywhere.
    pub(crate) fn is_host_only(&self, function: FunctionId) -> bool {
        let Function {
            space,
            is_constexpr,
            ..
        } = self.program[function];
        space == ExecutionSpace::Host
            && (!is_constexpr || self.closure_of(Some(function)).is_some())
    }

    /// Reads the body of `function` for the kernels that it names.
    pub(crate) fn check_as_host(&mut self, function: FunctionId) {
        if std::mem::replace(&mut self.functions[function].was_checked_as_host, true) {
            return;
        }
        if self.is_host_only(function) {
            self.function_body(function);
        } else if let (Some(kind), Parent::Class(class)) = (
            self.functions[function].synthesized,
            self.program[function].parent,
        ) {
            _ = self.synthesized_body(class, function, kind, true);
        } else if let Some(FunctionSource { syntax, place }) = self.find_definition(function) {
            // An `auto` result must come from the reading that device code would see.
            _ = self.result_type(function, Span::NONE);
            _ = self.at(place, |sema| sema.check_definition(function, &syntax, true));
        }
    }

    /// Checks the body of a lambda where it stands, so that it can capture and expand packs.
    pub(crate) fn check_lambda_body(&mut self, operator: FunctionId) -> Checked<()> {
        let source = self.functions[operator]
            .definition
            .clone()
            .expect("a lambda has a body");
        self.with(
            |cx| cx.access = None,
            |sema| sema.check_and_keep(operator, &source.syntax),
        );
        match self.functions[operator].errors.first() {
            Some(error) if !self.cx.is_host => Err(Box::new(error.clone())),
            _ => Ok(()),
        }
    }

    fn write_body(&mut self, class: ClassId, function: FunctionId, kind: Synthesized) {
        self.functions[function].progress = Progress::Underway;
        let body = self.synthesized_body(class, function, kind, false);
        self.keep(function, body.map_err(|error| vec![*error]));
    }

    fn synthesized_body(
        &mut self,
        class: ClassId,
        function: FunctionId,
        kind: Synthesized,
        is_host: bool,
    ) -> Checked<Body> {
        let place = Place {
            scope: self.classes[class].scope,
            horizon: u32::MAX,
            is_instance: true,
            ..Place::default()
        };
        let span = self.program[function].span;
        self.at(place, |sema| {
            sema.enter_function(function);
            sema.cx.is_host = is_host;
            sema.nested(span, |sema| sema.synthesize(class, function, kind))
        })
    }

    fn check_and_keep(&mut self, function: FunctionId, syntax: &FunctionSyntax) {
        self.functions[function].progress = Progress::Underway;
        let uses = self.uses;
        let body = self.check_definition(function, syntax, self.is_host_only(function));
        self.uses = uses;
        self.keep(function, body);
    }

    fn keep(&mut self, function: FunctionId, body: Result<Body, Vec<Diagnostic>>) {
        self.functions[function].progress = Progress::Finished;
        match body {
            Ok(body) => self.program[function].body = Some(Rc::new(body)),
            Err(errors) => self.functions[function].errors = errors,
        }
    }

    /// Makes the current context that of the body of `function`.
    fn enter_function(&mut self, function: FunctionId) {
        let this_type = match (self.closure_of(Some(function)), &self.program[function]) {
            (Some(closure), _) => self.this_type_in_lambda(closure, function),
            (
                None,
                &Function {
                    has_this: true,
                    parent: Parent::Class(class),
                    ..
                },
            ) => Some(
                self.program[class]
                    .ty
                    .with(self.program.signature(function).this_qualifiers),
            ),
            _ => None,
        };
        let scope = self.new_scope(ScopeKind::Function(function), self.cx.place.scope);
        let instantiation = self.functions[function]
            .chain
            .clone()
            .or(self.cx.instantiation.take());
        let place = Place {
            scope,
            ..self.cx.place
        };
        self.cx = Context {
            place,
            function: Some(function),
            this_type,
            instantiation,
            expansion: self.cx.expansion,
            ..Context::default()
        };
    }

    fn check_definition(
        &mut self,
        function: FunctionId,
        syntax: &FunctionSyntax,
        is_host: bool,
    ) -> Result<Body, Vec<Diagnostic>> {
        self.enter_function(function);
        (self.cx.is_host, self.cx.allows_unknown_types) = (is_host, is_host);
        let outer = std::mem::take(&mut self.body);
        let span = self.program[function].span;
        let body = self
            .nested(span, |sema| sema.check_parts(function, syntax))
            .unwrap_or_else(|error| {
                let statements = match &syntax.init.body {
                    Some(ast::FunctionBody::Block { statements, .. }) => statements.span(),
                    _ => span,
                };
                self.statement_failed(error, statements);
                Body::default()
            });
        if !self.body.gotos.is_empty() && !is_host {
            for error in self.faulty_gotos(&body.statements) {
                self.statement_failed(Box::new(error), span);
            }
        }
        for label in std::mem::take(&mut self.body.gotos) {
            if !self.body.labels.contains_key(&label.symbol) {
                self.statement_failed(
                    error!(
                        label.span,
                        "there is no label `{}` in this function",
                        self.show(label.symbol)
                    ),
                    label.span,
                );
            }
        }
        let BodyState { errors, .. } = std::mem::replace(&mut self.body, outer);
        if !errors.is_empty() {
            return Err(errors);
        }
        if self
            .types()
            .is_dependent(self.program.signature(function).result)
        {
            self.set_result_type(function, Type::VOID);
        }
        Ok(body)
    }

    fn check_parts(&mut self, function: FunctionId, syntax: &FunctionSyntax) -> Checked<Body> {
        let Some(ast::FunctionBody::Block {
            initializers,
            statements,
        }) = &syntax.init.body
        else {
            unreachable!("a definition has a block")
        };
        let Function {
            name, parent, span, ..
        } = self.program[function];
        let mut body = Body {
            parameters: self.declare_parameters(syntax.parameters())?,
            ..Body::default()
        };
        if !self.cx.is_host {
            self.require_complete_signature(function, &body.parameters)?;
            self.check_launch_attributes(function)?;
        }
        match (name, parent) {
            (Name::Constructor, Parent::Class(class)) => {
                match self.check_member_initializers(class, initializers.as_ref(), span) {
                    Ok(initializers) => body.initializers = initializers,
                    Err(error) => self.statement_failed(
                        error,
                        initializers.as_ref().map_or(span, TokenRange::span),
                    ),
                }
            }
            (Name::Destructor, Parent::Class(class)) => {
                body.destructors = self.subobject_destructors(class, span)?
            }
            _ => {}
        }
        let statements = self.whole_body(statements);
        body.statements = self.check_statements(statements);
        Ok(body)
    }

    fn require_complete_signature(
        &mut self,
        function: FunctionId,
        parameters: &[VariableId],
    ) -> Checked<()> {
        let result = self.program.signature(function).result;
        if self.types().is_class(result) {
            self.require_complete(result, self.program[function].span)?;
        }
        parameters.iter().try_for_each(|&parameter| {
            self.require_complete(self.program[parameter].ty, self.program[parameter].span)
        })
    }

    fn check_launch_attributes(&mut self, function: FunctionId) -> Checked<()> {
        if self.program[function].space == ExecutionSpace::Kernel {
            let info = self.functions[function].clone();
            let mut launch = LaunchAttributes::default();
            for source in info.declarations.iter().chain(&info.definition) {
                self.at(source.place, |sema| {
                    sema.read_launch_attributes(&source.syntax, &mut launch)
                })?;
            }
            self.program[function].launch = launch;
        }
        Ok(())
    }

    fn set_result_type(&mut self, function: FunctionId, result: Type) {
        let signature = Signature {
            result,
            ..self.program.signature(function).clone()
        };
        self.program[function].ty = self.types_mut().function(signature);
    }

    pub(super) fn check_return(
        &mut self,
        written: Option<&ast::Expr>,
        span: Span,
    ) -> Checked<StmtKind> {
        let function = self
            .cx
            .function
            .expect("statements are checked only in functions");
        let operand = written.map(|value| self.check_operand(value)).transpose()?;
        self.deduce_result(function, written.zip(operand.as_ref()), span)?;
        let local = written
            .zip(operand.as_ref().and_then(Operand::as_value))
            .and_then(|(written, value)| self.named_local_object(written, value));
        let value = self.returned_value(function, operand, local.is_some(), span)?;
        Ok(StmtKind::Return { value, local })
    }

    fn returned_value(
        &mut self,
        function: FunctionId,
        operand: Option<Operand>,
        is_local: bool,
        span: Span,
    ) -> Checked<Option<Expr>> {
        let result = self.program.signature(function).result;
        match operand {
            None if result.is_void() => Ok(None),
            None if self.types().is_scalar(result) => {
                if !self.cx.is_host {
                    self.report(&Diagnostic::warning(
                        span,
                        format!("`{}` should return a value", self.show(function)),
                    ));
                }
                Ok(Some(Expr::prvalue(
                    ExprKind::Zero,
                    result.unqualified(),
                    span,
                )))
            }
            None => fail!(
                span,
                "`{}` must return a value of type `{}`",
                self.show(function),
                self.show(result)
            ),
            Some(Operand::Value(value)) if result.is_void() && value.ty.is_void() => {
                Ok(Some(value))
            }
            Some(operand) if result.is_void() => fail!(
                operand.span(),
                "`{}` returns `void`, so it cannot return a value",
                self.show(function)
            ),
            // A local is about to die, so it is moved from if that can be done.
            Some(Operand::Value(value)) if is_local && self.types().is_class(result) => {
                let moved = self.copy_initialize(result, &self.as_xvalue(value.clone()).into());
                moved
                    .or_else(|_| self.copy_initialize(result, &value.into()))
                    .map(Some)
            }
            Some(operand) => self.copy_initialize(result, &operand).map(Some),
        }
    }

    /// The automatic class object that `written` is just the name of. A cast of it is not one.
    fn named_local_object(&self, written: &ast::Expr, value: &Expr) -> Option<VariableId> {
        match (&written.kind, &*value.kind) {
            (ast::ExprKind::Paren(inner), _) => self.named_local_object(inner, value),
            (ast::ExprKind::Name(_), &ExprKind::Variable(variable)) => {
                let Variable { ty, storage, .. } = self.program[variable];
                (storage == Storage::Automatic && self.types().is_class(ty) && !ty.is_volatile())
                    .then_some(variable)
            }
            _ => None,
        }
    }

    /// Deduces an `auto` result from one `return`. Later ones must agree.
    fn deduce_result(
        &mut self,
        function: FunctionId,
        value: Option<(&ast::Expr, &Operand)>,
        span: Span,
    ) -> Checked<()> {
        let declared = self
            .types()
            .signature(self.program[function].declared_type)
            .map_or(Type::VOID, |it| it.result);
        let deduced = match value {
            _ if !self.types().is_dependent(declared) => return Ok(()),
            _ if self.body.is_in_doubt => Type::UNKNOWN,
            None => Type::VOID,
            Some((written, Operand::Value(value))) if declared == Type::DECLTYPE_AUTO => {
                self.decltype_of(written, value)?
            }
            Some((_, Operand::List(_))) => {
                fail!(span, "a result type cannot be deduced from a braced list")
            }
            Some((_, operand)) => {
                self.deduce_placeholder(declared, &Initializer::Copy(operand.clone()), span)?
            }
        };
        let earlier = self.program.signature(function).result;
        if self.types().is_dependent(earlier) {
            self.set_result_type(function, deduced);
        } else if earlier != deduced && !self.cx.is_host {
            fail!(
                span,
                "this returns `{}`, but an earlier `return` gave `{}`",
                self.show(deduced),
                self.show(earlier)
            );
        }
        Ok(())
    }
}

//! The initialisers of variables.
//!
//! A local's is checked at once. Any other waits until something needs it, so the globals of host
//! code cost nothing and cannot fail.

use super::Progress;
use crate::convert::Initializer;
use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn check_variable_initializer(
        &mut self,
        variable: VariableId,
        written: Option<&ast::Initializer>,
    ) -> Checked<()> {
        let Variable {
            storage,
            span,
            is_constexpr,
            ..
        } = self.program[variable];
        if storage == Storage::Shared && written.is_some() {
            fail!(
                span,
                "`__shared__` variable `{}` cannot have an initialiser",
                self.show(variable)
            );
        }
        let initializer = self.check_initializer(written)?;
        if let (Some(ast::Initializer::Equals(written)), Initializer::Copy(Operand::Value(value))) =
            (written, &initializer)
            && self.program[variable].ty.unqualified() == Type::DECLTYPE_AUTO
        {
            self.program[variable].ty = self.decltype_of(written, value)?;
        }
        self.initialize_variable(variable, initializer)?;
        if storage != Storage::Automatic && storage != Storage::Host {
            self.require_static_initializer(variable)?;
        } else if is_constexpr && !self.cx.is_host {
            self.check_constant_initializer(variable)
                .map_err(Box::new)?;
        }
        Ok(())
    }

    /// Gives `variable` its initialiser and destructor, and the rest of its type if that is open.
    pub(crate) fn initialize_variable(
        &mut self,
        variable: VariableId,
        initializer: Initializer,
    ) -> Checked<()> {
        let Variable { ty, span, .. } = self.program[variable];
        let mut ty = self.deduce_placeholder(ty, &initializer, span)?;
        self.program[variable].ty = ty;
        if matches!(initializer, Initializer::Default) {
            // The host fills constant memory, and device memory.
            let is_filled = !matches!(
                self.program[variable].storage,
                Storage::Automatic | Storage::Host
            );
            if self.needs_initializer(ty) && !is_filled {
                fail!(
                    span,
                    "`{}` of type `{}` must be initialised",
                    self.show(variable),
                    self.show(ty)
                );
            }
            if self.is_unbounded(ty) && !self.cx.is_host {
                fail!(
                    span,
                    "the size of array `{}` is not known",
                    self.show(variable)
                );
            }
        }
        let value = self.initialize(ty, initializer, span)?;
        if self.types().is_array(ty) && self.types().is_array(value.ty) {
            ty = value.ty.with(ty.qualifiers());
        }
        let value = self.extend_temporaries(&value, self.types().is_reference(ty));
        let destructor = self.destructor_of(ty, span).or_else(|error| {
            if self.cx.is_host {
                Ok(None)
            } else {
                Err(error)
            }
        })?;
        let variable = &mut self.program[variable];
        (variable.ty, variable.destructor) = (ty, destructor);
        variable.initializer =
            Some(value).filter(|value| !matches!(*value.kind, ExprKind::Uninitialized));
        Ok(())
    }

    /// No code runs to initialise device memory, so the value must be known now.
    fn require_static_initializer(&mut self, variable: VariableId) -> Checked<()> {
        let Some(initializer) = self.program[variable].initializer.clone() else {
            return Ok(());
        };
        if self.does_nothing(&initializer) {
            self.program[variable].initializer = None;
            return Ok(());
        }
        let span = self.program[variable].span;
        if self.program[variable].storage == Storage::Shared {
            // As in nvcc, the constructor of a shared variable is never run.
            self.program[variable].initializer = None;
            return Ok(());
        }
        self.check_constant_initializer(variable).map_err(|reason| {
            let error = error!(
                span,
                "device variable `{}` needs a constant initialiser",
                self.show(variable)
            );
            noted(error, reason.span, reason.message)
        })
    }

    /// Whether `initializer` calls only constructors that CUDA calls empty.
    fn does_nothing(&mut self, initializer: &Expr) -> bool {
        match &*initializer.kind {
            ExprKind::Uninitialized => true,
            ExprKind::Array {
                elements,
                filler: Some(filler),
            } => elements.is_empty() && self.does_nothing(filler),
            ExprKind::Construct { call, .. } => {
                let (Callee::Direct(constructor), arguments) = (&call.callee, &call.arguments)
                else {
                    return false;
                };
                let is_polymorphic = self
                    .types()
                    .class(initializer.ty)
                    .is_some_and(|class| self.program[class].properties.is_polymorphic);
                let body = self
                    .function_body(*constructor)
                    .filter(|body| body.statements.is_empty());
                !is_polymorphic
                    && arguments.is_empty()
                    && body.is_some_and(|body| {
                        body.initializers
                            .iter()
                            .all(|(_, part)| self.does_nothing(part))
                    })
            }
            _ => false,
        }
    }

    /// The checked initialiser of `variable`, if it has one without errors.
    pub fn variable_initializer(&mut self, variable: VariableId) -> Option<Expr> {
        self.finish_variable(variable).ok()?;
        self.program[variable].initializer.clone()
    }

    /// Checks the stored initialiser of `variable`, unless that has been done.
    pub(crate) fn finish_variable(&mut self, variable: VariableId) -> Checked<()> {
        if let (Parent::Class(class), None) = (
            self.program[variable].parent,
            &self.variables[variable].definition,
        ) {
            self.declare_outer_members(class);
        }
        if let (Progress::NotStarted, Some(definition)) = (
            self.variables[variable].progress,
            self.variables[variable].definition.clone(),
        ) {
            self.variables[variable].progress = Progress::Underway;
            let (span, uses) = (self.program[variable].span, self.uses);
            let result = self.at(definition.place, |sema| {
                sema.cx.instantiation = definition.chain.clone().or(sema.cx.instantiation.take());
                let result = sema.nested(span, |sema| {
                    sema.check_variable_initializer(variable, definition.initializer.as_ref())
                });
                result.map_err(|error| sema.with_chain(error))
            });
            (
                self.variables[variable].progress,
                self.variables[variable].failure,
            ) = (Progress::Finished, result.err());
            self.uses = uses;
        }
        let failure = self.variables[variable].failure.clone();
        if failure.is_some() {
            self.note_unknown_answer();
        }
        failure.map_or(Ok(()), Err)
    }

    /// Reads the initialiser of a host variable for the kernels that it names.
    pub(crate) fn check_host_initializer(&mut self, variable: VariableId) {
        let Some(definition) = self.variables[variable].definition.clone() else {
            return;
        };
        let Variable { ty, span, .. } = self.program[variable];
        self.at(definition.place, |sema| {
            (sema.cx.is_host, sema.cx.allows_unknown_types) = (true, true);
            let copy = sema.new_local(None, ty, span);
            if let Err(error) =
                sema.check_variable_initializer(copy, definition.initializer.as_ref())
            {
                sema.host_log.note_skipped(span, error);
            }
        });
    }

    /// The type of `variable`, which its initialiser may have to complete.
    pub(crate) fn variable_type(&mut self, variable: VariableId, span: Span) -> Checked<Type> {
        let ty = self.program[variable].ty;
        if self.types().is_dependent(ty) || self.is_unbounded(ty) {
            self.finish_variable(variable)?;
        }
        if self.types().is_dependent(self.program[variable].ty) {
            fail!(
                span,
                "`{}` is used before its type is deduced",
                self.show(variable)
            );
        }
        Ok(self.program[variable].ty)
    }

    /// The literal that reading `variable` always gives, if it is a constant of scalar type.
    pub(crate) fn literal_value(&mut self, variable: VariableId) -> Option<Expr> {
        let Variable {
            ty, is_parameter, ..
        } = self.program[variable];
        if !ty.is_const() || ty.is_volatile() || is_parameter || !self.types().is_scalar(ty) {
            return None;
        }
        if let Some(known) = &self.variables[variable].literal {
            return known.clone();
        }
        let initializer = self.variable_initializer(variable)?;
        let is_literal = |value: &Expr| {
            matches!(
                *value.kind,
                ExprKind::Integer(_) | ExprKind::Float(_) | ExprKind::Zero
            )
        };
        let literal = if is_literal(&initializer) {
            Some(initializer)
        } else {
            self.fold(&initializer).ok().filter(is_literal)
        };
        self.variables[variable].literal = Some(literal.clone());
        literal
    }
}

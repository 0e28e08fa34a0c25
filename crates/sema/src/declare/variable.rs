//! Variables: where they live, and their initialisers.
//!
//! A local's initialiser is checked at once. Any other waits until something needs it, so the
//! globals of host code cost nothing and cannot fail.

use super::{Attributes, Discriminated, Progress, identifier_of, name_of};
use crate::context::Instantiation;
use crate::convert::Initializer;
use crate::prelude::*;

/// What the checker knows of a variable beyond its [`Variable`].
#[derive(Clone, Default)]
pub(crate) struct VariableInfo {
    pub definition: Option<Rc<VariableDefinition>>,
    pub progress: Progress,
    pub failure: Option<Box<Diagnostic>>,
    /// Once asked for: the literal that reading the variable gives, if there is one.
    pub literal: Option<Option<Expr>>,
}

/// The initialiser of a variable with static storage, not yet checked.
pub(crate) struct VariableDefinition {
    pub initializer: Option<ast::Initializer>,
    pub place: Place,
    chain: Option<Rc<Instantiation>>,
}

impl Sema<'_> {
    /// Declares a variable or a static data member. Returns it if it is automatic.
    pub(super) fn declare_variable(
        &mut self,
        specifiers: &ast::Specifiers,
        base: Type,
        init: &ast::InitDeclarator,
    ) -> Checked<Option<VariableId>> {
        let modifiers = specifiers.modifiers;
        let storage = Attributes::of(specifiers, &init.declarator).storage();
        let is_shared = storage == Some(Storage::Shared);
        if self.is_in_block() && !modifiers.is_extern {
            let variable = self.new_variable(specifiers, base, &init.declarator)?;
            let name = identifier_of(&init.declarator)?;
            self.declare_unique(name, Entity::Variable(variable))?;
            let is_automatic = !modifiers.is_static && !modifiers.is_thread_local && !is_shared;
            if is_automatic && storage.is_some() {
                fail!(
                    name.span,
                    "a local variable in device or constant memory must be `static`"
                );
            } else if is_automatic {
                self.program[variable].storage = Storage::Automatic;
            } else {
                self.program[variable].discriminator = self.next_discriminator(
                    self.current_parent(),
                    Discriminated::Variable(name.symbol),
                );
            }
            self.program[variable].is_defined = true;
            self.check_variable_initializer(variable, init.initializer.as_ref())?;
            return Ok(is_automatic.then_some(variable));
        }
        let scope = self.scope_for_declarator(name_of(&init.declarator)?)?;
        self.in_scope(scope, |sema| {
            sema.declare_static_variable(specifiers, base, init)
        })?;
        Ok(None)
    }

    fn declare_static_variable(
        &mut self,
        specifiers: &ast::Specifiers,
        base: Type,
        init: &ast::InitDeclarator,
    ) -> Checked<()> {
        let name = identifier_of(&init.declarator)?;
        let new = self.new_variable(specifiers, base, &init.declarator)?;
        self.program[new].parent = self.home_parent(false);
        let variable = match self.previous_variable(name.symbol, new) {
            Some(old) => self.merge_variables(old, new)?,
            None if name_of(&init.declarator)?.is_qualified() => fail!(
                name.span,
                "there is no variable `{}` to define",
                self.show(name.symbol)
            ),
            None => new,
        };
        if variable == new || self.is_in_block() {
            self.declare_unique(name, Entity::Variable(variable))?;
        }
        let modifiers = specifiers.modifiers;
        if self.program[variable].storage == Storage::Shared && init.initializer.is_some() {
            fail!(
                name.span,
                "`__shared__` variable `{}` cannot have an initialiser",
                self.show(variable)
            );
        }
        let is_only_declared = modifiers.is_extern
            || self.cx.implies_extern
            || (self.cx.access.is_some() && !modifiers.is_inline && !modifiers.is_constexpr);
        if is_only_declared && init.initializer.is_none() {
            return Ok(());
        }
        match &self.variables[variable].definition {
            None => self.define_variable(variable, init.initializer.clone()),
            // A member may be defined again outside its class, and a specialisation beats its template.
            Some(_)
                if self.declaring_class().is_some()
                    && (init.initializer.is_none() || self.cx.place.is_instance) => {}
            Some(_) if self.declaring_class().is_some() => {
                self.define_variable(variable, init.initializer.clone())
            }
            Some(_) => {
                return Err(self.redefinition(
                    Name::Identifier(name.symbol),
                    name.span,
                    self.program[variable].span,
                ));
            }
        }
        Ok(())
    }

    fn previous_variable(&self, name: Symbol, new: VariableId) -> Option<VariableId> {
        // Each `extern __shared__` array in a function is its own view of the same memory.
        if self.is_in_block() && self.program[new].storage == Storage::Shared {
            return None;
        }
        self.declared_in(self.home_scope(false), Name::Identifier(name))
            .iter()
            .find_map(|declared| match declared.entity {
                Entity::Variable(old)
                    if self.program[old].is_library == self.cx.place.is_library =>
                {
                    Some(old)
                }
                _ => None,
            })
    }

    fn merge_variables(&mut self, old: VariableId, new: VariableId) -> Checked<VariableId> {
        let Variable {
            ty,
            span,
            storage,
            requested_alignment,
            ..
        } = self.program[new];
        let (old_type, types) = (self.program[old].ty, self.types());
        let one_lacks_length = types.length(ty).is_none() || types.length(old_type).is_none();
        if ty != old_type
            && !(types.is_array(ty)
                && types.element(ty) == types.element(old_type)
                && one_lacks_length)
        {
            let error = error!(
                span,
                "`{}` was declared as `{}`, not `{}`",
                self.show(old),
                self.show(old_type),
                self.show(ty)
            );
            return Err(noted(
                error,
                self.program[old].span,
                "the earlier declaration is here",
            ));
        }
        if types.length(ty).is_some() {
            self.program[old].ty = ty;
        }
        let variable = &mut self.program[old];
        variable.requested_alignment = variable.requested_alignment.max(requested_alignment);
        if variable.storage == Storage::Host {
            variable.storage = storage;
        }
        Ok(old)
    }

    /// Stores the initialiser of a variable with static storage.
    pub(crate) fn define_variable(
        &mut self,
        id: VariableId,
        initializer: Option<ast::Initializer>,
    ) {
        let definition = VariableDefinition {
            initializer,
            place: self.here(),
            chain: self.cx.instantiation.clone(),
        };
        self.variables[id] = VariableInfo {
            definition: Some(Rc::new(definition)),
            ..VariableInfo::default()
        };
        let variable = &mut self.program[id];
        let is_root = matches!(
            variable.storage,
            Storage::Device | Storage::Constant | Storage::Managed
        ) && !variable.is_library;
        if is_root && !variable.is_defined {
            self.program.device_variables.push(id);
        }
        self.program[id].is_defined = true;
    }

    /// An automatic variable that no scope knows of yet.
    pub(crate) fn new_local(&mut self, name: Option<Symbol>, ty: Type, span: Span) -> VariableId {
        let variable = Variable {
            name,
            parent: self
                .cx
                .function
                .map_or_else(|| self.current_parent(), Parent::Function),
            span,
            ty,
            storage: Storage::Automatic,
            linkage: Linkage::Internal,
            instance: None,
            discriminator: 0,
            is_defined: true,
            is_constexpr: false,
            is_parameter: false,
            is_grid_constant: false,
            is_library: self.cx.place.is_library,
            requested_alignment: None,
            initializer: None,
            destructor: None,
        };
        self.program.variables.push(variable)
    }

    /// The variable that a declarator declares, as if it had static storage and no definition.
    pub(crate) fn new_variable(
        &mut self,
        specifiers: &ast::Specifiers,
        base: Type,
        declarator: &ast::Declarator,
    ) -> Checked<VariableId> {
        let (name, modifiers) = (identifier_of(declarator)?, specifiers.modifiers);
        let mut ty = self.apply_declarator(base, declarator)?;
        if modifiers.is_constexpr {
            ty = self.types().qualified(ty, Qualifiers::CONST);
        }
        // A constant needs no home on the device, which gets a copy if it needs one.
        let is_on_device = if self.is_in_block() && !modifiers.is_extern {
            !self.cx.is_host
        } else {
            self.options.default_device && !ty.is_const()
        };
        let usual_storage = if is_on_device {
            Storage::Device
        } else {
            Storage::Host
        };
        let storage = Attributes::of(specifiers, declarator)
            .storage()
            .unwrap_or(usual_storage);
        if modifiers.is_thread_local && storage != Storage::Host {
            fail!(
                name.span,
                "device code cannot have `thread_local` variables"
            );
        }
        let is_private_constant = ty.is_const()
            && !ty.is_volatile()
            && !modifiers.is_extern
            && !modifiers.is_inline
            && !self.cx.place.is_instance;
        let linkage = self.linkage_in(
            self.home_parent(false),
            modifiers.is_static || is_private_constant,
        );
        let requested_alignment = self.declared_alignment(specifiers, declarator)?;
        let id = self.new_local(Some(name.symbol), ty, name.span);
        let variable = &mut self.program[id];
        (
            variable.storage,
            variable.linkage,
            variable.requested_alignment,
        ) = (storage, linkage, requested_alignment);
        (variable.is_constexpr, variable.is_defined) = (modifiers.is_constexpr, false);
        Ok(id)
    }

    fn check_variable_initializer(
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
            ExprKind::Construct {
                call:
                    Call {
                        callee: Callee::Direct(constructor),
                        arguments,
                        ..
                    },
                ..
            } => {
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

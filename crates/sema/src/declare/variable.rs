//! Declaring variables: where they live, and which declarations are of the same one.

use super::{Attributes, Discriminated, Progress, identifier_of, name_of};
use crate::context::Instantiation;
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
    pub chain: Option<Rc<Instantiation>>,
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
}

//! Parameters and local variables.

use warpcc_ir::{Align, Value};
use warpcc_sema::program::{ExecutionSpace, ExprKind, Parent, Storage, VariableId};

use super::Lowering;
use super::cleanup::Lifetime;
use super::memory::Address;
use super::place::Place;
use crate::abi::{self, Passing};

#[derive(Clone, Copy)]
pub enum Local {
    /// A scalar that never changes, or the pointer that a reference holds.
    Value(Value),
    Memory(Address),
    /// A constant table that lives in the module.
    Static,
}

impl Lowering<'_> {
    pub(super) fn receive_parameters(&mut self, parameters: &[VariableId]) {
        let (abi, incoming) = (self.abi, self.builder.func.params().to_vec());
        let mut next = 0;
        let mut take = |count: usize| {
            next += count;
            (next - count, &incoming[next - count..next])
        };
        if abi.has_this {
            self.this = Some(take(1).1[0]);
            self.builder.func.set_name(incoming[0], "this");
        }
        if matches!(abi.result, Passing::Indirect) {
            let pointer = take(1).1[0];
            self.builder.func.set_name(pointer, "result");
            self.result =
                Some(self.address_from(pointer, self.program.signature(self.key.function).result));
        }
        for (&parameter, passing) in parameters.iter().zip(&abi.parameters) {
            let (index, values) = take(if let Passing::Pieces(pieces) = passing {
                pieces.len()
            } else {
                1
            });
            self.at(self.program[parameter].span, |this| {
                this.receive(parameter, passing, values)
            });
            if !matches!(passing, Passing::Pieces(_)) {
                self.name_after(values[0], parameter);
                self.describe_parameter(index, parameter);
            }
        }
    }

    fn receive(&mut self, parameter: VariableId, passing: &Passing, values: &[Value]) {
        let ty = self.program[parameter].ty;
        match passing {
            Passing::Scalar(..) if self.can_stay_a_value(parameter) => {
                _ = self.locals.insert(parameter, Local::Value(values[0]))
            }
            Passing::Scalar(..) => {
                let home = self.allocate_variable(parameter);
                self.store(home, values[0], ty);
            }
            Passing::Pieces(pieces) => {
                let home = self.allocate_variable(parameter);
                self.store_pieces(home, pieces, values);
            }
            Passing::Copied(_) | Passing::Indirect => {
                self.locals
                    .insert(parameter, Local::Memory(self.address_from(values[0], ty)));
            }
        }
    }

    /// Records `__restrict__` and `__grid_constant__` in the function's signature.
    fn describe_parameter(&mut self, index: usize, parameter: VariableId) {
        let variable = &self.program[parameter];
        let is_kernel = self.program[self.key.function].space == ExecutionSpace::Kernel;
        let is_restrict =
            variable.ty.is_restrict() || is_kernel && self.input.options.restrict_kernel_pointers;
        let declared = &mut self.module.module.symbols[self.builder.func.id()]
            .signature
            .params[index];
        declared.no_alias = is_restrict && self.program.types.is_pointer(variable.ty);
        declared.read_only = variable.is_grid_constant && declared.by_value.is_some();
    }

    pub(super) fn declare(&mut self, id: VariableId) {
        let variable = &self.program[id];
        if matches!(self.locals.get(&id), Some(Local::Static))
            || variable.storage != Storage::Automatic
        {
            return;
        }
        if let Some(initializer) = variable
            .initializer
            .as_ref()
            .filter(|_| self.can_stay_a_value(id))
        {
            let value = self.full_expression(|this| this.bound_value(variable.ty, initializer));
            self.name_after(value, id);
            self.locals.insert(id, Local::Value(value));
            return;
        }
        let named_result = self.result.filter(|_| self.usage.named_result == Some(id));
        let home = named_result.unwrap_or_else(|| self.allocate_variable(id));
        self.locals.insert(id, Local::Memory(home));
        if named_result.is_none() {
            self.forget_old_contents(id, home);
        }
        if let Some(initializer) = &variable.initializer {
            self.full_expression(|this| this.bind(variable.ty, initializer, Place::Object(home)));
        }
        if let Some(destructor) = variable.destructor {
            let lifetime = if named_result.is_some() {
                Lifetime::NamedResult
            } else {
                Lifetime::Scope
            };
            self.destroy_later(home, variable.ty, destructor.into(), lifetime);
        }
    }

    /// Tells the optimiser that a variable does not keep its value from a loop's last iteration,
    /// and that an array's memory is free outside its block.
    fn forget_old_contents(&mut self, id: VariableId, home: Address) {
        let variable = &self.program[id];
        let starts_unset = variable.initializer.as_ref().is_none_or(|it| {
            matches!(
                *it.kind,
                ExprKind::Uninitialized | ExprKind::Construct { .. }
            )
        });
        if self.is_scalar(variable.ty) {
            if starts_unset && self.jumps.is_in_loop() && !variable.ty.is_volatile() {
                let stored_type = abi::stored_type(self.ir_type(variable.ty));
                let unset = self.build().unset(stored_type);
                self.store(home, unset, variable.ty);
            }
        } else if !self.usage.jumped_over.contains(&id) {
            let is_nested_array =
                self.program.types.is_array(variable.ty) && self.jumps.is_in_block();
            if is_nested_array || starts_unset && self.jumps.is_in_loop() {
                self.reserve_for_scope(home);
            }
        }
    }

    fn can_stay_a_value(&self, id: VariableId) -> bool {
        let ty = self.program[id].ty;
        let never_changes = self.program.types.is_reference(ty)
            || !self.usage.needs_memory.contains(&id) && !ty.is_volatile();
        self.is_scalar(ty) && never_changes && !self.usage.jumped_over.contains(&id)
    }

    fn allocate_variable(&mut self, id: VariableId) -> Address {
        let variable = &self.program[id];
        let requested = Align::of_bytes(variable.requested_alignment.unwrap_or(1));
        let home = self.allocate_bytes(
            self.program.size_of(variable.ty),
            abi::alignment(self.program, variable.ty).max(requested),
        );
        self.name_after(home.pointer, id);
        self.locals.insert(id, Local::Memory(home));
        home
    }

    fn name_after(&mut self, value: Value, variable: VariableId) {
        let func = &mut *self.builder.func;
        if let Some(name) = self.program[variable].name
            && !self.program[variable].is_library
            && !func.is_constant(value)
            && func.name(value).is_none()
        {
            func.set_name(value, &self.input.session.names[name]);
        }
    }

    /// The value of a variable that needs no memory.
    pub(super) fn unchanging_value(&self, id: VariableId) -> Option<Value> {
        match self.locals.get(&id) {
            Some(&Local::Value(value)) if !self.program.types.is_reference(self.program[id].ty) => {
                Some(value)
            }
            _ => None,
        }
    }

    /// The address of a variable, or of what it refers to.
    pub(super) fn variable_address(&mut self, id: VariableId) -> Address {
        let variable = &self.program[id];
        let referent = self.program.types.referent(variable.ty);
        let is_own = variable.parent == Parent::Function(self.key.function);
        let home = match self.locals.get(&id) {
            Some(&Local::Value(pointer)) => {
                return self.address_from(pointer, referent.unwrap_or(variable.ty));
            }
            Some(&Local::Memory(home)) => home,
            // Its declaration was jumped over, or this is its own initialiser.
            None if variable.storage == Storage::Automatic && is_own => self.allocate_variable(id),
            Some(Local::Static) | None => {
                let global = self.module.variable(self.input, id, self.span);
                self.global_address(global)
            }
        };
        let Some(referent) = referent else {
            return home;
        };
        let pointer = self.load(home, variable.ty);
        self.address_from(pointer, referent)
    }
}

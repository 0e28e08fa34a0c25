//! Calls of `constexpr` functions and constructors.

use super::memory::{Pointer, Target, Value};
use super::statement::Flow;
use super::{Evaluated, Evaluator, Frame, MAX_CALL_DEPTH};
use crate::layout::Placement;
use crate::program::{
    Body, Call, Callee, ClassId, Expr, FunctionId, InitializerTarget, Name, Parent, Subobject, Type,
};

impl Evaluator<'_, '_> {
    /// Calls a function whose result is stored like a `ty`, and reads that result.
    pub(super) fn call_for_value(&mut self, call: &Call, ty: Type) -> Evaluated<Value> {
        let result = self.allocate(ty);
        self.call(call, None, &result)?;
        if ty.is_void() {
            Ok(Value::Void)
        } else {
            self.load(&result.into(), ty)
        }
    }

    /// A new parameter of type `ty`, initialised from `value`.
    fn argument(&mut self, ty: Type, value: &Expr) -> Evaluated<Pointer> {
        let object = self.allocate(ty);
        self.bind(ty, value, &object)?;
        Ok(object)
    }

    /// Runs a call whose `return` initialises `result`. A constructor works on `constructed`.
    pub(super) fn call(
        &mut self,
        call: &Call,
        constructed: Option<&Pointer>,
        result: &Pointer,
    ) -> Evaluated<()> {
        let span = self.span;
        let assigned = match (&call.callee, call.arguments.last()) {
            (&Callee::Direct(function), Some(last)) if call.is_assignment => {
                let ty = self.program().signature(function).parameters[call.arguments.len() - 1];
                Some(self.argument(ty, last)?)
            }
            _ => None,
        };
        let mut this = match &call.this {
            Some(object) => Some(self.address(object)?),
            None => constructed.cloned(),
        };
        let function = self.resolve(&call.callee, &mut this)?;
        self.span = span;
        self.require_constexpr(function)?;
        let Some(body) = self.sema.function_body(function) else {
            return self.refuse("this calls a function that has no usable definition yet");
        };
        let mut frame = Frame {
            this,
            result: Some(result.clone()),
            ..Frame::default()
        };
        for (&parameter, argument) in body.parameters.iter().zip(&call.arguments) {
            let object = match assigned
                .as_ref()
                .filter(|_| body.parameters.last() == Some(&parameter))
            {
                Some(ready) => ready.clone(),
                None => self.argument(self.program()[parameter].ty, argument)?,
            };
            frame.locals.insert(parameter, object);
        }
        if self.call_depth == MAX_CALL_DEPTH {
            return self.refuse(format!(
                "`constexpr` calls nest deeper than the limit of {MAX_CALL_DEPTH}"
            ));
        }
        let caller = std::mem::replace(&mut self.frame, frame);
        self.call_depth += 1;
        let outcome = self.run_function(function, &body);
        self.call_depth -= 1;
        self.frame = caller;
        match outcome {
            Err(error) if self.call_depth == 0 => {
                Err(Box::new(error.with_note(span, "in this call")))
            }
            other => other,
        }
    }

    fn require_constexpr(&self, id: FunctionId) -> Evaluated<()> {
        let function = &self.program()[id];
        match function.name {
            _ if function.is_constexpr => Ok(()),
            Name::Constructor if self.is_lenient() => Ok(()),
            Name::Identifier(name) => self.refuse(format!(
                "`{}` is not `constexpr`",
                &self.sema.session.names[name]
            )),
            _ => self.refuse("this calls a function that is not `constexpr`"),
        }
    }

    fn resolve(&mut self, callee: &Callee, this: &mut Option<Pointer>) -> Evaluated<FunctionId> {
        match callee {
            &Callee::Direct(function) => Ok(function),
            &Callee::Virtual(function) => self.dispatch(function, this),
            Callee::Pointer(pointer) | Callee::MemberPointer(pointer) => {
                match self.value(pointer)? {
                    Value::Pointer(Pointer {
                        target: Target::Function(function),
                        ..
                    }) => Ok(function),
                    Value::Method(
                        Pointer {
                            target: Target::Method(function),
                            ..
                        },
                        adjustment,
                    ) => {
                        *this = this.as_ref().map(|object| object.plus(adjustment));
                        if self.program()[function].is_virtual {
                            self.dispatch(function, this)
                        } else {
                            Ok(function)
                        }
                    }
                    _ => self.refuse("this calls through a null pointer"),
                }
            }
        }
    }

    fn dispatch(
        &mut self,
        function: FunctionId,
        this: &mut Option<Pointer>,
    ) -> Evaluated<FunctionId> {
        let object = this.take().unwrap_or(Pointer::NULL);
        let table = self.load(&object.clone().into(), Type::NULLPTR)?;
        if let Value::Pointer(Pointer {
            target: Target::Vtable { class, index },
            ..
        }) = table
            && let Some(table) = self
                .program()
                .vtables(class, Placement::whole(class))
                .get(index)
            && let Some(slot) = table.slots.get(self.program().vtable_slot_index(function))
            && !slot.result_adjustment.is_needed()
        {
            *this = Some(object.plus(slot.this_adjustment));
            return Ok(slot.function);
        }
        self.refuse("this virtual call cannot be resolved at compile time")
    }

    fn run_function(&mut self, function: FunctionId, body: &Body) -> Evaluated<()> {
        let alive = self.objects.len();
        if let (Name::Constructor, Parent::Class(class), Some(this)) = (
            self.program()[function].name,
            self.program()[function].parent,
            self.frame.this.clone(),
        ) {
            self.run_initializers(class, &this, body)?;
        }
        let flow = self.run_all(&body.statements)?;
        self.objects.truncate(alive);
        if flow != Flow::Return && !self.program().signature(function).result.is_void() {
            return self.refuse("this function ends without returning a value");
        }
        Ok(())
    }

    fn run_initializers(&mut self, class: ClassId, this: &Pointer, body: &Body) -> Evaluated<()> {
        let ty = self.program()[class].ty;
        let is_base = |(target, _): &(InitializerTarget, _)| {
            matches!(target, InitializerTarget::Subobject(Subobject::Base(_)))
        };
        let base_count = body
            .initializers
            .iter()
            .take_while(|initializer| is_base(initializer))
            .count();
        for index in 0..=body.initializers.len() {
            if index == base_count {
                self.install_vtables(class, this)?;
            }
            match body.initializers.get(index) {
                Some((InitializerTarget::Whole, value)) => self.bind(ty, value, this)?,
                Some((InitializerTarget::Subobject(part), value)) => {
                    self.initialize_part(this, ty, *part, value)?
                }
                Some((InitializerTarget::Nested(path), value)) => {
                    let Some((&field, outer)) = path.split_last() else {
                        continue;
                    };
                    let offset: u64 = outer
                        .iter()
                        .map(|&it| self.program().field_offset(it))
                        .sum();
                    self.initialize_part(
                        &this.plus(offset as i64),
                        ty,
                        Subobject::Field(field),
                        value,
                    )?;
                }
                None => {}
            }
        }
        Ok(())
    }

    fn install_vtables(&mut self, class: ClassId, this: &Pointer) -> Evaluated<()> {
        for (index, table) in self
            .program()
            .vtables(class, Placement::whole(class))
            .iter()
            .enumerate()
        {
            let address = Value::Pointer(Pointer::to(Target::Vtable { class, index }));
            self.store(
                &this.plus(table.pointer_offset).into(),
                Type::NULLPTR,
                address,
            )?;
        }
        Ok(())
    }
}

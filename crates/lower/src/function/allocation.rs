//! `new` and `delete`: the calls for memory, around a construction or a destruction.

use warpcc_ir::{self as ir, Flags, Op, Value};
use warpcc_sema::layout::Vtable;
use warpcc_sema::program::{Callee, Expr, ExprKind, FunctionId, Type};

use super::Lowering;
use super::call::CallSite;
use crate::module::{deallocate, deallocation_signature, load_vtable_entry};

impl Lowering<'_> {
    pub(super) fn new_object(
        &mut self,
        allocation: &Expr,
        count: Option<&Expr>,
        initializer: &Expr,
    ) -> Value {
        let pointer = self.value(allocation);
        let object = self.address_from(pointer, initializer.ty);
        let initialize = |this: &mut Self| match count {
            Some(count) => {
                let length = this.value(count);
                let length = this.convert_number(length, count.ty, Type::LONG_LONG);
                this.fill_array(object, length, initializer);
            }
            None => this.initialize(initializer, object),
        };
        if self.may_give_null(allocation) && !matches!(*initializer.kind, ExprKind::Uninitialized) {
            let succeeded = self.is_nonzero(pointer, Type::NULLPTR);
            self.when(succeeded, initialize);
        } else {
            initialize(self);
        }
        pointer
    }

    /// With no exceptions, an allocation function reports exhaustion by returning null. Placement
    /// `new` allocates nothing.
    fn may_give_null(&self, allocation: &Expr) -> bool {
        let ExprKind::Call(call) = &*allocation.kind else {
            return false;
        };
        let Callee::Direct(function) = call.callee else {
            return false;
        };
        let is_address = |ty| self.program.types.pointee(ty) == Some(Type::VOID);
        !matches!(self.program.signature(function).parameters[..], [_, place] if is_address(place))
    }

    pub(super) fn delete_object(
        &mut self,
        pointer: &Expr,
        destructor: Option<FunctionId>,
        deallocator: FunctionId,
        is_global: bool,
    ) {
        let size = self
            .program
            .types
            .pointee(pointer.ty)
            .map_or(0, |ty| self.program.size_of(ty));
        let free = |this: &mut Self, start| {
            let declared = this.module.function(this.input, deallocator.into());
            deallocate(this.build(), &declared, start, size);
        };
        let object = self.value(pointer);
        let site = CallSite {
            this: Some(object),
            ..CallSite::default()
        };
        let exists = self.is_nonzero(object, Type::NULLPTR);
        self.when(exists, |this| match destructor {
            Some(destructor) if this.program[destructor].is_virtual => {
                // The destructor changes the table pointer, so the table is read first.
                let to_start =
                    load_vtable_entry(this.build(), object, Vtable::START_ENTRY, ir::Type::I64);
                let start = this.build().ptr_add(object, to_start, Flags::INBOUNDS);
                let own = (!is_global).then(|| {
                    load_vtable_entry(
                        this.build(),
                        object,
                        Vtable::DEALLOCATOR_ENTRY,
                        ir::Type::PTR,
                    )
                });
                this.call_virtual(destructor, site);
                match own {
                    Some(own) => this.deallocate_with(own, start, free),
                    None => free(this, start),
                }
            }
            _ => {
                if let Some(destructor) = destructor {
                    this.call_direct(destructor.into(), site);
                }
                free(this, object);
            }
        });
    }

    /// Frees `start` with the function `own`, or with `otherwise` if that is null.
    fn deallocate_with(
        &mut self,
        own: Value,
        start: Value,
        otherwise: impl FnOnce(&mut Self, Value),
    ) {
        let has_own = self.is_nonzero(own, Type::NULLPTR);
        self.when(has_own, |this| {
            let op = Op::CallIndirect(this.builder.func.add_signature(deallocation_signature()));
            this.build()
                .emit(op, ir::Type::Void, &[own, start], Flags::NONE);
        });
        let has_none = self.build().not(has_own);
        self.when(has_none, |this| otherwise(this, start));
    }
}

//! The beginning and end of class objects: constructors and destructors.

use warpcc_ir::{self as ir, BinaryOp, Flags};
use warpcc_sema::layout::Placement;
use warpcc_sema::program::{
    Body, Callee, ClassId, Expr, ExprKind, InitializerTarget, Name, Parent, Subobject, Type,
};

use super::Lowering;
use super::call::CallSite;
use super::cleanup::Lifetime;
use super::memory::Address;
use super::place::Place;
use crate::module::FunctionKey;

impl Lowering<'_> {
    /// Does what a constructor or a destructor does besides its statements.
    pub(super) fn enter_special_member(&mut self, body: &Body) {
        let function = &self.program[self.key.function];
        let (Parent::Class(class), Some(this)) = (function.parent, self.this) else {
            return;
        };
        let object = self.address_from(this, self.program[class].ty);
        match function.name {
            Name::Constructor => self.run_initializers(class, object, &body.initializers),
            Name::Destructor => {
                self.install_vtables(class, object);
                for &(part, destructor) in body.destructors.iter().rev() {
                    if let Some((Place::Object(address), placement)) =
                        self.own_part(class, object, part)
                    {
                        let key = FunctionKey {
                            function: destructor,
                            placement,
                        };
                        self.destroy_later(
                            address,
                            self.program.subobject_type(part),
                            key,
                            Lifetime::Scope,
                        );
                    }
                }
            }
            _ => {}
        }
    }

    fn run_initializers(
        &mut self,
        class: ClassId,
        object: Address,
        initializers: &[(InitializerTarget, Expr)],
    ) {
        if let [(InitializerTarget::Whole, value)] = initializers {
            return self.full_expression(|this| this.construct(value, object, this.key.placement));
        }
        let is_base = |(target, _): &(_, Expr)| {
            matches!(target, InitializerTarget::Subobject(Subobject::Base(_)))
        };
        let (bases, fields) =
            initializers.split_at(initializers.iter().take_while(|it| is_base(it)).count());
        bases
            .iter()
            .for_each(|(target, value)| self.run_initializer(class, object, target, value));
        self.install_vtables(class, object);
        fields
            .iter()
            .for_each(|(target, value)| self.run_initializer(class, object, target, value));
    }

    fn run_initializer(
        &mut self,
        class: ClassId,
        object: Address,
        target: &InitializerTarget,
        value: &Expr,
    ) {
        let (object, part) = match target {
            &InitializerTarget::Subobject(part) => (object, part),
            InitializerTarget::Nested(path) if let Some((&field, outer)) = path.split_last() => {
                let offset: u64 = outer.iter().map(|&it| self.program.field_offset(it)).sum();
                (self.offset(object, offset as i64), Subobject::Field(field))
            }
            _ => return,
        };
        self.at(value.span, |this| {
            this.full_expression(|this| match this.own_part(class, object, part) {
                Some((Place::Object(base), placement @ Some(_))) => {
                    this.construct(value, base, placement)
                }
                Some((place, _)) => this.bind_part(part, value, place),
                None => {}
            });
        });
    }

    /// A part that this constructor or destructor must handle, and the placement that the part's
    /// own one needs. Virtual bases are left to the most derived class.
    fn own_part(
        &mut self,
        class: ClassId,
        object: Address,
        part: Subobject,
    ) -> Option<(Place, Option<Placement>)> {
        let base = match part {
            Subobject::Field(field) => return Some((self.field_place(object, field), None)),
            Subobject::Base(base) => base,
        };
        let own = self.key.placement.unwrap_or(Placement::whole(class));
        let offset = match self.program.base_offset(class, base) {
            Some(offset) => offset,
            None if self.key.placement.is_some() => return None,
            None => self.program.virtual_base_offset(own, base) as u64,
        };
        let has_virtual_bases = !self.program.class_layout(base).virtual_bases.is_empty();
        let placement = has_virtual_bases.then_some(Placement {
            offset: own.offset + offset,
            ..own
        });
        Some((Place::Object(self.offset(object, offset as i64)), placement))
    }

    fn install_vtables(&mut self, class: ClassId, object: Address) {
        if !self.program.class_layout(class).has_vtable {
            return;
        }
        let placement = self.key.placement.unwrap_or(Placement::whole(class));
        for vtable in self.module.vtables(self.input, class, placement).iter() {
            let table = self.global_address(vtable.table);
            let first_slot = self.offset(table, vtable.first_slot);
            let (pointer, home) = (
                self.generic(first_slot),
                self.offset(object, vtable.pointer_offset),
            );
            self.store(home, pointer, Type::NULLPTR);
        }
    }

    /// Initialises `object` from `expr`, which as a rule calls a constructor.
    pub(super) fn construct(&mut self, expr: &Expr, object: Address, placement: Option<Placement>) {
        let ExprKind::Construct { call, zero_first } = &*expr.kind else {
            return self.initialize(expr, object);
        };
        let Callee::Direct(function) = call.callee else {
            return;
        };
        if *zero_first {
            match placement {
                None if self.program.data_size_of(expr.ty) > 0
                    && self.has_virtual_bases(expr.ty) =>
                {
                    self.zero_bytes(object, self.program.size_of(expr.ty));
                }
                _ => self.zero_object(object, expr.ty),
            }
        }
        let this = Some(self.generic(object));
        self.call_direct(
            FunctionKey {
                function,
                placement,
            },
            CallSite::new(call, this, None),
        );
    }

    fn has_virtual_bases(&self, ty: Type) -> bool {
        self.program
            .types
            .class(ty)
            .is_some_and(|class| !self.program.class_layout(class).virtual_bases.is_empty())
    }

    /// Runs `destructor` on an object, or on each element of an array, last first.
    pub(super) fn destroy(&mut self, object: Address, ty: Type, destructor: FunctionKey) {
        let stride = self
            .program
            .size_of(self.program.types.innermost_element(ty));
        let count = self.program.size_of(ty) / stride.max(1);
        let (length, last) = (
            self.int(ir::Type::I64, count),
            self.int(ir::Type::I64, count.saturating_sub(1)),
        );
        self.for_each_index(length, |this, from_end| {
            let index = this
                .build()
                .binary(BinaryOp::Sub, last, from_end, Flags::NONE);
            let element = this.element(object, index, stride);
            let site = CallSite {
                this: Some(this.generic(element)),
                ..CallSite::default()
            };
            this.call_direct(destructor, site);
        });
    }
}

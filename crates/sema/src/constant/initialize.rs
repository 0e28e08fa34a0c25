//! Evaluates initialisers into the objects that they initialise.

use super::memory::{Place, Pointer, Value};
use super::{Evaluated, Evaluator, MAX_STEPS};
use crate::program::{Conversion, Expr, ExprKind, Subobject, Type};

impl Evaluator<'_, '_> {
    /// A new object holding the prvalue `value`.
    pub(super) fn materialize(&mut self, value: &Expr) -> Evaluated<Pointer> {
        let object = self.allocate(value.ty);
        self.initialize(value, &object.clone().into())?;
        Ok(object)
    }

    /// Initialises something declared with type `ty`, which may be a reference.
    pub(super) fn bind(&mut self, ty: Type, initializer: &Expr, object: &Pointer) -> Evaluated<()> {
        self.bind_place(ty, initializer, &object.clone().into())
    }

    pub(super) fn initialize_part(
        &mut self,
        object: &Pointer,
        ty: Type,
        part: Subobject,
        value: &Expr,
    ) -> Evaluated<()> {
        let place = match (part, self.program().types.class(ty)) {
            (Subobject::Field(field), _) => self.field_place(object, field),
            (Subobject::Base(base), Some(derived)) => {
                object.plus(self.base_offset(derived, base)?).into()
            }
            (Subobject::Base(_), None) => object.clone().into(),
        };
        self.bind_place(self.program().subobject_type(part), value, &place)
    }

    pub(super) fn in_default_member<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let outer_this = std::mem::replace(&mut self.frame.this, self.frame.aggregate.clone());
        let result = evaluate(self);
        self.frame.this = outer_this;
        result
    }

    fn bind_place(&mut self, ty: Type, initializer: &Expr, place: &Place) -> Evaluated<()> {
        if self.program().types.is_reference(ty) {
            let referent = self.address(initializer)?;
            return self.store(place, ty, Value::Pointer(referent));
        }
        self.initialize(initializer, place)
    }

    fn initialize(&mut self, expr: &Expr, place: &Place) -> Evaluated<()> {
        if self.program().types.is_scalar(expr.ty) || expr.ty.is_void() {
            let value = self.value(expr)?;
            return self.store(place, expr.ty, value);
        }
        self.step(expr.span, |this| {
            this.initialize_aggregate(expr, &place.pointer)
        })
    }

    fn initialize_aggregate(&mut self, expr: &Expr, object: &Pointer) -> Evaluated<()> {
        match &*expr.kind {
            ExprKind::Uninitialized => Ok(()),
            ExprKind::Zero => self.zero(object, expr.ty),
            ExprKind::Load(source) | ExprKind::Convert(Conversion::BitCast, source) => {
                let length = self
                    .program()
                    .data_size_of(expr.ty)
                    .min(self.program().size_of(source.ty));
                let source = self.address(source)?;
                self.zero(object, expr.ty)?;
                self.copy(object, &source, length)
            }
            ExprKind::Convert(Conversion::Identity, operand) => self.bind(expr.ty, operand, object),
            ExprKind::Conditional { .. } | ExprKind::Comma(..) | ExprKind::Block { .. } => self
                .run_to_result(expr)?
                .map_or(Ok(()), |result| self.bind(expr.ty, result, object)),
            ExprKind::Call(call) => self.call(call, None, object),
            ExprKind::Construct { call, zero_first } => {
                if *zero_first {
                    self.zero(object, expr.ty)?;
                }
                self.call(call, Some(object), object)
            }
            ExprKind::Aggregate(parts) => {
                let outer = self.frame.aggregate.replace(object.clone());
                parts.iter().try_for_each(|(part, value)| {
                    self.initialize_part(object, expr.ty, *part, value)
                })?;
                self.frame.aggregate = outer;
                Ok(())
            }
            ExprKind::DefaultMember(operand) => {
                self.in_default_member(|this| this.bind(expr.ty, operand, object))
            }
            ExprKind::Array { elements, filler } => {
                self.initialize_array(expr.ty, elements, filler.as_ref(), object)
            }
            ExprKind::ArrayCopy { source, element } => {
                let (source, stride) = (self.address(source)?, self.program().size_of(element.ty));
                for index in 0..self.program().types.length(expr.ty).unwrap_or(0) {
                    self.frame.source_element = Some(source.plus((index * stride) as i64));
                    self.bind(element.ty, element, &object.plus((index * stride) as i64))?;
                }
                Ok(())
            }
            _ => self.refuse("this is not a constant expression"),
        }
    }

    fn initialize_array(
        &mut self,
        ty: Type,
        elements: &[Expr],
        filler: Option<&Expr>,
        array: &Pointer,
    ) -> Evaluated<()> {
        let types = &self.program().types;
        let (element_type, length) = (
            types.element(ty).unwrap_or(ty),
            types.length(ty).unwrap_or(0),
        );
        let stride = self.program().size_of(element_type);
        let element_at = |index: u64| array.plus(index.wrapping_mul(stride) as i64);
        for (index, element) in (0..).zip(elements) {
            self.bind(element_type, element, &element_at(index))?;
        }
        let Some(filler) = filler else { return Ok(()) };
        // Objects start as zeros. Unless the filler can have side effects, one that leaves zeros
        // behind need not run for the other million elements.
        let is_pure = self.call_depth == 0
            || matches!(*filler.kind, ExprKind::Zero | ExprKind::Uninitialized);
        for index in elements.len() as u64..length {
            let steps_before = self.steps;
            self.bind(element_type, filler, &element_at(index))?;
            if is_pure && self.is_all_zero(&element_at(index), stride)? {
                break;
            }
            // The rest will cost as much each, so an array that is too long is refused at once.
            let rest = u64::from(self.steps - steps_before).saturating_mul(length - index - 1);
            if is_pure && rest > MAX_STEPS.into() {
                return self.spend(rest);
            }
        }
        Ok(())
    }
}

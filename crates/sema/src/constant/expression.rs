//! Evaluates scalars to values and glvalues to places.

use std::rc::Rc;

use super::memory::{Place, Pointer, Target, Value};
use super::{Evaluated, Evaluator};
use crate::program::{BinaryOp, Builtin, ClassId, Conversion, Expr, ExprKind, Type, VariableId};

const NOT_CONSTANT: &str = "this is not a constant expression";

impl Evaluator<'_, '_> {
    /// The value of a prvalue of scalar or `void` type.
    pub(super) fn value(&mut self, expr: &Expr) -> Evaluated<Value> {
        self.step(expr.span, |this| this.compute_value(expr))
    }

    pub(super) fn place(&mut self, expr: &Expr) -> Evaluated<Place> {
        self.step(expr.span, |this| this.compute_place(expr))
    }

    pub(super) fn address(&mut self, expr: &Expr) -> Evaluated<Pointer> {
        self.place(expr).map(|place| place.pointer)
    }

    pub(super) fn integer(&mut self, expr: &Expr) -> Evaluated<i128> {
        match self.value(expr)? {
            Value::Integer(integer) => Ok(integer),
            _ => self.refuse("the bits of an address are not constant"),
        }
    }

    pub(super) fn holds(&mut self, condition: &Expr) -> Evaluated<bool> {
        self.integer(condition).map(|truth| truth != 0)
    }

    pub(super) fn pointer(&mut self, expr: &Expr) -> Evaluated<Pointer> {
        match self.value(expr)? {
            Value::Pointer(pointer) => Ok(pointer),
            _ => self.refuse(NOT_CONSTANT),
        }
    }

    fn compute_value(&mut self, expr: &Expr) -> Evaluated<Value> {
        let truth = |holds: bool| Value::Integer(holds.into());
        Ok(match &*expr.kind {
            &ExprKind::Integer(integer) => Value::Integer(integer),
            &ExprKind::Float(bits) => Value::Float(bits),
            ExprKind::Zero | ExprKind::Uninitialized => self.zero_value(expr.ty),
            &ExprKind::FieldPointer(field) => {
                Value::Integer(self.program().field_offset(field).into())
            }
            &ExprKind::MethodPointer(function) => {
                Value::Method(Pointer::to(Target::Method(function)), 0)
            }
            ExprKind::This => Value::Pointer(
                self.frame
                    .this
                    .clone()
                    .unwrap_or(Pointer::to(Target::Unknown)),
            ),
            ExprKind::Load(source) => {
                let place = self.place(source)?;
                self.load(&place, expr.ty)?
            }
            ExprKind::AddressOf(object) => Value::Pointer(self.address(object)?),
            ExprKind::Convert(conversion, operand) => {
                self.convert(*conversion, operand, expr.ty)?
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand)?;
                self.unary(*op, operand, expr.ty)?
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.span = expr.span;
                self.binary(*op, left, right, expr.ty)?
            }
            ExprKind::Compare(comparison, left, right) => {
                let operands = (self.value(left)?, self.value(right)?);
                truth(self.compare(*comparison, &operands.0, &operands.1, left.ty)?)
            }
            ExprKind::PointerAdd {
                pointer,
                index,
                subtract,
            } => {
                let (start, index) = (self.pointer(pointer)?, self.integer(index)?);
                Value::Pointer(self.advance(&start, expr.ty, index, *subtract))
            }
            ExprKind::PointerDifference(left, right) => self.pointer_difference(left, right)?,
            ExprKind::And(left, right) => truth(self.holds(left)? && self.holds(right)?),
            ExprKind::Or(left, right) => truth(self.holds(left)? || self.holds(right)?),
            ExprKind::Conditional { .. } | ExprKind::Comma(..) | ExprKind::Block { .. } => {
                match self.run_to_result(expr)? {
                    Some(result) => self.value(result)?,
                    None => Value::Void,
                }
            }
            ExprKind::Update { .. } => self.update(expr)?.1,
            ExprKind::DefaultMember(operand) => {
                self.in_default_member(|this| this.value(operand))?
            }
            ExprKind::Call(call) => self.call_for_value(call, expr.ty)?,
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments)?,
            _ => return self.refuse(NOT_CONSTANT),
        })
    }

    fn compute_place(&mut self, expr: &Expr) -> Evaluated<Place> {
        let pointer = match &*expr.kind {
            ExprKind::String(text) => Pointer::to(Target::String(Rc::clone(text))),
            &ExprKind::Variable(variable) => self.variable_address(variable)?,
            &ExprKind::Function(function) => Pointer::to(Target::Function(function)),
            ExprKind::Field { object, field } => {
                let object = self.address(object)?;
                let place = self.field_place(&object, *field);
                return self.follow_if_reference(place, self.program()[*field].ty);
            }
            ExprKind::Deref(pointer) => self.pointer(pointer)?,
            ExprKind::MemberAt { object, pointer } => {
                self.address(object)?.plus(self.integer(pointer)? as i64)
            }
            ExprKind::Temporary {
                value,
                destructor: None,
                ..
            } => self.materialize(value)?,
            ExprKind::Convert(Conversion::Identity, operand) => return self.place(operand),
            &ExprKind::Convert(Conversion::ToBase { derived, base }, ref operand) => self
                .address(operand)?
                .plus(self.base_offset(derived, base)?),
            &ExprKind::Convert(Conversion::ToDerived { derived, base }, ref operand) => self
                .address(operand)?
                .plus(-self.base_offset(derived, base)?),
            ExprKind::Conditional { .. } | ExprKind::Comma(..) => match self.run_to_result(expr)? {
                Some(result) => return self.place(result),
                None => return self.refuse(NOT_CONSTANT),
            },
            ExprKind::Assign { target, value } => return self.assign(target, value),
            ExprKind::Update { .. } => return Ok(self.update(expr)?.0),
            ExprKind::DefaultMember(operand) => {
                return self.in_default_member(|this| this.place(operand));
            }
            ExprKind::SourceElement => self.frame.source_element.clone().unwrap_or(Pointer::NULL),
            ExprKind::Call(call) => match self.call_for_value(call, Type::NULLPTR)? {
                Value::Pointer(referent) => referent,
                _ => return self.refuse(NOT_CONSTANT),
            },
            _ => return self.refuse(NOT_CONSTANT),
        };
        Ok(pointer.into())
    }

    /// Runs what comes before the result of `?:`, `,` or `({ })`, and returns that result.
    pub(super) fn run_to_result<'e>(&mut self, expr: &'e Expr) -> Evaluated<Option<&'e Expr>> {
        match &*expr.kind {
            ExprKind::Conditional {
                condition,
                then,
                otherwise,
            } => Ok(Some(if self.holds(condition)? {
                then
            } else {
                otherwise
            })),
            ExprKind::Comma(left, right) => self.value(left).map(|_| Some(right)),
            ExprKind::Block { statements, result } => self
                .run_straight_through(statements)
                .map(|()| result.as_ref()),
            _ => Ok(Some(expr)),
        }
    }

    fn variable_address(&mut self, variable: VariableId) -> Evaluated<Pointer> {
        let ty = self.program()[variable].ty;
        if let Some(local) = self.frame.locals.get(&variable) {
            return Ok(self.follow_if_reference(local.clone().into(), ty)?.pointer);
        }
        let outside = self.follow_if_reference(Pointer::to(Target::Variable(variable)).into(), ty);
        Ok(outside.map_or(Pointer::to(Target::Unknown), |place| place.pointer))
    }

    fn follow_if_reference(&mut self, place: Place, ty: Type) -> Evaluated<Place> {
        if !self.program().types.is_reference(ty) {
            return Ok(place);
        }
        match self.load(&place, ty)? {
            Value::Pointer(referent) => Ok(referent.into()),
            _ => self.refuse(NOT_CONSTANT),
        }
    }

    fn assign(&mut self, target: &Expr, value: &Expr) -> Evaluated<Place> {
        if self.program().types.is_scalar(value.ty) {
            let (value, place) = (self.value(value)?, self.place(target)?);
            self.store(&place, target.ty, value)?;
            return Ok(place);
        }
        let (source, place) = (self.materialize(value)?, self.place(target)?);
        self.copy(
            &place.pointer,
            &source,
            self.program().data_size_of(target.ty),
        )?;
        Ok(place)
    }

    /// Runs `target op= value`, and returns the target and its old value.
    fn update(&mut self, expr: &Expr) -> Evaluated<(Place, Value)> {
        let &ExprKind::Update {
            ref target,
            op,
            ref value,
            computation,
            ..
        } = &*expr.kind
        else {
            return self.refuse(NOT_CONSTANT);
        };
        let (operand, place) = (self.value(value)?, self.place(target)?);
        let old = self.load(&place, target.ty)?;
        let new = if let (Value::Pointer(start), &Value::Integer(index)) = (&old, &operand) {
            Value::Pointer(self.advance(start, computation, index, op == BinaryOp::Subtract))
        } else {
            let widened = self.convert_number(old.clone(), target.ty, computation)?;
            self.convert_number(
                self.binary(op, widened, operand, computation)?,
                computation,
                target.ty,
            )?
        };
        self.store(&place, target.ty, new)?;
        Ok((place, old))
    }

    fn element_size(&self, pointer_type: Type) -> i64 {
        self.program()
            .types
            .pointee(pointer_type)
            .map_or(1, |pointee| self.program().size_of(pointee)) as i64
    }

    fn advance(&self, start: &Pointer, pointer_type: Type, index: i128, subtract: bool) -> Pointer {
        let bytes = (index as i64).wrapping_mul(self.element_size(pointer_type));
        start.plus(if subtract {
            bytes.wrapping_neg()
        } else {
            bytes
        })
    }

    fn pointer_difference(&mut self, left: &Expr, right: &Expr) -> Evaluated<Value> {
        let (end, start) = (self.pointer(left)?, self.pointer(right)?);
        if end.target != start.target {
            return self.refuse("these pointers are not known to point into one object");
        }
        Ok(Value::Integer(
            (end.offset.wrapping_sub(start.offset) / self.element_size(left.ty).max(1)).into(),
        ))
    }

    pub(super) fn base_offset(&self, derived: ClassId, base: ClassId) -> Evaluated<i64> {
        match self.program().base_offset(derived, base) {
            Some(offset) => Ok(offset as i64),
            None => {
                self.refuse("a class with a virtual base cannot be used in a constant expression")
            }
        }
    }

    fn convert(&mut self, conversion: Conversion, operand: &Expr, to: Type) -> Evaluated<Value> {
        match conversion {
            Conversion::Discard if operand.is_glvalue() => {
                return self.place(operand).map(|_| Value::Void);
            }
            Conversion::ArrayToPointer => return self.address(operand).map(Value::Pointer),
            Conversion::BitCast => {
                return self.place(operand).and_then(|place| self.load(&place, to));
            }
            _ => {}
        }
        match (conversion, self.value(operand)?) {
            (Conversion::Discard, _) => Ok(Value::Void),
            (Conversion::Arithmetic, value) => self.convert_number(value, operand.ty, to),
            (Conversion::ToBool, value) => self.is_nonzero(&value, operand.ty),
            (
                Conversion::PointerToInteger,
                Value::Pointer(Pointer {
                    target: Target::Nothing,
                    offset,
                }),
            ) => self.convert_number(Value::Integer(offset.into()), Type::LONG_LONG, to),
            (Conversion::PointerToInteger, _) => {
                self.refuse("the bits of an address are not constant")
            }
            (Conversion::IntegerToPointer, Value::Integer(address)) => {
                Ok(Value::Pointer(Pointer::NULL.plus(address as i64)))
            }
            (Conversion::ToBase { derived, base }, value) => {
                Ok(shift(value, self.base_offset(derived, base)?))
            }
            (Conversion::ToDerived { derived, base }, value) => {
                Ok(shift(value, -self.base_offset(derived, base)?))
            }
            (_, value) => Ok(value),
        }
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) -> Evaluated<Value> {
        match (builtin, arguments) {
            (Builtin::IsConstantEvaluated, _) => Ok(Value::Integer(1)),
            (Builtin::Assume, _) => Ok(Value::Void),
            (Builtin::AssumeAligned, [pointer, ..]) => self.value(pointer),
            (Builtin::Memcpy | Builtin::Memmove, [to, from, length]) => {
                let (to, from, length) = (
                    self.pointer(to)?,
                    self.pointer(from)?,
                    self.integer(length)?,
                );
                self.copy(&to, &from, length.clamp(0, i64::MAX.into()) as u64)?;
                Ok(Value::Pointer(to))
            }
            _ => self.refuse(NOT_CONSTANT),
        }
    }
}

/// Makes a pointer or member pointer relative to an object `bytes` further on. Null stays null.
fn shift(value: Value, bytes: i64) -> Value {
    match value {
        Value::Pointer(pointer) if pointer != Pointer::NULL => Value::Pointer(pointer.plus(bytes)),
        Value::Integer(offset) if offset != -1 => Value::Integer(offset - i128::from(bytes)),
        Value::Method(function, adjustment) => Value::Method(function, adjustment - bytes),
        null => null,
    }
}

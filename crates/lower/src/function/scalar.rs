//! Prvalues that fit in one register, and expressions that are run only for their effects.

use warpcc_ir::{self as ir, Axis, Constant, Intrinsic, SpecialRegister as Register, Value};
use warpcc_sema::program::{Conversion, Expr, ExprKind, SpecialRegister, Type};

use super::Lowering;
use super::cleanup::Lifetime;
use super::place::Place;

impl Lowering<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Value {
        self.at(expr.span, |this| this.lower_value(expr))
    }

    fn lower_value(&mut self, expr: &Expr) -> Value {
        let ty = self.ir_type(expr.ty);
        match &*expr.kind {
            &ExprKind::Integer(value) => self.int(ty, value),
            &ExprKind::Float(bits) => self.builder.func.make_constant(ty, Constant::Float(bits)),
            ExprKind::Zero => self.zero_value(expr.ty),
            ExprKind::Uninitialized => self.build().unset(ty),
            &ExprKind::FieldPointer(field) => self.int(ty, self.program.field_offset(field)),
            ExprKind::This if let Some(this) = self.this => this,
            &ExprKind::SpecialRegister(register, axis) => {
                self.special_register(register, Axis::ALL[usize::from(axis)])
            }
            ExprKind::Load(source) => self.value_of_glvalue(source),
            ExprKind::AddressOf(_)
            | ExprKind::PointerAdd { .. }
            | ExprKind::Convert(Conversion::ArrayToPointer, _) => {
                let address = self.pointee_address(expr);
                self.generic(address)
            }
            ExprKind::Convert(conversion, operand) => self.convert(*conversion, operand, expr.ty),
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.unary(*op, operand, expr.ty)
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.binary(*op, left, right, expr.ty)
            }
            ExprKind::Compare(comparison, left, right) => self.compare(*comparison, left, right),
            ExprKind::PointerDifference(left, right) => self.pointer_difference(left, right),
            ExprKind::And(left, right) => self.short_circuit(left, right, false),
            ExprKind::Or(left, right) => self.short_circuit(left, right, true),
            ExprKind::Conditional {
                condition,
                then,
                otherwise,
            } => self.conditional_value(condition, [then, otherwise], ty),
            ExprKind::Comma(left, right) => {
                self.effects(left);
                self.value(right)
            }
            ExprKind::Update { .. } => self.update(expr).old,
            ExprKind::Call(call) => self.call_for_value(call, ty),
            ExprKind::Builtin(builtin, arguments) => self
                .builtin(*builtin, arguments, expr.ty)
                .unwrap_or_else(|| self.builder.func.poison(ty)),
            ExprKind::DefaultMember(operand) => self.in_default_member(|this| this.value(operand)),
            ExprKind::New {
                allocation,
                count,
                initializer,
            } => self.new_object(allocation, count.as_ref(), initializer),
            ExprKind::Block {
                statements,
                result: Some(result),
            } => self.statement_expression(statements, |this| this.value(result)),
            _ => self.unsupported(
                "this expression in device code",
                if ty == ir::Type::Void {
                    ir::Type::I32
                } else {
                    ty
                },
            ),
        }
    }

    /// Lowers an expression whose result, if it has one, is not wanted.
    pub(super) fn effects(&mut self, expr: &Expr) {
        self.at(expr.span, |this| match &*expr.kind {
            ExprKind::Convert(Conversion::Discard | Conversion::Identity, operand)
            | ExprKind::DefaultMember(operand)
                if expr.ty.is_void() =>
            {
                this.effects(operand);
            }
            ExprKind::Variable(_) | ExprKind::Deref(_) | ExprKind::Field { .. }
                if expr.ty.is_volatile() && this.is_scalar(expr.ty) =>
            {
                this.value_of_glvalue(expr);
            }
            ExprKind::Zero
            | ExprKind::Uninitialized
            | ExprKind::Variable(_)
            | ExprKind::Function(_)
            | ExprKind::String(_) => {}
            ExprKind::Comma(left, right) => {
                this.effects(left);
                this.effects(right);
            }
            ExprKind::Conditional {
                condition,
                then,
                otherwise,
            } => {
                this.choose(condition, [then, otherwise], |this, arm| {
                    this.effects(arm);
                    None
                });
            }
            ExprKind::Block { statements, result } => {
                this.statement_expression(statements, |this| {
                    result.iter().for_each(|result| this.effects(result))
                });
            }
            ExprKind::Delete {
                pointer,
                destructor,
                deallocator,
                is_global,
            } => this.delete_object(pointer, *destructor, *deallocator, *is_global),
            ExprKind::Call(call) if expr.ty.is_void() => _ = this.call(call, None),
            ExprKind::Builtin(builtin, arguments) if expr.ty.is_void() => {
                _ = this.builtin(*builtin, arguments, expr.ty)
            }
            _ if expr.is_glvalue() => _ = this.place(expr),
            _ if this.is_scalar(expr.ty) || expr.ty.is_void() => _ = this.value(expr),
            _ => _ = this.temporary(expr, None, Lifetime::FullExpression),
        });
    }

    pub(super) fn zero_value(&mut self, ty: Type) -> Value {
        let scalar = self.ir_type(ty);
        if self.program.is_field_pointer(ty) {
            self.int(scalar, -1)
        } else {
            self.builder.func.zero(scalar)
        }
    }

    /// The value of a scalar glvalue, without a trip through memory where none is needed.
    pub(super) fn value_of_glvalue(&mut self, source: &Expr) -> Value {
        let (place, known) = match &*source.kind {
            &ExprKind::Variable(variable) if let Some(value) = self.unchanging_value(variable) => {
                return value;
            }
            ExprKind::Temporary { value, .. } => return self.value(value),
            ExprKind::Conditional {
                condition,
                then,
                otherwise,
            } => {
                let chosen = self.choose(condition, [then, otherwise], |this, arm| {
                    Some(this.value_of_glvalue(arm))
                });
                return chosen.unwrap_or_else(|| self.zero_value(source.ty));
            }
            ExprKind::Assign { target, value } => self.assign(target, value),
            ExprKind::Update { .. } => {
                let updated = self.update(source);
                (updated.place, Some(updated.new))
            }
            _ => (self.place(source), None),
        };
        match (place, known) {
            (Place::Object(_), Some(value)) => value,
            _ => self.read(place, source.ty),
        }
    }

    fn special_register(&mut self, register: SpecialRegister, axis: Axis) -> Value {
        let register = match register {
            SpecialRegister::ThreadIdx => Register::ThreadIndex(axis),
            SpecialRegister::BlockIdx => Register::BlockIndex(axis),
            SpecialRegister::BlockDim => Register::BlockSize(axis),
            SpecialRegister::GridDim => Register::GridSize(axis),
        };
        self.build()
            .intrinsic(Intrinsic::ReadRegister(register), ir::Type::I32, &[])
    }

    /// `left && right` or `left || right`, which is `decisive` as soon as `left` is.
    fn short_circuit(&mut self, left: &Expr, right: &Expr, decisive: bool) -> Value {
        let (rest, end) = (self.new_block("logic.right"), self.new_block("logic.end"));
        self.branch_on(
            left,
            if decisive { end } else { rest },
            if decisive { rest } else { end },
        );
        let early = self.builder.func.bool(decisive);
        let mut inputs: Vec<_> = self
            .builder
            .func
            .predecessors(end)
            .iter()
            .map(|&block| (block, early))
            .collect();
        self.enter(rest);
        if self.is_reachable() {
            let late = self.conditionally(|this| this.value(right));
            inputs.extend(self.is_reachable().then(|| (self.current_block(), late)));
            self.jump(end);
        }
        self.enter(end);
        self.join(&inputs).unwrap_or(early)
    }

    fn conditional_value(&mut self, condition: &Expr, arms: [&Expr; 2], ty: ir::Type) -> Value {
        if arms.iter().all(|arm| self.costs_nothing(arm)) {
            let (condition, if_true, if_false) = (
                self.value(condition),
                self.value(arms[0]),
                self.value(arms[1]),
            );
            return self.build().select(condition, if_true, if_false);
        }
        let chosen = self.choose(condition, arms, |this, arm| Some(this.value(arm)));
        chosen.unwrap_or_else(|| self.builder.func.poison(ty))
    }

    /// Whether lowering a scalar prvalue adds no instruction.
    fn costs_nothing(&self, expr: &Expr) -> bool {
        match &*expr.kind {
            ExprKind::Integer(_) | ExprKind::Float(_) | ExprKind::Zero => true,
            ExprKind::Load(source) => {
                matches!(*source.kind, ExprKind::Variable(id) if self.unchanging_value(id).is_some())
            }
            _ => false,
        }
    }
}

//! The standard conversions: between numbers, between pointers, and from a class to its base.

use super::sequence::{Rank, Sequence};
use crate::prelude::*;

impl Sema<'_> {
    /// What integer promotion makes of `ty`. Other types stay as they are.
    pub(crate) fn promoted_type(&self, ty: Type) -> Type {
        let model = self.types().model;
        match *self.types().kind(ty) {
            TypeKind::Int(kind) if kind < IntKind::Int => {
                if model.bits(kind) < 32 || model.is_signed(kind) {
                    Type::INT
                } else {
                    Type::UNSIGNED
                }
            }
            TypeKind::Enum(id) if !self.program[id].is_scoped => self.program[id].promoted,
            _ => ty.unqualified(),
        }
    }

    /// The promoted type of `expr`. A narrow bit-field becomes an `int` whatever its type.
    pub(crate) fn promoted_type_of(&self, expr: &Expr) -> Type {
        match (self.bit_field_width(expr), expr.ty.is_integer()) {
            (Some(0..32), true) => Type::INT,
            (Some(32), true) => {
                if self.program.is_signed(expr.ty) {
                    Type::INT
                } else {
                    Type::UNSIGNED
                }
            }
            _ => self.promoted_type(expr.ty),
        }
    }

    pub(crate) fn bit_field_width(&self, expr: &Expr) -> Option<u32> {
        match &*expr.kind {
            ExprKind::Field { field, .. } => self.program[*field].bit_width,
            ExprKind::Assign { target: inner, .. }
            | ExprKind::Update { target: inner, .. }
            | ExprKind::Comma(_, inner) => self.bit_field_width(inner),
            _ => None,
        }
    }

    /// Whether `ty` takes part in arithmetic: a number or an unscoped enumeration.
    pub(crate) fn is_numeric(&self, ty: Type) -> bool {
        self.promoted_type(ty).is_arithmetic()
    }

    /// The usual arithmetic conversions, on two promoted types.
    pub(crate) fn common_arithmetic_type(&self, left: Type, right: Type) -> Type {
        let model = self.types().model;
        match (self.types().kind(left), self.types().kind(right)) {
            (TypeKind::Float(FloatKind::Half), TypeKind::Float(FloatKind::BFloat))
            | (TypeKind::Float(FloatKind::BFloat), TypeKind::Float(FloatKind::Half)) => Type::FLOAT,
            (TypeKind::Float(a), TypeKind::Float(b)) => {
                if a >= b {
                    left
                } else {
                    right
                }
            }
            (&TypeKind::Int(a), &TypeKind::Int(b)) => {
                // Each unsigned kind follows its signed twin, so the greater kind has the greater rank.
                let (low, high) = (a.min(b), a.max(b));
                let cannot_hold_low = model.is_signed(high)
                    && !model.is_signed(low)
                    && model.bits(high) == model.bits(low);
                match high {
                    IntKind::Long if cannot_hold_low => Type::UNSIGNED_LONG,
                    IntKind::LongLong if cannot_hold_low => Type::UNSIGNED_LONG_LONG,
                    _ => high.into(),
                }
            }
            (TypeKind::Float(_), _) => left,
            _ => right,
        }
    }

    pub(crate) fn is_null_pointer_constant(&self, expr: &Expr) -> bool {
        expr.ty.unqualified() == Type::NULLPTR
            || (matches!(*expr.kind, ExprKind::Integer(0))
                && expr.ty.is_integer()
                && self.promoted_type(expr.ty) == expr.ty)
    }

    /// How `value` converts to `target`, which is no reference, without a user's function.
    pub(crate) fn standard_conversion(&mut self, value: &Expr, target: Type) -> Option<Sequence> {
        let (from, to) = (self.types_mut().decayed(value.ty), target.unqualified());
        let ranked = |rank| Some(Sequence::standard(rank, from, to));
        if from == to {
            return if to.is_void() {
                None
            } else {
                ranked(Rank::Identity)
            };
        }
        if self.is_numeric(from) && to.is_arithmetic() {
            let underlying = self
                .types()
                .enumeration(from)
                .map(|id| &self.program[id])
                .filter(|it| it.has_fixed_type)
                .map(|it| it.underlying);
            return ranked(match to {
                _ if underlying == Some(to) => Rank::ToUnderlying,
                Type::DOUBLE if from == Type::FLOAT => Rank::Promotion,
                _ if self.promoted_type_of(value) == to => Rank::Promotion,
                _ => Rank::Conversion,
            });
        }
        match (
            self.types().kind(from).clone(),
            self.types().kind(to).clone(),
        ) {
            (TypeKind::Class(_), TypeKind::Class(_)) if self.is_derived_from(from, to) => {
                ranked(Rank::Conversion)
            }
            (
                TypeKind::Pointer(_) | TypeKind::MemberPointer { .. },
                TypeKind::Int(IntKind::Bool),
            ) => ranked(Rank::PointerToBool),
            (_, TypeKind::Pointer(_) | TypeKind::MemberPointer { .. } | TypeKind::NullPtr)
                if self.is_null_pointer_constant(value) =>
            {
                ranked(Rank::Conversion)
            }
            (TypeKind::Pointer(source), TypeKind::Pointer(destination)) => {
                // C let a string literal become a `char*`, and nvcc still does.
                let is_old_string = matches!(*value.kind, ExprKind::String(_))
                    && source.unqualified() == destination;
                self.pointer_conversion(source, destination)
                    .or(is_old_string.then_some(Rank::Conversion))
                    .and_then(ranked)
            }
            (
                TypeKind::MemberPointer { class, member },
                TypeKind::MemberPointer {
                    class: new_class,
                    member: new_member,
                },
            ) if self.adds_only_qualifiers(member, new_member) => {
                if class == new_class {
                    ranked(Rank::Qualification)
                } else {
                    ranked(Rank::Conversion).filter(|_| self.is_derived_from(new_class, class))
                }
            }
            _ => None,
        }
    }

    /// How a pointer to `source` converts to a pointer to `destination`.
    fn pointer_conversion(&mut self, source: Type, destination: Type) -> Option<Rank> {
        if self.adds_only_qualifiers(source, destination) {
            return Some(Rank::Qualification);
        }
        let keeps_qualifiers = destination.qualifiers().contains(source.qualifiers().cv());
        let is_vague = self.cx.is_host
            && (self.types().is_unknown(source) || self.types().is_unknown(destination));
        (is_vague
            || (keeps_qualifiers
                && (destination.is_void() || self.is_derived_from(source, destination))))
        .then_some(Rank::Conversion)
    }

    /// Whether a pointer to `source` becomes a pointer to `destination` by gaining qualifiers, or
    /// by losing `noexcept`.
    pub(crate) fn adds_only_qualifiers(&self, source: Type, destination: Type) -> bool {
        let types = self.types();
        if types.drops_noexcept(source, destination) {
            return true;
        }
        let (mut source, mut destination, mut is_all_const) = (source, destination, true);
        loop {
            let (old, new) = (source.qualifiers().cv(), destination.qualifiers().cv());
            if !new.contains(old) || (new != old && !is_all_const) {
                return false;
            }
            is_all_const &= destination.is_const();
            match (types.pointee(source), types.pointee(destination)) {
                (Some(inner_source), Some(inner_destination)) => {
                    (source, destination) = (inner_source, inner_destination)
                }
                _ => return source.unqualified() == destination.unqualified(),
            }
        }
    }

    /// Converts `value` to the scalar type `target`. The caller knows that this makes sense, as
    /// an implicit conversion or as a `static_cast`.
    pub(crate) fn convert_scalar(&mut self, value: Expr, target: Type) -> Checked<Expr> {
        let is_null = self.is_null_pointer_constant(&value);
        let (value, to) = (self.rvalue(value)?, target.unqualified());
        let span = value.span;
        if is_null
            && value.ty != to
            && !matches!(*value.kind, ExprKind::Integer(_) | ExprKind::Zero)
        {
            return self.comma(value, Expr::prvalue(ExprKind::Zero, to, span));
        }
        let kind = match (self.types().kind(to), &*value.kind) {
            _ if value.ty == to => return Ok(value),
            (TypeKind::Int(_) | TypeKind::Enum(_), ExprKind::Integer(integer)) if *integer != 0 => {
                ExprKind::Integer(self.wrap(*integer, to))
            }
            (_, ExprKind::Zero) => ExprKind::Zero,
            // An expression of type `nullptr_t` is null whatever it does, but must still run.
            _ if value.ty == Type::NULLPTR => ExprKind::Comma(
                self.discard(value)?,
                Expr::prvalue(ExprKind::Zero, to, span),
            ),
            _ if is_null => {
                if self.program.integer_kind(to).is_some() {
                    ExprKind::Integer(0)
                } else {
                    ExprKind::Zero
                }
            }
            (TypeKind::Int(IntKind::Bool), _) => ExprKind::Convert(Conversion::ToBool, value),
            (TypeKind::Pointer(_), _) => return self.convert_pointer(value, to),
            (TypeKind::MemberPointer { .. }, _) => return self.convert_member_pointer(value, to),
            _ => ExprKind::Convert(Conversion::Arithmetic, value),
        };
        Ok(Expr::prvalue(kind, to, span))
    }

    fn convert_pointer(&mut self, pointer: Expr, target: Type) -> Checked<Expr> {
        let (Some(from), Some(to)) = (
            self.types().pointee(pointer.ty),
            self.types().pointee(target),
        ) else {
            return Ok(self.retyped(pointer, target));
        };
        let adjusted = match self.types().class(to) {
            Some(class) if self.is_derived_from(from, to) => {
                self.refuse_hidden_base(from, class, pointer.span)?;
                self.convert_to_base(pointer, class)?
            }
            Some(class) if self.is_derived_from(to, from) => {
                self.convert_to_derived(pointer, class)?
            }
            _ => pointer,
        };
        Ok(self.retyped(adjusted, target))
    }

    fn convert_member_pointer(&mut self, mut pointer: Expr, target: Type) -> Checked<Expr> {
        let parts = |ty| match *self.types().kind(ty) {
            TypeKind::MemberPointer { class, member } => {
                self.types().class(class).map(|class| (class, member))
            }
            _ => None,
        };
        let (Some((from, member)), Some((to, _))) = (parts(pointer.ty), parts(target)) else {
            return Ok(self.retyped(pointer, target));
        };
        let span = pointer.span;
        let is_upward = self.base_path(from, to).is_some();
        let (bottom, top) = if is_upward { (from, to) } else { (to, from) };
        let chain = [vec![bottom], self.unique_base_path(bottom, top, span)?].concat();
        let mut steps: Vec<_> = chain.windows(2).map(|step| (step[0], step[1])).collect();
        if !is_upward {
            steps.reverse();
        }
        for (derived, base) in steps {
            let (conversion, class) = if is_upward {
                (Conversion::ToBase { derived, base }, base)
            } else {
                (Conversion::ToDerived { derived, base }, derived)
            };
            let class = self.program[class].ty;
            pointer = Expr::prvalue(
                ExprKind::Convert(conversion, pointer),
                self.types_mut()
                    .intern(TypeKind::MemberPointer { class, member }),
                span,
            );
        }
        Ok(self.retyped(pointer, target))
    }

    /// The value that `argument` passes for a `...`.
    pub(crate) fn promote_variadic(&mut self, argument: Expr) -> Checked<Expr> {
        let target = match *self.types().kind(argument.ty) {
            TypeKind::Float(_) => Type::DOUBLE,
            TypeKind::Enum(id) if self.program[id].is_scoped => {
                return self.convert_scalar(argument, self.program[id].promoted);
            }
            TypeKind::Int(_) | TypeKind::Enum(_) => self.promoted_type_of(&argument),
            TypeKind::Class(_) if self.cx.is_unevaluated => return Ok(argument),
            _ => self.types_mut().decayed(argument.ty),
        };
        self.copy_initialize(target, &argument.into())
    }
}

//! `object.member`, `pointer->member`, `this`, and pointers to members.

use smallvec::SmallVec;

use super::Overloads;
use crate::prelude::*;

/// How many `operator->` calls one `->` may stand for.
const MAX_ARROW_CHAIN: usize = 256;

impl Sema<'_> {
    pub(super) fn check_member(
        &mut self,
        object: &ast::Expr,
        is_arrow: bool,
        name: &ast::Name,
        span: Span,
    ) -> Checked<Operand> {
        if let Some(component) = self
            .special_component(object, name, span)
            .filter(|_| !is_arrow)
        {
            return Ok(component.into());
        }
        let object = self.member_object(object, is_arrow)?;
        self.member_of(object, name, span)
    }

    /// The object whose member is named, after any `->`.
    pub(super) fn member_object(&mut self, written: &ast::Expr, is_arrow: bool) -> Checked<Expr> {
        let mut object = self.check_expr(written)?;
        if !is_arrow || object.ty == Type::UNKNOWN {
            return Ok(object);
        }
        let span = written.span;
        for _ in 0..MAX_ARROW_CHAIN {
            if !self.types().is_class(object.ty) {
                return self.dereference(object, span);
            }
            let name = Name::Operator("->");
            let functions = self.members_of(&object, name, span)?;
            if functions.is_empty() {
                fail!(
                    span,
                    "`{}` is not a pointer; use `.` to name its members",
                    self.show(object.ty)
                );
            }
            object = self.call_overloads(
                &Overloads {
                    functions,
                    object: Some(object),
                    ..Overloads::named(name, span)
                },
                &[],
                span,
            )?;
        }
        fail!(
            span,
            "`->` leads through more than {MAX_ARROW_CHAIN} calls of `operator->`"
        )
    }

    /// `threadIdx.x` and its like, which need no `uint3`.
    fn special_component(
        &mut self,
        object: &ast::Expr,
        member: &ast::Name,
        span: Span,
    ) -> Option<Expr> {
        let ast::ExprKind::Name(object) = &object.kind else {
            return None;
        };
        let axis = ["x", "y", "z"].iter().position(|axis| {
            member
                .as_identifier()
                .is_some_and(|it| &self.session.names[it] == *axis)
        })?;
        match *self
            .lookup(Name::Identifier(object.as_identifier()?), Want::Anything)
            .first()?
        {
            Entity::Special(register) => Some(Expr::prvalue(
                ExprKind::SpecialRegister(register, axis as u8),
                Type::UNSIGNED,
                span,
            )),
            _ => None,
        }
    }

    pub(crate) fn member_of(
        &mut self,
        object: Expr,
        written: &ast::Name,
        span: Span,
    ) -> Checked<Operand> {
        let name = self.lookup_name(&written.last)?;
        let Some(class) = self.types().class(object.ty) else {
            if object.ty == Type::UNKNOWN {
                self.note_unknown_answer();
                fail!(span, "the type of this object is not known");
            }
            fail!(
                written.span,
                "`{}` is not a class, so it has no member `{}`",
                self.show(object.ty),
                self.show(name)
            );
        };
        self.require_members(class, span)?;
        let qualifier = match written.is_qualified() {
            true => self
                .in_scope(self.classes[class].scope, |sema| sema.qualifier_of(written))
                .or_else(|_| self.qualifier_of(written))?,
            false => Some(Qualifier::Type(object.ty)),
        };
        let mut found = self.lookup_after(qualifier, name, Want::Anything, written.span)?;
        if let ast::NamePartKind::Conversion(target) = &written.last.kind {
            let target = self.resolve_type(target)?;
            let yields_target = |entity: &Entity| matches!(*entity, Entity::Function(it) if self.program.signature(it).result == target);
            found.entities = self
                .conversion_functions(class)
                .into_iter()
                .filter(yields_target)
                .collect();
        }
        let entity = self.select(&found, qualifier, name, written.span)?;
        if let Some((owner, _)) = found.member_of {
            self.refuse_hidden_base(object.ty, owner, written.span)?;
        }
        let object = self.through_qualifier(object, qualifier)?;
        match entity {
            Entity::Field(field) => self.field_of(object, field, span).map(Operand::Value),
            _ if self.is_callable(&entity) => Ok(Overloads {
                object: Some(object),
                ..self.overloads(found, name, written)?
            }
            .into()),
            _ => {
                let member = self.entity_expr(&entity, name, &written.last)?;
                self.after_evaluating(object, member).map(Operand::Value)
            }
        }
    }

    /// `value`, after the effects of the object through which a static member was named.
    pub(super) fn after_evaluating(&mut self, object: Expr, value: Expr) -> Checked<Expr> {
        fn is_plain(expr: &Expr) -> bool {
            match &*expr.kind {
                ExprKind::Variable(_) | ExprKind::This | ExprKind::Zero => true,
                ExprKind::Field { object: inner, .. }
                | ExprKind::Deref(inner)
                | ExprKind::Load(inner)
                | ExprKind::Convert(_, inner) => is_plain(inner),
                _ => false,
            }
        }
        if is_plain(&object) {
            Ok(value)
        } else {
            self.comma(object, value)
        }
    }

    /// The member functions called `name` of the class of `object`.
    pub(crate) fn members_of(
        &mut self,
        object: &Expr,
        name: Name,
        span: Span,
    ) -> Checked<SmallVec<[Entity; 2]>> {
        let Some(class) = self.types().class(object.ty) else {
            return Ok(SmallVec::new());
        };
        let found = self.lookup_member(class, name, Want::Anything, span)?;
        if !found.is_empty() {
            self.select(&found, None, name, span)?;
        }
        Ok(found.entities)
    }

    /// The class that `field` is named as a member of: its own, unless that is anonymous.
    pub(super) fn field_owner(&self, field: FieldId) -> ClassId {
        let class = self.program[field].class;
        self.classes[class]
            .anonymous_field
            .map_or(class, |outer| self.field_owner(outer))
    }

    /// `object.field`, where the field may belong to a base or to an anonymous member.
    pub(crate) fn field_of(&mut self, object: Expr, field: FieldId, span: Span) -> Checked<Expr> {
        let Field {
            class,
            ty: declared,
            is_mutable,
            ..
        } = self.program[field];
        if self.program[class].is_complete {
            self.require_complete(self.program[class].ty, span)?;
        }
        let object = self.materialize(object)?;
        let object = match self.classes[class].anonymous_field {
            Some(outer) if self.types().class(object.ty) != Some(class) => {
                self.field_of(object, outer, span)?
            }
            _ => self.convert_to_base(object, class)?,
        };
        let inherited = object.ty.qualifiers().cv().without(if is_mutable {
            Qualifiers::CONST
        } else {
            Qualifiers::NONE
        });
        let (ty, category) = match self.types().referent(declared) {
            Some(referent) => (referent, Category::Lvalue),
            None => (declared.with(inherited), object.category),
        };
        Ok(Expr::new(
            ExprKind::Field { object, field },
            ty,
            category,
            span,
        ))
    }

    pub(super) fn this_pointer(&mut self, span: Span) -> Checked<Expr> {
        let object = self.this_object(span)?;
        Ok(match &*object.kind {
            ExprKind::Deref(pointer) => pointer.clone(),
            _ => self.address_of(object),
        })
    }

    /// `*this`.
    pub(crate) fn this_object(&mut self, span: Span) -> Checked<Expr> {
        let Some(ty) = self.cx.this_type else {
            fail!(
                span,
                "`this` exists only in member functions that are not static"
            );
        };
        self.this_seen_from(self.cx.function, ty, span)
    }

    /// The object of type `ty` that the current function was really called on.
    pub(super) fn own_object(&mut self, ty: Type, span: Span) -> Expr {
        Expr::lvalue(
            ExprKind::Deref(Expr::prvalue(
                ExprKind::This,
                self.types_mut().pointer_to(ty),
                span,
            )),
            ty,
            span,
        )
    }

    /// The operands of `.*`: the object as the pointer's class, the pointer, and the member's type.
    pub(super) fn member_pointer_operands(
        &mut self,
        object: Expr,
        pointer: Expr,
    ) -> Checked<(Expr, Expr, Type)> {
        let pointer = self.rvalue(pointer)?;
        let TypeKind::MemberPointer { class, member } = *self.types().kind(pointer.ty) else {
            fail!(
                pointer.span,
                "`{}` is not a pointer to a member",
                self.show(pointer.ty)
            );
        };
        let (Some(class), true) = (self.types().class(class), self.types().is_class(object.ty))
        else {
            fail!(object.span, "`{}` is not a class", self.show(object.ty));
        };
        let object = self.materialize(object)?;
        Ok((self.convert_to_base(object, class)?, pointer, member))
    }

    /// `object.*pointer` for a data member.
    pub(super) fn member_at(&mut self, object: Expr, pointer: Expr, span: Span) -> Checked<Expr> {
        let (object, pointer, member) = self.member_pointer_operands(object, pointer)?;
        if self.types().is_function(member) {
            fail!(span, "a member function must be called");
        }
        let (ty, category) = (member.with(object.ty.qualifiers().cv()), object.category);
        Ok(Expr::new(
            ExprKind::MemberAt { object, pointer },
            ty,
            category,
            span,
        ))
    }
}

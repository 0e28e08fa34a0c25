//! Enumerations, and the integer type under each.

use super::{Discriminated, last_identifier, says_packed};
use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn resolve_enum_specifier(&mut self, written: &ast::EnumSpecifier) -> Checked<Type> {
        let is_declaration =
            written.enumerators.is_some() || written.underlying.is_some() || written.is_scoped;
        if let (Some(name), false) = (&written.name, is_declaration) {
            return self.resolve_named_type(name, Want::TypeOrNamespace);
        }
        let scope = written
            .name
            .as_ref()
            .map_or(Ok(self.cx.place.scope), |name| {
                self.scope_for_declarator(name)
            })?;
        self.in_scope(scope, |sema| {
            let id = sema.declare_enum(written)?;
            let alignment = sema.requested_alignment(written.attributes.iter())?;
            let requested = &mut sema.program[id].requested_alignment;
            *requested = alignment.max(*requested);
            if let Some(enumerators) = &written.enumerators {
                sema.define_enumerators(id, enumerators, says_packed(&written.attributes))?;
            }
            Ok(sema.program[id].ty)
        })
    }

    fn declare_enum(&mut self, written: &ast::EnumSpecifier) -> Checked<EnumId> {
        let name = written.name.as_ref().map(last_identifier).transpose()?;
        let scope = self.declaration_scope();
        let previous = name.and_then(|name| {
            let own = self
                .declared_in(scope, Name::Identifier(name.symbol))
                .iter()
                .filter(|it| (it.time == 0) == self.cx.place.is_library);
            own.filter_map(|it| {
                if let Entity::Tag(ty) = it.entity {
                    self.types().enumeration(ty)
                } else {
                    None
                }
            })
            .next_back()
        });
        if let Some(previous) = previous {
            return Ok(previous);
        }
        let underlying = match &written.underlying {
            Some(ty) => self.resolve_type(ty)?.unqualified(),
            None => Type::INT,
        };
        if !underlying.is_integer() {
            fail!(
                written.span,
                "`{}` is not an integer type, so it cannot underlie an enumeration",
                self.show(underlying)
            );
        }
        let (id, parent, name) = (
            self.program.enums.next_key(),
            self.current_parent(),
            name.map(|it| it.symbol),
        );
        let enumeration = Enum {
            name,
            parent,
            span: written.span,
            ty: self.types_mut().intern(TypeKind::Enum(id)),
            underlying,
            promoted: self.promoted_type(underlying),
            is_scoped: written.is_scoped,
            has_fixed_type: written.is_scoped || written.underlying.is_some(),
            requested_alignment: None,
            discriminator: self.next_discriminator(parent, Discriminated::Type(name)),
        };
        if let Some(name) = name {
            self.add_to_scope(scope, Name::Identifier(name), Entity::Tag(enumeration.ty));
        }
        self.enum_scopes[id] = self.new_scope(ScopeKind::Enum, self.cx.place.scope);
        Ok(self.program.enums.push(enumeration))
    }

    fn define_enumerators(
        &mut self,
        id: EnumId,
        enumerators: &[ast::Enumerator],
        is_packed: bool,
    ) -> Checked<()> {
        let scope = self.enum_scopes[id];
        let (mut next, mut least, mut greatest) = (0, 0, 0);
        let mut early_type = Type::INT;
        for written in enumerators {
            let enter = |cx: &mut crate::context::Context| {
                (cx.place.scope, cx.open_enum) = (scope, Some(id))
            };
            let (value, ty) = written
                .value
                .as_ref()
                .map_or(Ok((next, early_type)), |value| {
                    self.with(enter, |sema| sema.enumerator_value(value))
                })?;
            (next, least, greatest) =
                (value.wrapping_add(1), value.min(least), value.max(greatest));
            if !self.program[id].has_fixed_type {
                let promoted = self.promoted_holding(least, greatest);
                (self.program[id].underlying, self.program[id].promoted) = (promoted, promoted);
            }
            let underlying = self.program[id].underlying;
            if self.wrap(value, underlying) != value && self.program[id].has_fixed_type {
                fail!(
                    written.name.span,
                    "{value} does not fit in `{}`",
                    self.show(underlying)
                );
            }
            let keeps_type = !self.program[id].has_fixed_type && self.wrap(value, ty) == value;
            early_type = if keeps_type { ty } else { underlying };
            let value = self.wrap(value, underlying);
            let entity = Entity::Enumerator(Enumerator {
                enumeration: id,
                value,
                early_type,
            });
            self.with(
                |cx| (cx.place.scope, cx.access) = (scope, None),
                |sema| sema.declare_unique(written.name, entity.clone()),
            )?;
            if !self.program[id].is_scoped {
                self.declare_unique(written.name, entity)?;
            }
        }
        if !self.program[id].has_fixed_type {
            self.program[id].underlying = self.storage_type(least, greatest, is_packed);
        }
        Ok(())
    }

    /// The value of an enumerator's initialiser, and its integer type.
    fn enumerator_value(&mut self, written: &ast::Expr) -> Checked<(i128, Type)> {
        self.unevaluated(|sema| {
            let value = sema.check_expr(written)?;
            let value = sema.convert_to_integral(value)?;
            let ty = sema
                .types()
                .enumeration(value.ty)
                .map_or(value.ty.unqualified(), |id| sema.program[id].promoted);
            Ok((sema.integer_value(value)?, ty))
        })
    }

    /// As in GCC, an enumeration without negative values is unsigned, though it promotes to `int`,
    /// and a packed one is as small as its values allow.
    fn storage_type(&self, least: i128, greatest: i128, is_packed: bool) -> Type {
        let choices = if least == 0 {
            [
                Type::UNSIGNED_CHAR,
                Type::UNSIGNED_SHORT,
                Type::UNSIGNED,
                self.size_type(),
            ]
        } else {
            [
                Type::SIGNED_CHAR,
                Type::SHORT,
                Type::INT,
                self.types().model.difference_type(),
            ]
        };
        self.first_holding(&choices[if is_packed { 0 } else { 2 }..], least, greatest)
    }

    fn promoted_holding(&self, least: i128, greatest: i128) -> Type {
        let choices = [
            Type::INT,
            Type::UNSIGNED,
            self.types().model.difference_type(),
            self.size_type(),
        ];
        self.first_holding(&choices, least, greatest)
    }

    fn first_holding(&self, choices: &[Type], least: i128, greatest: i128) -> Type {
        let holds =
            |&ty: &Type| self.wrap(least, ty) == least && self.wrap(greatest, ty) == greatest;
        choices.iter().copied().find(holds).unwrap_or(Type::INT128)
    }
}

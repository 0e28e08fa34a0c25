//! Names used as expressions, and their addresses.

use super::Overloads;
use crate::names::{Found, Part};
use crate::prelude::*;

/// The number of threads in a warp, on every target.
const WARP_SIZE: i128 = 32;

impl Sema<'_> {
    /// A callee's name need not be declared, since the arguments may bring functions of that name.
    pub(crate) fn check_name(&mut self, written: &ast::Name, is_callee: bool) -> Checked<Operand> {
        let (qualifier, name, span) = (
            self.qualifier_of(written)?,
            self.lookup_name(&written.last)?,
            written.span,
        );
        let found = self.lookup_after(qualifier, name, Want::Anything, span)?;
        if found.is_empty()
            && let Some(value) = self.predefined_name(name, span)
        {
            return Ok(value.into());
        }
        let is_open = qualifier.is_none() && found.member_of.is_none() && !found.is_local;
        let may_be_elsewhere = is_callee
            && is_open
            && found
                .first()
                .is_none_or(|it| matches!(it, Entity::Failed(failure) if !failure.hides_others));
        if may_be_elsewhere {
            return Ok(Overloads {
                is_open,
                ..self.overloads(Found::default(), name, written)?
            }
            .into());
        }
        let entity = self.select(&found, qualifier, name, span)?;
        if self.is_callable(&entity) {
            return Ok(Overloads {
                is_open,
                ..self.overloads(found, name, written)?
            }
            .into());
        }
        let Entity::Field(field) = entity else {
            return self
                .entity_expr(&entity, name, &written.last)
                .map(Operand::Value);
        };
        let owner = self.field_owner(field);
        let object = match self.implicit_object(owner, span) {
            Some(object) => self.through_qualifier(object?, qualifier)?,
            None if self.cx.is_unevaluated => {
                Expr::lvalue(ExprKind::Unknown, self.program[owner].ty, span)
            }
            None => fail!(
                span,
                "`{}` is a member of `{}`, so it needs an object",
                self.show(name),
                self.show(owner)
            ),
        };
        self.field_of(object, field, span).map(Operand::Value)
    }

    pub(super) fn overloads(
        &mut self,
        found: Found,
        name: Name,
        written: &ast::Name,
    ) -> Checked<Overloads> {
        let mut overloads = Overloads {
            functions: found.entities,
            is_qualified: written.is_qualified(),
            ..Overloads::named(name, written.span)
        };
        if let Some(arguments) = &written.last.arguments {
            let arguments = self
                .written_arguments(arguments)
                .inspect_err(|error| self.note_unresolved(&overloads, error))?;
            overloads.template_arguments = Some(arguments);
            self.note_named(&overloads);
        }
        Ok(overloads)
    }

    /// In `Base::member`, the object is first converted to the class that is named.
    pub(super) fn through_qualifier(
        &mut self,
        object: Expr,
        qualifier: Option<Qualifier>,
    ) -> Checked<Expr> {
        match qualifier {
            Some(Qualifier::Type(ty))
                if self.is_derived_from(object.ty, ty)
                    && let Some(base) = self.types().class(ty) =>
            {
                let object = self.materialize(object)?;
                self.convert_to_base(object, base)
            }
            _ => Ok(object),
        }
    }

    /// `*this`, if there is one and it has the members of `class`.
    pub(super) fn implicit_object(&mut self, class: ClassId, span: Span) -> Option<Checked<Expr>> {
        let own = self.types().class(self.cx.this_type?)?;
        let owner = self.classes[own]
            .anonymous_field
            .map_or(own, |it| self.field_owner(it));
        (self.count_subobjects(owner, class) > 0).then(|| {
            let object = self.this_object(span)?;
            self.enclosing_object(object, own)
        })
    }

    /// `object` of `class`, or if that is an anonymous member, the named object that it lies in.
    fn enclosing_object(&mut self, object: Expr, class: ClassId) -> Checked<Expr> {
        let Some(field) = self.classes[class].anonymous_field else {
            return Ok(object);
        };
        let (outer, span) = (self.program[field].class, object.span);
        let ty = self.program[outer].ty;
        self.require_complete(ty, span)?;
        let to_inner = self.types_mut().pointer_to(object.ty);
        let inner = Expr::prvalue(ExprKind::AddressOf(object), to_inner, span);
        let offset = self.program.field_offset(field);
        let start = self.offset_by(inner, ast::BinaryOp::Subtract, offset)?;
        let to_outer = self.types_mut().pointer_to(ty);
        let object = Expr::lvalue(ExprKind::Deref(self.retyped(start, to_outer)), ty, span);
        self.enclosing_object(object, outer)
    }

    fn predefined_name(&mut self, name: Name, span: Span) -> Option<Expr> {
        let Name::Identifier(symbol) = name else {
            return None;
        };
        match &self.session.names[symbol] {
            "warpSize" => Some(Expr::integer(WARP_SIZE, Type::INT, span)),
            "__null" => Some(Expr::integer(0, Type::LONG, span)),
            spelling @ ("__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__") => {
                let function = self.cx.function?;
                let text = if spelling == "__PRETTY_FUNCTION__" {
                    self.show_signature(function)
                } else {
                    self.show(self.program[function].name)
                };
                Some(self.string_literal(
                    &text.bytes().map(u32::from).collect::<Vec<_>>(),
                    Type::CHAR,
                    span,
                ))
            }
            _ => None,
        }
    }

    /// The value that `entity` stands for. It is neither a function nor a field.
    pub(super) fn entity_expr(
        &mut self,
        entity: &Entity,
        name: Name,
        written: &ast::NamePart,
    ) -> Checked<Expr> {
        let span = written.span;
        match *entity {
            Entity::Variable(variable) => self.variable_expr(variable, span),
            Entity::Enumerator(Enumerator {
                enumeration,
                value,
                early_type,
            }) => {
                let is_open = self.cx.open_enum == Some(enumeration);
                Ok(Expr::integer(
                    value,
                    if is_open {
                        early_type
                    } else {
                        self.program[enumeration].ty
                    },
                    span,
                ))
            }
            Entity::Argument(ref argument) => self.argument_expr(argument, span),
            Entity::Special(register) => self.special_variable(register, span),
            Entity::Part(variable, part) => {
                let whole = self.variable_expr(variable, span)?;
                self.part_of(whole, part, span)
            }
            Entity::Template(template) if let Some(arguments) = &written.arguments => {
                let arguments = self.arguments_for(template, arguments)?;
                match self.program[template].kind {
                    TemplateKind::Concept => Ok(Expr::integer(
                        self.concept_holds(template, arguments, span)?.into(),
                        Type::BOOL,
                        span,
                    )),
                    TemplateKind::Variable => {
                        let arguments = self.convert_arguments(template, arguments, span)?;
                        let variable = self.instantiate_variable(template, arguments, span)?;
                        self.variable_expr(variable, span)
                    }
                    _ => fail!(span, "`{}` is a type, not a value", self.show(name)),
                }
            }
            Entity::Template(_) => fail!(
                span,
                "`{}` is a template, so it needs arguments",
                self.show(name)
            ),
            Entity::Namespace(_) => {
                fail!(span, "`{}` is a namespace, not a value", self.show(name))
            }
            _ => fail!(span, "`{}` is a type, not a value", self.show(name)),
        }
    }

    pub(crate) fn part_of(&mut self, whole: Expr, part: Part, span: Span) -> Checked<Expr> {
        match part {
            Part::Whole(_) => Ok(whole),
            Part::Field(field) => self.field_of(whole, field, span),
            Part::Element(index) => {
                self.subscript(whole, self.size_constant(index, span).into(), span)
            }
        }
    }

    /// `threadIdx` as a whole.
    fn special_variable(&mut self, register: SpecialRegister, span: Span) -> Checked<Expr> {
        let is_index = matches!(
            register,
            SpecialRegister::ThreadIdx | SpecialRegister::BlockIdx
        );
        let symbol = self
            .session
            .names
            .intern(if is_index { "uint3" } else { "dim3" });
        let library = Place {
            is_library: true,
            ..Place::default()
        };
        let ty = self.at(library, |sema| {
            sema.resolve_named_type(
                &ast::Name::simple(ast::Identifier { symbol, span }),
                Want::Anything,
            )
        })?;
        self.require_complete(ty, span)?;
        let fields = self
            .types()
            .class(ty)
            .map_or(Vec::new(), |class| self.data_fields(class));
        let component = |(field, axis)| {
            (
                Subobject::Field(field),
                Expr::prvalue(
                    ExprKind::SpecialRegister(register, axis),
                    Type::UNSIGNED,
                    span,
                ),
            )
        };
        let value = Expr::prvalue(
            ExprKind::Aggregate(fields.into_iter().zip(0..).map(component).collect()),
            ty.with(Qualifiers::CONST),
            span,
        );
        Ok(Expr {
            category: Category::Lvalue,
            ..self.materialize(value)?
        })
    }

    /// The lvalue that `variable` names here, which in a lambda may be a capture.
    pub(crate) fn variable_expr(&mut self, variable: VariableId, span: Span) -> Checked<Expr> {
        self.variable_seen_from(self.cx.function, variable, span)
    }

    pub(super) fn variable_seen_from(
        &mut self,
        function: Option<FunctionId>,
        variable: VariableId,
        span: Span,
    ) -> Checked<Expr> {
        let declared = self.variable_type(variable, span)?;
        let Variable {
            storage, parent, ..
        } = self.program[variable];
        if storage == Storage::Host && self.cx.is_host && !self.cx.is_unevaluated {
            self.used_by_host.variables.insert(variable);
        }
        let is_foreign = storage == Storage::Automatic
            && matches!(parent, Parent::Function(owner) if Some(owner) != function);
        if is_foreign && let Some(captured) = self.foreign_variable(function, variable, span)? {
            return Ok(captured);
        }
        if let Some(&(whole, part)) = self.bound_parts.get(&variable)
            && let Parent::Function(owner) = parent
        {
            let whole = self.variable_seen_from(Some(owner), whole, span)?;
            return self.part_of(whole, part, span);
        }
        let ty = self.types().without_reference(declared);
        Ok(if ty.unqualified() == Type::UNKNOWN {
            Expr::unknown(span)
        } else {
            Expr::lvalue(ExprKind::Variable(variable), ty, span)
        })
    }

    pub(super) fn check_address_of(&mut self, written: &ast::Expr, span: Span) -> Checked<Operand> {
        if let ast::ExprKind::Name(name) = &written.kind
            && name.is_qualified()
            && let Ok(Entity::Field(field)) = self.resolve_entity(name, Want::Anything)
        {
            let Field {
                class,
                ty: member,
                bit_width,
                ..
            } = self.program[field];
            if bit_width.is_some() || self.types().is_reference(member) {
                fail!(
                    span,
                    "there are no pointers to members that are bit-fields or references"
                );
            }
            if class != self.field_owner(field) {
                return unsupported(span, "a pointer to a member of an anonymous union");
            }
            let class = self.program[class].ty;
            return Ok(Expr::prvalue(
                ExprKind::FieldPointer(field),
                self.types_mut()
                    .intern(TypeKind::MemberPointer { class, member }),
                span,
            )
            .into());
        }
        match self.check_operand(written)? {
            Operand::Overloads(overloads) => Ok(Overloads {
                is_address: true,
                is_open: false,
                ..(*overloads).clone()
            }
            .into()),
            operand => {
                let object = self.value_of(&operand)?;
                self.unary(ast::UnaryOp::AddressOf, object, span)
                    .map(Operand::Value)
            }
        }
    }
}

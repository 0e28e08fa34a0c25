//! Names used as expressions, and the functions that a name or its address picks out.

use super::Overloads;
use crate::context::Instantiated;
use crate::names::{Found, Part, Qualifier};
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
        (self.count_subobjects(own, class) > 0).then(|| self.this_object(span))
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
            Entity::Enumerator(Enumerator { enumeration, value }) => {
                let is_open = self.cx.open_enum == Some(enumeration);
                Ok(Expr::integer(
                    value,
                    if is_open {
                        self.program[enumeration].underlying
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
                match part {
                    Part::Whole(_) => Ok(whole),
                    Part::Field(field) => self.field_of(whole, field, span),
                    Part::Element(index) => {
                        self.subscript(whole, self.size_constant(index, span).into(), span)
                    }
                }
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
        let ty = self.types().without_reference(declared);
        Ok(if ty.unqualified() == Type::UNKNOWN {
            Expr::unknown(span)
        } else {
            Expr::lvalue(ExprKind::Variable(variable), ty, span)
        })
    }

    pub(crate) fn function_expr(&mut self, function: FunctionId, span: Span) -> Expr {
        let ty = self.type_as_value(function);
        Expr::lvalue(ExprKind::Function(function), ty, span)
    }

    /// Checks that `function` may be used, and notes that it is.
    pub(crate) fn use_function(&mut self, function: FunctionId, span: Span) -> Checked<()> {
        let deleted = |sema: &Self| error!(span, "`{}` is deleted", sema.show_signature(function));
        if self.program[function].is_deleted {
            return Err(noted(
                deleted(self),
                self.users_span(self.program[function].span),
                "it is declared here",
            ));
        }
        if let (Some(reason), false) = (&self.functions[function].unavailable, self.cx.is_host) {
            fail!(span, "`{}` {reason}", self.show(function));
        }
        if !self.cx.is_host && self.may_be_deleted(function) {
            self.function_body(function);
            if let Some(reason) = self.functions[function].errors.first() {
                return Err(noted(
                    deleted(self),
                    reason.span,
                    format!("it cannot be written: {}", reason.message),
                ));
            }
        }
        self.note_use(function, span)
    }

    /// Records what led to the first use of an instance, and what host code uses.
    pub(crate) fn note_use(&mut self, function: FunctionId, span: Span) -> Checked<()> {
        let info = &self.functions[function];
        if info.chain.is_none()
            && info
                .declarations
                .first()
                .is_some_and(|source| source.place.is_instance)
            && !info.is_specialized
        {
            self.functions[function].chain =
                Some(self.extend_chain(Instantiated::Function(function), span)?);
        }
        if self.cx.is_host && !self.cx.is_unevaluated {
            self.note_host_use(function, span);
        }
        Ok(())
    }

    /// The result type of `function`. If that is `auto`, its body is checked now.
    pub(crate) fn result_type(&mut self, function: FunctionId, span: Span) -> Checked<Type> {
        if self
            .types()
            .is_dependent(self.program.signature(function).result)
        {
            self.unevaluated(|sema| sema.note_use(function, span))?;
            self.function_body(function);
        }
        let result = self.program.signature(function).result;
        match self.functions[function].errors.first() {
            _ if !self.types().is_dependent(result) => Ok(result),
            Some(error) => Err(Box::new(error.clone())),
            None => fail!(
                span,
                "`{}` is used before its result type is deduced",
                self.show(function)
            ),
        }
    }

    /// The function that `overloads` names, where nothing but the name can tell.
    pub(crate) fn resolve_alone(&mut self, overloads: &Overloads) -> Checked<Expr> {
        let mut matches = self.functions_of_type(overloads, None);
        matches.dedup_by(|later, earlier| {
            self.program[*later].ty == self.program[*earlier].ty
                && self.program[*earlier].is_library
        });
        match matches[..] {
            [function] => self.function_value(overloads, function),
            _ => {
                let error = error!(
                    overloads.span,
                    "nothing here tells which `{}` is meant",
                    self.show(overloads.name)
                );
                self.note_unresolved(overloads, &error);
                Err(error)
            }
        }
    }

    /// The function in `overloads` that can initialise a `target`.
    pub(crate) fn resolve_for_type(
        &mut self,
        overloads: &Overloads,
        target: Type,
    ) -> Checked<Expr> {
        let target = self.types().without_reference(target);
        let wanted = match *self.types().kind(target) {
            TypeKind::Pointer(inner) | TypeKind::MemberPointer { member: inner, .. } => inner,
            _ => target,
        };
        if !self.types().is_function(wanted) || self.types().is_unknown(wanted) {
            return self.resolve_alone(overloads);
        }
        let declared = self.types_mut().with_noexcept(wanted, false);
        let matches = self.functions_of_type(overloads, Some(declared));
        match self.most_specialized(&matches) {
            Some(function) => self.function_value(overloads, function),
            None if overloads.functions.len() == 1 => self.resolve_alone(overloads),
            None => fail!(
                overloads.span,
                "no one `{}` has type `{}`",
                self.show(overloads.name),
                self.show(wanted)
            ),
        }
    }

    fn functions_of_type(
        &mut self,
        overloads: &Overloads,
        wanted: Option<Type>,
    ) -> Vec<FunctionId> {
        let (explicit, span) = (overloads.template_arguments.as_deref(), overloads.span);
        let choose = |entity: &Entity| {
            let function = match *entity {
                Entity::Function(function) if explicit.is_none() => function,
                Entity::Template(template) if explicit.is_some() || wanted.is_some() => self
                    .deduce_from_type(template, explicit, wanted, span)
                    .ok()?,
                _ => return None,
            };
            self.result_type(function, span).ok()?;
            wanted
                .is_none_or(|ty| self.program[function].ty == ty)
                .then_some(function)
        };
        overloads.functions.iter().filter_map(choose).collect()
    }

    fn function_value(&mut self, overloads: &Overloads, function: FunctionId) -> Checked<Expr> {
        let span = overloads.span;
        self.host_log.note_settled(overloads);
        self.use_function(function, span)?;
        match self.program[function] {
            Function {
                has_this: true,
                parent: Parent::Class(class),
                ..
            } if overloads.is_address && overloads.object.is_none() => {
                let (class, member) = (self.program[class].ty, self.type_as_value(function));
                Ok(Expr::prvalue(
                    ExprKind::MethodPointer(function),
                    self.types_mut()
                        .intern(TypeKind::MemberPointer { class, member }),
                    span,
                ))
            }
            Function { has_this: true, .. } => fail!(
                span,
                "member function `{}` must be called",
                self.show(function)
            ),
            _ => {
                let named = self.function_expr(function, span);
                Ok(if overloads.is_address {
                    self.address_of(named)
                } else {
                    named
                })
            }
        }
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

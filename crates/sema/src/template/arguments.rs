//! Template arguments: from what was written to one converted argument for each parameter.

use super::Header;
use crate::context::Instantiated;
use crate::convert::Initializer;
use crate::prelude::*;

/// An argument that has been checked, but not yet against its parameter.
#[derive(Clone)]
pub(crate) enum WrittenArgument {
    Type(Type),
    Value(Operand),
    /// A template, something dependent, or something deduced.
    Ready(TemplateArgument),
}

impl WrittenArgument {
    fn is_expansion(&self) -> bool {
        matches!(self, WrittenArgument::Ready(TemplateArgument::Expansion(_)))
    }
}

impl Sema<'_> {
    /// Checks the arguments between `<` and `>`, and expands their packs.
    pub(crate) fn written_arguments(
        &mut self,
        written: &[ast::TemplateArgument],
    ) -> Checked<Vec<WrittenArgument>> {
        let mut arguments = Vec::with_capacity(written.len());
        for argument in written {
            if !argument.is_expansion {
                arguments.push(self.written_argument(&argument.value)?);
                continue;
            }
            for (element, is_still_pack) in self.expand(argument.value.span(), |sema| {
                sema.written_argument(&argument.value)
            })? {
                arguments.push(match is_still_pack {
                    true => WrittenArgument::Ready(TemplateArgument::Expansion(Rc::new(
                        self.unconverted(element)?,
                    ))),
                    false => element,
                });
            }
            self.check_pack_length(arguments.len(), argument.value.span())?;
        }
        Ok(arguments)
    }

    fn written_argument(&mut self, written: &ast::TypeOrExpr) -> Checked<WrittenArgument> {
        match written {
            ast::TypeOrExpr::Type(ty) => self.written_type(ty),
            ast::TypeOrExpr::Expr(expr) => self.written_value(expr),
        }
    }

    fn written_type(&mut self, written: &ast::TypeName) -> Checked<WrittenArgument> {
        // A template template parameter, alone in a pattern, has no type to stand for it.
        if let (true, Some(ast::TypeSpecifier::Named(name))) =
            (self.cx.place.in_pattern, &written.specifiers.ty)
            && name.as_identifier().is_some()
            && let Ok(Entity::Argument(template @ TemplateArgument::Template(_))) =
                self.resolve_entity(name, Want::Anything)
        {
            return Ok(WrittenArgument::Ready(template));
        }
        let ty = self.resolve_type(written)?;
        Ok(match *self.types().kind(ty) {
            TypeKind::Dependent(DependentType::Deduced(template)) => {
                WrittenArgument::Ready(TemplateArgument::Template(TemplateName::Known(template)))
            }
            _ => WrittenArgument::Type(ty),
        })
    }

    fn written_value(&mut self, written: &ast::Expr) -> Checked<WrittenArgument> {
        if let Some(dependent) = self.as_dependent(written)? {
            return Ok(WrittenArgument::Ready(TemplateArgument::Dependent(
                dependent,
            )));
        }
        match (
            self.unevaluated(|sema| sema.check_operand(written)),
            &written.kind,
        ) {
            // The parser takes a name that it cannot classify as a value, but it may be a type.
            (Err(error), ast::ExprKind::Name(name)) => match self
                .resolve_named_type(name, Want::Anything)
                .map(|ty| (ty, self.types().kind(ty)))
            {
                Ok((_, &TypeKind::Dependent(DependentType::Deduced(id)))) => Ok(
                    WrittenArgument::Ready(TemplateArgument::Template(TemplateName::Known(id))),
                ),
                Ok((ty, _)) => Ok(WrittenArgument::Type(ty)),
                Err(_) => Err(error),
            },
            (operand, _) => operand.map(WrittenArgument::Value),
        }
    }

    /// An argument whose parameter is not known.
    pub(super) fn unconverted(&mut self, written: WrittenArgument) -> Checked<TemplateArgument> {
        match written {
            WrittenArgument::Type(ty) => Ok(TemplateArgument::Type(ty)),
            WrittenArgument::Ready(argument) => Ok(argument),
            WrittenArgument::Value(operand) => self.constant_argument(Type::AUTO, operand),
        }
    }

    /// Whether a pack of unknown length is spread over parameters that are not a pack.
    pub(super) fn spreads_pack(&self, template: TemplateId, written: &[WrittenArgument]) -> bool {
        let fixed = self.program[template]
            .parameters
            .iter()
            .take_while(|parameter| !parameter.is_pack)
            .count();
        written
            .iter()
            .take(fixed)
            .any(WrittenArgument::is_expansion)
    }

    /// Converts `written` for the first parameters of `template`. A pack takes all that remain.
    pub(super) fn convert_leading_arguments(
        &mut self,
        template: TemplateId,
        written: Vec<WrittenArgument>,
        span: Span,
    ) -> Checked<Vec<TemplateArgument>> {
        let (parameters, header) = (
            self.program[template].parameters.clone(),
            self.templates[template].declarations[0].header.clone(),
        );
        let mut done = Vec::with_capacity(parameters.len());
        let mut written = written.into_iter();
        while let Some(first) = written.next() {
            let Some(&parameter) = parameters.get(done.len()) else {
                fail!(
                    span,
                    "too many template arguments for `{}`",
                    self.show(self.program[template].name)
                );
            };
            let argument = if parameter.is_pack {
                let elements = std::iter::once(first).chain(&mut written);
                TemplateArgument::Pack(
                    elements
                        .map(|element| {
                            self.convert_argument(&header, parameter, &done, element, span)
                        })
                        .collect::<Checked<_>>()?,
                )
            } else {
                self.convert_argument(&header, parameter, &done, first, span)?
            };
            done.push(argument);
        }
        Ok(done)
    }

    /// One argument for each parameter of `template`: those written, and then the defaults.
    pub(crate) fn convert_arguments(
        &mut self,
        template: TemplateId,
        written: Vec<WrittenArgument>,
        span: Span,
    ) -> Checked<Arguments> {
        let mut done = self.convert_leading_arguments(template, written, span)?;
        while done.len() < self.program[template].parameters.len() {
            let Some(default) = self.default_template_argument(template, &done, span)? else {
                fail!(
                    span,
                    "too few template arguments for `{}`",
                    self.show(self.program[template].name)
                );
            };
            done.push(default);
        }
        Ok(done.into())
    }

    /// The default for the parameter after those that `done` is for. A pack's is to be empty.
    pub(super) fn default_template_argument(
        &mut self,
        template: TemplateId,
        done: &[TemplateArgument],
        span: Span,
    ) -> Checked<Option<TemplateArgument>> {
        use ast::TemplateParameterKind as Kind;
        let parameter = self.program[template].parameters[done.len()];
        if parameter.is_pack {
            return Ok(Some(TemplateArgument::Pack(Rc::new([]))));
        }
        let has_default = |header: &&Header| match &header.parameters[done.len()].kind {
            Kind::Type { default, .. } => default.is_some(),
            Kind::Value(value) => value.default.is_some(),
            Kind::Template { default, .. } => default.is_some(),
        };
        let Some(header) = self.templates[template]
            .declarations
            .iter()
            .map(|source| &source.header)
            .find(has_default)
            .cloned()
        else {
            return Ok(None);
        };
        let place = self.bind(&header, done);
        let check = |sema: &mut Self| match &header.parameters[done.len()].kind {
            Kind::Type {
                default: Some(ty), ..
            } => sema.written_type(ty),
            Kind::Value(value) if let Some(default) = &value.default => sema.written_value(default),
            Kind::Template {
                default: Some(name),
                ..
            } => {
                let entity = sema.resolve_entity(name, Want::TypeOrNamespace)?;
                let template = sema
                    .entity_as_template(&entity)
                    .ok_or_else(|| error!(name.span, "expected the name of a template"))?;
                Ok(WrittenArgument::Ready(TemplateArgument::Template(template)))
            }
            _ => unreachable!("this header was chosen for its default"),
        };
        let written = self.instantiating(Instantiated::Part(template), span, place, |sema| {
            sema.rechecking(span, check)
        })?;
        self.convert_argument(&header, parameter, done, written, span)
            .map(Some)
    }

    /// Converts one argument for `parameter`, which follows those that `done` is for.
    pub(super) fn convert_argument(
        &mut self,
        header: &Header,
        parameter: TemplateParameter,
        done: &[TemplateArgument],
        written: WrittenArgument,
        span: Span,
    ) -> Checked<TemplateArgument> {
        use TemplateArgument as Argument;
        use WrittenArgument::{Ready, Type as WrittenType, Value};
        self.has_seen_unknown_argument |= match &written {
            WrittenType(ty) | Ready(Argument::Type(ty)) => self.types().is_unknown(*ty),
            Value(operand) => operand.is_unknown(),
            Ready(_) => false,
        };
        match (parameter.kind, written) {
            (_, Value(operand)) if operand.is_unknown() => Ok(Argument::Type(Type::UNKNOWN)),
            (_, WrittenType(ty) | Ready(Argument::Type(ty)))
                if ty.unqualified() == Type::UNKNOWN =>
            {
                Ok(Argument::Type(Type::UNKNOWN))
            }
            (ParameterKind::Type, WrittenType(ty) | Ready(Argument::Type(ty))) => {
                Ok(Argument::Type(ty))
            }
            (ParameterKind::Template { .. }, WrittenType(ty))
                if let Some(instance) = self.instance_of(ty) =>
            {
                Ok(Argument::Template(TemplateName::Known(instance.template)))
            }
            (ParameterKind::Value(declared), Ready(Argument::Address { .. }))
                if self.program.integer_kind(declared).is_some() =>
            {
                fail!(
                    span,
                    "template argument {} must be an integer",
                    done.len() + 1
                )
            }
            (
                ParameterKind::Template { .. },
                Ready(argument @ (Argument::Template(_) | Argument::Dependent(_))),
            )
            | (
                ParameterKind::Value(_),
                Ready(argument @ (Argument::Dependent(_) | Argument::Address { .. })),
            )
            | (_, Ready(argument @ Argument::Expansion(_))) => Ok(argument),
            (ParameterKind::Value(declared), Ready(Argument::Integer { ty: own, value })) => {
                let ty = self.bound_parameter_type(header, declared, done)?;
                Ok(if self.types().is_dependent(ty) {
                    Argument::Integer { ty: own, value }
                } else {
                    Argument::Integer {
                        ty,
                        value: self.wrap(value, ty),
                    }
                })
            }
            (ParameterKind::Value(declared), Value(operand)) => {
                let ty = self.bound_parameter_type(header, declared, done)?;
                let is_unknowable = self.types().is_dependent(ty) && !self.has_placeholder(ty);
                self.constant_argument(if is_unknowable { Type::AUTO } else { ty }, operand)
            }
            (kind, _) => {
                let wanted = match kind {
                    ParameterKind::Type => "a type",
                    ParameterKind::Value(_) => "a value",
                    ParameterKind::Template { .. } => "a template",
                };
                fail!(
                    span,
                    "template argument {} must be {wanted}",
                    done.len() + 1
                )
            }
        }
    }

    /// The type of a value parameter, given the arguments before it.
    fn bound_parameter_type(
        &mut self,
        header: &Header,
        declared: Type,
        done: &[TemplateArgument],
    ) -> Checked<Type> {
        match &header.parameters[done.len()].kind {
            ast::TemplateParameterKind::Value(written) if self.types().is_dependent(declared) => {
                let place = self.bind(header, done);
                self.at(place, |sema| sema.value_parameter_type(written))
            }
            _ => Ok(declared),
        }
    }

    /// Evaluates `operand` as a template argument of type `ty`, which may be `auto`.
    fn constant_argument(&mut self, ty: Type, operand: Operand) -> Checked<TemplateArgument> {
        let span = operand.span();
        let ty = self.deduce_placeholder(ty, &Initializer::Copy(operand.clone()), span)?;
        if self.types().is_unknown(ty) {
            return Ok(self.unknown_argument());
        }
        if operand.as_value().is_some_and(|value| value.ty.is_float()) && ty.is_integer() {
            fail!(
                span,
                "a template argument of type `{}` cannot be a floating value",
                self.show(ty)
            );
        }
        if let Some(value) = operand.as_value().filter(|it| it.ty.is_integer())
            && ty.is_integer()
            && !ty.is_bool()
            && value.ty.unqualified() != ty.unqualified()
            && let Ok(written) = self.integer_value(value.clone())
            && self.wrap(written, ty) != written
        {
            fail!(
                span,
                "a template argument of type `{}` cannot be {written}",
                self.show(ty)
            );
        }
        let converted = self.unevaluated(|sema| sema.copy_initialize(ty, &operand))?;
        let mut value = match self.evaluate(converted) {
            Err(_) if self.cx.is_host => return Ok(self.unknown_argument()),
            result => result?,
        };
        let target = loop {
            value = match &*value.kind {
                ExprKind::Integer(value) => {
                    return Ok(TemplateArgument::Integer {
                        ty: ty.unqualified(),
                        value: *value,
                    });
                }
                ExprKind::Zero if !ty.is_float() && self.types().is_scalar(ty) => {
                    return Ok(TemplateArgument::Integer {
                        ty: ty.unqualified(),
                        value: 0,
                    });
                }
                ExprKind::AddressOf(inner)
                | ExprKind::Convert(Conversion::Identity | Conversion::ArrayToPointer, inner) => {
                    inner.clone()
                }
                ExprKind::Function(function) | ExprKind::MethodPointer(function) => {
                    break AddressTarget::Function(*function);
                }
                ExprKind::Variable(variable) => break AddressTarget::Variable(*variable),
                ExprKind::FieldPointer(field) => break AddressTarget::Field(*field),
                _ => {
                    return unsupported(
                        span,
                        &format!("a template argument of type `{}`", self.show(ty)),
                    );
                }
            };
        };
        Ok(TemplateArgument::Address {
            ty: ty.unqualified(),
            target,
        })
    }

    /// The expression that a value parameter bound to `argument` stands for.
    pub(crate) fn argument_expr(
        &mut self,
        argument: &TemplateArgument,
        span: Span,
    ) -> Checked<Expr> {
        match *argument {
            // `Zero` is not a literal `0`, so it does not convert to a pointer.
            TemplateArgument::Integer { ty, value: 0 }
                if ty.is_integer() || self.program.integer_kind(ty).is_none() =>
            {
                Ok(Expr::prvalue(ExprKind::Zero, ty, span))
            }
            TemplateArgument::Integer { ty, value } => Ok(Expr::integer(value, ty, span)),
            TemplateArgument::Address { ty, target } => {
                let object = match target {
                    AddressTarget::Field(field) => {
                        return Ok(Expr::prvalue(ExprKind::FieldPointer(field), ty, span));
                    }
                    AddressTarget::Function(function) if self.types().is_member_pointer(ty) => {
                        return Ok(Expr::prvalue(ExprKind::MethodPointer(function), ty, span));
                    }
                    AddressTarget::Function(function) => {
                        self.use_function(function, span)?;
                        self.function_expr(function, span)
                    }
                    AddressTarget::Variable(variable) => self.variable_expr(variable, span)?,
                };
                Ok(match self.types().referent(ty) {
                    Some(referent) => self.retyped(object, referent),
                    None => Expr::prvalue(ExprKind::AddressOf(object), ty, span),
                })
            }
            _ => fail!(span, "this template parameter is not a value"),
        }
    }
}

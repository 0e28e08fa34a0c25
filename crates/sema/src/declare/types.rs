//! From the way a type is written to the type: specifiers, declarators and parameter lists.

use ast::{BuiltinType, Derivation, TypeSpecifier};

use super::Attributes;
use crate::names::Part;
use crate::prelude::*;

/// No object may be larger than this many elements, which keeps sizes far from overflowing.
const MAX_ARRAY_ELEMENTS: i128 = 1 << 40;
/// As many as can be written in one declaration; typedefs could add them without end.
const MAX_ARRAY_DIMENSIONS: usize = 1024;

impl Sema<'_> {
    pub(crate) fn resolve_type(&mut self, written: &ast::TypeName) -> Checked<Type> {
        self.nested(written.span, |sema| {
            let base = sema.resolve_specifiers(&written.specifiers)?;
            sema.apply_declarator(base, &written.declarator)
        })
    }

    pub(crate) fn resolve_specifiers(&mut self, specifiers: &ast::Specifiers) -> Checked<Type> {
        let Some(specifier) = &specifiers.ty else {
            return Ok(Type::VOID);
        };
        let before = self.uses;
        match self.resolve_specifier(specifier, specifiers.span) {
            Ok(ty)
                if specifiers.qualifiers.is_restrict
                    && ty.is_arithmetic()
                    && !self.cx.place.is_instance =>
            {
                fail!(
                    specifiers.span,
                    "`__restrict__` applies to a pointer, so it goes after the `*`"
                )
            }
            Ok(ty) => Ok(self.types().qualified(ty, specifiers.qualifiers.into())),
            Err(_) if self.cx.allows_unknown_types && self.uses.unknown != before.unknown => {
                self.uses.undecided = before.undecided;
                Ok(Type::UNKNOWN)
            }
            Err(error) => Err(error),
        }
    }

    fn resolve_specifier(&mut self, specifier: &TypeSpecifier, span: Span) -> Checked<Type> {
        match specifier {
            TypeSpecifier::Builtin(builtin) => Ok((*builtin).into()),
            TypeSpecifier::Named(name) => self.resolve_named_type(name, Want::Anything),
            TypeSpecifier::Auto | TypeSpecifier::ConstrainedAuto(_) => Ok(Type::AUTO),
            TypeSpecifier::DecltypeAuto => Ok(Type::DECLTYPE_AUTO),
            TypeSpecifier::Decltype(operand) => self.resolve_decltype(operand),
            TypeSpecifier::Typeof(ast::TypeOrExpr::Type(ty)) => self.resolve_type(ty),
            TypeSpecifier::Typeof(ast::TypeOrExpr::Expr(operand)) => {
                let ty = self.resolve_decltype(operand)?;
                Ok(self.types().without_reference(ty))
            }
            TypeSpecifier::UnderlyingType(operand) => {
                let ty = self.resolve_type(operand)?;
                match self.types().enumeration(ty) {
                    Some(id) => Ok(self.program[id].underlying),
                    None if self.types().is_dependent(ty) => {
                        let opaque = Rc::new(self.opaque(span));
                        Ok(self.dependent_type(DependentType::Decltype(opaque)))
                    }
                    None => fail!(span, "`{}` is not an enumeration", self.show(ty)),
                }
            }
            TypeSpecifier::Class(class) => self.resolve_class_specifier(class),
            TypeSpecifier::Enum(enumeration) => self.resolve_enum_specifier(enumeration),
        }
    }

    pub(crate) fn resolve_decltype(&mut self, operand: &ast::Expr) -> Checked<Type> {
        if let Some(mut dependent) = self.as_dependent(operand)? {
            if matches!(operand.kind, ast::ExprKind::Paren(_)) {
                let (spelling, operands) = ("(_)", vec![(*dependent).clone()]);
                dependent = Rc::new(DependentExpr::Operator { spelling, operands });
            }
            return Ok(self.dependent_type(DependentType::Decltype(dependent)));
        }
        let expr = self.unevaluated(|sema| sema.check_expr(operand))?;
        self.decltype_of(operand, &expr)
    }

    /// The declared type of a bare name or member; otherwise the type with the value category.
    pub(crate) fn decltype_of(&mut self, written: &ast::Expr, expr: &Expr) -> Checked<Type> {
        match (&written.kind, &*expr.kind) {
            (ast::ExprKind::Name(name), _) => match self.resolve_entity(name, Want::Anything) {
                Ok(Entity::Variable(variable)) => return Ok(self.program[variable].ty),
                Ok(Entity::Field(field)) => return Ok(self.program[field].ty),
                Ok(Entity::Part(_, Part::Whole(ty))) => return Ok(ty),
                _ => {
                    return Ok(if let ExprKind::Variable(id) = *expr.kind {
                        self.program[id].ty
                    } else {
                        expr.ty
                    });
                }
            },
            (ast::ExprKind::Member { .. }, ExprKind::Field { field, .. }) => {
                return Ok(self.program[*field].ty);
            }
            (ast::ExprKind::Member { .. }, _) => return Ok(expr.ty),
            _ => {}
        }
        Ok(self.type_with_category(expr))
    }

    /// The type of `expr`, as a reference if it is a glvalue.
    pub(crate) fn type_with_category(&mut self, expr: &Expr) -> Type {
        match expr.category {
            _ if expr.ty == Type::UNKNOWN => expr.ty,
            Category::Lvalue => self.types_mut().lvalue_reference_to(expr.ty),
            Category::Xvalue => self.types_mut().rvalue_reference_to(expr.ty),
            Category::Prvalue => expr.ty,
        }
    }

    pub(crate) fn apply_declarator(
        &mut self,
        base: Type,
        declarator: &ast::Declarator,
    ) -> Checked<Type> {
        self.apply_derivations(base, &declarator.derivations, declarator.span)
    }

    /// The type of the function that `declarator` declares, which leaves out its `noexcept`.
    pub(super) fn apply_function_declarator(
        &mut self,
        base: Type,
        declarator: &ast::Declarator,
    ) -> Checked<Type> {
        let span = declarator.span;
        let [inner @ .., Derivation::Function(signature)] = &declarator.derivations[..] else {
            let ty = self.apply_declarator(base, declarator)?;
            return Ok(self.types_mut().with_noexcept(ty, false));
        };
        let result = self.apply_derivations(base, inner, span)?;
        self.derive_function(result, signature, span)
    }

    fn apply_derivations(&mut self, base: Type, all: &[Derivation], span: Span) -> Checked<Type> {
        (all.iter()).try_fold(base, |ty, derivation| self.derive(ty, derivation, span))
    }

    fn derive(&mut self, ty: Type, derivation: &Derivation, span: Span) -> Checked<Type> {
        let is_reference = self.types().is_reference(ty);
        Ok(match derivation {
            Derivation::Pointer(_) | Derivation::MemberPointer(..) if is_reference => {
                fail!(
                    span,
                    "there are no pointers to references such as `{}`",
                    self.show(ty)
                )
            }
            Derivation::Pointer(qualifiers) => {
                self.types_mut().pointer_to(ty).with((*qualifiers).into())
            }
            Derivation::Reference(_) if ty.is_void() => {
                fail!(span, "there are no references to `void`")
            }
            Derivation::Reference(ast::RefKind::Lvalue) => self.types_mut().lvalue_reference_to(ty),
            Derivation::Reference(ast::RefKind::Rvalue) => self.types_mut().rvalue_reference_to(ty),
            Derivation::MemberPointer(class, qualifiers) => {
                let class = self
                    .resolve_named_type(class, Want::TypeOrNamespace)?
                    .unqualified();
                if !self.types().is_class(class) && !self.types().is_dependent(class) {
                    fail!(
                        span,
                        "`{}` is not a class, so it has no members to point to",
                        self.show(class)
                    );
                }
                self.types_mut()
                    .intern(TypeKind::MemberPointer { class, member: ty })
                    .with((*qualifiers).into())
            }
            Derivation::Array(_)
                if is_reference
                    || ty.is_void()
                    || self.types().is_function(ty)
                    || (self.is_unbounded(ty) && !self.cx.allows_unknown_types) =>
            {
                fail!(span, "there are no arrays of `{}`", self.show(ty))
            }
            Derivation::Array(None) => self.types_mut().array_of(ty, None),
            Derivation::Array(Some(length)) => self.derive_array(ty, length)?,
            Derivation::Function(signature) => {
                let function = self.derive_function(ty, signature, span)?;
                let is_noexcept = match &signature.noexcept {
                    ast::Noexcept::If(condition) => self.constant_condition(condition) == Ok(true),
                    written => matches!(written, ast::Noexcept::Yes),
                };
                self.types_mut().with_noexcept(function, is_noexcept)
            }
        })
    }

    /// Whether `ty` is an array whose length is not known.
    pub(crate) fn is_unbounded(&self, ty: Type) -> bool {
        self.types().is_array(ty) && self.types().length(ty).is_none()
    }

    fn derive_array(&mut self, element: Type, length: &ast::Expr) -> Checked<Type> {
        if let Some(length) = self.as_dependent(length)? {
            return Ok(self
                .dependent_type(DependentType::Array {
                    element: element.unqualified(),
                    length,
                })
                .with(element.qualifiers()));
        }
        let value = match self.constant_integer(length) {
            // Host code may have arrays of variable length, and all that matters is what they decay to.
            Err(_) if self.cx.allows_unknown_types => {
                return Ok(self.types_mut().array_of(element, None));
            }
            Err(error) => {
                let cause = error!(length.span, "the size of an array must be a constant");
                let is_reason = error.message.contains("constant");
                return Err(if is_reason {
                    noted(cause, error.span, error.message)
                } else {
                    error
                });
            }
            Ok(value) => value,
        };
        self.check_array_size(element, value, length.span)?;
        // A zero length is an extension, but one that must not make a substitution succeed.
        if value == 0
            && self.cx.place.is_instance
            && self.cx.function.is_none()
            && self.cx.access.is_none()
        {
            fail!(length.span, "an array cannot have 0 elements");
        }
        Ok(self.types_mut().array_of(element, Some(value as u64)))
    }

    fn check_array_size(&self, element: Type, length: i128, span: Span) -> Checked<()> {
        let elements = std::iter::successors(Some(element), |&ty| self.types().element(ty));
        if elements.clone().count() > MAX_ARRAY_DIMENSIONS {
            fail!(
                span,
                "this array has more dimensions than the limit of {MAX_ARRAY_DIMENSIONS}"
            );
        }
        let total = elements
            .filter_map(|ty| self.types().length(ty))
            .fold(length, |total, inner| {
                total.saturating_mul(inner.max(1).into())
            });
        let reason = match total {
            ..0 => String::new(),
            0..=MAX_ARRAY_ELEMENTS => return Ok(()),
            _ => format!("; the limit is {MAX_ARRAY_ELEMENTS} in all"),
        };
        fail!(
            span,
            "an array cannot have {length} elements of type `{}`{reason}",
            self.show(element)
        )
    }

    fn derive_function(
        &mut self,
        result: Type,
        written: &ast::Signature,
        span: Span,
    ) -> Checked<Type> {
        let this_qualifiers = Qualifiers::from(written.qualifiers).cv();
        let may_name_parameters =
            written.trailing_return.is_some() || written.parameters.iter().any(mentions_expression);
        let (parameters, result) = if may_name_parameters {
            let this_type = self
                .declaring_class()
                .filter(|class| !self.closures.contains_key(class))
                .map(|class| self.program[class].ty.with(this_qualifiers));
            let scope = self.new_scope(ScopeKind::Block, self.cx.place.scope);
            let enter = |cx: &mut crate::context::Context| {
                (cx.place.scope, cx.this_type) = (scope, this_type.or(cx.this_type))
            };
            self.with(enter, |sema| -> Checked<_> {
                let parameters = sema.declare_parameters(&written.parameters)?;
                let types = parameters
                    .iter()
                    .map(|&parameter| sema.program[parameter].ty.unqualified())
                    .collect();
                Ok((
                    types,
                    written
                        .trailing_return
                        .as_ref()
                        .map_or(Ok(result), |ty| sema.resolve_type(ty))?,
                ))
            })?
        } else {
            let mut types = Vec::with_capacity(written.parameters.len());
            for parameter in &written.parameters {
                types.extend(
                    self.parameter_types(parameter)?
                        .into_iter()
                        .map(Type::unqualified),
                );
            }
            (types, result)
        };
        if self.types().is_array(result) || self.types().is_function(result) {
            fail!(span, "a function cannot return `{}`", self.show(result));
        }
        let ref_qualifier = match written.ref_qualifier {
            None => RefQualifier::None,
            Some(ast::RefKind::Lvalue) => RefQualifier::Lvalue,
            Some(ast::RefKind::Rvalue) => RefQualifier::Rvalue,
        };
        let is_variadic = written.is_variadic;
        Ok(self.types_mut().function(Signature {
            result,
            parameters,
            is_variadic,
            this_qualifiers,
            ref_qualifier,
            is_noexcept: false,
        }))
    }

    /// The type of one parameter as its function's body sees it, or of each element of a pack.
    pub(crate) fn parameter_types(&mut self, parameter: &ast::Parameter) -> Checked<Vec<Type>> {
        let resolve = |sema: &mut Self| {
            let base = sema.resolve_specifiers(&parameter.specifiers)?;
            let ty = sema.apply_declarator(base, &parameter.declarator)?;
            Ok(match *sema.types().kind(ty) {
                TypeKind::Void => fail!(parameter.span, "a parameter cannot have type `void`"),
                TypeKind::Array { .. } | TypeKind::Function(_) => sema.types_mut().decayed(ty),
                TypeKind::Dependent(DependentType::Array { element, .. }) => {
                    sema.types_mut().pointer_to(element.with(ty.qualifiers()))
                }
                _ => ty,
            })
        };
        if !parameter.declarator.is_pack {
            return Ok(vec![resolve(self)?]);
        }
        let elements = self.expand(parameter.span, resolve)?;
        let finish = |(ty, is_pack): (Type, bool)| {
            if is_pack {
                self.dependent_type(DependentType::Expansion(ty.unqualified()))
            } else {
                ty
            }
        };
        Ok(elements.into_iter().map(finish).collect())
    }

    /// Makes a variable for each parameter, and declares the named ones in the current scope.
    pub(crate) fn declare_parameters(
        &mut self,
        parameters: &[ast::Parameter],
    ) -> Checked<Vec<VariableId>> {
        let mut all = Vec::with_capacity(parameters.len());
        for parameter in parameters {
            let name = super::identifier_of(&parameter.declarator).ok();
            let first = all.len();
            for ty in self.parameter_types(parameter)? {
                let variable = self.new_local(
                    name.map(|it| it.symbol),
                    ty,
                    name.map_or(parameter.span, |it| it.span),
                );
                self.program[variable].is_parameter = true;
                self.program[variable].is_grid_constant =
                    Attributes::of(&parameter.specifiers, &parameter.declarator).is_grid_constant;
                all.push(variable);
            }
            if let Some(name) = name {
                let entity =
                    self.parameter_entity(&all[first..], first, parameter.declarator.is_pack);
                self.declare_unique(name, entity)?;
            }
        }
        Ok(all)
    }

    /// What the name of a parameter, or of a pack of them, stands for.
    fn parameter_entity(&self, variables: &[VariableId], position: usize, is_pack: bool) -> Entity {
        if variables
            .iter()
            .any(|&variable| self.types().is_dependent(self.program[variable].ty))
        {
            symbolic_parameter(position, is_pack)
        } else if is_pack {
            Entity::Variables(variables.into())
        } else {
            Entity::Variable(variables[0])
        }
    }
}

/// What the name of a function's parameter stands for in a pattern: just its position.
pub(crate) fn symbolic_parameter(position: usize, is_pack: bool) -> Entity {
    let value =
        TemplateArgument::Dependent(Rc::new(DependentExpr::FunctionParameter(position as u32)));
    Entity::Argument(if is_pack {
        TemplateArgument::Pack(Rc::new([TemplateArgument::Expansion(Rc::new(value))]))
    } else {
        value
    })
}

/// Whether the type of a parameter could name an earlier one, as in `decltype(a) b`.
fn mentions_expression(parameter: &ast::Parameter) -> bool {
    match &parameter.specifiers.ty {
        Some(TypeSpecifier::Decltype(_) | TypeSpecifier::Typeof(_)) => true,
        Some(TypeSpecifier::Named(name)) => name
            .qualifiers
            .iter()
            .chain([&name.last])
            .any(|part| part.arguments.is_some()),
        _ => false,
    }
}

impl From<ast::Qualifiers> for Qualifiers {
    fn from(written: ast::Qualifiers) -> Self {
        let only_if = |is_written, qualifier| {
            if is_written {
                qualifier
            } else {
                Qualifiers::NONE
            }
        };
        only_if(written.is_const, Qualifiers::CONST)
            .union(only_if(written.is_volatile, Qualifiers::VOLATILE))
            .union(only_if(written.is_restrict, Qualifiers::RESTRICT))
    }
}

impl From<BuiltinType> for Type {
    fn from(builtin: BuiltinType) -> Self {
        match builtin {
            BuiltinType::Void => Type::VOID,
            BuiltinType::Bool => Type::BOOL,
            BuiltinType::Char => Type::CHAR,
            BuiltinType::SignedChar => Type::SIGNED_CHAR,
            BuiltinType::UnsignedChar => Type::UNSIGNED_CHAR,
            BuiltinType::WChar => Type::WCHAR,
            BuiltinType::Char8 => Type::CHAR8,
            BuiltinType::Char16 => Type::CHAR16,
            BuiltinType::Char32 => Type::CHAR32,
            BuiltinType::Short => Type::SHORT,
            BuiltinType::UnsignedShort => Type::UNSIGNED_SHORT,
            BuiltinType::Int => Type::INT,
            BuiltinType::UnsignedInt => Type::UNSIGNED,
            BuiltinType::Long => Type::LONG,
            BuiltinType::UnsignedLong => Type::UNSIGNED_LONG,
            BuiltinType::LongLong => Type::LONG_LONG,
            BuiltinType::UnsignedLongLong => Type::UNSIGNED_LONG_LONG,
            BuiltinType::Int128 => Type::INT128,
            BuiltinType::UnsignedInt128 => Type::UNSIGNED_INT128,
            BuiltinType::Float16 => Type::HALF,
            BuiltinType::BFloat16 => Type::BFLOAT,
            BuiltinType::Float => Type::FLOAT,
            BuiltinType::Double => Type::DOUBLE,
            BuiltinType::LongDouble => Type::LONG_DOUBLE,
        }
    }
}

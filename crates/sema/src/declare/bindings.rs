//! Structured bindings: `auto [a, b] = e;` makes one hidden variable and names its parts.

use warpcc_source::sym;

use super::Locals;
use crate::convert::Initializer;
use crate::expr::Overloads;
use crate::names::Part;
use crate::prelude::*;
use crate::template::WrittenArgument;

impl Sema<'_> {
    pub(crate) fn declare_bindings(
        &mut self,
        specifiers: &ast::Specifiers,
        declarator: &ast::Declarator,
        names: &[ast::Identifier],
        initializer: Initializer,
    ) -> Checked<Locals> {
        let span = names.first().map_or(specifiers.span, |name| name.span);
        if self.cx.function.is_none() {
            return unsupported(span, "a structured binding outside a function");
        }
        if (specifiers.modifiers.is_static || specifiers.modifiers.is_thread_local)
            && !self.cx.is_host
        {
            return unsupported(span, "a structured binding with static storage");
        }
        let base = self.resolve_specifiers(specifiers)?;
        let declared = self.apply_declarator(base, declarator)?;
        let whole = self.new_local(None, declared, span);
        match initializer
            .only_value()
            .filter(|value| self.types().is_array(value.ty) && declarator.derivations.is_empty())
        {
            // Here alone, `auto` copies an array rather than decaying it.
            Some(array) => {
                self.program[whole].ty = array.ty.with(base.qualifiers());
                self.program[whole].initializer = Some(self.copy_object(array.clone())?);
                self.program[whole].destructor = self.destructor_of(array.ty, span)?;
            }
            None => self.initialize_variable(whole, initializer)?,
        }
        let ty = self.types().without_reference(self.program[whole].ty);
        let mut locals = vec![whole];
        let parts = match (self.types().length(ty), self.tuple_size(ty, span)) {
            (Some(length), _) => (0..length.min(names.len() as u64 + 1))
                .map(|index| (whole, Part::Element(index)))
                .collect(),
            (None, Some(size)) => (0..size)
                .map(|index| self.tuple_element(whole, index, &mut locals))
                .collect::<Checked<_>>()?,
            (None, None) => self
                .bindable_fields(ty, span)?
                .into_iter()
                .map(|field| (whole, Part::Field(field)))
                .collect::<Vec<_>>(),
        };
        if parts.len() != names.len() {
            fail!(
                span,
                "`{}` does not have {} parts to name",
                self.show(ty),
                names.len()
            );
        }
        for (&name, (variable, part)) in names.iter().zip(parts) {
            let binding = self.new_binding(name, variable, part)?;
            self.declare_unique(name, binding)?;
        }
        Ok(locals)
    }

    /// Each name gets a variable, which has no storage, so that a lambda can capture it alone.
    fn new_binding(
        &mut self,
        name: ast::Identifier,
        whole: VariableId,
        part: Part,
    ) -> Checked<Entity> {
        let object = self.variable_expr(whole, name.span)?;
        let ty = self.part_of(object, part, name.span)?.ty;
        let declared = match part {
            Part::Whole(_) => return Ok(Entity::Part(whole, part)),
            Part::Field(field) if self.types().is_reference(self.program[field].ty) => {
                self.program[field].ty
            }
            Part::Field(_) | Part::Element(_) => ty,
        };
        let binding = self.new_local(Some(name.symbol), ty, name.span);
        self.bound_parts.insert(binding, (whole, part));
        Ok(Entity::Part(binding, Part::Whole(declared)))
    }

    /// The fields of the one class in the hierarchy that has any.
    fn bindable_fields(&self, ty: Type, span: Span) -> Checked<Vec<FieldId>> {
        let Some(class) = self.types().class(ty) else {
            fail!(span, "`{}` has no parts to name", self.show(ty));
        };
        let mut fields: Vec<FieldId> = self.program[class]
            .fields
            .iter()
            .copied()
            .filter(|&field| self.program[field].name.is_some())
            .collect();
        for base in &self.program[class].bases {
            fields.extend(self.bindable_fields(self.program[base.class].ty, span)?);
        }
        Ok(fields)
    }

    /// `std::name<arguments>::member`, if that exists.
    fn standard_trait(
        &mut self,
        name: &str,
        arguments: Vec<WrittenArgument>,
        member: &str,
        span: Span,
    ) -> Option<Entity> {
        let (name, member) = (
            self.session.names.intern(name),
            self.session.names.intern(member),
        );
        let template = self.standard_template(name)?;
        let ty = self.instantiate_type(template, arguments, span).ok()?;
        let found = self
            .lookup_member(
                self.types().class(ty)?,
                Name::Identifier(member),
                Want::Anything,
                span,
            )
            .ok()?;
        found.first().cloned()
    }

    /// The class template `std::name`.
    pub(crate) fn standard_template(&mut self, name: Symbol) -> Option<TemplateId> {
        let found = self.lookup_in_namespace(
            NamespaceId::GLOBAL,
            Name::Identifier(sym::STD),
            Want::TypeOrNamespace,
        );
        let &Entity::Namespace(std) = found.first()? else {
            return None;
        };
        match *self
            .lookup_in_namespace(std, Name::Identifier(name), Want::TypeOrNamespace)
            .first()?
        {
            Entity::Template(template) => Some(template),
            _ => None,
        }
    }

    fn tuple_size(&mut self, ty: Type, span: Span) -> Option<i128> {
        match self.standard_trait(
            "tuple_size",
            vec![WrittenArgument::Type(ty.unqualified())],
            "value",
            span,
        )? {
            Entity::Variable(variable) => {
                let size = self.literal_value(variable)?;
                self.integer_value(size).ok()
            }
            Entity::Enumerator(enumerator) => Some(enumerator.value),
            _ => None,
        }
    }

    /// Declares a hidden reference to `get<index>(whole)`.
    fn tuple_element(
        &mut self,
        whole: VariableId,
        index: i128,
        locals: &mut Locals,
    ) -> Checked<(VariableId, Part)> {
        let Variable {
            ty: declared, span, ..
        } = self.program[whole];
        let mut object = self.variable_expr(whole, span)?;
        if !matches!(self.types().kind(declared), TypeKind::LvalueReference(_)) {
            object = self.as_xvalue(object);
        }
        let index = WrittenArgument::Value(Expr::integer(index, self.size_type(), span).into());
        let arguments = vec![
            index.clone(),
            WrittenArgument::Type(object.ty.unqualified()),
        ];
        let Some(Entity::Typedef(element)) =
            self.standard_trait("tuple_element", arguments, "type", span)
        else {
            fail!(
                span,
                "`{}` has a `std::tuple_size` but no `std::tuple_element`",
                self.show(object.ty)
            );
        };
        let element = self.types().qualified(element, object.ty.qualifiers());
        let get = Name::Identifier(self.session.names.intern("get"));
        let mut callee = Overloads {
            template_arguments: Some(vec![index]),
            ..Overloads::named(get, span)
        };
        callee.functions = self.members_of(&object, get, span)?;
        let value = if callee.functions.is_empty() {
            let arguments = [object.into()];
            self.add_associated_functions(get, &arguments, &mut callee.functions);
            self.call_overloads(&callee, &arguments, span)?
        } else {
            self.call_overloads(
                &Overloads {
                    object: Some(object),
                    ..callee
                },
                &[],
                span,
            )?
        };
        let reference = if value.is_lvalue() {
            self.types_mut().lvalue_reference_to(element)
        } else {
            self.types_mut().rvalue_reference_to(element)
        };
        let variable = self.new_local(None, reference, span);
        self.initialize_variable(variable, Initializer::Copy(value.into()))?;
        locals.push(variable);
        Ok((variable, Part::Whole(element)))
    }
}

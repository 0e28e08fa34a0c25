//! What a class gains from each member: fields, anonymous unions, virtual functions, friends.

use crate::declare::{Attributes, FunctionSyntax, Locals, identifier_of};
use crate::names::Part;
use crate::prelude::*;

impl Sema<'_> {
    pub(crate) fn declare_field(
        &mut self,
        class: ClassId,
        specifiers: &ast::Specifiers,
        base: Type,
        init: &ast::InitDeclarator,
    ) -> Checked<()> {
        let declarator = &init.declarator;
        let name = declarator
            .name
            .as_ref()
            .map(|_| identifier_of(declarator))
            .transpose()?;
        let span = name.map_or(declarator.span, |name| name.span);
        let ty = self.apply_declarator(base, declarator)?;
        self.require_part(class, ty, span)?;
        let bit_width = init
            .bit_width
            .as_ref()
            .map(|width| self.bit_width(ty, width))
            .transpose()?;
        let requested_alignment = self.declared_alignment(specifiers, declarator)?;
        let attributes = Attributes::of(specifiers, declarator);
        if attributes.is_packed && bit_width.is_some() {
            return unsupported(
                span,
                "`packed` on a single bit-field; put it on the whole class",
            );
        }
        if attributes.may_share_address
            && self
                .types()
                .class(ty)
                .is_some_and(|class| self.program[class].properties.is_empty)
        {
            return unsupported(span, "`[[no_unique_address]]` on an empty member");
        }
        let id = self.add_field(class, name.map(|name| name.symbol), ty, span);
        let field = &mut self.program[id];
        field.is_packed = attributes.is_packed;
        (field.bit_width, field.requested_alignment, field.is_mutable) = (
            bit_width,
            requested_alignment,
            specifiers.modifiers.is_mutable,
        );
        if let Some(initializer) = &init.initializer {
            self.field_initializers
                .insert(id, (Rc::new(initializer.clone()), self.here()));
        }
        name.map_or(Ok(()), |name| self.declare_unique(name, Entity::Field(id)))
    }

    fn bit_width(&mut self, ty: Type, written: &ast::Expr) -> Checked<u32> {
        let Some(kind) = self.program.integer_kind(ty) else {
            fail!(
                written.span,
                "a bit-field cannot have type `{}`",
                self.show(ty)
            );
        };
        let (width, limit) = (
            self.constant_integer(written)?,
            self.types().model.bits(kind),
        );
        match u32::try_from(width) {
            Ok(width) if width <= limit => Ok(width),
            _ => fail!(
                written.span,
                "a bit-field of type `{}` cannot have {width} bits",
                self.show(ty)
            ),
        }
    }

    pub(crate) fn add_field(
        &mut self,
        class: ClassId,
        name: Option<Symbol>,
        ty: Type,
        span: Span,
    ) -> FieldId {
        let index = self.program[class].fields.len() as u32;
        let access = self.cx.access.unwrap_or(Access::Public);
        let field = Field {
            name,
            class,
            index,
            ty,
            span,
            bit_width: None,
            requested_alignment: None,
            is_packed: false,
            is_mutable: false,
            access,
        };
        let id = self.program.fields.push(field);
        self.program[class].fields.push(id);
        id
    }

    /// Makes the one object of an anonymous union or struct, and declares its members beside it.
    pub(super) fn declare_anonymous_object(
        &mut self,
        class: ClassId,
        specifiers: &ast::Specifiers,
    ) -> Checked<Locals> {
        let (ty, span) = (self.program[class].ty, specifiers.span);
        let mut locals = Locals::new();
        let variable = if let Some(outer) = self.declaring_class() {
            self.require_part(outer, ty, span)?;
            self.classes[class].anonymous_field = Some(self.add_field(outer, None, ty, span));
            None
        } else if self.is_in_block() {
            self.require_complete(ty, span)?;
            let variable = self.new_local(None, ty, span);
            if specifiers
                .attributes
                .iter()
                .any(|it| matches!(it.kind, ast::AttributeKind::Shared))
            {
                self.program[variable].storage = Storage::Shared;
                self.program[variable].name = self
                    .visible_fields(class)
                    .first()
                    .and_then(|&field| self.program[field].name);
            } else {
                self.initialize_variable(variable, crate::convert::Initializer::Default)?;
                locals.push(variable);
            }
            Some(variable)
        } else {
            return unsupported(span, "an anonymous union outside a class or function");
        };
        for field in self.visible_fields(class) {
            let Field {
                name: Some(symbol),
                span,
                ..
            } = self.program[field]
            else {
                continue;
            };
            let entity = variable.map_or(Entity::Field(field), |variable| {
                Entity::Part(variable, Part::Field(field))
            });
            self.declare_unique(ast::Identifier { symbol, span }, entity)?;
        }
        Ok(locals)
    }

    /// The anonymous union or struct that `field` is, if it is one.
    pub(crate) fn anonymous_class(&self, field: FieldId) -> Option<ClassId> {
        self.types()
            .class(self.program[field].ty)
            .filter(|&class| self.classes[class].anonymous_field == Some(field))
    }

    /// The fields of `class`, with each anonymous member replaced by its own.
    pub(crate) fn visible_fields(&self, class: ClassId) -> Vec<FieldId> {
        let flatten = |&field: &FieldId| {
            self.anonymous_class(field)
                .map_or_else(|| vec![field], |inner| self.visible_fields(inner))
        };
        self.program[class]
            .fields
            .iter()
            .flat_map(flatten)
            .collect()
    }

    /// The fields that hold a value: all but the unnamed bit-fields.
    pub(crate) fn data_fields(&self, class: ClassId) -> Vec<FieldId> {
        let holds_value = |field: &FieldId| {
            self.program[*field].name.is_some() || self.program[*field].bit_width.is_none()
        };
        self.program[class]
            .fields
            .iter()
            .copied()
            .filter(holds_value)
            .collect()
    }

    pub(crate) fn add_member_function(
        &mut self,
        class: ClassId,
        function: FunctionId,
        syntax: &FunctionSyntax,
    ) {
        self.note_provision(class, function, syntax.init.body.as_ref());
        self.program[function].is_pure = matches!(syntax.init.body, Some(ast::FunctionBody::Pure));
        let says_virtual = syntax.specifiers.modifiers.is_virtual || syntax.init.is_override;
        self.find_overridden(class, function, says_virtual);
        if let Err(error) = self.check_overrider(function, syntax) {
            self.spoil(class, error);
        }
    }

    /// Makes `function` virtual if it says so or overrides one that is.
    pub(super) fn find_overridden(
        &mut self,
        class: ClassId,
        function: FunctionId,
        says_virtual: bool,
    ) {
        let mut overrides = Vec::new();
        if self.program[function].has_this {
            self.collect_overridden(class, function, &mut overrides);
        }
        if says_virtual || !overrides.is_empty() {
            (
                self.program[function].is_virtual,
                self.program[function].overrides,
            ) = (true, overrides);
            self.program[class].virtual_functions.push(function);
        }
    }

    fn collect_overridden(
        &self,
        class: ClassId,
        function: FunctionId,
        overridden: &mut Vec<FunctionId>,
    ) {
        let Function { name, ty, .. } = self.program[function];
        for base in self.program[class]
            .bases
            .iter()
            .filter(|base| self.program[base.class].properties.is_polymorphic)
        {
            let is_overridden = |other: &&FunctionId| {
                let other = &self.program[**other];
                other.name == name
                    && if name == Name::Conversion {
                        other.ty == ty
                    } else {
                        self.have_same_parameters(other.ty, ty)
                    }
            };
            match self.program[base.class]
                .virtual_functions
                .iter()
                .find(is_overridden)
            {
                Some(&other) => overridden.push(other),
                None => self.collect_overridden(base.class, function, overridden),
            }
        }
    }

    /// Gives whatever is called `name` the right to use the current class's private members.
    pub(crate) fn befriend(&mut self, name: Name) {
        if let Some(class) = self.declaring_class() {
            self.classes[class].friend_names.push(name);
            self.friend_names.insert(name);
        }
    }

    pub(crate) fn befriend_class(&mut self, specifiers: &ast::Specifiers) {
        let name = match &specifiers.ty {
            Some(ast::TypeSpecifier::Class(class)) => class.name.as_ref(),
            Some(ast::TypeSpecifier::Named(name)) => Some(name),
            _ => None,
        };
        let Some(name) = name else { return };
        let resolved = self
            .resolve_named_type(name, Want::TypeOrNamespace)
            .ok()
            .and_then(|ty| self.types().class(ty));
        if let Some(name) =
            resolved.map_or(name.last.identifier(), |class| self.program[class].name)
        {
            self.befriend(Name::Identifier(name));
        }
    }
}

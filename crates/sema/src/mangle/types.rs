//! Types and template arguments.

use super::names::Entity;
use super::{Component, Mangler};
use crate::program::{
    AddressTarget, DependentExpr, DependentType, FloatKind, IntKind, ParameterKind, Qualifiers,
    Signature, TemplateArgument, TemplateName, Type, TypeKind,
};

impl Mangler<'_> {
    pub(super) fn ty(&mut self, ty: Type) {
        let types = &self.program.types;
        if ty != ty.unqualified() && !types.is_array(ty) {
            return self.substitutable(Component::Type(ty), |this| {
                this.qualifiers(ty.qualifiers());
                this.ty(ty.unqualified());
            });
        }
        match builtin_code(types.kind(ty)) {
            Some(code) => self.push(code),
            None => self.substitutable(Component::Type(ty), |this| this.compound_type(ty)),
        }
    }

    fn compound_type(&mut self, ty: Type) {
        let program = self.program;
        match *program.types.kind(ty) {
            TypeKind::Pointer(pointee) => self.tagged_type("P", pointee),
            TypeKind::LvalueReference(referent) => self.tagged_type("R", referent),
            TypeKind::RvalueReference(referent) => self.tagged_type("O", referent),
            TypeKind::Array { element, length } => {
                self.push("A");
                length.into_iter().for_each(|length| self.display(length));
                self.tagged_type("_", element.with(ty.qualifiers()));
            }
            TypeKind::Function(ref signature) => {
                self.qualifiers(signature.this_qualifiers.cv());
                let tag = if signature.is_noexcept { "DoF" } else { "F" };
                self.tagged_type(tag, signature.result);
                self.parameters(signature);
                self.ref_qualifier(signature.ref_qualifier);
                self.push("E");
            }
            TypeKind::MemberPointer { class, member } => {
                self.tagged_type("M", class);
                self.ty(member);
            }
            TypeKind::Class(class) => self.name(Entity::Class(class)),
            TypeKind::Enum(id) => self.name(Entity::Enum(id)),
            TypeKind::Dependent(ref dependent) => self.dependent_type(dependent),
            _ => self.push("v"),
        }
    }

    pub(super) fn tagged_type(&mut self, tag: &str, ty: Type) {
        self.push(tag);
        self.ty(ty);
    }

    fn dependent_type(&mut self, dependent: &DependentType) {
        let is_nested = match *dependent {
            DependentType::Specialization {
                template: TemplateName::Known(id),
                ..
            } => self.is_nested(self.program[id].parent),
            DependentType::Specialization {
                template: TemplateName::Member { .. },
                ..
            }
            | DependentType::Member { .. } => true,
            _ => false,
        };
        self.push(if is_nested { "N" } else { "" });
        self.dependent_type_without_brackets(dependent);
        self.push(if is_nested { "E" } else { "" });
    }

    fn dependent_type_without_brackets(&mut self, dependent: &DependentType) {
        match *dependent {
            DependentType::Auto => self.push("Da"),
            DependentType::DecltypeAuto => self.push("Dc"),
            DependentType::Parameter(index) => self.template_parameter(index),
            DependentType::Specialization {
                template,
                ref arguments,
            } => {
                self.template_prefix(template);
                self.arguments_of(template, arguments);
            }
            DependentType::Member { qualifier, name } => {
                self.qualifier_prefix(qualifier);
                self.source_name(name);
            }
            DependentType::Decltype(ref expr) => {
                use DependentExpr::{FunctionParameter, Member, Name, Parameter};
                let is_name = matches!(
                    **expr,
                    Name { .. } | Member { .. } | Parameter(_) | FunctionParameter(_)
                );
                self.push(if is_name { "Dt" } else { "DT" });
                self.expression(expr);
                self.push("E");
            }
            DependentType::Array {
                element,
                ref length,
            } => {
                self.push("A");
                self.expression(length);
                self.tagged_type("_", element);
            }
            DependentType::Expansion(pattern) => self.tagged_type("Dp", pattern),
            DependentType::Deduced(template) => self.name(Entity::Template(template)),
        }
    }

    /// The type before a `::`, as the start of a nested name.
    pub(super) fn qualifier_prefix(&mut self, qualifier: Type) {
        let (program, qualifier) = (self.program, qualifier.unqualified());
        self.substitutable(Component::Type(qualifier), |this| {
            match program.types.kind(qualifier) {
                TypeKind::Dependent(dependent) => this.dependent_type_without_brackets(dependent),
                &TypeKind::Class(class) => this.qualified_name(Entity::Class(class)),
                _ => this.compound_type(qualifier),
            }
        });
    }

    fn template_prefix(&mut self, template: TemplateName) {
        match template {
            TemplateName::Known(id) => self.qualified_name(Entity::Template(id)),
            TemplateName::Parameter(index) => {
                self.substitutable(Component::TemplateParameter(index), |this| {
                    this.template_parameter(index)
                });
            }
            TemplateName::Member { qualifier, name } => {
                self.qualifier_prefix(qualifier);
                self.source_name(name);
                self.component_count += 1;
            }
        }
    }

    pub(super) fn template_parameter(&mut self, index: u32) {
        self.push("T");
        self.ordinal(index);
    }

    pub(super) fn qualifiers(&mut self, qualifiers: Qualifiers) {
        for (qualifier, code) in [
            (Qualifiers::RESTRICT, "r"),
            (Qualifiers::VOLATILE, "V"),
            (Qualifiers::CONST, "K"),
        ] {
            self.push(if qualifiers.contains(qualifier) {
                code
            } else {
                ""
            });
        }
    }

    pub(super) fn parameters(&mut self, signature: &Signature) {
        let outer = std::mem::replace(&mut self.is_in_parameters, true);
        for &parameter in &signature.parameters {
            self.ty(parameter.unqualified());
        }
        self.is_in_parameters = outer;
        if signature.is_variadic {
            self.push("z");
        } else if signature.parameters.is_empty() {
            self.push("v");
        }
    }

    pub(super) fn template_arguments(&mut self, arguments: &[TemplateArgument]) {
        self.argument_list("I", arguments);
    }

    /// Those of a template template parameter are kept as they were written, so its pack is formed here.
    fn arguments_of(&mut self, template: TemplateName, arguments: &[TemplateArgument]) {
        if let TemplateName::Parameter(index) = template
            && let Some(parameter) = self.template_parameters.get(index as usize)
            && let ParameterKind::Template {
                pack_position: Some(position),
            } = parameter.kind
            && let Some((single, packed)) = arguments.split_at_checked(position)
        {
            let pack = TemplateArgument::Pack(packed.into());
            return self.template_arguments(&[single, &[pack]].concat());
        }
        self.template_arguments(arguments);
    }

    fn argument_list(&mut self, opening: &str, arguments: &[TemplateArgument]) {
        self.push(opening);
        arguments
            .iter()
            .for_each(|argument| self.template_argument(argument));
        self.push("E");
    }

    fn template_argument(&mut self, argument: &TemplateArgument) {
        match *argument {
            TemplateArgument::Type(ty) => self.ty(ty),
            TemplateArgument::Integer { ty, value } => self.integer_literal(ty, value),
            TemplateArgument::Address { ty, target } => {
                let is_reference = self.program.types.is_reference(ty);
                self.push(if is_reference { "L_Z" } else { "XadL_Z" });
                self.next_is_internal = self.is_internal(target);
                match target {
                    AddressTarget::Function(id) => self.function_encoding(id),
                    AddressTarget::Variable(id) => self.name(Entity::Variable(id)),
                    AddressTarget::Field(id) => self.name(Entity::Field(id)),
                }
                self.push(if is_reference { "E" } else { "EE" });
            }
            TemplateArgument::Template(TemplateName::Known(id))
                if !self.seen.contains_key(&(Component::Template(id), 0)) =>
            {
                self.name(Entity::Template(id));
            }
            TemplateArgument::Template(template) => self.template_prefix(template),
            TemplateArgument::Pack(ref arguments) => self.argument_list("J", arguments),
            TemplateArgument::Dependent(ref expr) => self.expression_argument(expr),
            TemplateArgument::Expansion(ref pattern) => match &**pattern {
                TemplateArgument::Dependent(expr) => self.expression_argument(expr),
                other => {
                    self.push("Dp");
                    self.template_argument(other);
                    self.component_count += 1;
                }
            },
        }
    }

    fn expression_argument(&mut self, expr: &DependentExpr) {
        let is_primary = self.variable_template(expr).is_some();
        self.push(if is_primary { "" } else { "X" });
        self.expression(expr);
        self.push(if is_primary { "" } else { "E" });
    }

    pub(super) fn integer_literal(&mut self, ty: Type, value: i128) {
        self.tagged_type("L", ty.unqualified());
        if ty.unqualified() == Type::NULLPTR {
            return self.push("E");
        }
        self.display(format_args!(
            "{}{}E",
            if value < 0 { "n" } else { "" },
            value.unsigned_abs()
        ));
    }
}

/// The code of a type that is too short to be worth a back reference.
fn builtin_code(kind: &TypeKind) -> Option<&'static str> {
    Some(match kind {
        TypeKind::Void => "v",
        TypeKind::NullPtr => "Dn",
        TypeKind::Int(IntKind::Bool) => "b",
        TypeKind::Int(IntKind::Char) => "c",
        TypeKind::Int(IntKind::SignedChar) => "a",
        TypeKind::Int(IntKind::UnsignedChar) => "h",
        TypeKind::Int(IntKind::Char8) => "Du",
        TypeKind::Int(IntKind::Char16) => "Ds",
        TypeKind::Int(IntKind::Char32) => "Di",
        TypeKind::Int(IntKind::WChar) => "w",
        TypeKind::Int(IntKind::Short) => "s",
        TypeKind::Int(IntKind::UnsignedShort) => "t",
        TypeKind::Int(IntKind::Int) => "i",
        TypeKind::Int(IntKind::Unsigned) => "j",
        TypeKind::Int(IntKind::Long) => "l",
        TypeKind::Int(IntKind::UnsignedLong) => "m",
        TypeKind::Int(IntKind::LongLong) => "x",
        TypeKind::Int(IntKind::UnsignedLongLong) => "y",
        TypeKind::Int(IntKind::Int128) => "n",
        TypeKind::Int(IntKind::UnsignedInt128) => "o",
        TypeKind::Float(FloatKind::BFloat) => "DF16b",
        TypeKind::Float(FloatKind::Half) => "DF16_",
        TypeKind::Float(FloatKind::Float) => "f",
        TypeKind::Float(FloatKind::Double) => "d",
        TypeKind::Float(FloatKind::LongDouble) => "e",
        TypeKind::Dependent(DependentType::Auto) => "Da",
        TypeKind::Dependent(DependentType::DecltypeAuto) => "Dc",
        _ => return None,
    })
}

//! The dependent expressions in a template's signature, such as the `N + 1` of `T (*)[N + 1]`.

use super::Mangler;
use crate::program::{
    Arguments, CastForm, DependentExpr, DependentType, Name, Parent, Qualifier, Template,
    TemplateKind, TemplateName, Type, TypeKind,
};

impl<'a> Mangler<'a> {
    pub(super) fn expression(&mut self, expr: &DependentExpr) {
        match *expr {
            DependentExpr::Parameter(index) => self.template_parameter(index),
            DependentExpr::FunctionParameter(index) => {
                self.push(if self.is_in_parameters { "fL0p" } else { "fp" });
                self.ordinal(index);
            }
            DependentExpr::Integer { ty, value } => self.integer_literal(ty, value),
            DependentExpr::Float { ty, bits } => {
                self.tagged_type("L", ty);
                let digits = 2 * self.program.size_of(ty) as usize;
                self.display(format_args!("{bits:0digits$x}E"));
            }
            DependentExpr::Name { .. } if let Some(template) = self.variable_template(expr) => {
                self.external_name(template)
            }
            DependentExpr::Name {
                qualifier,
                name,
                ref arguments,
            } => {
                // nvcc takes the address of a member template that is not called.
                self.push(if self.is_member_template(expr) {
                    "ad"
                } else {
                    ""
                });
                self.name_expression(qualifier, name, arguments.as_ref());
            }
            DependentExpr::Operator {
                spelling: "&",
                ref operands,
            } if let [operand] = &operands[..]
                && self.is_member_template(operand) =>
            {
                self.expression(operand)
            }
            DependentExpr::Fold {
                spelling,
                starts_left,
                ref operands,
            } => {
                self.push(match (starts_left, operands.len()) {
                    (true, 1) => "fl",
                    (true, _) => "fL",
                    (false, 1) => "fr",
                    (false, _) => "fR",
                });
                self.expressions(operator_code(spelling, 2), operands, "");
            }
            DependentExpr::Operator {
                spelling,
                ref operands,
            } => {
                self.expressions(operator_code(spelling, operands.len()), operands, "");
            }
            DependentExpr::Call {
                ref callee,
                ref arguments,
            } => {
                self.push("cl");
                self.callee(callee);
                self.expressions("", arguments, "E");
            }
            DependentExpr::Member {
                ref object,
                is_arrow,
                name,
                ref arguments,
            } => {
                self.push(if is_arrow { "pt" } else { "dt" });
                self.expression(object);
                self.name_expression(None, name, arguments.as_ref());
            }
            DependentExpr::Cast {
                form,
                ty,
                ref operands,
            } => self.cast(form, ty, operands),
            DependentExpr::SizeofType(ty) => self.tagged_type("st", ty),
            DependentExpr::AlignofType(ty) => self.tagged_type("at", ty),
            DependentExpr::SizeofPack(index) => {
                self.push("sZ");
                self.template_parameter(index);
            }
            DependentExpr::Expansion(ref pattern) => {
                self.push("sp");
                self.expression(pattern);
            }
            DependentExpr::Opaque(_) => self.push("10expression"),
        }
    }

    /// nvcc leaves the `T::` out of a call of `T::template f<N>`.
    fn callee(&mut self, callee: &DependentExpr) {
        match *callee {
            DependentExpr::Name {
                name,
                ref arguments,
                ..
            } if self.is_member_template(callee) => {
                self.name_expression(None, name, arguments.as_ref())
            }
            _ => self.expression(callee),
        }
    }

    /// Whether `expr` is like `T::template f<N>`: a template-id in a dependent class.
    fn is_member_template(&self, expr: &DependentExpr) -> bool {
        matches!(
            *expr,
            DependentExpr::Name { qualifier: Some(Qualifier::Type(ty)), arguments: Some(_), .. } if self.program.types.is_dependent(ty)
        )
    }

    fn expressions(&mut self, opening: &str, operands: &[DependentExpr], closing: &str) {
        self.push(opening);
        operands.iter().for_each(|operand| self.expression(operand));
        self.push(closing);
    }

    fn cast(&mut self, form: CastForm, ty: Type, operands: &[DependentExpr]) {
        let (code, opening, closing) = match (form, operands) {
            (CastForm::Static, _) => ("sc", "", ""),
            (CastForm::Reinterpret, _) => ("rc", "", ""),
            (CastForm::Const, _) => ("cc", "", ""),
            (CastForm::Braced, _) => ("tl", "", "E"),
            (CastForm::Plain, []) if ty.is_void() => ("cv", "Li0E", ""),
            (CastForm::Plain, [_]) => ("cv", "", ""),
            (CastForm::Plain, _) => ("cv", "_", "E"),
        };
        self.tagged_type(code, ty);
        self.expressions(opening, operands, closing);
    }

    fn name_expression(
        &mut self,
        qualifier: Option<Qualifier>,
        name: Name,
        arguments: Option<&Arguments>,
    ) {
        match qualifier {
            Some(Qualifier::Type(ty)) if !self.starts_with_name(ty) => {
                self.tagged_type("sr", ty.unqualified())
            }
            Some(qualifier) => {
                self.push("sr");
                match qualifier {
                    Qualifier::Type(ty) => self.type_levels(ty),
                    Qualifier::Namespace(id) => self.qualifier_levels(Parent::Namespace(id)),
                }
                self.push("E");
            }
            None => {}
        }
        self.unresolved_name(name);
        arguments
            .into_iter()
            .for_each(|arguments| self.template_arguments(arguments));
    }

    /// The variable template that `expr` names an instance of, if it does.
    pub(super) fn variable_template(&self, expr: &DependentExpr) -> Option<&'a Template> {
        let DependentExpr::Name {
            qualifier,
            name,
            arguments: Some(_),
        } = *expr
        else {
            return None;
        };
        let owner = match qualifier {
            Some(Qualifier::Type(ty)) => Some(Parent::Class(self.program.types.class(ty)?)),
            _ => None,
        };
        self.program.templates.values().find(|it| {
            it.name == name
                && it.kind == TemplateKind::Variable
                && owner.is_none_or(|owner| it.parent == owner)
        })
    }

    /// nvcc writes a variable template as an external name, and leaves its arguments out.
    fn external_name(&mut self, template: &Template) {
        let is_nested = self.is_nested(template.parent);
        self.push(if is_nested { "L_ZN" } else { "L_Z" });
        self.prefix(template.parent);
        self.unresolved_name(template.name);
        self.push(if is_nested { "EE" } else { "E" });
    }

    /// Whether `qualifier` is like `std::is_integral<T>`, and not like `T` or `T::type`.
    fn starts_with_name(&self, qualifier: Type) -> bool {
        match *self.program.types.kind(qualifier) {
            TypeKind::Dependent(DependentType::Member { qualifier, .. }) => {
                self.starts_with_name(qualifier)
            }
            TypeKind::Dependent(DependentType::Specialization { template, .. }) => {
                matches!(template, TemplateName::Known(_))
            }
            TypeKind::Class(class) => self.program[class].instance.is_none(),
            _ => false,
        }
    }

    /// Spells such a qualifier level by level, with no back references.
    fn type_levels(&mut self, qualifier: Type) {
        let program = self.program;
        match *program.types.kind(qualifier) {
            TypeKind::Dependent(DependentType::Member { qualifier, name }) => {
                self.type_levels(qualifier);
                self.source_name(name);
            }
            TypeKind::Dependent(DependentType::Specialization {
                template: TemplateName::Known(id),
                ref arguments,
            }) => {
                self.qualifier_levels(program[id].parent);
                self.unresolved_name(program[id].name);
                self.template_arguments(arguments);
            }
            TypeKind::Class(class) => self.qualifier_levels(Parent::Class(class)),
            _ => {}
        }
    }

    fn qualifier_levels(&mut self, scope: Parent) {
        let (outer, name) = match scope {
            Parent::Namespace(id) => (
                self.program[id].parent.map(Parent::Namespace),
                self.program[id].name,
            ),
            Parent::Class(id) => (Some(self.program[id].parent), self.program[id].name),
            Parent::Function(_) => (None, None),
        };
        outer
            .into_iter()
            .for_each(|outer| self.qualifier_levels(outer));
        name.into_iter().for_each(|name| self.source_name(name));
    }
}

pub(super) fn operator_code(spelling: &str, operand_count: usize) -> &'static str {
    match spelling {
        "+" if operand_count == 1 => "ps",
        "-" if operand_count == 1 => "ng",
        "*" if operand_count == 1 => "de",
        "&" if operand_count == 1 => "ad",
        "new" => "nw",
        "new[]" => "na",
        "delete" => "dl",
        "delete[]" => "da",
        "~" => "co",
        "+" => "pl",
        "-" => "mi",
        "*" => "ml",
        "/" => "dv",
        "%" => "rm",
        "&" => "an",
        "|" => "or",
        "^" => "eo",
        "=" => "aS",
        "+=" => "pL",
        "-=" => "mI",
        "*=" => "mL",
        "/=" => "dV",
        "%=" => "rM",
        "&=" => "aN",
        "|=" => "oR",
        "^=" => "eO",
        "<<" => "ls",
        ">>" => "rs",
        "<<=" => "lS",
        ">>=" => "rS",
        "==" => "eq",
        "!=" => "ne",
        "<" => "lt",
        ">" => "gt",
        "<=" => "le",
        ">=" => "ge",
        "<=>" => "ss",
        "!" => "nt",
        "&&" => "aa",
        "||" => "oo",
        "++" => "pp",
        "--" => "mm",
        "," => "cm",
        "->*" => "pm",
        ".*" => "ds",
        "->" => "pt",
        "()" => "cl",
        "[]" => "ix",
        "?" => "qu",
        "++_" => "pp_",
        "--_" => "mm_",
        "(_)" => "",
        "noexcept" => "nx",
        "sizeof" => "sz",
        _ => "v08operator",
    }
}

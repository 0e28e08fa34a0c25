//! The dependent expressions in a template's signature, such as the `N + 1` of `T (*)[N + 1]`.

use super::Mangler;
use crate::program::{
    Arguments, DependentExpr, DependentType, Name, Parent, TemplateKind, TemplateName, Type,
    TypeKind,
};

impl Mangler<'_> {
    pub(super) fn expression(&mut self, expr: &DependentExpr) {
        match *expr {
            DependentExpr::Parameter(index) => self.template_parameter(index),
            DependentExpr::FunctionParameter(index) => {
                self.push("fp");
                self.ordinal(index);
            }
            DependentExpr::Integer { ty, value } => self.integer_literal(ty, value),
            DependentExpr::Name {
                qualifier,
                name,
                ref arguments,
            } => self.name_expression(qualifier, name, arguments.as_ref()),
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
                self.expression(callee);
                self.expressions("", arguments, "E");
            }
            DependentExpr::Member {
                ref object,
                is_arrow,
                name,
            } => {
                self.push(if is_arrow { "pt" } else { "dt" });
                self.expression(object);
                self.unresolved_name(name);
            }
            DependentExpr::Cast { ty, ref operands } => {
                self.tagged_type("cv", ty);
                let (opening, closing) = if operands.len() == 1 {
                    ("", "")
                } else {
                    ("_", "E")
                };
                self.expressions(opening, operands, closing);
            }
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

    fn expressions(&mut self, opening: &str, operands: &[DependentExpr], closing: &str) {
        self.push(opening);
        operands.iter().for_each(|operand| self.expression(operand));
        self.push(closing);
    }

    fn name_expression(
        &mut self,
        qualifier: Option<Type>,
        name: Name,
        arguments: Option<&Arguments>,
    ) {
        match qualifier {
            Some(qualifier) => self.unresolved_qualifier(qualifier),
            None if arguments.is_some() && self.variable_template(name) => return,
            None => {}
        }
        self.unresolved_name(name);
        arguments
            .into_iter()
            .for_each(|arguments| self.template_arguments(arguments));
    }

    /// nvcc writes a variable template as an external name, and leaves its arguments out.
    fn variable_template(&mut self, name: Name) -> bool {
        let mut templates = self.program.templates.values();
        let Some(template) =
            templates.find(|it| it.name == name && it.kind == TemplateKind::Variable)
        else {
            return false;
        };
        let is_nested = self.is_nested(template.parent);
        self.push(if is_nested { "L_ZN" } else { "L_Z" });
        self.prefix(template.parent);
        self.unresolved_name(name);
        self.push(if is_nested { "EE" } else { "E" });
        true
    }

    /// The `T::` or `std::is_integral<T>::` of a name. The second kind is spelt level by level,
    /// with no back references.
    fn unresolved_qualifier(&mut self, qualifier: Type) {
        let program = self.program;
        match *program.types.kind(qualifier) {
            TypeKind::Dependent(DependentType::Specialization {
                template: TemplateName::Known(id),
                ref arguments,
            }) => {
                self.push("sr");
                self.qualifier_levels(program[id].parent);
                self.unresolved_name(program[id].name);
                self.template_arguments(arguments);
                self.push("E");
            }
            _ => self.tagged_type("sr", qualifier.unqualified()),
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
        "sizeof" => "sz",
        _ => "v08operator",
    }
}

//! Types and entities written out as a programmer would write them, for messages and dumps.

use std::cell::Cell;

use crate::prelude::*;

/// Past this many characters the rest of a list of template arguments is left out. Nested
/// instances can have names that are exponentially longer than the source.
const MAX_ARGUMENTS_LENGTH: usize = 200;
/// Template arguments nested deeper than this are left out.
const MAX_ARGUMENTS_DEPTH: usize = 4;
/// How many types and scopes one text may name. Typedefs can double a function type on each line.
const MAX_PARTS: usize = 512;
/// A name that lies in more scopes than this is shown without them.
const MAX_SCOPES: usize = 32;

/// Something that [`Sema::show`] can write out.
pub trait Show {
    fn show(self, writer: Writer<'_>) -> String;
}

/// Writes names out; it knows how deep inside template arguments it is.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    sema: &'a Sema<'a>,
    depth: usize,
    parts_left: &'a Cell<usize>,
    /// The template whose parameters a pattern refers to.
    parameters: &'a [TemplateParameter],
}

impl Sema<'_> {
    /// The text of a type, a name or an entity.
    pub fn show(&self, item: impl Show) -> String {
        item.show(Writer {
            sema: self,
            depth: 0,
            parts_left: &Cell::new(MAX_PARTS),
            parameters: &[],
        })
    }

    /// The name of `function` with its parameter types.
    pub(crate) fn show_signature(&self, function: FunctionId) -> String {
        let writer = Writer {
            sema: self,
            depth: 0,
            parts_left: &Cell::new(MAX_PARTS),
            parameters: &[],
        };
        self.show(function) + &writer.parameter_list(self.program.signature(function))
    }

    /// The name of a function template with its parameter types.
    pub(crate) fn show_template(&self, id: TemplateId) -> String {
        let template = &self.program[id];
        let writer = Writer {
            sema: self,
            depth: 0,
            parts_left: &Cell::new(MAX_PARTS),
            parameters: &template.parameters,
        };
        let name = writer.member_name(template.parent, template.name);
        match template.kind {
            TemplateKind::Function { pattern } => {
                name + &self
                    .types()
                    .signature(pattern)
                    .map_or(String::new(), |it| writer.parameter_list(it))
            }
            _ => name,
        }
    }
}

impl Show for Symbol {
    fn show(self, writer: Writer<'_>) -> String {
        writer.sema.session.names[self].to_owned()
    }
}

impl Show for Option<Symbol> {
    fn show(self, writer: Writer<'_>) -> String {
        self.map_or_else(|| "(unnamed)".to_owned(), |name| name.show(writer))
    }
}

impl Show for Name {
    fn show(self, writer: Writer<'_>) -> String {
        match self {
            Name::Identifier(name) => name.show(writer),
            Name::Operator(word @ ("new" | "new[]" | "delete" | "delete[]")) => {
                format!("operator {word}")
            }
            Name::Operator(spelling) => format!("operator{spelling}"),
            Name::LiteralOperator(suffix) => format!("operator\"\"{}", suffix.show(writer)),
            Name::Conversion => "conversion function".to_owned(),
            Name::Constructor => "constructor".to_owned(),
            Name::Destructor => "destructor".to_owned(),
        }
    }
}

impl Show for Type {
    fn show(self, writer: Writer<'_>) -> String {
        writer.declaration(self, String::new())
    }
}

impl Show for NamespaceId {
    fn show(self, writer: Writer<'_>) -> String {
        writer
            .prefix(Parent::Namespace(self))
            .trim_end_matches(':')
            .to_owned()
    }
}

impl Show for ClassId {
    fn show(self, writer: Writer<'_>) -> String {
        let class = &writer.sema.program[self];
        if writer.sema.closures.contains_key(&self) {
            return "(lambda)".to_owned();
        }
        writer.prefix(class.parent)
            + &class.name.show(writer)
            + &writer.instance(class.instance.as_ref())
    }
}

impl Show for FunctionId {
    fn show(self, writer: Writer<'_>) -> String {
        let function = &writer.sema.program[self];
        let name = match function.name {
            Name::Conversion => {
                let target = writer.sema.program.signature(self).result.show(writer);
                format!("{}operator {target}", writer.prefix(function.parent))
            }
            name => writer.member_name(function.parent, name),
        };
        name + &writer.instance(function.instance.as_ref())
    }
}

impl Show for VariableId {
    fn show(self, writer: Writer<'_>) -> String {
        let variable = &writer.sema.program[self];
        writer.prefix(variable.parent)
            + &variable.name.show(writer)
            + &writer.instance(variable.instance.as_ref())
    }
}

impl Show for TemplateName {
    fn show(self, writer: Writer<'_>) -> String {
        match self {
            TemplateName::Known(id) => {
                writer.member_name(writer.sema.program[id].parent, writer.sema.program[id].name)
            }
            TemplateName::Parameter(index) => writer.parameter(index),
            TemplateName::Member { qualifier, name } => {
                format!("{}::{}", qualifier.show(writer), name.show(writer))
            }
        }
    }
}

impl Show for &TemplateArgument {
    fn show(self, writer: Writer<'_>) -> String {
        match self {
            TemplateArgument::Type(ty) => ty.show(writer),
            TemplateArgument::Integer {
                ty: Type::BOOL,
                value,
            } => (*value != 0).to_string(),
            TemplateArgument::Integer { value, .. } => value.to_string(),
            TemplateArgument::Address { target, .. } => match *target {
                AddressTarget::Function(function) => format!("&{}", function.show(writer)),
                AddressTarget::Variable(variable) => format!("&{}", variable.show(writer)),
                AddressTarget::Field(field) => {
                    format!("&{}", writer.sema.program[field].name.show(writer))
                }
            },
            TemplateArgument::Template(name) => name.show(writer),
            TemplateArgument::Pack(elements) => writer.arguments(elements),
            TemplateArgument::Dependent(expr) => writer.dependent(expr),
            TemplateArgument::Expansion(pattern) => pattern.show(writer) + "...",
        }
    }
}

impl Writer<'_> {
    /// Counts one more part of the text, and says whether there is no room for it.
    fn is_full(self) -> bool {
        let left = self.parts_left.get();
        self.parts_left.set(left.saturating_sub(1));
        left == 0
    }

    /// The qualifier that leads to `parent`, with its final `::`.
    fn prefix(self, parent: Parent) -> String {
        match parent {
            Parent::Namespace(NamespaceId::GLOBAL) => String::new(),
            _ if self.is_full() || self.sema.ancestors(parent).nth(MAX_SCOPES).is_some() => {
                "...::".to_owned()
            }
            Parent::Namespace(id) => {
                let namespace = &self.sema.program[id];
                let outer = namespace
                    .parent
                    .map_or(String::new(), |outer| self.prefix(Parent::Namespace(outer)));
                match namespace.name {
                    Some(name) if !namespace.is_inline => format!("{outer}{}::", name.show(self)),
                    _ => outer,
                }
            }
            Parent::Class(class) => class.show(self) + "::",
            Parent::Function(_) => String::new(),
        }
    }

    fn member_name(self, parent: Parent, name: Name) -> String {
        let last = match (parent, name) {
            (Parent::Class(class), Name::Constructor) => self.sema.program[class].name.show(self),
            (Parent::Class(class), Name::Destructor) => {
                format!("~{}", self.sema.program[class].name.show(self))
            }
            _ => name.show(self),
        };
        self.prefix(parent) + &last
    }

    fn instance(self, instance: Option<&Instance>) -> String {
        instance.map_or(String::new(), |instance| {
            format!("<{}>", self.arguments(&instance.arguments))
        })
    }

    fn arguments(self, arguments: &[TemplateArgument]) -> String {
        let inner = Writer {
            depth: self.depth + 1,
            ..self
        };
        let mut text = String::new();
        for argument in crate::template::flattened(arguments) {
            if !text.is_empty() {
                text += ", ";
            }
            if text.len() > MAX_ARGUMENTS_LENGTH || self.depth > MAX_ARGUMENTS_DEPTH {
                return text + "...";
            }
            text += &argument.show(inner);
        }
        text
    }

    fn parameter(self, index: u32) -> String {
        let name = self
            .parameters
            .get(index as usize)
            .and_then(|parameter| parameter.name);
        name.map_or_else(|| format!("T{index}"), |name| name.show(self))
    }

    fn dependent(self, expr: &DependentExpr) -> String {
        match *expr {
            DependentExpr::Parameter(index) => self.parameter(index),
            _ => "(expression)".to_owned(),
        }
    }

    fn parameter_list(self, signature: &Signature) -> String {
        let mut parameters: Vec<String> = signature
            .parameters
            .iter()
            .map(|ty| ty.show(self))
            .collect();
        parameters.extend(signature.is_variadic.then(|| "...".to_owned()));
        format!(
            "({}){}",
            parameters.join(", "),
            qualifier_suffix(signature.this_qualifiers)
        )
    }

    /// `ty` written around `declarator`, which grows from the inside out as in C.
    fn declaration(self, ty: Type, declarator: String) -> String {
        if self.is_full() {
            return format!("...{declarator}");
        }
        let types = self.sema.types();
        let suffix = qualifier_suffix(ty.qualifiers());
        let indirect = |inner: Type, operator: &str| {
            let text = format!("{operator}{suffix}{declarator}");
            let binds_tighter = types.is_array(inner) || types.is_function(inner);
            self.declaration(
                inner,
                if binds_tighter {
                    format!(" ({})", text.trim_start())
                } else {
                    text
                },
            )
        };
        let name = match types.kind(ty) {
            TypeKind::Pointer(inner) => return indirect(*inner, "*"),
            TypeKind::LvalueReference(inner) => return indirect(*inner, "&"),
            TypeKind::RvalueReference(inner) => return indirect(*inner, "&&"),
            TypeKind::MemberPointer { class, member } => {
                return indirect(*member, &format!(" {}::*", class.show(self)));
            }
            TypeKind::Array { element, length } => {
                let length = length.map_or(String::new(), |length| length.to_string());
                return self.declaration(
                    element.with(ty.qualifiers()),
                    format!("{declarator}[{length}]"),
                );
            }
            TypeKind::Function(signature) => {
                return self.declaration(
                    signature.result,
                    declarator + &self.parameter_list(signature),
                );
            }
            TypeKind::Unknown => "(unknown type)".to_owned(),
            TypeKind::Void => "void".to_owned(),
            TypeKind::NullPtr => "std::nullptr_t".to_owned(),
            TypeKind::Int(kind) => integer_name(*kind).to_owned(),
            TypeKind::Float(kind) => float_name(*kind).to_owned(),
            TypeKind::Class(class) => class.show(self),
            TypeKind::Enum(id) => {
                self.prefix(self.sema.program[*id].parent) + &self.sema.program[*id].name.show(self)
            }
            TypeKind::Dependent(dependent) => self.dependent_type(dependent),
        };
        format!("{suffix} {name}{declarator}")
            .trim_start()
            .to_owned()
    }

    fn dependent_type(self, ty: &DependentType) -> String {
        match ty {
            DependentType::Auto => "auto".to_owned(),
            DependentType::DecltypeAuto => "decltype(auto)".to_owned(),
            DependentType::Parameter(index) => self.parameter(*index),
            DependentType::Specialization {
                template,
                arguments,
            } => {
                format!("{}<{}>", template.show(self), self.arguments(arguments))
            }
            DependentType::Member { qualifier, name } => {
                format!("{}::{}", qualifier.show(self), name.show(self))
            }
            DependentType::Decltype(expr) => format!("decltype({})", self.dependent(expr)),
            DependentType::Array { element, length } => {
                format!("{}[{}]", element.show(self), self.dependent(length))
            }
            DependentType::Expansion(pattern) => pattern.show(self) + "...",
            DependentType::Deduced(template) => TemplateName::Known(*template).show(self),
        }
    }
}

/// Each qualifier, after a space.
fn qualifier_suffix(qualifiers: Qualifiers) -> String {
    let words = [
        (Qualifiers::CONST, " const"),
        (Qualifiers::VOLATILE, " volatile"),
        (Qualifiers::RESTRICT, " __restrict__"),
    ];
    words
        .iter()
        .filter(|(qualifier, _)| qualifiers.contains(*qualifier))
        .map(|(_, word)| *word)
        .collect()
}

fn integer_name(kind: IntKind) -> &'static str {
    match kind {
        IntKind::Bool => "bool",
        IntKind::Char => "char",
        IntKind::SignedChar => "signed char",
        IntKind::UnsignedChar => "unsigned char",
        IntKind::Char8 => "char8_t",
        IntKind::Char16 => "char16_t",
        IntKind::Char32 => "char32_t",
        IntKind::WChar => "wchar_t",
        IntKind::Short => "short",
        IntKind::UnsignedShort => "unsigned short",
        IntKind::Int => "int",
        IntKind::Unsigned => "unsigned",
        IntKind::Long => "long",
        IntKind::UnsignedLong => "unsigned long",
        IntKind::LongLong => "long long",
        IntKind::UnsignedLongLong => "unsigned long long",
        IntKind::Int128 => "__int128",
        IntKind::UnsignedInt128 => "unsigned __int128",
    }
}

fn float_name(kind: FloatKind) -> &'static str {
    match kind {
        FloatKind::BFloat => "__bf16",
        FloatKind::Half => "_Float16",
        FloatKind::Float => "float",
        FloatKind::Double => "double",
        FloatKind::LongDouble => "long double",
    }
}

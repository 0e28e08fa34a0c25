//! Templates, their arguments, and the dependent types and expressions of their patterns.
//!
//! An instance is made by checking the template's syntax again with its parameters bound, never
//! by substituting into a tree. So the dependent forms here serve only to be *matched*: by
//! deduction, by partial ordering, by redeclarations, and in mangled names.
//!
//! A member template is declared afresh in each instance of its class, so a pattern mentions the
//! parameters of one template alone, and an index is enough to name one.

use std::rc::Rc;

use warpcc_source::{Span, Symbol};

use super::{FieldId, FunctionId, Name, NamespaceId, Parent, TemplateId, Type, VariableId};

#[derive(Debug)]
pub struct Template {
    pub name: Name,
    pub parent: Parent,
    pub span: Span,
    pub kind: TemplateKind,
    pub parameters: Rc<[TemplateParameter]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateKind {
    Class,
    Alias,
    Variable,
    Concept,
    /// `pattern` is the declared function type, which an instance's mangled name spells out.
    Function {
        pattern: Type,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TemplateParameter {
    pub name: Option<Symbol>,
    pub kind: ParameterKind,
    pub is_pack: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    Type,
    /// A value of this type, which may depend on earlier parameters.
    Value(Type),
    /// A template, whose own parameters may have a pack at this position.
    Template {
        pack_position: Option<usize>,
    },
}

/// Says which instance of which template an entity is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    /// Always the primary template, even if a specialisation supplied the definition.
    pub template: TemplateId,
    pub arguments: Arguments,
}

/// One argument for each parameter; a parameter pack has a [`TemplateArgument::Pack`].
pub type Arguments = Rc<[TemplateArgument]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArgument {
    Type(Type),
    /// A value of integer or enumeration type; or, with value 0, a null pointer of type `ty`.
    Integer {
        ty: Type,
        value: i128,
    },
    /// A pointer, reference or member pointer of type `ty`.
    Address {
        ty: Type,
        target: AddressTarget,
    },
    Template(TemplateName),
    Pack(Arguments),
    /// In a pattern: a value that depends on template parameters.
    Dependent(Rc<DependentExpr>),
    /// In a pattern: `argument...`.
    Expansion(Rc<TemplateArgument>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressTarget {
    Function(FunctionId),
    Variable(VariableId),
    Field(FieldId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemplateName {
    Known(TemplateId),
    /// In a pattern: the template template parameter with this index.
    Parameter(u32),
    /// In a pattern: `qualifier::template name`.
    Member {
        qualifier: Type,
        name: Symbol,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DependentType {
    Auto,
    DecltypeAuto,
    /// The type parameter with this index.
    Parameter(u32),
    /// `template<arguments>`. For a known class template, the arguments are one per parameter.
    Specialization {
        template: TemplateName,
        arguments: Arguments,
    },
    /// `typename qualifier::name`.
    Member {
        qualifier: Type,
        name: Symbol,
    },
    Decltype(Rc<DependentExpr>),
    /// `element[length]`.
    Array {
        element: Type,
        length: Rc<DependentExpr>,
    },
    /// `pattern...` among the parameters of a function.
    Expansion(Type),
    /// The bare name of a class template, whose arguments an initialiser will give.
    Deduced(TemplateId),
}

/// An expression that cannot be checked until template parameters are known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DependentExpr {
    /// The value parameter with this index.
    Parameter(u32),
    /// The function parameter with this index, in a trailing return type.
    FunctionParameter(u32),
    Integer {
        ty: Type,
        value: i128,
    },
    /// The bits of a `float` or a `double`.
    Float {
        ty: Type,
        bits: u64,
    },
    /// `qualifier::name<arguments>`.
    Name {
        qualifier: Option<Qualifier>,
        name: Name,
        arguments: Option<Arguments>,
    },
    /// A built-in or overloaded operator by its spelling, `"?"`, `"[]"` and `"sizeof"` among them.
    /// Prefix `++` is `"++_"`, and parentheses that `decltype` minds are `"(_)"`.
    Operator {
        spelling: &'static str,
        operands: Vec<DependentExpr>,
    },
    Call {
        callee: Rc<DependentExpr>,
        arguments: Vec<DependentExpr>,
    },
    Member {
        object: Rc<DependentExpr>,
        is_arrow: bool,
        name: Name,
        arguments: Option<Arguments>,
    },
    /// `(left op ... op right)`, of which one side may be absent.
    Fold {
        spelling: &'static str,
        starts_left: bool,
        operands: Vec<DependentExpr>,
    },
    Cast {
        form: CastForm,
        ty: Type,
        operands: Vec<DependentExpr>,
    },
    SizeofType(Type),
    AlignofType(Type),
    /// `sizeof...` of the template parameter with this index.
    SizeofPack(u32),
    Expansion(Rc<DependentExpr>),
    /// Anything else. Expressions with the same text have the same span here.
    Opaque(Span),
}

/// What stands before the last `::` of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Qualifier {
    Namespace(NamespaceId),
    /// A class, an enumeration or, in a pattern, a dependent type.
    Type(Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastForm {
    /// `T(operands)` or `(T)operand`.
    Plain,
    /// `T{operands}`.
    Braced,
    Static,
    Reinterpret,
    Const,
}

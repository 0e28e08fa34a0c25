//! Declarations, in a namespace, a class or a block.

use warpcc_source::Span;

use super::{Attribute, Declarator, Expr, Identifier, Name, Parameter, Specifiers, TypeName};
use crate::TokenRange;

#[derive(Clone, Debug)]
pub struct Decl {
    pub kind: DeclKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum DeclKind {
    /// A lone `;`, or a pragma that means nothing here.
    Empty,
    /// Variables, functions, typedefs, fields, classes and enums. A function's definition is one
    /// declarator with a `body`.
    Simple {
        specifiers: Specifiers,
        declarators: Vec<InitDeclarator>,
    },
    /// `auto& [a, b] = e;`. The declarator has no name and at most a reference.
    StructuredBinding {
        specifiers: Specifiers,
        declarator: Box<Declarator>,
        names: Vec<Identifier>,
        initializer: Initializer,
    },
    /// `using name = type;`
    Alias {
        name: Identifier,
        ty: Box<TypeName>,
    },
    /// `using a::b, c::d...;`
    Using(Vec<UsingName>),
    UsingNamespace(Name),
    UsingEnum(Name),
    /// `namespace a::b { body }`; the path of an unnamed one is empty.
    Namespace {
        path: Vec<Identifier>,
        /// Whether the last of the path is inline.
        is_inline: bool,
        body: TokenRange,
    },
    NamespaceAlias {
        name: Identifier,
        target: Name,
    },
    /// `extern "C" { body }`. Without braces the body is one declaration, which counts as `extern`.
    Linkage {
        is_c: bool,
        is_braced: bool,
        body: TokenRange,
    },
    Template(Box<Template>),
    /// `template void f<int>();` or `extern template ...`.
    ExplicitInstantiation {
        is_extern: bool,
        declaration: Box<Decl>,
    },
    /// `concept name = constraint;`, inside a `Template`.
    Concept {
        name: Identifier,
        constraint: Expr,
    },
    StaticAssert {
        condition: Expr,
        message: Option<String>,
    },
    /// `public:` and its like.
    Access(Access),
    /// `asm("text");` outside a function.
    Asm(String),
}

#[derive(Clone, Debug)]
pub struct InitDeclarator {
    pub declarator: Declarator,
    pub initializer: Option<Initializer>,
    pub body: Option<FunctionBody>,
    /// The `3` of `int x : 3`.
    pub bit_width: Option<Box<Expr>>,
    /// The linker's name, from `asm("name")`.
    pub asm_label: Option<String>,
    /// A trailing `requires` clause.
    pub constraint: Option<Box<Expr>>,
    pub is_override: bool,
    pub is_final: bool,
}

#[derive(Clone, Debug)]
pub enum Initializer {
    /// `= e`, where `e` may be an [`InitList`](super::ExprKind::InitList).
    Equals(Expr),
    /// `(a, b)`.
    Parens(Vec<Expr>, Span),
    /// `{a, b}`: always an [`InitList`](super::ExprKind::InitList).
    Braces(Expr),
}

#[derive(Clone, Debug)]
pub enum FunctionBody {
    Block {
        /// What follows a constructor's `:`, for
        /// [`member_initializers`](crate::TokenRange::member_initializers).
        initializers: Option<TokenRange>,
        statements: TokenRange,
    },
    Default,
    Delete,
    /// `= 0`.
    Pure,
}

/// `member(a, b)`, `Base<T>{a}` or `Bases(a)...` after a constructor's `:`.
#[derive(Clone, Debug)]
pub struct MemberInitializer {
    pub name: Name,
    pub initializer: Initializer,
    pub is_expansion: bool,
}

#[derive(Clone, Debug)]
pub struct UsingName {
    pub name: Name,
    pub is_expansion: bool,
}

/// `template <parameters> declaration`. An explicit specialisation has no parameters.
#[derive(Clone, Debug)]
pub struct Template {
    pub parameters: Vec<TemplateParameter>,
    /// The `requires` clause after the parameters.
    pub constraint: Option<Expr>,
    /// Parsed with the parameters unknown. It is another `Template` for a member template that
    /// is defined outside its class template.
    pub declaration: Decl,
    /// The tokens of `declaration`, to read it again once the parameters are bound.
    pub tokens: TokenRange,
}

#[derive(Clone, Debug)]
pub struct TemplateParameter {
    pub name: Option<Identifier>,
    pub is_pack: bool,
    pub kind: TemplateParameterKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TemplateParameterKind {
    /// `class T = default`, or `Concept T`.
    Type {
        concept: Option<Name>,
        default: Option<Box<TypeName>>,
    },
    Value(Box<Parameter>),
    Template {
        parameters: Vec<TemplateParameter>,
        default: Option<Name>,
    },
}

#[derive(Clone, Debug)]
pub struct ClassSpecifier {
    pub key: ClassKey,
    /// It has template arguments in a specialisation.
    pub name: Option<Name>,
    pub attributes: Vec<Attribute>,
    pub is_final: bool,
    pub bases: Vec<BaseSpecifier>,
    /// The members, if this is a definition.
    pub body: Option<TokenRange>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClassKey {
    Struct,
    Class,
    Union,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Public,
    Protected,
    Private,
}

#[derive(Clone, Debug)]
pub struct BaseSpecifier {
    pub ty: TypeName,
    pub access: Option<Access>,
    pub is_virtual: bool,
    pub is_expansion: bool,
}

#[derive(Clone, Debug)]
pub struct EnumSpecifier {
    pub name: Option<Name>,
    pub is_scoped: bool,
    pub attributes: Vec<Attribute>,
    pub underlying: Option<Box<TypeName>>,
    /// `None` unless this is a definition.
    pub enumerators: Option<Vec<Enumerator>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Enumerator {
    pub name: Identifier,
    pub value: Option<Expr>,
}

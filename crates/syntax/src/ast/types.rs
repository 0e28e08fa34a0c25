//! How types are written: specifiers (`static const int`), declarators (`*p[3]`) and attributes.

use warpcc_source::{Span, Symbol};

use super::{ClassSpecifier, EnumSpecifier, Expr, Name, TemplateArgument, TypeOrExpr};

/// A type on its own, as in a cast. Its declarator has no name.
#[derive(Clone, Debug)]
pub struct TypeName {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
    pub span: Span,
}

/// The words that open a declaration and that all its declarators share.
#[derive(Clone, Debug)]
pub struct Specifiers {
    /// `None` for a constructor, destructor, conversion function or deduction guide.
    pub ty: Option<TypeSpecifier>,
    pub qualifiers: Qualifiers,
    pub modifiers: Modifiers,
    /// The `e` of `explicit(e)`; `modifiers.is_explicit` is set too.
    pub explicit_if: Option<Box<Expr>>,
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
}

/// The specifiers that are about the declared thing, not its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub is_typedef: bool,
    pub is_static: bool,
    pub is_extern: bool,
    pub is_thread_local: bool,
    pub is_mutable: bool,
    pub is_inline: bool,
    /// Also set by `consteval`.
    pub is_constexpr: bool,
    pub is_consteval: bool,
    pub is_virtual: bool,
    pub is_explicit: bool,
    pub is_friend: bool,
}

#[derive(Clone, Debug)]
pub enum TypeSpecifier {
    Builtin(BuiltinType),
    /// A type's name, with or without `typename`. A class template may lack its arguments.
    Named(Name),
    Auto,
    /// `Concept auto`.
    ConstrainedAuto(Name),
    DecltypeAuto,
    Decltype(Box<Expr>),
    /// GNU `typeof`.
    Typeof(TypeOrExpr),
    /// `__underlying_type(T)`.
    UnderlyingType(Box<TypeName>),
    /// A class's definition, or a mention with its keyword: `struct stat`.
    Class(Box<ClassSpecifier>),
    Enum(Box<EnumSpecifier>),
}

/// A type made of keywords, with `unsigned long int` and its like already combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltinType {
    Void,
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    WChar,
    Char8,
    Char16,
    Char32,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
    Float16,
    BFloat16,
    Float,
    Double,
    LongDouble,
}

/// A declared name with the operators around it.
#[derive(Clone, Debug)]
pub struct Declarator {
    pub name: Option<Name>,
    /// To be applied to the specifiers' type, first to last: `*p[3]` is `[Pointer, Array]`.
    /// So a function is declared exactly when the last is `Function` (or the type is a typedef).
    pub derivations: Vec<Derivation>,
    /// Whether `...` precedes the name: a parameter pack.
    pub is_pack: bool,
    /// The attributes from anywhere within or after the declarator.
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

impl Declarator {
    /// The signature, if this declares a function.
    pub fn function(&self) -> Option<&Signature> {
        match self.derivations.last()? {
            Derivation::Function(signature) => Some(signature),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Derivation {
    Pointer(Qualifiers),
    Reference(RefKind),
    /// `Class::*`.
    MemberPointer(Box<Name>, Qualifiers),
    Array(Option<Box<Expr>>),
    Function(Box<Signature>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RefKind {
    Lvalue,
    Rvalue,
}

/// A parameter list and what follows it.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// Empty for `(void)`.
    pub parameters: Vec<Parameter>,
    /// Whether it ends in C's `...`.
    pub is_variadic: bool,
    pub qualifiers: Qualifiers,
    pub ref_qualifier: Option<RefKind>,
    pub noexcept: Noexcept,
    pub trailing_return: Option<Box<TypeName>>,
}

#[derive(Clone, Debug, Default)]
pub enum Noexcept {
    #[default]
    No,
    /// `noexcept` or `throw()`.
    Yes,
    If(Box<Expr>),
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
    pub default: Option<Box<Expr>>,
    pub span: Span,
}

/// An attribute in any spelling: `[[x]]`, `__attribute__((x))`, `alignas`, or a CUDA qualifier.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub kind: AttributeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum AttributeKind {
    Host,
    Device,
    Global,
    Shared,
    Constant,
    Managed,
    GridConstant,
    AlwaysInline,
    NoInline,
    NoReturn,
    Packed,
    NoUniqueAddress,
    /// `alignas`, `__align__` or `aligned`; without an operand, the greatest alignment.
    Aligned(Option<TemplateArgument>),
    LaunchBounds(Vec<Expr>),
    MaxRegisters(Box<Expr>),
    ClusterDims(Vec<Expr>),
    /// `vector_size(bytes)`.
    VectorSize(Box<Expr>),
    /// `ext_vector_type(lanes)`.
    VectorLanes(Box<Expr>),
    /// `address_space(n)`.
    AddressSpace(Box<Expr>),
    /// `unavailable("reason")`: using the function is an error.
    Unavailable(String),
    /// `min_arch(800)`: the oldest `__CUDA_ARCH__` that has a built-in function.
    MinArch(u32),
    /// Any other, by its name as written; its arguments are skipped.
    Other(Symbol),
}

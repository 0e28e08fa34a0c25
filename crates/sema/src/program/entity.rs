//! The things that declarations introduce: namespaces, classes, enumerations, functions, variables.

use std::rc::Rc;

use warpcc_source::{Span, Symbol};

use super::{Body, ClassId, EnumId, Expr, FieldId, FunctionId, Instance, NamespaceId, Type};

/// What a declaration is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    Identifier(Symbol),
    /// `operator+`, by the spelling after the keyword: `"+"`, `"()"`, `"[]"`, `"new"`, `"delete[]"`.
    Operator(&'static str),
    /// `operator""_suffix`.
    LiteralOperator(Symbol),
    /// `operator T`, where `T` is the function's result type.
    Conversion,
    Constructor,
    Destructor,
}

/// What a declaration is a member of. A local class or `static` local belongs to its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parent {
    Namespace(NamespaceId),
    Class(ClassId),
    Function(FunctionId),
}

#[derive(Debug)]
pub struct Namespace {
    /// Absent for the global namespace and for anonymous ones.
    pub name: Option<Symbol>,
    pub parent: Option<NamespaceId>,
    pub is_inline: bool,
}

/// A `struct`, `class` or `union`, an instance of a class template, or the type of a lambda.
#[derive(Debug)]
pub struct Class {
    /// The class's own name, or the typedef name that `typedef struct {} Name;` gives it for linkage.
    pub name: Option<Symbol>,
    pub parent: Parent,
    pub span: Span,
    pub ty: Type,
    pub is_union: bool,
    pub is_final: bool,
    pub instance: Option<Instance>,
    /// Whether it is an instance that `template <>` defines.
    pub is_specialized: bool,
    /// The `operator()` signature of a lambda's type, which is part of its mangled name.
    pub closure_signature: Option<Type>,
    /// How many earlier lambdas, unnamed classes or local classes of this name the parent has.
    pub discriminator: u32,
    /// The fields below this one are filled in only once the class is complete.
    pub is_complete: bool,
    pub bases: Vec<Base>,
    pub fields: Vec<FieldId>,
    /// The virtual functions that the class itself declares, overriders and an implicit
    /// virtual destructor included, in order of declaration.
    pub virtual_functions: Vec<FunctionId>,
    /// The member `operator delete` that frees an object of this class after a virtual destructor.
    /// It is looked up once device code makes such an object.
    pub deallocator: Option<FunctionId>,
    /// From `alignas` or `__align__`.
    pub requested_alignment: Option<u64>,
    /// The most that a field may be aligned: 1 for `packed`, or the value of `#pragma pack`.
    pub packing: Option<u64>,
    pub properties: ClassProperties,
}

/// Facts about a complete class that follow from its members and bases.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClassProperties {
    /// It declares or inherits a virtual function.
    pub is_polymorphic: bool,
    pub is_abstract: bool,
    pub is_aggregate: bool,
    /// It has no data and no virtual function, and neither have its bases.
    pub is_empty: bool,
    /// Plain old data in the sense of C++03, whose tail padding a derived class may not reuse.
    pub is_pod: bool,
    pub has_trivial_default_constructor: bool,
    /// Copying or moving it into a new object copies its bytes.
    pub has_trivial_copy_constructor: bool,
    pub has_trivial_assignment: bool,
    pub has_trivial_destructor: bool,
}

/// A direct base class.
#[derive(Clone, Copy, Debug)]
pub struct Base {
    pub class: ClassId,
    pub access: Access,
    pub is_virtual: bool,
    /// Whether it was written in terms of a template parameter, which hides it from unqualified names.
    pub is_dependent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Public,
    Protected,
    Private,
}

/// A non-static data member, or one capture of a lambda.
#[derive(Debug)]
pub struct Field {
    /// Absent for an anonymous union or struct, and for an unnamed bit-field.
    pub name: Option<Symbol>,
    pub class: ClassId,
    /// Its position in [`Class::fields`].
    pub index: u32,
    pub ty: Type,
    pub span: Span,
    pub bit_width: Option<u32>,
    pub requested_alignment: Option<u64>,
    /// It needs no alignment but that which it requests.
    pub is_packed: bool,
    pub is_mutable: bool,
    pub access: Access,
}

#[derive(Debug)]
pub struct Enum {
    /// The enumeration's own name, or its typedef name for linkage.
    pub name: Option<Symbol>,
    pub parent: Parent,
    pub span: Span,
    pub ty: Type,
    pub underlying: Type,
    /// The type that integer promotion gives it.
    pub promoted: Type,
    pub is_scoped: bool,
    pub has_fixed_type: bool,
    /// What `alignas` asks for. It leaves the size as it is.
    pub requested_alignment: Option<u64>,
    /// How many earlier unnamed types the parent has.
    pub discriminator: u32,
}

/// Where a function can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExecutionSpace {
    Host,
    Device,
    HostDevice,
    /// `__global__`.
    Kernel,
}

/// Who can name an entity from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Mangled, and visible to other files.
    External,
    /// `extern "C"`: visible under its plain name.
    C,
    /// Declared `static` at namespace scope, or inside an anonymous namespace.
    Internal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    Default,
    /// `__forceinline__`, and the functions of our own headers.
    Always,
    /// `__noinline__`.
    Never,
}

/// A function, a member function, or an instance of a function template.
#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub parent: Parent,
    pub span: Span,
    /// A function type. An `auto` result is replaced once the body is checked.
    pub ty: Type,
    /// `ty` as it was declared, `auto` and all.
    pub declared_type: Type,
    pub instance: Option<Instance>,
    pub space: ExecutionSpace,
    pub linkage: Linkage,
    /// The symbol given by `__asm__("name")`. One that starts with `llvm.` is an intrinsic.
    pub asm_label: Option<Rc<str>>,
    /// Whether it is a non-static member function, constructor or destructor.
    pub has_this: bool,
    pub access: Access,
    pub is_virtual: bool,
    pub is_pure: bool,
    /// The functions that this one overrides: the nearest along each path to a base.
    pub overrides: Vec<FunctionId>,
    pub is_inline: bool,
    pub is_constexpr: bool,
    pub is_explicit: bool,
    pub is_deleted: bool,
    pub is_noreturn: bool,
    /// Whether it comes from our own headers.
    pub is_library: bool,
    pub inlining: Inlining,
    pub launch: LaunchAttributes,
    /// Present once the definition is checked; see `Sema::function_body`.
    pub body: Option<Rc<Body>>,
}

/// What a kernel promises about its launches. Filled in when its body is checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LaunchAttributes {
    /// The three arguments of `__launch_bounds__`.
    pub max_threads: Option<u32>,
    pub min_blocks: Option<u32>,
    pub max_cluster_blocks: Option<u32>,
    /// `__maxnreg__`.
    pub max_registers: Option<u32>,
    /// `__cluster_dims__`.
    pub cluster_dimensions: Option<[u32; 3]>,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// A local variable or a parameter.
    Automatic,
    /// Static storage on the host. Device code can use one only if it is a constant, and then
    /// works on a private copy.
    Host,
    /// `__device__`, or a `static` local of a device function.
    Device,
    Managed,
    Constant,
    Shared,
}

/// A variable of any storage, a parameter, or a static data member.
#[derive(Debug)]
pub struct Variable {
    /// Absent for an unnamed parameter and for the hidden variables of loops and bindings.
    pub name: Option<Symbol>,
    pub parent: Parent,
    pub span: Span,
    /// The declared type, which may be a reference. A parameter keeps its qualifiers here.
    pub ty: Type,
    pub storage: Storage,
    pub linkage: Linkage,
    pub instance: Option<Instance>,
    /// How many earlier `static` or `__shared__` locals of this name the function has.
    pub discriminator: u32,
    /// False if only declared `extern`, as dynamic shared memory is.
    pub is_defined: bool,
    pub is_constexpr: bool,
    pub is_parameter: bool,
    /// A kernel parameter declared `__grid_constant__`.
    pub is_grid_constant: bool,
    /// Whether it comes from our own headers.
    pub is_library: bool,
    pub requested_alignment: Option<u64>,
    /// A prvalue of the variable's type, or the glvalue that a reference binds to. Absent when
    /// there is nothing to do. For static storage see `Sema::variable_initializer`.
    pub initializer: Option<Expr>,
    /// Runs when the variable goes out of scope; for an array, on each element, last first.
    pub destructor: Option<FunctionId>,
}

/// A direct part of a class object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subobject {
    Base(ClassId),
    Field(FieldId),
}

/// One named value of an enumeration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Enumerator {
    pub enumeration: EnumId,
    pub value: i128,
    /// The type that it has until the closing brace.
    pub early_type: Type,
}

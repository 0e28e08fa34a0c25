//! Types, interned so that two types are the same exactly when their [`Type`] values are equal.
//!
//! There is no sugar: a typedef is the type that it names.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{ClassId, DataModel, DependentType, EnumId};

/// A type with its qualifiers: an index into [`Types`] above three qualifier bits.
///
/// The qualifiers of an array are kept on the array itself and never on its element, so
/// [`Type::qualifiers`] needs no table. [`Types::element`] hands them down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

/// A set of `const`, `volatile` and `__restrict__`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers(u8);

impl Qualifiers {
    pub const NONE: Self = Self(0);
    pub const CONST: Self = Self(1);
    pub const VOLATILE: Self = Self(2);
    pub const RESTRICT: Self = Self(4);
    const BITS: u32 = 3;

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Only `const` and `volatile`, the two that conversions care about.
    pub fn cv(self) -> Self {
        self.without(Self::RESTRICT)
    }
}

/// Declares the types that every table starts with, so that they can be named by constants.
macro_rules! predefined_types {
    ($($index:literal $name:ident = $kind:expr,)*) => {
        impl Type {
            $(pub const $name: Self = Self($index << Qualifiers::BITS);)*
        }
        fn predefined_kinds() -> impl Iterator<Item = TypeKind> {
            [$($kind),*].into_iter()
        }
    };
}

predefined_types! {
    0 BOOL = TypeKind::Int(IntKind::Bool),
    1 CHAR = TypeKind::Int(IntKind::Char),
    2 SIGNED_CHAR = TypeKind::Int(IntKind::SignedChar),
    3 UNSIGNED_CHAR = TypeKind::Int(IntKind::UnsignedChar),
    4 CHAR8 = TypeKind::Int(IntKind::Char8),
    5 CHAR16 = TypeKind::Int(IntKind::Char16),
    6 CHAR32 = TypeKind::Int(IntKind::Char32),
    7 WCHAR = TypeKind::Int(IntKind::WChar),
    8 SHORT = TypeKind::Int(IntKind::Short),
    9 UNSIGNED_SHORT = TypeKind::Int(IntKind::UnsignedShort),
    10 INT = TypeKind::Int(IntKind::Int),
    11 UNSIGNED = TypeKind::Int(IntKind::Unsigned),
    12 LONG = TypeKind::Int(IntKind::Long),
    13 UNSIGNED_LONG = TypeKind::Int(IntKind::UnsignedLong),
    14 LONG_LONG = TypeKind::Int(IntKind::LongLong),
    15 UNSIGNED_LONG_LONG = TypeKind::Int(IntKind::UnsignedLongLong),
    16 INT128 = TypeKind::Int(IntKind::Int128),
    17 UNSIGNED_INT128 = TypeKind::Int(IntKind::UnsignedInt128),
    18 BFLOAT = TypeKind::Float(FloatKind::BFloat),
    19 HALF = TypeKind::Float(FloatKind::Half),
    20 FLOAT = TypeKind::Float(FloatKind::Float),
    21 DOUBLE = TypeKind::Float(FloatKind::Double),
    22 LONG_DOUBLE = TypeKind::Float(FloatKind::LongDouble),
    23 VOID = TypeKind::Void,
    24 NULLPTR = TypeKind::NullPtr,
    25 UNKNOWN = TypeKind::Unknown,
    26 AUTO = TypeKind::Dependent(DependentType::Auto),
    27 DECLTYPE_AUTO = TypeKind::Dependent(DependentType::DecltypeAuto),
}

impl Type {
    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers((self.0 & ((1 << Qualifiers::BITS) - 1)) as u8)
    }

    pub fn unqualified(self) -> Self {
        Self(self.0 >> Qualifiers::BITS << Qualifiers::BITS)
    }

    /// This type with `qualifiers` added. See [`Types::qualified`] if it may be a reference.
    pub fn with(self, qualifiers: Qualifiers) -> Self {
        Self(self.0 | u32::from(qualifiers.0))
    }

    pub fn without(self, qualifiers: Qualifiers) -> Self {
        Self(self.0 & !u32::from(qualifiers.0))
    }

    pub fn is_const(self) -> bool {
        self.qualifiers().contains(Qualifiers::CONST)
    }

    pub fn is_volatile(self) -> bool {
        self.qualifiers().contains(Qualifiers::VOLATILE)
    }

    pub fn is_restrict(self) -> bool {
        self.qualifiers().contains(Qualifiers::RESTRICT)
    }

    pub fn is_void(self) -> bool {
        self.unqualified() == Self::VOID
    }

    pub fn is_bool(self) -> bool {
        self.unqualified() == Self::BOOL
    }

    /// Whether this is `bool`, a character type or an integer type. Enumerations are not.
    pub fn is_integer(self) -> bool {
        self.index() <= Self::UNSIGNED_INT128.index()
    }

    pub fn is_float(self) -> bool {
        self.is_arithmetic() && !self.is_integer()
    }

    pub fn is_arithmetic(self) -> bool {
        self.index() <= Self::LONG_DOUBLE.index()
    }

    fn index(self) -> usize {
        (self.0 >> Qualifiers::BITS) as usize
    }
}

impl From<IntKind> for Type {
    fn from(kind: IntKind) -> Self {
        Self((kind as u32) << Qualifiers::BITS)
    }
}

/// What an unqualified type is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// The type of something that had an error, or came from a header that we never read.
    /// Every operation accepts it in silence and yields it again. It never reaches lowering.
    Unknown,
    Void,
    NullPtr,
    Int(IntKind),
    Float(FloatKind),
    Pointer(Type),
    LvalueReference(Type),
    RvalueReference(Type),
    /// `element` is unqualified, and `length` is absent in `T[]`.
    Array {
        element: Type,
        length: Option<u64>,
    },
    Function(Rc<Signature>),
    /// `member class::*`, where `class` is a class type or, in a pattern, a dependent one.
    MemberPointer {
        class: Type,
        member: Type,
    },
    Class(ClassId),
    Enum(EnumId),
    /// Only in the patterns of templates, and in `auto` that is not yet deduced.
    Dependent(DependentType),
}

/// The integer types, `bool` and the character types among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum IntKind {
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Char8,
    Char16,
    Char32,
    WChar,
    Short,
    UnsignedShort,
    Int,
    Unsigned,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
}

/// The floating types, in order of rank. On the device `long double` computes as `double`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatKind {
    BFloat,
    Half,
    Float,
    Double,
    LongDouble,
}

/// A function type. Parameter types are already decayed and unqualified.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Type,
    pub parameters: Vec<Type>,
    /// Whether a C-style `...` ends the parameters.
    pub is_variadic: bool,
    /// The qualifiers of `*this`, for a member function.
    pub this_qualifiers: Qualifiers,
    pub ref_qualifier: RefQualifier,
    /// Never set in the type of a [`Function`](super::Function), whose condition is evaluated on demand.
    pub is_noexcept: bool,
}

impl Signature {
    /// The type of a function that is neither variadic nor qualified.
    pub fn new(result: Type, parameters: Vec<Type>) -> Self {
        Self {
            result,
            parameters,
            is_variadic: false,
            this_qualifiers: Qualifiers::NONE,
            ref_qualifier: RefQualifier::None,
            is_noexcept: false,
        }
    }
}

/// The `&` or `&&` after the parameters of a member function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RefQualifier {
    #[default]
    None,
    Lvalue,
    Rvalue,
}

/// The table of all types.
pub struct Types {
    pub model: DataModel,
    kinds: IndexSet<TypeKind, FxBuildHasher>,
    /// What each type contains anywhere inside it, worked out once when it is interned.
    contents: Vec<Contents>,
}

#[derive(Clone, Copy, Default)]
struct Contents {
    dependent: bool,
    unknown: bool,
}

impl Types {
    pub fn new(model: DataModel) -> Self {
        let mut types = Self {
            model,
            kinds: IndexSet::default(),
            contents: Vec::new(),
        };
        for kind in predefined_kinds() {
            types.intern(kind);
        }
        types
    }

    pub fn kind(&self, ty: Type) -> &TypeKind {
        &self.kinds[ty.index()]
    }

    pub fn intern(&mut self, kind: TypeKind) -> Type {
        let (index, is_new) = self.kinds.insert_full(kind);
        if is_new {
            self.contents.push(self.contents_of(&self.kinds[index]));
        }
        Type((index as u32) << Qualifiers::BITS)
    }

    fn contents_of(&self, kind: &TypeKind) -> Contents {
        let add = |sum: Contents, part: &Type| Contents {
            dependent: sum.dependent || self.is_dependent(*part),
            unknown: sum.unknown || self.is_unknown(*part),
        };
        let nothing = Contents::default();
        match kind {
            TypeKind::Unknown => Contents {
                unknown: true,
                ..nothing
            },
            TypeKind::Dependent(_) => Contents {
                dependent: true,
                ..nothing
            },
            TypeKind::Pointer(inner)
            | TypeKind::LvalueReference(inner)
            | TypeKind::RvalueReference(inner)
            | TypeKind::Array { element: inner, .. } => add(nothing, inner),
            TypeKind::MemberPointer { class, member } => add(add(nothing, class), member),
            TypeKind::Function(signature) => signature
                .parameters
                .iter()
                .fold(add(nothing, &signature.result), add),
            _ => nothing,
        }
    }

    /// Whether `ty` mentions a template parameter or an undeduced `auto`.
    pub fn is_dependent(&self, ty: Type) -> bool {
        self.contents[ty.index()].dependent
    }

    /// Whether `ty` is, or is built from, [`Type::UNKNOWN`].
    pub fn is_unknown(&self, ty: Type) -> bool {
        self.contents[ty.index()].unknown
    }

    /// `ty` with `qualifiers` added, unless it is a reference or a function, which ignore them.
    pub fn qualified(&self, ty: Type, qualifiers: Qualifiers) -> Type {
        match self.kind(ty) {
            TypeKind::LvalueReference(_) | TypeKind::RvalueReference(_) | TypeKind::Function(_) => {
                ty
            }
            _ => ty.with(qualifiers),
        }
    }

    pub fn pointer_to(&mut self, pointee: Type) -> Type {
        self.intern(TypeKind::Pointer(pointee))
    }

    /// `referent&`, collapsing a reference to a reference.
    pub fn lvalue_reference_to(&mut self, referent: Type) -> Type {
        self.intern(TypeKind::LvalueReference(self.without_reference(referent)))
    }

    /// `referent&&`, collapsing a reference to a reference.
    pub fn rvalue_reference_to(&mut self, referent: Type) -> Type {
        if self.is_reference(referent) {
            referent
        } else {
            self.intern(TypeKind::RvalueReference(referent))
        }
    }

    pub fn array_of(&mut self, element: Type, length: Option<u64>) -> Type {
        self.intern(TypeKind::Array {
            element: element.unqualified(),
            length,
        })
        .with(element.qualifiers())
    }

    pub fn function(&mut self, signature: Signature) -> Type {
        self.intern(TypeKind::Function(Rc::new(signature)))
    }

    /// `ty` with or without `noexcept`, if it is a function type.
    pub fn with_noexcept(&mut self, ty: Type, is_noexcept: bool) -> Type {
        match self.signature(ty) {
            Some(signature) if signature.is_noexcept != is_noexcept => self.function(Signature {
                is_noexcept,
                ..Signature::clone(signature)
            }),
            _ => ty,
        }
    }

    /// Whether `from` and `to` are function types that differ only in the `noexcept` of the first.
    pub fn drops_noexcept(&self, from: Type, to: Type) -> bool {
        let signatures = self.signature(from).zip(self.signature(to));
        signatures.is_some_and(|(from, to)| {
            from.is_noexcept
                && **to
                    == Signature {
                        is_noexcept: false,
                        ..Signature::clone(from)
                    }
        })
    }

    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match *self.kind(ty) {
            TypeKind::Pointer(pointee) => Some(pointee),
            _ => None,
        }
    }

    pub fn referent(&self, ty: Type) -> Option<Type> {
        match *self.kind(ty) {
            TypeKind::LvalueReference(referent) | TypeKind::RvalueReference(referent) => {
                Some(referent)
            }
            _ => None,
        }
    }

    pub fn without_reference(&self, ty: Type) -> Type {
        self.referent(ty).unwrap_or(ty)
    }

    /// The element type of an array, with the array's qualifiers.
    pub fn element(&self, ty: Type) -> Option<Type> {
        match *self.kind(ty) {
            TypeKind::Array { element, .. } => Some(element.with(ty.qualifiers())),
            _ => None,
        }
    }

    /// `ty` with every array dimension taken off.
    pub fn innermost_element(&self, ty: Type) -> Type {
        self.element(ty)
            .map_or(ty, |element| self.innermost_element(element))
    }

    /// The length of an array whose length is known.
    pub fn length(&self, ty: Type) -> Option<u64> {
        match *self.kind(ty) {
            TypeKind::Array { length, .. } => length,
            _ => None,
        }
    }

    pub fn signature(&self, ty: Type) -> Option<&Rc<Signature>> {
        match self.kind(ty) {
            TypeKind::Function(signature) => Some(signature),
            _ => None,
        }
    }

    pub fn class(&self, ty: Type) -> Option<ClassId> {
        match *self.kind(ty) {
            TypeKind::Class(class) => Some(class),
            _ => None,
        }
    }

    pub fn enumeration(&self, ty: Type) -> Option<EnumId> {
        match *self.kind(ty) {
            TypeKind::Enum(id) => Some(id),
            _ => None,
        }
    }

    pub fn is_pointer(&self, ty: Type) -> bool {
        self.pointee(ty).is_some()
    }

    pub fn is_reference(&self, ty: Type) -> bool {
        self.referent(ty).is_some()
    }

    pub fn is_array(&self, ty: Type) -> bool {
        self.element(ty).is_some()
    }

    pub fn is_function(&self, ty: Type) -> bool {
        self.signature(ty).is_some()
    }

    pub fn is_class(&self, ty: Type) -> bool {
        self.class(ty).is_some()
    }

    pub fn is_member_pointer(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::MemberPointer { .. })
    }

    /// Whether `ty` is a number, an enumeration, or any kind of pointer.
    pub fn is_scalar(&self, ty: Type) -> bool {
        use TypeKind::*;
        matches!(
            self.kind(ty),
            Int(_) | Float(_) | Enum(_) | Pointer(_) | MemberPointer { .. } | NullPtr
        )
    }

    /// The type that a value of type `ty` has once it is passed by value.
    pub fn decayed(&mut self, ty: Type) -> Type {
        match self.element(ty) {
            Some(element) => self.pointer_to(element),
            None if self.is_function(ty) => self.pointer_to(ty),
            None => ty.unqualified(),
        }
    }
}

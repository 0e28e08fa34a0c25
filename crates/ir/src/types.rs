//! Types, address spaces and alignments. All are small `Copy` values, so none needs interning.

use std::fmt;

crate::keyword_enum! {
    /// Which of the GPU's memories a pointer points into. The keyword is PTX's.
    Space {
        /// Any of the others; the hardware finds out which at each access.
        Generic = "generic",
        Global = "global",
        Shared = "shared",
        Constant = "const",
        Local = "local",
        /// A kernel's arguments.
        Param = "param",
    }
}

impl Space {
    /// The number in `addrspace(N)`.
    pub fn number(self) -> u32 {
        match self {
            Space::Generic => 0,
            Space::Global => 1,
            Space::Shared => 3,
            Space::Constant => 4,
            Space::Local => 5,
            Space::Param => 101,
        }
    }

    pub fn from_number(number: u32) -> Option<Space> {
        Space::ALL
            .iter()
            .copied()
            .find(|space| space.number() == number)
    }
}

crate::keyword_enum! {
    /// A floating-point format.
    FloatKind { Half = "half", BFloat = "bfloat", Single = "float", Double = "double" }
}

impl FloatKind {
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            FloatKind::Half | FloatKind::BFloat => 16,
            FloatKind::Single => 32,
            FloatKind::Double => 64,
        }
    }

    pub fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }
}

/// What a vector is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Lane {
    Int(u8),
    Float(FloatKind),
}

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    Void,
    /// An integer of 1 to 128 bits, with no sign of its own. The back end takes widths of
    /// 1, 8, 16, 32, 64 and 128, so passes make no others.
    Int(u8),
    Float(FloatKind),
    /// A 64-bit address.
    Ptr(Space),
    Vector(Lane, u8),
    /// The several results of a call, an `asm` or a `cmpxchg`. Only `Op::Extract` may use one.
    Tuple,
}

impl Type {
    pub const I1: Type = Type::Int(1);
    pub const I8: Type = Type::Int(8);
    pub const I16: Type = Type::Int(16);
    pub const I32: Type = Type::Int(32);
    pub const I64: Type = Type::Int(64);
    pub const I128: Type = Type::Int(128);
    pub const F16: Type = Type::Float(FloatKind::Half);
    pub const BF16: Type = Type::Float(FloatKind::BFloat);
    pub const F32: Type = Type::Float(FloatKind::Single);
    pub const F64: Type = Type::Float(FloatKind::Double);
    /// A generic pointer.
    pub const PTR: Type = Type::Ptr(Space::Generic);

    /// The type of an operation that yields `results`.
    pub fn of_results(results: &[Type]) -> Type {
        match results {
            [] => Type::Void,
            [only] => *only,
            _ => Type::Tuple,
        }
    }

    /// The width of a value; zero for `Void` and `Tuple`.
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Type::Void | Type::Tuple => 0,
            Type::Int(bits) => bits.into(),
            Type::Float(kind) => kind.bits(),
            Type::Ptr(_) => 64,
            Type::Vector(lane, count) => Type::from(lane).bits() * u32::from(count),
        }
    }

    /// How many bytes a load or store of this type touches.
    #[inline]
    pub fn bytes(self) -> u64 {
        self.bits().div_ceil(8).into()
    }

    pub fn natural_align(self) -> Align {
        Align::of_bytes(self.bytes().next_power_of_two())
    }

    pub fn is_int(self) -> bool {
        matches!(self, Type::Int(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::Float(_))
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Type::Ptr(_))
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Type::Vector(..))
    }

    /// The address space of a pointer type.
    pub fn space(self) -> Option<Space> {
        match self {
            Type::Ptr(space) => Some(space),
            _ => None,
        }
    }

    /// A vector's lane type; any other type is its own.
    pub fn scalar(self) -> Type {
        match self {
            Type::Vector(lane, _) => lane.into(),
            other => other,
        }
    }

    /// A vector's length; one for any other type.
    pub fn lanes(self) -> u8 {
        match self {
            Type::Vector(_, count) => count,
            _ => 1,
        }
    }

    /// The vector of `count` such values, if this type can be a lane.
    pub fn vector_of(self, count: u8) -> Option<Type> {
        match self {
            Type::Int(bits) => Some(Type::Vector(Lane::Int(bits), count)),
            Type::Float(kind) => Some(Type::Vector(Lane::Float(kind), count)),
            _ => None,
        }
    }
}

impl From<Lane> for Type {
    fn from(lane: Lane) -> Type {
        match lane {
            Lane::Int(bits) => Type::Int(bits),
            Lane::Float(kind) => Type::Float(kind),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Type::Void => out.write_str("void"),
            Type::Int(bits) => write!(out, "i{bits}"),
            Type::Float(kind) => kind.fmt(out),
            Type::Ptr(Space::Generic) => out.write_str("ptr"),
            Type::Ptr(space) => write!(out, "ptr addrspace({})", space.number()),
            Type::Vector(lane, count) => write!(out, "<{count} x {}>", Type::from(lane)),
            Type::Tuple => out.write_str("{ ... }"),
        }
    }
}

/// A power of two that an address is a multiple of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(u8);

impl Align {
    pub const BYTE: Align = Align(0);

    /// The greatest power of two that divides `bytes`, up to LLVM's limit of 2^32.
    pub fn of_bytes(bytes: u64) -> Align {
        Align(bytes.trailing_zeros().min(32) as u8)
    }

    #[inline]
    pub fn bytes(self) -> u64 {
        1 << self.0
    }

    /// What is known of an address `offset` bytes away from one with this alignment.
    pub fn at_offset(self, offset: i64) -> Align {
        self.min(Align::of_bytes(offset as u64))
    }
}

impl fmt::Display for Align {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "align {}", self.bytes())
    }
}

//! The operations that compute one value in each thread from up to four others.
//!
//! Every value travels in 64 bits. An operation reads only as many as its type has, and the
//! rest of its result may hold anything. A predicate is the lowest bit.

use warpcc_ptx::{Comparison, Space, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Move,
    /// `c ? a : b`
    Select,
    /// Joins fields of this many bits, the first lowest.
    Pack(u8),
    Integer(IntegerOp, Type),
    Float(FloatOp, Type, FloatMode),
    /// `.lo` and `.hi` have become `Lt` and `Gt`.
    Compare {
        test: Comparison,
        ty: Type,
        flush: bool,
    },
    Convert {
        to: Number,
        from: Number,
        mode: FloatMode,
        to_integral: bool,
    },
    /// Whether a generic address points into the space.
    IsSpace(Space),
    Video(Video),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerOp {
    Add,
    Sub,
    AddSaturating,
    SubSaturating,
    /// The carry out of `a + b + c`.
    Carry,
    /// The multiplications add a third operand, which is zero for `mul`.
    MulLow,
    MulHigh,
    MulWide,
    Mul24Low,
    Mul24High,
    Div,
    Rem,
    Abs,
    Min,
    Max,
    AbsoluteDifference,
    And,
    Or,
    Xor,
    /// `lop3`: the fourth operand is a truth table.
    Lookup,
    ShiftLeft,
    ShiftRight,
    Funnel {
        left: bool,
        clamp: bool,
    },
    CountOnes,
    LeadingZeros,
    FindTopBit {
        as_shift: bool,
    },
    FindNthSet,
    Reverse,
    ExtractField,
    InsertField,
    Mask {
        clamp: bool,
    },
    Extend {
        clamp: bool,
    },
    Permute(PermuteMode),
    /// `dp4a`, or with `halves` `dp2a`, which uses the bytes of `b` from that index.
    Dot {
        halves: Option<u8>,
        b_signed: bool,
    },
}

/// How `prmt` reads its selector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PermuteMode {
    Nibbles,
    Forward,
    Backward,
    ReplicateByte,
    ClampLeft,
    ClampRight,
    ReplicateHalf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Fma,
    Div,
    Sqrt,
    Abs,
    Neg,
    CopySign,
    Min(Extremum),
    Max(Extremum),
    /// `testp`: true for the classes whose [`FloatClass`] bits are set.
    Test(u8),
    Approximate(Approximation),
}

/// The variants of `min` and `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extremum {
    pub keeps_nan: bool,
    pub xor_sign: bool,
}

/// The bits of [`FloatOp::Test`]. Zero counts as normal.
#[derive(Clone, Copy, Debug)]
pub enum FloatClass {
    Normal = 1,
    Subnormal = 2,
    Infinite = 4,
    Nan = 8,
}

/// The instructions whose result PTX fixes only to within an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approximation {
    Div,
    FullDiv,
    Reciprocal,
    Sqrt,
    ReciprocalSqrt,
    Sin,
    Cos,
    Log2,
    Exp2,
    Tanh,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rounding {
    #[default]
    NearestEven,
    NearestAway,
    TowardZero,
    Down,
    Up,
}

/// The modifiers that floating-point instructions share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatMode {
    pub rounding: Rounding,
    /// `.ftz`
    pub flush: bool,
    /// `.sat`
    pub saturate: bool,
    /// `.satfinite`
    pub finite: bool,
    pub relu: bool,
}

/// The format of one number, whether it fills a register or is packed with others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Integer { bits: u8, signed: bool },
    E4m3,
    E5m2,
    F16,
    Bf16,
    Tf32,
    F32,
    F64,
}

impl Number {
    /// The format of a `ty`, or of each half if it is a pair.
    #[inline]
    pub fn of(ty: Type) -> Self {
        match ty {
            Type::E4m3x2 => Self::E4m3,
            Type::E5m2x2 => Self::E5m2,
            Type::F16 | Type::F16x2 => Self::F16,
            Type::Bf16 | Type::Bf16x2 => Self::Bf16,
            Type::Tf32 => Self::Tf32,
            Type::F32 => Self::F32,
            Type::F64 => Self::F64,
            Type::U16x2 | Type::S16x2 => Self::Integer {
                bits: 16,
                signed: ty == Type::S16x2,
            },
            _ => Self::Integer {
                bits: ty.bits() as u8,
                signed: ty.is_signed(),
            },
        }
    }

    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Self::Integer { bits, .. } => bits.into(),
            Self::E4m3 | Self::E5m2 => 8,
            Self::F16 | Self::Bf16 => 16,
            Self::Tf32 | Self::F32 => 32,
            Self::F64 => 64,
        }
    }
}

/// A video instruction: one operation on each of 1, 2 or 4 fields of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Video {
    pub op: VideoOp,
    pub fields: u8,
    /// Whether the result, `a` and `b` are signed.
    pub signed: [bool; 3],
    pub saturate: bool,
    /// How the results meet `c`. With none, they replace fields of `c`.
    pub accumulate: Option<VideoOp>,
    /// The fields of the result, `a` and `b`.
    pub selectors: [Selector; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VideoOp {
    Add,
    Sub,
    Average,
    AbsoluteDifference,
    Min,
    Max,
    Set(Comparison),
}

/// `.b3210` or `.h1`: the width of a field, and `count` field numbers, the lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selector {
    pub bits: u8,
    pub count: u8,
    pub indices: [u8; 4],
}

//! PTX's vocabulary: opcodes, modifiers, types, state spaces and special registers.

use crate::Name;

/// Declares an enum whose variants are PTX words, with the mapping in both directions.
/// Variants after a `;` carry data, and have no fixed spelling.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`")] $variant,)*
        }

        impl $name {
            /// How PTX spells it, without a leading dot.
            pub fn text(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            /// The inverse of [`Self::text`].
            pub fn from_text(text: &str) -> Option<Self> {
                match text { $($text => Some(Self::$variant),)* _ => None }
            }
        }
    };
    ($(#[$doc:meta])* $name:ident { $($variant:ident $text:literal,)* ; $($others:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`")] $variant,)*
            $($others)*
        }

        impl $name {
            pub(crate) fn fixed_text(self) -> Option<&'static str> {
                match self { $(Self::$variant => Some($text),)* _ => None }
            }

            fn from_fixed_text(text: &str) -> Option<Self> {
                match text { $($text => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

words! {
    /// The first word of an instruction.
    Opcode {
        Add "add", Addc "addc", Sub "sub", Subc "subc", Mul "mul", Mul24 "mul24", Mad "mad",
        Mad24 "mad24", Madc "madc", Fma "fma", Div "div", Rem "rem", Abs "abs", Neg "neg",
        Min "min", Max "max", Sad "sad", Dp2a "dp2a", Dp4a "dp4a",
        Rcp "rcp", Sqrt "sqrt", Rsqrt "rsqrt", Sin "sin", Cos "cos", Lg2 "lg2", Ex2 "ex2",
        Tanh "tanh", Copysign "copysign", Testp "testp",
        And "and", Or "or", Xor "xor", Not "not", Cnot "cnot", Lop3 "lop3", Shl "shl", Shr "shr",
        Shf "shf", Popc "popc", Clz "clz", Bfind "bfind", Brev "brev", Bfe "bfe", Bfi "bfi",
        Bmsk "bmsk", Fns "fns", Szext "szext", Prmt "prmt",
        Set "set", Setp "setp", Selp "selp", Slct "slct", Mov "mov", Cvt "cvt", Cvta "cvta",
        Isspacep "isspacep",
        Ld "ld", Ldu "ldu", St "st", Atom "atom", Red "red", Prefetch "prefetch", Cp "cp",
        Alloca "alloca", StackSave "stacksave", StackRestore "stackrestore",
        Bra "bra", Brx "brx", Call "call", Ret "ret", Exit "exit", Trap "trap", Brkpt "brkpt",
        Nanosleep "nanosleep",
        Bar "bar", Barrier "barrier", Membar "membar", Fence "fence", Mbarrier "mbarrier",
        Shfl "shfl", Vote "vote", Match "match", Redux "redux", Activemask "activemask",
        Elect "elect",
        Wmma "wmma", Mma "mma", Ldmatrix "ldmatrix", Stmatrix "stmatrix", Movmatrix "movmatrix",
        Tex "tex", Tld4 "tld4", Txq "txq", Suld "suld", Sust "sust", Suq "suq",;
        /// Any other opcode.
        Other(Name),
    }
}

words! {
    /// One dotted word after an opcode.
    Modifier {
        Rn "rn", Rz "rz", Rm "rm", Rp "rp", Rna "rna", Rni "rni", Rzi "rzi", Rmi "rmi", Rpi "rpi",
        Approx "approx", Full "full", Ftz "ftz", Sat "sat", Satfinite "satfinite", Relu "relu",
        NaN "NaN",
        Lo "lo", Hi "hi", Wide "wide", Cc "cc", L "l", R "r", Wrap "wrap", Clamp "clamp",
        ShiftAmt "shiftamt",
        V2 "v2", V4 "v4", V8 "v8", To "to", Nc "nc", Volatile "volatile", Weak "weak", Ca "ca",
        Cg "cg", Cs "cs", Lu "lu", Cv "cv", Wb "wb", Wt "wt",
        Relaxed "relaxed", Acquire "acquire", Release "release", AcqRel "acq_rel", Sc "sc",
        Cta "cta", Cluster "cluster", Gpu "gpu", Gl "gl", Sys "sys",
        And "and", Or "or", Xor "xor", Add "add", Inc "inc", Dec "dec", Min "min", Max "max",
        Cas "cas", Exch "exch", Popc "popc",
        Uni "uni", Sync "sync", Aligned "aligned", Arrive "arrive", Red "red", Warp "warp", Up "up",
        Down "down", Bfly "bfly", Idx "idx", All "all", Any "any", Ballot "ballot",
        Finite "finite", Infinite "infinite", Number "number", NotANumber "notanumber",
        Normal "normal", Subnormal "subnormal",;
        /// A type, such as `.f32`.
        Type(Type),
        /// A state space, such as `.global`.
        Space(Space),
        /// A comparison, such as `.lt`. `.lo` and `.hi` are read as [`Modifier::Lo`] and [`Modifier::Hi`].
        Comparison(Comparison),
        /// Any other word.
        Other(Name),
    }
}

words! {
    /// The type of a register, a variable or an operation.
    Type {
        Pred "pred", B8 "b8", B16 "b16", B32 "b32", B64 "b64", B128 "b128", U8 "u8", U16 "u16",
        U32 "u32", U64 "u64", S8 "s8", S16 "s16", S32 "s32", S64 "s64",
        F16 "f16", F16x2 "f16x2", Bf16 "bf16", Bf16x2 "bf16x2", Tf32 "tf32", F32 "f32", F64 "f64",
        U16x2 "u16x2", S16x2 "s16x2", E4m3x2 "e4m3x2", E5m2x2 "e5m2x2",
        TexRef "texref", SamplerRef "samplerref", SurfRef "surfref",
    }
}

words! {
    /// A state space. An access that names none is generic.
    Space {
        Reg "reg", Global "global", Shared "shared", Local "local", Const "const", Param "param",
    }
}

words! {
    /// The test of a `setp`. Those that end in `u` also hold when an operand is NaN.
    Comparison {
        Eq "eq", Ne "ne", Lt "lt", Le "le", Gt "gt", Ge "ge", Ls "ls", Hs "hs", Equ "equ",
        Neu "neu", Ltu "ltu", Leu "leu", Gtu "gtu", Geu "geu", Num "num", Nan "nan",
    }
}

words! {
    /// Who else can see a function or a variable.
    Linkage {
        Visible "visible", Extern "extern", Weak "weak", Common "common",
    }
}

words! {
    /// A read-only register that the hardware fills. Rarer ones are [`crate::Operand::Symbol`]s.
    SpecialRegister {
        TidX "%tid.x", TidY "%tid.y", TidZ "%tid.z", NtidX "%ntid.x", NtidY "%ntid.y",
        NtidZ "%ntid.z",
        CtaidX "%ctaid.x", CtaidY "%ctaid.y", CtaidZ "%ctaid.z", NctaidX "%nctaid.x",
        NctaidY "%nctaid.y", NctaidZ "%nctaid.z",
        LaneId "%laneid", WarpId "%warpid", NWarpId "%nwarpid", SmId "%smid", NSmId "%nsmid",
        GridId "%gridid",
        LanemaskEq "%lanemask_eq", LanemaskLe "%lanemask_le", LanemaskLt "%lanemask_lt",
        LanemaskGe "%lanemask_ge", LanemaskGt "%lanemask_gt",
        Clock "%clock", Clock64 "%clock64", GlobalTimer "%globaltimer",
        DynamicSmemSize "%dynamic_smem_size", TotalSmemSize "%total_smem_size", WarpSize "WARP_SZ",
    }
}

impl Opcode {
    /// The opcode with this spelling, unless it needs [`Opcode::Other`].
    pub fn from_text(text: &str) -> Option<Self> {
        Self::from_fixed_text(text)
    }
}

impl Modifier {
    /// The modifier with this spelling, unless it needs [`Modifier::Other`].
    pub fn from_text(text: &str) -> Option<Self> {
        Type::from_text(text)
            .map(Self::Type)
            .or_else(|| Space::from_text(text).map(Self::Space))
            .or_else(|| Comparison::from_text(text).map(Self::Comparison))
            .or_else(|| Self::from_fixed_text(text))
    }
}

impl From<Type> for Modifier {
    fn from(ty: Type) -> Self {
        Self::Type(ty)
    }
}

impl From<Space> for Modifier {
    fn from(space: Space) -> Self {
        Self::Space(space)
    }
}

impl From<Comparison> for Modifier {
    fn from(comparison: Comparison) -> Self {
        Self::Comparison(comparison)
    }
}

impl Type {
    /// The width of a value in bits.
    pub fn bits(self) -> u32 {
        use Type::*;
        match self {
            Pred => 1,
            B8 | U8 | S8 => 8,
            B16 | U16 | S16 | F16 | Bf16 | E4m3x2 | E5m2x2 => 16,
            B32 | U32 | S32 | F32 | Tf32 | F16x2 | Bf16x2 | U16x2 | S16x2 => 32,
            B64 | U64 | S64 | F64 | TexRef | SamplerRef | SurfRef => 64,
            B128 => 128,
        }
    }

    /// The size of a value in memory.
    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// Whether it is a signed integer, or a pair of them.
    pub fn is_signed(self) -> bool {
        matches!(
            self,
            Self::S8 | Self::S16 | Self::S32 | Self::S64 | Self::S16x2
        )
    }

    /// Whether it is a floating-point number, or a pair of them.
    pub fn is_float(self) -> bool {
        use Type::*;
        matches!(
            self,
            F16 | F16x2 | Bf16 | Bf16x2 | Tf32 | F32 | F64 | E4m3x2 | E5m2x2
        )
    }
}

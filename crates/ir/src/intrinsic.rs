//! The built-in functions that the optimiser understands, and their LLVM names.
//!
//! The device library reaches every other PTX instruction through inline assembly.

use crate::{FloatKind, Scope, Space, Type, keyword_enum};

/// A built-in function. It takes the arguments of LLVM's intrinsic of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    Fma,
    Sqrt,
    FAbs,
    CopySign,
    MinNum,
    MaxNum,
    Floor,
    Ceil,
    Trunc,
    Rint,
    /// To the nearest integer, with ties away from zero.
    Round,
    /// One `float` or `double` operation with a stated rounding, never fused with another.
    Rounded(RoundedOp, Rounding),
    /// A `float` instruction of the special function unit. Its bits are the hardware's to choose,
    /// so it is never folded.
    Approximate {
        op: ApproximateOp,
        flush_denormals: bool,
    },

    SMin,
    SMax,
    UMin,
    UMax,
    /// `[value, i1 is the least value poison]`
    Abs,
    CountOnes,
    /// `[value, i1 is zero poison]`
    LeadingZeros,
    /// `[value, i1 is zero poison]`
    TrailingZeros,
    BitReverse,
    ByteSwap,
    /// `[high, low, amount]`
    FunnelShiftLeft,
    /// `[high, low, amount]`
    FunnelShiftRight,
    /// The upper half of a product of `i32` or `i64`.
    MulHigh {
        signed: bool,
    },
    /// `[low, high, selector]`: PTX's `prmt`.
    Permute,

    ReadRegister(SpecialRegister),
    /// `[generic pointer]`: whether it points into this space.
    IsInSpace(Space),
    /// `[name]`: a fact about the target, which the `nvvm-reflect` pass fills in.
    Reflect,

    /// `[barrier number]`: `__syncthreads`.
    Barrier,
    /// `[barrier number, i1 predicate]`
    BarrierReduce(BarrierReduction),
    /// `[mask]`: `__syncwarp`.
    WarpBarrier,
    /// `[mask, value, lane, clamp and segment mask]`
    Shuffle(ShuffleMode),
    /// `[mask, i1 predicate]`
    Vote(VoteMode),
    ActiveMask,
    /// `__threadfence` and its kin.
    MemoryBarrier(Scope),

    Trap,
    /// `[i1 condition]`: the behaviour is undefined unless it holds.
    Assume,
    /// `[alloca]`: its contents are unset from here.
    LifetimeStart,
    /// `[alloca]`: its contents are dead from here.
    LifetimeEnd,
}

keyword_enum! {
    /// An operation that comes in every rounding mode.
    RoundedOp { Add = "add", Mul = "mul", Div = "div", Fma = "fma", Sqrt = "sqrt", Reciprocal = "rcp" }
}

keyword_enum! {
    /// An IEEE rounding mode, under PTX's name for it.
    Rounding { Nearest = "rn", Zero = "rz", Down = "rm", Up = "rp" }
}

keyword_enum! {
    /// An operation of the special function unit.
    ApproximateOp {
        Exp2 = "ex2", Log2 = "lg2", Sin = "sin", Cos = "cos",
        Sqrt = "sqrt", ReciprocalSqrt = "rsqrt", Div = "div",
    }
}

keyword_enum! {
    /// How a barrier combines the predicates of its threads.
    BarrierReduction { Count = "popc", And = "and", Or = "or" }
}

keyword_enum! {
    /// How a shuffle picks its source lane.
    ShuffleMode { Index = "idx", Up = "up", Down = "down", Butterfly = "bfly" }
}

keyword_enum! {
    /// What a vote asks of a warp.
    VoteMode { All = "all", Any = "any", Uniform = "uni", Ballot = "ballot" }
}

keyword_enum! {
    /// A dimension of a launch.
    Axis { X = "x", Y = "y", Z = "z" }
}

/// A register that the hardware fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpecialRegister {
    ThreadIndex(Axis),
    BlockSize(Axis),
    BlockIndex(Axis),
    GridSize(Axis),
    WarpSize,
    LaneIndex,
    Clock,
    Clock64,
}

impl SpecialRegister {
    fn all() -> impl Iterator<Item = SpecialRegister> {
        use SpecialRegister::*;
        let per_axis = |&axis| {
            [
                ThreadIndex(axis),
                BlockSize(axis),
                BlockIndex(axis),
                GridSize(axis),
            ]
        };
        Axis::ALL
            .iter()
            .flat_map(per_axis)
            .chain([WarpSize, LaneIndex, Clock, Clock64])
    }

    /// The name that LLVM gives it, and its axis. All but `warpsize` are PTX's names too.
    pub fn name(self) -> (&'static str, Option<Axis>) {
        match self {
            Self::ThreadIndex(axis) => ("tid", Some(axis)),
            Self::BlockSize(axis) => ("ntid", Some(axis)),
            Self::BlockIndex(axis) => ("ctaid", Some(axis)),
            Self::GridSize(axis) => ("nctaid", Some(axis)),
            Self::WarpSize => ("warpsize", None),
            Self::LaneIndex => ("laneid", None),
            Self::Clock => ("clock", None),
            Self::Clock64 => ("clock64", None),
        }
    }

    pub fn ty(self) -> Type {
        if self == Self::Clock64 {
            Type::I64
        } else {
            Type::I32
        }
    }
}

/// The intrinsics named `llvm.NAME.TYPE`, after the type of their result.
const OVERLOADED: [(Intrinsic, &str); 23] = [
    (Intrinsic::Fma, "fma"),
    (Intrinsic::Sqrt, "sqrt"),
    (Intrinsic::FAbs, "fabs"),
    (Intrinsic::CopySign, "copysign"),
    (Intrinsic::MinNum, "minnum"),
    (Intrinsic::MaxNum, "maxnum"),
    (Intrinsic::Floor, "floor"),
    (Intrinsic::Ceil, "ceil"),
    (Intrinsic::Trunc, "trunc"),
    (Intrinsic::Rint, "rint"),
    (Intrinsic::Round, "round"),
    (Intrinsic::SMin, "smin"),
    (Intrinsic::SMax, "smax"),
    (Intrinsic::UMin, "umin"),
    (Intrinsic::UMax, "umax"),
    (Intrinsic::Abs, "abs"),
    (Intrinsic::CountOnes, "ctpop"),
    (Intrinsic::LeadingZeros, "ctlz"),
    (Intrinsic::TrailingZeros, "cttz"),
    (Intrinsic::BitReverse, "bitreverse"),
    (Intrinsic::ByteSwap, "bswap"),
    (Intrinsic::FunnelShiftLeft, "fshl"),
    (Intrinsic::FunnelShiftRight, "fshr"),
];

/// The intrinsics named `llvm.NAME`, with nothing in the name that varies.
const FIXED: [(Intrinsic, &str); 11] = [
    (Intrinsic::Permute, "nvvm.prmt"),
    (Intrinsic::Reflect, "nvvm.reflect"),
    (Intrinsic::Barrier, "nvvm.barrier.cta.sync.aligned.all"),
    (Intrinsic::WarpBarrier, "nvvm.bar.warp.sync"),
    (Intrinsic::ActiveMask, "nvvm.activemask"),
    (Intrinsic::MemoryBarrier(Scope::Block), "nvvm.membar.cta"),
    (
        Intrinsic::MemoryBarrier(Scope::Cluster),
        "nvvm.fence.sc.cluster",
    ),
    (Intrinsic::MemoryBarrier(Scope::Device), "nvvm.membar.gl"),
    (Intrinsic::MemoryBarrier(Scope::System), "nvvm.membar.sys"),
    (Intrinsic::Trap, "trap"),
    (Intrinsic::Assume, "assume"),
];

impl Intrinsic {
    /// Whether the first two operands can change places.
    pub fn is_commutative(self) -> bool {
        use Intrinsic::*;
        matches!(
            self,
            Fma | SMin
                | SMax
                | UMin
                | UMax
                | MulHigh { .. }
                | Rounded(RoundedOp::Add | RoundedOp::Mul | RoundedOp::Fma, _)
        )
    }

    /// How many operands it takes.
    pub fn arity(self) -> usize {
        use Intrinsic::*;
        match self {
            ReadRegister(_) | ActiveMask | MemoryBarrier(_) | Trap => 0,
            Rounded(RoundedOp::Add | RoundedOp::Mul | RoundedOp::Div, _) => 2,
            Approximate {
                op: ApproximateOp::Div,
                ..
            } => 2,
            CopySign | MinNum | MaxNum | SMin | SMax | UMin | UMax | MulHigh { .. } => 2,
            Abs | LeadingZeros | TrailingZeros | BarrierReduce(_) | Vote(_) => 2,
            Fma | Rounded(RoundedOp::Fma, _) | FunnelShiftLeft | FunnelShiftRight | Permute => 3,
            Shuffle(_) => 4,
            _ => 1,
        }
    }

    /// The LLVM name. `ty` is the type of the result, or of the first operand if there is none.
    pub fn name(self, ty: Type) -> String {
        let is_wide = ty.bits() == 64;
        let rest = match self {
            Self::Rounded(op, rounding) => {
                format!("nvvm.{op}.{rounding}.{}", if is_wide { "d" } else { "f" })
            }
            Self::Approximate {
                op,
                flush_denormals,
            } => {
                let suffix = if op == ApproximateOp::Exp2 {
                    "f32"
                } else {
                    "f"
                };
                format!(
                    "nvvm.{op}.approx{}.{suffix}",
                    if flush_denormals { ".ftz" } else { "" }
                )
            }
            Self::MulHigh { signed } => {
                let sign = if signed { "" } else { "u" };
                format!("nvvm.mulhi.{sign}{}", if is_wide { "ll" } else { "i" })
            }
            Self::ReadRegister(register) => match register.name() {
                (name, Some(axis)) => format!("nvvm.read.ptx.sreg.{name}.{axis}"),
                (name, None) => format!("nvvm.read.ptx.sreg.{name}"),
            },
            Self::IsInSpace(space) => format!("nvvm.isspacep.{space}"),
            Self::BarrierReduce(how) => format!("nvvm.barrier.cta.red.{how}.aligned.all"),
            Self::Shuffle(mode) => format!("nvvm.shfl.sync.{mode}.{}", type_suffix(ty)),
            Self::Vote(mode) => format!("nvvm.vote.{mode}.sync"),
            Self::LifetimeStart => format!("lifetime.start.{}", type_suffix(ty)),
            Self::LifetimeEnd => format!("lifetime.end.{}", type_suffix(ty)),
            _ => match OVERLOADED.iter().find(|entry| entry.0 == self) {
                Some((_, name)) => format!("{name}.{}", type_suffix(ty)),
                None => FIXED
                    .iter()
                    .filter(|entry| entry.0 == self)
                    .map(|entry| entry.1)
                    .collect(),
            },
        };
        format!("llvm.{rest}")
    }

    /// The intrinsic with this LLVM name.
    pub fn from_name(name: &str) -> Option<Intrinsic> {
        let name = name.strip_prefix("llvm.")?;
        if let Some(&(intrinsic, _)) = FIXED.iter().find(|entry| entry.1 == name) {
            return Some(intrinsic);
        }
        match name.split('.').collect::<Vec<_>>()[..] {
            ["nvvm", ref words @ ..] => Self::from_nvvm_name(words),
            ["lifetime", "start", _] => Some(Self::LifetimeStart),
            ["lifetime", "end", _] => Some(Self::LifetimeEnd),
            [stem, _] => OVERLOADED
                .iter()
                .find(|entry| entry.1 == stem)
                .map(|entry| entry.0),
            _ => None,
        }
    }

    fn from_nvvm_name(words: &[&str]) -> Option<Intrinsic> {
        let approximate = |op, flush_denormals| {
            Some(Self::Approximate {
                op: ApproximateOp::from_keyword(op)?,
                flush_denormals,
            })
        };
        match *words {
            ["read", "ptx", "sreg", name, ref rest @ ..] => {
                let axis = rest.first().and_then(|axis| Axis::from_keyword(axis));
                let mut registers = SpecialRegister::all();
                registers
                    .find(|register| register.name() == (name, axis))
                    .map(Self::ReadRegister)
            }
            ["mulhi", "i" | "ll"] => Some(Self::MulHigh { signed: true }),
            ["mulhi", "ui" | "ull"] => Some(Self::MulHigh { signed: false }),
            ["isspacep", space] => Space::from_keyword(space).map(Self::IsInSpace),
            ["barrier", "cta", "red", how, "aligned", "all"] => {
                BarrierReduction::from_keyword(how).map(Self::BarrierReduce)
            }
            ["shfl", "sync", mode, "i32" | "f32"] => {
                ShuffleMode::from_keyword(mode).map(Self::Shuffle)
            }
            ["vote", mode, "sync"] => VoteMode::from_keyword(mode).map(Self::Vote),
            [op, "approx", "f" | "f32"] => approximate(op, false),
            [op, "approx", "ftz", "f" | "f32"] => approximate(op, true),
            [op, rounding, "f" | "d"] => Some(Self::Rounded(
                RoundedOp::from_keyword(op)?,
                Rounding::from_keyword(rounding)?,
            )),
            _ => None,
        }
    }
}

/// How LLVM spells a type in the name of an overloaded intrinsic.
pub(crate) fn type_suffix(ty: Type) -> String {
    match ty {
        Type::Float(FloatKind::BFloat) => "bf16".to_owned(),
        Type::Float(kind) => format!("f{}", kind.bits()),
        Type::Ptr(space) => format!("p{}", space.number()),
        Type::Vector(lane, count) => format!("v{count}{}", type_suffix(lane.into())),
        _ => ty.to_string(),
    }
}

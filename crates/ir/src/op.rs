//! The operations. An [`Op`] holds everything about an instruction but its operands and its type,
//! so two instructions compute the same exactly when those three are equal.

use crate::{Align, FuncId, Intrinsic, Type, keyword_enum};
use cranelift_entity::entity_impl;

/// An inline assembly statement in a function's table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AsmId(u32);
entity_impl!(AsmId, "asm");

/// The signature of an indirect call, in a function's table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SignatureId(u32);
entity_impl!(SignatureId, "signature");

/// What a value is. Each comment lists the operands; an address always comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The function's parameter with this index. It stands in no block.
    Param(u32),
    /// Read it with `Function::constant`. It stands in no block.
    Constant(u32),

    /// `[left, right]`, scalars or vectors.
    Binary(BinaryOp),
    /// `[value]`
    FNeg,
    /// `[left, right]`, integers or pointers.
    ICmp(IntPredicate),
    /// `[left, right]`
    FCmp(FloatPredicate),
    /// `[value]`
    Cast(CastOp),
    /// `[condition, if_true, if_false]`
    Select,
    /// `[value]`: the value, or some fixed value in place of poison.
    Freeze,
    /// One operand for each predecessor; see `Function::phi_inputs`.
    Phi,
    /// `[base, i64 byte offset]`
    PtrAdd,
    /// `[tuple]`
    Extract(u32),
    /// `[vector]`
    ExtractLane(u8),
    /// `[vector, value]`
    InsertLane(u8),

    /// Memory private to a thread, as a generic or a local pointer. Only in the entry block.
    Alloca {
        size: u32,
        align: Align,
    },
    /// `[address]`
    Load(Access),
    /// `[address, value]`
    Store(Access),
    /// `[destination, source, length]`; `align` holds for both addresses.
    MemCopy {
        align: Align,
        may_overlap: bool,
    },
    /// `[destination, i8 value, length]`
    MemSet {
        align: Align,
    },
    /// `[address, value]`, yielding the old value.
    AtomicRmw(AtomicOp, Atomic),
    /// `[address, expected, new]`, yielding the tuple of the old value and an `i1` for success.
    CmpXchg(Atomic),
    Fence(Atomic),

    /// `[arguments...]`
    Call(FuncId),
    /// `[callee, arguments...]`
    CallIndirect(SignatureId),
    /// The arguments that LLVM's intrinsic of that name takes.
    Intrinsic(Intrinsic),
    /// `[inputs...]`
    Asm(AsmId),

    /// Targets `[next]`.
    Jump,
    /// `[condition]`, with targets `[if_true, if_false]`.
    Branch,
    /// `[value, case constants...]`, with targets `[default, cases...]`.
    Switch,
    /// `[results...]`
    Return,
    Unreachable,
}

const _: () = assert!(size_of::<Op>() <= 8);

impl Op {
    pub const ADD: Op = Op::Binary(BinaryOp::Add);
    pub const SUB: Op = Op::Binary(BinaryOp::Sub);
    pub const MUL: Op = Op::Binary(BinaryOp::Mul);
    pub const SHL: Op = Op::Binary(BinaryOp::Shl);
    pub const LSHR: Op = Op::Binary(BinaryOp::LShr);
    pub const ASHR: Op = Op::Binary(BinaryOp::AShr);
    pub const AND: Op = Op::Binary(BinaryOp::And);
    pub const OR: Op = Op::Binary(BinaryOp::Or);
    pub const XOR: Op = Op::Binary(BinaryOp::Xor);
    pub const ZEXT: Op = Op::Cast(CastOp::ZExt);
    pub const SEXT: Op = Op::Cast(CastOp::SExt);
    pub const TRUNC: Op = Op::Cast(CastOp::Trunc);
    pub const BITCAST: Op = Op::Cast(CastOp::Bitcast);
    pub const SPACE_CAST: Op = Op::Cast(CastOp::AddrSpace);

    pub fn is_terminator(self) -> bool {
        matches!(
            self,
            Op::Jump | Op::Branch | Op::Switch | Op::Return | Op::Unreachable
        )
    }

    /// False for parameters and constants, which are available everywhere.
    pub fn is_instruction(self) -> bool {
        !matches!(self, Op::Param(_) | Op::Constant(_))
    }

    /// Whether the first two operands can change places.
    #[inline]
    pub fn is_commutative(self) -> bool {
        match self {
            Op::Binary(op) => op.is_commutative(),
            Op::ICmp(predicate) => predicate.is_equality(),
            Op::FCmp(predicate) => predicate.swapped() == predicate,
            Op::Intrinsic(intrinsic) => intrinsic.is_commutative(),
            _ => false,
        }
    }
}

keyword_enum! {
    /// Integer division by zero or with overflow is undefined; a shift by the width or more is poison.
    BinaryOp {
        Add = "add", Sub = "sub", Mul = "mul",
        UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
        Shl = "shl", LShr = "lshr", AShr = "ashr",
        And = "and", Or = "or", Xor = "xor",
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv",
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv)
    }

    #[inline]
    pub fn is_commutative(self) -> bool {
        self.is_associative() || matches!(self, Self::FAdd | Self::FMul)
    }

    pub fn is_associative(self) -> bool {
        matches!(
            self,
            Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor
        )
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::LShr | Self::AShr)
    }

    /// Integer division or remainder.
    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }
}

keyword_enum! {
    /// A conversion.
    CastOp {
        Trunc = "trunc", ZExt = "zext", SExt = "sext",
        FpTrunc = "fptrunc", FpExt = "fpext",
        /// Out of range, this and `FpToSi` saturate and NaN gives zero or the least value, as on
        /// the hardware; the folder leaves such cases alone.
        FpToUi = "fptoui",
        FpToSi = "fptosi", UiToFp = "uitofp", SiToFp = "sitofp",
        PtrToInt = "ptrtoint", IntToPtr = "inttoptr",
        Bitcast = "bitcast",
        /// Between the generic space and a specific one. It changes the number, so null in one
        /// space is not null in the other.
        AddrSpace = "addrspacecast",
    }
}

keyword_enum! {
    /// A comparison of integers or pointers.
    IntPredicate {
        Eq = "eq", Ne = "ne",
        Ult = "ult", Ule = "ule", Ugt = "ugt", Uge = "uge",
        Slt = "slt", Sle = "sle", Sgt = "sgt", Sge = "sge",
    }
}

impl IntPredicate {
    /// The predicate that gives the same answer when the operands change places.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        match self {
            Eq | Ne => self,
            Ult => Ugt,
            Ule => Uge,
            Ugt => Ult,
            Uge => Ule,
            Slt => Sgt,
            Sle => Sge,
            Sgt => Slt,
            Sge => Sle,
        }
    }

    /// The predicate that gives the opposite answer.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        match self {
            Eq => Ne,
            Ne => Eq,
            Ult => Uge,
            Ule => Ugt,
            Ugt => Ule,
            Uge => Ult,
            Slt => Sge,
            Sle => Sgt,
            Sgt => Sle,
            Sge => Slt,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// The same ordering, of unsigned numbers.
    pub fn unsigned(self) -> Self {
        match self {
            Self::Slt => Self::Ult,
            Self::Sle => Self::Ule,
            Self::Sgt => Self::Ugt,
            Self::Sge => Self::Uge,
            other => other,
        }
    }

    /// The same ordering, of signed numbers.
    pub fn signed(self) -> Self {
        match self {
            Self::Ult => Self::Slt,
            Self::Ule => Self::Sle,
            Self::Ugt => Self::Sgt,
            Self::Uge => Self::Sge,
            other => other,
        }
    }

    /// The answer for operands that stand in this order.
    pub fn holds_for(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Ult | Self::Slt => order.is_lt(),
            Self::Ule | Self::Sle => order.is_le(),
            Self::Ugt | Self::Sgt => order.is_gt(),
            Self::Uge | Self::Sge => order.is_ge(),
        }
    }
}

keyword_enum! {
    /// A comparison of floats. Its position in this list is the set of outcomes that it accepts,
    /// as four bits: equal 1, greater 2, less 4, unordered (a NaN) 8.
    FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge",
        Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge",
        Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
}

impl FloatPredicate {
    pub fn swapped(self) -> Self {
        let outcomes = self as usize;
        Self::ALL[outcomes & 0b1001 | (outcomes & 2) << 1 | (outcomes & 4) >> 1]
    }

    pub fn inverse(self) -> Self {
        Self::ALL[self as usize ^ 0b1111]
    }

    /// The answer for operands that stand in this order; `None` is unordered.
    pub fn holds_for(self, order: Option<std::cmp::Ordering>) -> bool {
        let outcome = match order {
            Some(std::cmp::Ordering::Equal) => 1,
            Some(std::cmp::Ordering::Greater) => 2,
            Some(std::cmp::Ordering::Less) => 4,
            None => 8,
        };
        self as usize & outcome != 0
    }
}

/// How a load or a store touches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub align: Align,
    pub volatile: bool,
    pub atomic: Option<Atomic>,
}

impl Access {
    pub fn plain(align: Align) -> Access {
        Access {
            align,
            volatile: false,
            atomic: None,
        }
    }

    pub fn natural(ty: Type) -> Access {
        Access::plain(ty.natural_align())
    }

    /// Neither volatile nor atomic, so it may be removed, merged or widened.
    pub fn is_plain(self) -> bool {
        !self.volatile && self.atomic.is_none()
    }
}

/// What an atomic operation orders, and for which threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    pub ordering: Ordering,
    pub scope: Scope,
}

keyword_enum! {
    /// C++'s memory orders. CUDA's `atomicAdd` and its kin are relaxed.
    Ordering {
        Relaxed = "monotonic", Acquire = "acquire", Release = "release",
        AcquireRelease = "acq_rel", Sequential = "seq_cst",
    }
}

keyword_enum! {
    /// The threads that an atomic operation or a fence is meant for. The keyword is LLVM's `syncscope`.
    Scope { Block = "block", Cluster = "cluster", Device = "device", System = "" }
}

keyword_enum! {
    /// What a read-modify-write operation does.
    AtomicOp {
        Exchange = "xchg", Add = "add", Sub = "sub", And = "and", Or = "or", Xor = "xor",
        SMax = "max", SMin = "min", UMax = "umax", UMin = "umin",
        FAdd = "fadd", Increment = "uinc_wrap", Decrement = "udec_wrap",
    }
}

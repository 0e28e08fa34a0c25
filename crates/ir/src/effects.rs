//! What each operation does beside computing its result. Passes ask here, and keep no lists of
//! their own: which memory it touches, whether it can be speculated, whether it is convergent,
//! and whether it is a source of divergence.

use crate::{
    Access, Atomic, BinaryOp, Flags, Function, InlineAsm, Intrinsic, Op, Ordering, Space,
    SpecialRegister, Symbols, Value,
};

bitflags::bitflags! {
    /// A set of specific address spaces.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Spaces: u8 {
        const GLOBAL = 1;
        const SHARED = 1 << 1;
        const CONSTANT = 1 << 2;
        const LOCAL = 1 << 3;
        const PARAM = 1 << 4;
        /// The memory that other threads can read and write.
        const COMMON = Self::GLOBAL.bits() | Self::SHARED.bits();
        const WRITABLE = Self::COMMON.bits() | Self::LOCAL.bits();
    }
}

impl From<Space> for Spaces {
    /// Where a pointer in this space may point.
    fn from(space: Space) -> Spaces {
        match space {
            Space::Generic => Spaces::all(),
            Space::Global => Spaces::GLOBAL,
            Space::Shared => Spaces::SHARED,
            Space::Constant => Spaces::CONSTANT,
            Space::Local => Spaces::LOCAL,
            Space::Param => Spaces::PARAM,
        }
    }
}

/// Which threads take part in an operation together. That set must stay as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Convergence {
    None,
    Warp,
    Block,
}

/// Among which threads a value is the same, from most to fewest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Uniformity {
    #[default]
    Block,
    Warp,
    Divergent,
}

/// What an instruction, or a call of a function, may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effects {
    pub reads: Spaces,
    pub writes: Spaces,
    /// It orders this thread against others, as a barrier or a fence does, and so reads and
    /// writes *all* of `Spaces::COMMON`, whatever its operands and whatever `__restrict__` says.
    pub synchronizes: bool,
    /// Each execution counts: it is volatile, atomic or an `assume`, or it reads a clock or prints.
    pub observable: bool,
    /// It may trap or never finish, so what follows it may not run.
    pub may_not_return: bool,
    pub convergence: Convergence,
}

impl Effects {
    pub const NONE: Effects = Effects {
        reads: Spaces::empty(),
        writes: Spaces::empty(),
        synchronizes: false,
        observable: false,
        may_not_return: false,
        convergence: Convergence::None,
    };

    pub const UNKNOWN: Effects = Effects {
        reads: Spaces::all(),
        writes: Spaces::WRITABLE,
        may_not_return: true,
        convergence: Convergence::Block,
        ..Effects::FENCE
    };

    const OBSERVABLE: Effects = Effects {
        observable: true,
        ..Effects::NONE
    };

    const FENCE: Effects = Effects {
        reads: Spaces::COMMON,
        writes: Spaces::COMMON,
        synchronizes: true,
        ..Effects::OBSERVABLE
    };

    /// What either may do.
    pub fn union(self, other: Effects) -> Effects {
        Effects {
            reads: self.reads | other.reads,
            writes: self.writes | other.writes,
            synchronizes: self.synchronizes || other.synchronizes,
            observable: self.observable || other.observable,
            may_not_return: self.may_not_return || other.may_not_return,
            convergence: self.convergence.max(other.convergence),
        }
    }

    #[inline]
    pub fn is_convergent(self) -> bool {
        self.convergence != Convergence::None
    }

    /// Whether it has to run even if nothing uses its result. A convergent operation does, since
    /// the other threads wait for it.
    #[inline]
    pub fn has_side_effects(self) -> bool {
        !self.writes.is_empty() || self.observable || self.may_not_return || self.is_convergent()
    }

    fn atomic(self, atomic: Atomic) -> Effects {
        self.union(if atomic.ordering == Ordering::Relaxed {
            Effects::OBSERVABLE
        } else {
            Effects::FENCE
        })
    }

    fn access(self, access: Access) -> Effects {
        let effects = Effects {
            observable: access.volatile,
            ..self
        };
        access
            .atomic
            .map_or(effects, |atomic| effects.atomic(atomic))
    }
}

impl Function {
    /// What a value's operation may do. Spaces follow from the operands' types alone; alias
    /// analysis knows more.
    #[inline]
    pub fn effects(&self, value: Value, symbols: &Symbols) -> Effects {
        match self.op(value) {
            // Most instructions, which are answered without a call.
            Op::Binary(_) | Op::ICmp(_) | Op::Cast(_) | Op::PtrAdd | Op::Phi => Effects::NONE,
            Op::FCmp(_) | Op::Select | Op::Jump | Op::Branch | Op::Return => Effects::NONE,
            _ => self.effects_in_general(value, symbols),
        }
    }

    #[inline(never)]
    fn effects_in_general(&self, value: Value, symbols: &Symbols) -> Effects {
        let spaces = |index| {
            self.ty(self.operand(value, index))
                .space()
                .map_or(Spaces::all(), Spaces::from)
        };
        let reading = |index| Effects {
            reads: spaces(index),
            ..Effects::NONE
        };
        let writing = |index| Effects {
            writes: spaces(index) & Spaces::WRITABLE,
            ..Effects::NONE
        };
        match self.op(value) {
            Op::Load(access) => reading(0).access(access),
            Op::Store(access) => writing(0).access(access),
            Op::MemCopy { .. } => writing(0).union(reading(1)),
            Op::MemSet { .. } => writing(0),
            Op::AtomicRmw(_, atomic) | Op::CmpXchg(atomic) => {
                reading(0).union(writing(0)).atomic(atomic)
            }
            Op::Fence(_) => Effects::FENCE,
            Op::Call(callee) => symbols[callee].effects,
            Op::CallIndirect(_) => Effects::UNKNOWN,
            Op::Intrinsic(intrinsic) => intrinsic.effects(),
            Op::Asm(asm) => self.asm(asm).effects,
            _ => Effects::NONE,
        }
    }

    /// Whether the result depends on the operands alone, and computing it does nothing else.
    /// Phis, allocas and terminators are not pure. A pure division may still fault.
    #[inline]
    pub fn is_pure(&self, inst: Value, symbols: &Symbols) -> bool {
        match self.op(inst) {
            Op::Binary(_) | Op::ICmp(_) | Op::Cast(_) | Op::PtrAdd => true,
            Op::Phi | Op::Alloca { .. } | Op::Load(_) => false,
            op => !op.is_terminator() && self.effects(inst, symbols) == Effects::NONE,
        }
    }

    /// Whether an instruction can go if nothing uses it.
    pub fn is_removable(&self, inst: Value, symbols: &Symbols) -> bool {
        !self.op(inst).is_terminator() && !self.effects(inst, symbols).has_side_effects()
    }

    /// Whether it is harmless to run an instruction on a path that did not run it before.
    pub fn is_speculatable(&self, inst: Value, symbols: &Symbols) -> bool {
        match self.view(inst) {
            (Op::Binary(op), &[_, divisor]) if op.is_division() => {
                let may_overflow = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
                self.as_int(divisor)
                    .is_some_and(|int| !(int.is_zero() || may_overflow && int.is_all_ones()))
            }
            (Op::Call(_) | Op::Asm(_), _) => false,
            _ => self.is_pure(inst, symbols),
        }
    }

    /// Whether an instruction is a barrier for the whole block, or a call that is known to lead to one.
    pub fn is_known_barrier(&self, inst: Value, symbols: &Symbols) -> bool {
        match self.op(inst) {
            Op::Intrinsic(intrinsic) => intrinsic.effects().convergence == Convergence::Block,
            Op::Call(callee) => symbols[callee].holds_barrier,
            _ => false,
        }
    }

    /// Whether a load is plain, and reads memory that nothing writes while the kernel runs.
    pub fn is_invariant_load(&self, inst: Value) -> bool {
        let (Op::Load(access), &[address]) = self.view(inst) else {
            return false;
        };
        let is_read_only = matches!(
            self.ty(address).space(),
            Some(Space::Constant | Space::Param)
        );
        access.is_plain() && (is_read_only || self.flags(inst).contains(Flags::INVARIANT))
    }

    /// How uniform a value can be when its operands, and the control flow that leads to it, are
    /// the same in the whole block.
    pub fn inherent_uniformity(&self, value: Value, symbols: &Symbols) -> Uniformity {
        match self.view(value) {
            (Op::Param(_), _) if symbols[self.id()].is_kernel => Uniformity::Block,
            (Op::Load(_), _) if self.is_invariant_load(value) => Uniformity::Block,
            // A thread's local memory is its own, and a generic pointer may lead there.
            (Op::Load(access), &[address]) => match self.ty(address).space() {
                Some(Space::Global | Space::Shared) if access.is_plain() => Uniformity::Block,
                _ => Uniformity::Divergent,
            },
            (Op::Intrinsic(intrinsic), _) => intrinsic.inherent_uniformity(),
            (Op::Param(_) | Op::Alloca { .. } | Op::AtomicRmw(..) | Op::CmpXchg(_), _) => {
                Uniformity::Divergent
            }
            (Op::Call(_) | Op::CallIndirect(_) | Op::Asm(_), _) => Uniformity::Divergent,
            _ => Uniformity::Block,
        }
    }
}

impl Intrinsic {
    pub fn effects(self) -> Effects {
        let among = |convergence, effects| Effects {
            convergence,
            ..effects
        };
        match self {
            Self::Barrier | Self::BarrierReduce(_) => among(Convergence::Block, Effects::FENCE),
            Self::WarpBarrier => among(Convergence::Warp, Effects::FENCE),
            Self::Shuffle(_) | Self::Vote(_) | Self::ActiveMask => {
                among(Convergence::Warp, Effects::NONE)
            }
            Self::MemoryBarrier(_) => Effects::FENCE,
            Self::Trap => Effects {
                may_not_return: true,
                ..Effects::OBSERVABLE
            },
            Self::ReadRegister(SpecialRegister::Clock | SpecialRegister::Clock64)
            | Self::Assume => Effects::OBSERVABLE,
            Self::LifetimeStart | Self::LifetimeEnd => Effects {
                writes: Spaces::LOCAL,
                ..Effects::NONE
            },
            _ => Effects::NONE,
        }
    }

    fn inherent_uniformity(self) -> Uniformity {
        use SpecialRegister::{Clock, Clock64, LaneIndex, ThreadIndex};
        match self {
            Self::ReadRegister(ThreadIndex(_) | LaneIndex | Clock | Clock64) | Self::Shuffle(_) => {
                Uniformity::Divergent
            }
            Self::Vote(_) | Self::ActiveMask => Uniformity::Warp,
            _ => Uniformity::Block,
        }
    }
}

impl InlineAsm {
    /// What the statement may do. `volatile` and the memory clobber are the programmer's word, but
    /// real code leaves them out of loads, stores and shuffles, so the mnemonics count too.
    pub(crate) fn infer_effects(&self) -> Effects {
        const READS: &[&str] = &["ld", "ldu", "ldmatrix", "load", "suld"];
        const WRITES: &[&str] = &[
            "st", "stmatrix", "store", "sust", "sured", "atom", "red", "cp",
        ];
        const SYNCHRONIZES: &[&str] = &[
            "bar", "barrier", "membar", "fence", "mbarrier", "acquire", "release", "wait", "call",
        ];
        const WARP_WIDE: &[&str] = &["sync", "aligned", "activemask", "vote", "shfl"];
        let mut effects = if self.volatile || self.results.is_empty() {
            Effects::OBSERVABLE
        } else {
            Effects::NONE
        };
        if self.mentions(READS) {
            effects.reads = Spaces::all();
        }
        if self.clobbers_memory || self.mentions(WRITES) {
            (effects.reads, effects.writes) = (Spaces::all(), Spaces::WRITABLE);
        }
        if self.clobbers_memory || self.mentions(SYNCHRONIZES) {
            effects = effects.union(Effects::FENCE);
        }
        // The carry flag links one statement to the next, so their order has to stay.
        effects.observable |= self.mentions(&[
            "cc",
            "addc",
            "subc",
            "madc",
            "clock",
            "clock64",
            "globaltimer",
        ]);
        effects.may_not_return = self.mentions(&["exit", "trap", "ret"]);
        effects.convergence = if self.mentions(&["bar", "barrier"]) && !self.mentions(&["warp"]) {
            Convergence::Block
        } else if self.mentions(WARP_WIDE) {
            Convergence::Warp
        } else {
            Convergence::None
        };
        effects
    }
}

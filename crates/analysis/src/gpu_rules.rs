//! The five rules that a GPU adds to those of any optimiser. Passes ask here.
//!
//! | rule | the question | the answer |
//! |---|---|---|
//! | 1, barriers | may this instruction write, or read, these bytes? | [`MemoryRules::may_write`], [`MemoryRules::may_read`] |
//! | 2, convergence | may it run in another block, or stand in for a twin there? | [`may_change_block`] |
//! | 3, divergence | may it be copied, when a condition picks the copy? | [`may_copy`] |
//! | 4, address spaces | can two accesses meet? | [`Footprint::overlap`] |
//! | 5, other threads | may an access go, or be made where it was not? | [`is_plain_access`], [`MemoryRules::may_speculate`], [`MemoryRules::may_add_store`] |

use crate::memory::{read_pointer, written_pointer};
use crate::{Address, Aliases, Analyses, Footprint};
use std::fmt;
use std::sync::Arc;
use warpcc_ir::{
    Align, Block, Constant, Contents, Convergence, Function, Intrinsic, Op, Shape, Spaces, Symbol,
    Symbols, Uniformity, Value,
};

/// A rule, for remarks to name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Barriers = 1,
    Convergence,
    Divergence,
    AddressSpaces,
    OtherThreads,
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let summary = match self {
            Rule::Barriers => {
                "at a barrier or a fence, other threads may read and write shared and global memory"
            }
            Rule::Convergence => {
                "a barrier, shuffle or vote keeps the set of threads that run it together"
            }
            Rule::Divergence => {
                "threads that run an operation together must all take the same copy of it"
            }
            Rule::AddressSpaces => {
                "pointers may alias unless their address spaces, objects or `__restrict__` say otherwise"
            }
            Rule::OtherThreads => {
                "no store or faulting load is added, and volatile and atomic accesses stay"
            }
        };
        write!(out, "GPU rule {}: {summary}", *self as u8)
    }
}

/// Rule 2. Whether `inst` may be hoisted, sunk, or merged with a twin in another block, as far as
/// the other threads are concerned. A shuffle in another block is a shuffle among other threads.
pub fn may_change_block(func: &Function, symbols: &Symbols, inst: Value) -> bool {
    !func.effects(inst, symbols).is_convergent()
}

/// Rule 3. Whether `inst` may be copied, when which copy a thread runs is decided by a condition
/// of this uniformity. Threading, unswitching and the remainder of a run-time unroll all copy.
pub fn may_copy(func: &Function, symbols: &Symbols, inst: Value, choice: Uniformity) -> bool {
    choice <= uniformity_to_copy(func.effects(inst, symbols).convergence)
}

/// Rule 3, for whole blocks: the least uniform condition under which they may be copied. It is
/// `Divergent`, and no analysis is needed, when they hold nothing convergent.
pub fn uniformity_to_copy_blocks(
    func: &Function,
    symbols: &Symbols,
    blocks: &[Block],
) -> Uniformity {
    let insts = blocks.iter().flat_map(|&block| func.insts(block));
    let widest = insts
        .map(|inst| func.effects(inst, symbols).convergence)
        .max();
    uniformity_to_copy(widest.unwrap_or(Convergence::None))
}

fn uniformity_to_copy(convergence: Convergence) -> Uniformity {
    match convergence {
        Convergence::None => Uniformity::Divergent,
        Convergence::Warp => Uniformity::Warp,
        Convergence::Block => Uniformity::Block,
    }
}

/// Rule 5. Whether `inst` is a load, store, copy or fill that may be removed, merged or widened.
pub fn is_plain_access(func: &Function, inst: Value) -> bool {
    match func.op(inst) {
        Op::Load(access) | Op::Store(access) => access.is_plain(),
        Op::MemCopy { .. } | Op::MemSet { .. } => true,
        _ => false,
    }
}

/// The rules about memory, applied to one function.
#[derive(Clone)]
pub struct MemoryRules<'module> {
    pub symbols: &'module Symbols,
    pub aliases: Arc<Aliases>,
}

impl Analyses {
    pub fn memory_rules<'module>(
        &mut self,
        func: &Function,
        symbols: &'module Symbols,
    ) -> MemoryRules<'module> {
        MemoryRules {
            symbols,
            aliases: self.aliases(func, symbols),
        }
    }
}

impl MemoryRules<'_> {
    /// What a load reads or a store writes.
    pub fn footprint(&self, func: &Function, access: Value) -> Footprint {
        self.aliases
            .footprint_of(func, access, func.operand(access, 0))
    }

    /// Whether nothing writes these bytes while the kernel runs, which exempts them from rule 1.
    pub fn is_read_only(&self, footprint: &Footprint) -> bool {
        footprint.is_invariant
    }

    /// Rules 1 and 4. Whether the bytes may hold something else after `inst`.
    pub fn may_write(&self, func: &Function, inst: Value, footprint: &Footprint) -> bool {
        let effects = func.effects(inst, self.symbols);
        if footprint.is_invariant || !effects.writes.intersects(footprint.spaces()) {
            return false;
        }
        self.is_barrier_to(func, inst, footprint)
            || match written_pointer(func, inst) {
                Some(pointer) => self.aliases.touches(func, inst, pointer, footprint),
                None => self.call_reaches(func, inst, footprint, true),
            }
    }

    /// Rules 1 and 4. Whether `inst`, or another thread that it meets, may read the bytes.
    pub fn may_read(&self, func: &Function, inst: Value, footprint: &Footprint) -> bool {
        let effects = func.effects(inst, self.symbols);
        // The caller copies a struct that is passed by value, whatever the callee does.
        if !effects.reads.intersects(footprint.spaces()) && !self.passes_struct(func, inst) {
            return false;
        }
        self.is_barrier_to(func, inst, footprint)
            || match read_pointer(func, inst) {
                Some(pointer) => self.aliases.touches(func, inst, pointer, footprint),
                None => self.call_reaches(func, inst, footprint, false),
            }
    }

    pub fn may_access(&self, func: &Function, inst: Value, footprint: &Footprint) -> bool {
        self.may_write(func, inst, footprint) || self.may_read(func, inst, footprint)
    }

    /// Rule 1. Whether `inst` lets other threads at the bytes. No `__restrict__` helps here.
    fn is_barrier_to(&self, func: &Function, inst: Value, footprint: &Footprint) -> bool {
        func.effects(inst, self.symbols).synchronizes
            && footprint.spaces().intersects(Spaces::COMMON)
    }

    fn call_reaches(
        &self,
        func: &Function,
        inst: Value,
        footprint: &Footprint,
        to_write: bool,
    ) -> bool {
        let reach = self
            .aliases
            .reach_of_call(func, self.symbols, inst, to_write);
        reach.iter().any(|origin| origin.meets(footprint.origin))
    }

    fn passes_struct(&self, func: &Function, inst: Value) -> bool {
        matches!(func.op(inst), Op::Call(callee)
            if self.symbols[callee].signature.params.iter().any(|param| param.by_value.is_some()))
    }

    /// For a remark: what kind of thing `obstacle` is, and the rule by which it reaches the bytes.
    pub fn describe(
        &self,
        func: &Function,
        obstacle: Value,
        footprint: &Footprint,
    ) -> (&'static str, Rule) {
        let noun = match func.op(obstacle) {
            Op::Load(_) => "load",
            Op::Store(_) | Op::MemSet { .. } => "store",
            Op::MemCopy { .. } => "copy",
            Op::AtomicRmw(..) | Op::CmpXchg(_) => "atomic operation",
            Op::Fence(_) | Op::Intrinsic(Intrinsic::MemoryBarrier(_)) => "fence",
            Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => "variable's scope",
            Op::Intrinsic(Intrinsic::Trap) => "trap",
            Op::Intrinsic(_) => "barrier",
            Op::Asm(_) => "`asm` statement",
            _ => "call",
        };
        let is_barrier = self.is_barrier_to(func, obstacle, footprint);
        (
            noun,
            if is_barrier {
                Rule::Barriers
            } else {
                Rule::AddressSpaces
            },
        )
    }

    /// Rules 2 and 5. Whether `inst` may run on a path that did not run it. For a load, that the
    /// memory is still the same there is the caller's to check.
    pub fn may_speculate(&self, func: &Function, inst: Value) -> bool {
        match func.view(inst) {
            (Op::Load(access), &[pointer]) => {
                access.is_plain()
                    && self.is_inside_object(func, pointer, func.ty(inst).bytes(), access.align)
            }
            _ => func.is_speculatable(inst, self.symbols),
        }
    }

    /// Rule 5. Whether a store may be made where the source makes none. Even writing back what was
    /// just read would undo another thread's store, so only a thread's own memory will do.
    pub fn may_add_store(&self, func: &Function, pointer: Value, size: u64, align: Align) -> bool {
        self.aliases.spaces(func, pointer) == Spaces::LOCAL
            && self.is_inside_object(func, pointer, size, align)
    }

    /// Whether an access cannot fault, because it is aligned and within a known object.
    pub fn is_inside_object(
        &self,
        func: &Function,
        pointer: Value,
        size: u64,
        align: Align,
    ) -> bool {
        let address = Address::of(func, pointer);
        address.terms.is_empty()
            && shape_of_object(func, self.symbols, address.base)
                .is_some_and(|object| object.holds(address.offset, Shape { size, align }))
    }
}

/// The size and alignment of the alloca, variable or struct parameter that starts at `base`.
pub fn shape_of_object(func: &Function, symbols: &Symbols, base: Value) -> Option<Shape> {
    match (func.op(base), func.constant(base)) {
        (Op::Alloca { size, align }, _) => Some(Shape {
            size: size.into(),
            align,
        }),
        (Op::Param(index), _) => symbols[func.id()].signature.params[index as usize].by_value,
        (_, Some(Constant::Address(Symbol::Global(id)))) => {
            let size = if symbols[id].contents == Contents::Imported {
                0
            } else {
                symbols[id].shape.size
            };
            Some(Shape {
                size,
                ..symbols[id].shape
            })
        }
        _ => None,
    }
}

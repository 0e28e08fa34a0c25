//! A decoded kernel: a flat list of operations on numbered slots.

use std::ops::Range;

use warpcc_ptx::{Position, Register, Space, SpecialRegister, Type};

use crate::{Number, Scalar};

/// A kernel and the functions that it can reach.
#[derive(Debug, Default)]
pub struct Program {
    /// Ordered so that running the thread with the lowest index first brings a warp back together.
    pub ops: Vec<Op>,
    pub sites: Vec<Site>,
    /// The kernel comes first.
    pub routines: Vec<Routine>,
    /// The width in bits of each slot.
    pub slot_bits: Vec<u8>,
    pub constants: Vec<(Slot, u64)>,
    pub specials: Vec<(Slot, SpecialRegister)>,
    /// The name and size of each static shared variable, in the order of their regions.
    pub shared: Vec<(String, u64)>,
    /// Where each of the kernel's parameters lies in the parameter region.
    pub parameters: Vec<Range<u64>>,
}

/// A register, a constant or a temporary: one value for each lane of a warp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub u32);

impl Slot {
    /// Takes results that are thrown away.
    pub const SINK: Self = Self(0);
    /// The local address of the running function's frame.
    pub const FRAME: Self = Self(1);
    /// The carry flag of `add.cc` and its kin.
    pub const CARRY: Self = Self(2);
    pub(crate) const FIXED: usize = 3;

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The instruction that an operation came from.
#[derive(Clone, Debug)]
pub struct Site {
    /// Indices of the module's items, and of that function's body.
    pub function: usize,
    pub statement: usize,
    /// Code inlined from another file counts as the line that called it.
    pub position: Option<Position>,
    /// The registers that the instruction writes.
    pub written: Vec<(Register, Slot)>,
}

/// A decoded function.
#[derive(Debug, Default)]
pub struct Routine {
    /// What a pointer to it holds.
    pub address: u64,
    pub entry: u32,
    /// Its registers, which a recursive call must save.
    pub slots: Vec<Slot>,
    pub frame_size: u64,
    pub frame_align: u64,
    pub params: Vec<Passed>,
    pub results: Vec<Passed>,
}

/// Where an argument or a result lies.
#[derive(Clone, Copy, Debug)]
pub enum Passed {
    Slot(Slot),
    Frame { offset: u64, size: u64 },
}

#[derive(Debug)]
pub struct Op {
    pub kind: Kind,
    /// A predicate, and whether it is negated.
    pub guard: Option<(Slot, bool)>,
    pub results: Box<[Slot]>,
    pub sources: Box<[Slot]>,
    pub site: u32,
    /// Set on the last operation of each instruction, so that counts are of instructions.
    pub counted: bool,
}

/// What an operation does. Where it touches memory, its first source is the base of the address.
#[derive(Debug)]
pub enum Kind {
    Compute(Scalar),
    /// One result for each element.
    Load(Access),
    /// One further source for each element.
    Store(Access),
    /// The further sources are the operand and, for `cas`, the new value.
    Atomic(Access, AtomicOp),
    /// An atomic on 128 bits. After the base come the halves to store, and any that must be there.
    WideExchange(Access),
    Fence,
    /// With `uniform`, the program has promised that the active threads all go the same way.
    Jump {
        target: u32,
        uniform: bool,
    },
    /// The source picks the target.
    JumpTable {
        targets: Vec<u32>,
        uniform: bool,
    },
    Call(Box<Call>),
    Return,
    Exit,
    Trap,
    /// The sources are the size and the alignment.
    Alloca,
    StackSave,
    StackRestore,
    /// The sources are the barrier's number, the thread count (0 for all) and the predicate.
    Barrier(Barrier),
    /// The sources are the member mask, the value, and for a shuffle the lane and the clamp.
    Collective(Collective),
    ActiveMask,
    Clock,
    Sleep,
    /// A hint that changes no result, such as a prefetch.
    Nothing,
    Async(Async),
    /// The further sources are the instruction's own, with defaults filled in.
    MemoryBarrier(Access, MemoryBarrierOp),
    Matrix(Box<Matrix>),
    /// The sources are the handle, the layer, three coordinates and any values to store.
    Image(Image),
    /// Says why it cannot run.
    Unsupported(String),
}

/// How an operation addresses memory.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// `None` for a generic address.
    pub space: Option<Space>,
    pub offset: i64,
    /// The bits of the address that count: the base may be a 32-bit register.
    pub address_mask: u64,
    /// The type of one element.
    pub ty: Type,
    pub order: Order,
}

/// An access's part in the memory model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Plain,
    /// Volatile, relaxed or acquiring: it may overlap in time with others of its kind.
    Strong,
    /// Strong, and it publishes the accesses before it.
    Release,
}

#[derive(Clone, Copy, Debug)]
pub enum AtomicOp {
    /// Stores the scalar operation of the old value and the operand.
    Apply(Scalar),
    Exchange,
    CompareExchange,
    Increment,
    Decrement,
}

#[derive(Debug)]
pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Passed>,
    pub results: Vec<Passed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Routine(usize),
    /// The operation's source holds the function's address.
    Pointer,
    Printf,
    Malloc,
    Free,
    AssertFail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Barrier {
    /// False for `bar.arrive`.
    pub waits: bool,
    /// Whether all threads must meet at this very instruction.
    pub aligned: bool,
    pub reduction: Option<Vote>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vote {
    All,
    Any,
    Uniform,
    Ballot,
    Count,
}

/// An operation in which the lanes named by a mask wait for one another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Collective {
    Sync,
    Shuffle(Shuffle),
    Vote(Vote),
    MatchAny(Type),
    MatchAll(Type),
    Reduce(Scalar),
    Elect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shuffle {
    Up,
    Down,
    Butterfly,
    Index,
}

/// The `cp.async` family.
#[derive(Clone, Copy, Debug)]
pub enum Async {
    /// The sources are the two bases, the size, and how many bytes to read before zeros follow.
    /// A bulk copy may be of any size, and is complete at once.
    Copy {
        to: Access,
        from: Access,
        bulk: bool,
    },
    Commit,
    /// Completes all but this many of the newest groups.
    Wait(usize),
    WaitAll,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryBarrierOp {
    Init,
    /// With `drop`, later phases expect that many arrivals fewer.
    Arrive {
        drop: bool,
    },
    /// Adds the source to the bytes that the phase waits for, or with `complete` subtracts it.
    Transact {
        complete: bool,
    },
    /// The source is the state that an arrival returned, or with `parity` the phase's lowest bit.
    Test {
        parity: bool,
    },
}

/// A matrix that is spread over the registers of a warp.
#[derive(Clone, Copy, Debug)]
pub struct Fragment {
    /// The right-hand factor of a product is described transposed, as N rows of K.
    pub rows: usize,
    pub columns: usize,
    pub element: Number,
    pub registers: usize,
    pub is_accumulator: bool,
}

#[derive(Debug)]
pub enum Matrix {
    /// `wmma.load` and `wmma.store`. The sources are the base, the stride and any values to store.
    Transfer {
        access: Access,
        fragment: Fragment,
        row_major: bool,
        store: bool,
    },
    /// `ldmatrix` and `stmatrix`: 8 by 8 tiles, whose rows the lanes point to.
    Tiles {
        access: Access,
        transpose: bool,
        store: bool,
    },
    /// `movmatrix`
    Transpose,
    /// `d = a * b + c`. With `xor`, one-bit elements are combined by exclusive or.
    Multiply {
        d: Fragment,
        a: Fragment,
        b: Fragment,
        c: Fragment,
        saturate: bool,
        xor: bool,
    },
}

/// An access to a texture or a surface.
#[derive(Clone, Copy, Debug)]
pub enum Image {
    Sample {
        dimensions: u8,
        cube: bool,
        float_coordinates: bool,
    },
    /// `tld4`: one channel of the four texels that filtering would blend.
    Gather { channel: u8 },
    Surface {
        element_size: u8,
        store: bool,
        outside: Outside,
    },
    /// The width, the height or the depth.
    Extent(u8),
}

/// What a surface access does beyond the edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outside {
    Trap,
    Clamp,
    Zero,
}

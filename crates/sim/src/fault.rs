//! The ways in which a launch can fail.

use std::fmt;

use warpcc_ptx::Space;

use crate::execute::call::{CALL_DEPTH_LIMIT, STACK_LIMIT};

/// Why a module could not be loaded or a kernel did not finish.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no kernel named `{0}`")]
    NoSuchKernel(String),
    #[error("`{kernel}` takes {expected} arguments, not {given}")]
    ArgumentCount {
        kernel: String,
        expected: usize,
        given: usize,
    },
    #[error("parameter {index} of `{kernel}` has {expected} bytes, but its argument has {given}")]
    ArgumentSize {
        kernel: String,
        index: usize,
        expected: u64,
        given: usize,
    },
    #[error("no GPU can launch this: {0}")]
    BadShape(String),
    #[error("cannot load `{variable}`: {reason}")]
    BadVariable { variable: String, reason: String },
    #[error(transparent)]
    Fault(#[from] Box<Fault>),
}

/// Something that a thread did wrong.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {thread} {kind}")]
pub struct Fault {
    pub place: Place,
    pub thread: ThreadId,
    pub kind: FaultKind,
}

/// What the thread did. Each message continues a sentence that starts with the thread.
#[derive(Debug, thiserror::Error)]
pub enum FaultKind {
    #[error("{verb} {size} bytes {whereabouts}")]
    OutOfBounds {
        verb: &'static str,
        size: usize,
        whereabouts: String,
    },
    #[error("accesses {size} bytes {whereabouts}, which is not aligned to {size}")]
    Misaligned { size: usize, whereabouts: String },
    #[error("writes to {} memory, which is read-only", .0.text())]
    ReadOnly(Space),
    /// The fault's place is where the value was read.
    #[error("reads {source}, and the value is used at {used_at}")]
    Unset { source: UnsetSource, used_at: Place },
    #[error(
        "{verb} {whereabouts}, in a data race with {other}, which {other_verb} it at {other_place}"
    )]
    Race {
        verb: &'static str,
        whereabouts: String,
        other: ThreadId,
        other_verb: &'static str,
        other_place: Place,
    },
    #[error("waits at a barrier that {other} never reaches, since that waits at {other_place}")]
    Barrier { other: ThreadId, other_place: Place },
    #[error("waits at barrier {0} for more threads than will arrive")]
    StarvedBarrier(usize),
    #[error("names barrier {0}, but a block has 16")]
    NoSuchBarrier(u32),
    #[error("gives the warp mask {mask:#010x}, which leaves out its own lane {lane}")]
    OutsideMask { mask: u32, lane: usize },
    #[error(
        "gives the warp mask {mask:#010x}, but the lanes {missing:#010x} never arrive with that mask"
    )]
    BadMask { mask: u32, missing: u32 },
    #[error("runs an instruction that needs the whole warp with only the lanes {0:#010x}")]
    PartialWarp(u32),
    #[error("takes a branch that is marked `.uni`, but the lanes {0:#010x} go another way")]
    NotUniform(u32),
    #[error("jumps or calls through {0:#x}, which leads nowhere")]
    BadTarget(u64),
    #[error(
        "overflows its stack, whose limit is {} bytes and {} nested calls",
        STACK_LIMIT,
        CALL_DEPTH_LIMIT
    )]
    StackOverflow,
    #[error("frees {0:#x}, which is not a live result of `malloc`")]
    BadFree(u64),
    #[error("uses {0:#x} as a texture or a surface, which it is not")]
    BadHandle(u64),
    #[error("fails the assertion `{condition}` at {file}:{line}")]
    Assertion {
        condition: String,
        file: String,
        line: u32,
    },
    #[error("runs into a trap")]
    Trap,
    #[error("is still running at the step limit of {0} instructions")]
    StepLimit(u64),
    #[error(
        "loops for ever: nothing changes from one round to the next, and no other thread goes on"
    )]
    EndlessLoop,
    #[error("prints past the limit of {0} bytes of `printf` output")]
    OutputLimit(usize),
    #[error("reaches an unsupported instruction: {0}")]
    Unsupported(String),
}

/// Where a value that nobody set came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnsetSource {
    #[error("shared memory that was never written")]
    Shared,
    #[error("local memory that was never written")]
    Local,
    #[error("from a lane that takes no part in the shuffle")]
    Lane,
}

/// `threadIdx` and `blockIdx`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreadId {
    pub thread: [u32; 3],
    pub block: [u32; 3],
}

impl fmt::Display for ThreadId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |index: [u32; 3]| match index {
            [x, 0, 0] => format!("{x}"),
            [x, y, 0] => format!("({x}, {y})"),
            [x, y, z] => format!("({x}, {y}, {z})"),
        };
        write!(
            formatter,
            "thread {} of block {}",
            text(self.thread),
            text(self.block)
        )
    }
}

/// An instruction, and the source that it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file and the line, if the PTX was compiled with `-lineinfo`.
    pub source: Option<(String, u32)>,
    pub ptx_line: u32,
    pub instruction: String,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Some((file, line)) => write!(formatter, "{file}:{line}"),
            None => write!(formatter, "PTX line {}", self.ptx_line),
        }
    }
}

/// A fault on its way up to the scheduler, which knows the warp and the instruction.
pub(crate) struct Stop {
    pub lane: usize,
    pub kind: FaultKind,
    /// The operation to blame, if it is not the one that is running.
    pub blame: Option<u32>,
}

pub(crate) type Outcome<T = ()> = Result<T, Box<Stop>>;

#[cold]
pub(crate) fn stop(lane: usize, kind: FaultKind) -> Box<Stop> {
    Box::new(Stop {
        lane,
        kind,
        blame: None,
    })
}

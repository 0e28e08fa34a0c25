//! Why valid IR may have no PTX.

use warpcc_ir::SourcePosition;
use warpcc_target::{Arch, PtxVersion};

/// A reason for which the back end refuses a module, and where it lies.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
pub struct Error {
    pub kind: ErrorKind,
    /// The mangled name of the function or variable at fault, or empty if the options are.
    pub symbol: String,
    /// The source text at fault, if the IR knows it.
    pub position: Option<SourcePosition>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ErrorKind {
    #[error("unsupported: {0}")]
    Unsupported(String),
    #[error("{what} needs sm_{needed} or later, but the target is {arch}")]
    NeedsNewerArch {
        what: &'static str,
        needed: u32,
        arch: Arch,
    },
    #[error("{arch} needs PTX {} or later, but `--ptx-version` is {asked}", arch.lowest_ptx_version())]
    PtxVersionTooOld { asked: PtxVersion, arch: Arch },
    #[error("this code needs PTX {needed} or later, but `--ptx-version` is {asked}")]
    NeedsNewerPtx {
        needed: PtxVersion,
        asked: PtxVersion,
    },
    #[error(
        "the kernel uses {bytes} bytes of static shared memory, and the limit is {limit}; \
         more has to be `extern __shared__`"
    )]
    TooMuchSharedMemory { bytes: u64, limit: u64 },
    #[error("the kernel's parameters take {bytes} bytes, and the limit is {limit}")]
    ParametersTooLarge { bytes: u64, limit: u64 },
    #[error("the module uses {bytes} bytes of constant memory, and the limit is {limit}")]
    TooMuchConstantMemory { bytes: u64, limit: u64 },
    #[error("PTX cannot spell the name `{0}`, which other code needs to find it by")]
    UnspellableName(String),
    #[error("device code cannot write to {0}")]
    ReadOnlyMemory(&'static str),
    #[error("in inline assembly: {0}")]
    InlineAsm(String),
}

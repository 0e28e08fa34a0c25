//! What the user can ask of the back end.

use warpcc_target::{Arch, PtxVersion};

/// The choices that shape the PTX. The default is nvcc's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub arch: Arch,
    /// The `.version` to write, in place of the lowest that the code allows.
    pub ptx_version: Option<PtxVersion>,
    /// `-fmad`: whether operations that carry `contract` may fuse, here or in ptxas.
    pub fmad: bool,
    /// `-ftz`: whether `float` arithmetic treats denormal numbers as zero in every function.
    pub flush_denormals: bool,
    pub division: Division,
    /// `-prec-sqrt`
    pub precise_sqrt: bool,
    /// `-lineinfo` and `-G`: a `.loc` says where each instruction came from.
    pub line_info: bool,
    /// `-maxrregcount`, for the kernels that have no launch bounds of their own.
    pub max_registers: Option<u32>,
    /// `-rdc`: other modules may call this one's functions and name its variables.
    pub relocatable: bool,
    /// The most threads to use on a large module. The output does not depend on it.
    pub threads: usize,
}

/// How a `float` division is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Division {
    /// Correctly rounded.
    Precise,
    /// `-prec-div=false`: within 2 units in the last place, over the full range.
    Full,
    /// `--use_fast_math`: the same, for divisors below 2^126.
    Approximate,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            arch: Arch::default(),
            ptx_version: None,
            fmad: true,
            flush_denormals: false,
            division: Division::Precise,
            precise_sqrt: true,
            line_info: false,
            max_registers: None,
            relocatable: false,
            threads: 1,
        }
    }
}

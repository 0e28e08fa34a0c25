//! What a launch is given, and what it gives back.

use crate::{Counts, Place};

/// `kernel<<<grid, block, shared_bytes>>>(arguments)`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch {
    /// The kernel's name in the PTX, which is mangled unless it is `extern "C"`.
    pub kernel: String,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// The size of dynamic shared memory.
    pub shared_bytes: u32,
    /// The bytes of each parameter.
    pub arguments: Vec<Vec<u8>>,
}

impl Launch {
    pub fn new(kernel: impl Into<String>, grid: [u32; 3], block: [u32; 3]) -> Self {
        Self {
            kernel: kernel.into(),
            grid,
            block,
            shared_bytes: 0,
            arguments: Vec::new(),
        }
    }

    #[must_use]
    pub fn argument(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.arguments.push(bytes.into());
        self
    }
}

/// How to run a launch. Addresses, barriers and warp masks are always checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub check_races: bool,
    /// Whether using a value from unset shared or local memory is a fault.
    pub check_unset: bool,
    /// How many instructions the warps may run without any block coming to an end.
    pub step_limit: u64,
    pub approximations: Bias,
    /// Whether to fill [`Report::profile`].
    pub profile: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            check_races: true,
            check_unset: true,
            step_limit: 50_000_000,
            approximations: Bias::Nearest,
            profile: false,
        }
    }
}

/// Where the result of an `.approx` instruction lies within the error that PTX allows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bias {
    /// Correctly rounded.
    Nearest,
    /// The least value allowed.
    Lowest,
    /// The greatest value allowed.
    Highest,
}

/// What a finished launch did.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Instructions run, each counted once for every thread that reached it.
    pub thread_instructions: u64,
    /// The counts of each instruction that ran.
    pub profile: Vec<(Place, Counts)>,
}

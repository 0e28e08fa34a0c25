//! What a launch is given, and what it gives back.

use warpcc_ptx::{Directive, Function};
use warpcc_sim_decode::Program;

use crate::{Counts, Error, Place};

/// The most shared memory that any GPU gives one block.
const SHARED_LIMIT: u64 = 227 * 1024;
/// The most bytes that a kernel's parameters may take.
const PARAMETER_LIMIT: u64 = 32764;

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

    /// Refuses what no GPU would self.
    pub(crate) fn check_shape(&self, kernel: &Function, program: &Program) -> Result<(), String> {
        let threads = volume(&self.block);
        if !(1..=1024).contains(&threads) || self.block[2] > 64 {
            return Err(format!(
                "a block has 1 to 1024 threads and is at most 64 deep, not {:?}",
                self.block
            ));
        }
        if self
            .grid
            .iter()
            .zip([i32::MAX as u32, 65535, 65535])
            .any(|(&size, limit)| size == 0 || size > limit)
        {
            return Err(format!(
                "a grid is 1 to 2^31 - 1 blocks wide, and 1 to 65535 high and deep, not {:?}",
                self.grid
            ));
        }
        kernel
            .directives
            .iter()
            .try_for_each(|directive| check_block(self.block, directive))?;
        if program
            .parameters
            .last()
            .is_some_and(|last| last.end > PARAMETER_LIMIT)
        {
            return Err(format!(
                "a kernel's parameters take at most {PARAMETER_LIMIT} bytes"
            ));
        }
        let shared = program
            .shared
            .iter()
            .fold(u64::from(self.shared_bytes), |total, (_, size)| {
                total.saturating_add(*size)
            });
        if shared > SHARED_LIMIT {
            return Err(format!(
                "a block has at most {SHARED_LIMIT} bytes of shared memory, not {shared}"
            ));
        }
        Ok(())
    }

    /// The arguments, laid out as the kernel expects them.
    pub(crate) fn parameters(&self, program: &Program) -> Result<Vec<u8>, Error> {
        let kernel = self.kernel.clone();
        if self.arguments.len() != program.parameters.len() {
            return Err(Error::ArgumentCount {
                kernel,
                expected: program.parameters.len(),
                given: self.arguments.len(),
            });
        }
        let mut bytes = Vec::new();
        for (index, (argument, range)) in self.arguments.iter().zip(&program.parameters).enumerate()
        {
            let expected = range.end - range.start;
            if argument.len() as u64 != expected {
                return Err(Error::ArgumentSize {
                    kernel,
                    index,
                    expected,
                    given: argument.len(),
                });
            }
            bytes.resize(range.start as usize, 0);
            bytes.extend_from_slice(argument);
        }
        Ok(bytes)
    }
}

fn volume(sizes: &[u32]) -> u64 {
    sizes
        .iter()
        .fold(1, |volume, &size| volume.saturating_mul(size.into()))
}

/// `.maxntid` bounds the number of threads, while `.reqntid` fixes each dimension.
fn check_block(block: [u32; 3], directive: &Directive) -> Result<(), String> {
    let shape: [u32; 3] =
        std::array::from_fn(|axis| directive.values.get(axis).copied().unwrap_or(1));
    match directive.name.as_str() {
        "maxntid" if volume(&block) > volume(&shape) => Err(format!(
            "the kernel allows at most {} threads in a block",
            volume(&shape)
        )),
        "reqntid" if block != shape => Err(format!(
            "the kernel needs blocks of {shape:?}, not {block:?}"
        )),
        _ => Ok(()),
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

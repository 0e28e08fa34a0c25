//! Compiles CUDA C++ to PTX, with no CUDA toolkit, LLVM or host compiler.
//!
//! ```
//! use warpcc::{Options, Source};
//!
//! let source = Source::new(
//!     "scale.cu",
//!     "__global__ void scale(float* x, float by) { x[threadIdx.x] *= by; }",
//! );
//! let options = Options { arch: "sm_90".parse()?, ..Options::default() };
//! let compiled = warpcc::compile(source, &options)?;
//! assert_eq!(compiled.kernels[0].name, "_Z5scalePff");
//! assert!(compiled.ptx.contains(".target sm_90"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The library is thread-safe, and never prints or exits. [`Build`] is for build scripts, and
//! [`Unit`] runs the stages one by one. The command line's dependencies are behind the default
//! feature `cli`.

mod build;
mod diagnostic;
#[cfg(feature = "flags")]
pub mod flags;
mod options;
mod output;
mod source;
mod stack;
mod unit;

pub use build::{Build, BuildError};
pub use diagnostic::{CompileError, Diagnostic, Location, Note, Severity};
pub use options::{Division, Options};
pub use output::replace_file;
pub use source::{Language, Source};
pub use stack::{on_large_stack, try_on_large_stack};
pub use unit::{Compilation, Kernel, Listing, Unit, demangle};
pub use warpcc_lower::{Dialect, MacroOption, Standard};
pub use warpcc_opt::OptLevel;
pub use warpcc_target::{Arch, DataModel, PtxVersion};
pub use {warpcc_ir as ir, warpcc_opt as opt};

/// The CUDA release whose language and macros we follow, as major, minor and build.
pub const CUDA_RELEASE: (u32, u32, u32) = (13, 0, 88);

/// Compiles a file, given by its path, or a [`Source`] in memory.
pub fn compile(source: impl Into<Source>, options: &Options) -> Result<Compilation, CompileError> {
    let source = source.into();
    try_on_large_stack(|| {
        let mut unit = Unit::read(&source, options)?;
        unit.optimize()?;
        unit.emit()
    })
}

//! Launches written as text, and what it takes to run them: buffers, `.npy` files and reports.
//!
//! ```
//! use warpcc_launch::{Script, simulate};
//!
//! let ptx = ".version 7.0 .target sm_80 .address_size 64
//!     .entry count(.param .u64 total) {
//!         .reg .b64 pointer;
//!         ld.param.u64 pointer, [total];
//!         red.add.u32 [pointer], 1;
//!     }";
//! let script: Script = "count<<<3, 50>>>(total = u32[1])".parse()?;
//! let buffers = simulate(ptx, &script, &Default::default())?.buffers;
//! assert_eq!(buffers["total"].to_string(), "u32[1] = 150");
//! # Ok::<(), warpcc_launch::Error>(())
//! ```

mod arguments;
mod array;
mod backend;
mod fault;
mod names;
mod npy;
mod parser;
mod profile;
mod script;
mod session;
mod simulation;
mod sources;
mod trace;

use std::path::PathBuf;

pub use array::{Array, Element, Mismatch, Number, Tolerance};
pub use backend::{Backend, Simulator};
pub use fault::describe_fault;
pub use names::demangle_quoted;
pub use profile::Profile;
pub use script::Script;
pub use session::Session;
pub use simulation::{Buffers, Simulation, first_difference, simulate};
pub use sources::SourceLines;
pub use trace::{Subject, Tracer};

/// Why launches could not be read or run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read the launch: expected {expected} at `{found}`")]
    Syntax { expected: String, found: String },
    /// The launch does not fit the module.
    #[error("{0}")]
    Launch(String),
    #[error("cannot read {}: {cause}", .path.display())]
    File {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error("cannot read the PTX: {0}")]
    Ptx(#[from] warpcc_ptx_parser::ParseError),
    #[error(transparent)]
    Simulator(#[from] warpcc_sim::Error),
    #[cfg(feature = "gpu")]
    #[error(transparent)]
    Gpu(#[from] warpcc_toolkit::GpuError),
}

#[cfg(test)]
mod tests;

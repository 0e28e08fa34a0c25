//! Finds and runs the programs that warpcc can work beside but never needs: ptxas, nvcc and clang.
//!
//! [`Program::find`] gives a [`Tool`] to run. `Gpu`, behind the feature `gpu`, launches kernels through the driver.

mod find;
#[cfg(feature = "gpu")]
mod gpu;
#[cfg(unix)]
mod process_group;
mod ptxas;
mod sass;
mod tool;

pub use find::Program;
#[cfg(feature = "gpu")]
pub use gpu::{Gpu, GpuError, LoadedModule};
pub use ptxas::{Assembly, KernelResources};
pub use tool::{Finished, Tool, ToolError};

//! Finds and runs the programs that warpcc can work beside but never needs: ptxas, nvcc and clang.

mod find;
mod ptxas;
mod sass;
mod tool;

pub use find::Program;
pub use ptxas::{Assembly, KernelResources};
pub use tool::{Finished, Tool, ToolError};

//! Random kernels as a referee of the whole compiler.
//!
//! Each kernel is free of races and undefined behaviour by construction, so under `-fmad=false` it
//! has one right answer. It must give that answer in the simulator at every optimisation level,
//! after passes in a random order, and from nvcc's PTX. A kernel that does not is shrunk, and the
//! pass at fault is found by bisection. Csmith does the same for C (Yang and others, 2011).

mod check;
mod execute;
mod generator;
mod grammar;
mod piece;

pub use check::{Checker, Failure, Variant};
pub use generator::RandomKernel;

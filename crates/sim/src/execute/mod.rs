//! What each kind of operation does to the machine.

mod access;
pub mod asynchronous;
pub mod barrier;
pub mod call;
pub mod collective;
mod compute;
mod image;
mod matrix;
mod memory_barrier;
mod runtime;

//! What each kind of operation does to the machine.

mod access;
pub mod asynchronous;
pub mod barrier;
pub mod call;
pub mod collective;
mod compute;
pub mod image;
mod matrix;
mod runtime;

//! Decodes one kernel of a PTX module into a [`Program`] for the simulator.
//!
//! All that can be decided before a kernel runs is decided here, once: modifiers become enums,
//! registers and constants become numbered slots, names become addresses, and a compound
//! instruction becomes a few simple operations. An instruction that we cannot run is an error
//! only for a thread that reaches it.
//!
//! This is a crate of its own because it need not be optimised, while the simulator must be.

pub mod address;
mod control_flow;
mod decoder;
mod linker;
mod operands;
mod program;
mod scalar;
mod select;
mod symbols;

pub use linker::decode;
pub use program::*;
pub use scalar::*;
pub use symbols::Symbols;

//! Which accesses can touch the same bytes. What barriers and calls add to that is in `gpu_rules`.

mod address;
mod alias;
mod origins;
mod ssa;

pub use address::{Address, Term, Widening};
pub use alias::{Aliases, Footprint, Overlap};
pub(crate) use alias::{read_pointer, written_pointer};
pub use ssa::{MemorySsa, MemoryState};

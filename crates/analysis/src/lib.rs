//! Analyses of the IR: what passes know about a function before they change it.
//!
//! An analysis never edits a function. Its result is a plain table of ids that borrows nothing, so
//! a pass may go on reading it while it edits; [`Analyses`] keeps the result until a pass reports
//! a change that spoils it. Every analysis can print itself, for tests and for students.
//!
//! [`gpu_rules`] is where a pass asks what thousands of threads forbid it to do.

mod cache;
mod call_graph;
mod control;
mod divergence;
mod evolution;
pub mod gpu_rules;
mod listing;
mod liveness;
mod memory;
mod pressure;
mod sparse_table;
mod values;

pub use cache::{Analyses, Analysis, CacheCounts, Changed, Printable};
pub use call_graph::CallGraph;
pub use control::{
    BlockFrequencies, DominanceFrontiers, FrontierSearch, Loop, Loops, PostDominatorTree,
    is_defined_above, starts_cycle,
};
pub use divergence::{Cause, Divergence};
pub use evolution::{
    Atom, Dependence, Evolution, ExitTest, Expander, Monomial, Polynomial, Recurrence, TripCount,
};
pub use listing::Listing;
pub use liveness::Liveness;
pub use memory::{Address, Aliases, Footprint, MemorySsa, MemoryState, Overlap, Term, Widening};
pub use pressure::{RegisterPressure, registers_of};
pub use values::{KnownBits, LazyValues, Point, Range, conditions, known_bits, register_range};
pub use warpcc_ir::DominatorTree;

/// The function analyses of this crate, for `print<NAME>`.
pub const PRINTABLE: &[Printable] = &[
    Printable::of::<DominatorTree>(),
    Printable::of::<PostDominatorTree>(),
    Printable::of::<DominanceFrontiers>(),
    Printable::of::<Loops>(),
    Printable::of::<evolution::EvolutionReport>(),
    Printable::of::<evolution::DependenceReport>(),
    Printable::of::<BlockFrequencies>(),
    Printable::of::<Aliases>(),
    Printable::of::<MemorySsa>(),
    Printable::of::<values::RangesReport>(),
    Printable::of::<Divergence>(),
    Printable::of::<Liveness>(),
    Printable::of::<RegisterPressure>(),
    Printable::of::<values::KnownBitsReport>(),
];

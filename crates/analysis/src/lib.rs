//! Analyses of the IR: what passes know about a function before they change it.
//!
//! An analysis never edits a function. Its result is a plain table of ids that borrows nothing, so
//! a pass may go on reading it while it edits; [`Analyses`] keeps the result until a pass reports
//! a change that spoils it. Every analysis can print itself, for tests and for students.

mod cache;
mod call_graph;
mod control;
mod listing;

pub use cache::{Analyses, Analysis, CacheCounts, Changed, Printable};
pub use call_graph::CallGraph;
pub use control::{DominanceFrontiers, Loop, Loops, PostDominatorTree};
pub use listing::Listing;
pub use warpcc_ir::DominatorTree;

/// The function analyses of this crate, for `print<NAME>`.
pub const PRINTABLE: &[Printable] = &[
    Printable::of::<DominatorTree>(),
    Printable::of::<PostDominatorTree>(),
    Printable::of::<DominanceFrontiers>(),
    Printable::of::<Loops>(),
];

//! Tools that several passes share.

pub mod pointers;
mod ssa_updater;

pub use ssa_updater::SsaUpdater;

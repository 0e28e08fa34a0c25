//! Tools that several passes share.

pub mod loop_phis;
pub mod pointers;
mod ssa_updater;

pub use ssa_updater::SsaUpdater;

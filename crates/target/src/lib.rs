//! What we compile for: the GPU architecture, and the host whose data model device code shares.

mod arch;
mod host;
mod occupancy;

pub use arch::{Arch, PtxVersion, UnknownArch, Variant};
pub use host::{DataModel, TRIPLE};
pub use occupancy::{Limiter, Occupancy, Usage};
pub use target_lexicon::Triple;

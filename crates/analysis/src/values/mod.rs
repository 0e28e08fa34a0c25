//! What can be said of an integer without knowing it: which of its bits are fixed, and what range
//! it lies in.
//!
//! A fact holds of every value but poison, so an operation that promises not to wrap is taken at
//! its word, and nothing is learnt through `freeze`.

mod hardware;
mod known_bits;
mod range;
mod range_arithmetic;

pub use hardware::register_range;
pub(crate) use known_bits::KnownBitsReport;
pub use known_bits::{KnownBits, known_bits};
pub use range::Range;

//! What can be said of an integer without knowing it: which of its bits are fixed, and what range
//! it lies in.
//!
//! A fact holds of every value but poison, so an operation that promises not to wrap is taken at
//! its word, and nothing is learnt through `freeze`.

pub mod conditions;
mod facts;
mod hardware;
mod known_bits;
mod lazy;
mod range;
mod range_arithmetic;

pub use hardware::register_range;
pub(crate) use known_bits::KnownBitsReport;
pub use known_bits::{KnownBits, known_bits};
pub(crate) use lazy::RangesReport;
pub use lazy::{LazyValues, Point};
pub use range::Range;

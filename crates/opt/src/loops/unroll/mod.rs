//! Unrolling: several copies of a loop's body in a row.
//!
//! On a GPU it saves more than the test. Copies with constant indices let a local array become
//! registers, and the loads of several iterations can be on their way at once.

pub mod full;
pub mod jam;
pub mod partial;
pub mod vectorize;

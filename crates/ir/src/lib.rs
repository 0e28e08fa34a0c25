//! The intermediate representation of warpcc.

//! The PTX back end of warpcc.

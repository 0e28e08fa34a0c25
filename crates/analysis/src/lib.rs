//! Analyses of the IR of warpcc.

//! The pass manager and the optimisation passes of warpcc.

//! The built-in CUDA and C++ headers of warpcc.

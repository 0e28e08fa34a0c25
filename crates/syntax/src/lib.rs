//! The CUDA C++ parser of warpcc.

//! The CUDA C++ preprocessor of warpcc.

//! Lowers checked CUDA C++ to the IR of warpcc.

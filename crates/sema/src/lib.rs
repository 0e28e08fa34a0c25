//! Names, types, overloads, templates and constants of CUDA C++.

pub mod program;

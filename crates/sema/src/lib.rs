//! Names, types, overloads, templates and constants of CUDA C++.

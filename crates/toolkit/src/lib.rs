//! Finds and runs ptxas and nvcc, and launches kernels on a GPU.

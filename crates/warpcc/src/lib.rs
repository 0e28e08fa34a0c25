//! A CUDA-to-PTX compiler that needs no toolkit.

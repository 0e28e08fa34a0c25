// cuBLAS runs on the host, but its header brings in types that kernels use.
#pragma once
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <stdint.h>

#define CUBLAS_V2_H_
#define CUBLAS_API_H_

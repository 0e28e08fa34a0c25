// cuSPARSE runs on the host, but its header brings in types that kernels use.
#pragma once
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <stdint.h>

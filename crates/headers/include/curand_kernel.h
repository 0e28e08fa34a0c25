// cuRAND's device API. The generators give the same sequences as NVIDIA's.
#pragma once
#include <curand.h>
#include <warpcc/random/distributions.h>

#define CURAND_KERNEL_H_
#define CURAND_2POW32_INV 0x1p-32f
#define CURAND_2POW32_INV_DOUBLE 0x1p-32
#define CURAND_2POW53_INV_DOUBLE 0x1p-53

typedef curandStateXORWOW curandState;
typedef curandStateXORWOW curandState_t;

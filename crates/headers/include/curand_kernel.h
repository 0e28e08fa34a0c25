// cuRAND's device API. The generators give the same sequences as NVIDIA's.
#pragma once
#include <curand.h>
#include <warpcc/random/distributions.h>

#define CURAND_KERNEL_H_

typedef curandStateXORWOW curandState;
typedef curandStateXORWOW curandState_t;

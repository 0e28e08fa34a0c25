// The element types of cuFFT, for the kernels that work on its data.
#pragma once
#include <cuComplex.h>

#define _CUFFT_H_

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
typedef int cufftHandle;

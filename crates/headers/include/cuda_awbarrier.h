// A barrier whose arrival and wait are apart.
#pragma once
#include <cuda_awbarrier_primitives.h>

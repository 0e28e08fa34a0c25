// A part of the prelude that programs also include by name.
#pragma once
#include <cuda_runtime.h>

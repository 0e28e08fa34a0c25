// The part of <stdlib.h> that device code can use.
#pragma once
#include <warpcc/device/integer.h>
#include <warpcc/device/runtime.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define alloca(size) __builtin_alloca(size)

namespace std {
using ::free;
using ::labs;
using ::llabs;
using ::malloc;
}

// The part of <stdlib.h> that device code can use.
#pragma once
#include <warpcc/device/integer.h>
#include <warpcc/device/runtime.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define alloca(size) __builtin_alloca(size)

// Declared for their result types, which a launch may deduce template arguments from.
__host__ int atoi(const char* text);
__host__ long atol(const char* text);
__host__ long long atoll(const char* text);
__host__ double atof(const char* text);
__host__ int rand();

namespace std {
using ::atof;
using ::atoi;
using ::atol;
using ::atoll;
using ::free;
using ::labs;
using ::llabs;
using ::malloc;
using ::rand;
}

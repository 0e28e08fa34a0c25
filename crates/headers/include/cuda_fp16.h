// __half and __half2: IEEE 754 binary16.
#pragma once
#include <warpcc/half/arithmetic.h>

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

namespace __warpcc {
float half_to_float(unsigned short bits) { return (float)__builtin_bit_cast(_Float16, bits); }
unsigned short float_to_half(float x) { return __builtin_bit_cast(unsigned short, (_Float16)x); }
unsigned short double_to_half(double x) { return __builtin_bit_cast(unsigned short, (_Float16)x); }
}

WARPCC_HALF_DECLARATIONS(__half, half)
WARPCC_HALF_TYPES(__half, __half2, half, __nv_bfloat16)
WARPCC_HALF_MOVES(__half, __half2, half)
WARPCC_HALF_CONVERSIONS(__half, __half2, half, "f16", 500, false)

typedef __half half;
typedef __half2 half2;
typedef __half nv_half;
typedef __half2 nv_half2;
typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

namespace __warpcc {
_Float16 comparable(__half x) { return __builtin_bit_cast(_Float16, x.__x); }

// No quotient of two halves leaves the normal floats, so one correction makes it round rightly.
float divide_halves(float a, float b) {
    float rough = a * reciprocal(b);
    return is_ordinary(rough) ? quotient(a, b) : rough;
}
}

__half __hdiv(__half a, __half b) { return __float2half(__warpcc::divide_halves(a, b)); }

WARPCC_HALF_ARITHMETIC(__half, __half2, "f16", 530, 530, 530)
WARPCC_HALF_COMPARISONS(__half, __half2, _Float16, 0x7c00)
WARPCC_HALF_FUNCTIONS(__half, __half2)
WARPCC_HALF_ATOMICS(__half, __half2, "f16", 700, 600)

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

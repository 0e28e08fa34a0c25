// __nv_bfloat16 and __nv_bfloat162: the upper half of a float.
#pragma once
#include <cuda_fp16.h>
#include <warpcc/ptx.h>

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

namespace __warpcc {
float bfloat16_to_float(unsigned short bits) { return __builtin_bit_cast(float, (unsigned)bits << 16); }

unsigned short float_to_bfloat16(float x) {
#if __CUDA_ARCH__ >= 800
    return __builtin_bit_cast(unsigned short, (__bf16)x);
#else
    unsigned bits = __builtin_bit_cast(unsigned, x);
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
}

unsigned short double_to_bfloat16(double x) {
#if __CUDA_ARCH__ >= 900
    return __builtin_bit_cast(unsigned short, (__bf16)x);
#else
    return float_to_bfloat16((float)x == x ? (float)x : odd_of(__double2float_rd(x), __double2float_ru(x)));
#endif
}

WARPCC_PTX2(f32, divide_full_range, f32, "div.full.f32")
}

WARPCC_HALF_DECLARATIONS(__nv_bfloat16, bfloat16)
WARPCC_HALF_TYPES(__nv_bfloat16, __nv_bfloat162, bfloat16, __half)
WARPCC_HALF_MOVES(__nv_bfloat16, __nv_bfloat162, bfloat16)
WARPCC_HALF_CONVERSIONS(__nv_bfloat16, __nv_bfloat162, bfloat16, "bf16", 900, true)

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

namespace __warpcc {
float comparable(__nv_bfloat16 x) { return bfloat16_to_float(x.__x); }
}

// An error of 2 ULP in float cannot carry a quotient of 8-bit numbers across a rounding boundary.
__nv_bfloat16 __hdiv(__nv_bfloat16 a, __nv_bfloat16 b) { return __float2bfloat16(__warpcc::divide_full_range(a, b)); }

// No target saturates this type in hardware.
#define WARPCC_NEVER 1000000

WARPCC_HALF_ARITHMETIC(__nv_bfloat16, __nv_bfloat162, "bf16", 900, 800, WARPCC_NEVER)
WARPCC_HALF_COMPARISONS(__nv_bfloat16, __nv_bfloat162, float, 0x7f80)
WARPCC_HALF_FUNCTIONS(__nv_bfloat16, __nv_bfloat162)
WARPCC_HALF_ATOMICS(__nv_bfloat16, __nv_bfloat162, "bf16", 900, 900)

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

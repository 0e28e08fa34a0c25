// Conversions to and from the 16-bit floating-point types, in each rounding mode.
//
// They go through float. A float holds every 16-bit value, and rounding twice in one direction is
// the same as rounding once. Rounding twice to nearest is not, so there the first step rounds to odd.
#pragma once
#include <warpcc/half/type.h>
#include <warpcc/ptx.h>

namespace __warpcc {
// Given a value rounded down and up, the one with an odd last bit, unless they are equal.
float odd_of(float down, float up) { return __builtin_bit_cast(unsigned, down) & 1 ? down : up; }

// The 16-bit value `step` places above `nearest`, where the step is -1, 0 or 1.
unsigned short step_half(unsigned short nearest, int step) { return nearest + (nearest & 0x8000 ? -step : step); }
}

#define WARPCC_HALF_TO_INTEGERS(H, name, mode)                                                                      \
    int __##name##2int_##mode(H x) { return __float2int_##mode(__##name##2float(x)); }                              \
    unsigned __##name##2uint_##mode(H x) { return __float2uint_##mode(__##name##2float(x)); }                       \
    long long __##name##2ll_##mode(H x) { return __float2ll_##mode(__##name##2float(x)); }                          \
    unsigned long long __##name##2ull_##mode(H x) { return __float2ull_##mode(__##name##2float(x)); }               \
    short __##name##2short_##mode(H x) { return (short)max(-32768, min(__##name##2int_##mode(x), 32767)); }         \
    unsigned short __##name##2ushort_##mode(H x) { return (unsigned short)min(__##name##2uint_##mode(x), 65535u); } \
    H __short2##name##_##mode(short x) { return __float2##name##_##mode(x); }                                       \
    H __ushort2##name##_##mode(unsigned short x) { return __float2##name##_##mode(x); }

// Every integer too large for a float is also too large for __half, which makes `odd` needless there.
#define WARPCC_HALF_FROM_INTEGER(H, name, Integer, via, odd)                                                      \
    H __##via##2##name##_rn(Integer x) {                                                                          \
        bool exact = !odd || (unsigned long long)x + (x < 0 ? 1 << 24 : 0) <= 1 << 24;                            \
        return __float2##name(exact ? (float)x : __warpcc::odd_of(__##via##2float_rd(x), __##via##2float_ru(x))); \
    }                                                                                                             \
    H __##via##2##name##_rz(Integer x) { return __float2##name##_rz(__##via##2float_rz(x)); }                     \
    H __##via##2##name##_ru(Integer x) { return __float2##name##_ru(__##via##2float_ru(x)); }                     \
    H __##via##2##name##_rd(Integer x) { return __float2##name##_rd(__##via##2float_rd(x)); }

// Targets before `since` correct the nearest value by one step where `step` says so.
#define WARPCC_HALF_DIRECTED(H, name, type, since, mode, ptx_mode, step)               \
    H __float2##name##_##mode(float x) {                                               \
        H result;                                                                      \
        if constexpr (__CUDA_ARCH__ >= since) {                                        \
            asm("cvt." #ptx_mode "." type ".f32 %0, %1;" : "=h"(result.__x) : "f"(x)); \
        } else {                                                                       \
            unsigned short bits = __warpcc::float_to_##name(x);                        \
            float nearest = __warpcc::name##_to_float(bits);                           \
            result.__x = __warpcc::step_half(bits, step);                              \
        }                                                                              \
        return result;                                                                 \
    }

#define WARPCC_HALF_CONVERSIONS(H, H2, name, type, since, odd)                                                    \
    float __##name##2float(H x) { return __warpcc::name##_to_float(x.__x); }                                      \
    H __float2##name(float x) { return __builtin_bit_cast(H, __warpcc::float_to_##name(x)); }                     \
    H __float2##name##_rn(float x) { return __builtin_bit_cast(H, __warpcc::float_to_##name(x)); }                \
    H __double2##name(double x) { return __builtin_bit_cast(H, __warpcc::double_to_##name(x)); }                  \
    WARPCC_HALF_DIRECTED(H, name, type, since, rz, rz, fabsf(nearest) <= fabsf(x) || x != x ? 0 : x < 0 ? 1 : -1) \
    WARPCC_HALF_DIRECTED(H, name, type, since, ru, rp, nearest < x ? 1 : 0)                                       \
    WARPCC_HALF_DIRECTED(H, name, type, since, rd, rm, nearest > x ? -1 : 0)                                      \
    WARPCC_HALF_TO_INTEGERS(H, name, rn)                                                                          \
    WARPCC_HALF_TO_INTEGERS(H, name, rz)                                                                          \
    WARPCC_HALF_TO_INTEGERS(H, name, ru)                                                                          \
    WARPCC_HALF_TO_INTEGERS(H, name, rd)                                                                          \
    WARPCC_HALF_FROM_INTEGER(H, name, int, int, odd)                                                              \
    WARPCC_HALF_FROM_INTEGER(H, name, unsigned, uint, odd)                                                        \
    WARPCC_HALF_FROM_INTEGER(H, name, long long, ll, odd)                                                         \
    WARPCC_HALF_FROM_INTEGER(H, name, unsigned long long, ull, odd)                                               \
    signed char __##name##2char_rz(H x) { return x; }                                                             \
    unsigned char __##name##2uchar_rz(H x) { return x; }                                                          \
    float __low2float(H2 pair) { return __warpcc::name##_to_float(pair.x.__x); }                                  \
    float __high2float(H2 pair) { return __warpcc::name##_to_float(pair.y.__x); }                                 \
    float2 __##name##22float2(H2 pair) { return {__low2float(pair), __high2float(pair)}; }                        \
    H2 __float2##name##2_rn(float x) { return __##name##2##name##2(__float2##name(x)); }                          \
    H2 __floats2##name##2_rn(float low, float high) {                                                             \
        if constexpr (__CUDA_ARCH__ >= 800) {                                                                     \
            unsigned word;                                                                                        \
            asm("cvt.rn." type "x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));                          \
            return WARPCC_PAIR(H2, word);                                                                         \
        } else {                                                                                                  \
            return H2(__float2##name(low), __float2##name(high));                                                 \
        }                                                                                                         \
    }                                                                                                             \
    H2 __float22##name##2_rn(float2 pair) { return __floats2##name##2_rn(pair.x, pair.y); }

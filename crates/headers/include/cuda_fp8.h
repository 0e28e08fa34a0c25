// The 8-bit floating-point types, which can only be stored and converted.
//
// E4M3 has 4 exponent bits, no infinity, and one NaN of each sign; its largest value is 448.
// E5M2 is the upper byte of a __half. E8M0 is a power of two, which scales a block of the others.
#pragma once
#include <cuda_bf16.h>

#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

#define WARPCC_FP8_MODES __nv_saturation_t saturation, __nv_fp8_interpretation_t format

namespace __warpcc {
// Counts the steps of the magnitude's own binade. A count that rounds up to the next binade carries by itself.
template <class T> unsigned char encode_fp8(T x, WARPCC_FP8_MODES) {
    bool e4m3 = format == __NV_E4M3;
    int fraction_bits = e4m3 ? 3 : 2, least_exponent = e4m3 ? -6 : -14, largest = e4m3 ? 0x7e : 0x7b;
    T size = lesser(magnitude(x), (T)65536);
    int exponent = greater(norm_exponent(size), least_exponent);
    int steps = (int)nearest_integer(size * power_of_two<T>(fraction_bits - exponent));
    int code = lesser(((exponent - least_exponent) << fraction_bits) + steps, largest + (saturation == __NV_NOSAT));
    return x != x ? 0x7f : code | (high_word(x) < 0 ? 0x80 : 0);
}

unsigned short decode_fp8(unsigned char code, __nv_fp8_interpretation_t format) {
    if ((code & 0x7f) > (format == __NV_E4M3 ? 0x7e : 0x7c)) return 0x7fff;
    if (format == __NV_E5M2) return code << 8;
    return float_to_half(half_to_float((code & 0x7f) << 7) * 256) | (code & 0x80) << 8;
}
}

__nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 x, WARPCC_FP8_MODES) {
#if __CUDA_ARCH__ >= 890
    if (saturation == __NV_SATFINITE) {
        unsigned short codes;
        if (format == __NV_E4M3) asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(codes) : "f"(x.y), "f"(x.x));
        else asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %2;" : "=h"(codes) : "f"(x.y), "f"(x.x));
        return codes;
    }
#endif
    return __warpcc::encode_fp8(x.x, saturation, format) | __warpcc::encode_fp8(x.y, saturation, format) << 8;
}

__half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t codes, __nv_fp8_interpretation_t format) {
#if __CUDA_ARCH__ >= 890
    unsigned word;
    if (format == __NV_E4M3) asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(word) : "h"(codes));
    else asm("cvt.rn.f16x2.e5m2x2 %0, %1;" : "=r"(word) : "h"(codes));
    return {(unsigned short)word, (unsigned short)(word >> 16)};
#else
    return {__warpcc::decode_fp8(codes & 0xff, format), __warpcc::decode_fp8(codes >> 8, format)};
#endif
}

__half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t code, __nv_fp8_interpretation_t format) {
    return {__nv_cvt_fp8x2_to_halfraw2(code, format).x};
}

__nv_fp8_storage_t __nv_cvt_float_to_fp8(float x, WARPCC_FP8_MODES) {
    return (unsigned char)__nv_cvt_float2_to_fp8x2(float2{x, 0.0f}, saturation, format);
}
__nv_fp8_storage_t __nv_cvt_double_to_fp8(double x, WARPCC_FP8_MODES) { return __warpcc::encode_fp8(x, saturation, format); }
__nv_fp8_storage_t __nv_cvt_halfraw_to_fp8(__half_raw x, WARPCC_FP8_MODES) {
    return __nv_cvt_float_to_fp8(__warpcc::half_to_float(x.x), saturation, format);
}
__nv_fp8_storage_t __nv_cvt_bfloat16raw_to_fp8(__nv_bfloat16_raw x, WARPCC_FP8_MODES) {
    return __nv_cvt_float_to_fp8(__warpcc::bfloat16_to_float(x.x), saturation, format);
}
__nv_fp8x2_storage_t __nv_cvt_double2_to_fp8x2(double2 x, WARPCC_FP8_MODES) {
    return __warpcc::encode_fp8(x.x, saturation, format) | __warpcc::encode_fp8(x.y, saturation, format) << 8;
}
__nv_fp8x2_storage_t __nv_cvt_halfraw2_to_fp8x2(__half2_raw x, WARPCC_FP8_MODES) {
    return __nv_cvt_float2_to_fp8x2(__half22float2(x), saturation, format);
}
__nv_fp8x2_storage_t __nv_cvt_bfloat16raw2_to_fp8x2(__nv_bfloat162_raw x, WARPCC_FP8_MODES) {
    return __nv_cvt_float2_to_fp8x2(__bfloat1622float2(x), saturation, format);
}

#define WARPCC_FP8_FROM(Type, From, format) \
    explicit Type(From x) : __x(__nv_cvt_float_to_fp8((float)x, __NV_SATFINITE, format)) {}
#define WARPCC_FP8_TO(To) \
    explicit operator To() const { return (To)(__half)*this; }
#define WARPCC_FP8_INTEGERS(Type, Integer, format)                                         \
    WARPCC_FP8_FROM(Type, Integer, format) WARPCC_FP8_FROM(Type, unsigned Integer, format) \
    WARPCC_FP8_TO(Integer) WARPCC_FP8_TO(unsigned Integer)

// The members of a type of four values, which it converts as two pairs.
#define WARPCC_FP8_FOUR(Four, Two)                                                        \
    __nv_fp8x4_storage_t __x;                                                             \
                                                                                          \
    Four() = default;                                                                     \
    explicit Four(float4 x) : Four(Two(float2{x.x, x.y}), Two(float2{x.z, x.w})) {}       \
    explicit Four(double4 x) : Four(Two(double2{x.x, x.y}), Two(double2{x.z, x.w})) {}    \
    explicit Four(double4_16a x) : Four(double4{x.x, x.y, x.z, x.w}) {}                   \
    explicit Four(double4_32a x) : Four(double4{x.x, x.y, x.z, x.w}) {}                   \
    explicit Four(__half2 low, __half2 high) : Four(Two(low), Two(high)) {}               \
    explicit Four(__nv_bfloat162 low, __nv_bfloat162 high) : Four(Two(low), Two(high)) {} \
    explicit Four(Two low, Two high) : __x(low.__x | (unsigned)high.__x << 16) {}         \
    explicit operator float4() const {                                                    \
        float2 low = (float2)__builtin_bit_cast(Two, (unsigned short)__x);                \
        float2 high = (float2)__builtin_bit_cast(Two, (unsigned short)(__x >> 16));       \
        return {low.x, low.y, high.x, high.y};                                            \
    }

#define WARPCC_FP8(One, Two, Four, format)                                                                          \
    struct One {                                                                                                    \
        __nv_fp8_storage_t __x;                                                                                     \
                                                                                                                    \
        One() = default;                                                                                            \
        explicit One(double x) : __x(__nv_cvt_double_to_fp8(x, __NV_SATFINITE, format)) {}                          \
        WARPCC_FP8_FROM(One, float, format)                                                                         \
        WARPCC_FP8_FROM(One, __half, format)                                                                        \
        WARPCC_FP8_FROM(One, __nv_bfloat16, format)                                                                 \
        explicit operator __half() const { return __nv_cvt_fp8_to_halfraw(__x, format); }                           \
        explicit operator float() const { return __warpcc::half_to_float(__nv_cvt_fp8_to_halfraw(__x, format).x); } \
        explicit operator double() const { return (float)*this; }                                                   \
        explicit operator __nv_bfloat16() const { return __float2bfloat16((float)*this); }                          \
        explicit operator bool() const { return (__x & 0x7f) != 0; }                                                \
        WARPCC_FP8_TO(char) WARPCC_FP8_TO(signed char) WARPCC_FP8_TO(unsigned char)                                 \
        WARPCC_FP8_INTEGERS(One, short, format)                                                                     \
        WARPCC_FP8_INTEGERS(One, int, format)                                                                       \
        WARPCC_FP8_INTEGERS(One, long, format)                                                                      \
        WARPCC_FP8_INTEGERS(One, long long, format)                                                                 \
    };                                                                                                              \
    struct Two {                                                                                                    \
        __nv_fp8x2_storage_t __x;                                                                                   \
                                                                                                                    \
        Two() = default;                                                                                            \
        explicit Two(float2 x) : __x(__nv_cvt_float2_to_fp8x2(x, __NV_SATFINITE, format)) {}                        \
        explicit Two(double2 x) : __x(__nv_cvt_double2_to_fp8x2(x, __NV_SATFINITE, format)) {}                      \
        explicit Two(__half2 x) : __x(__nv_cvt_halfraw2_to_fp8x2(x, __NV_SATFINITE, format)) {}                     \
        explicit Two(__nv_bfloat162 x) : __x(__nv_cvt_bfloat16raw2_to_fp8x2(x, __NV_SATFINITE, format)) {}          \
        explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, format); }                       \
        explicit operator float2() const { return __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, format)); }        \
    };                                                                                                              \
    struct Four {                                                                                                   \
        WARPCC_FP8_FOUR(Four, Two)                                                                                  \
    };

WARPCC_FP8(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
WARPCC_FP8(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)

#define WARPCC_SCALE_MODES __nv_saturation_t saturation, cudaRoundMode rounding

// The code is a float's exponent field, with 2^-127 at 0 and NaN at 255. Rounding is towards zero, or up.
__nv_fp8_storage_t __nv_cvt_float_to_e8m0(float x, WARPCC_SCALE_MODES) {
    unsigned size = __builtin_bit_cast(unsigned, x) & 0x7fffffff;
    if (size > 0x7f800000) return 255;
    unsigned carry = rounding == cudaRoundPosInf && size > 0x400000 ? 0x7fffff : 0;
    return min((size + carry) >> 23, saturation == __NV_SATFINITE ? 254u : 255u);
}
__nv_fp8_storage_t __nv_cvt_double_to_e8m0(double x, WARPCC_SCALE_MODES) {
    float size = rounding == cudaRoundPosInf ? __double2float_ru(fabs(x)) : __double2float_rz(fabs(x));
    return __nv_cvt_float_to_e8m0(size, saturation, rounding);
}
__nv_fp8_storage_t __nv_cvt_bfloat16raw_to_e8m0(__nv_bfloat16_raw x, WARPCC_SCALE_MODES) {
    return __nv_cvt_float_to_e8m0(__warpcc::bfloat16_to_float(x.x), saturation, rounding);
}
__nv_fp8x2_storage_t __nv_cvt_float2_to_e8m0x2(float2 x, WARPCC_SCALE_MODES) {
    return __nv_cvt_float_to_e8m0(x.x, saturation, rounding) | __nv_cvt_float_to_e8m0(x.y, saturation, rounding) << 8;
}
__nv_fp8x2_storage_t __nv_cvt_double2_to_e8m0x2(double2 x, WARPCC_SCALE_MODES) {
    return __nv_cvt_double_to_e8m0(x.x, saturation, rounding) | __nv_cvt_double_to_e8m0(x.y, saturation, rounding) << 8;
}
__nv_fp8x2_storage_t __nv_cvt_bfloat162raw_to_e8m0x2(__nv_bfloat162_raw x, WARPCC_SCALE_MODES) {
    return __nv_cvt_float2_to_e8m0x2(__bfloat1622float2(x), saturation, rounding);
}

__nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t code) {
    return {(unsigned short)(code == 0 ? 0x40 : code == 255 ? 0x7fff : code << 7)};
}
__nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t codes) {
    return {__nv_cvt_e8m0_to_bf16raw(codes & 0xff).x, __nv_cvt_e8m0_to_bf16raw(codes >> 8).x};
}

// The types round up, so that a value divided by its scale is at most 1.
#define WARPCC_SCALE_UP __NV_SATFINITE, cudaRoundPosInf
#define WARPCC_SCALE_TO(To) \
    explicit operator To() const { return (To)(__nv_bfloat16)*this; }
#define WARPCC_SCALE_INTEGERS(Integer)                                                                              \
    explicit __nv_fp8_e8m0(Integer x) : __nv_fp8_e8m0(x < 0 ? 0 - (unsigned long long)x : (unsigned long long)x) {} \
    explicit __nv_fp8_e8m0(unsigned Integer x) : __nv_fp8_e8m0(__ull2float_ru(x)) {}                                \
    WARPCC_SCALE_TO(Integer) WARPCC_SCALE_TO(unsigned Integer)

struct __nv_fp8_e8m0 {
    __nv_fp8_storage_t __x;

    __nv_fp8_e8m0() = default;
    explicit __nv_fp8_e8m0(float x) : __x(__nv_cvt_float_to_e8m0(x, WARPCC_SCALE_UP)) {}
    explicit __nv_fp8_e8m0(double x) : __x(__nv_cvt_double_to_e8m0(x, WARPCC_SCALE_UP)) {}
    explicit __nv_fp8_e8m0(__half x) : __nv_fp8_e8m0((float)x) {}
    explicit __nv_fp8_e8m0(__nv_bfloat16 x) : __nv_fp8_e8m0((float)x) {}
    explicit operator __nv_bfloat16() const { return __nv_cvt_e8m0_to_bf16raw(__x); }
    explicit operator __half() const { return __float2half((float)*this); }
    explicit operator double() const { return (float)*this; }
    explicit operator bool() const { return true; }
    WARPCC_SCALE_TO(float) WARPCC_SCALE_TO(char) WARPCC_SCALE_TO(signed char) WARPCC_SCALE_TO(unsigned char)
    WARPCC_SCALE_INTEGERS(short)
    WARPCC_SCALE_INTEGERS(int)
    WARPCC_SCALE_INTEGERS(long)
    WARPCC_SCALE_INTEGERS(long long)
};

struct __nv_fp8x2_e8m0 {
    __nv_fp8x2_storage_t __x;

    __nv_fp8x2_e8m0() = default;
    explicit __nv_fp8x2_e8m0(float2 x) : __x(__nv_cvt_float2_to_e8m0x2(x, WARPCC_SCALE_UP)) {}
    explicit __nv_fp8x2_e8m0(double2 x) : __x(__nv_cvt_double2_to_e8m0x2(x, WARPCC_SCALE_UP)) {}
    explicit __nv_fp8x2_e8m0(__half2 x) : __nv_fp8x2_e8m0(__half22float2(x)) {}
    explicit __nv_fp8x2_e8m0(__nv_bfloat162 x) : __nv_fp8x2_e8m0(__bfloat1622float2(x)) {}
    explicit operator __nv_bfloat162() const { return __nv_cvt_e8m0x2_to_bf162raw(__x); }
    explicit operator float2() const { return __bfloat1622float2(__nv_cvt_e8m0x2_to_bf162raw(__x)); }
    explicit operator __half2() const { return __float22half2_rn((float2)*this); }
};

struct __nv_fp8x4_e8m0 {
    WARPCC_FP8_FOUR(__nv_fp8x4_e8m0, __nv_fp8x2_e8m0)
};

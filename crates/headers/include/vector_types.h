// char1 to double4, their make_ functions, and dim3.
//
// Vectors of two and four elements are aligned to their size, up to 16 bytes, so that one
// instruction can load them.
#pragma once

#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__

#define WARPCC_VECTOR4(Name, T, alignment) \
    struct alignas(alignment) Name {       \
        T x, y, z, w;                      \
    };                                     \
    constexpr Name make_##Name(T x, T y, T z, T w) { return {x, y, z, w}; }

#define WARPCC_VECTORS(stem, T, alignment2, alignment4)                   \
    struct stem##1 {                                                      \
        T x;                                                              \
    };                                                                    \
    struct alignas(alignment2) stem##2 {                                  \
        T x, y;                                                           \
    };                                                                    \
    struct stem##3 {                                                      \
        T x, y, z;                                                        \
    };                                                                    \
    constexpr stem##1 make_##stem##1(T x) { return {x}; }                 \
    constexpr stem##2 make_##stem##2(T x, T y) { return {x, y}; }         \
    constexpr stem##3 make_##stem##3(T x, T y, T z) { return {x, y, z}; } \
    WARPCC_VECTOR4(stem##4, T, alignment4)

#define WARPCC_WIDE_VECTORS(stem, T)           \
    WARPCC_VECTORS(stem, T, 2 * sizeof(T), 16) \
    WARPCC_VECTOR4(stem##4_16a, T, 16)         \
    WARPCC_VECTOR4(stem##4_32a, T, 32)

WARPCC_VECTORS(char, signed char, 2, 4)
WARPCC_VECTORS(uchar, unsigned char, 2, 4)
WARPCC_VECTORS(short, short, 4, 8)
WARPCC_VECTORS(ushort, unsigned short, 4, 8)
WARPCC_VECTORS(int, int, 8, 16)
WARPCC_VECTORS(uint, unsigned, 8, 16)
WARPCC_VECTORS(float, float, 8, 16)
WARPCC_WIDE_VECTORS(long, long)
WARPCC_WIDE_VECTORS(ulong, unsigned long)
WARPCC_WIDE_VECTORS(longlong, long long)
WARPCC_WIDE_VECTORS(ulonglong, unsigned long long)
WARPCC_WIDE_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : x(width), y(height), z(depth) {}
    constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
    constexpr operator uint3() const { return uint3{x, y, z}; }
};

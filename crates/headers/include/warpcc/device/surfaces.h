// Reads and writes of surface objects. The x coordinate counts bytes.
//
// These accesses are unformatted, so only the size of the value matters: 1, 2, 4, 8 or 16 bytes.
#pragma once
#include <driver_types.h>
#include <vector_types.h>
#include <warpcc/ptx.h>

// The boundary mode is part of the opcode. It is nearly always a constant, which leaves one arm.
#define WARPCC_SURFACE_ASM(opcode, operands, outputs, ...)                                      \
    if (mode == cudaBoundaryModeTrap)                                                           \
        asm volatile(opcode ".trap " operands : WARPCC_LIST outputs : __VA_ARGS__ : "memory");  \
    else if (mode == cudaBoundaryModeClamp)                                                     \
        asm volatile(opcode ".clamp " operands : WARPCC_LIST outputs : __VA_ARGS__ : "memory"); \
    else                                                                                        \
        asm volatile(opcode ".zero " operands : WARPCC_LIST outputs : __VA_ARGS__ : "memory");

// `address1`, `address2` and `address4` are the address operand, numbered for 1, 2 and 4 data operands before it.
#define WARPCC_SURFACE_READ(geometry, address1, address2, address4, ...)                                \
    if constexpr (sizeof(T) == 1) {                                                                     \
        unsigned short bits;                                                                            \
        WARPCC_SURFACE_ASM("suld.b." geometry ".b8", "{%0}, " address1 ";", ("=h"(bits)), __VA_ARGS__)  \
        return __builtin_bit_cast(T, (unsigned char)bits);                                              \
    } else if constexpr (sizeof(T) == 2) {                                                              \
        unsigned short bits;                                                                            \
        WARPCC_SURFACE_ASM("suld.b." geometry ".b16", "{%0}, " address1 ";", ("=h"(bits)), __VA_ARGS__) \
        return __builtin_bit_cast(T, bits);                                                             \
    } else if constexpr (sizeof(T) == 4) {                                                              \
        unsigned bits;                                                                                  \
        WARPCC_SURFACE_ASM("suld.b." geometry ".b32", "{%0}, " address1 ";", ("=r"(bits)), __VA_ARGS__) \
        return __builtin_bit_cast(T, bits);                                                             \
    } else if constexpr (sizeof(T) == 8) {                                                              \
        uint2 bits;                                                                                     \
        WARPCC_SURFACE_ASM("suld.b." geometry ".v2.b32", "{%0, %1}, " address2 ";",                     \
                           ("=r"(bits.x), "=r"(bits.y)), __VA_ARGS__)                                   \
        return __builtin_bit_cast(T, bits);                                                             \
    } else {                                                                                            \
        uint4 bits;                                                                                     \
        WARPCC_SURFACE_ASM("suld.b." geometry ".v4.b32", "{%0, %1, %2, %3}, " address4 ";",             \
                           ("=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)), __VA_ARGS__)       \
        return __builtin_bit_cast(T, bits);                                                             \
    }

#define WARPCC_SURFACE_WRITE(geometry, address1, address2, address4, ...)                             \
    if constexpr (sizeof(T) == 1) {                                                                   \
        unsigned short bits = __builtin_bit_cast(unsigned char, value);                               \
        WARPCC_SURFACE_ASM("sust.b." geometry ".b8", address1 ", {%0};", (), "h"(bits), __VA_ARGS__)  \
    } else if constexpr (sizeof(T) == 2) {                                                            \
        unsigned short bits = __builtin_bit_cast(unsigned short, value);                              \
        WARPCC_SURFACE_ASM("sust.b." geometry ".b16", address1 ", {%0};", (), "h"(bits), __VA_ARGS__) \
    } else if constexpr (sizeof(T) == 4) {                                                            \
        unsigned bits = __builtin_bit_cast(unsigned, value);                                          \
        WARPCC_SURFACE_ASM("sust.b." geometry ".b32", address1 ", {%0};", (), "r"(bits), __VA_ARGS__) \
    } else if constexpr (sizeof(T) == 8) {                                                            \
        uint2 bits = __builtin_bit_cast(uint2, value);                                                \
        WARPCC_SURFACE_ASM("sust.b." geometry ".v2.b32", address2 ", {%0, %1};", (),                  \
                           "r"(bits.x), "r"(bits.y), __VA_ARGS__)                                     \
    } else {                                                                                          \
        uint4 bits = __builtin_bit_cast(uint4, value);                                                \
        WARPCC_SURFACE_ASM("sust.b." geometry ".v4.b32", address4 ", {%0, %1, %2, %3};", (),          \
                           "r"(bits.x), "r"(bits.y), "r"(bits.z), "r"(bits.w), __VA_ARGS__)           \
    }

#define WARPCC_SURFACE(name, parameters, arguments, ...)                           \
    template <class T>                                                             \
    T name##read(cudaSurfaceObject_t surface, WARPCC_LIST parameters,              \
                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {            \
        WARPCC_SURFACE_READ(__VA_ARGS__)                                           \
    }                                                                              \
    template <class T>                                                             \
    void name##read(T* value, cudaSurfaceObject_t surface, WARPCC_LIST parameters, \
                    cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {         \
        *value = name##read<T>(surface, WARPCC_LIST arguments, mode);              \
    }                                                                              \
    template <class T>                                                             \
    void name##write(T value, cudaSurfaceObject_t surface, WARPCC_LIST parameters, \
                     cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {        \
        WARPCC_SURFACE_WRITE(__VA_ARGS__)                                          \
    }

#define WARPCC_ONE_COORDINATE "[%1, {%2}]", "[%2, {%3}]", "[%4, {%5}]", "l"(surface)
#define WARPCC_TWO_COORDINATES "[%1, {%2, %3}]", "[%2, {%3, %4}]", "[%4, {%5, %6}]", "l"(surface)
#define WARPCC_THREE_COORDINATES \
    "[%1, {%2, %3, %4, %4}]", "[%2, {%3, %4, %5, %5}]", "[%4, {%5, %6, %7, %7}]", "l"(surface)

WARPCC_SURFACE(surf1D, (int x), (x), "1d", WARPCC_ONE_COORDINATE, "r"(x))
WARPCC_SURFACE(surf2D, (int x, int y), (x, y), "2d", WARPCC_TWO_COORDINATES, "r"(x), "r"(y))
WARPCC_SURFACE(surf3D, (int x, int y, int z), (x, y, z), "3d", WARPCC_THREE_COORDINATES, "r"(x), "r"(y), "r"(z))
WARPCC_SURFACE(surf1DLayered, (int x, int layer), (x, layer), "a1d", WARPCC_TWO_COORDINATES, "r"(layer), "r"(x))
WARPCC_SURFACE(surf2DLayered, (int x, int y, int layer), (x, y, layer),
               "a2d", WARPCC_THREE_COORDINATES, "r"(layer), "r"(x), "r"(y))
WARPCC_SURFACE(surfCubemap, (int x, int y, int face), (x, y, face),
               "a2d", WARPCC_THREE_COORDINATES, "r"(face), "r"(x), "r"(y))
WARPCC_SURFACE(surfCubemapLayered, (int x, int y, int layer_face), (x, y, layer_face),
               "a2d", WARPCC_THREE_COORDINATES, "r"(layer_face), "r"(x), "r"(y))

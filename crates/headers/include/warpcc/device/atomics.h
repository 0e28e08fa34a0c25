// Atomic read-modify-write functions. All are relaxed, and each returns the old value.
//
// atomicAdd is atomic among the threads of one device, atomicAdd_block among those of one block, and
// atomicAdd_system among all processors.
#pragma once
#include <type_traits>
#include <vector_types.h>
#include <warpcc/ptx.h>

#define WARPCC_RELAXED 0
#define WARPCC_SYSTEM_SCOPE 0
#define WARPCC_DEVICE_SCOPE 1
#define WARPCC_BLOCK_SCOPE 2

#define WARPCC_ATOMIC_IN_SCOPE(T, name, operation, scope) \
    T name(T* address, T value) { return __scoped_atomic_##operation(address, value, WARPCC_RELAXED, scope); }

#define WARPCC_ATOMIC(T, name, operation)                                                    \
    WARPCC_ATOMIC_IN_SCOPE(T, name, operation, WARPCC_DEVICE_SCOPE)                          \
    WARPCC_SINCE(600) WARPCC_ATOMIC_IN_SCOPE(T, name##_block, operation, WARPCC_BLOCK_SCOPE) \
    WARPCC_SINCE(600) WARPCC_ATOMIC_IN_SCOPE(T, name##_system, operation, WARPCC_SYSTEM_SCOPE)

#define WARPCC_INTEGER_ATOMIC(name, operation) \
    WARPCC_ATOMIC(int, name, operation)        \
    WARPCC_ATOMIC(unsigned, name, operation)   \
    WARPCC_ATOMIC(unsigned long long, name, operation)

WARPCC_INTEGER_ATOMIC(atomicAdd, fetch_add)
WARPCC_ATOMIC(float, atomicAdd, fetch_add)
WARPCC_SINCE(600) WARPCC_ATOMIC(double, atomicAdd, fetch_add)
WARPCC_ATOMIC(int, atomicSub, fetch_sub)
WARPCC_ATOMIC(unsigned, atomicSub, fetch_sub)
WARPCC_INTEGER_ATOMIC(atomicExch, exchange_n)
WARPCC_INTEGER_ATOMIC(atomicMin, fetch_min)
WARPCC_ATOMIC(long long, atomicMin, fetch_min)
WARPCC_INTEGER_ATOMIC(atomicMax, fetch_max)
WARPCC_ATOMIC(long long, atomicMax, fetch_max)
WARPCC_INTEGER_ATOMIC(atomicAnd, fetch_and)
WARPCC_ATOMIC(long long, atomicAnd, fetch_and)
WARPCC_INTEGER_ATOMIC(atomicOr, fetch_or)
WARPCC_ATOMIC(long long, atomicOr, fetch_or)
WARPCC_INTEGER_ATOMIC(atomicXor, fetch_xor)
WARPCC_ATOMIC(long long, atomicXor, fetch_xor)
WARPCC_ATOMIC(unsigned, atomicInc, uinc_wrap)
WARPCC_ATOMIC(unsigned, atomicDec, udec_wrap)

#define WARPCC_COMPARE_AND_SWAP(T, name, scope)                                                                      \
    T name(T* address, T expected, T value) {                                                                        \
        __scoped_atomic_compare_exchange_n(address, &expected, value, false, WARPCC_RELAXED, WARPCC_RELAXED, scope); \
        return expected;                                                                                             \
    }

#define WARPCC_OTHER_ATOMICS(suffix, scope, ptx_scope)                                                       \
    WARPCC_COMPARE_AND_SWAP(int, atomicCAS##suffix, scope)                                                   \
    WARPCC_COMPARE_AND_SWAP(unsigned, atomicCAS##suffix, scope)                                              \
    WARPCC_COMPARE_AND_SWAP(unsigned long long, atomicCAS##suffix, scope)                                    \
    float atomicExch##suffix(float* address, float value) {                                                  \
        return __builtin_bit_cast(float, atomicExch##suffix((int*)address, __builtin_bit_cast(int, value))); \
    }                                                                                                        \
    WARPCC_SINCE(900) float2 atomicAdd##suffix(float2* address, float2 value) {                              \
        float2 old;                                                                                          \
        asm volatile("atom" ptx_scope ".add.v2.f32 {%0, %1}, [%2], {%3, %4};"                                \
                     : "=f"(old.x), "=f"(old.y)                                                              \
                     : "l"(address), "f"(value.x), "f"(value.y)                                              \
                     : "memory");                                                                            \
        return old;                                                                                          \
    }                                                                                                        \
    WARPCC_SINCE(900) float4 atomicAdd##suffix(float4* address, float4 value) {                              \
        float4 old;                                                                                          \
        asm volatile("atom" ptx_scope ".add.v4.f32 {%0, %1, %2, %3}, [%4], {%5, %6, %7, %8};"                \
                     : "=f"(old.x), "=f"(old.y), "=f"(old.z), "=f"(old.w)                                    \
                     : "l"(address), "f"(value.x), "f"(value.y), "f"(value.z), "f"(value.w)                  \
                     : "memory");                                                                            \
        return old;                                                                                          \
    }

WARPCC_OTHER_ATOMICS(, WARPCC_DEVICE_SCOPE, "")
WARPCC_OTHER_ATOMICS(_block, WARPCC_BLOCK_SCOPE, ".cta")
WARPCC_OTHER_ATOMICS(_system, WARPCC_SYSTEM_SCOPE, ".sys")

WARPCC_SINCE(700) unsigned short atomicCAS(unsigned short* address, unsigned short expected, unsigned short value) {
    unsigned short old;
    asm volatile("atom.cas.b16 %0, [%1], %2, %3;" : "=h"(old) : "l"(address), "h"(expected), "h"(value) : "memory");
    return old;
}

// Any value of 16 bytes, if it is aligned to 16, can be exchanged whole.
#define WARPCC_WIDE_ATOMICS(suffix, scope)                                                            \
    template <class T, class = std::enable_if_t<sizeof(T) == 16 && alignof(T) >= 16>>                 \
    WARPCC_SINCE(900) T atomicExch##suffix(T* address, T value) {                                     \
        unsigned __int128 bits = __builtin_bit_cast(unsigned __int128, value);                        \
        asm volatile("atom" scope ".exch.b128 %0, [%1], %0;" : "+q"(bits) : "l"(address) : "memory"); \
        return __builtin_bit_cast(T, bits);                                                           \
    }                                                                                                 \
    template <class T, class = std::enable_if_t<sizeof(T) == 16 && alignof(T) >= 16>>                 \
    WARPCC_SINCE(900) T atomicCAS##suffix(T* address, T expected, T value) {                          \
        unsigned __int128 bits = __builtin_bit_cast(unsigned __int128, expected);                     \
        asm volatile("atom" scope ".cas.b128 %0, [%1], %0, %2;"                                       \
                     : "+q"(bits)                                                                     \
                     : "l"(address), "q"(__builtin_bit_cast(unsigned __int128, value))                \
                     : "memory");                                                                     \
        return __builtin_bit_cast(T, bits);                                                           \
    }

WARPCC_WIDE_ATOMICS(, "")
WARPCC_WIDE_ATOMICS(_block, ".cta")
WARPCC_WIDE_ATOMICS(_system, ".sys")

// Arithmetic, comparisons and math functions of the 16-bit floating-point types.
//
// Where the target has no instruction, a sum or product is taken in float and rounded again. That
// gives the same result, because a float has more than twice the bits.
#pragma once
#include <warpcc/half/conversions.h>

// `scalar` and `pair` are the function's two names. `portable` computes it from the floats x and y.
#define WARPCC_HALF_BINARY(H, H2, type, scalar, pair, opcode, since, portable)                             \
    H scalar(H a, H b) {                                                                                   \
        if constexpr (__CUDA_ARCH__ >= since) {                                                            \
            asm(opcode "." type " %0, %1, %2;" : "=h"(a.__x) : "h"(a.__x), "h"(b.__x));                    \
            return a;                                                                                      \
        } else {                                                                                           \
            float x = a, y = b;                                                                            \
            return H(portable);                                                                            \
        }                                                                                                  \
    }                                                                                                      \
    H2 pair(H2 a, H2 b) {                                                                                  \
        if constexpr (__CUDA_ARCH__ >= since) {                                                            \
            unsigned word;                                                                                 \
            asm(opcode "." type "x2 %0, %1, %2;" : "=r"(word) : "r"(WARPCC_WORD(a)), "r"(WARPCC_WORD(b))); \
            return WARPCC_PAIR(H2, word);                                                                  \
        } else {                                                                                           \
            return H2(scalar(a.x, b.x), scalar(a.y, b.y));                                                 \
        }                                                                                                  \
    }

#define WARPCC_HALF_FMA(H, H2, type, suffix, opcode, since, portable)                                   \
    H __hfma##suffix(H a, H b, H c) {                                                                   \
        if constexpr (__CUDA_ARCH__ >= since) {                                                         \
            asm(opcode "." type " %0, %1, %2, %3;" : "=h"(a.__x) : "h"(a.__x), "h"(b.__x), "h"(c.__x)); \
            return a;                                                                                   \
        } else {                                                                                        \
            return H(portable);                                                                         \
        }                                                                                               \
    }                                                                                                   \
    H2 __hfma2##suffix(H2 a, H2 b, H2 c) {                                                              \
        if constexpr (__CUDA_ARCH__ >= since) {                                                         \
            unsigned word;                                                                              \
            asm(opcode "." type "x2 %0, %1, %2, %3;"                                                    \
                : "=r"(word)                                                                            \
                : "r"(WARPCC_WORD(a)), "r"(WARPCC_WORD(b)), "r"(WARPCC_WORD(c)));                       \
            return WARPCC_PAIR(H2, word);                                                               \
        } else {                                                                                        \
            return H2(__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y));                    \
        }                                                                                               \
    }

// Without .rn, ptxas may fuse a product into a sum.
#define WARPCC_HALF_OPERATION(H, H2, type, operation, symbol, since, saturating_since)                  \
    WARPCC_HALF_BINARY(H, H2, type, __h##operation, __h##operation##2, #operation, since, x symbol y)   \
    WARPCC_HALF_BINARY(H, H2, type, __h##operation##_rn, __h##operation##2_rn, #operation ".rn", since, \
                       __f##operation##_rn(x, y))                                                       \
    WARPCC_HALF_BINARY(H, H2, type, __h##operation##_sat, __h##operation##2_sat, #operation ".sat",     \
                       saturating_since, __saturatef(x symbol y))                                       \
    WARPCC_HALF_OPERATOR(H, symbol, symbol##=, __h##operation)                                          \
    WARPCC_HALF_OPERATOR(H2, symbol, symbol##=, __h##operation##2)

#define WARPCC_HALF_OPERATOR(T, symbol, assignment, function)            \
    T operator symbol(const T& a, const T& b) { return function(a, b); } \
    T& operator assignment(T& a, const T& b) { return a = function(a, b); }

#define WARPCC_HALF_STEP(T, symbol, function, one)            \
    T& operator symbol(T& x) { return x = function(x, one); } \
    T operator symbol(T& x, int) {                            \
        T old = x;                                            \
        x = function(x, one);                                 \
        return old;                                           \
    }

#define WARPCC_HALF_EXTREME(H, H2, type, extreme)                                                      \
    WARPCC_HALF_BINARY(H, H2, type, __h##extreme, __h##extreme##2, #extreme, 800, f##extreme##f(x, y)) \
    WARPCC_HALF_BINARY(H, H2, type, __h##extreme##_nan, __h##extreme##2_nan, #extreme ".NaN", 800,     \
                       x != x || y != y ? x + y : f##extreme##f(x, y))

#define WARPCC_HALF_ARITHMETIC(H, H2, type, since, fma_since, saturating_since)                              \
    WARPCC_HALF_OPERATION(H, H2, type, add, +, since, saturating_since)                                      \
    WARPCC_HALF_OPERATION(H, H2, type, sub, -, since, saturating_since)                                      \
    WARPCC_HALF_OPERATION(H, H2, type, mul, *, since, saturating_since)                                      \
    WARPCC_HALF_EXTREME(H, H2, type, min)                                                                    \
    WARPCC_HALF_EXTREME(H, H2, type, max)                                                                    \
    WARPCC_HALF_FMA(H, H2, type, , "fma.rn", fma_since, __warpcc::fma_to_odd(a, b, c))                       \
    WARPCC_HALF_FMA(H, H2, type, _sat, "fma.rn.sat", saturating_since, __saturatef(__hfma(a, b, c)))         \
    WARPCC_HALF_FMA(H, H2, type, _relu, "fma.rn.relu", 800, __hmax_nan(__hfma(a, b, c), H(0.0f)))            \
    H2 __h2div(H2 a, H2 b) { return H2(__hdiv(a.x, b.x), __hdiv(a.y, b.y)); }                                \
    H __hneg(H x) { return __builtin_bit_cast(H, (unsigned short)(x.__x ^ 0x8000)); }                        \
    H __habs(H x) { return __builtin_bit_cast(H, (unsigned short)(x.__x & 0x7fff)); }                        \
    H2 __hneg2(H2 x) { return WARPCC_PAIR(H2, WARPCC_WORD(x) ^ 0x80008000); }                                \
    H2 __habs2(H2 x) { return WARPCC_PAIR(H2, WARPCC_WORD(x) & 0x7fff7fff); }                                \
    H2 __hcmadd(H2 a, H2 b, H2 c) {                                                                          \
        return H2(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))); \
    }                                                                                                        \
    WARPCC_HALF_OPERATOR(H, /, /=, __hdiv)                                                                   \
    WARPCC_HALF_OPERATOR(H2, /, /=, __h2div)                                                                 \
    WARPCC_HALF_STEP(H, ++, __hadd, H(1.0f))                                                                 \
    WARPCC_HALF_STEP(H, --, __hsub, H(1.0f))                                                                 \
    WARPCC_HALF_STEP(H2, ++, __hadd2, H2(1.0f, 1.0f))                                                        \
    WARPCC_HALF_STEP(H2, --, __hsub2, H2(1.0f, 1.0f))                                                        \
    H operator+(const H& x) { return x; }                                                                    \
    H operator-(const H& x) { return __hneg(x); }                                                            \
    H2 operator+(const H2& x) { return x; }                                                                  \
    H2 operator-(const H2& x) { return __hneg2(x); }

namespace __warpcc {
float fma_to_odd(float a, float b, float c) { return odd_of(__fmaf_rd(a, b, c), __fmaf_ru(a, b, c)); }
}

// A pair compares to a pair of 0 and 1, to a mask, or to whether both halves hold.
#define WARPCC_HALF_COMPARISON(H, H2, Number, relation, ...)                                          \
    bool __h##relation(H a, H b) {                                                                    \
        Number x = __warpcc::comparable(a), y = __warpcc::comparable(b);                              \
        return __VA_ARGS__;                                                                           \
    }                                                                                                 \
    unsigned __h##relation##2_mask(H2 a, H2 b) {                                                      \
        return (__h##relation(a.x, b.x) ? 0xffffu : 0) | (__h##relation(a.y, b.y) ? 0xffff0000u : 0); \
    }                                                                                                 \
    H2 __h##relation##2(H2 a, H2 b) {                                                                 \
        return WARPCC_PAIR(H2, __h##relation##2_mask(a, b) & H(1.0f).__x * 0x10001u);                 \
    }                                                                                                 \
    bool __hb##relation##2(H2 a, H2 b) { return __h##relation(a.x, b.x) && __h##relation(a.y, b.y); }

#define WARPCC_HALF_RELATION(H, H2, symbol, relation)                            \
    bool operator symbol(const H& a, const H& b) { return __h##relation(a, b); } \
    bool operator symbol(const H2& a, const H2& b) { return __hb##relation##2(a, b); }

// The relations that end in u also hold when an operand is NaN.
#define WARPCC_HALF_COMPARISONS(H, H2, Number, infinity)          \
    WARPCC_HALF_COMPARISON(H, H2, Number, eq, x == y)             \
    WARPCC_HALF_COMPARISON(H, H2, Number, ne, x < y || x > y)     \
    WARPCC_HALF_COMPARISON(H, H2, Number, lt, x < y)              \
    WARPCC_HALF_COMPARISON(H, H2, Number, le, x <= y)             \
    WARPCC_HALF_COMPARISON(H, H2, Number, gt, x > y)              \
    WARPCC_HALF_COMPARISON(H, H2, Number, ge, x >= y)             \
    WARPCC_HALF_COMPARISON(H, H2, Number, equ, !(x < y || x > y)) \
    WARPCC_HALF_COMPARISON(H, H2, Number, neu, x != y)            \
    WARPCC_HALF_COMPARISON(H, H2, Number, ltu, !(x >= y))         \
    WARPCC_HALF_COMPARISON(H, H2, Number, leu, !(x > y))          \
    WARPCC_HALF_COMPARISON(H, H2, Number, gtu, !(x <= y))         \
    WARPCC_HALF_COMPARISON(H, H2, Number, geu, !(x < y))          \
    WARPCC_HALF_RELATION(H, H2, ==, eq)                           \
    WARPCC_HALF_RELATION(H, H2, !=, neu)                          \
    WARPCC_HALF_RELATION(H, H2, <, lt)                            \
    WARPCC_HALF_RELATION(H, H2, <=, le)                           \
    WARPCC_HALF_RELATION(H, H2, >, gt)                            \
    WARPCC_HALF_RELATION(H, H2, >=, ge)                           \
    bool __hisnan(H x) { return __hneu(x, x); }                   \
    H2 __hisnan2(H2 x) { return __hneu2(x, x); }                  \
    int __hisinf(H x) { return x.__x == infinity ? 1 : x.__x == (infinity | 0x8000) ? -1 : 0; }

#define WARPCC_HALF_FUNCTION(H, H2, function, in_float)  \
    H h##function(H x) { return H(in_float((float)x)); } \
    H2 h2##function(H2 x) { return H2(h##function(x.x), h##function(x.y)); }

// The fast float functions have bits to spare, except where their error is absolute.
#define WARPCC_HALF_FUNCTIONS(H, H2)                        \
    WARPCC_HALF_FUNCTION(H, H2, floor, floorf)              \
    WARPCC_HALF_FUNCTION(H, H2, ceil, ceilf)                \
    WARPCC_HALF_FUNCTION(H, H2, trunc, truncf)              \
    WARPCC_HALF_FUNCTION(H, H2, rint, rintf)                \
    WARPCC_HALF_FUNCTION(H, H2, sqrt, __warpcc::rough_sqrt) \
    WARPCC_HALF_FUNCTION(H, H2, rsqrt, rsqrtf)              \
    WARPCC_HALF_FUNCTION(H, H2, rcp, __warpcc::rough_rcp)   \
    WARPCC_HALF_FUNCTION(H, H2, exp, __expf)                \
    WARPCC_HALF_FUNCTION(H, H2, exp2, exp2f)                \
    WARPCC_HALF_FUNCTION(H, H2, exp10, __exp10f)            \
    WARPCC_HALF_FUNCTION(H, H2, log, logf)                  \
    WARPCC_HALF_FUNCTION(H, H2, log2, log2f)                \
    WARPCC_HALF_FUNCTION(H, H2, log10, log10f)              \
    WARPCC_HALF_FUNCTION(H, H2, sin, sinf)                  \
    WARPCC_HALF_FUNCTION(H, H2, cos, cosf)                  \
    WARPCC_HALF_FUNCTION(H, H2, tanh, tanhf)                \
    WARPCC_HALF_FUNCTION(H, H2, tanh_approx, __tanhf)

namespace __warpcc {
WARPCC_PTX1(f32, rough_sqrt, f32, "sqrt.approx.f32")
WARPCC_PTX1(f32, rough_rcp, f32, "rcp.approx.f32")
}

// Targets without the instruction add by compare-and-swap on the word that holds the value.
#define WARPCC_HALF_ATOMICS(H, H2, type, since, pair_since)                                                                  \
    H2 atomicAdd(H2* address, H2 value) {                                                                                    \
        unsigned old;                                                                                                        \
        if constexpr (__CUDA_ARCH__ >= pair_since) {                                                                         \
            asm volatile("atom.add.noftz." type "x2 %0, [%1], %2;"                                                           \
                         : "=r"(old)                                                                                         \
                         : "l"(address), "r"(WARPCC_WORD(value))                                                             \
                         : "memory");                                                                                        \
        } else {                                                                                                             \
            unsigned seen = *(volatile unsigned*)address;                                                                    \
            do {                                                                                                             \
                old = seen;                                                                                                  \
                seen = atomicCAS((unsigned*)address, old, WARPCC_WORD(__hadd2(WARPCC_PAIR(H2, old), value)));                \
            } while (seen != old);                                                                                           \
        }                                                                                                                    \
        return WARPCC_PAIR(H2, old);                                                                                         \
    }                                                                                                                        \
    WARPCC_SINCE(700) H atomicAdd(H* address, H value) {                                                                     \
        H old;                                                                                                               \
        if constexpr (__CUDA_ARCH__ >= since) {                                                                              \
            asm volatile("atom.add.noftz." type " %0, [%1], %2;" : "=h"(old.__x) : "l"(address), "h"(value.__x) : "memory"); \
        } else {                                                                                                             \
            unsigned short seen = *(volatile unsigned short*)address;                                                        \
            do {                                                                                                             \
                old.__x = seen;                                                                                              \
                seen = atomicCAS((unsigned short*)address, old.__x, __hadd(old, value).__x);                                 \
            } while (seen != old.__x);                                                                                       \
        }                                                                                                                    \
        return old;                                                                                                          \
    }

// SIMD in a word: operations on the four bytes or two halves of a 32-bit word.
//
// Most of these have no instruction on today's GPUs. They work on all lanes at once with ordinary
// arithmetic, by treating each lane's top bit apart so that no carry crosses into the next lane.
#pragma once
#include <warpcc/device/integer.h>

// `top` has the top bit of each lane set. `spread` makes prmt fill each lane with its top bit.
#define WARPCC_SIMD(n, lane_bits, top, spread)                                                                  \
    namespace __warpcc {                                                                                        \
    unsigned sign_mask##n(unsigned a) { return permute(a, 0, spread); }                                         \
    unsigned choose##n(unsigned mask, unsigned a, unsigned b) { return (a & mask) | (b & ~mask); }              \
    unsigned lane_sum##n(unsigned a) {                                                                          \
        unsigned halves = n == 2 ? a : (a & 0x00ff00ff) + (a >> 8 & 0x00ff00ff);                                \
        return (halves & 0xffff) + (halves >> 16);                                                              \
    }                                                                                                           \
    }                                                                                                           \
    unsigned __vadd##n(unsigned a, unsigned b) { return ((a & ~top) + (b & ~top)) ^ ((a ^ b) & top); }          \
    unsigned __vsub##n(unsigned a, unsigned b) { return ((a | top) - (b & ~top)) ^ (~(a ^ b) & top); }          \
    unsigned __vneg##n(unsigned a) { return __vsub##n(0, a); }                                                  \
    unsigned __vhaddu##n(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1 & ~top); }                    \
    unsigned __vavgu##n(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1 & ~top); }                     \
    unsigned __vavgs##n(unsigned a, unsigned b) {                                                               \
        unsigned rounded_down = __vhaddu##n(a ^ top, b ^ top) ^ top;                                            \
        return __vadd##n(rounded_down, (a ^ b) & (~rounded_down & top) >> (lane_bits - 1));                     \
    }                                                                                                           \
    unsigned __vcmpne##n(unsigned a, unsigned b) {                                                              \
        return __warpcc::sign_mask##n((((a ^ b) & ~top) + ~top) | (a ^ b));                                     \
    }                                                                                                           \
    unsigned __vcmpeq##n(unsigned a, unsigned b) { return ~__vcmpne##n(a, b); }                                 \
    unsigned __vcmpgtu##n(unsigned a, unsigned b) { return __warpcc::sign_mask##n(__vhaddu##n(a, ~b)); }        \
    unsigned __vcmpgts##n(unsigned a, unsigned b) { return __vcmpgtu##n(a ^ top, b ^ top); }                    \
    unsigned __vseteq##n(unsigned a, unsigned b) { return __vcmpeq##n(a, b) & top >> (lane_bits - 1); }         \
    unsigned __vsetne##n(unsigned a, unsigned b) { return __vcmpne##n(a, b) & top >> (lane_bits - 1); }         \
    WARPCC_SIMD_ORDER(n, u, top >> (lane_bits - 1))                                                             \
    WARPCC_SIMD_ORDER(n, s, top >> (lane_bits - 1))                                                             \
    unsigned __vaddus##n(unsigned a, unsigned b) { return __vadd##n(a, b) | __vcmpgtu##n(a, ~b); }              \
    unsigned __vsubus##n(unsigned a, unsigned b) { return __vsub##n(a, b) & __vcmpgtu##n(a, b); }               \
    unsigned __vaddss##n(unsigned a, unsigned b) {                                                              \
        unsigned sum = __vadd##n(a, b), overflowed = __warpcc::sign_mask##n(~(a ^ b) & (a ^ sum));              \
        return __warpcc::choose##n(overflowed, __warpcc::sign_mask##n(a) ^ ~top, sum);                          \
    }                                                                                                           \
    unsigned __vsubss##n(unsigned a, unsigned b) {                                                              \
        unsigned difference = __vsub##n(a, b), overflowed = __warpcc::sign_mask##n((a ^ b) & (a ^ difference)); \
        return __warpcc::choose##n(overflowed, __warpcc::sign_mask##n(a) ^ ~top, difference);                   \
    }                                                                                                           \
    unsigned __vnegss##n(unsigned a) { return __vsubss##n(0, a); }                                              \
    unsigned __vabs##n(unsigned a) { return __warpcc::choose##n(__warpcc::sign_mask##n(a), __vneg##n(a), a); }  \
    unsigned __vabsss##n(unsigned a) { return __warpcc::choose##n(__warpcc::sign_mask##n(a), __vnegss##n(a), a); }

// What follows from "greater than", for signed (s) or unsigned (u) lanes.
#define WARPCC_SIMD_ORDER(n, kind, ones)                                                                            \
    unsigned __vcmplt##kind##n(unsigned a, unsigned b) { return __vcmpgt##kind##n(b, a); }                          \
    unsigned __vcmple##kind##n(unsigned a, unsigned b) { return ~__vcmpgt##kind##n(a, b); }                         \
    unsigned __vcmpge##kind##n(unsigned a, unsigned b) { return ~__vcmpgt##kind##n(b, a); }                         \
    unsigned __vsetgt##kind##n(unsigned a, unsigned b) { return __vcmpgt##kind##n(a, b) & ones; }                   \
    unsigned __vsetlt##kind##n(unsigned a, unsigned b) { return __vcmplt##kind##n(a, b) & ones; }                   \
    unsigned __vsetle##kind##n(unsigned a, unsigned b) { return __vcmple##kind##n(a, b) & ones; }                   \
    unsigned __vsetge##kind##n(unsigned a, unsigned b) { return __vcmpge##kind##n(a, b) & ones; }                   \
    unsigned __vmax##kind##n(unsigned a, unsigned b) { return __warpcc::choose##n(__vcmpgt##kind##n(a, b), a, b); } \
    unsigned __vmin##kind##n(unsigned a, unsigned b) { return __warpcc::choose##n(__vcmpgt##kind##n(a, b), b, a); } \
    unsigned __vabsdiff##kind##n(unsigned a, unsigned b) {                                                          \
        return __vsub##n(__vmax##kind##n(a, b), __vmin##kind##n(a, b));                                             \
    }                                                                                                               \
    unsigned __vsad##kind##n(unsigned a, unsigned b) { return __warpcc::lane_sum##n(__vabsdiff##kind##n(a, b)); }

WARPCC_SIMD(2, 16, 0x80008000u, 0xbb99)
WARPCC_SIMD(4, 8, 0x80808080u, 0xba98)

// The fused steps of dynamic programming. ptxas finds the instructions for them where the GPU has any.
#define WARPCC_FUSED_EXTREME(name, T, suffix, extreme, add)                       \
    T __vi##name##3_##suffix(T a, T b, T c) { return extreme(extreme(a, b), c); } \
    T __viadd##name##_##suffix(T a, T b, T c) { return extreme(add(a, b), c); }

#define WARPCC_FUSED_RELU(name, T, suffix, extreme, greater)                                               \
    T __vi##name##_##suffix##_relu(T a, T b) { return greater(extreme(a, b), 0); }                         \
    T __vi##name##3_##suffix##_relu(T a, T b, T c) { return greater(__vi##name##3_##suffix(a, b, c), 0); } \
    T __viadd##name##_##suffix##_relu(T a, T b, T c) { return greater(__viadd##name##_##suffix(a, b, c), 0); }

#define WARPCC_WRAPPING_ADD(T) (T) __warpcc::wrapping_add

namespace __warpcc {
unsigned wrapping_add(unsigned a, unsigned b) { return a + b; }
}

// The __vib functions also say whether the result came from `a`.
#define WARPCC_PICK_HALVES(name, suffix, kind, order)                                          \
    unsigned __vib##name##_##suffix(unsigned a, unsigned b, bool* high_is_a, bool* low_is_a) { \
        unsigned from_a = __vcmp##order##kind##2(a, b);                                        \
        *high_is_a = from_a >> 16 != 0;                                                        \
        *low_is_a = (from_a & 0xffff) != 0;                                                    \
        return __warpcc::choose2(from_a, a, b);                                                \
    }

#define WARPCC_DYNAMIC_PROGRAMMING(name, order)                                                   \
    WARPCC_FUSED_EXTREME(name, int, s32, name, WARPCC_WRAPPING_ADD(int))                          \
    WARPCC_FUSED_EXTREME(name, unsigned, u32, name, WARPCC_WRAPPING_ADD(unsigned))                \
    WARPCC_FUSED_EXTREME(name, unsigned, s16x2, __v##name##s2, __vadd2)                           \
    WARPCC_FUSED_EXTREME(name, unsigned, u16x2, __v##name##u2, __vadd2)                           \
    WARPCC_FUSED_RELU(name, int, s32, name, max)                                                  \
    WARPCC_FUSED_RELU(name, unsigned, s16x2, __v##name##s2, __vmaxs2)                             \
    WARPCC_PICK_HALVES(name, s16x2, s, order)                                                     \
    WARPCC_PICK_HALVES(name, u16x2, u, order)                                                     \
    int __vib##name##_s32(int a, int b, bool* is_a) { return (*is_a = name(a, b) == a) ? a : b; } \
    unsigned __vib##name##_u32(unsigned a, unsigned b, bool* is_a) { return (*is_a = name(a, b) == a) ? a : b; }

WARPCC_DYNAMIC_PROGRAMMING(min, le)
WARPCC_DYNAMIC_PROGRAMMING(max, ge)

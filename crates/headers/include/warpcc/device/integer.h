// Integer functions: minimum, maximum, absolute value, bit counting, permuting and partial products.
#pragma once
#include <vector_types.h>
#include <warpcc/ptx.h>

namespace __warpcc {
// The flag says whether the one awkward input, zero or the most negative number, may give poison.
int absolute(int x, bool poison) __asm__("llvm.abs.i32");
long long absolute(long long x, bool poison) __asm__("llvm.abs.i64");
int leading_zeros(int x, bool poison) __asm__("llvm.ctlz.i32");
long long leading_zeros(long long x, bool poison) __asm__("llvm.ctlz.i64");
int trailing_zeros(int x, bool poison) __asm__("llvm.cttz.i32");
long long trailing_zeros(long long x, bool poison) __asm__("llvm.cttz.i64");
long long ones(unsigned long long x) __asm__("llvm.ctpop.i64");
unsigned shift_pair_left(unsigned high, unsigned low, unsigned count) __asm__("llvm.fshl.i32");
unsigned shift_pair_right(unsigned high, unsigned low, unsigned count) __asm__("llvm.fshr.i32");
unsigned permute(unsigned low, unsigned high, unsigned selectors) __asm__("llvm.nvvm.prmt");
}

int abs(int x) { return __warpcc::absolute(x, false); }
long abs(long x) { return (long)__warpcc::absolute((long long)x, false); }
long long abs(long long x) { return __warpcc::absolute(x, false); }
long labs(long x) { return abs(x); }
long long llabs(long long x) { return abs(x); }

// With one signed and one unsigned argument, both are compared as unsigned.
#define WARPCC_MIXED_EXTREME(name, Signed)                                                    \
    unsigned Signed name(Signed a, unsigned Signed b) { return name((unsigned Signed)a, b); } \
    unsigned Signed name(unsigned Signed a, Signed b) { return name(a, (unsigned Signed)b); }

#define WARPCC_EXTREME(name)                                                                             \
    int name(int, int) __asm__("llvm.s" #name ".i32");                                                   \
    unsigned name(unsigned, unsigned) __asm__("llvm.u" #name ".i32");                                    \
    long long name(long long, long long) __asm__("llvm.s" #name ".i64");                                 \
    unsigned long long name(unsigned long long, unsigned long long) __asm__("llvm.u" #name ".i64");      \
    float name(float, float) __asm__("llvm." #name "num.f32");                                           \
    double name(double, double) __asm__("llvm." #name "num.f64");                                        \
    unsigned u##name(unsigned, unsigned) __asm__("llvm.u" #name ".i32");                                 \
    long long ll##name(long long, long long) __asm__("llvm.s" #name ".i64");                             \
    unsigned long long ull##name(unsigned long long, unsigned long long) __asm__("llvm.u" #name ".i64"); \
    long name(long a, long b) { return (long)ll##name(a, b); }                                           \
    unsigned long name(unsigned long a, unsigned long b) { return (unsigned long)ull##name(a, b); }      \
    double name(float a, double b) { return name((double)a, b); }                                        \
    double name(double a, float b) { return name(a, (double)b); }                                        \
    WARPCC_MIXED_EXTREME(name, int)                                                                      \
    WARPCC_MIXED_EXTREME(name, long)                                                                     \
    WARPCC_MIXED_EXTREME(name, long long)

WARPCC_EXTREME(min)
WARPCC_EXTREME(max)

int __popc(unsigned x) __asm__("llvm.ctpop.i32");
int __popcll(unsigned long long x) { return (int)__warpcc::ones(x); }
int __clz(int x) { return __warpcc::leading_zeros(x, false); }
int __clzll(long long x) { return (int)__warpcc::leading_zeros(x, false); }
int __ffs(int x) { return x == 0 ? 0 : __warpcc::trailing_zeros(x, false) + 1; }
int __ffsll(long long x) { return x == 0 ? 0 : (int)__warpcc::trailing_zeros(x, false) + 1; }
unsigned __brev(unsigned x) __asm__("llvm.bitreverse.i32");
unsigned long long __brevll(unsigned long long x) __asm__("llvm.bitreverse.i64");

// GCC's bit counts, which are also constant expressions.
#define WARPCC_BIT_COUNTS(suffix, T)                                                                       \
    constexpr int __builtin_popcount##suffix(T x) {                                                        \
        if (!__builtin_is_constant_evaluated()) return sizeof(T) == 8 ? __popcll(x) : __popc((unsigned)x); \
        int count = 0;                                                                                     \
        for (; x != 0; x &= x - 1) ++count;                                                                \
        return count;                                                                                      \
    }                                                                                                      \
    constexpr int __builtin_clz##suffix(T x) {                                                             \
        if (!__builtin_is_constant_evaluated()) return sizeof(T) == 8 ? __clzll(x) : __clz((int)x);        \
        int count = 8 * sizeof(T);                                                                         \
        for (; x != 0; x >>= 1) --count;                                                                   \
        return count;                                                                                      \
    }                                                                                                      \
    constexpr int __builtin_ctz##suffix(T x) { return __builtin_popcount##suffix(~x & (x - 1)); }

WARPCC_BIT_COUNTS(, unsigned)
WARPCC_BIT_COUNTS(l, unsigned long)
WARPCC_BIT_COUNTS(ll, unsigned long long)

constexpr unsigned __builtin_bswap32(unsigned x) { return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; }

// The position of the offset-th set bit of mask, counting from bit base.
unsigned __fns(unsigned mask, unsigned base, int offset) {
    unsigned position;
    asm("fns.b32 %0, %1, %2, %3;" : "=r"(position) : "r"(mask), "r"(base), "r"(offset));
    return position;
}

unsigned short __nv_bswap16(unsigned short x) { return (unsigned short)(x << 8 | x >> 8); }
unsigned __nv_bswap32(unsigned x) __asm__("llvm.bswap.i32");
unsigned long long __nv_bswap64(unsigned long long x) __asm__("llvm.bswap.i64");

// The top bit of each selector would ask prmt for the byte's sign, which CUDA does not offer.
unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    return __warpcc::permute(low, high, selectors & 0x7777);
}

unsigned __funnelshift_l(unsigned low, unsigned high, unsigned count) { return __warpcc::shift_pair_left(high, low, count); }
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned count) { return __warpcc::shift_pair_right(high, low, count); }
WARPCC_PTX3(u32, __funnelshift_lc, u32, "shf.l.clamp.b32")
WARPCC_PTX3(u32, __funnelshift_rc, u32, "shf.r.clamp.b32")

int __mulhi(int, int) __asm__("llvm.nvvm.mulhi.i");
unsigned __umulhi(unsigned, unsigned) __asm__("llvm.nvvm.mulhi.ui");
long long __mul64hi(long long, long long) __asm__("llvm.nvvm.mulhi.ll");
unsigned long long __umul64hi(unsigned long long, unsigned long long) __asm__("llvm.nvvm.mulhi.ull");

// Today's GPUs have no 24-bit multiplier. Written out, the truncations vanish for operands known to be small.
int __mul24(int a, int b) { return (unsigned)((int)((unsigned)a << 8) >> 8) * (unsigned)((int)((unsigned)b << 8) >> 8); }
unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }

// Averages that cannot overflow, rounded down and up.
int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

WARPCC_PTX3(u32, __sad, s32, "sad.s32")
WARPCC_PTX3(u32, __usad, u32, "sad.u32")

// Dot products of packed bytes, or of packed shorts with two of four bytes, added to c.
#define WARPCC_DOT_PRODUCT(name, opcode, SignedLeft, UnsignedLeft)                        \
    WARPCC_SINCE(610) WARPCC_PTX3(s32, name, s32, opcode ".s32.s32")                      \
    WARPCC_SINCE(610) WARPCC_PTX3(u32, name, u32, opcode ".u32.u32")                      \
    int name(SignedLeft a, char4 b, int c) {                                              \
        return name(__builtin_bit_cast(int, a), __builtin_bit_cast(int, b), c);           \
    }                                                                                     \
    unsigned name(UnsignedLeft a, uchar4 b, unsigned c) {                                 \
        return name(__builtin_bit_cast(unsigned, a), __builtin_bit_cast(unsigned, b), c); \
    }

WARPCC_DOT_PRODUCT(__dp4a, "dp4a", char4, uchar4)
WARPCC_DOT_PRODUCT(__dp2a_lo, "dp2a.lo", short2, ushort2)
WARPCC_DOT_PRODUCT(__dp2a_hi, "dp2a.hi", short2, ushort2)

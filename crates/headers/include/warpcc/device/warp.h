// Exchanges between the lanes of a warp: votes, shuffles, matches and reductions.
#pragma once
#include <warpcc/ptx.h>

namespace __warpcc {
unsigned lane() __asm__("llvm.nvvm.read.ptx.sreg.laneid");
unsigned lanes_below() { return (1u << lane()) - 1; }

bool vote_all(unsigned mask, bool predicate) __asm__("llvm.nvvm.vote.all.sync");
bool vote_any(unsigned mask, bool predicate) __asm__("llvm.nvvm.vote.any.sync");
bool vote_uniform(unsigned mask, bool predicate) __asm__("llvm.nvvm.vote.uni.sync");
unsigned ballot(unsigned mask, bool predicate) __asm__("llvm.nvvm.vote.ballot.sync");
}

unsigned __activemask() __asm__("llvm.nvvm.activemask");
int __all_sync(unsigned mask, int predicate) { return __warpcc::vote_all(mask, predicate != 0); }
int __any_sync(unsigned mask, int predicate) { return __warpcc::vote_any(mask, predicate != 0); }
int __uni_sync(unsigned mask, int predicate) { return __warpcc::vote_uniform(mask, predicate != 0); }
unsigned __ballot_sync(unsigned mask, int predicate) { return __warpcc::ballot(mask, predicate != 0); }

// The last operand of shfl holds the lane bits that select a segment, above the last lane that may be read.
#define WARPCC_SHUFFLE_WORD(T, name, Lane, mode, last_lane)                                \
    T name(unsigned mask, T value, Lane lane, int width = 32) {                            \
        return __warpcc::shuffle_##mode(mask, value, lane, (32 - width) << 8 | last_lane); \
    }

// A 64-bit value travels as two words.
#define WARPCC_SHUFFLE_PAIR(T, Bits, name, Lane)                                    \
    T name(unsigned mask, T value, Lane lane, int width = 32) {                     \
        unsigned long long bits = __builtin_bit_cast(Bits, value);                  \
        unsigned low = name(mask, (unsigned)bits, lane, width);                     \
        unsigned high = name(mask, (unsigned)(bits >> 32), lane, width);            \
        return __builtin_bit_cast(T, (Bits)((unsigned long long)high << 32 | low)); \
    }

#define WARPCC_SHUFFLE(name, Lane, mode, last_lane)                                                     \
    namespace __warpcc {                                                                                \
    int shuffle_##mode(unsigned, int, int, int) __asm__("llvm.nvvm.shfl.sync." #mode ".i32");           \
    unsigned shuffle_##mode(unsigned, unsigned, int, int) __asm__("llvm.nvvm.shfl.sync." #mode ".i32"); \
    float shuffle_##mode(unsigned, float, int, int) __asm__("llvm.nvvm.shfl.sync." #mode ".f32");       \
    }                                                                                                   \
    WARPCC_SHUFFLE_WORD(int, name, Lane, mode, last_lane)                                               \
    WARPCC_SHUFFLE_WORD(unsigned, name, Lane, mode, last_lane)                                          \
    WARPCC_SHUFFLE_WORD(float, name, Lane, mode, last_lane)                                             \
    WARPCC_SHUFFLE_PAIR(long, unsigned long, name, Lane)                                                \
    WARPCC_SHUFFLE_PAIR(unsigned long, unsigned long, name, Lane)                                       \
    WARPCC_SHUFFLE_PAIR(long long, unsigned long long, name, Lane)                                      \
    WARPCC_SHUFFLE_PAIR(unsigned long long, unsigned long long, name, Lane)                             \
    WARPCC_SHUFFLE_PAIR(double, unsigned long long, name, Lane)

WARPCC_SHUFFLE(__shfl_sync, int, idx, 31)
WARPCC_SHUFFLE(__shfl_up_sync, unsigned, up, 0)
WARPCC_SHUFFLE(__shfl_down_sync, unsigned, down, 31)
WARPCC_SHUFFLE(__shfl_xor_sync, int, bfly, 31)

// Values match when their bits do; `bits` makes a Word of `value`.
#define WARPCC_MATCH(T, Word, size, bits)                                                 \
    WARPCC_SINCE(700) unsigned __match_any_sync(unsigned mask, T value) {                 \
        unsigned peers;                                                                   \
        asm volatile("match.any.sync.b" #size " %0, %1, %2;"                              \
                     : "=r"(peers)                                                        \
                     : WARPCC_REGISTER_##Word((WARPCC_TYPE_##Word)bits), "r"(mask));      \
        return peers;                                                                     \
    }                                                                                     \
    WARPCC_SINCE(700) unsigned __match_all_sync(unsigned mask, T value, int* all_equal) { \
        unsigned peers;                                                                   \
        asm volatile("match.all.sync.b" #size " %0, %1, %2;"                              \
                     : "=r"(peers)                                                        \
                     : WARPCC_REGISTER_##Word((WARPCC_TYPE_##Word)bits), "r"(mask));      \
        *all_equal = peers != 0;                                                          \
        return peers;                                                                     \
    }

WARPCC_MATCH(int, u32, 32, value)
WARPCC_MATCH(unsigned, u32, 32, value)
WARPCC_MATCH(float, u32, 32, __builtin_bit_cast(unsigned, value))
WARPCC_MATCH(long, u64, 64, value)
WARPCC_MATCH(unsigned long, u64, 64, value)
WARPCC_MATCH(long long, u64, 64, value)
WARPCC_MATCH(unsigned long long, u64, 64, value)
WARPCC_MATCH(double, u64, 64, __builtin_bit_cast(unsigned long long, value))

#define WARPCC_REDUCE(T, operation, type)                                                                       \
    WARPCC_SINCE(800) T __reduce_##operation##_sync(unsigned mask, T value) {                                   \
        T result;                                                                                               \
        asm volatile("redux.sync." #operation "." #type " %0, %1, %2;" : "=r"(result) : "r"(value), "r"(mask)); \
        return result;                                                                                          \
    }

WARPCC_REDUCE(int, add, s32)
WARPCC_REDUCE(int, min, s32)
WARPCC_REDUCE(int, max, s32)
WARPCC_REDUCE(unsigned, add, u32)
WARPCC_REDUCE(unsigned, min, u32)
WARPCC_REDUCE(unsigned, max, u32)
WARPCC_REDUCE(unsigned, and, b32)
WARPCC_REDUCE(unsigned, or, b32)
WARPCC_REDUCE(unsigned, xor, b32)

// Shuffles for a value of any trivially copyable type, which travels a word at a time.
#pragma once
#include <warpcc/device/warp.h>

#define WARPCC_SHUFFLE_ANY(name, shuffle)                                                                           \
    template <class T> T name(unsigned mask, T value, int lane, int width) {                                        \
        if constexpr (__is_same(T, float) || __is_same(T, double) || __is_same(T, int) || __is_same(T, unsigned)) { \
            return shuffle(mask, value, lane, width);                                                               \
        } else {                                                                                                    \
            constexpr int count = (sizeof(T) + 3) / 4;                                                              \
            unsigned words[count] = {};                                                                             \
            __builtin_memcpy(words, &value, sizeof(T));                                                             \
            for (int i = 0; i < count; ++i) words[i] = shuffle(mask, words[i], lane, width);                        \
            __builtin_memcpy(&value, words, sizeof(T));                                                             \
            return value;                                                                                           \
        }                                                                                                           \
    }

namespace __warpcc {
WARPCC_SHUFFLE_ANY(from_lane, __shfl_sync)
WARPCC_SHUFFLE_ANY(from_below, __shfl_up_sync)
WARPCC_SHUFFLE_ANY(from_above, __shfl_down_sync)
WARPCC_SHUFFLE_ANY(from_partner, __shfl_xor_sync)

// The first of the `width` aligned lanes that include the caller's, and a mask of them all.
template <unsigned width> unsigned first_lane() { return width == 32 ? 0 : lane() & (32 - width); }
template <unsigned width> unsigned aligned_lanes() { return 0xffffffffu >> (32 - width) << first_lane<width>(); }
}

// What CUB's collectives share: operations, key-value pairs, and the choice of algorithm.
#pragma once
#include <cuda/cmath>
#include <cuda/functional>
#include <cuda/std/array>
#include <cuda/std/limits>
#include <float.h>
#include <warpcc/device/shuffle_any.h>

#define CUB_VERSION 300001

namespace cub {
// Each collective has one algorithm here. These are accepted, and change no result.
enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

struct NullType {};

int RowMajorTid(int x, int y, int z) { return ((z > 1 ? threadIdx.z * y : 0) + (y > 1 ? threadIdx.y : 0)) * x + threadIdx.x; }

typedef cuda::std::plus<void> Sum;
typedef cuda::minimum<void> Min;
typedef cuda::maximum<void> Max;

inline namespace CUB_300001_SM_ARCH {
template <class K, class V> struct KeyValuePair {
    typedef K Key;
    typedef V Value;

    K key;
    V value;

    KeyValuePair() = default;
    KeyValuePair(const K& first, const V& second) : key(first), value(second) {}
};
}

// Room for a value in shared memory, where no constructor may run.
template <class T> struct Uninitialized {
    alignas(T) char storage[sizeof(T)];

    T& Alias() { return *(T*)storage; }
};

// A lane whose source would lie past `first` or `last` keeps its own value.
template <int size, class T> T ShuffleIndex(T value, int source, unsigned mask) { return __warpcc::from_lane(mask, value, source, size); }
template <int size, class T> T ShuffleUp(T value, int distance, int first, unsigned mask) {
    int rank = __warpcc::lane() & (size - 1);
    return ShuffleIndex<size>(value, rank - distance >= first ? rank - distance : rank, mask);
}
template <int size, class T> T ShuffleDown(T value, int distance, int last, unsigned mask) {
    int rank = __warpcc::lane() & (size - 1);
    return ShuffleIndex<size>(value, rank + distance <= last ? rank + distance : rank, mask);
}

// Of equal values, the one with the lower key wins.
#define WARPCC_ARG_EXTREME(Name, beats)                                                    \
    struct Name {                                                                          \
        template <class Pair> Pair operator()(const Pair& a, const Pair& b) const {        \
            return b.value beats a.value || (b.value == a.value && b.key < a.key) ? b : a; \
        }                                                                                  \
    };

WARPCC_ARG_EXTREME(ArgMin, <)
WARPCC_ARG_EXTREME(ArgMax, >)
}

namespace __warpcc {
// Room for values of a type whose constructor must not run, as in shared memory.
template <class T, int count> struct raw_array {
    alignas(T) char bytes[count * sizeof(T)];

    T& operator[](int index) { return ((T*)bytes)[index]; }
};

// A block whose shape is known when compiling. Its last warp may be short.
template <int x, int y, int z> struct block_shape {
    static constexpr int threads = x * y * z, warps = (threads + 31) / 32;

    static int rank() { return cub::RowMajorTid(x, y, z); }
    static int warp() { return (unsigned)rank() / 32; }
    static int lanes() { return threads % 32 != 0 && warp() == warps - 1 ? threads % 32 : 32; }
    static unsigned mask() { return 0xffffffffu >> (32 - lanes()); }
    static void sync() { __syncthreads(); }
};

// The lanes of a warp that work together. A size that is no power of two leaves one team in each warp.
template <int size> struct warp_team {
    static constexpr int threads = size, width = (size & (size - 1)) == 0 ? size : 32;

    static int rank() { return lane() & (width - 1); }
    static unsigned mask() { return 0xffffffffu >> (32 - size) << first_lane<width>(); }
    static void sync() { __syncwarp(mask()); }
};
}

// A collective's temporary storage is the caller's, or its own in shared memory.
#define WARPCC_COLLECTIVE(Name)         \
private:                                \
    TempStorage& storage;               \
    static TempStorage& own_storage() { \
        __shared__ TempStorage own;     \
        return own;                     \
    }                                   \
                                        \
public:                                 \
    Name() : storage(own_storage()) {}  \
    Name(TempStorage& given) : storage(given) {}

// Tiles: runs of consecutive threads of a block, whose length is a constant power of two.
//
// A tile within a warp works by shuffles. A wider one exchanges values through shared memory, and
// has a barrier of its own there, since the hardware's sixteen are too few for every size of tile.
#pragma once
#include <warpcc/groups/coalesced.h>

namespace __warpcc {
template <unsigned width> class narrow_tile : public cooperative_groups::thread_group {
public:
    narrow_tile() : cooperative_groups::thread_group(group_kind::lanes, aligned_lanes<width>()) {}

    static void sync() { __syncwarp(aligned_lanes<width>()); }
    static unsigned thread_rank() { return lane() & (width - 1); }

    template <class T> T shfl(T value, int rank) const { return from_lane(aligned_lanes<width>(), value, rank, width); }
    template <class T> T shfl_up(T value, unsigned delta) const { return from_below(aligned_lanes<width>(), value, delta, width); }
    template <class T> T shfl_down(T value, unsigned delta) const { return from_above(aligned_lanes<width>(), value, delta, width); }
    template <class T> T shfl_xor(T value, unsigned bits) const { return from_partner(aligned_lanes<width>(), value, bits, width); }

    static int any(int predicate) { return __any_sync(aligned_lanes<width>(), predicate); }
    static int all(int predicate) { return __all_sync(aligned_lanes<width>(), predicate); }
    static unsigned ballot(int predicate) {
        return (__ballot_sync(aligned_lanes<width>(), predicate) & aligned_lanes<width>()) >> first_lane<width>();
    }
    template <class T> unsigned match_any(T value) const {
        return __match_any_sync(aligned_lanes<width>(), value) >> first_lane<width>();
    }
    template <class T> unsigned match_all(T value, int& all_equal) const {
        return __match_all_sync(aligned_lanes<width>(), value, &all_equal) >> first_lane<width>();
    }
};

template <unsigned width> class wide_tile {
    static unsigned* arrivals() {
        __shared__ unsigned counters[1024 / width];
        return counters + rank_in_block() / width;
    }

public:
    static constexpr unsigned warps = width / 32;

    // Each round takes the counter to the next multiple of the number of warps.
    static void sync() {
        __syncwarp();
        if (lane() == 0) {
            __threadfence_block();
            unsigned last_of_round = atomicAdd(arrivals(), 1u) | (warps - 1);
            while ((int)(*(volatile unsigned*)arrivals() - last_of_round) <= 0) {
            }
            __threadfence_block();
        }
        __syncwarp();
    }

    static unsigned thread_rank() { return rank_in_block() & (width - 1); }

    // Shows the tile the value of one chosen thread from each warp. Call sync() after reading them.
    template <class T> static const T* publish(const T& value, bool chosen) {
        __shared__ __align__(16) char slots[32 * sizeof(T)];
        T* own = (T*)slots + rank_in_block() / width * warps;
        if (chosen) own[thread_rank() / 32] = value;
        sync();
        return own;
    }

    template <class T> T shfl(T value, int rank) const {
        value = publish(value, thread_rank() == rank % width)[rank % width / 32];
        sync();
        return value;
    }

    static int any(int predicate) {
        const int* votes = publish(__any_sync(0xffffffffu, predicate), lane() == 0);
        int result = __any_sync(0xffffffffu, votes[lane() % warps]);
        sync();
        return result;
    }
    static int all(int predicate) { return !any(!predicate); }

    template <class Parent> static void prepare(const Parent& parent) {
        parent.sync();
        if (thread_rank() == 0) *arrivals() = 0;
        parent.sync();
    }
};

template <unsigned width, bool wide = (width > 32)> struct tile_kind {
    typedef narrow_tile<width> type;
};
template <unsigned width> struct tile_kind<width, true> {
    typedef wide_tile<width> type;
};
}

namespace cooperative_groups {
template <unsigned width, class Parent = void> class thread_block_tile;

template <unsigned width> class thread_block_tile<width, void> : public __warpcc::tile_kind<width>::type {
    static_assert(width >= 1 && width <= 1024 && (width & (width - 1)) == 0, "a tile's size is a power of two up to 1024");
    unsigned meta_rank, meta_size;

public:
    thread_block_tile(unsigned rank, unsigned count) : meta_rank(rank), meta_size(count) {}

    static constexpr unsigned num_threads() { return width; }
    static constexpr unsigned size() { return width; }
    unsigned meta_group_rank() const { return meta_rank; }
    unsigned meta_group_size() const { return meta_size; }
};

template <unsigned width, class Parent> class thread_block_tile : public thread_block_tile<width, void> {
public:
    thread_block_tile(unsigned rank, unsigned count) : thread_block_tile<width, void>(rank, count) {}
};

template <unsigned width, class Parent> thread_block_tile<width, Parent> tiled_partition(const Parent& parent) {
    if constexpr (width > 32) __warpcc::wide_tile<width>::prepare(parent);
    return thread_block_tile<width, Parent>(parent.thread_rank() / width, (parent.size() + width - 1) / width);
}

thread_block_tile<1, void> this_thread() { return thread_block_tile<1, void>(0, 1); }
}

// cub::WarpReduce and cub::BlockReduce. Only the first thread gets the result.
//
// Values are combined in order, so the operation need not commute.
#pragma once
#include <warpcc/cub/thread.h>

namespace __warpcc {
// With `whole`, all `size` lanes have a value, and a lane that reads past them spoils only itself.
template <int size, int width, bool whole, class T, class Operation>
T reduce_to_first(unsigned mask, T value, Operation& operation, int valid) {
#pragma unroll
    for (int distance = 1; distance < size; distance *= 2) {
        T above = from_above(mask, value, distance, width);
        if ((whole && size == width) || (int)(lane() & (width - 1)) + distance < valid) value = operation(value, above);
    }
    return value;
}
}

namespace cub {
template <class T, int size = 32> class WarpReduce {
    typedef __warpcc::warp_team<size> Team;

    // `ends` has a bit for the last lane of each segment.
    template <class Operation> T reduce_segment(T value, Operation& operation, unsigned ends) {
        unsigned ahead = ends >> __warpcc::lane() | 1u << (size - 1 - Team::rank());
        return Reduce(value, operation, Team::rank() + __ffs(ahead));
    }

public:
    struct TempStorage {};

    WarpReduce(TempStorage&) {}

    template <class Operation> T Reduce(T value, Operation operation) {
        return __warpcc::reduce_to_first<size, Team::width, true>(Team::mask(), value, operation, size);
    }
    template <class Operation> T Reduce(T value, Operation operation, int valid) {
        return __warpcc::reduce_to_first<size, Team::width, false>(Team::mask(), value, operation, min(valid, size));
    }
    T Sum(T value) { return Reduce(value, cub::Sum()); }
    T Sum(T value, int valid) { return Reduce(value, cub::Sum(), valid); }
    T Min(T value) { return Reduce(value, cub::Min()); }
    T Max(T value) { return Reduce(value, cub::Max()); }

    // Flags cut the lanes into segments, and the first lane of each gets its result.
    template <class Flag, class Operation> T TailSegmentedReduce(T value, Flag is_last, Operation operation) {
        return reduce_segment(value, operation, __ballot_sync(Team::mask(), is_last != 0));
    }
    template <class Flag, class Operation> T HeadSegmentedReduce(T value, Flag is_first, Operation operation) {
        return reduce_segment(value, operation, __ballot_sync(Team::mask(), is_first != 0) >> 1);
    }
    template <class Flag> T TailSegmentedSum(T value, Flag is_last) { return TailSegmentedReduce(value, is_last, cub::Sum()); }
    template <class Flag> T HeadSegmentedSum(T value, Flag is_first) { return HeadSegmentedReduce(value, is_first, cub::Sum()); }
};

template <class T, int x, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int y = 1, int z = 1> class BlockReduce {
    typedef __warpcc::block_shape<x, y, z> Block;

    template <bool whole, class Operation> T reduce(T value, Operation& operation, int valid) {
        value = __warpcc::reduce_to_first<32, 32, whole>(Block::mask(), value, operation, min(valid - 32 * Block::warp(), 32));
        if (Block::warps > 1 && __warpcc::lane() == 0) storage.totals[Block::warp()] = value;
        __syncthreads();
        if (Block::rank() == 0) {
#pragma unroll
            for (int warp = 1; warp < Block::warps; ++warp) {
                if (32 * warp < valid) value = operation(value, storage.totals[warp]);
            }
        }
        return value;
    }

public:
    struct TempStorage {
        __warpcc::raw_array<T, Block::warps> totals;
    };
    WARPCC_COLLECTIVE(BlockReduce)

    template <class Operation> T Reduce(T value, Operation operation) {
        return reduce<Block::threads % 32 == 0>(value, operation, Block::threads);
    }
    template <class Operation> T Reduce(T value, Operation operation, int valid) {
        return reduce<false>(value, operation, min(valid, Block::threads));
    }
    template <int count, class Operation> T Reduce(T (&values)[count], Operation operation) {
        return Reduce(T(ThreadReduce(values, operation)), operation);
    }

    T Sum(T value) { return Reduce(value, cub::Sum()); }
    T Sum(T value, int valid) { return Reduce(value, cub::Sum(), valid); }
    template <int count> T Sum(T (&values)[count]) { return Reduce(values, cub::Sum()); }
};
}

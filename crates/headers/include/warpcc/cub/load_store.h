// cub::BlockLoad and cub::BlockStore: a tile of memory to and from an array in each thread.
//
// Blocked, each thread holds consecutive items; striped, neighbouring threads do. The transposing
// algorithms touch memory in stripes, which coalesces, and rearrange through shared memory.
#pragma once
#include <warpcc/cub/common.h>

#define WARPCC_TRANSFER_ALGORITHMS(Name, PREFIX) \
    enum Name {                                  \
        PREFIX##_DIRECT,                         \
        PREFIX##_STRIPED,                        \
        PREFIX##_VECTORIZE,                      \
        PREFIX##_TRANSPOSE,                      \
        PREFIX##_WARP_TRANSPOSE,                 \
        PREFIX##_WARP_TRANSPOSE_TIMESLICED       \
    };

namespace __warpcc {
// The two arrangements of a tile of `count` items a thread.
template <class T, class Block, int count, bool transposing, bool striped_in_memory> struct tile_transfer {
    static constexpr int items = Block::threads * count;
    static int blocked(int i) { return Block::rank() * count + i; }
    static int striped(int i) { return i * Block::threads + Block::rank(); }
    static int in_memory(int i) { return transposing || striped_in_memory ? striped(i) : blocked(i); }

    // One spare slot in 32 spreads the blocked accesses over the banks.
    static int padded(int index) { return index + (unsigned)index / 32; }

    raw_array<T, transposing ? items + items / 32 : 1> slots;
};
}

namespace cub {
WARPCC_TRANSFER_ALGORITHMS(BlockLoadAlgorithm, BLOCK_LOAD)
WARPCC_TRANSFER_ALGORITHMS(BlockStoreAlgorithm, BLOCK_STORE)

template <class T, int x, int count, BlockLoadAlgorithm algorithm = BLOCK_LOAD_DIRECT, int y = 1, int z = 1> class BlockLoad {
    static constexpr bool transposing = algorithm >= BLOCK_LOAD_TRANSPOSE;
    typedef __warpcc::tile_transfer<T, __warpcc::block_shape<x, y, z>, count, transposing, algorithm == BLOCK_LOAD_STRIPED> Tile;

public:
    typedef Tile TempStorage;
    WARPCC_COLLECTIVE(BlockLoad)

    // Items from `valid` on are left as they are.
    template <class Iterator> void Load(Iterator memory, T (&items)[count], int valid = Tile::items) {
#pragma unroll
        for (int i = 0; i < count; ++i) {
            int index = Tile::in_memory(i);
            if (valid < Tile::items && index >= valid) continue;
            if constexpr (transposing) storage.slots[Tile::padded(index)] = memory[index];
            else items[i] = memory[index];
        }
        if constexpr (transposing) {
            __syncthreads();
#pragma unroll
            for (int i = 0; i < count; ++i) {
                if (valid >= Tile::items || Tile::blocked(i) < valid) items[i] = storage.slots[Tile::padded(Tile::blocked(i))];
            }
        }
    }

    template <class Iterator, class Default> void Load(Iterator memory, T (&items)[count], int valid, Default otherwise) {
#pragma unroll
        for (int i = 0; i < count; ++i) items[i] = otherwise;
        Load(memory, items, valid);
    }
};

template <class T, int x, int count, BlockStoreAlgorithm algorithm = BLOCK_STORE_DIRECT, int y = 1, int z = 1> class BlockStore {
    static constexpr bool transposing = algorithm >= BLOCK_STORE_TRANSPOSE;
    typedef __warpcc::tile_transfer<T, __warpcc::block_shape<x, y, z>, count, transposing, algorithm == BLOCK_STORE_STRIPED> Tile;

public:
    typedef Tile TempStorage;
    WARPCC_COLLECTIVE(BlockStore)

    template <class Iterator> void Store(Iterator memory, T (&items)[count], int valid = Tile::items) {
        if constexpr (transposing) {
#pragma unroll
            for (int i = 0; i < count; ++i) storage.slots[Tile::padded(Tile::blocked(i))] = items[i];
            __syncthreads();
        }
#pragma unroll
        for (int i = 0; i < count; ++i) {
            int index = Tile::in_memory(i);
            if (valid < Tile::items && index >= valid) continue;
            memory[index] = transposing ? storage.slots[Tile::padded(index)] : items[i];
        }
    }
};
}

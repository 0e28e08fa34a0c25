// CUB's loads and stores: a tile of memory to and from an array in each thread of a block or warp.
//
// Blocked, each thread holds consecutive items; striped, neighbouring threads do. The transposing
// algorithms touch memory in stripes, which coalesces, and rearrange through shared memory.
#pragma once
#include <warpcc/cub/thread.h>

namespace __warpcc {
// The places in a tile of one thread's items, of which those from `valid` on are left alone.
struct tile_places {
    int first, step, valid;

    bool has(int item) const { return valid == INT_MAX || first + item * step < valid; }
    int operator[](int item) const { return first + item * step; }

    template <class Memory, class T, int count> void load(Memory& memory, T (&items)[count]) const {
#pragma unroll
        for (int i = 0; i < count; ++i) {
            if (has(i)) items[i] = memory[(*this)[i]];
        }
    }
    template <class Memory, class T, int count> void store(Memory& memory, const T (&items)[count]) const {
#pragma unroll
        for (int i = 0; i < count; ++i) {
            if (has(i)) memory[(*this)[i]] = items[i];
        }
    }
};

tile_places blocked(int rank, int count, int valid = INT_MAX) { return {rank * count, 1, valid}; }
tile_places striped(int rank, int threads, int valid = INT_MAX) { return {rank, threads, valid}; }
tile_places warp_striped(int rank, int count, int valid = INT_MAX) { return {(rank & -32) * count + (rank & 31), 32, valid}; }

template <class T, int count, class Value> void fill(T (&items)[count], Value value) {
#pragma unroll
    for (int i = 0; i < count; ++i) items[i] = value;
}

// A tile in shared memory. One spare slot in 32 spreads blocked accesses over the banks.
template <class T, int size> struct padded_tile {
    raw_array<T, size + size / 32> slots;

    T& operator[](int index) { return slots[index + (unsigned)index / 32]; }
};

// Loads and stores by the threads of `Team`. A transposition passes only the valid items on.
template <class T, class Team, int count, bool transposing, bool striped_in_memory> struct tile_transfer {
    padded_tile<T, transposing ? Team::threads * count : 1> tile;

    static tile_places in_memory(int valid) {
        return transposing || striped_in_memory ? striped(Team::rank(), Team::threads, valid) : blocked(Team::rank(), count, valid);
    }

    template <class Iterator> void load(Iterator memory, T (&items)[count], int valid) {
        if constexpr (transposing) {
            T passing[count];
            in_memory(valid).load(memory, passing);
            in_memory(valid).store(tile, passing);
            Team::sync();
            blocked(Team::rank(), count, valid).load(tile, items);
        } else {
            in_memory(valid).load(memory, items);
        }
    }

    template <class Iterator> void store(Iterator memory, T (&items)[count], int valid) {
        if constexpr (transposing) {
            T passing[count];
            blocked(Team::rank(), count).store(tile, items);
            Team::sync();
            in_memory(INT_MAX).load(tile, passing);
            in_memory(valid).store(memory, passing);
        } else {
            in_memory(valid).store(memory, items);
        }
    }
};
}

#define WARPCC_TRANSFER_ALGORITHMS(Name, kind)   \
    enum Block##Name##Algorithm {                \
        BLOCK_##kind##_DIRECT,                   \
        BLOCK_##kind##_STRIPED,                  \
        BLOCK_##kind##_VECTORIZE,                \
        BLOCK_##kind##_TRANSPOSE,                \
        BLOCK_##kind##_WARP_TRANSPOSE,           \
        BLOCK_##kind##_WARP_TRANSPOSE_TIMESLICED \
    };                                           \
    enum Warp##Name##Algorithm { WARP_##kind##_DIRECT, WARP_##kind##_STRIPED, WARP_##kind##_VECTORIZE, WARP_##kind##_TRANSPOSE };

#define WARPCC_Load_MEMBERS                                                                                                \
    template <class Iterator> void Load(Iterator memory, T (&items)[count], int valid = INT_MAX) {                         \
        storage.load(memory, items, valid);                                                                                \
    }                                                                                                                      \
    template <class Iterator, class Default> void Load(Iterator memory, T (&items)[count], int valid, Default otherwise) { \
        __warpcc::fill(items, otherwise);                                                                                  \
        storage.load(memory, items, valid);                                                                                \
    }

#define WARPCC_Store_MEMBERS                                                                        \
    template <class Iterator> void Store(Iterator memory, T (&items)[count], int valid = INT_MAX) { \
        storage.store(memory, items, valid);                                                        \
    }

#define WARPCC_TRANSFERS(Name, kind)                                                                                     \
    WARPCC_TRANSFER_ALGORITHMS(Name, kind)                                                                               \
    template <class T, int x, int count, Block##Name##Algorithm algorithm = BLOCK_##kind##_DIRECT, int y = 1, int z = 1> \
    struct Block##Name {                                                                                                 \
        typedef __warpcc::tile_transfer<T, __warpcc::block_shape<x, y, z>, count, algorithm >= BLOCK_##kind##_TRANSPOSE, \
                                        algorithm == BLOCK_##kind##_STRIPED> TempStorage;                                \
        WARPCC_COLLECTIVE(Block##Name)                                                                                   \
        WARPCC_##Name##_MEMBERS                                                                                          \
    };                                                                                                                   \
    template <class T, int count, Warp##Name##Algorithm algorithm = WARP_##kind##_DIRECT, int size = 32>                 \
    struct Warp##Name {                                                                                                  \
        typedef __warpcc::tile_transfer<T, __warpcc::warp_team<size>, count, algorithm == WARP_##kind##_TRANSPOSE,       \
                                        algorithm == WARP_##kind##_STRIPED> TempStorage;                                 \
        WARPCC_COLLECTIVE(Warp##Name)                                                                                    \
        WARPCC_##Name##_MEMBERS                                                                                          \
    };

// One thread's part in a transfer that needs no exchange. `head` begins the template parameters.
#define WARPCC_DIRECT(Arrangement, head, places)                                                               \
    template <WARPCC_LIST head class T, int count, class Iterator>                                             \
    void LoadDirect##Arrangement(int rank, Iterator memory, T (&items)[count], int valid = INT_MAX) {          \
        __warpcc::places.load(memory, items);                                                                  \
    }                                                                                                          \
    template <WARPCC_LIST head class T, int count, class Iterator, class Default>                              \
    void LoadDirect##Arrangement(int rank, Iterator memory, T (&items)[count], int valid, Default otherwise) { \
        __warpcc::fill(items, otherwise);                                                                      \
        __warpcc::places.load(memory, items);                                                                  \
    }                                                                                                          \
    template <WARPCC_LIST head class T, int count, class Iterator>                                             \
    void StoreDirect##Arrangement(int rank, Iterator memory, T (&items)[count], int valid = INT_MAX) {         \
        __warpcc::places.store(memory, items);                                                                 \
    }

namespace cub {
WARPCC_TRANSFERS(Load, LOAD)
WARPCC_TRANSFERS(Store, STORE)

WARPCC_DIRECT(Blocked, (), blocked(rank, count, valid))
WARPCC_DIRECT(BlockedVectorized, (), blocked(rank, count, valid))
WARPCC_DIRECT(Striped, (int threads, ), striped(rank, threads, valid))
WARPCC_DIRECT(WarpStriped, (), warp_striped(rank, count, valid))
}

// cub::BlockExchange, which rearranges a tile among a block's threads, and the sort that is built on it.
#pragma once
#include <warpcc/cub/load_store.h>
#include <warpcc/cub/scan.h>

#define WARPCC_EXCHANGE(name, from, to)                                              \
    template <class Out> void name(const T (&items)[count], Out (&results)[count]) { \
        from.store(storage, items);                                                  \
        __syncthreads();                                                             \
        to.load(storage, results);                                                   \
    }                                                                                \
    void name(T (&items)[count]) { name(items, items); }

#define WARPCC_SCATTER(name, to)                                                                                       \
    template <class Out, class Rank> void name(const T (&items)[count], Out (&results)[count], Rank (&ranks)[count]) { \
        _Pragma("unroll") for (int i = 0; i < count; ++i) storage[ranks[i]] = items[i];                                \
        __syncthreads();                                                                                               \
        to.load(storage, results);                                                                                     \
    }                                                                                                                  \
    template <class Rank> void name(T (&items)[count], Rank (&ranks)[count]) { name(items, items, ranks); }

namespace cub {
template <class T, int x, int count, bool time_sliced = false, int y = 1, int z = 1> class BlockExchange {
    typedef __warpcc::block_shape<x, y, z> Block;
    static __warpcc::tile_places blocked() { return __warpcc::blocked(Block::rank(), count); }
    static __warpcc::tile_places striped() { return __warpcc::striped(Block::rank(), Block::threads); }
    static __warpcc::tile_places warp_striped() { return __warpcc::warp_striped(Block::rank(), count); }

public:
    typedef __warpcc::padded_tile<T, Block::threads * count> TempStorage;
    WARPCC_COLLECTIVE(BlockExchange)

    WARPCC_EXCHANGE(StripedToBlocked, striped(), blocked())
    WARPCC_EXCHANGE(BlockedToStriped, blocked(), striped())
    WARPCC_EXCHANGE(WarpStripedToBlocked, warp_striped(), blocked())
    WARPCC_EXCHANGE(BlockedToWarpStriped, blocked(), warp_striped())
    WARPCC_SCATTER(ScatterToBlocked, blocked())
    WARPCC_SCATTER(ScatterToStriped, striped())
};
}

namespace __warpcc {
// Bits that are ordered, as an unsigned number, as the keys are. The two zeros of a float are equal.
template <class Key> auto ordered_bits(Key key) {
    typedef unsigned_of<sizeof(Key)> Bits;
    Bits bits = __builtin_bit_cast(Bits, key), sign = (Bits)1 << (8 * sizeof(Key) - 1);
    if constexpr (std::is_integral<Key>::value) return (Bits)(std::is_signed<Key>::value ? bits ^ sign : bits);
    else return (Bits)(bits > sign ? ~bits : bits | sign);
}
}

// Each sort comes for keys alone, and for keys that carry values.
#define WARPCC_SORT(name, descending, striped)                                                                \
    void name(Key (&keys)[count], int first_bit = 0, int end_bit = 8 * sizeof(Key)) {                         \
        NullType none[count];                                                                                 \
        sort<descending, striped>(keys, none, first_bit, end_bit);                                            \
    }                                                                                                         \
    void name(Key (&keys)[count], Value (&values)[count], int first_bit = 0, int end_bit = 8 * sizeof(Key)) { \
        sort<descending, striped>(keys, values, first_bit, end_bit);                                          \
    }

namespace cub {
// A stable sort, two bits at a time. One scan counts all four digits, in the 16-bit fields of a word.
template <class Key, int x, int count, class Value = NullType, int radix_bits = 4, bool memoize = true,
          BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int bank_size = 0, int y = 1, int z = 1>
class BlockRadixSort {
    typedef BlockScan<unsigned long long, x, BLOCK_SCAN_WARP_SCANS, y, z> Scan;
    template <class T> using Exchange = BlockExchange<T, x, count, false, y, z>;

    template <class T> void move(T (&items)[count], int (&ranks)[count], bool to_stripes) {
        Exchange<T> exchange(*(typename Exchange<T>::TempStorage*)&storage);
        __syncthreads();
        if (to_stripes) exchange.ScatterToStriped(items, ranks);
        else exchange.ScatterToBlocked(items, ranks);
    }

    template <bool descending> void rank(Key (&keys)[count], int (&ranks)[count], int bit, unsigned mask) {
        unsigned long long own = 0, before, totals;
#pragma unroll
        for (int i = 0; i < count; ++i) {
            unsigned digit = __warpcc::ordered_bits(keys[i]) >> bit;
            ranks[i] = 16 * ((descending ? ~digit : digit) & mask);
            own += 1ull << ranks[i];
        }
        Scan(storage.scan).ExclusiveSum(own, before, totals);
        // The product sums, in each field, the totals of the smaller digits.
        before += totals * 0x0001000100010000ull;
#pragma unroll
        for (int i = 0; i < count; ++i) {
            int field = ranks[i];
            ranks[i] = (unsigned short)(before >> field);
            before += 1ull << field;
        }
    }

    template <bool descending, bool striped, class V> void sort(Key (&keys)[count], V (&values)[count], int bit, int end_bit) {
        for (bool is_last = false; !is_last; bit += 2) {
            is_last = bit + 2 >= end_bit;
            int ranks[count];
            rank<descending>(keys, ranks, bit, (1u << min(end_bit - bit, 2)) - 1);
            move(keys, ranks, striped && is_last);
            if constexpr (!__is_same(V, NullType)) move(values, ranks, striped && is_last);
            if (!is_last) __syncthreads();
        }
    }

public:
    union TempStorage {
        typename Scan::TempStorage scan;
        typename Exchange<Key>::TempStorage keys;
        typename Exchange<Value>::TempStorage values;
    };
    WARPCC_COLLECTIVE(BlockRadixSort)

    WARPCC_SORT(Sort, false, false)
    WARPCC_SORT(SortDescending, true, false)
    WARPCC_SORT(SortBlockedToStriped, false, true)
    WARPCC_SORT(SortDescendingBlockedToStriped, true, true)
};
}

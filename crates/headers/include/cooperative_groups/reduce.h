// Reductions over a tile or a coalesced group. Every thread gets the result.
#pragma once
#include <cooperative_groups/scan.h>

namespace __warpcc {
// From sm_80, one instruction reduces 32-bit integers by any of the standard operations.
template <class T, class Operation> struct warp_reduction {
    static constexpr bool exists = false;
};

#define WARPCC_WARP_REDUCTION(T, Operand, operation, instruction)                                                \
    template <> struct warp_reduction<T, cooperative_groups::operation<T>> {                                     \
        static constexpr bool exists = __CUDA_ARCH__ >= 800;                                                     \
        static T apply(unsigned lanes, T value) { return __reduce_##instruction##_sync(lanes, (Operand)value); } \
    };

#define WARPCC_WARP_REDUCTIONS(T)                    \
    WARPCC_WARP_REDUCTION(T, T, plus, add)           \
    WARPCC_WARP_REDUCTION(T, T, less, min)           \
    WARPCC_WARP_REDUCTION(T, T, greater, max)        \
    WARPCC_WARP_REDUCTION(T, unsigned, bit_and, and) \
    WARPCC_WARP_REDUCTION(T, unsigned, bit_or, or)   \
    WARPCC_WARP_REDUCTION(T, unsigned, bit_xor, xor)

WARPCC_WARP_REDUCTIONS(int)
WARPCC_WARP_REDUCTIONS(unsigned)

template <unsigned width, class T, class Operation> T reduce_lanes(T value, Operation& operation) {
    if constexpr (width == 32 && warp_reduction<T, Operation>::exists) {
        return warp_reduction<T, Operation>::apply(0xffffffffu, value);
    } else {
#pragma unroll
        for (unsigned bit = width / 2; bit > 0; bit /= 2) {
            value = operation(value, from_partner(aligned_lanes<width>(), value, bit, width));
        }
        return value;
    }
}
}

namespace cooperative_groups {
template <unsigned width, class Parent, class T, class Operation>
T reduce(const thread_block_tile<width, Parent>& tile, T value, Operation operation) {
    if constexpr (width <= 32) {
        return __warpcc::reduce_lanes<width>(value, operation);
    } else {
        const T* partial = tile.publish(__warpcc::reduce_lanes<32>(value, operation), __warpcc::lane() == 0);
        value = partial[__warpcc::lane() % (width / 32)];
        tile.sync();
        return __warpcc::reduce_lanes<width / 32>(value, operation);
    }
}

template <class T, class Operation> T reduce(const coalesced_group& group, T value, Operation operation) {
    if constexpr (__warpcc::warp_reduction<T, Operation>::exists) {
        return __warpcc::warp_reduction<T, Operation>::apply(group.__lanes, value);
    } else {
        return __warpcc::from_lane(group.__lanes, inclusive_scan(group, value, operation), 31 - __clz(group.__lanes), 32);
    }
}

// These leave the result in memory, where it can be read once the group has synchronised.
template <class Group, class Atomic, class T, class Operation>
void reduce_update_async(const Group& group, Atomic&& atomic, T value, Operation operation) {
    value = reduce(group, value, operation);
    if (group.thread_rank() == 0) __warpcc::update_atomic(atomic, value, operation);
}

template <class Group, class Place, class T, class Operation>
void reduce_store_async(const Group& group, Place&& place, T value, Operation operation) {
    value = reduce(group, value, operation);
    if (group.thread_rank() != 0) return;
    if constexpr (std::is_pointer<std::decay_t<Place>>::value) *place = value;
    else place.store(value, place.__relaxed);
}
}

// Prefix sums, or prefixes of any associative operation, over a tile or a coalesced group.
#pragma once
#include <cooperative_groups.h>
#include <warpcc/groups/operators.h>

namespace __warpcc {
// After the step at distance d, each thread holds the prefix of the 2d values that end at its own.
template <class Lanes, class T, class Operation> T scan_lanes(const Lanes& lanes, unsigned size, T value, Operation& operation) {
    for (unsigned distance = 1; distance < size; distance *= 2) {
        T below = lanes.shfl_up(value, distance);
        if (lanes.thread_rank() >= distance) value = operation(below, value);
    }
    return value;
}

// Puts the totals of the earlier warps before `value`; a thread with `empty` set has no value yet.
template <unsigned width, class T, class Operation> T after_earlier_warps(T total, T value, bool empty, Operation& operation) {
    const T* totals = wide_tile<width>::publish(total, lane() == 31);
    for (int warp = wide_tile<width>::thread_rank() / 32; warp > 0; --warp, empty = false) {
        value = empty ? totals[warp - 1] : operation(totals[warp - 1], value);
    }
    wide_tile<width>::sync();
    return value;
}
}

namespace cooperative_groups {
template <class T, class Operation> T inclusive_scan(const coalesced_group& group, T value, Operation operation) {
    return __warpcc::scan_lanes(group, group.size(), value, operation);
}

template <class T, class Operation> T exclusive_scan(const coalesced_group& group, T value, Operation operation) {
    T below = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() == 0 ? T{} : below;
}

template <unsigned width, class Parent, class T, class Operation>
T inclusive_scan(const thread_block_tile<width, Parent>&, T value, Operation operation) {
    constexpr unsigned lanes = width < 32 ? width : 32;
    value = __warpcc::scan_lanes(__warpcc::narrow_tile<lanes>(), lanes, value, operation);
    if constexpr (width > 32) value = __warpcc::after_earlier_warps<width>(value, value, false, operation);
    return value;
}

template <unsigned width, class Parent, class T, class Operation>
T exclusive_scan(const thread_block_tile<width, Parent>& tile, T value, Operation operation) {
    constexpr unsigned lanes = width < 32 ? width : 32;
    T inclusive = __warpcc::scan_lanes(__warpcc::narrow_tile<lanes>(), lanes, value, operation);
    value = __warpcc::narrow_tile<lanes>().shfl_up(inclusive, 1);
    if constexpr (width > 32) value = __warpcc::after_earlier_warps<width>(inclusive, value, __warpcc::lane() == 0, operation);
    return tile.thread_rank() == 0 ? T{} : value;
}

template <class Group, class T> T inclusive_scan(const Group& group, T value) { return inclusive_scan(group, value, plus<T>()); }
template <class Group, class T> T exclusive_scan(const Group& group, T value) { return exclusive_scan(group, value, plus<T>()); }
}

namespace __warpcc {
// The group's last thread adds the group's total to `atomic`, and tells all what was there before.
template <class Group, class Atomic, class T, class Operation>
T reserve(const Group& group, Atomic& atomic, T inclusive, Operation operation) {
    if (group.thread_rank() == group.size() - 1) inclusive = update_atomic(atomic, inclusive, operation);
    return group.shfl(inclusive, group.size() - 1);
}
}

// These scans start from the value of an atomic, and leave their total in it.
namespace cooperative_groups {
template <class Group, class Atomic, class T, class Operation = plus<T>>
T inclusive_scan_update(const Group& group, Atomic&& atomic, T value, Operation operation = Operation()) {
    T inclusive = inclusive_scan(group, value, operation);
    return operation(__warpcc::reserve(group, atomic, inclusive, operation), inclusive);
}

template <class Group, class Atomic, class T, class Operation = plus<T>>
T exclusive_scan_update(const Group& group, Atomic&& atomic, T value, Operation operation = Operation()) {
    T exclusive = exclusive_scan(group, value, operation);
    bool is_first = group.thread_rank() == 0;
    T before = __warpcc::reserve(group, atomic, is_first ? value : T(operation(exclusive, value)), operation);
    return is_first ? before : T(operation(before, exclusive));
}
}

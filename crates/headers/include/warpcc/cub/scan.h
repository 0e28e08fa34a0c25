// cub::WarpScan and cub::BlockScan.
#pragma once
#include <warpcc/cub/common.h>
#include <warpcc/ptx.h>

namespace __warpcc {
template <int size, int width, class T, class Operation> T scan_warp(unsigned mask, T value, Operation& operation) {
#pragma unroll
    for (int distance = 1; distance < size; distance *= 2) {
        T below = from_below(mask, value, distance, width);
        if ((int)(lane() & (width - 1)) >= distance) value = operation(below, value);
    }
    return value;
}

// What comes before a thread's items, if anything does, and the total of the block's.
template <class T> struct scan_prefix {
    T before, total;
    bool exists;
};

// A callback is whatever can be called with the block's total.
template <class Callback, class T> using if_callback = decltype(std::declval<Callback&>()(std::declval<T>()));
template <class Operation, class T>
using if_operation = decltype(std::declval<Operation&>()(std::declval<T>(), std::declval<T>()));
}

namespace cub {
template <class T, int size = 32> class WarpScan {
    typedef __warpcc::warp_team<size> Team;

public:
    struct TempStorage {};

    WarpScan(TempStorage&) {}

    T Broadcast(T value, unsigned lane) { return __warpcc::from_lane(Team::mask(), value, lane, Team::width); }

    template <class Operation> void InclusiveScan(T value, T& result, Operation operation) {
        result = __warpcc::scan_warp<size, Team::width>(Team::mask(), value, operation);
    }
    template <class Operation> void InclusiveScan(T value, T& result, Operation operation, T& total) {
        InclusiveScan(value, result, operation);
        total = Broadcast(result, size - 1);
    }
    template <class Operation> void InclusiveScan(T value, T& result, T initial, Operation operation, T& total) {
        InclusiveScan(value, result, operation, total);
        result = operation(initial, result);
    }
    template <class Operation, class = __warpcc::if_operation<Operation, T>>
    void InclusiveScan(T value, T& result, T initial, Operation operation) {
        InclusiveScan(value, result, initial, operation, value);
    }

    // With no initial value, the first lane's result is undefined.
    template <class Operation> void ExclusiveScan(T value, T& result, Operation operation, T& total) {
        InclusiveScan(value, value, operation, total);
        result = __warpcc::from_below(Team::mask(), value, 1, Team::width);
    }
    template <class Operation> void ExclusiveScan(T value, T& result, Operation operation) {
        ExclusiveScan(value, result, operation, value);
    }
    template <class Operation> void ExclusiveScan(T value, T& result, T initial, Operation operation, T& total) {
        ExclusiveScan(value, value, operation, total);
        result = Team::rank() == 0 ? initial : T(operation(initial, value));
    }
    template <class Operation, class = __warpcc::if_operation<Operation, T>>
    void ExclusiveScan(T value, T& result, T initial, Operation operation) {
        ExclusiveScan(value, result, initial, operation, value);
    }

    template <class Operation> void Scan(T value, T& inclusive, T& exclusive, Operation operation) {
        InclusiveScan(value, inclusive, operation);
        exclusive = __warpcc::from_below(Team::mask(), inclusive, 1, Team::width);
    }
    template <class Operation> void Scan(T value, T& inclusive, T& exclusive, T initial, Operation operation) {
        Scan(Team::rank() == 0 ? T(operation(initial, value)) : value, inclusive, exclusive, operation);
        if (Team::rank() == 0) exclusive = initial;
    }

    void InclusiveSum(T value, T& result) { InclusiveScan(value, result, cub::Sum()); }
    void InclusiveSum(T value, T& result, T& total) { InclusiveScan(value, result, cub::Sum(), total); }
    void ExclusiveSum(T value, T& result) { ExclusiveScan(value, result, T{}, cub::Sum(), value); }
    void ExclusiveSum(T value, T& result, T& total) { ExclusiveScan(value, result, T{}, cub::Sum(), total); }
};

// Every scan comes for one item a thread and for an array. `head` begins its template parameters.
#define WARPCC_BLOCK_SCANS(head, Values, Results, count, values_at, results_at)                                                   \
    template <WARPCC_LIST head class Operation> void InclusiveScan(Values, Results, Operation operation) {                        \
        finish<count, true>(values_at, results_at, operation, prefix<count>(values_at, operation));                               \
    }                                                                                                                             \
    template <WARPCC_LIST head class Operation> void InclusiveScan(Values, Results, Operation operation, T& total) {              \
        Prefix found = prefix<count>(values_at, operation);                                                                       \
        finish<count, true>(values_at, results_at, operation, found);                                                             \
        total = found.total;                                                                                                      \
    }                                                                                                                             \
    template <WARPCC_LIST head class Operation, class Callback, class = __warpcc::if_callback<Callback, T>>                       \
    void InclusiveScan(Values, Results, Operation operation, Callback& callback) {                                                \
        finish<count, true>(values_at, results_at, operation, resume(prefix<count>(values_at, operation), operation, callback));  \
    }                                                                                                                             \
    template <WARPCC_LIST head class Operation, class = __warpcc::if_operation<Operation, T>>                                     \
    void InclusiveScan(Values, Results, T initial, Operation operation) {                                                         \
        finish<count, true>(values_at, results_at, operation, after(initial, prefix<count>(values_at, operation), operation));    \
    }                                                                                                                             \
    template <WARPCC_LIST head class Operation> void ExclusiveScan(Values, Results, T initial, Operation operation) {             \
        finish<count, false>(values_at, results_at, operation, after(initial, prefix<count>(values_at, operation), operation));   \
    }                                                                                                                             \
    template <WARPCC_LIST head class Operation>                                                                                   \
    void ExclusiveScan(Values, Results, T initial, Operation operation, T& total) {                                               \
        Prefix found = prefix<count>(values_at, operation);                                                                       \
        finish<count, false>(values_at, results_at, operation, after(initial, found, operation));                                 \
        total = found.total;                                                                                                      \
    }                                                                                                                             \
    template <WARPCC_LIST head class Operation, class Callback, class = __warpcc::if_callback<Callback, T>>                       \
    void ExclusiveScan(Values, Results, Operation operation, Callback& callback) {                                                \
        finish<count, false>(values_at, results_at, operation, resume(prefix<count>(values_at, operation), operation, callback)); \
    }                                                                                                                             \
    template <WARPCC_LIST head class... Extra> void InclusiveSum(Values, Results, Extra&... extra) {                              \
        InclusiveScan(values, results, cub::Sum(), extra...);                                                                     \
    }                                                                                                                             \
    template <WARPCC_LIST head class... Extra> void ExclusiveSum(Values, Results, Extra&... extra) {                              \
        if constexpr ((__is_same(Extra, T) && ...)) ExclusiveScan(values, results, T{}, cub::Sum(), extra...);                    \
        else ExclusiveScan(values, results, cub::Sum(), extra...);                                                                \
    }

template <class T, int x, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int y = 1, int z = 1> class BlockScan {
    typedef __warpcc::block_shape<x, y, z> Block;
    typedef __warpcc::scan_prefix<T> Prefix;

    template <class Operation> static Prefix after(T first, Prefix found, Operation& operation) {
        return {found.exists ? T(operation(first, found.before)) : first, found.total, true};
    }

    template <int count, class Operation> Prefix prefix(const T* values, Operation& operation) {
        T value = values[0];
#pragma unroll
        for (int i = 1; i < count; ++i) value = operation(value, values[i]);
        value = __warpcc::scan_warp<32, 32>(Block::mask(), value, operation);
        if ((int)__warpcc::lane() == Block::lanes() - 1) storage.totals[Block::warp()] = value;
        __syncthreads();
        Prefix found = {__warpcc::from_below(Block::mask(), value, 1, 32), storage.totals[0], __warpcc::lane() != 0};
#pragma unroll
        for (int warp = 1; warp < Block::warps; ++warp) {
            if (warp == Block::warp()) found = after(found.total, found, operation);
            found.total = operation(found.total, storage.totals[warp]);
        }
        return found;
    }

    // The first warp tells the callback the block's total, and the first thread's answer goes before everything.
    template <class Operation, class Callback> Prefix resume(Prefix found, Operation& operation, Callback& callback) {
        if (Block::warp() == 0) {
            T carried = callback(found.total);
            if (Block::rank() == 0) storage.totals[Block::warps] = carried;
        }
        __syncthreads();
        return after(storage.totals[Block::warps], found, operation);
    }

    template <int count, bool inclusive, class Operation>
    static void finish(const T* values, T* results, Operation& operation, Prefix found) {
        T running = found.before;
#pragma unroll
        for (int i = 0; i < count; ++i) {
            T next = i > 0 || found.exists ? T(operation(running, values[i])) : values[i];
            results[i] = inclusive ? next : running;
            running = next;
        }
    }

public:
    struct TempStorage {
        __warpcc::raw_array<T, Block::warps + 1> totals;
    };
    WARPCC_COLLECTIVE(BlockScan)

    WARPCC_BLOCK_SCANS((), T values, T& results, 1, &values, &results)
    WARPCC_BLOCK_SCANS((int count, ), T (&values)[count], T (&results)[count], count, values, results)
};
}

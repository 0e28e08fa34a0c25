// The operations that reductions and scans take. `less` and `greater` give a value, not a truth.
#pragma once

#define WARPCC_GROUP_OPERATOR(name, result)             \
    template <class T> struct name {                    \
        T operator()(T a, T b) const { return result; } \
    };

namespace cooperative_groups {
WARPCC_GROUP_OPERATOR(plus, a + b)
WARPCC_GROUP_OPERATOR(less, b < a ? b : a)
WARPCC_GROUP_OPERATOR(greater, a < b ? b : a)
WARPCC_GROUP_OPERATOR(bit_and, a & b)
WARPCC_GROUP_OPERATOR(bit_or, a | b)
WARPCC_GROUP_OPERATOR(bit_xor, a ^ b)
}

// Applies an operation to a cuda::atomic or atomic_ref, with relaxed order, and gives the old value.
#define WARPCC_GROUP_UPDATE(name, fetch)                                                                     \
    template <class Atomic, class T> T update_atomic(Atomic& atomic, T value, cooperative_groups::name<T>) { \
        return atomic.fetch(value, Atomic::__relaxed);                                                       \
    }

namespace __warpcc {
WARPCC_GROUP_UPDATE(plus, fetch_add)
WARPCC_GROUP_UPDATE(less, fetch_min)
WARPCC_GROUP_UPDATE(greater, fetch_max)
WARPCC_GROUP_UPDATE(bit_and, fetch_and)
WARPCC_GROUP_UPDATE(bit_or, fetch_or)
WARPCC_GROUP_UPDATE(bit_xor, fetch_xor)

template <class Atomic, class T, class Operation> T update_atomic(Atomic& atomic, T value, Operation operation) {
    T seen = atomic.load(Atomic::__relaxed);
    while (!atomic.compare_exchange_weak(seen, operation(seen, value), Atomic::__relaxed)) {
    }
    return seen;
}
}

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

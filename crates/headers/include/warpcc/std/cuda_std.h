// Makes the standard library's names available under cuda::std too.
//
// The few types that are defined apart there sit in the inline namespace __4, because that is part
// of the names of the kernels that take them.
#pragma once
#include <limits>
#include <stdint.h>

namespace cuda {
namespace std {
using namespace ::std;
}
}

struct __half;
struct __nv_bfloat16;

namespace __warpcc {
// The limits of a 16-bit type follow from its format. `H` is complete by the time they are used.
template <class H, int precision, int exponent> struct half_limits : binary_limits<precision, exponent> {
    static constexpr unsigned short __step = 1 << (precision - 1), __infinity = 0x8000 - __step;
    static constexpr H __of(int bits) { return __builtin_bit_cast(H, (unsigned short)bits); }

    static constexpr H min() noexcept { return __of(__step); }
    static constexpr H max() noexcept { return __of(__infinity - 1); }
    static constexpr H lowest() noexcept { return __of(0x8000 | (__infinity - 1)); }
    static constexpr H epsilon() noexcept { return __of((exponent - precision) * __step); }
    static constexpr H round_error() noexcept { return __of((exponent - 2) * __step); }
    static constexpr H infinity() noexcept { return __of(__infinity); }
    static constexpr H quiet_NaN() noexcept { return __of(__infinity + __step / 2); }
    static constexpr H signaling_NaN() noexcept { return __of(__infinity + __step / 4); }
    static constexpr H denorm_min() noexcept { return __of(1); }
};
}

// Unlike the standard library's, these limits know the 16-bit types.
namespace cuda {
namespace std {
template <class T> struct numeric_limits : ::std::numeric_limits<T> {};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};
template <> struct numeric_limits<__half> : __warpcc::half_limits<__half, 11, 16> {};
template <> struct numeric_limits<__nv_bfloat16> : __warpcc::half_limits<__nv_bfloat16, 8, 128> {};
}
}

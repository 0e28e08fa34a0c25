// thrust::complex. Its default constructor does nothing, so it can be __shared__.
#pragma once
#include <warpcc/std/complex.h>

namespace thrust {
inline namespace THRUST_300001_SM_ARCH_NS {
WARPCC_COMPLEX_TYPE(complex() = default; constexpr complex(T x, T y = T()) : re(x), im(y) {})
WARPCC_COMPLEX_FUNCTIONS
}
}

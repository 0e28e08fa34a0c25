// As much of thrust::host_vector as host code needs to pass its elements to a kernel template.
#pragma once
#include <warpcc/host_only.h>

namespace thrust {
template <class T, class Allocator = void> struct WARPCC_HOST_ONLY host_vector {
    template <class... Arguments> __host__ host_vector(Arguments&&...) { T element; }
    WARPCC_VECTOR_MEMBERS
    WARPCC_ELEMENT_ACCESS
};
}

// As much of thrust::device_vector as host code needs to pass its storage to a kernel template.
#pragma once
#include <thrust/device_ptr.h>
#include <thrust/host_vector.h>

namespace thrust {
template <class T, class Allocator = void> struct WARPCC_HOST_ONLY device_vector {
    template <class... Arguments> __host__ device_vector(Arguments&&...) { T element; }
    WARPCC_VECTOR_MEMBERS
    __host__ device_ptr<T> data();
    __host__ device_ptr<const T> data() const;
    __host__ device_reference<T> operator[](size_t);
    __host__ device_reference<const T> operator[](size_t) const;
};
}

// As much of thrust's pointers as host code needs to pass their addresses to a kernel template.
#pragma once
#include <warpcc/host_only.h>

namespace thrust {
template <class T> struct device_ptr;

template <class T> struct WARPCC_HOST_ONLY device_reference {
    __host__ device_ptr<T> operator&() const;
    __host__ operator T() const;
};

template <class T> struct WARPCC_HOST_ONLY device_ptr {
    template <class... Arguments> __host__ device_ptr(Arguments&&...);
    __host__ T* get() const;
    __host__ device_ptr operator+(ptrdiff_t) const;
    __host__ device_reference<T> operator*() const;
    __host__ device_reference<T> operator[](ptrdiff_t) const;
};

template <class T> __host__ device_ptr<T> device_pointer_cast(T* pointer);
template <class T> __host__ T* raw_pointer_cast(device_ptr<T> pointer);
template <class T> T* raw_pointer_cast(T* pointer) { return pointer; }
}

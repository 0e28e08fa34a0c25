// Parts for sketches of host classes. They give host expressions their types, so that a launch such
// as `kernel<<<1, 32>>>(values.data())` can deduce its template arguments. Their bodies never run.
// They use the members of an element that the real ones do, since those may launch kernels.
#pragma once
#include <stddef.h>

// For a class whose layout we do not know: device code cannot use it, nor a class that holds it.
#define WARPCC_HOST_ONLY __attribute__((unavailable("exists only on the host")))

// What vectors of every kind have, apart from access to their elements.
#define WARPCC_VECTOR_MEMBERS     \
    typedef T value_type;         \
    typedef size_t size_type;     \
    __host__ size_t size() const; \
    __host__ bool empty() const;

#define WARPCC_ELEMENT_ACCESS                           \
    __host__ T* data();                                 \
    __host__ const T* data() const;                     \
    __host__ T& operator[](size_t);                     \
    __host__ const T& operator[](size_t) const;         \
    __host__ T& at(size_t);                             \
    __host__ const T& at(size_t) const;                 \
    __host__ T& front();                                \
    __host__ const T& front() const;                    \
    __host__ T& back();                                 \
    __host__ const T& back() const;                     \
    __host__ __warpcc::iterator<T> begin();             \
    __host__ __warpcc::iterator<T> end();               \
    __host__ __warpcc::iterator<const T> begin() const; \
    __host__ __warpcc::iterator<const T> end() const;

namespace __warpcc {
// The data of a sketch. In its usual form, each is this many pointers in every standard library.
template <int pointers, bool is_usual_form> struct WARPCC_HOST_ONLY storage {};
template <int pointers> struct storage<pointers, true> {
    void* words[pointers];
};

template <class T> struct WARPCC_HOST_ONLY iterator {
    __host__ T& operator*() const;
    __host__ T* operator->() const;
    __host__ T& operator[](ptrdiff_t) const;
    __host__ iterator operator+(ptrdiff_t) const;
    __host__ iterator operator-(ptrdiff_t) const;
    __host__ ptrdiff_t operator-(const iterator&) const;
    __host__ iterator& operator++();
    __host__ bool operator!=(const iterator&) const;
};
}

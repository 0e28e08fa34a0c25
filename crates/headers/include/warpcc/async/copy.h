// Copies from global to shared memory that run beside the thread, on sm_80 and later.
//
// Where that cannot be done the copy is an ordinary one, which is then complete whenever it is waited for.
#pragma once
#include <warpcc/ptx.h>

namespace cuda {
// Whether a copy may still be under way when the call that starts it returns.
enum class async_contract_fulfillment { none, async };

// A size, with the promise that it and both addresses are multiples of `alignment`.
template <size_t alignment> struct aligned_size_t {
    static constexpr size_t align = alignment;
    size_t value;

    explicit constexpr aligned_size_t(size_t size) : value(size) {}
    constexpr operator size_t() const { return value; }
};
}

namespace __warpcc {
template <size_t size> struct alignas(size) chunk {
    unsigned char bytes[size];
};

// Copies the first `filled` of `size` bytes, which is 4, 8 or 16, and clears the rest.
template <size_t size> void start_copy(void* shared, const void* global, unsigned filled) {
#if __CUDA_ARCH__ >= 800
    unsigned to = (unsigned)__cvta_generic_to_shared(shared);
    if constexpr (size == 16) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" : : "r"(to), "l"(global), "r"(filled) : "memory");
    } else {
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" : : "r"(to), "l"(global), "n"(size), "r"(filled) : "memory");
    }
#else
    if (filled == size) {
        *(chunk<size>*)shared = *(const chunk<size>*)global;
    } else {
        for (unsigned i = 0; i < size; ++i) ((char*)shared)[i] = i < filled ? ((const char*)global)[i] : 0;
    }
#endif
}

// Closes the batch of copies that the thread has started.
void commit_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" : : : "memory");
#endif
}

// Waits for all batches but the newest `pending`.
template <unsigned pending> void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" : : "n"(pending) : "memory");
#endif
}

// The instruction needs a constant. Waiting for more batches than asked is safe.
void wait_for_copies(unsigned pending) {
    switch (pending) {
    case 0: return wait_for_copies<0>();
    case 1: return wait_for_copies<1>();
    case 2: return wait_for_copies<2>();
    case 3: return wait_for_copies<3>();
    case 4: return wait_for_copies<4>();
    case 5: return wait_for_copies<5>();
    case 6: return wait_for_copies<6>();
    default: return wait_for_copies<7>();
    }
}

// Waits for every copy of the thread, and leaves the count of batches alone.
void finish_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" : : : "memory");
#endif
}

// What is known of the alignment of a copy, from its element type and the type of its size.
template <class T, class Size> struct copy_alignment {
    static constexpr size_t value = alignof(std::conditional_t<std::is_void<T>::value, char, T>);
};
template <class T, size_t alignment> struct copy_alignment<T, cuda::aligned_size_t<alignment>> {
    static constexpr size_t value = alignment;
};

// Unlike __isGlobal, this folds to a constant for a pointer whose space is known.
bool is_global_or_null(const void* pointer) { return !__isShared(pointer) && !__isLocal(pointer) && !__isConstant(pointer); }

// The share of thread `rank`, of `threads`, in a copy of `size` bytes.
template <size_t alignment> void copy_async(void* to, const void* from, size_t size, unsigned rank, unsigned threads) {
    constexpr size_t step = alignment < 16 ? alignment : 16;
    for (size_t offset = rank * step; offset + step <= size; offset += threads * step) {
        if constexpr (step >= 4) {
            if (__isShared(to) && is_global_or_null(from)) {
                start_copy<step>((char*)to + offset, (const char*)from + offset, step);
                continue;
            }
        }
        *(chunk<step>*)((char*)to + offset) = *(const chunk<step>*)((const char*)from + offset);
    }
}

// The same when the size may end within an element.
template <class T, class Size> void copy_bytes_async(T* to, const void* from, Size size, unsigned rank, unsigned threads) {
    constexpr size_t alignment = copy_alignment<T, Size>::value;
    size_t bytes = size;
    copy_async<alignment>(to, from, bytes, rank, threads);
    if constexpr (!__is_class(Size)) {
        size_t whole = bytes & -(alignment < 16 ? alignment : 16);
        if (whole != bytes) copy_async<1>((char*)to + whole, (const char*)from + whole, bytes - whole, rank, threads);
    }
}
}

// cuda::memcpy_async, by one thread or by a group, for an object that tracks the copies and is named `tracker`.
#define WARPCC_MEMCPY_ASYNC(Tracker, ...)                                                                       \
    template <class T, class U, class Size, WARPCC_LIST Tracker>                                                \
    async_contract_fulfillment memcpy_async(T* to, const U* from, Size size, __VA_ARGS__) {                     \
        typedef std::conditional_t<__is_same(T, U), T, void> Element;                                           \
        __warpcc::copy_bytes_async((Element*)to, from, size, 0, 1);                                             \
        tracker.__track_copies();                                                                               \
        return async_contract_fulfillment::async;                                                               \
    }                                                                                                           \
    template <class Group, class T, class U, class Size, WARPCC_LIST Tracker>                                   \
    async_contract_fulfillment memcpy_async(const Group& group, T* to, const U* from, Size size, __VA_ARGS__) { \
        typedef std::conditional_t<__is_same(T, U), T, void> Element;                                           \
        __warpcc::copy_bytes_async((Element*)to, from, size, group.thread_rank(), group.size());                \
        tracker.__track_copies();                                                                               \
        return async_contract_fulfillment::async;                                                               \
    }

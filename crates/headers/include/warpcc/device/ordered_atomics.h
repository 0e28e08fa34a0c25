// The __nv_atomic functions, which take a memory order and a scope, for types of 4 and 8 bytes.
//
// Each is a relaxed operation between fences. Loads and stores also take smaller types.
#pragma once
#include <type_traits>
#include <warpcc/device/memory.h>

enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST };
enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};

#define WARPCC_ORDER_AND_SCOPE int order, int scope = __NV_THREAD_SCOPE_SYSTEM
#define WARPCC_OPERAND typename __warpcc::same<T>::type

// The block's, the device's or the system's form of an operation. A cluster takes the device's.
#define WARPCC_BY_SCOPE(operation, ...)                                                   \
    (scope <= __NV_THREAD_SCOPE_BLOCK    ? __scoped_atomic_##operation(__VA_ARGS__, 0, 2) \
     : scope <= __NV_THREAD_SCOPE_DEVICE ? __scoped_atomic_##operation(__VA_ARGS__, 0, 1) \
                                         : __scoped_atomic_##operation(__VA_ARGS__, 0, 0))

void __nv_atomic_thread_fence(WARPCC_ORDER_AND_SCOPE) {
    if (order == __NV_ATOMIC_RELAXED) return;
    if (scope <= __NV_THREAD_SCOPE_BLOCK) __threadfence_block();
    else if (scope <= __NV_THREAD_SCOPE_DEVICE) __threadfence();
    else __threadfence_system();
}

namespace __warpcc {
template <size_t size>
using unsigned_of = std::conditional_t<size <= 2, std::conditional_t<size == 1, unsigned char, unsigned short>,
                                       std::conditional_t<size == 4, unsigned, unsigned long long>>;

void release(int order, int scope) {
    if (order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
}

template <class T> T acquire(T result, int order, int scope) {
    if (order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
    return result;
}
}

template <class T> T __nv_atomic_load_n(const volatile T* address, WARPCC_ORDER_AND_SCOPE) {
    __warpcc::release(order, scope);
    return __warpcc::acquire<T>(*address, order, scope);
}

template <class T> void __nv_atomic_store_n(volatile T* address, WARPCC_OPERAND value, WARPCC_ORDER_AND_SCOPE) {
    __warpcc::release(order, scope);
    *address = value;
}

template <class T> T __nv_atomic_exchange_n(T* address, WARPCC_OPERAND value, WARPCC_ORDER_AND_SCOPE) {
    typedef __warpcc::unsigned_of<sizeof(T)> Bits;
    __warpcc::release(order, scope);
    Bits old = WARPCC_BY_SCOPE(exchange_n, (Bits*)address, __builtin_bit_cast(Bits, value));
    return __warpcc::acquire(__builtin_bit_cast(T, old), order, scope);
}

template <class T>
bool __nv_atomic_compare_exchange_n(T* address, T* expected, WARPCC_OPERAND value, bool, int order, int,
                                    int scope = __NV_THREAD_SCOPE_SYSTEM) {
    typedef __warpcc::unsigned_of<sizeof(T)> Bits;
    __warpcc::release(order, scope);
    Bits seen = __builtin_bit_cast(Bits, *expected);
    bool swapped = WARPCC_BY_SCOPE(compare_exchange_n, (Bits*)address, &seen, __builtin_bit_cast(Bits, value), false, 0);
    *expected = __builtin_bit_cast(T, seen);
    return __warpcc::acquire(swapped, order, scope);
}

// These pass their values through pointers.
template <class T> void __nv_atomic_load(const volatile T* address, T* result, WARPCC_ORDER_AND_SCOPE) {
    *result = __nv_atomic_load_n(address, order, scope);
}
template <class T> void __nv_atomic_store(volatile T* address, const T* value, WARPCC_ORDER_AND_SCOPE) {
    __nv_atomic_store_n(address, *value, order, scope);
}
template <class T> void __nv_atomic_exchange(T* address, const T* value, T* old, WARPCC_ORDER_AND_SCOPE) {
    *old = __nv_atomic_exchange_n(address, *value, order, scope);
}
template <class T>
bool __nv_atomic_compare_exchange(T* address, T* expected, const T* value, bool weak, int order, int on_failure,
                                  int scope = __NV_THREAD_SCOPE_SYSTEM) {
    return __nv_atomic_compare_exchange_n(address, expected, *value, weak, order, on_failure, scope);
}

#define WARPCC_ORDERED_ATOMIC(name, operation, operand)                                                       \
    template <class T> T __nv_atomic_fetch_##name(T* address, WARPCC_OPERAND value, WARPCC_ORDER_AND_SCOPE) { \
        __warpcc::release(order, scope);                                                                      \
        return __warpcc::acquire(WARPCC_BY_SCOPE(fetch_##operation, address, operand), order, scope);         \
    }                                                                                                         \
    template <class T> void __nv_atomic_##name(T* address, WARPCC_OPERAND value, WARPCC_ORDER_AND_SCOPE) {    \
        __nv_atomic_fetch_##name(address, value, order, scope);                                               \
    }

WARPCC_ORDERED_ATOMIC(add, add, value)
WARPCC_ORDERED_ATOMIC(sub, add, -value)
WARPCC_ORDERED_ATOMIC(and, and, value)
WARPCC_ORDERED_ATOMIC(or, or, value)
WARPCC_ORDERED_ATOMIC(xor, xor, value)
WARPCC_ORDERED_ATOMIC(min, min, value)
WARPCC_ORDERED_ATOMIC(max, max, value)

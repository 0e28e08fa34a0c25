// The parts of CUB that concern one thread: loads and stores with a cache hint, and small helpers.
#pragma once
#include <warpcc/cub/common.h>

namespace cub {
enum CacheLoadModifier { LOAD_DEFAULT, LOAD_CA, LOAD_CG, LOAD_CS, LOAD_CV, LOAD_LDG, LOAD_VOLATILE };
enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT, STORE_VOLATILE };
}

namespace __warpcc {
// A value moves as words of the size of its alignment, each of which one instruction can take.
template <class T> struct words_of {
    typedef std::conditional_t<alignof(T) >= 16, uint4, unsigned_of<alignof(T)>> Word;
    static constexpr int count = sizeof(T) / sizeof(Word);

    Word words[count];
};

template <cub::CacheLoadModifier hint, class Word> Word load_with(const Word* address) {
    if constexpr (hint == cub::LOAD_CA) return __ldca(address);
    else if constexpr (hint == cub::LOAD_CG) return __ldcg(address);
    else if constexpr (hint == cub::LOAD_CS) return __ldcs(address);
    else if constexpr (hint == cub::LOAD_CV) return __ldcv(address);
    else return __ldg(address);
}

template <cub::CacheStoreModifier hint, class Word> void store_with(Word* address, Word word) {
    if constexpr (hint == cub::STORE_WB) __stwb(address, word);
    else if constexpr (hint == cub::STORE_CG) __stcg(address, word);
    else if constexpr (hint == cub::STORE_CS) __stcs(address, word);
    else __stwt(address, word);
}
}

namespace cub {
template <CacheLoadModifier hint, class Iterator> auto ThreadLoad(Iterator place) {
    typedef std::decay_t<decltype(*place)> T;
    if constexpr (hint == LOAD_DEFAULT || !std::is_pointer<Iterator>::value) {
        return T(*place);
    } else if constexpr (hint == LOAD_VOLATILE) {
        __warpcc::unsigned_of<sizeof(T)> bits = *(const volatile decltype(bits)*)place;
        return __builtin_bit_cast(T, bits);
    } else {
        __warpcc::words_of<T> value;
#pragma unroll
        for (int i = 0; i < value.count; ++i) value.words[i] = __warpcc::load_with<hint>(((const decltype(value)*)place)->words + i);
        return __builtin_bit_cast(T, value);
    }
}

template <CacheStoreModifier hint, class Iterator, class T> void ThreadStore(Iterator place, T item) {
    if constexpr (hint == STORE_DEFAULT || !__is_same(Iterator, T*)) {
        *place = item;
    } else if constexpr (hint == STORE_VOLATILE) {
        typedef __warpcc::unsigned_of<sizeof(T)> Bits;
        *(volatile Bits*)place = __builtin_bit_cast(Bits, item);
    } else {
        auto value = __builtin_bit_cast(__warpcc::words_of<T>, item);
#pragma unroll
        for (int i = 0; i < value.count; ++i) __warpcc::store_with<hint>(((decltype(value)*)place)->words + i, value.words[i]);
    }
}

template <CacheLoadModifier hint, class T, class Offset = ptrdiff_t> struct CacheModifiedInputIterator {
    typedef T value_type;
    const T* ptr;

    CacheModifiedInputIterator(const T* first) : ptr(first) {}
    T operator*() const { return ThreadLoad<hint>(ptr); }
    T operator[](Offset index) const { return ThreadLoad<hint>(ptr + index); }
    CacheModifiedInputIterator operator+(Offset count) const { return ptr + count; }
    CacheModifiedInputIterator& operator+=(Offset count) { return *this = *this + count; }
    CacheModifiedInputIterator& operator++() { return *this += 1; }
};

template <class T, int count, class Operation> auto ThreadReduce(const T (&items)[count], Operation operation) {
    std::decay_t<decltype(operation(items[0], items[0]))> value = items[0];
#pragma unroll
    for (int i = 1; i < count; ++i) value = operation(value, items[i]);
    return value;
}

// The logarithm is rounded up.
template <int n> struct Log2 {
    enum { VALUE = n <= 1 ? 0 : 32 - __builtin_clz(n - 1) };
};
template <int n> struct PowerOfTwo {
    enum { VALUE = (n & (n - 1)) == 0 };
};
}

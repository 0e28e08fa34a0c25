// wmma's fragment type, and its passage to and from registers.
#pragma once
#include <cuda_bf16.h>

namespace nvcuda {
namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct s4;
struct u4;
struct b1;
}
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}
}
}

namespace __warpcc {
template <class T> struct matrix_element {
    typedef T storage;
    static constexpr int per_storage = 1;
};

#define WARPCC_MATRIX_ELEMENT(T, Storage, count)         \
    template <> struct matrix_element<nvcuda::wmma::T> { \
        typedef Storage storage;                         \
        static constexpr int per_storage = count;        \
    };

WARPCC_MATRIX_ELEMENT(precision::tf32, float, 1)
WARPCC_MATRIX_ELEMENT(experimental::precision::s4, int, 8)
WARPCC_MATRIX_ELEMENT(experimental::precision::u4, unsigned, 8)
WARPCC_MATRIX_ELEMENT(experimental::precision::b1, unsigned, 32)

// The copies have constant offsets and no loop, so that a fragment is in registers before any unrolling.
template <class Word> struct matrix_registers {
    Word word[8];

    matrix_registers() = default;
    template <class Fragment> explicit matrix_registers(const Fragment& matrix) : word{} {
        __builtin_memcpy(word, matrix.x, sizeof(matrix.x));
    }
    template <class Fragment> void write_to(Fragment& matrix) const { __builtin_memcpy(matrix.x, word, sizeof(matrix.x)); }
};

template <class Fragment> void make_finite(Fragment& matrix) {
    typedef typename Fragment::element_type T;
    typedef std::conditional_t<sizeof(T) == 8, double, float> Wide;
    Wide largest = sizeof(T) == 2 ? 65504 : std::numeric_limits<Wide>::max();
#pragma unroll
    for (int i = 0; i < Fragment::num_elements; ++i) {
        Wide x = matrix.x[i];
        matrix.x[i] = x != x ? 0 : greater(-largest, lesser(x, largest));
    }
}
}

namespace nvcuda {
namespace wmma {
template <class Use, int m, int n, int k, class T, class Layout = void> class fragment {
public:
    typedef typename __warpcc::matrix_element<T>::storage storage_element_type;
    typedef storage_element_type element_type;

    // A lane holds a 32nd of the matrix, except that factors of __half are duplicated up to 16 elements.
    static constexpr int num_elements = __is_same(Use, accumulator) ? m * n / 32
                                        : __is_same(T, __half)      ? 16
                                        : __is_same(Use, matrix_a)  ? m * k / 32
                                                                    : k * n / 32;
    static constexpr int num_storage_elements = num_elements / __warpcc::matrix_element<T>::per_storage;

    alignas(8) storage_element_type x[num_storage_elements];
};

template <class Use, int m, int n, int k, class T, class Layout>
void fill_fragment(fragment<Use, m, n, k, T, Layout>& matrix, typename __warpcc::matrix_element<T>::storage value) {
    constexpr int per_storage = __warpcc::matrix_element<T>::per_storage;
    if constexpr (per_storage == 8) value = (value & 15) * 0x11111111u;
    if constexpr (per_storage == 32) value = -(value & 1);
#pragma unroll
    for (int i = 0; i < fragment<Use, m, n, k, T, Layout>::num_storage_elements; ++i) matrix.x[i] = value;
}
}
}

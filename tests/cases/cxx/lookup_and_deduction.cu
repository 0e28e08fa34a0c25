// launch: grid=1 block=4
// Corners of lookup, deduction and evaluation order that ordinary library code leans on.
#include <initializer_list>
#include <type_traits>

namespace generic {
template <class T> __device__ unsigned exchange(T&, T&) { return 1; }
}
namespace mine {
struct Cell {};
__device__ unsigned exchange(Cell&, Cell&) { return 2; }
}
template <class T> __device__ unsigned dispatch(T value) {
    using generic::exchange;
    return exchange(value, value);
}

__device__ short pick(short x) { return x; }
__device__ int pick(int x, int) { return x; }
template <class T> __device__ unsigned width(T (*)(T)) { return sizeof(T); }

template <class T> struct List {
    __device__ List(std::initializer_list<T>) {}
    __device__ List(int, T) {}
};

struct Cell {
    unsigned value;
    __device__ constexpr Cell& operator=(unsigned x) { value = x; return *this; }
};
__device__ constexpr void operator+=(Cell& cell, unsigned x) { cell.value += x; }
__device__ constexpr unsigned assign(unsigned seed) {
    Cell cells[4] = {};
    unsigned i = 0;
    cells[i++] = seed + i;
    cells[i++] += seed * (i + 1);
    return cells[0].value ^ cells[1].value << 8;
}

struct Loose {
    unsigned copies = 0;
    Loose() = default;
    __device__ Loose(Loose& other) : copies(++other.copies) {}
};
struct Holder { Loose loose; unsigned& link; };

__device__ unsigned length(const int (&)[2]) { return 2; }
__device__ unsigned length(const int (&)[3]) { return 3; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned x = in[threadIdx.x];
    out += threadIdx.x * 8;
    out[0] = dispatch(x) * 10 + dispatch(mine::Cell());
    out[1] = width(pick);
    List whole{1.0, 2.0, 3.0};
    List parts(1, 'c');
    out[2] = std::is_same_v<decltype(whole), List<double>> + 2 * std::is_same_v<decltype(parts), List<char>>;
    constexpr unsigned folded = assign(5);
    out[3] = assign(x);
    out[4] = folded;
    out[5] = [=] { return std::is_same_v<decltype((x)), const unsigned&>; }() + 2;
    Holder first{{}, x}, second = first;
    auto& [loose, link] = second;
    out[6] = loose.copies + 2 * std::is_same_v<decltype(link), unsigned&>;
    out[7] = length({1, 2}) * 10 + length({1, 2, 3});
}

// launch: grid=1 block=4
// A copy may run a constructor with a default argument, or a template; and a braced argument may be copied from.
struct Counted {
    unsigned copies = 0;
    Counted() = default;
    __device__ Counted(const Counted& other, unsigned step = 3) : copies(other.copies + step) {}
};
struct Greedy {
    unsigned way = 0;
    Greedy() = default;
    template <class T> __device__ Greedy(T&) : way(1) {}
    template <class T> __device__ void operator=(T&) { way = 2; }
};
struct Pair {
    unsigned a, b;
    __device__ Pair(unsigned a, unsigned b) : a(a), b(b) {}
};
__device__ decltype(nullptr) touch(unsigned* word) { return ++*word, nullptr; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned* o = out + threadIdx.x * 4;
    Counted first, second = first, third = second;
    o[0] = third.copies;
    Greedy plain, assigned;
    const Greedy fixed;
    Greedy from_plain = plain, from_fixed = fixed;
    assigned = plain;
    o[1] = from_plain.way * 100 + from_fixed.way * 10 + assigned.way;
    Pair pair({in[threadIdx.x], 2});
    o[2] = pair.a + pair.b;
    int* null = touch(o + 3);
    o[3] += null ? 100 : 10;
}

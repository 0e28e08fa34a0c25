// launch: grid=1 block=4
// Implicit copies and moves run their members' own, through arrays and bases; constructors delegate and are inherited.
#include <type_traits>
#include <utility>

struct Tracked {
    unsigned history = 1;
    Tracked() = default;
    __device__ Tracked(const Tracked& other) : history(other.history * 8 + 2) {}
    __device__ Tracked(Tracked&& other) : history(other.history * 8 + 3) {}
    __device__ Tracked& operator=(const Tracked& other) { history = other.history * 8 + 4; return *this; }
    __device__ Tracked& operator=(Tracked&& other) { history = other.history * 8 + 5; return *this; }
};
struct Holder : Tracked { Tracked grid[2][2]; int plain[3] = {1, 2}; };
struct Unique { int id; __device__ explicit Unique(int id) : id(id) {} Unique(Unique&&) = default; };
struct Owner { Unique unique; };
struct Fixed { const int value; };
static_assert(!std::is_copy_constructible<Owner>::value && std::is_move_constructible<Owner>::value, "");
static_assert(!std::is_copy_assignable<Fixed>::value && std::is_trivially_copyable<Fixed>::value, "");
static_assert(!std::is_default_constructible<Owner>::value && !std::is_convertible<int, Unique>::value, "");

struct Base {
    unsigned a, b;
    __device__ Base(unsigned a, unsigned b = 6) : a(a), b(b) {}
    __device__ Base() : Base(9) { b++; }
    template <class T> __device__ Base(T* p) : a(*p), b(sizeof(T)) {}
};
struct Heir : Base { using Base::Base; unsigned c = a + b; };
struct Variant {
    union { float real; struct { short low, high; }; };
    int tag = 4;
    __device__ Variant(short x) : low(x), high(2) {}
};
struct Qualified {
    __device__ int get() & { return 1; }
    __device__ int get() const& { return 2; }
    __device__ int get() && { return 3; }
};
__device__ Unique pass(Unique u) { return u; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned word = in[threadIdx.x], *o = out + threadIdx.x * 8;
    Holder a;
    Holder b = a, c = std::move(b);
    b = c;
    a = std::move(b);
    o[0] = a.history + a.grid[1][1].history + a.plain[1] + a.plain[2];
    o[1] = pass(Unique(word)).id;
    o[2] = Heir(word).c + Heir(1, 2).c + Heir().c + Heir(in).c;
    Variant v(word);
    o[3] = v.low + v.high + v.tag;
    Qualified q;
    const Qualified k{};
    o[4] = q.get() * 100 + k.get() * 10 + Qualified().get();
    auto copy = [a] { return a.grid[0][1].history; };
    o[5] = copy();
    union { unsigned bits; float real; };
    real = 1.5f;
    o[6] = bits;
}

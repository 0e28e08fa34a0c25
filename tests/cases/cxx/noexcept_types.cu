// launch: grid=1 block=4
// `noexcept` is part of a function's type, and naming a function does not call it.
#include <type_traits>

__device__ unsigned safe(unsigned x) noexcept { return x + 1; }
__device__ unsigned risky(unsigned x) { return x + 2; }
template <class T> __device__ T small(T x) noexcept(sizeof(T) < 8) { return x + 3; }
struct Counter {
    unsigned n;
    __device__ unsigned get() const noexcept { return n; }
};

__device__ unsigned which(unsigned (*)(unsigned)) { return 1; }
__device__ unsigned which(unsigned (*)(unsigned) noexcept) { return 2; }
template <class R, class A> __device__ R apply(R (*function)(A), A x) { return function(x); }
template <unsigned (*function)(unsigned)> __device__ unsigned fixed(unsigned x) { return function(x); }
template <class F> struct kind { static constexpr unsigned value = 1; };
template <class R, class A> struct kind<R(A)> { static constexpr unsigned value = 2; };
template <class R, class A> struct kind<R(A) noexcept> { static constexpr unsigned value = 3; };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned x = in[threadIdx.x];
    out += threadIdx.x * 16;
    unsigned (*plain)(unsigned) = safe;
    unsigned (&reference)(unsigned) = safe;
    auto kept = safe;
    auto member = &Counter::get;
    unsigned (Counter::*dropped)() const = member;
    Counter counter{x};
    auto lambda = +[](unsigned y) noexcept { return y * 2; };
    out[0] = noexcept(plain(x)) | noexcept(kept(x)) << 1 | noexcept(reference(x)) << 2 | noexcept(&risky) << 3;
    out[1] = noexcept((counter.*member)()) | noexcept((counter.*dropped)()) << 1 | noexcept(lambda(x)) << 2;
    out[2] = which(safe) * 10 + which(risky);
    out[3] = kind<decltype(small<int>)>::value * 10 + kind<decltype(small<long long>)>::value;
    out[4] = apply(safe, x) + fixed<safe>(x) + reference(x);
    out[5] = (x & 1 ? safe : risky)(x) + (x & 2 ? &risky : kept)(x);
    out[6] = (plain == kept) + (counter.*dropped)() + lambda(x);
    out[7] = std::is_same_v<decltype(plain), decltype(kept)> + 2;
}

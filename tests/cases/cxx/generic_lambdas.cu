// launch: grid=1 block=4
// Generic lambdas capture, nest, recurse, take packs, and carry constants in their argument types.
#include <type_traits>
#include <utility>

template <class F, int... I> __device__ void unroll(F&& f, std::integer_sequence<int, I...>) { (f(std::integral_constant<int, I>{}), ...); }
template <int N, class F> __device__ void repeat(F&& f) { unroll(f, std::make_integer_sequence<int, N>{}); }
template <int N> __device__ unsigned times(unsigned x) { return x * N; }
template <class... F> struct Overloaded : F... { using F::operator()...; };
template <class... F> Overloaded(F...) -> Overloaded<F...>;
template <class... T> __device__ unsigned each(T... v) { unsigned sum = 0; ([&] { sum = sum * 3 + v; }(), ...); return sum; }
template <class... T> __device__ auto later(T... v) { return [=] { return (v + ... + 0u); }; }
__device__ unsigned apply(unsigned (*f)(unsigned), unsigned x) { return f(x); }

struct Counter {
    unsigned base;
    __device__ unsigned step(unsigned x) const { return x + base; }
    __device__ unsigned run(unsigned x) { return [&](auto v) { return [=](auto w) { return step(v) + w + base; }(2); }(x); }
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned word = in[threadIdx.x], *o = out + threadIdx.x * 10;
    constexpr int weights[] = {3, 5, 7};
    const int two = 2;
    repeat<3>([&](auto i) { repeat<two>([&](auto j) {
        constexpr int k = decltype(i)::value + j;
        if constexpr (k != 1) o[0] += times<weights[decltype(i)::value] + k>(word) + weights[i];
    }); });
    auto factorial = [](auto self, unsigned n) -> unsigned { return n ? n * self(self, n - 1) : 1; };
    o[1] = factorial(factorial, word & 7);
    auto sum = [](auto&&... v) { return (std::forward<decltype(v)>(v) + ...); };
    o[2] = sum(word, 1, 'a');
    auto pick = Overloaded{[](int) { return 1; }, [](float) { return 20; }, [word](auto) { return word; }};
    o[3] = pick(1) + pick(1.f) + pick('c');
    o[4] = each(word, 2, 3) + each() + later(word, 9)() + later()();
    o[5] = apply([](unsigned x) { return x >> two; }, word);
    o[6] = Counter{5}.run(word);
    constexpr auto square = [](int x) { return x * x; };
    char buffer[square(3)];
    o[7] = sizeof buffer + [](auto a, decltype(a) b = 4) { return a + b; }(word);
    unsigned (*generic)(unsigned) = [](auto x) { return x + 1; };
    o[8] = generic(word);
}

// launch: grid=1 block=4
// Deduction sees through arrays, functions, bases and template template parameters; the most specialised template wins.
#include <type_traits>
#include <utility>
template <class T> __device__ int kind(T) { return 1; }
template <class T> __device__ int kind(T*) { return 2; }
template <class T> __device__ int kind(const T*) { return 3; }
template <class R, class... A> __device__ int kind(R (*)(A...)) { return 40 + sizeof...(A); }
template <class C, class M> __device__ int kind(M C::*) { return 5; }
template <class T, int N> struct Vec { T v[N]; };
template <class T, int N> __device__ int size(const Vec<T, N>&) { return N; }
template <class T> __device__ int size(const Vec<T, 1>&) { return 100; }
struct Three : Vec<char, 3> {};
template <template <class, int> class C, class T, int N> __device__ C<T, N + 1> grow(const C<T, N>&) { return {}; }
template <class T, size_t R, size_t C> __device__ int cells(T (&)[R][C]) { return R * 10 + C; }
template <class T> __device__ int ref(T&) { return 1; }
template <class T> __device__ int ref(const T&) { return 2; }
template <class T> __device__ int ref(T&&) { return 3; }
template <class... T> __device__ int arity(T...) { return 9; }
template <class T> __device__ int arity(T) { return 1; }
template <class T, class... R> __device__ int arity(T, T, R...) { return 2; }
template <auto V> struct Constant { static constexpr auto value = V; };
template <class T> struct Rank : std::integral_constant<int, 0> {};
template <class T, size_t N> struct Rank<T[N]> : std::integral_constant<int, 1 + Rank<T>::value> {};
template <class F> struct Result;
template <class R, class C, class... A> struct Result<R (C::*)(A...) const> { using type = R; };
template <class T> constexpr int bits = sizeof(T) * 8;
template <> constexpr int bits<bool> = 1;
template <class T> constexpr int bits<T*> = -bits<T>;
template <class A, class B> struct Pair { A a; B b; __device__ Pair(A a, const B& b) : a(a), b(b) {} };
template <class To, class From> __device__ To as(From x) { return (To)x; }
template <class T, class U = T> __device__ int wide(T, U = {}) { return sizeof(U); }
template <int (*F)(int, int)> __device__ int call(int x) { return F(x, 2); }
__device__ int minus(int a, int b) { return a - b; }
template <class T> __device__ T plus(T a, T b) { return a + b; }
template <class... T> struct List {};
template <class... A, class... B> __device__ int join(List<A...>, List<B...>) { return sizeof...(A) * 10 + sizeof...(B); }
template <class D> struct Shape { __device__ int area() const { return static_cast<const D*>(this)->side * 2; } };
struct Square : Shape<Square> { int side; };
template <class T> struct Number {
    T n;
    friend __device__ Number operator+(Number a, Number b) { return {a.n + b.n}; }
    template <class U> friend __device__ int peek(const Number<U>&);
};
template <class U> __device__ int peek(const Number<U>& x) { return x.n; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned word = in[threadIdx.x], *o = out + threadIdx.x * 12;
    o[0] = kind(1) + kind(o) * 10 + kind(in) * 100 + kind(minus) * 1000 + kind(&Square::side) * 100000;
    o[1] = size(Three{}) + size(Vec<int, 1>{}) + size(grow(Vec<int, 4>{})) * 1000;
    float grid[2][3];
    const int fixed = 0;
    o[2] = cells(grid) * 1000 + ref(word) * 100 + ref(fixed) * 10 + ref(1);
    o[3] = arity() * 1000 + arity(1) * 100 + arity(1, 1, 2.f) * 10 + arity(1, 2.f);
    o[4] = Constant<'a'>::value + sizeof(Constant<3ll>::value) + Rank<int[1][2][3]>::value;
    auto lambda = [](int) { return short(); };
    o[5] = sizeof(Result<decltype(&decltype(lambda)::operator())>::type) + bits<short> + bits<bool> + bits<char*>;
    Pair pair(word, 'c');
    o[6] = sizeof pair + pair.a + as<unsigned char>(word) + wide('c') + wide(1, 2.0);
    o[7] = call<minus>(word) + call<plus>(5) + call<&plus<int>>(6);
    o[8] = join(List<int, int>{}, List<>{}) + join(List<>{}, List<char>{});
    o[9] = Square{{}, 21}.area() + peek(Number<int>{1} + Number<int>{2});
}

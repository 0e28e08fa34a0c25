// launch: grid=1 block=4
// Conversion functions and converting constructors feed built-in operators, conditions, subscripts and overloads.
#include <initializer_list>
struct Fraction { float value; __device__ Fraction(float v = 0) : value(v) {} __device__ operator float() const { return value; } };
struct Flag { bool on; __device__ explicit operator bool() const { return on; } };
struct Span { const unsigned* data; __device__ operator const unsigned*() const { return data; } };
struct Cell { unsigned value; __device__ operator unsigned&() { return value; } };
struct Any { template <class T> __device__ operator T() const { return T(sizeof(T)); } };
struct Index { int i; __device__ constexpr operator int() const { return i; } };
struct Both { const unsigned* p; __device__ operator const unsigned*() const { return p; } __device__ unsigned operator[](int i) const { return p[i] + 1; } };
enum Mask { A = 1, B = 2 };
__device__ Mask operator|(Mask a, Mask b) { return Mask(int(a) | int(b) | 8); }
enum Small : unsigned char { S = 200 };
__device__ int which(unsigned char) { return 1; }
__device__ int which(int) { return 2; }
struct Sum {
    unsigned total = 0;
    __device__ Sum(std::initializer_list<unsigned> list) { for (unsigned x : list) total += x; }
    __device__ Sum(unsigned a, unsigned b) : total(a * b) {}
};
struct Point { int x, y; };
__device__ int norm(const Point& p) { return p.x + 2 * p.y; }
template <int N> __device__ int count(const int (&)[N]) { return N; }
__device__ unsigned twice(unsigned x) { return 2 * x; }
struct Callable { typedef unsigned (*Pointer)(unsigned); __device__ operator Pointer() const { return twice; } };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned word = in[threadIdx.x], *o = out + threadIdx.x * 12;
    Fraction f = 2, g = word & 15;
    float acc = 1;
    acc += f;
    acc *= -g;
    o[0] = f * g + 3 - acc + (f < g) + !g;
    Flag flag{(word & 1) != 0};
    o[1] = (flag ? 1 : 2) + (flag && !Flag{false}) + static_cast<bool>(flag);
    Span s{in};
    o[2] = s[1] + *(s + 2) + *s + (s == in) + Both{in}[1];
    Cell cell{word};
    unsigned& inner = cell;
    inner += 2;
    cell += 3;
    ++cell;
    o[3] = cell;
    short small = Any();
    double big = Any();
    o[4] = small + big;
    int table[Index{3}] = {4, 5, 6};
    switch (Index{int(word & 1)}) { case Index{1}: o[5] = table[Index{2}]; break; default: o[5] = 9; }
    o[6] = (A | B) + (A & B) + (A | 4) + which(S) * 100 + which(A) * 1000;
    o[7] = Sum{word, 3}.total + Sum(word, 3).total;
    o[8] = norm({1, 2}) + norm({}) + count({1, 2, 3});
    for (auto v : {3, 4, 5}) o[9] = o[9] * 10 + v;
    o[10] = Callable()(word);
    o[11] = (word & 2 ? f : Fraction(7)) + (word & 4 ? Point{1, 2} : Point{3, 4}).y;
}

// launch: grid=1 block=1
// Loops, objects, pointers and floats at compile time, and the variables that they initialise.
struct Table {
    unsigned values[8];
    constexpr __host__ __device__ Table(unsigned seed) : values{} {
        for (unsigned* at = values; at != values + 8; ++at) *at = seed = seed * 31 + unsigned(at - values);
    }
};
constexpr __host__ __device__ int collatz(long n) {
    int steps = 0;
    do {
        switch (n % 2) {
        case 0: n /= 2; break;
        default: n = 3 * n + 1;
        }
    } while (++steps, n != 1);
    return steps;
}
constexpr __host__ __device__ double root(double x) {
    double guess = x;
    for (int i = 0; i < 30; ++i) guess = (guess + x / guess) / 2;
    return guess;
}
constexpr __host__ __device__ void exchange(int& a, int& b) { int old = a; a = b; b = old; }
constexpr __host__ __device__ int smallest() {
    int list[] = {5, 3, 9, -1, 4};
    for (int& a : list)
        for (int& b : list)
            if (a < b) exchange(a, b);
    return list[0];
}
constexpr __host__ __device__ unsigned hash(const char* text) { return *text ? hash(text + 1) * 33 ^ *text : 5381; }
struct Node { int value; const Node* next; };
__device__ int twice(int x) { return 2 * x; }
struct Shape { constexpr __device__ Shape() {} __device__ virtual int sides() const { return 0; } };
struct Flags { unsigned a : 3; int b : 5; float scale = 0.1f + 0.2f; };

__device__ Table table(7);
__constant__ Table tables[2] = {1, 2};
__device__ Node last = {3, nullptr}, first = {2, &last};
__device__ const char* words[] = {"warp", "lane" + 1};
__device__ int (*operation)(int) = twice;
__device__ int numbers[1 << 16] = {1, 2, 3};
__device__ int* middle = &numbers[2];
__device__ Flags flags = {9 % 8, -3};
__device__ int Node::*no_member;

template <int N> __device__ int known() { return N; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    constexpr Table local(3);
    const float weights[] = {0.25f, 0.5f, float(root(2))};
    *out++ = known<collatz(27)>();
    *out++ = known<smallest()>();
    *out++ = known<int(hash("kernel") >> 1)>();
    *out++ = known<local.values[7] % 1000>();
    *out++ = local.values[in[0] % 8];
    *out++ = __float_as_uint(weights[in[1] % 3] + weights[2]);
    *out++ = table.values[in[2] % 8] + tables[1].values[in[3] % 8];
    *out++ = first.next->value;
    *out++ = words[0][1] << 8 | words[1][0];
    *out++ = operation(*middle) + numbers[1000];
    *out++ = flags.a + flags.b;
    *out++ = __float_as_uint(flags.scale);
    *out++ = no_member == nullptr;
}

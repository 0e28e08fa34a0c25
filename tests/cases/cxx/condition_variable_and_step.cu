// launch: grid=1 block=1
// The variable of a `for` condition lives until after the step, however the body ends.
struct Turn {
    unsigned* log;
    unsigned number;
    __device__ ~Turn() { *log = *log * 4 + 3; number = 0; }
    __device__ explicit operator bool() const { return number < 3; }
};
__host__ __device__ constexpr unsigned sum_below(unsigned count) {
    unsigned sum = 0;
    for (; unsigned left = count--; sum += left) {}
    return sum;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned number = 0;
    for (; Turn turn{out, number++}; out[0] = out[0] * 4 + turn.number) {
        if (turn.number == 1) continue;
        out[1] += 1;
    }
    constexpr unsigned sum = sum_below(4);
    out[2] = sum;
}

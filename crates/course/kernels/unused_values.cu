// Each value that nothing needs is itself needed by the next.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    unsigned x = in[t];
    unsigned square = x * x;
    unsigned cube = square * x + in[t + 1];
    unsigned mixed = (cube ^ square) >> 3;
    out[t] = x + 1;
}

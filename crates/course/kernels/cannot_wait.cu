// Each of these would be another value if it were computed later.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    out[t] = in[t];
    unsigned old = out[t];
    unsigned mask = __activemask();
    out[t] = 1000;
    if (t & 1) out[t + 64] = old + mask;
}

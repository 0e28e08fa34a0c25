// Both values of `mode` are constants, yet threads disagree about it.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    unsigned mode = 0;
    if (t & 1) mode = 1;
    if (mode) out[t] = 5;
}

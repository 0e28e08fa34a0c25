// Both arms compute the product, but neither dominates the other, or the join.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    unsigned x = in[t];
    if (x & 1) out[t] = x * 77;
    else out[t + 64] = x * 77;
    out[t + 128] = x * 77;
}

// Equal instructions that yield different values.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    out[t] = 1;
    unsigned first = out[t];
    out[t] = 2;
    out[t + 64] = first + out[t] * 10;
    out[t + 128] = __ballot_sync(~0u, 1) ^ __activemask();
    if (t & 1) out[t + 192] = __activemask();
}

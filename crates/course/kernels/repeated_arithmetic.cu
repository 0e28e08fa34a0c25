// The same index and the same product, over and over.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    unsigned x = in[t];
    out[t] = x * t + (x ^ 5);
    out[t + 64] = t * x - (x ^ 5);
    if (x > 20) out[t + 128] = (x * t + (x ^ 5)) * (t * x - (x ^ 5)) + out[t] + out[t + 64];
    if (x > 50) out[t + 192] = (x * t + (x ^ 5)) ^ (t * x - (x ^ 5)) ^ out[t] ^ out[t + 64];
}

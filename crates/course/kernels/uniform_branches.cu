// Only the last test depends on the thread.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    unsigned sum = 0;
    for (unsigned i = 0; i < in[1]; i++) sum += in[t + i];
    if (blockDim.x > 32) sum += in[t];
    if (in[2] & 1) sum += in[t + 1];
    if (sum & 1) out[t] = sum;
}

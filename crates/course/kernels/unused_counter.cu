// The hash uses itself, round the loop, and nothing else uses it.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    unsigned sum = 0;
    unsigned hash = 17;
    for (unsigned i = 0; i < in[1]; i++) {
        hash = ((hash * 31 + in[t + i]) ^ (hash >> 7)) * 5 + (hash << 3) - in[i + 1] * i;
        sum += i * t;
    }
    out[t] = sum;
}

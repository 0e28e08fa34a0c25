// Nothing is written between these loads.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    const unsigned* mine = in + t;
    out[t] = *mine * *mine + *mine + (*mine >> 2);
}

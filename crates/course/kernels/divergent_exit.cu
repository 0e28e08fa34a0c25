// Inside the loop all threads agree about `i`. They leave at different times.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    unsigned i = 0;
    do i++; while (i < t);
    if (i & 1) out[t] = 5;
}

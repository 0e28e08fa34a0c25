// A store to shared memory cannot change global memory.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    __shared__ unsigned cells[256];
    const unsigned* mine = in + t;
    cells[t] = *mine;
    cells[t + 64] = *mine + 1;
    cells[t + 128] = *mine + 2;
    cells[t + 192] = *mine + 3;
    out[t] = *mine + cells[t + 64 * (t & 3)];
}

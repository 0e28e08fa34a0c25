// Between its two loads of its own cell, a thread stores only to the next cell. So does its neighbour.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    __shared__ unsigned cells[65];
    unsigned t = threadIdx.x;
    unsigned* mine = cells + t;
    mine[0] = in[t];
    unsigned before = mine[0];
    __syncthreads();
    mine[1] = 7;
    __syncthreads();
    out[t] = before * 10 + mine[0];
}

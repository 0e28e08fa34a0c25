// Nothing uses the result of the atomic, of the barrier or of the stores.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    __shared__ unsigned cells[64];
    cells[t] = in[t];
    __syncthreads();
    atomicAdd(&out[t], cells[63 - t]);
}

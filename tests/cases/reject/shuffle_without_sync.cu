// error: line 4
// CUDA has dropped the shuffles that take no mask.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    out[threadIdx.x] = __shfl_down(in[threadIdx.x], 1);
}

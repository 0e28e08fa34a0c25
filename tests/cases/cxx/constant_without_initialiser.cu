// launch: grid=1 block=1
// not for nvcc: it asks for an initialiser
// A constant that the host is to fill is read from memory. The kernel stands in for the host.
__device__ const unsigned filled[2];

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    asm volatile("st.u32 [%0], 7;" : : "l"(filled + 1) : "memory");
    const unsigned copy = filled[1], table[] = {filled[0], filled[1]};
    out[0] = copy;
    out[1] = table[blockDim.x];
}

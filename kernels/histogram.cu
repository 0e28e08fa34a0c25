// Counts bytes. Each block counts in shared memory first, so that few atomics reach global memory.
// run: histogram<<<4, 128>>>(bytes = u8[10000]=random(0, 256), counts = u32[256], 10000)

constexpr int BINS = 256;

__global__ void histogram(const unsigned char* bytes, unsigned* counts, int n) {
    __shared__ unsigned own[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) own[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[bytes[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        if (own[bin] != 0) atomicAdd(&counts[bin], own[bin]);
}

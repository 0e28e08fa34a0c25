// A dot product: shuffles sum each warp, shared memory each block, and an atomic the grid.
// run: dot_product<<<4, 256>>>(a = f32[5000]=0.5, b = f32[5000]=iota, result = f32[1], 5000)

__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void dot_product(const float* a, const float* b, float* result, int n) {
    __shared__ float warp_sums[32];
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];

    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    sum = warp_sum(sum);
    if (lane == 0) warp_sums[warp] = sum;
    __syncthreads();
    if (warp == 0) {
        sum = warp_sum(lane < blockDim.x / 32 ? warp_sums[lane] : 0.0f);
        if (lane == 0) atomicAdd(result, sum);
    }
}

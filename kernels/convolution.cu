// Filters a signal with taps in constant memory.
// run: taps = f32[7]={0.05, 0.1, 0.2, 0.3, 0.2, 0.1, 0.05}
// run: convolve<<<4, 256>>>(signal = f32[1000]=random, smooth = f32[1000], 1000)

constexpr int RADIUS = 3;
__constant__ float taps[2 * RADIUS + 1];

__global__ void convolve(const float* __restrict__ signal, float* __restrict__ smooth, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float sum = 0;
    for (int offset = -RADIUS; offset <= RADIUS; offset++)
        if (i + offset >= 0 && i + offset < n) sum += taps[RADIUS + offset] * signal[i + offset];
    smooth[i] = sum;
}

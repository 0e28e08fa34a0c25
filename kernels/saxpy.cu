// y = a * x + y, one element to a thread.
// run: saxpy<<<4, 256>>>(1000, 2.0, x = f32[1000]=iota, y = f32[1000]=1)

__global__ void saxpy(int n, float a, const float* x, float* y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

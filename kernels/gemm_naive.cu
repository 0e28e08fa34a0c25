// C = A * B, with one thread for each element of C and no reuse of what it loads.
// run: gemm_naive<<<dim3(3, 3), dim3(16, 16)>>>(a = f32[40][50]=random, b = f32[50][45]=random, c = f32[40][45], 40, 45, 50)

__global__ void gemm_naive(const float* a, const float* b, float* c, int m, int n, int k) {
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= m || column >= n) return;
    float sum = 0;
    for (int i = 0; i < k; i++) sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
}

// C = A * B for square matrices. Tiles go through shared memory, so each load serves 16 threads.
// run: gemm_tiled<<<dim3(4, 4), dim3(16, 16)>>>(a = f32[60][60]=random, b = f32[60][60]=random, c = f32[60][60], 60)

constexpr int TILE = 16;

__global__ void gemm_tiled(const float* a, const float* b, float* c, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0.0f;
        b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0.0f;
        __syncthreads();
        for (int i = 0; i < TILE; i++) sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads();
    }
    if (row < n && column < n) c[row * n + column] = sum;
}

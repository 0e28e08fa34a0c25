// Transposes a square matrix. The reads are coalesced, but each write goes to a sector of its own.
// run: transpose_naive<<<dim3(2, 2), dim3(32, 8)>>>(in = f32[64][64]=iota, out = f32[64][64], 64)

constexpr int TILE = 32, ROWS = 8;

__global__ void transpose_naive(const float* in, float* out, int n) {
    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    for (int row = 0; row < TILE; row += ROWS)
        out[x * n + y + row] = in[(y + row) * n + x];
}

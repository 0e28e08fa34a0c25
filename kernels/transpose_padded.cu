// The tiled transpose with one spare column, which spreads each column over all the banks.
// run: transpose_padded<<<dim3(2, 2), dim3(32, 8)>>>(in = f32[64][64]=iota, out = f32[64][64], 64)

constexpr int TILE = 32, ROWS = 8;

__global__ void transpose_padded(const float* in, float* out, int n) {
    __shared__ float tile[TILE][TILE + 1];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    int x = threadIdx.x, y = threadIdx.y;
    for (int row = 0; row < TILE; row += ROWS)
        tile[y + row][x] = in[(top + y + row) * n + left + x];
    __syncthreads();
    for (int row = 0; row < TILE; row += ROWS)
        out[(left + y + row) * n + top + x] = tile[x][y + row];
}

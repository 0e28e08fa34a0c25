// Transposes through shared memory, so that reads and writes are both coalesced.
// A column of the tile lies in one bank, so reading it is a 32-way conflict.
// run: transpose_tiled<<<dim3(2, 2), dim3(32, 8)>>>(in = f32[64][64]=iota, out = f32[64][64], 64)

constexpr int TILE = 32, ROWS = 8;

__global__ void transpose_tiled(const float* in, float* out, int n) {
    __shared__ float tile[TILE][TILE];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    int x = threadIdx.x, y = threadIdx.y;
    for (int row = 0; row < TILE; row += ROWS)
        tile[y + row][x] = in[(top + y + row) * n + left + x];
    __syncthreads();
    for (int row = 0; row < TILE; row += ROWS)
        out[(left + y + row) * n + top + x] = tile[x][y + row];
}

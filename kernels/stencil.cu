// One step of the heat equation on a grid, through a tile with a halo. The edges are insulated.
// run: diffuse<<<dim3(3, 3), dim3(16, 16)>>>(even = f32[40][48]=random, odd = f32[40][48], 48, 40, 0.2)
// run: diffuse<<<dim3(3, 3), dim3(16, 16)>>>(odd, even, 48, 40, 0.2)

constexpr int TILE = 16;

__global__ void diffuse(const float* before, float* after, int width, int height, float rate) {
    __shared__ float tile[TILE + 2][TILE + 2];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int y = threadIdx.y; y < TILE + 2; y += TILE)
        for (int x = threadIdx.x; x < TILE + 2; x += TILE) {
            int row = min(max(top + y - 1, 0), height - 1);
            int column = min(max(left + x - 1, 0), width - 1);
            tile[y][x] = before[row * width + column];
        }
    __syncthreads();

    int x = threadIdx.x + 1, y = threadIdx.y + 1;
    if (left + x > width || top + y > height) return;
    float around = tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1];
    after[(top + y - 1) * width + left + x - 1] = tile[y][x] + rate * (around - 4 * tile[y][x]);
}

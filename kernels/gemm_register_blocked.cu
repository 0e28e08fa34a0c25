// C = A * B, where each thread keeps a square of C in registers. Sizes are multiples of the tile.
// run: gemm_register_blocked<<<dim3(2, 1), 256>>>(a = f32[64][32]=random, b = f32[32][128]=random, c = f32[64][128], 128, 32)

constexpr int TILE = 64;   // the side of a block's square of C
constexpr int DEPTH = 8;   // how much of the inner dimension is in shared memory at once
constexpr int SQUARE = 4;  // the side of a thread's square
constexpr int THREADS = (TILE / SQUARE) * (TILE / SQUARE);

__global__ void __launch_bounds__(THREADS)
gemm_register_blocked(const float* __restrict__ a, const float* __restrict__ b,
                      float* __restrict__ c, int n, int k) {
    __shared__ float a_tile[DEPTH][TILE], b_tile[DEPTH][TILE];
    int top = threadIdx.x / (TILE / SQUARE) * SQUARE, left = threadIdx.x % (TILE / SQUARE) * SQUARE;
    a += blockIdx.y * TILE * k;
    b += blockIdx.x * TILE;
    c += blockIdx.y * TILE * n + blockIdx.x * TILE;

    float sums[SQUARE][SQUARE] = {};
    for (int start = 0; start < k; start += DEPTH) {
        for (int first = 0; first < TILE * DEPTH; first += THREADS) {
            unsigned i = first + threadIdx.x;
            a_tile[i % DEPTH][i / DEPTH] = a[i / DEPTH * k + start + i % DEPTH];
            b_tile[i / TILE][i % TILE] = b[(start + i / TILE) * n + i % TILE];
        }
        __syncthreads();
#pragma unroll
        for (int i = 0; i < DEPTH; i++)
            for (int y = 0; y < SQUARE; y++)
                for (int x = 0; x < SQUARE; x++) sums[y][x] += a_tile[i][top + y] * b_tile[i][left + x];
        __syncthreads();
    }
    for (int y = 0; y < SQUARE; y++)
        for (int x = 0; x < SQUARE; x++) c[(top + y) * n + left + x] = sums[y][x];
}

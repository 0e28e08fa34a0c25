// C = A B on the tensor cores, with half-precision factors and a float result. All three are row-major.
//
// Each warp owns a 32 x 32 tile of C as four accumulators, so that every fragment it loads is used
// twice. M and N are multiples of 32, and K of 16.
//
// run: wmma_gemm<<<dim3(2, 1), dim3(32, 2)>>>(64, 64, 32, a = f16[64][32]=random, b = f16[32][64]=random, c = f32[64][64])
#include <mma.h>
namespace wmma = nvcuda::wmma;

constexpr int SIDE = 16;

extern "C" __global__ void wmma_gemm(int m, int n, int k, const half* a, const half* b, float* c) {
    int row = (blockIdx.y * blockDim.y + threadIdx.y) * 2 * SIDE;
    int column = blockIdx.x * 2 * SIDE;
    if (row >= m || column >= n) return;

    wmma::fragment<wmma::accumulator, SIDE, SIDE, SIDE, float> sums[2][2];
    for (int i = 0; i < 2; ++i) {
        for (int j = 0; j < 2; ++j) wmma::fill_fragment(sums[i][j], 0.0f);
    }

    for (int depth = 0; depth < k; depth += SIDE) {
        wmma::fragment<wmma::matrix_a, SIDE, SIDE, SIDE, half, wmma::row_major> left[2];
        wmma::fragment<wmma::matrix_b, SIDE, SIDE, SIDE, half, wmma::row_major> right[2];
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            wmma::load_matrix_sync(left[i], a + (row + i * SIDE) * k + depth, k);
            wmma::load_matrix_sync(right[i], b + depth * n + column + i * SIDE, n);
        }
#pragma unroll
        for (int i = 0; i < 4; ++i) wmma::mma_sync(sums[i / 2][i % 2], left[i / 2], right[i % 2], sums[i / 2][i % 2]);
    }

#pragma unroll
    for (int i = 0; i < 4; ++i) {
        float* corner = c + (row + i / 2 * SIDE) * n + column + i % 2 * SIDE;
        wmma::store_matrix_sync(corner, sums[i / 2][i % 2], n, wmma::mem_row_major);
    }
}

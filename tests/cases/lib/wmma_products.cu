// launch: grid=1 block=32
// Exposes a wmma operation with the wrong shape, layout or register count, against plain loops.
#include <mma.h>
using namespace nvcuda::wmma;

template <int M, int N, int K, class T, class Stored, class Sum, class LayoutA, class LayoutB>
__device__ unsigned correct_elements(const unsigned* in, layout_t layout) {
    __shared__ __align__(32) Stored a[M * K], b[K * N];
    __shared__ __align__(32) Sum c[M * N];
    constexpr bool a_by_rows = std::is_same<LayoutA, row_major>::value, b_by_rows = std::is_same<LayoutB, row_major>::value;
    for (int i = threadIdx.x; i < M * K; i += 32) a[i] = (Stored)(float)(in[i] % 7);
    for (int i = threadIdx.x; i < K * N; i += 32) b[i] = (Stored)(float)(in[1000 + i] % 5);
    __syncwarp();

    fragment<matrix_a, M, N, K, T, LayoutA> left;
    fragment<matrix_b, M, N, K, T, LayoutB> right;
    fragment<accumulator, M, N, K, Sum> sum;
    fill_fragment(sum, (Sum)3.0f);
    load_matrix_sync(left, a, a_by_rows ? K : M);
    load_matrix_sync(right, b, b_by_rows ? N : K);
    mma_sync(sum, left, right, sum);
    for (int i = 0; i < sum.num_elements; ++i) sum.x[i] += sum.x[i];
    store_matrix_sync(c, sum, layout == mem_row_major ? N : M, layout);
    __syncwarp();

    unsigned correct = 0;
    for (int i = threadIdx.x; i < M * N; i += 32) {
        int row = layout == mem_row_major ? i / N : i % M, column = layout == mem_row_major ? i % N : i / M;
        float want = 3;
        for (int k = 0; k < K; ++k) {
            want += (float)a[a_by_rows ? row * K + k : k * M + row] * (float)b[b_by_rows ? k * N + column : column * K + k];
        }
        correct += (float)c[i] == 2 * want;
    }
    return correct;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    atomicAdd(out, correct_elements<16, 16, 16, half, half, float, row_major, col_major>(in, mem_row_major));
    atomicAdd(out + 1, correct_elements<32, 8, 16, half, half, half, col_major, row_major>(in, mem_col_major));
    atomicAdd(out + 2, correct_elements<8, 32, 16, nv_bfloat16, nv_bfloat16, float, row_major, row_major>(in, mem_row_major));
    atomicAdd(out + 3, correct_elements<16, 16, 16, signed char, signed char, int, col_major, col_major>(in, mem_col_major));
    atomicAdd(out + 4, correct_elements<16, 16, 8, precision::tf32, float, float, row_major, col_major>(in, mem_row_major));
    atomicAdd(out + 5, correct_elements<8, 8, 4, double, double, double, row_major, col_major>(in, mem_row_major));
}

// Layer normalisation of bfloat16 rows: each is shifted to mean 0, scaled to variance 1, then given
// a weight and a bias for each column.
//
// One warp takes a row, two values at a time. The statistics are kept in float, and the variance
// has its own pass, because the difference of two large sums would cancel.
//
// run: layer_norm_bf16<<<2, 128>>>(8, 96, input = bf16[8][192]=random, bf16[192]=1, bf16[192]=0.5, output = bf16[8][192])
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
namespace cg = cooperative_groups;

extern "C" __global__ void layer_norm_bf16(int rows, int pairs, const __nv_bfloat162* __restrict__ input,
                                           const __nv_bfloat162* __restrict__ weight,
                                           const __nv_bfloat162* __restrict__ bias, __nv_bfloat162* __restrict__ output) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int row = blockIdx.x * warp.meta_group_size() + warp.meta_group_rank();
    if (row >= rows) return;
    input += row * pairs;
    output += row * pairs;

    float sum = 0;
    for (int i = warp.thread_rank(); i < pairs; i += warp.size()) sum += __low2float(input[i]) + __high2float(input[i]);
    float mean = cg::reduce(warp, sum, cg::plus<float>()) / (2 * pairs);

    float squares = 0;
    for (int i = warp.thread_rank(); i < pairs; i += warp.size()) {
        float2 x = __bfloat1622float2(input[i]);
        squares += (x.x - mean) * (x.x - mean) + (x.y - mean) * (x.y - mean);
    }
    float scale = rsqrtf(cg::reduce(warp, squares, cg::plus<float>()) / (2 * pairs) + 1e-5f);

    for (int i = warp.thread_rank(); i < pairs; i += warp.size()) {
        float2 x = __bfloat1622float2(input[i]);
        output[i] = __hfma2(__floats2bfloat162_rn((x.x - mean) * scale, (x.y - mean) * scale), weight[i], bias[i]);
    }
}

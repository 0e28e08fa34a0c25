// Causal attention, softmax(Q K^T / sqrt(d)) V, in one pass that never stores the scores.
//
// Each thread owns one query, and the block brings keys and values through shared memory a tile at
// a time. The softmax is taken online: when a larger score turns up, what has been summed so far is
// scaled down to match it (Dao and others, FlashAttention, 2022). blockIdx.y picks the head.
//
// run: attention<<<dim3(2, 2), 32>>>(50, f32[1600]=random, f32[1600]=random, f32[1600]=random, output = f32[2][50][16])
constexpr int HEAD = 16;
constexpr int TILE = 32;

extern "C" __global__ void __launch_bounds__(TILE)
    attention(int length, const float* __restrict__ queries, const float* __restrict__ keys,
              const float* __restrict__ values, float* __restrict__ output) {
    __shared__ float key_tile[TILE * HEAD], value_tile[TILE * HEAD];
    int head_start = blockIdx.y * length * HEAD;
    int position = blockIdx.x * TILE + threadIdx.x;

    float query[HEAD], sum[HEAD];
#pragma unroll
    for (int d = 0; d < HEAD; ++d) {
        query[d] = position < length ? queries[head_start + position * HEAD + d] * rsqrtf(HEAD) : 0;
        sum[d] = 0;
    }

    float largest = -INFINITY, total_weight = 0;
    for (int first = 0; first <= blockIdx.x * TILE; first += TILE) {
        int count = min(TILE, length - first);
        __syncthreads();
        for (int i = threadIdx.x; i < count * HEAD; i += TILE) {
            key_tile[i] = keys[head_start + first * HEAD + i];
            value_tile[i] = values[head_start + first * HEAD + i];
        }
        __syncthreads();

        for (int j = 0; j < count && first + j <= position; ++j) {
            float score = 0;
#pragma unroll
            for (int d = 0; d < HEAD; ++d) score += query[d] * key_tile[j * HEAD + d];
            float next_largest = fmaxf(largest, score);
            float fade = expf(largest - next_largest), weight = expf(score - next_largest);
#pragma unroll
            for (int d = 0; d < HEAD; ++d) sum[d] = sum[d] * fade + weight * value_tile[j * HEAD + d];
            total_weight = total_weight * fade + weight;
            largest = next_largest;
        }
    }

    if (position >= length) return;
#pragma unroll
    for (int d = 0; d < HEAD; ++d) output[head_start + position * HEAD + d] = sum[d] / total_weight;
}

// The softmax of each row, one warp to a row. The maximum and the sum are found in a single pass.
// run: softmax<<<4, 128>>>(scores = f32[16][200]=random(-8, 8), weights = f32[16][200], 200)

// The sum of exp(x - peak) over some scores, where peak is the greatest of them.
struct Normalizer {
    float peak, sum;

    __device__ Normalizer merged(Normalizer other) const {
        float higher = fmaxf(peak, other.peak);
        return {higher, sum * expf(peak - higher) + other.sum * expf(other.peak - higher)};
    }
};

__global__ void softmax(const float* scores, float* weights, int columns) {
    int lane = threadIdx.x % 32;
    size_t first = (size_t)((blockIdx.x * blockDim.x + threadIdx.x) / 32) * columns;
    Normalizer total = {-1e30f, 0};
    for (int i = lane; i < columns; i += 32) total = total.merged({scores[first + i], 1});
    for (int offset = 16; offset > 0; offset /= 2)
        total = total.merged({__shfl_xor_sync(0xffffffff, total.peak, offset),
                              __shfl_xor_sync(0xffffffff, total.sum, offset)});
    for (int i = lane; i < columns; i += 32)
        weights[first + i] = expf(scores[first + i] - total.peak) / total.sum;
}

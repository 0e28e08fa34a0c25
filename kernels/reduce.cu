// Sums an array by a tree in shared memory. A second launch sums the blocks' partial sums.
// run: reduce<<<16, 256>>>(values = i32[8000]=iota, partial = i32[16], 8000)
// run: reduce<<<1, 256>>>(partial, total = i32[1], 16)

constexpr int BLOCK = 256;

__global__ void reduce(const int* values, int* sums, int n) {
    __shared__ int tree[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * 2 * BLOCK + t;
    tree[t] = (i < n ? values[i] : 0) + (i + BLOCK < n ? values[i + BLOCK] : 0);
    __syncthreads();

    // The threads that add stay adjacent, so whole warps drop out together.
    for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
        if (t < stride) tree[t] += tree[t + stride];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = tree[0];
}

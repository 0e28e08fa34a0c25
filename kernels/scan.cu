// The exclusive prefix sum of an array: Blelloch's two sweeps in each block, then the blocks' offsets.
// run: scan_blocks<<<4, 128, 1024>>>(values = i32[1024]=1, sums = i32[1024], totals = i32[4])
// run: scan_blocks<<<1, 2, 16>>>(totals, offsets = i32[4], null)
// run: add_offsets<<<4, 256>>>(sums, offsets)

// Each block scans twice as many elements as it has threads, which must be a power of two.
__global__ void scan_blocks(const int* values, int* sums, int* totals) {
    extern __shared__ int tree[];
    int t = threadIdx.x, n = 2 * blockDim.x, first = blockIdx.x * n;
    tree[2 * t] = values[first + 2 * t];
    tree[2 * t + 1] = values[first + 2 * t + 1];

    for (int stride = 1; stride < n; stride *= 2) {
        __syncthreads();
        int right = (t + 1) * 2 * stride - 1;
        if (right < n) tree[right] += tree[right - stride];
    }
    if (t == 0) {
        if (totals) totals[blockIdx.x] = tree[n - 1];
        tree[n - 1] = 0;
    }
    for (int stride = n / 2; stride > 0; stride /= 2) {
        __syncthreads();
        int right = (t + 1) * 2 * stride - 1;
        if (right < n) {
            int left = tree[right - stride];
            tree[right - stride] = tree[right];
            tree[right] += left;
        }
    }
    __syncthreads();
    sums[first + 2 * t] = tree[2 * t];
    sums[first + 2 * t + 1] = tree[2 * t + 1];
}

__global__ void add_offsets(int* sums, const int* offsets) {
    sums[blockIdx.x * blockDim.x + threadIdx.x] += offsets[blockIdx.x];
}

// Keeps the positive elements of an array, in order. A ballot tells each lane where its own goes.
// run: keep_positive<<<1, 256>>>(values = i32[1000]=random(-50, 50), kept = i32[1000], count = i32[1], 1000)

__global__ void keep_positive(const int* values, int* kept, int* count, int n) {
    __shared__ int warp_counts[32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, total = 0;
    for (int first = 0; first < n; first += blockDim.x) {
        int i = first + threadIdx.x;
        int value = i < n ? values[i] : 0;
        unsigned keepers = __ballot_sync(0xffffffff, value > 0);
        if (lane == 0) warp_counts[warp] = __popc(keepers);
        __syncthreads();

        int place = total + __popc(keepers & ((1u << lane) - 1));
        for (int other = 0; other < blockDim.x / 32; other++) {
            if (other < warp) place += warp_counts[other];
            total += warp_counts[other];
        }
        if (value > 0) kept[place] = value;
        __syncthreads();
    }
    if (threadIdx.x == 0) *count = total;
}

// Sorts each block's part of an array with Batcher's bitonic network.
// run: bitonic_sort<int, 256><<<2, 256>>>(keys = i32[2][256]=random(-1000, 1000))

template <typename Key, int COUNT>
__global__ void bitonic_sort(Key* keys) {
    __shared__ Key own[COUNT];
    unsigned t = threadIdx.x;
    own[t] = keys[blockIdx.x * COUNT + t];
    for (unsigned run = 2; run <= COUNT; run *= 2)
        for (unsigned distance = run / 2; distance > 0; distance /= 2) {
            __syncthreads();
            unsigned partner = t ^ distance;
            bool ascending = (t & run) == 0;
            if (partner > t && (own[t] > own[partner]) == ascending) {
                Key key = own[t];
                own[t] = own[partner];
                own[partner] = key;
            }
        }
    __syncthreads();
    keys[blockIdx.x * COUNT + t] = own[t];
}

template __global__ void bitonic_sort<int, 256>(int*);

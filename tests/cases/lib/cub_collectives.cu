// launch: grid=1 block=80
// Exposes a block collective that mishandles a short last warp, a partial tile or the order of its operands.
#include <cub/cub.cuh>

// Associative, but not commutative: composes the maps x -> a.x * x + a.y.
struct Compose {
    __device__ uint2 operator()(uint2 a, uint2 b) const { return make_uint2(a.x * b.x, a.y * b.x + b.y); }
};

struct RunningTotal {
    unsigned total;
    __device__ unsigned operator()(unsigned tile) { return (total += tile) - tile; }
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    typedef cub::BlockReduce<uint2, 80> Reduce;
    typedef cub::BlockScan<unsigned, 80> Scan;
    typedef cub::BlockLoad<unsigned, 80, 3, cub::BLOCK_LOAD_TRANSPOSE> Load;
    typedef cub::BlockStore<unsigned, 80, 3, cub::BLOCK_STORE_TRANSPOSE> Store;
    __shared__ union {
        Reduce::TempStorage reduce;
        Scan::TempStorage scan;
        Load::TempStorage load;
        Store::TempStorage store;
    } storage;
    __shared__ cub::WarpScan<unsigned, 8>::TempStorage warp_scans[10];
    __shared__ cub::WarpReduce<unsigned, 16>::TempStorage warp_sums[5];
    unsigned t = threadIdx.x, items[3], total, single;

    Load(storage.load).Load(in, items, 200, 1u);
    __syncthreads();
    uint2 composed = Reduce(storage.reduce).Reduce(make_uint2(items[0] | 1, items[1]), Compose());
    if (t == 0) out[0] = composed.y;
    __syncthreads();
    composed = Reduce(storage.reduce).Reduce(make_uint2(items[0] | 1, items[1]), Compose(), 45);
    if (t == 0) out[1] = composed.y;
    __syncthreads();
    Scan(storage.scan).InclusiveSum(items[2], single, total);
    out[2 + t] = single + 3 * total;
    __syncthreads();
    RunningTotal running = {1000};
    Scan(storage.scan).ExclusiveSum(items, items, running);
    __syncthreads();
    Store(storage.store).Store(out + 200, items, 230);

    cub::WarpScan<unsigned, 8>(warp_scans[t / 8]).ExclusiveSum(in[t], out[100 + t]);
    unsigned sum = cub::WarpReduce<unsigned, 16>(warp_sums[t / 16]).Sum(in[t]);
    if (t % 16 == 0) out[180 + t / 16] = sum;
}

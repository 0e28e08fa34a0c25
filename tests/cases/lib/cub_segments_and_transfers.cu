// launch: grid=1 block=64
// Exposes a segment that runs past its flag, an initial value that is used twice, or a misplaced item.
#include <cub/cub.cuh>

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    typedef cub::WarpReduce<unsigned, 16> Reduce;
    typedef cub::WarpScan<unsigned> Scan;
    typedef cub::BlockScan<unsigned, 64> BlockScan;
    typedef cub::WarpLoad<unsigned, 3, cub::WARP_LOAD_TRANSPOSE, 16> Load;
    typedef cub::WarpStore<unsigned, 3, cub::WARP_STORE_TRANSPOSE> Store;
    __shared__ Reduce::TempStorage reducing[4];
    __shared__ Scan::TempStorage scanning[2];
    __shared__ BlockScan::TempStorage block_scanning;
    __shared__ Load::TempStorage loading[4];
    __shared__ Store::TempStorage storing[2];
    unsigned t = threadIdx.x, v = in[t], a, b, items[3];
    auto record = [&](int slot, unsigned value) { atomicAdd(out + slot, value * (2 * t + 1)); };
    auto mix = [&] { return items[0] + 3 * items[1] + 5 * items[2]; };

    bool is_head = t % 16 == 0 || v % 4 == 0, is_tail = in[t + 1] % 4 == 0;
    a = Reduce(reducing[t / 16]).HeadSegmentedSum(v, is_head);
    b = Reduce(reducing[t / 16]).TailSegmentedReduce(v, is_tail, cuda::maximum<>{});
    record(0, is_head ? a : 0);
    record(1, is_head ? b : 0);

    Scan(scanning[t / 32]).Scan(v, a, b, 7u, cuda::std::plus<>{});
    record(2, a ^ b);
    Scan(scanning[t / 32]).InclusiveScan(v, a, 9u, cuda::std::plus<>{});
    record(3, a);
    record(4, cub::ShuffleUp<8>(v, 2, 0, ~0u) + 3 * cub::ShuffleDown<32>(v, 3, 31, ~0u) + cub::ShuffleIndex<16>(v, 5, ~0u));

    Load(loading[t / 16]).Load(in + t / 16 * 48, items, 40, 11u);
    record(5, mix());
    BlockScan(block_scanning).InclusiveScan(items, items, 5u, cuda::std::plus<>{});
    record(6, mix());
    cub::LoadDirectStriped<64>(t, in, items, 150, 1u);
    record(7, mix());
    cub::LoadDirectWarpStriped(t, in, items);
    record(8, mix());
    cub::LoadDirectBlocked(t, in, items);
    cub::StoreDirectStriped<64>(t, out + 9, items, 7);
    Store(storing[t / 32]).Store(out + 16 + t / 32 * 8, items, 8);
}

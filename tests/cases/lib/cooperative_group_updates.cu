// launch: grid=1 block=64
// Exposes a reduction or a scan that updates its atomic more than once, or with the wrong operation.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
namespace cg = cooperative_groups;
typedef cuda::atomic_ref<unsigned, cuda::thread_scope_device> Counter;

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    unsigned t = threadIdx.x, v = in[t], number = tile.meta_group_rank();
    Counter sum(out[0]), greatest(out[1]), own(out[8 + number]);
    cg::reduce_update_async(tile, sum, v, cg::plus<unsigned>());
    cg::reduce_update_async(tile, greatest, v, cg::greater<unsigned>());
    cg::reduce_store_async(tile, out + 16 + number, v, cg::bit_xor<unsigned>());
    unsigned first = cg::exclusive_scan_update(tile, own, v & 255);
    unsigned second = cg::inclusive_scan_update(tile, own, v >> 24, cg::plus<unsigned>());
    atomicAdd(out + 2, (first * 3 + second) * (t + 1));
}

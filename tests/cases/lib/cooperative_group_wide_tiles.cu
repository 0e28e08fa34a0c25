// launch: grid=1 block=128
// Exposes a tile of several warps that mixes with its neighbour, or whose barrier lets a warp run ahead.
// not for nvcc: its barrier updates reserved shared memory that it never set, which the simulator reports.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    __shared__ cg::block_tile_memory<128> scratch;
    auto tile = cg::tiled_partition<64>(cg::this_thread_block(scratch));
    unsigned t = threadIdx.x, v = in[t];
    unsigned* row = out + 4 * t;
    row[0] = cg::reduce(tile, v, cg::plus<unsigned>());
    row[1] = tile.shfl(v, 40) + tile.thread_rank() + tile.meta_group_rank() * 100;
    row[2] = cg::inclusive_scan(tile, v) + 3 * cg::exclusive_scan(tile, v);
    row[3] = (tile.any(t == 70) != 0) + 2 * (tile.all(t != 5) != 0);
}

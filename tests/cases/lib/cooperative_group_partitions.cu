// launch: grid=1 block=64
// Exposes a group of scattered lanes whose ranks, shuffles, votes or scans count the lanes between its members.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

__device__ unsigned sum_in_memory(cg::thread_group group, unsigned* cells, unsigned value) {
    cells[group.thread_rank()] = value;
    group.sync();
    unsigned sum = 0;
    for (unsigned i = 0; i < group.size(); ++i) sum += cells[i];
    return sum;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    __shared__ unsigned cells[128];
    cg::thread_block block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    unsigned t = block.thread_rank(), v = in[t];
    unsigned* row = out + 8 * t;
    cg::coalesced_group half = cg::binary_partition(warp, v & 1), same = cg::labeled_partition(warp, v >> 4 & 3);
    row[0] = half.thread_rank() | half.size() << 8 | same.thread_rank() << 16 | same.size() << 24;
    row[1] = half.shfl(v, 2);
    row[2] = half.ballot(v & 2);
    row[3] = cg::reduce(same, v, cg::plus<unsigned>()) + (unsigned)cg::reduce(half, (float)(v >> 20), cg::greater<float>());
    row[4] = cg::inclusive_scan(same, v) + 3 * cg::exclusive_scan(cg::tiled_partition<4>(warp), v);
    row[5] = (unsigned)(warp.shfl_xor(make_longlong2(v, -(long long)v), 5).y >> 8);
    row[6] = sum_in_memory(cg::tiled_partition(block, 16), cells + (t & ~15), v) + sum_in_memory(block, cells + 64, v);
    row[7] = (unsigned)(cg::this_grid().thread_rank() + cg::this_grid().size());
}

// launch: grid=3,2 block=16,2
// Exposes a grid barrier that lets a block run ahead, or that serves only once. Each block is its own cluster.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ unsigned values[192];

__device__ unsigned rotate(const cg::thread_group& group, unsigned* slots, unsigned value) {
    slots[group.thread_rank()] = value;
    group.sync();
    value = slots[(group.thread_rank() + 37) % group.size()];
    group.sync();
    return value;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    __shared__ unsigned slots[32];
    cg::grid_group grid = cg::this_grid();
    unsigned t = grid.thread_rank(), v = in[t];
    for (int round = 0; round < 3; ++round) {
        values[t] = v;
        grid.sync();
        v += values[191 - t] >> round;
        grid.barrier_wait(grid.barrier_arrive());
    }

    cg::cluster_group cluster = cg::this_cluster();
    v = rotate(cluster, cluster.map_shared_rank(slots, 0), v);
    atomicAdd(out + grid.block_rank(), v * (t + 1));
    if (t == 191) {
        out[6] = grid.is_valid() + 2 * cluster.query_shared_rank(slots) + 4 * __clusterDimIsSpecified();
        out[7] = __clusterIdx().x + 10 * __clusterGridDimInClusters().y + 100 * __clusterSizeInBlocks();
        out[8] = __isClusterShared(slots) + 2 * __isClusterShared(out);
    }
}

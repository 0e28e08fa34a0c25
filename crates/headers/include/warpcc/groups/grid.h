// The grid and the cluster as groups.
#pragma once
#include <warpcc/groups/block.h>
#include <warpcc/ptx.h>

namespace __warpcc {
dim3 times_block_shape(dim3 blocks) { return dim3(blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z); }

dim3 thread_index_among(dim3 block) {
    dim3 first = times_block_shape(block);
    return dim3(first.x + threadIdx.x, first.y + threadIdx.y, first.z + threadIdx.z);
}
}

namespace cooperative_groups {
class grid_group : public thread_group {
public:
    typedef unsigned arrival_token;

    grid_group() : thread_group(__warpcc::group_kind::grid, 0xffffffffu) {}

    static bool is_valid() { return __warpcc::grid_workspace() != nullptr; }
    static void sync() { __warpcc::wait_at_grid_barrier(__warpcc::arrive_at_grid_barrier()); }
    static arrival_token barrier_arrive() { return __warpcc::arrive_at_grid_barrier(); }
    static void barrier_wait(arrival_token token) { __warpcc::wait_at_grid_barrier(token); }

    static unsigned long long block_rank() { return __warpcc::block_in_grid(); }
    static unsigned long long num_blocks() { return __warpcc::grid_blocks(); }
    static unsigned long long thread_rank() { return block_rank() * __warpcc::block_size() + __warpcc::rank_in_block(); }
    static unsigned long long num_threads() { return num_blocks() * __warpcc::block_size(); }
    static unsigned long long size() { return num_threads(); }

    static dim3 block_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    static dim3 group_dim() { return dim_blocks(); }
    static dim3 thread_index() { return __warpcc::thread_index_among(block_index()); }
    static dim3 dim_threads() { return __warpcc::times_block_shape(dim_blocks()); }

    static dim3 cluster_index() { return __clusterIdx(); }
    static dim3 dim_clusters() { return __clusterGridDimInClusters(); }
    static unsigned long long num_clusters() {
        dim3 clusters = dim_clusters();
        return (unsigned long long)clusters.x * (clusters.y * clusters.z);
    }
    static unsigned long long cluster_rank() {
        dim3 clusters = dim_clusters(), index = cluster_index();
        return (unsigned long long)(index.z * clusters.y + index.y) * clusters.x + index.x;
    }
};

grid_group this_grid() { return grid_group(); }

class cluster_group : public thread_group {
public:
    struct arrival_token {};

    cluster_group() : thread_group(__warpcc::group_kind::cluster, 0xffffffffu) {}

    static arrival_token barrier_arrive() {
        __cluster_barrier_arrive();
        return {};
    }
    static void barrier_wait(arrival_token = {}) { __cluster_barrier_wait(); }
    static void sync() { barrier_wait(barrier_arrive()); }

    static unsigned block_rank() { return __clusterRelativeBlockRank(); }
    static unsigned num_blocks() { return __clusterSizeInBlocks(); }
    static unsigned thread_rank() { return block_rank() * __warpcc::block_size() + __warpcc::rank_in_block(); }
    static unsigned num_threads() { return num_blocks() * __warpcc::block_size(); }
    static unsigned size() { return num_threads(); }

    static dim3 block_index() { return __clusterRelativeBlockIdx(); }
    static dim3 dim_blocks() { return __clusterDim(); }
    static dim3 thread_index() { return __warpcc::thread_index_among(block_index()); }
    static dim3 dim_threads() { return __warpcc::times_block_shape(dim_blocks()); }

    template <class T> static T* map_shared_rank(T* pointer, int rank) { return (T*)__cluster_map_shared_rank(pointer, rank); }
    static unsigned query_shared_rank(const void* pointer) { return __cluster_query_shared_rank(pointer); }
};

WARPCC_SINCE(900) cluster_group this_cluster() { return cluster_group(); }
}

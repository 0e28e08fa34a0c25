// The thread block as a group, and thread_group, which can stand for a block, a cluster, a grid or lanes of a warp.
#pragma once

namespace __warpcc {
unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
unsigned rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }

unsigned long long grid_blocks() { return (unsigned long long)gridDim.x * (gridDim.y * gridDim.z); }
unsigned long long block_in_grid() {
    return (unsigned long long)(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

// A cooperative launch puts the address of a workspace in two environment registers. Its second
// word is the grid's barrier. Any other launch leaves them zero.
unsigned* grid_workspace() {
    unsigned low, high;
    asm("mov.u32 %0, %%envreg2;" : "=r"(low));
    asm("mov.u32 %0, %%envreg1;" : "=r"(high));
    return (unsigned*)((unsigned long long)high << 32 | low);
}

// The blocks' additions come to 2^31, so the last one flips the top bit and leaves the rest as they were.
unsigned arrive_at_grid_barrier() {
    unsigned* workspace = grid_workspace();
    if (workspace == nullptr) __builtin_trap();
    unsigned before = 0;
    __barrier_sync(0);
    if (rank_in_block() == 0) {
        __threadfence();
        before = atomicAdd(workspace + 1, block_in_grid() == 0 ? 0x80000001u - (unsigned)grid_blocks() : 1u);
    }
    return before;
}

void wait_at_grid_barrier(unsigned before) {
    if (rank_in_block() == 0) {
        volatile unsigned* counter = grid_workspace() + 1;
        while ((int)(*counter ^ before) >= 0) {
        }
        __threadfence();
    }
    __barrier_sync(0);
}

enum class group_kind : unsigned { lanes, block, cluster, grid };
}

namespace cooperative_groups {
class thread_group {
public:
    __warpcc::group_kind __kind;
    unsigned __lanes;

    thread_group(__warpcc::group_kind kind, unsigned lanes) : __kind(kind), __lanes(lanes) {}

    void sync() const {
        if (__kind == __warpcc::group_kind::lanes) __syncwarp(__lanes);
        else if (__kind == __warpcc::group_kind::block) __barrier_sync(0);
#if __CUDA_ARCH__ >= 900
        else if (__kind == __warpcc::group_kind::cluster) __cluster_barrier_arrive(), __cluster_barrier_wait();
#endif
        else __warpcc::wait_at_grid_barrier(__warpcc::arrive_at_grid_barrier());
    }

    unsigned long long thread_rank() const {
        if (__kind == __warpcc::group_kind::lanes) return __popc(__lanes & __warpcc::lanes_below());
        if (__kind == __warpcc::group_kind::block) return __warpcc::rank_in_block();
#if __CUDA_ARCH__ >= 900
        if (__kind == __warpcc::group_kind::cluster) {
            return __clusterRelativeBlockRank() * __warpcc::block_size() + __warpcc::rank_in_block();
        }
#endif
        return __warpcc::block_in_grid() * __warpcc::block_size() + __warpcc::rank_in_block();
    }

    unsigned long long num_threads() const {
        if (__kind == __warpcc::group_kind::lanes) return __popc(__lanes);
        if (__kind == __warpcc::group_kind::block) return __warpcc::block_size();
#if __CUDA_ARCH__ >= 900
        if (__kind == __warpcc::group_kind::cluster) return __clusterSizeInBlocks() * __warpcc::block_size();
#endif
        return __warpcc::grid_blocks() * __warpcc::block_size();
    }

    unsigned long long size() const { return num_threads(); }
};

class thread_block : public thread_group {
public:
    struct arrival_token {};

    thread_block() : thread_group(__warpcc::group_kind::block, 0xffffffffu) {}

    static void sync() { __syncthreads(); }
    static arrival_token barrier_arrive() { return {}; }
    static void barrier_wait(arrival_token) { __syncthreads(); }

    static unsigned thread_rank() { return __warpcc::rank_in_block(); }
    static unsigned num_threads() { return __warpcc::block_size(); }
    static unsigned size() { return __warpcc::block_size(); }
    static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    static dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    static dim3 group_dim() { return dim_threads(); }
};

// Tiles wider than a warp keep their own shared memory, so this holds nothing.
template <unsigned largest_block = 1024> struct block_tile_memory {};

thread_block this_thread_block() { return thread_block(); }
template <unsigned largest_block> thread_block this_thread_block(block_tile_memory<largest_block>&) { return thread_block(); }
}

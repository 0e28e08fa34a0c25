// Clusters: blocks that run together, share a barrier, and can reach each other's shared memory.
#pragma once
#include <vector_types.h>
#include <warpcc/device/memory.h>
#include <warpcc/ptx.h>

#define WARPCC_CLUSTER_REGISTER(name, ptx)           \
    WARPCC_SINCE(900) unsigned name() {              \
        unsigned value;                              \
        asm("mov.u32 %0, %%" ptx ";" : "=r"(value)); \
        return value;                                \
    }

#define WARPCC_CLUSTER_DIMENSIONS(name, ptx)       \
    WARPCC_SINCE(900) dim3 name() {                \
        unsigned x, y, z;                          \
        asm("mov.u32 %0, %%" ptx ".x;" : "=r"(x)); \
        asm("mov.u32 %0, %%" ptx ".y;" : "=r"(y)); \
        asm("mov.u32 %0, %%" ptx ".z;" : "=r"(z)); \
        return dim3(x, y, z);                      \
    }

WARPCC_CLUSTER_REGISTER(__clusterRelativeBlockRank, "cluster_ctarank")
WARPCC_CLUSTER_REGISTER(__clusterSizeInBlocks, "cluster_nctarank")
WARPCC_CLUSTER_DIMENSIONS(__clusterRelativeBlockIdx, "cluster_ctaid")
WARPCC_CLUSTER_DIMENSIONS(__clusterDim, "cluster_nctaid")
WARPCC_CLUSTER_DIMENSIONS(__clusterIdx, "clusterid")
WARPCC_CLUSTER_DIMENSIONS(__clusterGridDimInClusters, "nclusterid")

WARPCC_SINCE(900) unsigned __clusterDimIsSpecified() {
    unsigned holds;
    asm(WARPCC_TEST("mov.pred holds, %%is_explicit_cluster;") : "=r"(holds));
    return holds;
}

WARPCC_SINCE(900) void __cluster_barrier_arrive() { asm volatile("barrier.cluster.arrive;" : : : "memory"); }
WARPCC_SINCE(900) void __cluster_barrier_arrive_relaxed() { asm volatile("barrier.cluster.arrive.relaxed;" : : : "memory"); }
WARPCC_SINCE(900) void __cluster_barrier_wait() { asm volatile("barrier.cluster.wait;" : : : "memory"); }

WARPCC_SINCE(900) unsigned __isCtaShared(const void* pointer) { return __isShared(pointer); }
WARPCC_SINCE(900) unsigned __isClusterShared(const void* pointer) {
    unsigned holds;
    asm(WARPCC_TEST("isspacep.shared::cluster holds, %1;") : "=r"(holds) : "l"(pointer));
    return holds;
}

// The same variable in the shared memory of another block of the cluster.
WARPCC_SINCE(900) void* __cluster_map_shared_rank(const void* pointer, unsigned rank) {
    void* mapped;
    asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(pointer), "r"(rank));
    return mapped;
}

WARPCC_SINCE(900) unsigned __cluster_query_shared_rank(const void* pointer) {
    unsigned rank;
    asm("getctarank.u64 %0, %1;" : "=r"(rank) : "l"(pointer));
    return rank;
}

WARPCC_SINCE(900) uint2 __cluster_map_shared_multicast(const void* pointer, unsigned blocks) {
    return {(unsigned)__cvta_generic_to_shared(pointer), blocks};
}

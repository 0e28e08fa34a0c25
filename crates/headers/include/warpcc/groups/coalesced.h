// Groups made of any lanes of one warp, and the partitions that give them.
#pragma once
#include <warpcc/device/shuffle_any.h>
#include <warpcc/groups/block.h>

namespace cooperative_groups {
class coalesced_group : public thread_group {
    unsigned meta_rank, meta_size;

    // The lane `distance` members above the caller, or below if negative; the caller's own if there is none.
    unsigned neighbour(int distance) const {
        unsigned found = __fns(__lanes, __warpcc::lane(), distance < 0 ? distance - 1 : distance + 1);
        return found < 32 ? found : __warpcc::lane();
    }

    // Turns a mask of lanes into a mask of ranks.
    unsigned by_rank(unsigned lanes) const {
        if (__lanes == 0xffffffffu) return lanes;
        unsigned ranks = 0;
        for (; lanes != 0; lanes &= lanes - 1) ranks |= 1u << __popc(__lanes & ~lanes & (lanes - 1));
        return ranks;
    }

public:
    coalesced_group(unsigned lanes, unsigned rank, unsigned count)
        : thread_group(__warpcc::group_kind::lanes, lanes), meta_rank(rank), meta_size(count) {}

    void sync() const { __syncwarp(__lanes); }
    unsigned thread_rank() const { return __popc(__lanes & __warpcc::lanes_below()); }
    unsigned num_threads() const { return __popc(__lanes); }
    unsigned size() const { return __popc(__lanes); }
    unsigned meta_group_rank() const { return meta_rank; }
    unsigned meta_group_size() const { return meta_size; }

    template <class T> T shfl(T value, unsigned rank) const {
        return __warpcc::from_lane(__lanes, value, rank == 0 ? __ffs(__lanes) - 1 : __fns(__lanes, 0, rank + 1), 32);
    }
    template <class T> T shfl_up(T value, int delta) const { return __warpcc::from_lane(__lanes, value, neighbour(-delta), 32); }
    template <class T> T shfl_down(T value, int delta) const { return __warpcc::from_lane(__lanes, value, neighbour(delta), 32); }

    int any(int predicate) const { return __any_sync(__lanes, predicate); }
    int all(int predicate) const { return __all_sync(__lanes, predicate); }
    unsigned ballot(int predicate) const { return by_rank(__ballot_sync(__lanes, predicate) & __lanes); }
    template <class T> unsigned match_any(T value) const { return by_rank(__match_any_sync(__lanes, value)); }
    template <class T> unsigned match_all(T value, int& all_equal) const {
        return by_rank(__match_all_sync(__lanes, value, &all_equal));
    }
};

coalesced_group coalesced_threads() { return coalesced_group(__activemask(), 0, 1); }

// Tiles of up to 32 threads, with a size that is a power of two but not a constant.
coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
    unsigned rank = parent.thread_rank(), first = __fns(parent.__lanes, 0, (rank & -size) + 1);
    unsigned last = min(__fns(parent.__lanes, first, size), 31u);
    unsigned lanes = parent.__lanes & 0xffffffffu << first & 0xffffffffu >> (31 - last);
    return coalesced_group(lanes, rank / size, (parent.size() + size - 1) / size);
}

thread_group tiled_partition(const thread_group& parent, unsigned size) {
    if (parent.__kind == __warpcc::group_kind::lanes) return tiled_partition(coalesced_group(parent.__lanes, 0, 1), size);
    unsigned present = min(__warpcc::block_size() - (__warpcc::rank_in_block() & -size), size);
    return thread_group(__warpcc::group_kind::lanes, 0xffffffffu >> (32 - present) << (__warpcc::lane() & -size));
}

// One group for each label, numbered in the order of their first lanes.
template <class Group, class Label> coalesced_group labeled_partition(const Group& parent, Label label) {
    unsigned lanes = __match_any_sync(parent.__lanes, (unsigned long long)label);
    unsigned leaders = __ballot_sync(parent.__lanes, (lanes & __warpcc::lanes_below()) == 0) & parent.__lanes;
    return coalesced_group(lanes, __popc(leaders & ~lanes & (lanes - 1)), __popc(leaders));
}

template <class Group> coalesced_group binary_partition(const Group& parent, bool predicate) {
    unsigned chosen = __ballot_sync(parent.__lanes, predicate);
    unsigned lanes = parent.__lanes & (predicate ? chosen : ~chosen);
    bool whole = lanes == parent.__lanes;
    return coalesced_group(lanes, !whole && predicate, whole ? 1 : 2);
}
}

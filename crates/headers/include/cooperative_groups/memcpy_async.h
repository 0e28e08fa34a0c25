// Asynchronous copies that a whole group shares.
#pragma once
#include <cooperative_groups.h>
#include <warpcc/async/copy.h>

namespace cooperative_groups {
template <class Group, class T, class Size> void memcpy_async(const Group& group, T* to, const T* from, Size bytes) {
    __warpcc::copy_bytes_async(to, from, bytes, group.thread_rank(), group.size());
    __warpcc::commit_copies();
}

// Here the sizes count elements, and the smaller one decides.
template <class Group, class T, class ToSize, class FromSize>
void memcpy_async(const Group& group, T* to, ToSize to_size, const T* from, FromSize from_size) {
    size_t bytes = min((size_t)to_size, (size_t)from_size) * sizeof(T);
    __warpcc::copy_async<alignof(T)>(to, from, bytes, group.thread_rank(), group.size());
    __warpcc::commit_copies();
}

template <unsigned pending, class Group> void wait_prior(const Group& group) {
    __warpcc::wait_for_copies<pending>();
    group.sync();
}

template <class Group> void wait(const Group& group) { wait_prior<0>(group); }
}

// Cooperative groups: sets of threads that can synchronise and exchange values.
#pragma once
#include <warpcc/groups/block.h>
#include <warpcc/groups/coalesced.h>
#include <warpcc/groups/grid.h>
#include <warpcc/groups/tile.h>

#define _COOPERATIVE_GROUPS_H_

namespace cooperative_groups {
template <class Group> void sync(const Group& group) { group.sync(); }
template <class Group> auto thread_rank(const Group& group) -> decltype(group.thread_rank()) { return group.thread_rank(); }
template <class Group> auto group_size(const Group& group) -> decltype(group.size()) { return group.size(); }

template <class Group, class Function, class... Arguments>
void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
    if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) {
    decltype(function(static_cast<Arguments&&>(arguments)...)) result{};
    if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
    return group.shfl(result, 0);
}
}

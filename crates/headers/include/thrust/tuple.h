// thrust's pair and tuple, which are those of cuda::std.
#pragma once
#include <cuda/std/tuple>

namespace thrust {
using ::cuda::std::get;
using ::cuda::std::make_pair;
using ::cuda::std::make_tuple;
using ::cuda::std::pair;
using ::cuda::std::tie;
using ::cuda::std::tuple;
using ::cuda::std::tuple_element;
using ::cuda::std::tuple_size;
}

// launch: grid=1 block=1
// The types of cuda::std are not those of std, also where a using-directive brings them in.
#include <cuda/std/functional>
#include <cuda/std/tuple>
#include <cuda/std/utility>
#include <tuple>
#include <utility>
using namespace cuda::std;

static_assert(is_same_v<decltype(make_pair(1, 2)), cuda::std::pair<int, int>>);
static_assert(is_same_v<decltype(make_tuple(1)), cuda::std::tuple<int>>);
static_assert(!is_same_v<pair<int, int>, ::std::pair<int, int>> && !is_same_v<plus<>, ::std::plus<>>);
static_assert(is_trivially_copy_constructible_v<pair<int, float>>);

__device__ pair<int, long> split(unsigned word) { return {word & 0xff, word >> 8}; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    tuple<unsigned, unsigned> both(1, 2);
    memcpy(out, &both, sizeof both);
    auto [low, high] = split(in[0]);
    out[2] = plus<>()(low, high);
    pair<long, long> wider = split(in[1]), zero;
    pair deduced(3, 4);
    out[3] = get<1>(wider) + zero.first + get<0>(deduced);
    out[4] = (wider < zero) + 2 * (deduced == make_pair(3, 4));
    wider = deduced;
    swap(wider, zero);
    tie(out[5], out[6]) = zero;
    zero = {7, 8};
    out[7] = zero.second;
}

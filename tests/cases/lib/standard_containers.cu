// launch: grid=1 block=4
// Exposes a standard array, pair or tuple that mixes up its elements, or a trait with the wrong answer.
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/limits>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>
#include <cuda/std/utility>
namespace lib = cuda::std;

enum class Colour : short { red };
static_assert(lib::is_same_v<lib::decay_t<const int (&)[3]>, const int*> && lib::is_same_v<lib::make_unsigned_t<long>, unsigned long>);
static_assert(lib::is_same_v<lib::common_type_t<char, float, long>, float> && lib::is_same_v<lib::underlying_type_t<Colour>, short>);
static_assert(lib::is_signed_v<float> && lib::is_unsigned_v<bool> && !lib::is_signed_v<int*> && lib::is_integral_v<const char>);
static_assert(lib::is_scalar_v<Colour> && lib::is_function_v<int(int)> && !lib::is_pointer_v<int&> && lib::extent_v<int[2][5], 1> == 5);
static_assert(lib::numeric_limits<double>::digits10 == 15 && lib::numeric_limits<float>::min_exponent10 == -37);
static_assert(lib::numeric_limits<double>::max_exponent10 == 308 && lib::numeric_limits<short>::min() == -32768);

template <size_t... i> __device__ unsigned weighted(const lib::array<unsigned, 5>& values, lib::index_sequence<i...>) {
    return ((lib::get<i>(values) * (unsigned)(i + 1)) + ...);
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x, v = in[t], sum = 0;
    unsigned* row = out + 5 * t;
    lib::array<unsigned, 5> values = {v, v >> 1, 3, t};
    for (unsigned& value : values) sum += value++;
    row[0] = sum + weighted(values, lib::make_index_sequence<5>());
    auto [small, real, wide] = lib::make_tuple((char)t, 2.5f, (long long)v << 8);
    row[1] = small + (unsigned)(real * 2) + (unsigned)(wide >> 16);
    unsigned first, second;
    lib::tie(first, second) = lib::make_tuple(v, t);
    lib::swap(first, second);
    row[2] = first - second;
    lib::pair<int, unsigned> both(t, v);
    row[3] = lib::get<1>(both) + (both < lib::pair<int, unsigned>(2, 0));
    row[4] = lib::popcount(v) | lib::countr_zero(v << t) << 8 | lib::bit_width(v >> 9) << 16;
}

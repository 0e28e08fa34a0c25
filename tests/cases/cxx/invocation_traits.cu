// launch: grid=1 block=4
// The traits of calls and of construction, pairs of what can only be moved, and rarer kinds of template.
#include <algorithm>
#include <tuple>
#include <type_traits>
#include <utility>

struct Point {
    unsigned x, y;
    __device__ unsigned sum(unsigned z) const noexcept { return x + y + z; }
};
using Sum = decltype(&Point::sum);
static_assert(std::is_member_function_pointer_v<Sum> && std::is_member_object_pointer_v<decltype(&Point::x)>);

struct Owner {
    unsigned value;
    __host__ __device__ constexpr Owner(unsigned value) : value(value) {}
    __host__ __device__ constexpr Owner(Owner&& other) : value(other.value) { other.value = 0; }
};

template <class T> struct Span {
    using size_type = unsigned;
    typedef T* pointer;
    pointer first;
    size_type count;
    __device__ Span(pointer first, size_type count) : first(first), count(count) {}
};

template <auto member> struct Getter;
template <class Class, class T, T Class::*member> struct Getter<member> {
    __device__ static T of(const Class& object) { return object.*member; }
};

template <class... Types> struct Storage { alignas(Types...) char first; };

template <char... digits> __device__ constexpr unsigned operator""_bits() {
    unsigned value = 0;
    ((value = value * 2 + (digits - '0')), ...);
    return value;
}
__device__ constexpr unsigned operator""_lead(const char* digits) { return digits[0]; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Point point{in[threadIdx.x], 2};
    out += threadIdx.x * 16;
    out[0] = std::is_invocable_r_v<long, Sum, Point*, int> | std::is_invocable_r_v<Point, Sum, Point, int> << 1 |
             std::is_nothrow_invocable_v<Sum, Point&, int> << 2 | std::is_invocable_v<Sum, int, int> << 3 |
             std::is_same_v<std::invoke_result_t<decltype(&Point::y), Point&>, unsigned&> << 4;
    out[1] = std::is_trivially_constructible_v<Point> | std::is_nothrow_constructible_v<Owner, int> << 1 |
             std::is_trivially_copy_assignable_v<Point> << 2 | std::has_virtual_destructor_v<Point> << 3;
    Span span(in + 4, 2);
    out[2] = span.first[span.count] + Getter<&Point::y>::of(point);
    out[3] = alignof(Storage<char, double, short>) + 1011_bits * 16 + 7.5_lead * 256;
    auto owners = std::make_pair(Owner(point.x), Owner(3));
    auto [least, greatest] = std::minmax(in[1], in[2]);
    out[4] = owners.first.value + owners.second.value + (greatest - least);
    out[5] = std::get<short>(std::tuple<int, short>(1, 2));
}

// A generic lambda is a template, and the function that calls it need not mention any kernel.
#include <type_traits>
template <class T, bool Flag> __global__ void work(T* data) { *data = Flag; }

template <class Body> void with_flag(bool flag, Body body) {
    if (flag) body(std::true_type{});
    else body(std::false_type{});
}
auto global = [](auto* data) { work<std::remove_pointer_t<decltype(data)>, true><<<1, 1>>>(data); };

void run(float* data, bool flag) {
    with_flag(flag, [&](auto constant) { work<float, decltype(constant)::value><<<1, 1>>>(data); });
}
void other(int* data) { global(data); }

template <bool Flag> void tagged(double* data, std::bool_constant<Flag>) { work<double, Flag><<<1, 1>>>(data); }
constexpr std::bool_constant<false> False;
void by_tag(double* data) { tagged(data, False); }

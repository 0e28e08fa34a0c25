// An instance that is assigned, cast or returned to something of unknown type is still used.
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <thrust/device_vector.h>
template <int N> __global__ void mark() {}
template <class T, class... Rest> __global__ void pack(T first, Rest... rest) {}
template <int N> void launch() { mark<N><<<1, 1>>>(); }

std::function<void()> choose(const std::string& name, std::map<std::string, const void*>& table) {
    std::function<void()> chosen;
    chosen = launch<1>;
    table["two"] = (const void*)mark<2>;
    chosen = name == "three" ? launch<3> : launch<4>;
    chosen = static_cast<std::function<void()>>(&launch<5>);
    if (name.empty()) throw std::runtime_error((launch<6>(), "empty"));
    cudaKernelNodeParams node = {(void*)mark<7>};
    node.func = reinterpret_cast<void*>(mark<8>);
    (pack<int>)<<<1, 1>>>(1, 2.0f);
    return launch<9>;
}

struct Plan {
    std::string name = "plan";
    const void* run = (const void*)launch<10>;
    void (*plain)() = launch<11>;
};
struct Derived : std::runtime_error {
    Derived() : std::runtime_error((launch<12>(), "")), later(launch<13>) {}
    void (*later)();
};
void with_default(void (*run)() = launch<14>) { run(); }

void make(thrust::device_vector<float>& values) {
    Plan plan;
    with_default();
    pack<<<1, 1>>>(thrust::raw_pointer_cast(values.data()), values.size());
    pack<<<1, 1>>>(thrust::raw_pointer_cast(&values[0]), values.data().get());
}

// One macro may hold launches, discarded branches and calls that we know nothing about.
#include <cstdio>
#include <stdexcept>
#include <string>
template <class T, int N> __global__ void mark(T* data) {}

#define CHECK(call) do { if ((call) != cudaSuccess) throw std::runtime_error(std::to_string(__LINE__)); } while (0)
#define LAUNCH_IF_SMALL(N)                                       \
    if constexpr (N * sizeof(T) <= 8) mark<T, N><<<1, 1>>>(data); \
    CHECK(cudaGetLastError());
#define WITH_FLAG(condition, NAME, ...)    \
    [&] {                                  \
        if (condition) {                   \
            constexpr static bool NAME = true;  \
            return __VA_ARGS__();          \
        } else {                           \
            constexpr static bool NAME = false; \
            return __VA_ARGS__();          \
        }                                  \
    }()
#define WITH_TYPE(name, ...)                                    \
    if (name == "float") { using Scalar = float; __VA_ARGS__ }   \
    else if (name == "char") { using Scalar = char; __VA_ARGS__ } \
    else throw std::invalid_argument(name)
#define DEFINE_ENTRY(T, N)                      \
    std::string describe_##T() { return #T; }   \
    static std::string name_##T = describe_##T(); \
    extern "C" void entry_##T(T* data) { CHECK(cudaFuncSetAttribute(mark<T, N>, cudaFuncAttributeMaxDynamicSharedMemorySize, 0)); }

template <class T> void launch(T* data) {
    LAUNCH_IF_SMALL(2)
    LAUNCH_IF_SMALL(4)
}

void run(const std::string& type, void* data, bool a, bool b) {
    WITH_TYPE(type, launch((Scalar*)data););
    WITH_FLAG(a && type.empty(), A, [&] {
        WITH_FLAG(b, B, [&] {
            auto kernel = &mark<int, 10 + 2 * A + B>;
            kernel<<<1, 1>>>((int*)data);
            CHECK(cudaGetLastError());
        });
    });
}

DEFINE_ENTRY(short, 20)

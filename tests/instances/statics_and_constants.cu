// Instances come from static members, variable templates, constant functions and namespaces too.
#include <cstdint>
#include <cstdlib>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
template <int N> __global__ void mark() {}
template <class T> __global__ void typed(T) {}

template <int N> struct Table {
    static void (*used)();
    static void (*unused)();
    static constexpr auto kernel = mark<N + 2>;
};
template <int N> void (*Table<N>::used)() = mark<N>;
template <int N> void (*Table<N>::unused)() = mark<N + 1>;
template <int N> void (*kernel_for)() = mark<N>;

template <int N> constexpr auto choose() { return mark<N>; }
template <int... N> void all(std::integer_sequence<int, N...>) { (void)std::initializer_list<int>{(mark<30 + N><<<1, 1>>>(), 0)...}; }

struct Options {
    std::string name;
    static const int width = 40;
    enum { depth = 41 };
    using Real = double;
    Real* data;
};

void run(Options options, int count) {
    Table<10>::used<<<1, 1>>>();
    Table<10>::kernel<<<1, 1>>>();
    kernel_for<20><<<1, 1>>>();
    choose<21>()<<<1, 1>>>();
    all(std::make_integer_sequence<int, 2>{});
    mark<Options::width><<<1, 1>>>();
    mark<options.depth><<<1, 1>>>();
    typed<<<1, 1>>>(options.data);
    auto [first, second] = std::pair<short, char>(1, 2);
    typed<<<1, 1>>>(first);
    typed<<<1, 1>>>(atoi("1"));
    typed<<<1, 1>>>(atof("1"));
    typed<<<1, 1>>>(rand() / (float)RAND_MAX);
    typed<<<1, 1>>>(static_cast<uint8_t>(options.name.size()));
    typed<<<1, 1>>>(options.name.empty() && count);
    typed<<<1, 1>>>(new long[count]);
    float lengths[count];
    typed<<<1, 1>>>(lengths);
    static constexpr int sizes[] = {50, 51};
    mark<sizes[1]><<<1, 1>>>();
    [&] { mark<sizes[0]><<<1, 1>>>(); }();
}

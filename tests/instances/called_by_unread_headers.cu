// Function objects and virtual functions that only the standard library calls, and overloads that
// take something from it.
#include <algorithm>
#include <complex>
#include <functional>
#include <future>
#include <map>
#include <streambuf>
#include <string>
#include <thread>
#include <type_traits>
#include <vector>
template <class T, int N> __global__ void mark() {}

template <class T> struct Step { void operator()() const { mark<T, 1><<<1, 1>>>(); } };
struct Any { template <class T> void operator()(T*) const { mark<T, 2><<<1, 1>>>(); } };
template <class T> struct Sink : std::streambuf {
    int sync() override { mark<T, 3><<<1, 1>>>(); return 0; }
    void unused() { mark<T, 4><<<1, 1>>>(); }
};

void calls(float* floats, std::vector<short*>& all) {
    std::function<void()> stored = Step<int>();
    std::function<void(int*)> typed = Any();
    std::vector<std::function<void(char*)>> tasks;
    tasks.push_back([](auto* data) { mark<decltype(data), 5><<<1, 1>>>(); });
    std::thread(Step<float>()).join();
    std::thread worker(Any(), floats);
    auto later = std::async(std::launch::async, [](auto value) { mark<decltype(value), 6><<<1, 1>>>(); }, 1.0);
    std::for_each(all.begin(), all.end(), Any());
    Sink<int> sink;
}

template <class T> void run(T*, int) { mark<T, 7><<<1, 1>>>(); }
template <class T> void run(T*, int, int) { mark<T, 8><<<1, 1>>>(); }
void run(float*, int) {}

template <class T> void real_only() {
    if constexpr (std::is_same_v<T, std::complex<float>> || std::is_same<T, std::string>::value) {
        mark<T, 9><<<1, 1>>>();
    } else {
        mark<T, 10><<<1, 1>>>();
    }
}

void choices(float* floats, int* ints, std::map<int, int>& sizes) {
    run(floats, sizes[0]);
    run(ints, sizes[0]);
    real_only<float>();
}

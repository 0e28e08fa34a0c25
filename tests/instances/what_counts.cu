// The rule is C++'s: a use counts even if it can never run, unless it is discarded or unevaluated.
#include <type_traits>
template <int N> __global__ void mark() {}

static void uncalled() { mark<1><<<1, 1>>>(); }
inline void also_uncalled() {
    if (false) mark<2><<<1, 1>>>();
    auto lambda = [] { mark<3><<<1, 1>>>(); };
}
void (*table[])() = {mark<4>, &mark<5>};

template <class T> void choose() {
    if constexpr (std::is_integral_v<T>) mark<6><<<1, 1>>>();
    else mark<-1><<<1, 1>>>();
}

void others() {
    choose<int>();
    decltype(mark<-2>)* pointer = nullptr;
#ifndef __CUDA_ARCH__
    mark<-3><<<1, 1>>>();
#endif
    struct Local {
        void run() { mark<7><<<1, 1>>>(); }
    };
    try {
        mark<8><<<1, 1>>>();
    } catch (...) {
        mark<9><<<1, 1>>>();
    }
}
template __global__ void mark<10>();
template <> __global__ void mark<11>() {}

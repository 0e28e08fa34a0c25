// launch: grid=1 block=1
// A parameter from which nothing can be deduced takes any argument that converts to it.
#include <type_traits>

template <class T> struct Identity { using type = T; };
template <class T> using identity = typename Identity<T>::type;

template <class T> __device__ int guarded(T, std::enable_if_t<std::is_integral<T>::value>*) { return 1; }
template <class T> __device__ int guarded(T, ...) { return 2; }

struct Record { int value; };
template <class T> __device__ int by_member(T record, decltype(record.value)*) { return 3; }
__device__ int by_member(...) { return 4; }

template <class T> struct View {
    const T* data;
    __device__ View(const T* data) : data(data) {}
};
template <class T> __device__ T add_first(T start, View<identity<T>> view) { return start + *view.data; }

template <class T, int Length> struct Filled {
    T value;
    __device__ Filled(T value) : value(value * Length) {}
};
template <class T> __device__ int filled(T, Filled<int, 16 / sizeof(T)> all) { return all.value; }

template <class T> __device__ T apply(T value, T (*)(T), int (*function)(identity<T>)) { return function(value); }
__device__ int same(int value) { return value; }

// Beside a part that teaches, the shape must still fit.
template <class T> __device__ int mixed(Filled<T, sizeof(T)>) { return 5; }
__device__ int mixed(...) { return 6; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    out[0] = guarded(1, nullptr) * 10 + guarded(1.0f, nullptr);
    out[1] = by_member(Record{}, 0);
    out[2] = add_first(1u, in);
    out[3] = filled(1.0, 7);
    out[4] = apply(8, same, [](int value) { return value + 1; });
    out[5] = mixed(Filled<int, 4>(1)) * 10 + mixed(1);
}

// launch: grid=1 block=1
// A template that is a template argument brings the functions of its namespace.
namespace inner {
template <class> struct Tag {};
template <class T> __device__ unsigned pick(T, int) { return 1; }
}
template <class T> __device__ unsigned pick(T, long) { return 2; }
template <template <class> class> struct Holder {};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    out[0] = pick(Holder<inner::Tag>{}, 0);
}

// launch: grid=1 block=1
// `<` after a field compares, even if a function template has the field's name.
template <class T> __device__ T low(T value) { return value; }
struct Range { unsigned low, high; };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Range range{1, 9};
    unsigned x = low(5);
    out[0] = range.low < x && range.high > x;
}

// launch: grid=1 block=1
// `T&&` forwards only if `T` is the constructor's own parameter, so the box holds a copy.
template <class T> struct Box {
    T value;
    __device__ Box(const T& from) : value(from) {}
    __device__ Box(T&& from) : value(from) {}
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned number = 1;
    Box box(number);
    number = 2;
    out[0] = box.value;
}

// launch: grid=1 block=1
// not for nvcc: unlike g++ and clang, it calls the overload that is not `const` unless `this->` is written
// A copy of `*this` is as constant as the lambda that holds it.
struct Counter {
    unsigned count;
    __device__ unsigned get() { return count; }
    __device__ unsigned get() const { return count + 100; }
    __device__ unsigned copied() { return [*this] { return get(); }(); }
    __device__ unsigned nested() { return [*this] { return [&] { return get(); }(); }(); }
    __device__ unsigned changeable() { return [*this]() mutable { return get(); }(); }
    __device__ unsigned referred_to() { return [this] { return get(); }(); }
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Counter counter{7};
    out[0] = counter.copied();
    out[1] = counter.nested();
    out[2] = counter.changeable();
    out[3] = counter.referred_to();
}

// launch: grid=1 block=1
// Covariant results, pointers to virtual members of a second base, and `delete` through that base.
struct First {
    unsigned a = 1;
    __device__ virtual unsigned first() { return a; }
};
struct Second {
    unsigned b = 2;
    __device__ virtual Second* self() { return this; }
    __device__ virtual unsigned second(unsigned x) { return b + x; }
    __device__ unsigned plain(unsigned x) { return b * x; }
    __device__ virtual ~Second() {}
};
struct Both : First, Second {
    unsigned* destroyed;
    __device__ Both(unsigned* destroyed) : destroyed(destroyed) {}
    __device__ Both* self() override { return this; }
    __device__ unsigned second(unsigned x) override { return a + b + x; }
    __device__ ~Both() { *destroyed = 0xdead; }
};

__device__ __noinline__ unsigned call(Both& object, unsigned (Both::*method)(unsigned)) {
    return method ? (object.*method)(10) : 0xf;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Both* both = new Both(out);
    Second* second = both;
    out[1] = second->self()->b + both->self()->a;
    out[2] = call(*both, &Second::second);
    out[3] = call(*both, &Second::plain);
    out[4] = call(*both, nullptr);
    unsigned Both::*field = &Second::b;
    out[5] = both->*field;
    out[6] = static_cast<Both*>(second) == both;
    delete second;
}

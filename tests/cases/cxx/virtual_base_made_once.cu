// launch: grid=1 block=1
// The most derived class makes a virtual base: with inherited arguments, and whatever a call returns.
struct Root {
    unsigned value;
    __device__ Root(unsigned value) : value(value) {}
};
struct Shared : virtual Root {
    using Root::Root;
};
struct Heir : Shared {
    using Shared::Shared;
};
struct Distant : virtual Heir {
    using Heir::Heir;
};

__device__ Shared make() { return Shared(3); }
struct FromCall : Shared {
    __device__ FromCall() : Root(7), Shared(make()) {}
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    out[0] = Shared(4).value;
    out[1] = Heir(5).value;
    out[2] = Distant(6).value;
    out[3] = FromCall().value;
}

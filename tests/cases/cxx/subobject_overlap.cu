// launch: grid=1 block=4
// Copying or zeroing a base must leave alone the members that live in its tail padding, or at an empty base's address.
struct Padded { int wide; char narrow; __device__ Padded(int w = 1, char n = 2) : wide(w), narrow(n) {} };
struct Tenant : Padded { char guest; __device__ Tenant(const Padded& p, char g) : Padded(p), guest(g) {} };
struct Empty {};
struct Data { unsigned value; __device__ Data(unsigned v) : value(v) {} };
__device__ Empty make_empty() { return {}; }
struct Mixed : Data, Empty {
    __device__ Mixed(unsigned v) : Data(v), Empty() {}
    __device__ Mixed(unsigned v, const Empty& e) : Data(v), Empty(e) {}
    __device__ Mixed(unsigned v, int) : Data(v), Empty(make_empty()) {}
    __device__ Mixed(unsigned v, float) : Data(v), Empty{} {}
};
struct Plain { unsigned first; };
struct Listed : Plain, Empty { unsigned second; };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned word = in[threadIdx.x] | 1, *o = out + threadIdx.x * 8;
    Tenant tenant(Padded(5, 6), word);
    static_cast<Padded&>(tenant) = Padded(7, 8);
    o[0] = tenant.wide + tenant.narrow + tenant.guest + sizeof tenant;
    Mixed mixed(word);
    static_cast<Empty&>(mixed) = Empty();
    o[1] = mixed.value;
    o[2] = Mixed(word, Empty()).value;
    o[3] = Mixed(word, 0).value;
    o[4] = Mixed(word, 0.f).value;
    Listed listed{{word}, {}, 3};
    o[5] = listed.first + listed.second;
}

// launch: grid=1 block=1
// An rvalue reference takes no lvalue, though a conversion function yields it or braces hold it.
struct Tracked {
    unsigned value;
    __device__ Tracked(unsigned value) : value(value) {}
    __device__ Tracked(const Tracked& other) : value(other.value + 100) {}
    __device__ Tracked& operator=(const Tracked& other) { value = other.value; return *this; }
    __device__ Tracked& operator=(Tracked&& other) { value = other.value; other.value = 0; return *this; }
};
template <class T> struct Proxy {
    T* target;
    __device__ operator T&() const { return *target; }
};
struct Maker {
    __device__ operator Tracked() const { return 7; }
};

__device__ unsigned which(const unsigned&) { return 1; }
__device__ unsigned which(unsigned&&) { return 2; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned word = in[0];
    short narrow = 3;
    out[0] = which(Proxy<unsigned>{&word});
    out[1] = which(Proxy<short>{&narrow});
    out[2] = which({word}) * 10 + which({4u});

    Tracked source(5), target(6);
    target = Proxy<Tracked>{&source};
    out[3] = source.value * 10 + target.value;

    uint2 pair{word, 8}, converted, braced;
    converted = Proxy<const uint2>{&pair};
    braced = {pair};
    out[4] = converted.y + braced.y;

    // The conversion's result is the object, with no copy.
    Tracked made(Maker{});
    out[5] = made.value;
}

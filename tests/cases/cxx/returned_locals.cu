// launch: grid=1 block=1
// Only `return name;` moves from a local, or leaves the copy out.
struct Counted {
    unsigned history = 0;
    Counted() = default;
    __device__ Counted(const Counted& other) : history(other.history * 16 + 1) {}
    __device__ Counted(Counted&& other) : history(other.history * 16 + 2) {}
};
__device__ Counted named() { Counted local; return local; }
__device__ Counted constructed() { Counted local; return Counted(local); }
__device__ Counted braced() { Counted local; return {local}; }
__device__ Counted as_lvalue() { Counted local; return static_cast<Counted&>(local); }
__device__ Counted as_rvalue() { Counted local; return static_cast<Counted&&>(local); }
__device__ Counted parameter(Counted given) { return (given); }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    out[0] = named().history;
    out[1] = constructed().history;
    out[2] = braced().history;
    out[3] = as_lvalue().history;
    out[4] = as_rvalue().history;
    out[5] = parameter(Counted()).history;
}

// launch: grid=1 block=1
// not for nvcc: its `new[]` traps when allocation gives null
// When allocation gives null, so does `new`, and nothing is written.
__device__ unsigned made;
struct Pool {};
struct Scarce {
    __device__ Scarce() { made += 1; }
    __device__ ~Scarce() { made += 16; }
    __device__ static void* operator new[](size_t) noexcept { return nullptr; }
    __device__ static void* operator new(size_t, Pool) noexcept { return nullptr; }
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    out[0] = new Scarce[3] == nullptr;
    out[1] = new (Pool{}) Scarce == nullptr;
    out[2] = made + 7;
}

// launch: grid=1 block=1
// not for nvcc: it calls the class's `operator delete` even for `::delete`
__device__ unsigned calls;
struct Base { __device__ virtual ~Base() { calls += 1; } };
struct Own : Base {
    __device__ static void operator delete(void* memory) { calls += 16; free(memory); }
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    ::delete static_cast<Base*>(new Own);
    out[0] = calls;
}

// launch: grid=1 block=80
// Each `return` destroys just the objects made before it, last first, however many there are.
struct Guard {
    unsigned& trace;
    unsigned id;
    __device__ ~Guard() { trace = trace * 31 + id; }
};
struct Result { unsigned step; bool is_odd; };

#define JOIN(a, b) a##b
#define STEP_NAMED(n, name) Guard JOIN(guard, name){trace, n}; if (stop == n) return {n, (n) % 2 == 1};
#define STEP(n) STEP_NAMED(n, __COUNTER__)
#define EIGHT(n) STEP(n) STEP(n + 1) STEP(n + 2) STEP(n + 3) STEP(n + 4) STEP(n + 5) STEP(n + 6) STEP(n + 7)

__device__ Result run(unsigned stop, unsigned& trace) {
    EIGHT(0)
    EIGHT(8)
    EIGHT(16)
    EIGHT(24)
    EIGHT(32)
    EIGHT(40)
    { EIGHT(48) }
    EIGHT(56)
    return {99, true};
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned trace = 1;
    Result result = run(threadIdx.x, trace);
    out[threadIdx.x] = trace + result.step * 2 + result.is_odd;
}

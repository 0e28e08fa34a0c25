// launch: grid=1 block=64
// Each `break`, `continue` and `goto` destroys just the objects that it leaves, last first, however many.
struct Guard {
    unsigned* trail;
    unsigned mark;
    __device__ ~Guard() { *trail = *trail * 31 + mark; }
};

#define PASTE(a, b) a##b
#define NAME(n) PASTE(guard, n)
#define STEP(jump, n) Guard NAME(n){&trail, ++made}; if (made == stop) jump;
#define FOUR(jump) STEP(jump, __COUNTER__) STEP(jump, __COUNTER__) STEP(jump, __COUNTER__) STEP(jump, __COUNTER__)
#define TWELVE(jump) FOUR(jump) FOUR(jump) FOUR(jump)
#define TALL(jump) TWELVE(jump) TWELVE(jump) TWELVE(jump) FOUR(jump) FOUR(jump)

// The two inner scopes stand at the same height, and hold different objects.
__device__ unsigned leave_loop(unsigned stop) {
    unsigned trail = 1, made = 0;
    Guard outer{&trail, 99};
    for (int i = 0; i < 2; i++) {
        TALL(break)
        { FOUR(break) FOUR(continue) }
        { FOUR(continue) FOUR(break) }
    }
    return trail;
}

__device__ unsigned go_to_label(unsigned stop) {
    unsigned trail = 1, made = 0;
    {
        Guard outer{&trail, 99};
        {
            TALL(goto near)
            { FOUR(goto far) FOUR(goto near) }
            { FOUR(goto near) FOUR(goto far) }
        }
    near:
        trail += 7;
    }
far:
    return trail;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    out[threadIdx.x] = leave_loop(threadIdx.x);
    out[64 + threadIdx.x] = go_to_label(threadIdx.x);
}

// launch: grid=1 block=8
// Exposes a `%=` that two copies of a statement share, and a "C" operand that is pasted in the wrong place.
__device__ __forceinline__ unsigned count_halvings(unsigned x) {
    unsigned count = 0;
    asm(".reg .pred more%=;\nagain%=: shr.u32 %1, %1, 1;\nadd.u32 %0, %0, 1;\n"
        "setp.ne.u32 more%=, %1, 0;\n@more%= bra again%=;"
        : "+r"(count), "+r"(x));
    return count;
}

template <bool up> struct Rounding {
    static constexpr const char text[] = {'.', 'r', up ? 'p' : 'm', 0};
};

template <bool up> __device__ unsigned third(float x) {
    asm("div%1.f32 %0, %0, %2;" : "+f"(x) : "C"(Rounding<up>::text), "f"(3.0f));
    return __float_as_uint(x);
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
#pragma unroll
    for (int i = 0; i < 3; ++i) out[t] = out[t] * 64 + count_halvings(in[t] >> 7 * i);
    out[8 + t] = third<true>(t) + third<false>(t);
}

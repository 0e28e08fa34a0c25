// launch: grid=1 block=16
// Exposes a 16-bit float that is rounded twice from a wide integer, or an operator bound to the wrong function.
#include <cuda_bf16.h>

__device__ unsigned bits(__half x) { return __half_as_ushort(x); }
__device__ unsigned bits(__nv_bfloat16 x) { return __bfloat16_as_ushort(x); }

template <class H> __device__ unsigned arithmetic(float x, int n) {
    H a = x, b = n;
    a += b;
    a *= H(0.25);
    H c = a++ / b;
    c -= --b;
    return bits(c) | bits(hsqrt(__habs(a))) << 16 | (a < b) << 31;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    int just_above_tie = 0x40400001 + (t << 23);
    float x = (float)(int)in[t] / 33554432.0f;
    unsigned* row = out + 7 * t;
    row[0] = bits(__int2bfloat16_rn(just_above_tie)) | bits(__ll2bfloat16_rn(-(long long)just_above_tie * 64)) << 16;
    row[1] = bits(__uint2half_rd(in[t] >> t)) | bits(__int2half_ru((int)in[t] >> 2 * t)) << 16;
    row[2] = bits(__double2bfloat16(257.0000000001 + 2 * t)) | bits(__short2bfloat16_rz((short)in[t])) << 16;
    row[3] = arithmetic<__half>(x, t + 3);
    row[4] = arithmetic<__nv_bfloat16>(x, t + 3);
    __half2 pair = __float2half2_rn(x) * make_half2(2.0f, -1.0f) + __shfl_xor_sync(0xffff, __floats2half2_rn(t, x), 1);
    row[5] = bits(pair.x) | bits(__hmax2(pair, -pair).y) << 16;
    row[6] = __hlt2_mask(pair, __float2half2_rn(1.0f)) ^ (unsigned short)__half2short_rn(pair.x * __half(900));
}

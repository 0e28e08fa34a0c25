// launch: grid=1 block=64
// Exposes an 8-bit float conversion that rounds, saturates or orders its halves wrongly.
#include <cuda_fp8.h>

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    const float edges[6] = {448.0f, 465.0f, -1e9f, 61440.0f, 0.0009765625f, 17.0f};
    float x = t < 6 ? edges[t] : ldexpf((float)((int)in[t] >> 26), (int)t / 2 - 22);
    unsigned* row = out + 5 * t;
    row[0] = __nv_fp8_e4m3(x).__x | __nv_fp8_e5m2(x).__x << 8 | __nv_fp8_e4m3((double)x).__x << 16 | __nv_fp8_e5m2((double)x).__x << 24;
    row[1] = __nv_cvt_float_to_fp8(fabsf(x), __NV_NOSAT, __NV_E4M3) | __nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E5M2) << 8;
    __nv_fp8_e4m3 code;
    code.__x = t * 4 + (t & 1);
    row[2] = __float_as_uint((float)code) + (int)code;
    __nv_fp8x4_e5m2 four(make_float4(x, 1.0f, -2.0f, x * 3));
    row[3] = four.__x;
    row[4] = __float_as_uint(((float4)four).w);
}

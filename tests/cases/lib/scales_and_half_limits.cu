// launch: grid=1 block=32
// Exposes an E8M0 scale that rounds the wrong way at a boundary, and limits that do not know the 16-bit types.
#include <cuda/std/limits>
#include <cuda_bf16.h>
#include <cuda_fp8.h>

template <class H> __device__ void record_limits(unsigned* out) {
    typedef cuda::std::numeric_limits<H> Limits;
    H values[] = {Limits::min(),         Limits::max(),      Limits::lowest(),    Limits::epsilon(),
                  Limits::round_error(), Limits::infinity(), Limits::denorm_min()};
    for (int i = 0; i < 7; ++i) out[i] = __float_as_uint((float)values[i]);
    out[7] = Limits::digits + 100 * Limits::max_exponent - 100000 * Limits::min_exponent;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    const unsigned edges[] = {0,          1,          0x400000,   0x400001,   0x800000,   0x800001,   0x3f800000, 0xbf800001,
                              0x7f000000, 0x7f000001, 0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00000, 0x7fffff,   0x3fffffff};
    unsigned t = threadIdx.x;
    float x = __uint_as_float(t < 16 ? edges[t] : in[t]);
    out[t] = __nv_cvt_float_to_e8m0(x, __NV_NOSAT, cudaRoundZero) | __nv_cvt_float_to_e8m0(x, __NV_NOSAT, cudaRoundPosInf) << 8 |
             __nv_cvt_double_to_e8m0(x * 4.0, __NV_NOSAT, cudaRoundPosInf) << 16 | __nv_fp8_e8m0(x).__x << 24;
    __nv_fp8_e8m0 scale((int)in[t] >> t);
    atomicAdd(out + 32, scale.__x * t + (unsigned)scale + (unsigned char)scale);
    if (t == 0) {
        record_limits<__half>(out + 33);
        record_limits<__nv_bfloat16>(out + 41);
    }
}

// launch: grid=1 block=8
// Exposes a complex product or quotient with a wrong sign, or one that overflows on the way.
#include <cuComplex.h>

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    cuFloatComplex a = make_cuFloatComplex(in[t] & 255, in[t] >> 24), b = make_cuComplex(3, -4.0f * (t + 1));
    cuFloatComplex product = cuCfmaf(a, cuConjf(b), cuCsubf(a, b)), huge = make_cuComplex(0x1p100f, 0);
    cuDoubleComplex back = cuCdiv(cuComplexFloatToDouble(cuCmulf(a, b)), cuComplexFloatToDouble(b));
    out[4 * t] = (int)cuCrealf(product) * 65536 + (int)cuCimagf(product);
    out[4 * t + 1] = lrint(cuCreal(back)) * 256 + lrint(cuCimag(back));
    out[4 * t + 2] = lrintf(cuCabsf(cuCmulf(b, huge)) / 0x1p100f);
    out[4 * t + 3] = lrintf(cuCdivf(cuCmulf(a, huge), huge).y);
}

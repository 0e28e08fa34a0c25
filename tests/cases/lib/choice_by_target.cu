// launch: grid=1 block=1
// The answers are the same on every target from sm_70 to sm_90, and what is left out is never read.
#include <nv/target>

unsigned only_on_the_host();

__host__ __device__ unsigned side() {
    NV_IF_TARGET(NV_IS_DEVICE, (return 1;), (return only_on_the_host();))
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    out[0] = side();
    NV_IF_TARGET(NV_PROVIDES_SM_70, (unsigned low = 2, high = 16; out[1] = low + high;))
    NV_IF_TARGET(NV_PROVIDES_SM_120, (out[2] = not_declared;))
    NV_IF_ELSE_TARGET(NV_IS_EXACTLY_SM_60, out[3] = 1;, out[3] = 2;)
    NV_DISPATCH_TARGET(NV_IS_HOST, (out[4] = 1;),
                       NV_HAS_FEATURE_SM_100a, (out[4] = 2;),
                       NV_PROVIDES_SM_50, (NV_IF_TARGET(NV_NO_TARGET, (out[4] = 3;), (out[4] = 4;))),
                       NV_ANY_TARGET, (out[4] = 5;))
    NV_IF_TARGET(NV_PROVIDES_SM_80, (out[5] = __CUDA_ARCH__ >= 800;), (out[5] = __CUDA_ARCH__ < 800;))
}

// launch: grid=2 block=32
// Exposes an __nv_atomic function with the wrong operation, operand order or signedness.
#include <thrust/tuple.h>

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = blockIdx.x * 32 + threadIdx.x, v = in[t];
    __nv_atomic_fetch_sub(out, v, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_min((int*)out + 1, (int)v, __NV_ATOMIC_RELAXED);
    unsigned seen = __nv_atomic_load_n(out + 2, __NV_ATOMIC_ACQUIRE);
    while (!__nv_atomic_compare_exchange_n(out + 2, &seen, seen ^ v, false, __NV_ATOMIC_SEQ_CST, __NV_ATOMIC_RELAXED)) {
    }
    thrust::tuple<unsigned, int> both = thrust::make_tuple(v, 5);
    __nv_atomic_store_n(out + 8 + t, thrust::get<0>(both), __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
    out[72 + t] = __nv_atomic_exchange_n(out + 8 + t, t + thrust::get<1>(both), __NV_ATOMIC_RELAXED);
}

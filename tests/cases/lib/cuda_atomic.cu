// launch: grid=2 block=32
// Exposes a cuda::atomic operation with the wrong operand, width or signedness.
#include <cuda/atomic>

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned v = in[blockIdx.x * 32 + threadIdx.x];
    cuda::atomic_ref<unsigned, cuda::thread_scope_device>(out[0]).fetch_add(v, cuda::memory_order_relaxed);
    cuda::atomic_ref<int>(((int*)out)[1]).fetch_min((int)v);
    cuda::atomic_ref<long long, cuda::thread_scope_device>(((long long*)out)[1]) -= (int)v;
    cuda::atomic_ref<float, cuda::thread_scope_device>(((float*)out)[4]).fetch_add((float)(v & 255));
    cuda::atomic<unsigned, cuda::thread_scope_device>& product = ((cuda::atomic<unsigned, cuda::thread_scope_device>*)out)[5];
    unsigned seen = product.load(cuda::std::memory_order_acquire);
    while (!product.compare_exchange_weak(seen, (seen + 1) * (v | 1) - 1)) {
    }
    ++((cuda::std::atomic<int>*)out)[6];
}

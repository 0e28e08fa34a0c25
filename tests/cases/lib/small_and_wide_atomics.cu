// launch: grid=2 block=32
// Exposes an atomic on a byte that spoils its neighbours, or one on 16 bytes that compares only half.
#include <cuda/atomic>
#include <cuda/semaphore>

struct alignas(16) Pair {
    unsigned long long low, high;
};

__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = blockIdx.x * 32 + threadIdx.x, v = in[t];
    cuda::atomic_ref<unsigned char>(((unsigned char*)out)[t % 4]).fetch_add(v);
    cuda::atomic_ref<unsigned short, cuda::thread_scope_device>(((unsigned short*)out)[2 + t % 2]).fetch_xor(v);
    cuda::atomic_ref<unsigned short>(((unsigned short*)out)[4 + t % 2]).fetch_max(v);
    atomicAdd(out + 3, !((cuda::std::atomic_flag*)(out + 4))->test_and_set());
    cuda::std::atomic_fetch_add_explicit((cuda::std::atomic_uint*)out + 5, v, cuda::std::memory_order_relaxed);
    ((volatile cuda::atomic<int>*)out)[6].fetch_sub(2);

    cuda::atomic<short, cuda::thread_scope_device>* shorts = (cuda::atomic<short, cuda::thread_scope_device>*)(out + 17);
    shorts[0].fetch_min((short)v);
    if (t == 0) shorts[1] = -2;

    if (threadIdx.x == 0) {
        lock.acquire();
        out[7] += v;
        lock.release();
    }

    Pair seen = {0, 0}, old;
    do {
        old = seen;
        seen = atomicCAS((Pair*)out + 2, old, Pair{old.low, old.high + v});
    } while (seen.high != old.high);
    if (t == 0) {
        atomicExch((Pair*)out + 3, Pair{1, 2});
        out[16] = atomicExch_block((Pair*)out + 3, Pair{3, 4}).high;
    }
}

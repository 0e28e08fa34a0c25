// launch: grid=1 block=64
// Exposes a completion that runs twice or too late, and a bulk copy that a barrier does not wait for.
#include <cuda/barrier>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>
namespace bulk = cuda::device::experimental;

struct Bank {
    unsigned *sum, *history;
    __device__ void operator()() noexcept { *history = *history * 31 + *sum; }
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    typedef cuda::barrier<cuda::thread_scope_block, Bank> Banking;
    __shared__ __align__(16) char room[sizeof(Banking)];
    __shared__ __align__(16) unsigned tile[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> copied;
    __shared__ __mbarrier_t word;
    unsigned t = threadIdx.x;
    if (t == 0) {
        new (room) Banking(64, Bank{out, out + 1});
        init(&copied, 64);
        __mbarrier_init(&word, 64);
        bulk::fence_proxy_async_shared_cta();
    }
    __syncthreads();

    for (int round = 0; round < 3; ++round) {
        atomicAdd(out, in[64 * round + t]);
        ((Banking*)room)->arrive_and_wait();
    }

    if (t == 0) cuda::device::memcpy_async_tx(tile, in, cuda::aligned_size_t<16>(256), copied);
    copied.wait(cuda::device::barrier_arrive_tx(copied, 1, t == 0 ? 256 : 0));
    atomicAdd(out + 2, tile[63 - t] * t);
    __syncthreads();

    __pipeline_memcpy_async(tile + t, in + 100 + t, 4);
    __pipeline_arrive_on(&word);
    __mbarrier_token_t token = __mbarrier_arrive(&word);
    while (!__mbarrier_test_wait(&word, token)) {
    }
    if (t == 0) {
        bulk::cp_async_bulk_shared_to_global(out + 4, tile + 60, 16);
        bulk::cp_async_bulk_commit_group();
        bulk::cp_async_bulk_wait_group_read<0>();
    }
}

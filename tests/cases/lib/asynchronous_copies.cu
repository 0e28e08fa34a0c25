// launch: grid=1 block=32
// Exposes a copy that is read before it is waited for, or a stage that is refilled before it is released.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

constexpr int ROUNDS = 5;

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    __shared__ __align__(16) unsigned stage[2][32];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto block = cg::this_thread_block();
    unsigned t = threadIdx.x;

    if (t == 0) init(&barrier, 32);
    block.sync();
    cuda::memcpy_async(block, stage[0], in, cuda::aligned_size_t<16>(128), barrier);
    barrier.arrive_and_wait();
    atomicAdd(out, stage[0][31 - t] == in[31 - t]);
    barrier.wait(barrier.arrive());

    cg::memcpy_async(block, stage[0], in + 100, 128);
    cg::wait(block);
    atomicAdd(out + 1, stage[0][t ^ 9] == in[100 + (t ^ 9)]);
    block.sync();

    __pipeline_memcpy_async(&stage[1][t], in + t, 4, 2);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    atomicAdd(out + 2, stage[1][t] == (in[t] & 0xffff));

    auto own = cuda::make_pipeline();
    for (int round = 0, filled = 0; round < ROUNDS; ++round) {
        for (; filled < ROUNDS && filled < round + 2; ++filled) {
            own.producer_acquire();
            cuda::memcpy_async(&stage[filled % 2][t], in + filled * 32 + t, sizeof(unsigned), own);
            own.producer_commit();
        }
        own.consumer_wait();
        atomicAdd(out + 3, stage[round % 2][t] == in[round * 32 + t]);
        own.consumer_release();
    }
    block.sync();

    bool produces = t < 8;
    auto shared = cuda::make_pipeline(block, &state, produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
    for (int round = 0; round < ROUNDS; ++round) {
        if (produces) {
            shared.producer_acquire();
            cuda::memcpy_async(&stage[round % 2][4 * t], in + round * 32 + 4 * t, cuda::aligned_size_t<16>(16), shared);
            shared.producer_commit();
        } else {
            shared.consumer_wait();
            atomicAdd(out + 4, stage[round % 2][t] == in[round * 32 + t]);
            shared.consumer_release();
        }
    }
}

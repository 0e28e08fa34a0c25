// The C interface to asynchronous copies from global to shared memory.
#pragma once
#include <stdint.h>
#include <warpcc/async/copy.h>
#include <warpcc/async/mbarrier.h>

// `size` is 4, 8 or 16, and is also the alignment. The last `zeros` bytes are cleared instead of copied.
void __pipeline_memcpy_async(void* shared, const void* global, size_t size, size_t zeros = 0) {
    if (size == 4) __warpcc::start_copy<4>(shared, global, 4 - zeros);
    else if (size == 8) __warpcc::start_copy<8>(shared, global, 8 - zeros);
    else __warpcc::start_copy<16>(shared, global, 16 - zeros);
}

void __pipeline_commit() { __warpcc::commit_copies(); }
void __pipeline_wait_prior(size_t pending) { __warpcc::wait_for_copies((unsigned)pending); }

// The phase of the barrier at `word` cannot end before the copies that this thread has started.
void __pipeline_arrive_on(uint64_t* word) {
#if __CUDA_ARCH__ >= 800
    __warpcc::hardware_barrier::track_copies((__warpcc::barrier_word*)word);
#endif
}

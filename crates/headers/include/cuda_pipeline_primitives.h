// The C interface to asynchronous copies from global to shared memory.
#pragma once
#include <warpcc/async/copy.h>

// `size` is 4, 8 or 16, and is also the alignment. The last `zeros` bytes are cleared instead of copied.
void __pipeline_memcpy_async(void* shared, const void* global, size_t size, size_t zeros = 0) {
    if (size == 4) __warpcc::start_copy<4>(shared, global, 4 - zeros);
    else if (size == 8) __warpcc::start_copy<8>(shared, global, 8 - zeros);
    else __warpcc::start_copy<16>(shared, global, 16 - zeros);
}

void __pipeline_commit() { __warpcc::commit_copies(); }
void __pipeline_wait_prior(size_t pending) { __warpcc::wait_for_copies((unsigned)pending); }

// The C interface to a barrier in shared memory whose arrival and wait are apart.
#pragma once
#include <cuda/barrier>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#define WARPCC_BARRIER_AT(word) ((cuda::barrier<cuda::thread_scope_block>*)word)

uint32_t __mbarrier_maximum_count() { return (1 << 14) - 1; }
void __mbarrier_init(__mbarrier_t* word, uint32_t expected) { WARPCC_BARRIER_AT(word)->__initialize(expected); }
__mbarrier_token_t __mbarrier_arrive(__mbarrier_t* word) { return WARPCC_BARRIER_AT(word)->arrive(); }
__mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* word) { return WARPCC_BARRIER_AT(word)->__arrive_and_drop(); }
bool __mbarrier_test_wait(__mbarrier_t* word, __mbarrier_token_t token) { return WARPCC_BARRIER_AT(word)->__has_passed(token); }
bool __mbarrier_test_wait_parity(__mbarrier_t* word, bool parity) { return WARPCC_BARRIER_AT(word)->__has_passed_parity(parity); }

// The time is the longest that these may wait, and they do not wait at all.
bool __mbarrier_try_wait(__mbarrier_t* word, __mbarrier_token_t token, uint32_t) { return __mbarrier_test_wait(word, token); }
bool __mbarrier_try_wait_parity(__mbarrier_t* word, bool parity, uint32_t) { return __mbarrier_test_wait_parity(word, parity); }

void __mbarrier_inval(__mbarrier_t* word) {
#if __CUDA_ARCH__ >= 800
    asm volatile("mbarrier.inval.shared.b64 [%0];" : : "r"(__warpcc::shared_address(word)) : "memory");
#endif
}

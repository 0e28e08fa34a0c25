// The hardware's barrier in shared memory, from sm_80.
#pragma once
#include <warpcc/ptx.h>

#define WARPCC_MBARRIER_TEST(name, Operand, constraint, opcode)                     \
    static bool name(const barrier_word* word, Operand operand) {                   \
        unsigned holds;                                                             \
        asm volatile(WARPCC_TEST("mbarrier." opcode ".shared.b64 holds, [%1], %2;") \
                     : "=r"(holds)                                                  \
                     : "r"(shared_address(word)), constraint(operand)               \
                     : "memory");                                                   \
        return holds != 0;                                                          \
    }

namespace __warpcc {
typedef unsigned long long barrier_word;

unsigned shared_address(const void* pointer) { return (unsigned)__cvta_generic_to_shared(pointer); }

struct hardware_barrier {
    static void initialize(barrier_word* word, unsigned expected) {
        asm volatile("mbarrier.init.shared.b64 [%0], %1;" : : "r"(shared_address(word)), "r"(expected) : "memory");
    }

    static barrier_word arrive(barrier_word* word, unsigned count) {
        barrier_word token;
        if (count > 1) {
            asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], %2;"
                         : "=l"(token)
                         : "r"(shared_address(word)), "r"(count - 1)
                         : "memory");
        }
        asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : "r"(shared_address(word)) : "memory");
        return token;
    }

    static barrier_word arrive_and_drop(barrier_word* word) {
        barrier_word token;
        asm volatile("mbarrier.arrive_drop.shared.b64 %0, [%1];" : "=l"(token) : "r"(shared_address(word)) : "memory");
        return token;
    }

    // The phase cannot end before the copies that this thread has started.
    static void track_copies(barrier_word* word) {
        asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" : : "r"(shared_address(word)) : "memory");
    }

    WARPCC_MBARRIER_TEST(has_passed, barrier_word, "l", "test_wait")
    WARPCC_MBARRIER_TEST(has_passed_parity, unsigned, "r", "test_wait.parity")
};
}

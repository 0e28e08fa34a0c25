// Barriers, fences, and ways to pause or stop a thread.
#pragma once
#include <warpcc/ptx.h>

namespace __warpcc {
void barrier(int id) __asm__("llvm.nvvm.barrier.cta.sync.aligned.all");
int barrier_count(int id, bool predicate) __asm__("llvm.nvvm.barrier.cta.red.popc.aligned.all");
bool barrier_and(int id, bool predicate) __asm__("llvm.nvvm.barrier.cta.red.and.aligned.all");
bool barrier_or(int id, bool predicate) __asm__("llvm.nvvm.barrier.cta.red.or.aligned.all");
}

void __syncthreads() { __warpcc::barrier(0); }
int __syncthreads_count(int predicate) { return __warpcc::barrier_count(0, predicate != 0); }
int __syncthreads_and(int predicate) { return __warpcc::barrier_and(0, predicate != 0); }
int __syncthreads_or(int predicate) { return __warpcc::barrier_or(0, predicate != 0); }
int syncthreads_count(bool predicate) { return __syncthreads_count(predicate); }
bool syncthreads_and(bool predicate) { return __syncthreads_and(predicate); }
bool syncthreads_or(bool predicate) { return __syncthreads_or(predicate); }

void __syncwarp(unsigned mask = 0xffffffffu) __asm__("llvm.nvvm.bar.warp.sync");

// Unlike __syncthreads, these let the threads of a warp arrive from different places.
void __barrier_sync(unsigned id) { asm volatile("barrier.sync %0;" : : "r"(id) : "memory"); }
void __barrier_sync_count(unsigned id, unsigned threads) {
    asm volatile("barrier.sync %0, %1;" : : "r"(id), "r"(threads) : "memory");
}

void __threadfence_block() __asm__("llvm.nvvm.membar.cta");
void __threadfence() __asm__("llvm.nvvm.membar.gl");
void __threadfence_system() __asm__("llvm.nvvm.membar.sys");
WARPCC_SINCE(900) void __threadfence_cluster() __asm__("llvm.nvvm.fence.sc.cluster");

void __trap() { __builtin_trap(); }
void __brkpt() { asm volatile("brkpt;"); }
WARPCC_SINCE(700) void __nanosleep(unsigned nanoseconds) { asm volatile("nanosleep.u32 %0;" : : "r"(nanoseconds)); }

#define __assume(condition) __builtin_assume(condition)
#define __prof_trigger(counter) asm volatile("pmevent %0;" : : "n"(counter))

#define WARPCC_PERFORMANCE_COUNTER(number)                          \
    unsigned __pm##number() {                                       \
        unsigned count;                                             \
        asm volatile("mov.u32 %0, %%pm" #number ";" : "=r"(count)); \
        return count;                                               \
    }

WARPCC_PERFORMANCE_COUNTER(0)
WARPCC_PERFORMANCE_COUNTER(1)
WARPCC_PERFORMANCE_COUNTER(2)
WARPCC_PERFORMANCE_COUNTER(3)

// Programmatic dependent launch.
WARPCC_SINCE(900) void cudaGridDependencySynchronize() { asm volatile("griddepcontrol.wait;" : : : "memory"); }
WARPCC_SINCE(900) void cudaTriggerProgrammaticLaunchCompletion() { asm volatile("griddepcontrol.launch_dependents;"); }

// The functions that the driver supplies when it loads a module.
#pragma once
#include <stddef.h>

extern "C" __attribute__((noreturn)) void __assertfail(const char* condition, const char* file, unsigned line,
                                                       const char* function, size_t character_size)
    __asm__("__assertfail");
extern "C" __attribute__((noreturn)) void __assert_fail(const char* condition, const char* file, unsigned line,
                                                        const char* function) {
    __assertfail(condition, file, line, function, 1);
}

extern "C" void* __nv_aligned_device_malloc(size_t size, size_t alignment) __asm__("__cuda_syscall_aligned_malloc");
extern "C" void* malloc(size_t size) __asm__("malloc");
extern "C" void free(void* pointer) __asm__("free");

// The compiler packs the arguments and calls the driver's vprintf.
extern "C" int printf(const char* format, ...);

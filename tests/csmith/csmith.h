// Stands in for csmith's own header, so that one program builds for the host and as a kernel.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifndef __CUDACC__
#define __device__
#endif

// csmith's overflow-free arithmetic is written in terms of these.
#define STATIC static __device__
#define FUNC_NAME(name) safe_##name
#define LOG_INDEX
#define LOG_EXEC
#define UNDEFINED(value) (value)
#include <csmith/safe_math.h>

static __device__ uint32_t checksum;

static __device__ __attribute__((noinline)) void mix(uint64_t value) {
    checksum = (checksum * 1000003u ^ (uint32_t)value) * 31 + (uint32_t)(value >> 32);
}

#define transparent_crc(value, name, is_verbose) mix(value)
#define crc32_gentab()
#define platform_main_begin()
#define platform_main_end(crc, is_verbose) printf("checksum %08x\n", checksum)

__device__ int program();

#ifdef __CUDACC__
__global__ void test() { program(); }
#else
int main() { return program(); }
#endif

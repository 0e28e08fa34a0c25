// The driver API's types that appear in the signatures of kernels.
#pragma once
#include <stdint.h>

#define __cuda_cuda_h__
#define CUDA_VERSION 13000

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef unsigned long long CUtexObject;
typedef unsigned long long CUsurfObject;
typedef struct CUctx_st* CUcontext;
typedef struct CUstream_st* CUstream;

struct alignas(128) CUtensorMap_st {
    cuuint64_t opaque[16];
};
typedef CUtensorMap_st CUtensorMap;

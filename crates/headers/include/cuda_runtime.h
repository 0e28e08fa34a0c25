// The prelude: everything that a .cu file may use without including anything.
//
// Every function in the built-in headers is inline, callable from host and device code, and always
// inlined unless it says __noinline__. Names in namespace __warpcc, and macros that begin with
// WARPCC_, are private. docs/library.md describes the rest.
#pragma once

#define CUDART_VERSION 13000
#define __CUDART_API_VERSION 13000
#define CUDARTAPI
#define CUDART_CB
#define CUDART_DEVICE __device__
#define __device_builtin__
#define __cudart_builtin__
#define __builtin_align__(bytes) __align__(bytes)

// Programs test the toolkit's include guards to learn which of its parts are present.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DEVICE_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__
#define __HOST_DEFINES_H__
#define __MATH_FUNCTIONS_H__

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>

#include <initializer_list>
#include <limits>
#include <new>
#include <type_traits>
#include <utility>
#include <warpcc/std/min_max.h>

#include <driver_types.h>
#include <vector_types.h>

#include <warpcc/device/atomics.h>
#include <warpcc/device/clusters.h>
#include <warpcc/device/conversions.h>
#include <warpcc/device/dropped.h>
#include <warpcc/device/integer.h>
#include <warpcc/device/memory.h>
#include <warpcc/device/ordered_atomics.h>
#include <warpcc/device/rounded_arithmetic.h>
#include <warpcc/device/simd.h>
#include <warpcc/device/surfaces.h>
#include <warpcc/device/synchronization.h>
#include <warpcc/device/textures.h>
#include <warpcc/device/warp.h>

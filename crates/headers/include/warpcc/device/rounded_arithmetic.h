// Arithmetic in a stated rounding mode. These operations are never fused with their neighbours.
//
// -ftz=true applies to all the float ones but __fmaf_ieee.
#pragma once
#include <driver_types.h>
#include <warpcc/device/conversions.h>
#include <warpcc/ptx.h>

#define WARPCC_ROUNDED(mode, ptx_mode)                                                    \
    float __fadd_##mode(float, float) __asm__("llvm.nvvm.add." #ptx_mode ".f");           \
    float __fmul_##mode(float, float) __asm__("llvm.nvvm.mul." #ptx_mode ".f");           \
    float __fdiv_##mode(float, float) __asm__("llvm.nvvm.div." #ptx_mode ".f");           \
    float __fmaf_##mode(float, float, float) __asm__("llvm.nvvm.fma." #ptx_mode ".f");    \
    WARPCC_PTX3(f32, __fmaf_ieee_##mode, f32, "fma." #ptx_mode ".f32")                    \
    float __fsqrt_##mode(float) __asm__("llvm.nvvm.sqrt." #ptx_mode ".f");                \
    float __frcp_##mode(float) __asm__("llvm.nvvm.rcp." #ptx_mode ".f");                  \
    float __fsub_##mode(float a, float b) { return __fadd_##mode(a, -b); }                \
    double __dadd_##mode(double, double) __asm__("llvm.nvvm.add." #ptx_mode ".d");        \
    double __dmul_##mode(double, double) __asm__("llvm.nvvm.mul." #ptx_mode ".d");        \
    double __ddiv_##mode(double, double) __asm__("llvm.nvvm.div." #ptx_mode ".d");        \
    double __fma_##mode(double, double, double) __asm__("llvm.nvvm.fma." #ptx_mode ".d"); \
    double __dsqrt_##mode(double) __asm__("llvm.nvvm.sqrt." #ptx_mode ".d");              \
    double __drcp_##mode(double) __asm__("llvm.nvvm.rcp." #ptx_mode ".d");                \
    double __dsub_##mode(double a, double b) { return __dadd_##mode(a, -b); }

WARPCC_ROUNDED(rn, rn)
WARPCC_ROUNDED(rz, rz)
WARPCC_ROUNDED(ru, rp)
WARPCC_ROUNDED(rd, rm)

float __frsqrt_rn(float x) { return (float)__drcp_rn(__dsqrt_rn(x)); }

// An older interface takes the mode as an argument.
#define WARPCC_IN_MODE(name, ...)                           \
    (mode == cudaRoundNearest  ? __##name##_rn(__VA_ARGS__) \
     : mode == cudaRoundZero   ? __##name##_rz(__VA_ARGS__) \
     : mode == cudaRoundPosInf ? __##name##_ru(__VA_ARGS__) \
                               : __##name##_rd(__VA_ARGS__))

#define WARPCC_ARITHMETIC_IN_MODE(name) \
    double name(double a, double b, cudaRoundMode mode = cudaRoundNearest) { return WARPCC_IN_MODE(name, a, b); }
#define WARPCC_CONVERSION_IN_MODE(To, name, From, usual) \
    To name(From x, cudaRoundMode mode = usual) { return WARPCC_IN_MODE(name, x); }

WARPCC_ARITHMETIC_IN_MODE(dadd)
WARPCC_ARITHMETIC_IN_MODE(dsub)
WARPCC_ARITHMETIC_IN_MODE(dmul)
double fma(double a, double b, double c, cudaRoundMode mode) { return WARPCC_IN_MODE(fma, a, b, c); }

WARPCC_CONVERSION_IN_MODE(int, double2int, double, cudaRoundZero)
WARPCC_CONVERSION_IN_MODE(unsigned, double2uint, double, cudaRoundZero)
WARPCC_CONVERSION_IN_MODE(long long, double2ll, double, cudaRoundZero)
WARPCC_CONVERSION_IN_MODE(unsigned long long, double2ull, double, cudaRoundZero)
WARPCC_CONVERSION_IN_MODE(double, ll2double, long long, cudaRoundNearest)
WARPCC_CONVERSION_IN_MODE(double, ull2double, unsigned long long, cudaRoundNearest)
double int2double(int x, cudaRoundMode = cudaRoundNearest) { return x; }
double uint2double(unsigned x, cudaRoundMode = cudaRoundNearest) { return x; }
double float2double(float x, cudaRoundMode = cudaRoundNearest) { return x; }

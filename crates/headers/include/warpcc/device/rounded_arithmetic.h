// Arithmetic in a stated rounding mode. These operations are never fused with their neighbours.
//
// -ftz=true applies to all the float ones but __fmaf_ieee.
#pragma once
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

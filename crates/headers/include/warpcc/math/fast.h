// The fast, less precise float functions that run on the special function unit.
//
// --use_fast_math puts these in place of sinf, expf and their kin.
#pragma once
#include <warpcc/math/primitives.h>

float exp2f(float) __asm__("llvm.nvvm.ex2.approx.f32");
float __log2f(float) __asm__("llvm.nvvm.lg2.approx.f");
float rsqrtf(float) __asm__("llvm.nvvm.rsqrt.approx.f");
float __fdividef(float, float) __asm__("llvm.nvvm.div.approx.f");
float fdividef(float x, float y) { return x / y; }
double fdivide(double x, double y) { return x / y; }

float __sinf(float) __asm__("llvm.nvvm.sin.approx.f");
float __cosf(float) __asm__("llvm.nvvm.cos.approx.f");
float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
void __sincosf(float x, float* sine, float* cosine) {
    *sine = __sinf(x);
    *cosine = __cosf(x);
}

float __expf(float x) { return exp2f(x * 1.442695041f); }
float __exp10f(float x) { return exp2f(x * 3.321928095f); }
float __logf(float x) { return __log2f(x) * 0.6931471806f; }
float __log10f(float x) { return __log2f(x) * 0.3010299957f; }
float __powf(float x, float y) { return exp2f(y * __log2f(x)); }
WARPCC_SINCE(750) WARPCC_PTX1(f32, __tanhf, f32, "tanh.approx.f32")

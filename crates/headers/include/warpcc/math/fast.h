// The fast, less precise float functions that run on the special function unit.
//
// --use_fast_math puts these in place of sinf, expf and their kin, and takes denormals as zero.
#pragma once
#include <warpcc/math/primitives.h>

// Declares an instruction's two forms: one keeps denormals, the other flushes them to zero.
#define WARPCC_APPROXIMATE(instruction, type)                                                \
    float instruction##_keeping(float) __asm__("llvm.nvvm." #instruction ".approx." type);   \
    float instruction##_flushing(float) __asm__("llvm.nvvm." #instruction ".approx.ftz." type);

namespace __warpcc {
WARPCC_APPROXIMATE(ex2, "f32")
WARPCC_APPROXIMATE(lg2, "f")
WARPCC_APPROXIMATE(sqrt, "f")
WARPCC_APPROXIMATE(rsqrt, "f")
float div_keeping(float, float) __asm__("llvm.nvvm.div.approx.f");
float div_flushing(float, float) __asm__("llvm.nvvm.div.approx.ftz.f");
}

float exp2f(float x) {
#ifdef __USE_FAST_MATH__
    return __warpcc::ex2_flushing(x);
#else
    return __warpcc::ex2_keeping(x);
#endif
}

float __log2f(float x) {
#ifdef __USE_FAST_MATH__
    return __warpcc::lg2_flushing(x);
#else
    return __warpcc::lg2_keeping(x);
#endif
}

float rsqrtf(float x) {
#ifdef __USE_FAST_MATH__
    return __warpcc::rsqrt_flushing(x);
#else
    return __warpcc::rsqrt_keeping(x);
#endif
}

float __fdividef(float x, float y) {
#ifdef __USE_FAST_MATH__
    return __warpcc::div_flushing(x, y);
#else
    return __warpcc::div_keeping(x, y);
#endif
}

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

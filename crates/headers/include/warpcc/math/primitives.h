// What the math functions are built from, overloaded so that one template serves float and double.
//
// A plain `*` may be fused into a following `+`, by us or by ptxas. Where an algorithm needs the
// rounded product itself it calls `multiply`, and where it adds to the caller's argument, which may
// be a product, it calls `add`.
#pragma once
#include <warpcc/ptx.h>

namespace __warpcc {
#define WARPCC_PRIMITIVES(T, llvm, nvvm)                         \
    T fma(T, T, T) __asm__("llvm.fma." llvm);                    \
    T magnitude(T) __asm__("llvm.fabs." llvm);                   \
    T with_sign(T value, T sign) __asm__("llvm.copysign." llvm); \
    T lesser(T, T) __asm__("llvm.minnum." llvm);                 \
    T greater(T, T) __asm__("llvm.maxnum." llvm);                \
    T nearest_integer(T) __asm__("llvm.rint." llvm);             \
    T integer_part(T) __asm__("llvm.trunc." llvm);               \
    T add(T, T) __asm__("llvm.nvvm.add.rn." nvvm);               \
    T multiply(T, T) __asm__("llvm.nvvm.mul.rn." nvvm);          \
    T divide(T, T) __asm__("llvm.nvvm.div.rn." nvvm);

WARPCC_PRIMITIVES(float, "f32", "f")
WARPCC_PRIMITIVES(double, "f64", "d")
int lesser(int, int) __asm__("llvm.smin.i32");
int greater(int, int) __asm__("llvm.smax.i32");

// The special function unit. These take denormals as zero.
float rough_exp2(float) __asm__("llvm.nvvm.ex2.approx.ftz.f32");
float rough_log2(float) __asm__("llvm.nvvm.lg2.approx.ftz.f");
WARPCC_PTX1(f32, reciprocal, f32, "rcp.approx.ftz.f32")
WARPCC_PTX1(f64, rough_reciprocal, f64, "rcp.approx.ftz.f64")
float inverse_root(float) __asm__("llvm.nvvm.rsqrt.approx.ftz.f");
WARPCC_PTX1(f64, rough_inverse_root, f64, "rsqrt.approx.ftz.f64")

// `reciprocal` and `quotient` skip a division's checks, so the divisor must be finite and normal.
double reciprocal(double x) {
    double y = rough_reciprocal(x);
    double error = fma(-x, y, 1.0);
    return fma(fma(error, error, error), y, y);
}

template <class T> T quotient(T a, T b) {
    T inverse = reciprocal(b), rough = a * inverse;
    return fma(fma(-rough, b, a), inverse, rough);
}

double inverse_root(double x) {
    double y = rough_inverse_root(x), error = fma(-x * y, y, 1.0);
    return fma(fma(error, 0.375, 0.5), error * y, y);
}

// Nor does this check for denormals, and it gives NaN for infinity.
template <class T> T square_root(T x) {
    T inverse = inverse_root(x), rough = x * inverse;
    return x == 0 ? x : fma(fma(-rough, rough, x), inverse * 0.5f, rough);
}

// A number held as an unevaluated sum, for about twice the precision.
template <class T> struct twofold {
    T high, low;
};

// The high word is the 32 bits that hold the sign and the exponent: all of a float, half of a double.
int high_word(float x) { return __builtin_bit_cast(int, x); }
int high_word(double x) { return (int)(__builtin_bit_cast(unsigned long long, x) >> 32); }
int low_word(float x) { return __builtin_bit_cast(int, x); }
int low_word(double x) { return (int)__builtin_bit_cast(unsigned long long, x); }
float with_high_word(float, unsigned word) { return __builtin_bit_cast(float, word); }
double with_high_word(double x, unsigned word) {
    return __builtin_bit_cast(double, (unsigned long long)word << 32 | (unsigned)low_word(x));
}

// Adding `rounder` to a small number rounds it to an integer, and leaves that integer in the low word.
template <class T> struct format;
template <> struct format<float> {
    typedef unsigned Bits;
    static constexpr int precision = 24, bias = 127, exponent_shift = 23;
    static constexpr float least_normal = 1.17549435e-38f, two_to_precision = 16777216.0f, rounder = 12582912.0f;
    static constexpr float infinity = __builtin_inff(), nan = __builtin_nanf("");
};
template <> struct format<double> {
    typedef unsigned long long Bits;
    static constexpr int precision = 53, bias = 1023, exponent_shift = 20;
    static constexpr double least_normal = 2.2250738585072014e-308, two_to_precision = 9007199254740992.0;
    static constexpr double rounder = 6755399441055744.0;
    static constexpr double infinity = __builtin_inf(), nan = __builtin_nan("");
};

// The integer in `sum`, which is format<T>::rounder plus a small number.
int rounded_integer(float sum) { return low_word(sum) - 0x4b400000; }
int rounded_integer(double sum) { return low_word(sum); }

// 2^n, which must be a normal number.
template <class T> T power_of_two(int n) {
    return with_high_word((T)0, (unsigned)(n + format<T>::bias) << format<T>::exponent_shift);
}

// x 2^n, for x near 1 and n up to twice the exponent's range. Only the second product can round.
template <class T> T scale(T x, int n) { return x * power_of_two<T>(n >> 1) * power_of_two<T>(n - (n >> 1)); }
}

// Defines NAMEf and NAME from one template.
#define WARPCC_UNARY(name, implementation)                         \
    float name##f(float x) { return __warpcc::implementation(x); } \
    double name(double x) { return __warpcc::implementation(x); }

#define WARPCC_BINARY(name, implementation)                                    \
    float name##f(float x, float y) { return __warpcc::implementation(x, y); } \
    double name(double x, double y) { return __warpcc::implementation(x, y); }

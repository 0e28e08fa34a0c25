// The math functions whose result is exact or correctly rounded.
#pragma once
#include <warpcc/device/conversions.h>
#include <warpcc/math/primitives.h>

#define WARPCC_INSTRUCTION1(name, intrinsic)                \
    float name##f(float) __asm__("llvm." intrinsic ".f32"); \
    float name(float) __asm__("llvm." intrinsic ".f32");    \
    double name(double) __asm__("llvm." intrinsic ".f64");

#define WARPCC_INSTRUCTION2(name, intrinsic)                       \
    float name##f(float, float) __asm__("llvm." intrinsic ".f32"); \
    float name(float, float) __asm__("llvm." intrinsic ".f32");    \
    double name(double, double) __asm__("llvm." intrinsic ".f64");

WARPCC_INSTRUCTION1(sqrt, "sqrt")
WARPCC_INSTRUCTION1(fabs, "fabs")
WARPCC_INSTRUCTION1(floor, "floor")
WARPCC_INSTRUCTION1(ceil, "ceil")
WARPCC_INSTRUCTION1(trunc, "trunc")
WARPCC_INSTRUCTION1(round, "round")
WARPCC_INSTRUCTION1(rint, "rint")
WARPCC_INSTRUCTION1(nearbyint, "rint")
WARPCC_INSTRUCTION2(fmin, "minnum")
WARPCC_INSTRUCTION2(fmax, "maxnum")
WARPCC_INSTRUCTION2(copysign, "copysign")

float abs(float) __asm__("llvm.fabs.f32");
double abs(double) __asm__("llvm.fabs.f64");
float fmaf(float, float, float) __asm__("llvm.fma.f32");
float fma(float, float, float) __asm__("llvm.fma.f32");
double fma(double, double, double) __asm__("llvm.fma.f64");

float nanf(const char*) { return __builtin_nanf(""); }
double nan(const char*) { return __builtin_nan(""); }

namespace __warpcc {
template <class T> bool is_ordinary(T x) { return x != 0 && magnitude(x) < format<T>::infinity; }

// x = fraction 2^exponent, with the fraction's magnitude in [1/2, 1).
template <class T> T split(T x, int* exponent) {
    typedef format<T> F;
    constexpr unsigned field = (2 * F::bias + 1) << F::exponent_shift;
    bool denormal = magnitude(x) < F::least_normal;
    T normal = denormal ? x * F::two_to_precision : x;
    unsigned word = high_word(normal);
    int found = (int)((word & field) >> F::exponent_shift) - (F::bias - 1) - (denormal ? F::precision : 0);
    bool ordinary = is_ordinary(x);
    *exponent = ordinary ? found : 0;
    return ordinary ? with_high_word(normal, (word & ~field) | (F::bias - 1) << F::exponent_shift) : x;
}

template <class T> T times_power_of_two(T x, int n) {
    constexpr int bias = format<T>::bias;
    if (n > -bias && n <= bias) return x * power_of_two<T>(n);
    int exponent;
    T fraction = split(x, &exponent);
    exponent += greater(-4 * bias, lesser(n, 4 * bias));
    return scale(fraction, greater(-3 * bias / 2, lesser(exponent, 3 * bias / 2)));
}

// Long division of finite x >= y > 0, many bits at a time. Each partial remainder is a small
// multiple of y's last place, so the fma is exact even when the quotient's digit is off by one.
template <class T> T long_division(T x, T y, unsigned* low_quotient) {
    int x_exponent, y_exponent;
    T rest = split(x, &x_exponent), divisor = split(y, &y_exponent), inverse = reciprocal(divisor);
    unsigned long long digits = 0;
    int remaining = x_exponent - y_exponent;
#pragma unroll 1
    do {
        int step = lesser(remaining, format<T>::precision - 5);
        rest = multiply(rest, power_of_two<T>(step));
        T digit = nearest_integer(rest * inverse);
        rest = fma(-digit, divisor, rest);
        digits = (digits << step) + (long long)digit;
        remaining -= step;
    } while (remaining > 0);
    *low_quotient = (unsigned)digits - (rest < 0);
    return scale(rest < 0 ? rest + divisor : rest, y_exponent);
}

// The magnitude of fmod(x, y), and the low bits of the quotient's.
template <class T> T modulus(T x, T y, unsigned* low_quotient) {
    T dividend = magnitude(x), divisor = magnitude(y);
    *low_quotient = 0;
    if (!(dividend < format<T>::infinity && divisor > 0)) return format<T>::nan;
    return dividend < divisor ? dividend : long_division(dividend, divisor, low_quotient);
}

template <class T> T truncated_remainder(T x, T y) {
    unsigned low_quotient;
    return with_sign(modulus(x, y, &low_quotient), x);
}

template <class T> T nearest_remainder(T x, T y, int* low_quotient) {
    unsigned count;
    T below = modulus(x, y, &count), above = add(magnitude(y), -below);
    bool round_up = above < below || (above == below && (count & 1) != 0);
    int low_bits = (count + round_up) & 7;
    *low_quotient = (high_word(x) ^ high_word(y)) < 0 ? -low_bits : low_bits;
    T rest = round_up ? -above : below;
    return high_word(x) < 0 ? -rest : rest;
}

template <class T> T step_toward(T x, T y) {
    typedef typename format<T>::Bits Bits;
    if (x != x || y != y) return x + y;
    if (x == y) return y;
    if (x == 0) return with_sign(__builtin_bit_cast(T, (Bits)1), y);
    Bits bits = __builtin_bit_cast(Bits, x);
    return __builtin_bit_cast(T, (x < y) == (x > 0) ? bits + 1 : bits - 1);
}
}

// `f` is the suffix of the C names.
#define WARPCC_EXACT(T, f)                                                                                    \
    T frexp##f(T x, int* exponent) { return __warpcc::split(x, exponent); }                                   \
    T ldexp##f(T x, int n) { return __warpcc::times_power_of_two(x, n); }                                     \
    T scalbn##f(T x, int n) { return __warpcc::times_power_of_two(x, n); }                                    \
    T scalbln##f(T x, long n) { return scalbn##f(x, n > 9999 ? 9999 : n < -9999 ? -9999 : (int)n); }          \
    int ilogb##f(T x) {                                                                                       \
        int exponent;                                                                                         \
        __warpcc::split(x, &exponent);                                                                        \
        return __warpcc::is_ordinary(x) ? exponent - 1 : isinf(x) ? 2147483647 : -2147483647 - 1;             \
    }                                                                                                         \
    T logb##f(T x) { return __warpcc::is_ordinary(x) ? (T)ilogb##f(x) : x == 0 ? -__builtin_inff() : x * x; } \
    T modf##f(T x, T* whole) {                                                                                \
        *whole = __warpcc::integer_part(x);                                                                   \
        return __warpcc::with_sign(isinf(x) ? (T)0 : __warpcc::add(x, -__warpcc::integer_part(x)), x);        \
    }                                                                                                         \
    T fmod##f(T x, T y) { return __warpcc::truncated_remainder(x, y); }                                       \
    T remquo##f(T x, T y, int* low_quotient) { return __warpcc::nearest_remainder(x, y, low_quotient); }      \
    T remainder##f(T x, T y) {                                                                                \
        int low_quotient;                                                                                     \
        return __warpcc::nearest_remainder(x, y, &low_quotient);                                              \
    }                                                                                                         \
    T nextafter##f(T x, T y) { return __warpcc::step_toward(x, y); }                                          \
    T fdim##f(T x, T y) { return x <= y ? (T)0 : x - y; }                                                     \
    long long llrint##f(T x) { return __##T##2ll_rn(x); }                                                     \
    long lrint##f(T x) { return (long)__##T##2ll_rn(x); }                                                     \
    long long llround##f(T x) { return __##T##2ll_rz(round##f(x)); }                                          \
    long lround##f(T x) { return (long)__##T##2ll_rz(round##f(x)); }

#define WARPCC_CLASSIFY(T, f)                                                                                 \
    bool isnan(T x) { return x != x; }                                                                        \
    bool isinf(T x) { return __warpcc::magnitude(x) == __builtin_inff(); }                                    \
    bool isfinite(T x) { return __warpcc::magnitude(x) < __builtin_inff(); }                                  \
    bool isnormal(T x) { return isfinite(x) && __warpcc::magnitude(x) >= __warpcc::format<T>::least_normal; } \
    bool signbit(T x) { return __warpcc::high_word(x) < 0; }                                                  \
    int fpclassify(T x) { return isnan(x) ? 0 : isinf(x) ? 1 : x == 0 ? 2 : isnormal(x) ? 4 : 3; }            \
    bool isgreater(T x, T y) { return x > y; }                                                                \
    bool isgreaterequal(T x, T y) { return x >= y; }                                                          \
    bool isless(T x, T y) { return x < y; }                                                                   \
    bool islessequal(T x, T y) { return x <= y; }                                                             \
    bool islessgreater(T x, T y) { return x < y || x > y; }                                                   \
    bool isunordered(T x, T y) { return x != x || y != y; }                                                   \
    int __isnan##f(T x) { return isnan(x); }                                                                  \
    int __isinf##f(T x) { return isinf(x); }                                                                  \
    int __finite##f(T x) { return isfinite(x); }                                                              \
    int __signbit##f(T x) { return signbit(x); }

WARPCC_CLASSIFY(float, f)
WARPCC_CLASSIFY(double, )
WARPCC_EXACT(float, f)
WARPCC_EXACT(double, )

// exp and its kin.
//
// All split the result into 2^n, which goes into the exponent, and exp(r) for a small r.
#pragma once
#include <warpcc/math/fast.h>
#include <warpcc/math/generated/constants.h>
#include <warpcc/math/generated/exponential.h>

namespace __warpcc {
// 2^(x (factor + factor_low)). The integer n is clamped to the exponents of normal numbers; what is
// left of a larger one stays in the fraction, where it overflows or underflows as it should.
float exp2_of_product(float x, float factor, float factor_low) {
    constexpr float biased_rounder = 12582912.0f + 127;
    float biased = lesser(greater(fma(x, factor, biased_rounder), biased_rounder - 126), biased_rounder + 127);
    float fraction = fma(x, factor_low, fma(x, factor, biased_rounder - biased));
    return rough_exp2(fraction) * __builtin_bit_cast(float, __builtin_bit_cast(unsigned, biased) << 23);
}

// exp(high + low) 2^shift, to little more than half an ULP.
template <class T> T precise_exp(T high, T low, int shift) {
    typedef constants<T> C;
    T sum = fma(high, C::log2_e, format<T>::rounder), n = sum - format<T>::rounder;
    T r = fma(n, -C::ln2, high), r_low = fma(n, -C::ln2_low, low);
    T leading = 1 + r, tail = multiply(r * r, exp_polynomial(r));
    T value = leading + ((1 - leading) + r + fma(r_low, leading + tail, tail));
    if (magnitude(high) < format<T>::bias) return scale(value, rounded_integer(sum) + shift);
    return high < 0 ? 0 : high * format<T>::infinity;
}

// 2^n (1 + r + tail) - 1, summed from its largest terms down. It works at half scale, where 2^n is finite.
template <class T> T exp_minus_one(T x) {
    typedef constants<T> C;
    if (!(magnitude(x) > 1 / format<T>::two_to_precision)) return x;
    if (x > (format<T>::bias + 1.25f) * C::ln2) return format<T>::infinity;
    x = greater(x, (T)-40);
    T sum = fma(x, C::log2_e, format<T>::rounder), n = sum - format<T>::rounder;
    T r = fma(n, -C::ln2, x), r_low = n * -C::ln2_low;
    T curve = exp_polynomial(r), tail = fma(r * r, curve, fma(r_low, fma(r * r, curve, r), r_low));
    T half_power = power_of_two<T>(rounded_integer(sum) - 1), offset = half_power - 0.5f;
    T leading = fma(half_power, r, offset);
    return 2 * (leading + fma(half_power, tail, fma(half_power, r, offset - leading)));
}

double exp_of_product(double x, double factor, double factor_low) {
    double high = multiply(x, factor);
    return precise_exp(high, fma(x, factor_low, fma(x, factor, -high)), 0);
}
}

float expf(float x) {
#ifdef __USE_FAST_MATH__
    return __expf(x);
#else
    typedef __warpcc::constants<float> C;
    return __warpcc::exp2_of_product(x, C::log2_e, C::log2_e_low);
#endif
}

float exp10f(float x) {
#ifdef __USE_FAST_MATH__
    return __exp10f(x);
#else
    typedef __warpcc::constants<float> C;
    return __warpcc::exp2_of_product(x, C::log2_10, C::log2_10_low);
#endif
}

namespace __warpcc {
double exponential(double x) {
    typedef constants<double> C;
    double sum = fma(x, C::log2_e, format<double>::rounder), n = sum - format<double>::rounder;
    double r = fma(n, -C::ln2_low, fma(n, -C::ln2, x));
    double value = fma(fma(exp_polynomial(r), r, 1.0), r, 1.0);
    if (magnitude(x) < 708) return with_high_word(value, high_word(value) + ((unsigned)low_word(sum) << 20));
    if (magnitude(x) < 750) return scale(value, low_word(sum));
    return x < 0 ? 0 : x + format<double>::infinity;
}
}

double exp(double x) { return __warpcc::exponential(x); }

double exp2(double x) {
    typedef __warpcc::constants<double> C;
    return __warpcc::exp_of_product(x, C::ln2, C::ln2_low);
}

double exp10(double x) {
    typedef __warpcc::constants<double> C;
    return __warpcc::exp_of_product(x, C::ln10, C::ln10_low);
}

WARPCC_UNARY(expm1, exp_minus_one)

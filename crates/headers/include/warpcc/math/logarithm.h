// log and its kin.
//
// All write the argument as 2^exponent (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
#pragma once
#include <warpcc/math/fast.h>
#include <warpcc/math/generated/constants.h>
#include <warpcc/math/generated/exponential.h>

namespace __warpcc {
template <class T> struct log_argument {
    T exponent, f;
};

// The bits to take from a positive, normal number's high word to bring it near 1.
int excess_exponent(float x) { return (high_word(x) - 0x3f3504f3u) & 0xff800000u; }
int excess_exponent(double x) { return (high_word(x) - 0x3fe6a09eu) & 0xfff00000u; }

template <class T> log_argument<T> reduce_for_log(T x) {
    typedef format<T> F;
    bool denormal = x < F::least_normal;
    x = denormal ? x * F::two_to_precision : x;
    int excess = excess_exponent(x);
    int exponent = (excess >> F::exponent_shift) - (denormal ? F::precision : 0);
    return {(T)exponent, with_high_word(x, (unsigned)high_word(x) - excess) - 1};
}

// The same for 1 + x, without rounding that sum. The power is kept 4 times too large, so that it stays normal.
template <class T> log_argument<T> reduce_for_log1p(T x, T one_plus_x) {
    int excess = excess_exponent(one_plus_x);
    T power = with_high_word((T)0, (unsigned)high_word((T)4) - excess);
    T f = with_high_word(x, (unsigned)high_word(x) - excess) + fma(power, (T)0.25, (T)-1);
    return {(T)(excess >> format<T>::exponent_shift), f};
}

// `result` if x is positive and finite, and otherwise what every logarithm gives.
template <class T> T log_or_special(T x, T result) {
    if (x > 0 && x < format<T>::infinity) return result;
    return x == 0 ? -format<T>::infinity : x * x * (x < 0 ? format<T>::nan : 1);
}

// log(1 + f) = 2 atanh(u / 2) for u = 2f / (2 + f), and that series converges fast.
template <class T> twofold<T> atanh_argument(T f) {
    T inverse = reciprocal(f + 2), u = multiply(f + f, inverse);
    return {u, fma(-u, f, 2 * (f - u)) * inverse};
}

// exponent ln(2) + high + low
template <class T> twofold<T> add_exponent(T exponent, T high, T low) {
    T sum = fma(exponent, constants<T>::ln2, high);
    return {sum, (fma(exponent, constants<T>::ln2, -sum) + high) + fma(exponent, constants<T>::ln2_low, low)};
}

float natural_log(log_argument<float> x) {
    return fma(x.exponent, constants<float>::ln2, fma(log1p_polynomial(x.f) * x.f, x.f, x.f));
}

twofold<double> twofold_log(log_argument<double> x) {
    twofold<double> u = atanh_argument(x.f);
    double square = u.high * u.high;
    return add_exponent(x.exponent, u.high, fma(log_polynomial(square) * square, u.high, u.low));
}

double natural_log(log_argument<double> x) {
    twofold<double> sum = twofold_log(x);
    return sum.high + sum.low;
}

// The logarithm of a positive, finite x, with some ten bits more than T holds.
template <class T> twofold<T> precise_log(T x) {
    typedef constants<T> C;
    log_argument<T> reduced = reduce_for_log(x);
    twofold<T> argument = atanh_argument(reduced.f);
    T u = argument.high, square = multiply(u, u), cube = multiply(square, u);
    T cube_low = fma(fma(u, u, -square), u, fma(square, u, -cube));
    T rest = precise_log_polynomial(square), factor = fma(square, rest, C::twelfth);
    T factor_low = fma(square, rest, C::twelfth - factor) + C::twelfth_low;
    T high = fma(cube, factor, u);
    T low = fma(cube_low, factor, fma(cube, factor_low, fma(cube, factor, u - high)));
    T slope = fma(square, fma(square, (T)0.0625, (T)0.25), (T)1);
    twofold<T> sum = add_exponent(reduced.exponent, high, fma(argument.low, slope, low));
    T rounded = sum.high + sum.low;
    return {rounded, (sum.high - rounded) + sum.low};
}

template <class T> T logarithm(T x) { return log_or_special(x, natural_log(reduce_for_log(x))); }

template <class T> T log_of_one_plus(T x) {
    T sum = add(x, (T)1);
    if (magnitude(x) < 0.5f / format<T>::two_to_precision) return x;
    return log_or_special(sum, natural_log(reduce_for_log1p(x, sum)));
}

// (factor + factor_low) log(1 + f) + addend
float scaled_log1p(float f, float factor, float factor_low, float addend) {
    return fma(f, factor, fma(f, fma(log1p_polynomial(f) * f, factor, factor_low), addend));
}

double scaled_log(double x, double factor, double factor_low) {
    twofold<double> sum = twofold_log(reduce_for_log(x));
    return log_or_special(x, fma(sum.high, factor, fma(sum.high, factor_low, sum.low * factor)));
}
}

float logf(float x) {
#ifdef __USE_FAST_MATH__
    return __logf(x);
#else
    return __warpcc::logarithm(x);
#endif
}

float log2f(float x) {
#ifdef __USE_FAST_MATH__
    return __log2f(x);
#else
    typedef __warpcc::constants<float> C;
    __warpcc::log_argument<float> reduced = __warpcc::reduce_for_log(x);
    float fraction = __warpcc::scaled_log1p(reduced.f, C::log2_e, C::log2_e_low, -0.0f);
    return __warpcc::log_or_special(x, reduced.exponent + fraction);
#endif
}

float log10f(float x) {
#ifdef __USE_FAST_MATH__
    return __log10f(x);
#else
    typedef __warpcc::constants<float> C;
    __warpcc::log_argument<float> reduced = __warpcc::reduce_for_log(x);
    float fraction = __warpcc::scaled_log1p(reduced.f, C::log10_e, C::log10_e_low, reduced.exponent * C::log10_2_low);
    return __warpcc::log_or_special(x, __warpcc::fma(reduced.exponent, C::log10_2, fraction));
#endif
}

double log(double x) { return __warpcc::logarithm(x); }

double log2(double x) {
    typedef __warpcc::constants<double> C;
    return __warpcc::scaled_log(x, C::log2_e, C::log2_e_low);
}

double log10(double x) {
    typedef __warpcc::constants<double> C;
    return __warpcc::scaled_log(x, C::log10_e, C::log10_e_low);
}

WARPCC_UNARY(log1p, log_of_one_plus)

// sin, cos, tan and their inverses.
//
// An angle is reduced by a whole number of quarter turns to [-pi/4, pi/4]. Ordinary angles subtract
// pi/2 in three parts (Cody and Waite). Huge ones multiply, in integers, by just those digits of
// 2/pi that decide the quadrant and the fraction (Payne and Hanek).
#pragma once
#include <warpcc/device/integer.h>
#include <warpcc/math/fast.h>
#include <warpcc/math/generated/constants.h>
#include <warpcc/math/generated/trigonometric.h>

namespace __warpcc {
// The angle is quadrant pi/2 + r + r_low. Only tan has a use for r_low.
template <class T> struct angle {
    T r, r_low;
    int quadrant;
};

bool is_huge_angle(float x) { return magnitude(x) > 100000.0f; }
bool is_huge_angle(double x) { return magnitude(x) > 2e9; }

// `turns` is x 2/pi modulo 4, with 62 bits after the point.
angle<float> reduce_huge_angle(float x) {
    unsigned bits = high_word(x), mantissa = (bits & 0x7fffff) | 0x800000, position = (bits >> 23 & 0xff) - 120;
    const unsigned* digits = two_over_pi32 + position / 32;
    unsigned long long turns = __umulhi(mantissa, shift_pair_left(digits[2], digits[3], position));
    turns += (unsigned long long)mantissa * shift_pair_left(digits[1], digits[2], position);
    turns += (unsigned long long)(mantissa * shift_pair_left(digits[0], digits[1], position)) << 32;
    if (x < 0) turns = -turns;
    float r = (float)((double)(long long)(turns << 2) * 8.515303950216387e-20);  // pi/2 / 2^64
    return {fma(x, 0.0f, r), 0.0f, (int)(((unsigned)(turns >> 61) + 1) >> 1)};
}

unsigned long long digits_at(const unsigned long long* digits, unsigned shift) {
    return digits[0] << shift | digits[1] >> 1 >> (63 - shift);
}

// `high` and `low` are x 2/pi modulo 4, with 126 bits after the point.
__noinline__ angle<double> reduce_huge_angle(double x) {
    typedef unsigned long long Word;
    Word bits = __builtin_bit_cast(Word, x), mantissa = (bits & 0xfffffffffffff) | 0x10000000000000;
    unsigned position = (high_word(x) >> 20 & 0x7ff) - 1013, shift = position % 64;
    const Word* digits = two_over_pi64 + position / 64;
    Word carried = __umul64hi(mantissa, digits_at(digits + 2, shift)), middle = digits_at(digits + 1, shift);
    Word low = mantissa * middle + carried;
    Word high = mantissa * digits_at(digits, shift) + __umul64hi(mantissa, middle) + (low < carried);
    int quadrant = ((unsigned)(high >> 61) + 1) >> 1;

    // The fraction's magnitude, as the sum of two doubles.
    Word sign = (Word)((long long)(high << 2) >> 63);
    high = (high << 2 | low >> 62) ^ sign;
    low = low << 2 ^ sign;
    double upper = (double)(high >> 11) / 9007199254740992.0;
    double lower = (double)(high << 53 | low >> 11) / 9007199254740992.0 / 18446744073709551616.0;
    double half_pi = constants<double>::pi / 2, tail = fma(lower, half_pi, upper * (constants<double>::pi_low / 2));
    double r = fma(upper, half_pi, tail), r_low = fma(upper, half_pi, -r) + tail;
    double direction = fma(x, 0.0, (sign != 0) != (x < 0) ? -1.0 : 1.0);
    return {r * direction, r_low * direction, x < 0 ? -quadrant : quadrant};
}

template <class T> angle<T> reduce_angle(T x) {
    typedef constants<T> C;
    if (is_huge_angle(x)) return reduce_huge_angle(x);
    T sum = fma(x, 2 / C::pi, format<T>::rounder), n = sum - format<T>::rounder;
    return {fma(n, -C::half_pi3, fma(n, -C::half_pi2, fma(n, -C::half_pi1, x))), 0, low_word(sum)};
}

angle<double> reduce_angle_precisely(double x) {
    typedef constants<double> C;
    if (is_huge_angle(x)) return reduce_huge_angle(x);
    double sum = fma(x, 2 / C::pi, format<double>::rounder), n = sum - format<double>::rounder;
    double first = fma(n, -C::half_pi1, x), second = multiply(n, C::half_pi2), r = first - second;
    return {r, ((first - r) - second) - fma(n, C::half_pi3, fma(n, C::half_pi2, -second)), low_word(sum)};
}

template <class T> T in_quadrant(int quadrant, T sine, T cosine) {
    T value = quadrant & 1 ? cosine : sine;
    return quadrant & 2 ? -value : value;
}

// sin(r + quadrant pi/2). Adding 0 to the small term keeps the sign of -0.
template <class T> T sine(T r, int quadrant) {
    T square = r * r;
    return in_quadrant(quadrant, fma(fma(sin_polynomial(square), square, (T)0), r, r),
                       fma(cos_polynomial(square), square, (T)1));
}

// sin(pi x + quarter_turns pi/2). Every large number is an even integer.
template <class T> T sine_of_half_turns(T x, int quarter_turns) {
    T small = magnitude(x) < format<T>::two_to_precision ? x : x * 0, n = nearest_integer(small + small);
    T r = fma(n, (T)-0.5, small), square = r * r;
    T sine = fma(r, constants<T>::pi, r * fma(sinpi_polynomial(square), square, constants<T>::pi_low));
    int quadrant = n == n ? (int)((long long)n & 3) + quarter_turns : 0;
    T value = in_quadrant(quadrant, sine, fma(cospi_polynomial(square), square, (T)1));
    return value != 0 ? value : quarter_turns == 0 ? with_sign((T)0, x) : 0;
}

float tangent(float x) {
    angle<float> a = reduce_angle(x);
    float square = a.r * a.r, value = fma(tan_polynomial(square) * square, a.r, a.r);
    return a.quadrant & 1 ? -reciprocal(value) : value;
}

double tangent(double x) {
    angle<double> a = reduce_angle_precisely(x);
    double square = a.r * a.r, tail = fma(tan_polynomial(square) * square, a.r, fma(a.r_low, square, a.r_low));
    double value = a.r + tail;
    if ((a.quadrant & 1) == 0) return x == 0 ? x : value;
    double inverse = -reciprocal(value);
    return fma(fma((a.r - value) + tail, inverse, fma(value, inverse, 1.0)), inverse, inverse);
}

// quarter_turns pi/2 - x
template <class T> T from_axis(T quarter_turns, T x) {
    return fma(quarter_turns, constants<T>::pi / 2, fma(quarter_turns, constants<T>::pi_low / 2, -x));
}

// Near 1, where asin is steep, this gives half of acos(x) = 2 asin(sqrt((1 - x) / 2)) instead.
template <class T> T folded_arcsine(T x, bool steep) {
    T square = steep ? fma(x, (T)-0.5, (T)0.5) : x * x;
    if (steep) x = square_root(square);
    return fma(asin_polynomial(square) * square, x, x);
}

template <class T> T arcsine(T x) {
    bool steep = magnitude(x) > 0.5625f;
    T folded = folded_arcsine(magnitude(x), steep);
    return with_sign(steep ? fma(folded, (T)-2, constants<T>::pi / 2) + constants<T>::pi_low / 2 : folded, x);
}

template <class T> T arccosine(T x) {
    bool steep = magnitude(x) > 0.5625f;
    T folded = folded_arcsine(magnitude(x), steep);
    if (!steep) return from_axis((T)1, with_sign(folded, x));
    return x < 0 ? from_axis((T)2, folded + folded) : folded + folded;
}

template <class T> T small_arctangent(T x) {
    T square = x * x;
    return fma(atan_polynomial(square) * square, x, x);
}

template <class T> T arctangent(T x) {
    T slope = magnitude(x);
    T value = small_arctangent(slope > 1 ? reciprocal(lesser(slope, (T)1e30)) : slope);
    return with_sign(slope > 1 ? from_axis((T)1, value) : value, x);
}

template <class T> T polar_angle(T y, T x) {
    T rise = magnitude(y), run = magnitude(x);
    bool steep = rise > run;
    T slope = divide(steep ? run : rise, steep ? rise : run);
    if (rise == run) slope = run == 0 ? 0 : 1;
    T value = small_arctangent(slope);
    T axis = steep ? 1 : high_word(x) < 0 ? 2 : 0;
    return with_sign(from_axis(axis, steep != (high_word(x) < 0) ? value : -value), y);
}
}

float sinf(float x) {
#ifdef __USE_FAST_MATH__
    return __sinf(x);
#else
    __warpcc::angle<float> a = __warpcc::reduce_angle(x);
    return __warpcc::sine(a.r, a.quadrant);
#endif
}

float cosf(float x) {
#ifdef __USE_FAST_MATH__
    return __cosf(x);
#else
    __warpcc::angle<float> a = __warpcc::reduce_angle(x);
    return __warpcc::sine(a.r, (a.quadrant & 3) + 1);
#endif
}

void sincosf(float x, float* sine, float* cosine) {
#ifdef __USE_FAST_MATH__
    __sincosf(x, sine, cosine);
#else
    __warpcc::angle<float> a = __warpcc::reduce_angle(x);
    *sine = __warpcc::sine(a.r, a.quadrant);
    *cosine = __warpcc::sine(a.r, (a.quadrant & 3) + 1);
#endif
}

float tanf(float x) {
#ifdef __USE_FAST_MATH__
    return __tanf(x);
#else
    return __warpcc::tangent(x);
#endif
}

double sin(double x) {
    __warpcc::angle<double> a = __warpcc::reduce_angle(x);
    return __warpcc::sine(a.r, a.quadrant);
}

double cos(double x) {
    __warpcc::angle<double> a = __warpcc::reduce_angle(x);
    return __warpcc::sine(a.r, (a.quadrant & 3) + 1);
}

void sincos(double x, double* sine, double* cosine) {
    __warpcc::angle<double> a = __warpcc::reduce_angle(x);
    *sine = __warpcc::sine(a.r, a.quadrant);
    *cosine = __warpcc::sine(a.r, (a.quadrant & 3) + 1);
}

double tan(double x) { return __warpcc::tangent(x); }

#define WARPCC_HALF_TURNS(T, f)                                    \
    T sinpi##f(T x) { return __warpcc::sine_of_half_turns(x, 0); } \
    T cospi##f(T x) { return __warpcc::sine_of_half_turns(x, 1); } \
    void sincospi##f(T x, T* sine, T* cosine) {                    \
        *sine = __warpcc::sine_of_half_turns(x, 0);                \
        *cosine = __warpcc::sine_of_half_turns(x, 1);              \
    }

WARPCC_HALF_TURNS(float, f)
WARPCC_HALF_TURNS(double, )
WARPCC_UNARY(asin, arcsine)
WARPCC_UNARY(acos, arccosine)
WARPCC_UNARY(atan, arctangent)
WARPCC_BINARY(atan2, polar_angle)

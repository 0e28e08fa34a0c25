// Powers, roots and Euclidean norms.
#pragma once
#include <warpcc/math/exact.h>
#include <warpcc/math/exponential.h>
#include <warpcc/math/logarithm.h>

namespace __warpcc {
// exp(y log x). The logarithm carries extra bits, because exp turns the product's absolute error
// into a relative one. A result that T can hold exactly comes out exactly.
template <class T> T power(T x, T y) {
    T base = magnitude(x);
    twofold<T> log = precise_log(base);
    T high = multiply(log_or_special(base, log.high), y);
    T result = precise_exp(high, fma(log.low, y, fma(log.high, y, -high)), 0);
    if (y == 0 || x == 1 || (x == -1 && y == y)) result = 1;
    if (high_word(x) >= 0) return result;
    if (y != integer_part(y)) return is_ordinary(x) ? format<T>::nan : result;
    return y * 0.5f != integer_part(y * 0.5f) ? -result : result;
}

// A fraction in [1/2, 4) and a third of the exponent that goes with it, for ordinary x.
template <class T> T reduce_for_cube_root(T x, int* third) {
    int exponent;
    T fraction = split(magnitude(x), &exponent);
    *third = (unsigned)(exponent + 1200) / 3 - 400;
    return fraction * (1 << (exponent - 3 * *third));
}

// One step of third order from the hardware's 20 bits.
template <class T> T refined_inverse_cube_root(T x) {
    T y = rough_exp2(rough_log2((float)x) * (-1.0f / 3));
    T error = fma(-(x * y), y * y, (T)1);
    return fma(y * error, fma(error, (T)2 / 9, (T)1 / 3), y);
}

template <class T> T cube_root(T x) {
    int third;
    T fraction = reduce_for_cube_root(x, &third), inverse = refined_inverse_cube_root(fraction);
    T inverse_square = inverse * inverse, root = fraction * inverse_square;
    root = fma(fma(root * root, -root, fraction), inverse_square * ((T)1 / 3), root);
    return is_ordinary(x) ? with_sign(root * power_of_two<T>(third), x) : x;
}

template <class T> T inverse_cube_root(T x) {
    int third;
    T root = refined_inverse_cube_root(reduce_for_cube_root(x, &third));
    if (!is_ordinary(x)) return x != x ? x : with_sign(x == 0 ? format<T>::infinity : 0, x);
    return with_sign(root * power_of_two<T>(-third), x);
}

// An exponent n such that 2^n and 2^-n are normal, and the square of largest / 2^n is far from both limits.
template <class T> int norm_exponent(T largest) {
    constexpr int bias = format<T>::bias;
    return greater(1 - bias, lesser((high_word(largest) >> format<T>::exponent_shift) - bias, bias - 1));
}

template <class T> T hypotenuse(T x, T y) {
    T largest = greater(magnitude(x), magnitude(y));
    int exponent = norm_exponent(largest);
    x *= power_of_two<T>(-exponent);
    y *= power_of_two<T>(-exponent);
    T length = square_root(fma(x, x, y * y)) * power_of_two<T>(exponent);
    return largest == format<T>::infinity ? largest : length;
}

// The length of a vector, or its reciprocal. Only the reciprocal in double has so tight a bound
// that the sum of squares must carry its rounding errors along.
template <class T> T vector_length(int size, const T* elements, bool invert) {
    T largest = 0, sum = 0, sum_low = 0;
    for (int i = 0; i < size; ++i) largest = greater(largest, magnitude(elements[i]));
    int exponent = norm_exponent(largest);
    for (int i = 0; i < size; ++i) {
        T x = elements[i] * power_of_two<T>(-exponent), next = fma(x, x, sum);
        if (invert && sizeof(T) == 8) sum_low += x * x > sum ? fma(x, x, -next) + sum : fma(x, x, sum - next);
        sum = next;
    }
    if (largest == format<T>::infinity) return invert ? 0 : largest;
    if (!invert) return square_root(sum) * power_of_two<T>(exponent);
    T inverse = inverse_root(sum), square = multiply(inverse, inverse);
    T error = fma(-sum_low, square, fma(-sum, fma(inverse, inverse, -square), fma(-sum, square, (T)1)));
    return sum == 0 ? format<T>::infinity : fma(error, inverse * 0.5f, inverse) * power_of_two<T>(-exponent);
}

template <class T> T inverse_hypotenuse(T x, T y) {
    T elements[] = {x, y};
    return vector_length(2, elements, true);
}
}

// A constant exponent of 2 is by far the commonest, and leaves nothing but the product.
float powf(float x, float y) {
#ifdef __USE_FAST_MATH__
    return __powf(x, y);
#else
    return y == 2 ? __warpcc::multiply(x, x) : __warpcc::power(x, y);
#endif
}

double pow(double x, double y) { return y == 2 ? __warpcc::multiply(x, x) : __warpcc::power(x, y); }

WARPCC_PTX1(f64, rsqrt, f64, "rsqrt.approx.f64")
WARPCC_UNARY(cbrt, cube_root)
WARPCC_UNARY(rcbrt, inverse_cube_root)
WARPCC_BINARY(hypot, hypotenuse)

#define WARPCC_NORMS(T, r, f, invert)                                                                     \
    T r##norm##f(int size, const T* elements) { return __warpcc::vector_length(size, elements, invert); } \
    T r##norm3d##f(T x, T y, T z) {                                                                       \
        T elements[] = {x, y, z};                                                                         \
        return __warpcc::vector_length(3, elements, invert);                                              \
    }                                                                                                     \
    T r##norm4d##f(T x, T y, T z, T w) {                                                                  \
        T elements[] = {x, y, z, w};                                                                      \
        return __warpcc::vector_length(4, elements, invert);                                              \
    }

WARPCC_NORMS(float, , f, false)
WARPCC_NORMS(float, r, f, true)
WARPCC_NORMS(double, , , false)
WARPCC_NORMS(double, r, , true)

WARPCC_BINARY(rhypot, inverse_hypotenuse)

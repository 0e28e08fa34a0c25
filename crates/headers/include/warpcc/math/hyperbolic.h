// sinh, cosh, tanh and their inverses.
//
// Below 1 the odd functions are polynomials, since their exponentials would cancel.
#pragma once
#include <warpcc/math/exponential.h>
#include <warpcc/math/logarithm.h>

namespace __warpcc {
// (exp(x) + sign exp(-x)) / 2 for x >= 0. Halving in the exponent avoids an early overflow.
template <class T> T exponential_mean(T x, T sign) {
    T half = precise_exp(x, (T)0, -1);
    return fma(reciprocal(lesser(half, (T)1e30)), sign / 4, half);
}

template <class T> T hyperbolic_sine(T x) {
    T square = x * x;
    if (magnitude(x) < 1) return fma(sinh_polynomial(square) * square, x, x);
    return with_sign(exponential_mean(magnitude(x), (T)-1), x);
}

template <class T> T hyperbolic_cosine(T x) { return exponential_mean(magnitude(x), (T)1); }

// exp(2x), or a number large enough to make tanh 1.
float exp_of_twice(float x) { return rough_exp2(x * (2 * constants<float>::log2_e)); }
double exp_of_twice(double x) { return exponential(2 * lesser(x, 20.0)); }

template <class T> T hyperbolic_tangent(T x) {
    T size = magnitude(x), square = x * x;
    return with_sign(size >= 1 ? fma(reciprocal(exp_of_twice(size) + 1), (T)-2, (T)1)
                               : fma(tanh_polynomial(square) * square, size, size),
                     x);
}

// Beyond this the inverses are log(2x), and x^2 may overflow.
constexpr float huge_hyperbolic = 1e18f;

template <class T> T inverse_hyperbolic_sine(T x) {
    T size = magnitude(x);
    bool huge = size > huge_hyperbolic;
    T value = log_of_one_plus(huge ? size : fma(size, quotient(size, 1 + square_root(fma(x, x, (T)1))), size));
    return with_sign(huge ? value + constants<T>::ln2 : value, x);
}

template <class T> T inverse_hyperbolic_cosine(T x) {
    bool huge = x > huge_hyperbolic;
    T value = log_of_one_plus(huge ? x : add(x, (T)-1) + square_root(fma(x, x, (T)-1)));
    return x < 1 ? format<T>::nan : huge ? value + constants<T>::ln2 : value;
}

template <class T> T inverse_hyperbolic_tangent(T x) {
    T size = magnitude(x), twice = size + size;
    T value = 0.5f * log_of_one_plus(fma(twice, quotient(size, 1 - size), twice));
    return size < 1 ? with_sign(value, x) : x * (size == 1 ? format<T>::infinity : format<T>::nan);
}
}

WARPCC_UNARY(sinh, hyperbolic_sine)
WARPCC_UNARY(cosh, hyperbolic_cosine)
WARPCC_UNARY(asinh, inverse_hyperbolic_sine)
WARPCC_UNARY(acosh, inverse_hyperbolic_cosine)
WARPCC_UNARY(atanh, inverse_hyperbolic_tangent)

float tanhf(float x) {
#if defined(__USE_FAST_MATH__) && __CUDA_ARCH__ >= 750
    return __tanhf(x);
#else
    return __warpcc::hyperbolic_tangent(x);
#endif
}

double tanh(double x) { return __warpcc::hyperbolic_tangent(x); }

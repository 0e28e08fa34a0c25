// The error function, the normal distribution, and their inverses.
#pragma once
#include <warpcc/math/exponential.h>
#include <warpcc/math/generated/error_function.h>
#include <warpcc/math/logarithm.h>

namespace __warpcc {
// erfc(x) for x >= 1, just precise enough to be taken from 1.
float rough_erfc(float x) { return rough_exp2(log_erfc_polynomial(lesser(x, 4.0f) - 1)); }
double rough_erfc(double x) { return exponential(log_erfc_polynomial(lesser(x, 6.0) - 1)); }

template <class T> T error_function(T x) {
    if (magnitude(x) >= 1) return with_sign(1 - rough_erfc(magnitude(x)), x);
    return fma(erf_polynomial(x * x), x, x);
}

// exp(x^2) erfc(x) for 0 <= x < 10^30. Times 1 + 2x it is nearly flat (Shepherd and Laframboise, 1981).
template <class T> T scaled_complement(T x) {
    T excess = erfcx_polynomial(quotient(add(x, (T)-3), add(x, (T)3)));
    T inverse = reciprocal(fma(x, (T)2, (T)1)), rough = fma(excess, inverse, inverse);
    return fma((fma(rough * -2, x, (T)1) - rough) + excess, inverse, rough);
}

// exp(factor x^2) 2^shift, where factor is a power of two. The square is not rounded.
template <class T> T exp_of_square(T x, T factor, int shift) {
    T high = multiply(x * factor, x);
    return precise_exp(high, fma(x * factor, x, -high), shift);
}

template <class T> T complement(T x) {
    T tail = scaled_complement(lesser(magnitude(x), (T)30)) * exp_of_square(x, (T)-1, 0);
    return x < 0 ? 2 - tail : tail;
}

template <class T> T scaled_complement_of_any(T x) {
    if (x > 1e18f) return divide((T)0.5641895835477563, x);  // 1 / sqrt(pi)
    T value = scaled_complement(lesser(magnitude(x), (T)1e18f));
    return x >= 0 ? value : exp_of_square(x, (T)1, 1) - value;
}

template <class T> T normal_distribution(T x) {
    T tail = scaled_complement(lesser(magnitude(x), (T)40) * (T)0.7071067811865476) * exp_of_square(x, (T)-0.5, -1);
    return x > 0 ? 1 - tail : tail;
}

// erfinv(x), given also 1 - x^2, in whose logarithm the function is smooth (Giles, 2011).
template <class T> T inverse_error(T x, T one_minus_square) {
    T w = -logarithm(one_minus_square);
    if (w < 3) return x * erfinv_polynomial(w);
    T root = square_root(w), inverse = reciprocal(root);
    T excess = w < 36 ? erfinv_near_polynomial(inverse - 0.375f) : erfinv_far_polynomial(inverse - 0.125f);
    return with_sign(one_minus_square == 0 ? w : fma(excess, root, root), x);
}

template <class T> T inverse_error_function(T x) { return inverse_error(x, fma(-x, x, (T)1)); }
template <class T> T inverse_complement(T y) { return inverse_error(add((T)1, -y), multiply(y, add((T)2, -y))); }
template <class T> T inverse_normal_distribution(T p) { return fma(inverse_complement(2 * p), (T)-1.4142135623730951, (T)0); }
}

WARPCC_UNARY(erf, error_function)
WARPCC_UNARY(erfc, complement)
WARPCC_UNARY(erfcx, scaled_complement_of_any)
WARPCC_UNARY(normcdf, normal_distribution)
WARPCC_UNARY(erfinv, inverse_error_function)
WARPCC_UNARY(erfcinv, inverse_complement)
WARPCC_UNARY(normcdfinv, inverse_normal_distribution)

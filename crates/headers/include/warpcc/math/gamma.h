// The gamma function and its logarithm. The float versions compute in double.
//
// Small arguments step by gamma(x + 1) = x gamma(x) to a polynomial's interval, large ones use
// Stirling's series, and negative ones reflect: gamma(x) gamma(-x) = -pi / (x sin(pi x)).
#pragma once
#include <warpcc/math/exponential.h>
#include <warpcc/math/generated/gamma.h>
#include <warpcc/math/logarithm.h>
#include <warpcc/math/trigonometric.h>

namespace __warpcc {
// lgamma(x) = (x - 1/2) (log x - 1) - 1/2 + log sqrt(2 pi) + series, for x >= 8.
twofold<double> stirling(double x) {
    typedef constants<double> C;
    twofold<double> log = precise_log(x);
    double inverse = reciprocal(x), factor = add(x, -0.5), less_one = log.high - 1;
    double product = multiply(factor, less_one), low = fma(factor, log.low, fma(factor, less_one, -product));
    double rest = fma(stirling_polynomial(inverse * inverse), inverse, C::log_sqrt_2pi - 0.5), sum = product + rest;
    if (product == format<double>::infinity) return {product, 0.0};
    return {sum, (product - sum) + rest + low + C::log_sqrt_2pi_low};
}

double log_gamma_of_positive(double x) {
    if (x >= 8) {
        twofold<double> sum = stirling(x);
        return sum.high + sum.low;
    }
    if (x < 1.5) {
        double t = x < 0.5 ? x : add(x, -1.0), value = fma(t, lgamma1_polynomial(t), 0.0);
        return x < 0.5 ? value - logarithm(x) : value;
    }
    double product = 1;
    while (x > 2.5) {
        x = add(x, -1.0);
        product *= x;
    }
    double t = add(x, -2.0);
    return fma(t, lgamma2_polynomial(t), logarithm(product));
}

double log_gamma(double x) {
    double size = magnitude(x);
    if (size == format<double>::infinity || (x <= 0 && x == integer_part(x))) return format<double>::infinity;
    double value = log_gamma_of_positive(size);
    if (!(x < -1e-20)) return value;
    return logarithm(divide(constants<double>::pi, magnitude(x * sine_of_half_turns(x, 0)))) - value;
}

// Every factor is exact, and so is the result for integers.
double small_gamma(double x) {
    double t = add(x, -nearest_integer(x)), product = 1;
    for (double factor = add(x, -1.0); factor > t; factor -= 1) product *= factor;
    if (x > t) return divide(product, rgamma_polynomial(t));
    for (double factor = x; factor <= t; factor += 1) product *= factor;
    return divide(1.0, product * rgamma_polynomial(t));
}

double gamma(double x) {
    if (x != x || (x < 0 && x == integer_part(x))) return format<double>::nan;
    if (magnitude(x) < 1e-20) return divide(1.0, x);
    if (magnitude(x) <= 23) return small_gamma(x);
    twofold<double> log = stirling(lesser(magnitude(x), 200.0));
    if (x > 0) return precise_exp(log.high, log.low, 0);
    // The factor of 2^256 keeps the exponential normal where the result is not.
    double reflection = divide(-constants<double>::pi, x * sine_of_half_turns(x, 0));
    return precise_exp(-log.high, -log.low, 256) * reflection * power_of_two<double>(-256);
}
}

double lgamma(double x) { return __warpcc::log_gamma(x); }
double tgamma(double x) { return __warpcc::gamma(x); }
float lgammaf(float x) { return (float)__warpcc::log_gamma(x); }
float tgammaf(float x) { return (float)__warpcc::gamma(x); }

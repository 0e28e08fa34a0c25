// Bessel functions of integer order. The float versions compute in double.
//
// Below 8 they are polynomials around their zeros; from 8 on, Hankel's asymptotic form.
#pragma once
#include <warpcc/math/exponential.h>
#include <warpcc/math/generated/bessel.h>
#include <warpcc/math/generated/bessel_zeros.h>
#include <warpcc/math/logarithm.h>
#include <warpcc/math/trigonometric.h>

namespace __warpcc {
// sqrt(2 / (pi x)) (P cos a - Q sin a), where a = x - pi/4 - lag pi/2. The lag is the order, plus 1 for Y.
double hankel(double x, int order, int lag) {
    if (x == format<double>::infinity) return 0;
    double inverse = reciprocal(x), t = inverse * inverse;
    double p = order == 0 ? p0_polynomial(t) : p1_polynomial(t);
    double q = inverse * (order == 0 ? q0_polynomial(t) : q1_polynomial(t));
    angle<double> a = reduce_angle(x);
    int quadrant = (a.quadrant & 3) - lag;
    double sum = fma(p + q, sine(a.r, quadrant + 1), (p - q) * sine(a.r, quadrant));
    return divide(sum * 0.5641895835477563, square_root(x));  // 1 / sqrt(pi)
}

double bessel_j0(double x) {
    x = magnitude(x);
    if (x < 1) return j0_polynomial(x * x);
    return x < 4 ? j0_near_zero1(x) : x < 7 ? j0_near_zero2(x) : x < 8 ? j0_near_zero3(x) : hankel(x, 0, 0);
}

double bessel_j1(double x) {
    double size = magnitude(x);
    if (size < 2) return x * j1_polynomial(x * x);
    double value = size < 5.5 ? j1_near_zero1(size) : size < 8 ? j1_near_zero2(size) : hankel(size, 1, 1);
    return x < 0 ? -value : value;
}

double bessel_y0(double x) {
    if (x < 0.5) return fma(0.6366197723675814 * logarithm(x), j0_polynomial(x * x), y0_polynomial(x * x));
    return x < 1.5 ? y0_near_zero1(x) : x < 5.5 ? y0_near_zero2(x) : x < 8 ? y0_near_zero3(x) : hankel(x, 0, 1);
}

double bessel_y1(double x) {
    if (x == 0) return -format<double>::infinity;
    if (x < 1.25) {
        double regular = fma(0.6366197723675814 * logarithm(x), j1_polynomial(x * x), y1_polynomial(x * x));
        return fma(x, regular, divide(-0.6366197723675814, x));  // 2 / pi
    }
    return x < 4 ? y1_near_zero1(x) : x < 7 ? y1_near_zero2(x) : x < 8 ? y1_near_zero3(x) : hankel(x, 1, 2);
}

// f(k + 1) = 2k/x f(k) - f(k - 1), which is stable upwards for Y, and for J while k < x.
double recur_upwards(int order, double x, double previous, double current) {
    for (int k = 1; k < order && magnitude(current) < format<double>::infinity; ++k) {
        double next = fma(divide(2.0 * k, x), current, -previous);
        previous = current;
        current = next;
    }
    return order == 0 ? previous : current;
}

// Runs the recurrence downwards on the ratios J(k) / J(k - 1), from far enough above that their
// start does not matter (Miller). The result is anchored on whichever of J0 and J1 is further from a zero.
double recur_downwards(int order, double x, double j0, double j1) {
    double ratio = 0, product = 1;
    for (double k = order + 16 + 8 * integer_part(square_root((double)order)); k > 1; k -= 1) {
        ratio = divide(x, fma(-x, ratio, 2 * k));
        if (k <= order) product *= ratio;
    }
    return product * (magnitude(j1) > magnitude(j0) ? j1 : j0 * divide(x, fma(-x, ratio, 2.0)));
}

double bessel_j(int order, double x) {
    if (order < 0) return format<double>::nan;
    double j0 = bessel_j0(x), j1 = bessel_j1(x);
    return order < 2 || magnitude(x) > order ? recur_upwards(order, x, j0, j1) : recur_downwards(order, x, j0, j1);
}

double bessel_y(int order, double x) {
    return order < 0 ? format<double>::nan : recur_upwards(order, x, bessel_y0(x), bessel_y1(x));
}

// The factor of 2^-16 keeps the exponential finite while the result is.
double bessel_i(int order, double x) {
    double size = magnitude(x);
    if (!(size > 7)) return order == 0 ? i0_polynomial(x * x) : x * i1_polynomial(x * x);
    size = lesser(size, 720.0);
    double t = reciprocal(size) - 0.0625, flat = order == 0 ? large_i0_polynomial(t) : with_sign(large_i1_polynomial(t), x);
    return precise_exp(size, 0.0, -16) * divide(flat, square_root(size)) * 65536;
}
}

#define WARPCC_BESSEL(name, ...)                            \
    double name(double x) { return __warpcc::__VA_ARGS__; } \
    float name##f(float x) { return (float)__warpcc::__VA_ARGS__; }

WARPCC_BESSEL(j0, bessel_j0(x))
WARPCC_BESSEL(j1, bessel_j1(x))
WARPCC_BESSEL(y0, bessel_y0(x))
WARPCC_BESSEL(y1, bessel_y1(x))
WARPCC_BESSEL(cyl_bessel_i0, bessel_i(0, x))
WARPCC_BESSEL(cyl_bessel_i1, bessel_i(1, x))

double jn(int order, double x) { return __warpcc::bessel_j(order, x); }
double yn(int order, double x) { return __warpcc::bessel_y(order, x); }
float jnf(int order, float x) { return (float)__warpcc::bessel_j(order, x); }
float ynf(int order, float x) { return (float)__warpcc::bessel_y(order, x); }

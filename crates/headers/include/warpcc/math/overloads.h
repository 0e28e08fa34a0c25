// The C++ face of the math functions: overloads for float, the rule that any other mix of
// arithmetic types computes in double, and the names in namespace std.
#pragma once
#include <warpcc/math/bessel.h>
#include <warpcc/math/error_function.h>
#include <warpcc/math/gamma.h>
#include <warpcc/math/hyperbolic.h>
#include <warpcc/math/power.h>

namespace __warpcc {
// Has a `type` only for arithmetic types.
template <class T> struct number {};

#define WARPCC_NUMBER(T)           \
    template <> struct number<T> { \
        typedef double type;       \
    };
#define WARPCC_INTEGER_NUMBERS(T) WARPCC_NUMBER(signed T) WARPCC_NUMBER(unsigned T)

WARPCC_NUMBER(bool)
WARPCC_NUMBER(char)
WARPCC_INTEGER_NUMBERS(char)
WARPCC_INTEGER_NUMBERS(short)
WARPCC_INTEGER_NUMBERS(int)
WARPCC_INTEGER_NUMBERS(long)
WARPCC_INTEGER_NUMBERS(long long)
WARPCC_NUMBER(float)
WARPCC_NUMBER(double)
WARPCC_NUMBER(long double)
}

#define WARPCC_NUMBER_TYPE(T) typename __warpcc::number<T>::type

#define WARPCC_IN_STD(name) \
    namespace std {         \
    using ::name;           \
    }

#define WARPCC_PROMOTE1(Result, name)                                                              \
    template <class T, class = WARPCC_NUMBER_TYPE(T)> Result name(T x) { return name((double)x); } \
    WARPCC_IN_STD(name)

#define WARPCC_PROMOTE2(Result, name)                                                         \
    template <class T, class U, class = WARPCC_NUMBER_TYPE(T), class = WARPCC_NUMBER_TYPE(U)> \
    Result name(T x, U y) {                                                                   \
        return name((double)x, (double)y);                                                    \
    }                                                                                         \
    WARPCC_IN_STD(name)

// For functions that have their float overload already.
#define WARPCC_EXPORT1(name) WARPCC_PROMOTE1(double, name) WARPCC_IN_STD(name##f)
#define WARPCC_EXPORT2(name) WARPCC_PROMOTE2(double, name) WARPCC_IN_STD(name##f)

#define WARPCC_OVERLOAD1(Result, DoubleResult, name) \
    Result name(float x) { return name##f(x); }      \
    WARPCC_PROMOTE1(DoubleResult, name) WARPCC_IN_STD(name##f)

#define WARPCC_REAL1(name) WARPCC_OVERLOAD1(float, double, name)

#define WARPCC_REAL2(name)                                 \
    float name(float x, float y) { return name##f(x, y); } \
    WARPCC_EXPORT2(name)

// For functions whose second parameter is not a floating-point number.
#define WARPCC_REAL_WITH(name, Second)                                                                        \
    float name(float x, Second y) { return name##f(x, y); }                                                   \
    template <class T, class = WARPCC_NUMBER_TYPE(T), class = decltype(T() % 1)> double name(T x, Second y) { \
        return name((double)x, y);                                                                            \
    }                                                                                                         \
    WARPCC_IN_STD(name) WARPCC_IN_STD(name##f)

// CUDA's own additions have a float overload and no more.
#define WARPCC_EXTRA(name) \
    float name(float x) { return name##f(x); }

WARPCC_EXPORT1(sqrt) WARPCC_EXPORT1(fabs) WARPCC_EXPORT1(floor) WARPCC_EXPORT1(ceil)
WARPCC_EXPORT1(trunc) WARPCC_EXPORT1(round) WARPCC_EXPORT1(rint) WARPCC_EXPORT1(nearbyint)
WARPCC_EXPORT2(fmin) WARPCC_EXPORT2(fmax) WARPCC_EXPORT2(copysign)

WARPCC_REAL1(exp) WARPCC_REAL1(exp2) WARPCC_REAL1(expm1) WARPCC_REAL1(cbrt)
WARPCC_REAL1(log) WARPCC_REAL1(log2) WARPCC_REAL1(log10) WARPCC_REAL1(log1p) WARPCC_REAL1(logb)
WARPCC_REAL1(sin) WARPCC_REAL1(cos) WARPCC_REAL1(tan) WARPCC_REAL1(asin) WARPCC_REAL1(acos) WARPCC_REAL1(atan)
WARPCC_REAL1(sinh) WARPCC_REAL1(cosh) WARPCC_REAL1(tanh) WARPCC_REAL1(asinh) WARPCC_REAL1(acosh) WARPCC_REAL1(atanh)
WARPCC_REAL1(erf) WARPCC_REAL1(erfc) WARPCC_REAL1(lgamma) WARPCC_REAL1(tgamma)

WARPCC_REAL2(pow) WARPCC_REAL2(hypot) WARPCC_REAL2(atan2) WARPCC_REAL2(fmod)
WARPCC_REAL2(remainder) WARPCC_REAL2(nextafter) WARPCC_REAL2(fdim)

WARPCC_REAL_WITH(frexp, int*) WARPCC_REAL_WITH(ldexp, int) WARPCC_REAL_WITH(scalbn, int) WARPCC_REAL_WITH(scalbln, long)

WARPCC_OVERLOAD1(int, int, ilogb)
WARPCC_OVERLOAD1(long, long, lrint) WARPCC_OVERLOAD1(long long, long long, llrint)
WARPCC_OVERLOAD1(long, long, lround) WARPCC_OVERLOAD1(long long, long long, llround)

WARPCC_PROMOTE1(bool, isnan) WARPCC_PROMOTE1(bool, isinf) WARPCC_PROMOTE1(bool, isfinite)
WARPCC_PROMOTE1(bool, isnormal) WARPCC_PROMOTE1(bool, signbit) WARPCC_PROMOTE1(int, fpclassify)
WARPCC_PROMOTE2(bool, isgreater) WARPCC_PROMOTE2(bool, isgreaterequal) WARPCC_PROMOTE2(bool, isless)
WARPCC_PROMOTE2(bool, islessequal) WARPCC_PROMOTE2(bool, islessgreater) WARPCC_PROMOTE2(bool, isunordered)

WARPCC_EXTRA(rsqrt) WARPCC_EXTRA(rcbrt) WARPCC_EXTRA(exp10) WARPCC_EXTRA(sinpi) WARPCC_EXTRA(cospi)
WARPCC_EXTRA(erfinv) WARPCC_EXTRA(erfcinv) WARPCC_EXTRA(erfcx) WARPCC_EXTRA(normcdf) WARPCC_EXTRA(normcdfinv)
WARPCC_EXTRA(j0) WARPCC_EXTRA(j1) WARPCC_EXTRA(y0) WARPCC_EXTRA(y1)
WARPCC_EXTRA(cyl_bessel_i0) WARPCC_EXTRA(cyl_bessel_i1)

float jn(int order, float x) { return jnf(order, x); }
float yn(int order, float x) { return ynf(order, x); }
float modf(float x, float* whole) { return modff(x, whole); }
float remquo(float x, float y, int* low_quotient) { return remquof(x, y, low_quotient); }
void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }

template <class T, class U, class V, class = WARPCC_NUMBER_TYPE(T), class = WARPCC_NUMBER_TYPE(U),
          class = WARPCC_NUMBER_TYPE(V)>
double fma(T x, U y, V z) {
    return fma((double)x, (double)y, (double)z);
}

namespace std {
using ::abs;
using ::fma;
using ::fmaf;
using ::modf;
using ::modff;
using ::nan;
using ::nanf;
using ::remquo;
using ::remquof;
}

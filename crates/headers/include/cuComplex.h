// Complex numbers, held as float2 and double2.
#pragma once

#define CU_COMPLEX_H_

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef float2 cuComplex;

#define WARPCC_COMPLEX(Complex, T, f)                                                                  \
    Complex make_##Complex(T real, T imaginary) { return {real, imaginary}; }                          \
    T cuCreal##f(Complex z) { return z.x; }                                                            \
    T cuCimag##f(Complex z) { return z.y; }                                                            \
    T cuCabs##f(Complex z) { return hypot##f(z.x, z.y); }                                              \
    Complex cuConj##f(Complex z) { return {z.x, -z.y}; }                                               \
    Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                         \
    Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                         \
    Complex cuCmul##f(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
    Complex cuCfma##f(Complex a, Complex b, Complex c) {                                               \
        return {a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x};                             \
    }                                                                                                  \
    /* Both operands are first scaled by the divisor's size, so that its square cannot overflow. */    \
    Complex cuCdiv##f(Complex a, Complex b) {                                                          \
        T scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                   \
        Complex conjugate = {b.x * scale, -b.y * scale};                                               \
        Complex product = cuCmul##f(Complex{a.x * scale, a.y * scale}, conjugate);                     \
        T inverse_norm = 1 / (conjugate.x * conjugate.x + conjugate.y * conjugate.y);                  \
        return {product.x * inverse_norm, product.y * inverse_norm};                                   \
    }

WARPCC_COMPLEX(cuFloatComplex, float, f)
WARPCC_COMPLEX(cuDoubleComplex, double, )

cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return {z.x, z.y}; }
cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return {(float)z.x, (float)z.y}; }

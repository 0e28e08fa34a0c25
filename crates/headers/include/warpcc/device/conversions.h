// Reinterpretation of bits, and numeric conversions in each rounding mode.
//
// Unlike a cast, a conversion to an integer is defined for every input: it saturates.
#pragma once
#include <warpcc/ptx.h>

int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

int __double2hiint(double x) { return (int)(__builtin_bit_cast(unsigned long long, x) >> 32); }
int __double2loint(double x) { return (int)__builtin_bit_cast(unsigned long long, x); }
double __hiloint2double(int high, int low) {
    return __builtin_bit_cast(double, (unsigned long long)(unsigned)high << 32 | (unsigned)low);
}

// -ftz=true applies to conversions from a float, and from a double to a float.
#define WARPCC_FLUSH_f32 __WARPCC_FTZ__
#define WARPCC_FLUSH_f64

#define WARPCC_TO_INTEGER(name, To, From)                                             \
    WARPCC_PTX1(To, name##_rn, From, "cvt.rni" WARPCC_FLUSH_##From "." #To "." #From) \
    WARPCC_PTX1(To, name##_rz, From, "cvt.rzi" WARPCC_FLUSH_##From "." #To "." #From) \
    WARPCC_PTX1(To, name##_ru, From, "cvt.rpi" WARPCC_FLUSH_##From "." #To "." #From) \
    WARPCC_PTX1(To, name##_rd, From, "cvt.rmi" WARPCC_FLUSH_##From "." #To "." #From)

WARPCC_TO_INTEGER(__float2int, s32, f32)
WARPCC_TO_INTEGER(__float2uint, u32, f32)
WARPCC_TO_INTEGER(__float2ll, s64, f32)
WARPCC_TO_INTEGER(__float2ull, u64, f32)
WARPCC_TO_INTEGER(__double2int, s32, f64)
WARPCC_TO_INTEGER(__double2uint, u32, f64)
WARPCC_TO_INTEGER(__double2ll, s64, f64)
WARPCC_TO_INTEGER(__double2ull, u64, f64)

#define WARPCC_TO_FLOAT(name, To, From, flush)                                       \
    WARPCC_TYPE_##To name##_rn(WARPCC_TYPE_##From x) { return (WARPCC_TYPE_##To)x; } \
    WARPCC_PTX1(To, name##_rz, From, "cvt.rz" flush "." #To "." #From)               \
    WARPCC_PTX1(To, name##_ru, From, "cvt.rp" flush "." #To "." #From)               \
    WARPCC_PTX1(To, name##_rd, From, "cvt.rm" flush "." #To "." #From)

WARPCC_TO_FLOAT(__int2float, f32, s32, "")
WARPCC_TO_FLOAT(__uint2float, f32, u32, "")
WARPCC_TO_FLOAT(__ll2float, f32, s64, "")
WARPCC_TO_FLOAT(__ull2float, f32, u64, "")
WARPCC_TO_FLOAT(__double2float, f32, f64, __WARPCC_FTZ__)
WARPCC_TO_FLOAT(__ll2double, f64, s64, "")
WARPCC_TO_FLOAT(__ull2double, f64, u64, "")

double __int2double_rn(int x) { return x; }
double __uint2double_rn(unsigned x) { return x; }

WARPCC_PTX1(f32, __saturatef, f32, "cvt" __WARPCC_FTZ__ ".sat.f32.f32")

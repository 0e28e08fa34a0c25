// Uniform numbers in (0, 1], and normal and log-normal ones.
//
// The pseudo-random generators make normal numbers in pairs (Box and Muller) and keep the second for
// the next call. That would spoil a quasi-random sequence, so those invert the distribution instead.
#pragma once
#include <warpcc/random/mrg32k3a.h>
#include <warpcc/random/philox.h>
#include <warpcc/random/sobol.h>

namespace __warpcc {
constexpr float ulp32 = 2.3283064e-10f;
constexpr double ulp53 = 1.1102230246251565e-16;

float unit_float(unsigned bits) { return fma((float)bits, ulp32, ulp32 / 2); }
float unit_float(unsigned long long bits) { return unit_float((unsigned)(bits >> 32)); }
double unit_double(unsigned bits) { return fma((double)bits, (double)ulp32, (double)ulp32); }
double unit_double(unsigned long long bits) { return fma((double)(bits >> 11), ulp53, ulp53 / 2); }
double unit_double(unsigned low, unsigned high) { return fma((double)(low ^ (unsigned long long)high << 21), ulp53, ulp53 / 2); }

float2 box_muller(float u, float v) {
    float radius = sqrtf(-2 * logf(u)), angle = v * (2 * constants<float>::pi);
    return {radius * __sinf(angle), radius * __cosf(angle)};
}

double2 box_muller(double u, double v) {
    double radius = sqrt(-2 * log(u));
    return {radius * sinpi(2 * v), radius * cospi(2 * v)};
}

// The upper half of the range mirrors the lower, where the probability is held more precisely.
template <class T, class Word> T normal_quantile(Word bits) {
    constexpr int kept = sizeof(Word) == 4 ? 32 : sizeof(T) == 4 ? 32 : 53;
    bool upper = bits >> (8 * sizeof(Word) - 1);
    T steps = (T)((upper ? ~bits : bits) >> (8 * sizeof(Word) - kept));
    T quantile = inverse_normal_distribution((steps + 0.5f) * power_of_two<T>(-kept));
    return upper ? -quantile : quantile;
}
}

// Programs that make their own bits, with curand_Philox4x32_10 for one, scale them with these.
float _curand_uniform(unsigned bits) { return __warpcc::unit_float(bits); }
double _curand_uniform_double(unsigned bits) { return __warpcc::unit_double(bits); }
float4 _curand_uniform4(uint4 bits) {
    return {_curand_uniform(bits.x), _curand_uniform(bits.y), _curand_uniform(bits.z), _curand_uniform(bits.w)};
}

float curand_uniform(curandStateXORWOW* state) { return __warpcc::unit_float(curand(state)); }
double curand_uniform_double(curandStateXORWOW* state) {
    unsigned low = curand(state);
    return __warpcc::unit_double(low, curand(state));
}

double curand_uniform_double(curandStateMRG32k3a* state) { return curand_MRG32k3a(state) * 2.3283065498378288e-10; }
float curand_uniform(curandStateMRG32k3a* state) { return (float)curand_uniform_double(state); }

float curand_uniform(curandStatePhilox4_32_10* state) { return __warpcc::unit_float(curand(state)); }
double curand_uniform_double(curandStatePhilox4_32_10* state) { return __warpcc::unit_double(curand(state)); }
double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
    uint4 bits = curand4(state);
    return {__warpcc::unit_double(bits.x, bits.y), __warpcc::unit_double(bits.z, bits.w)};
}
float4 curand_uniform4(curandStatePhilox4_32_10* state) { return _curand_uniform4(curand4(state)); }

#define WARPCC_NORMAL_PAIR(State, T, suffix)                           \
    T##2 curand_normal2##suffix(State* state) {                        \
        T u = curand_uniform##suffix(state);                           \
        return __warpcc::box_muller(u, curand_uniform##suffix(state)); \
    }

WARPCC_NORMAL_PAIR(curandStateXORWOW, float, )
WARPCC_NORMAL_PAIR(curandStateXORWOW, double, _double)
WARPCC_NORMAL_PAIR(curandStateMRG32k3a, float, )
WARPCC_NORMAL_PAIR(curandStateMRG32k3a, double, _double)
WARPCC_NORMAL_PAIR(curandStatePhilox4_32_10, float, )

double2 curand_normal2_double(curandStatePhilox4_32_10* state) {
    double2 uniform = curand_uniform2_double(state);
    return __warpcc::box_muller(uniform.x, uniform.y);
}

float4 curand_normal4(curandStatePhilox4_32_10* state) {
    float4 uniform = curand_uniform4(state);
    float2 first = __warpcc::box_muller(uniform.x, uniform.y), second = __warpcc::box_muller(uniform.z, uniform.w);
    return {first.x, first.y, second.x, second.y};
}

float4 curand_log_normal4(curandStatePhilox4_32_10* state, float mean, float deviation) {
    float4 normal = curand_normal4(state);
    return {expf(mean + deviation * normal.x), expf(mean + deviation * normal.y), expf(mean + deviation * normal.z),
            expf(mean + deviation * normal.w)};
}

#define WARPCC_TWO_PAIRS(name)                                                                   \
    double4 curand_##name##4_double(curandStatePhilox4_32_10* state) {                           \
        double2 first = curand_##name##2_double(state), second = curand_##name##2_double(state); \
        return {first.x, first.y, second.x, second.y};                                           \
    }

WARPCC_TWO_PAIRS(uniform)
WARPCC_TWO_PAIRS(normal)

// Returns the spare number if its flag says that it is of this kind, and otherwise draws a new pair.
#define WARPCC_FROM_PAIR(T, suffix, kind, draw)  \
    if (state->boxmuller_flag##suffix == kind) { \
        state->boxmuller_flag##suffix = 0;       \
        return state->boxmuller_extra##suffix;   \
    }                                            \
    T##2 pair = draw;                            \
    state->boxmuller_flag##suffix = kind;        \
    state->boxmuller_extra##suffix = pair.y;     \
    return pair.x;

#define WARPCC_PSEUDO_RANDOM_IN(State, T, suffix)                                                           \
    T curand_normal##suffix(State* state) { WARPCC_FROM_PAIR(T, suffix, 1, curand_normal2##suffix(state)) } \
    T##2 curand_log_normal2##suffix(State* state, T mean, T deviation) {                                    \
        T##2 normal = curand_normal2##suffix(state);                                                        \
        return {exp(mean + deviation * normal.x), exp(mean + deviation * normal.y)};                        \
    }                                                                                                       \
    T curand_log_normal##suffix(State* state, T mean, T deviation) {                                        \
        WARPCC_FROM_PAIR(T, suffix, 2, curand_log_normal2##suffix(state, mean, deviation))                  \
    }

#define WARPCC_PSEUDO_RANDOM(State) WARPCC_PSEUDO_RANDOM_IN(State, float, ) WARPCC_PSEUDO_RANDOM_IN(State, double, _double)

WARPCC_PSEUDO_RANDOM(curandStateXORWOW)
WARPCC_PSEUDO_RANDOM(curandStateMRG32k3a)
WARPCC_PSEUDO_RANDOM(curandStatePhilox4_32_10)

#define WARPCC_QUASI_RANDOM_IN(State, T, suffix)                                                  \
    T curand_uniform##suffix(State* state) { return __warpcc::unit_##T(curand(state)); }          \
    T curand_normal##suffix(State* state) { return __warpcc::normal_quantile<T>(curand(state)); } \
    T curand_log_normal##suffix(State* state, T mean, T deviation) {                              \
        return exp(mean + deviation * curand_normal##suffix(state));                              \
    }

#define WARPCC_QUASI_RANDOM(State) WARPCC_QUASI_RANDOM_IN(State, float, ) WARPCC_QUASI_RANDOM_IN(State, double, _double)

WARPCC_QUASI_RANDOM(curandStateSobol32)
WARPCC_QUASI_RANDOM(curandStateSobol64)
WARPCC_QUASI_RANDOM(curandStateScrambledSobol32)
WARPCC_QUASI_RANDOM(curandStateScrambledSobol64)

// L'Ecuyer's MRG32k3a (1999): the difference of two linear recurrences of order 3.
//
// To skip n steps, write x^n modulo a recurrence's characteristic polynomial. Its three coefficients
// give the term n places on from any three consecutive terms.
#pragma once
#include <warpcc/random/xorwow.h>

struct curandStateMRG32k3a {
    unsigned s1[3], s2[3];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStateMRG32k3a curandStateMRG32k3a_t;

namespace __warpcc {
// s(n + 3) = c0 s(n) + c1 s(n + 1) + c2 s(n + 2) modulo m
template <unsigned m, unsigned c0, unsigned c1, unsigned c2> struct recurrence {
    static unsigned multiply_add(unsigned a, unsigned b, unsigned c) { return ((unsigned long long)a * b + c) % m; }
    static unsigned dot(uint3 a, uint3 b) { return multiply_add(a.x, b.x, multiply_add(a.y, b.y, multiply_add(a.z, b.z, 0))); }
    static uint3 next(uint3 terms) { return {terms.y, terms.z, dot(uint3{c0, c1, c2}, terms)}; }

    // x p + factor q, for polynomials with their lowest coefficient first.
    static uint3 shift_and_add(uint3 p, unsigned factor, uint3 q) {
        return {multiply_add(factor, q.x, multiply_add(p.z, c0, 0)), multiply_add(factor, q.y, multiply_add(p.z, c1, p.x)),
                multiply_add(factor, q.z, multiply_add(p.z, c2, p.y))};
    }

    // Skips count 2^shift steps.
    static void jump(unsigned* state, unsigned long long count, int shift) {
        if (count == 0) return;
        uint3 power = {1, 0, 0};
#pragma unroll 1
        for (int bit = 63 - __clzll(count); bit >= -shift; --bit) {
            power = shift_and_add(shift_and_add(shift_and_add(uint3{}, power.z, power), power.y, power), power.x, power);
            if (bit >= 0 && (count >> bit & 1)) power = shift_and_add(power, 0, power);
        }
        uint3 terms = {state[0], state[1], state[2]};
        state[0] = dot(power, terms);
        state[1] = dot(power, next(terms));
        state[2] = dot(power, next(next(terms)));
    }

    static unsigned step(unsigned* state) {
        uint3 terms = next(uint3{state[0], state[1], state[2]});
        state[0] = terms.x;
        state[1] = terms.y;
        return state[2] = terms.z;
    }

    static void seed(unsigned* state, unsigned outer, unsigned middle) {
        state[0] = state[2] = multiply_add(outer, 12345, 0);
        state[1] = multiply_add(middle, 12345, 0);
    }
};

constexpr unsigned first_modulus = 4294967087u, second_modulus = 4294944443u;
typedef recurrence<first_modulus, first_modulus - 810728, 1403580, 0> first_recurrence;
typedef recurrence<second_modulus, second_modulus - 1370589, 0, 527612> second_recurrence;

void jump(curandStateMRG32k3a* state, unsigned long long count, int shift) {
    first_recurrence::jump(state->s1, count, shift);
    second_recurrence::jump(state->s2, count, shift);
}
}

// A whole number from 1 to the first modulus.
double curand_MRG32k3a(curandStateMRG32k3a* state) {
    unsigned first = __warpcc::first_recurrence::step(state->s1), second = __warpcc::second_recurrence::step(state->s2);
    return first > second ? first - second : first - second + __warpcc::first_modulus;
}

unsigned curand(curandStateMRG32k3a* state) { return (unsigned)(curand_MRG32k3a(state) * 1.000000048662); }

void skipahead(unsigned long long count, curandStateMRG32k3a* state) { __warpcc::jump(state, count, 0); }
void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a* state) { __warpcc::jump(state, count, 76); }
void skipahead_sequence(unsigned long long count, curandStateMRG32k3a* state) { __warpcc::jump(state, count, 127); }

void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset, curandStateMRG32k3a* state) {
    unsigned low = seed == 0 ? 1 : (unsigned)seed ^ 0x55555555u, high = seed == 0 ? 1 : (unsigned)(seed >> 32) ^ 0xaaaaaaaau;
    __warpcc::first_recurrence::seed(state->s1, low, high);
    __warpcc::second_recurrence::seed(state->s2, high, low);
    skipahead_subsequence(subsequence, state);
    skipahead(offset, state);
    __warpcc::clear_spare_normals(state);
}

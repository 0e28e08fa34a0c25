// The default generator: Marsaglia's xorwow (Xorshift RNGs, 2003), a 160-bit shift register plus a counter.
//
// A step is a linear map M over GF(2). To skip n steps, write x^n modulo M's characteristic polynomial;
// M^n applied to the state is then a sum of some of the next 160 states (Haramoto and others, 2008).
#pragma once
#include <warpcc/random/jumps.h>

struct curandStateXORWOW {
    unsigned d, v[5];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStateXORWOW curandStateXORWOW_t;

namespace __warpcc {
constexpr unsigned xorwow_increment = 362437;

struct shift_register {
    unsigned a, b, c, d, e;

    shift_register next() const {
        unsigned t = a ^ a >> 2;
        return {b, c, d, e, e ^ e << 4 ^ t ^ t << 1};
    }
};

shift_register register_of(const curandStateXORWOW* state) { return {state->v[0], state->v[1], state->v[2], state->v[3], state->v[4]}; }

void set_register(curandStateXORWOW* state, shift_register bits) {
    state->v[0] = bits.a;
    state->v[1] = bits.b;
    state->v[2] = bits.c;
    state->v[3] = bits.d;
    state->v[4] = bits.e;
}

// `polynomials` has five words for each bit of `count`.
shift_register jump(shift_register bits, unsigned long long count, const unsigned* polynomials) {
    for (; count != 0; count &= count - 1) {
        const unsigned* polynomial = polynomials + 5 * (__ffsll(count) - 1);
        // Loaded together, the words are waited for once.
        shift_register words = {polynomial[0], polynomial[1], polynomial[2], polynomial[3], polynomial[4]};
        shift_register sum = {};
#pragma unroll 1
        for (int word = 0; word < 5; ++word) {
            unsigned terms = words.a;
            words = {words.b, words.c, words.d, words.e, 0};
#pragma unroll 4
            for (int bit = 0; bit < 32; ++bit, terms >>= 1, bits = bits.next()) {
                if (terms & 1) sum = {sum.a ^ bits.a, sum.b ^ bits.b, sum.c ^ bits.c, sum.d ^ bits.d, sum.e ^ bits.e};
            }
        }
        bits = sum;
    }
    return bits;
}

// Forgets the second of a pair of normal numbers.
template <class State> void clear_spare_normals(State* state) {
    state->boxmuller_flag = state->boxmuller_flag_double = 0;
    state->boxmuller_extra = 0;
    state->boxmuller_extra_double = 0;
}
}

unsigned curand(curandStateXORWOW* state) {
    __warpcc::shift_register bits = __warpcc::register_of(state).next();
    __warpcc::set_register(state, bits);
    return bits.e + (state->d += __warpcc::xorwow_increment);
}

void skipahead(unsigned long long count, curandStateXORWOW* state) {
    __warpcc::set_register(state, __warpcc::jump(__warpcc::register_of(state), count, __warpcc::xorwow_step_jumps));
    state->d += __warpcc::xorwow_increment * (unsigned)count;
}

// Subsequences are 2^67 steps apart, which leaves the counter as it is.
void skipahead_sequence(unsigned long long count, curandStateXORWOW* state) {
    __warpcc::set_register(state, __warpcc::jump(__warpcc::register_of(state), count, __warpcc::xorwow_sequence_jumps));
}

void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset, curandStateXORWOW* state) {
    unsigned low = ((unsigned)seed ^ 0xaad26b49u) * 1099087573u, high = ((unsigned)(seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
    __warpcc::shift_register bits = {123456789u + low, 362436069u ^ low, 521288629u + high, 88675123u ^ high, 5783321u + low};
    bits = __warpcc::jump(bits, subsequence, __warpcc::xorwow_sequence_jumps);
    __warpcc::set_register(state, __warpcc::jump(bits, offset, __warpcc::xorwow_step_jumps));
    state->d = 6615241u + low + high + __warpcc::xorwow_increment * (unsigned)offset;
    __warpcc::clear_spare_normals(state);
}

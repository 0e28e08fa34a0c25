// Sobol's quasi-random sequences. Point i is the scramble c, plus by exclusive or the direction
// vectors that the Gray code of i selects.
#pragma once

#define WARPCC_SOBOL_STATE(State, Word, bits)                                                 \
    struct State {                                                                            \
        Word i, x, c, direction_vectors[bits];                                                \
    };                                                                                        \
    typedef State State##_t;                                                                  \
    Word curand(State* state) {                                                               \
        Word point = state->x;                                                                \
        state->x ^= state->direction_vectors[(__ffsll(~state->i) - 1) & (bits - 1)];          \
        ++state->i;                                                                           \
        return point;                                                                         \
    }                                                                                         \
    void skipahead(Word count, State* state) {                                                \
        state->i += count;                                                                    \
        state->x = state->c;                                                                  \
        for (Word gray = state->i ^ state->i >> 1; gray != 0; gray &= gray - 1) {             \
            state->x ^= state->direction_vectors[__ffsll(gray) - 1];                          \
        }                                                                                     \
    }                                                                                         \
    namespace __warpcc {                                                                      \
    void start_sobol(const Word* directions, Word scramble, Word offset, State* state) {      \
        for (int bit = 0; bit < bits; ++bit) state->direction_vectors[bit] = directions[bit]; \
        state->i = 0;                                                                         \
        state->c = scramble;                                                                  \
        skipahead(offset, state);                                                             \
    }                                                                                         \
    }

#define WARPCC_SOBOL(Word, bits)                                                                             \
    WARPCC_SOBOL_STATE(curandStateSobol##bits, Word, bits)                                                   \
    WARPCC_SOBOL_STATE(curandStateScrambledSobol##bits, Word, bits)                                          \
    void curand_init(Word* directions, Word offset, curandStateSobol##bits* state) {                         \
        __warpcc::start_sobol(directions, 0, offset, state);                                                 \
    }                                                                                                        \
    void curand_init(Word* directions, Word scramble, Word offset, curandStateScrambledSobol##bits* state) { \
        __warpcc::start_sobol(directions, scramble, offset, state);                                          \
    }

WARPCC_SOBOL(unsigned, 32)
WARPCC_SOBOL(unsigned long long, 64)

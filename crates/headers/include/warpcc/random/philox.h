// Philox 4x32-10 (Salmon and others, 2011): a 128-bit counter, enciphered into four numbers at a time.
#pragma once
#include <warpcc/random/xorwow.h>

struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned STATE;  // How many of the four outputs are used up.
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

uint4 curand_Philox4x32_10(uint4 x, uint2 key) {
#pragma unroll
    for (int round = 0; round < 10; ++round) {
        unsigned long long first = x.x * 0xd2511f53ull, second = x.z * 0xcd9e8d57ull;
        x = {(unsigned)(second >> 32) ^ x.y ^ key.x, (unsigned)second, (unsigned)(first >> 32) ^ x.w ^ key.y, (unsigned)first};
        key = {key.x + 0x9e3779b9u, key.y + 0xbb67ae85u};
    }
    return x;
}

namespace __warpcc {
// The counter's upper half numbers the subsequence.
void advance_philox(curandStatePhilox4_32_10* state, unsigned long long blocks, unsigned long long subsequences) {
    unsigned long long low = ((unsigned long long)state->ctr.y << 32 | state->ctr.x) + blocks;
    unsigned long long high = ((unsigned long long)state->ctr.w << 32 | state->ctr.z) + subsequences + (low < blocks);
    state->ctr = {(unsigned)low, (unsigned)(low >> 32), (unsigned)high, (unsigned)(high >> 32)};
    state->output = curand_Philox4x32_10(state->ctr, state->key);
}
}

unsigned curand(curandStatePhilox4_32_10* state) {
    uint4 block = state->output;
    unsigned used = state->STATE;
    state->STATE = (used + 1) & 3;
    if (used == 3) __warpcc::advance_philox(state, 1, 0);
    return used == 0 ? block.x : used == 1 ? block.y : used == 2 ? block.z : block.w;
}

uint4 curand4(curandStatePhilox4_32_10* state) {
    uint4 old = state->output;
    __warpcc::advance_philox(state, 1, 0);
    uint4 next = state->output;
    switch (state->STATE) {
    case 1: return {old.y, old.z, old.w, next.x};
    case 2: return {old.z, old.w, next.x, next.y};
    case 3: return {old.w, next.x, next.y, next.z};
    default: return old;
    }
}

void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
    unsigned used = state->STATE + (count & 3);
    state->STATE = used & 3;
    __warpcc::advance_philox(state, count / 4 + used / 4, 0);
}

void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) { __warpcc::advance_philox(state, 0, count); }

void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                 curandStatePhilox4_32_10* state) {
    state->ctr = {0, 0, 0, 0};
    state->key = {(unsigned)seed, (unsigned)(seed >> 32)};
    state->STATE = offset & 3;
    __warpcc::advance_philox(state, offset / 4, subsequence);
    __warpcc::clear_spare_normals(state);
}

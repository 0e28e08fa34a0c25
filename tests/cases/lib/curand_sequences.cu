// launch: grid=1 block=4
// Exposes a generator whose seeding, skipping or step differs from cuRAND's.
#include <curand_kernel.h>

template <class State> __device__ void draw(State* state, unsigned* row) {
    row[0] = (unsigned)curand(state);
    skipahead(1001, state);
    row[1] = (unsigned)curand(state);
    row[2] = __float_as_uint(curand_uniform(state));
    row[3] = __double2hiint(curand_uniform_double(state)) ^ __double2loint(curand_uniform_double(state));
    for (int i = 0; i < 3; ++i) row[4 + i] = __float2int_rn(curand_normal(state) * 256);
    for (int i = 0; i < 3; ++i) row[7 + i] = __double2int_rn(curand_normal_double(state) * 1e7);
    row[10] = __float2int_rn(curand_log_normal(state, 1.0f, 0.5f) * 16);
}

template <class State> __device__ void seeded(const unsigned* in, unsigned* row) {
    unsigned t = threadIdx.x;
    State state;
    curand_init(t * ((unsigned long long)in[0] << 32 | in[1]), t * 37, t * t * 5, &state);
    draw(&state, row);
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    unsigned* row = out + 64 * t;
    seeded<curandState>(in, row);
    seeded<curandStatePhilox4_32_10_t>(in, row + 11);
    seeded<curandStateMRG32k3a_t>(in, row + 22);

    curandStateScrambledSobol32_t narrow;
    curand_init((unsigned*)in, in[40], t * 77, &narrow);
    draw(&narrow, row + 33);
    curandStateSobol64_t wide;
    curand_init((unsigned long long*)in, t * 77 + 1, &wide);
    draw(&wide, row + 44);

    curandStatePhilox4_32_10_t philox;
    curand_init(7, 1ull << 40, t, &philox);
    uint4 four = curand4(&philox);
    row[55] = four.x + four.y * 3 + four.z * 9 + four.w * 27;
    row[56] = __float2int_rn(curand_normal4(&philox).w * 256);
}
